import { compliant, defineCheck, faultsOr, nonCompliant, type Result } from '../../lib/check/check.ts';
import { isObserved } from '../../lib/kubernetes/api/objects.ts';
import { conditionOf, SUBSCRIPTION, type Subscription } from '../../lib/kubernetes/olm/olm.ts';
import { extensions } from '../../lib/views/operators/operators.ts';
import { subjects } from '../../lib/views/resources.ts';
import { INSTALLED_OPERATOR, installedWith } from './examples.ts';
import type { Extension } from './request.ts';
import { olmSays, statusFields } from './wording.ts';

function judge(subject: Subscription | Extension): Result[] {
  function deprecation(type: string, what: string): Result[] {
    const condition = conditionOf(subject, type);
    if (condition?.status !== 'True') return [];
    const place = { subject, path: 'status.conditions', key: type, fields: statusFields(condition) };
    return [nonCompliant(place, `Its ${what} is deprecated.${olmSays({ message: condition.message })}`)];
  }
  const levels = ['Package', 'Channel', 'Bundle'].flatMap((level) =>
    deprecation(`${level}Deprecated`, level.toLowerCase()),
  );
  // The plain condition sums up the others.
  const faults = levels.length > 0 ? levels : deprecation('Deprecated', 'package, channel or bundle');
  return faultsOr(faults, compliant(subject, 'OLM reports no deprecation.'));
}

export const notDeprecated = defineCheck({
  id: 'operator-not-deprecated',
  suite: 'operator',
  tags: ['core'],
  mandatoryIn: [],
  description:
    'OLM does not say that the package, channel or bundle of an installed Subscription or ClusterExtension is deprecated.',
  rationale:
    'A catalog deprecates what will get no more fixes. OLM keeps it running, and says so only in a condition that nobody watches.',
  remediation: "Move to the package, channel or version that the catalog's message in the finding names.",
  examples: {
    failing: installedWith('{type: ChannelDeprecated, status: "True", message: Move to stable-4}'),
    passing: INSTALLED_OPERATOR,
  },
  inputs: { extensions, subscriptions: subjects(SUBSCRIPTION) },
  skipReason: 'No Subscription or ClusterExtension from a cluster is in scope. A manifest has no status.',
  run: ({ extensions, subscriptions }) => [...extensions, ...subscriptions].filter(isObserved).flatMap(judge),
});
