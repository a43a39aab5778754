import { compliant, defineCheck, nonCompliant } from '../../lib/check/check.ts';
import { isObserved, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { SUBSCRIPTION } from '../../lib/kubernetes/olm/olm.ts';
import { csvs } from '../../lib/views/operators/operators.ts';
import { subscriptionOf } from '../../lib/views/operators/subscriptions.ts';
import { lookup } from '../../lib/views/resources.ts';
import { csv } from '../examples.ts';
import { COMMON } from '../scenarios.ts';
import { INSTALLED_OPERATOR } from './examples.ts';

export const installSource = defineCheck({
  id: 'operator-install-source',
  suite: 'operator',
  tags: ['core', ...COMMON.tags],
  mandatoryIn: ['default', ...COMMON.mandatoryIn],
  description: 'A Subscription in its own namespace installed the CSV.',
  rationale:
    'A CSV that was applied by hand, or whose Subscription was deleted, is tied to no catalog. OLM will never offer it an update, security fixes included.',
  remediation: 'Delete the CSV and install the operator through a Subscription to its package.',
  certsuite: {
    comparison: 'stricter',
    difference:
      'certsuite accepts a Subscription from any namespace, so one proper install covers for a hand-made one elsewhere.',
  },
  examples: {
    failing: csv({ observed: true }),
    passing: INSTALLED_OPERATOR,
  },
  inputs: { csvs, subscriptions: lookup(SUBSCRIPTION) },
  skipReason: 'No installed ClusterServiceVersion is in scope.',
  run: ({ csvs, subscriptions }) =>
    csvs.filter(isObserved).map((csv) => {
      const source = subscriptionOf(csv, subscriptions);
      return source
        ? compliant(csv, `The Subscription ${nameOf(source)} installed it.`, { subscription: [nameOf(source)] })
        : nonCompliant(csv, `No Subscription in ${csv.metadata.namespace} has it as its status.installedCSV.`);
    }),
});
