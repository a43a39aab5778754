import { compliant, defineCheck, faultsOr, nonCompliant } from '../../lib/check/check.ts';
import { SERVICE } from '../../lib/kubernetes/api/kinds.ts';
import { isObserved, namespaceNamed } from '../../lib/kubernetes/api/objects.ts';
import { unique } from '../../lib/support/collections.ts';
import { seesAllOf } from '../../lib/views/cluster/used-namespaces.ts';
import { environment, subjects } from '../../lib/views/resources.ts';
import { workloads } from '../../lib/views/workloads/workloads.ts';
import { pod } from '../examples.ts';
import { HARDENING } from './common.ts';

export const defaultNamespace = defineCheck({
  id: 'hardening-default-namespace',
  ...HARDENING,
  description: "No workload and no Service, besides the API server's own, is in the namespace `default`.",
  rationale: 'Whatever names no namespace lands there, so its rights, quotas and policies cannot fit one application.',
  remediation: 'Install into a namespace of its own. For manifests that name none, pass it with `-n`.',
  examples: { failing: pod(), passing: pod({ metadata: 'namespace: shop' }) },
  inputs: { workloads, services: subjects(SERVICE), seesAllOf, environment },
  skipReason: 'The manifests hold no workload and no Service.',
  whyPassedOver: ({ seesAllOf }) => !seesAllOf('default') && 'The namespace default is not wholly in scope.',
  *run({ workloads, services, seesAllOf, environment: { isCluster } }) {
    const objects = unique([
      ...workloads.map(({ object }) => object),
      ...services.filter(({ metadata }) => metadata.name !== 'kubernetes'),
    ]);
    const faults = objects
      .filter(({ metadata }) => metadata.namespace === 'default')
      .map((subject) => {
        const hint = isObserved(subject) ? '' : ' Manifests that name no namespace land there unless -n names one.';
        const reason = `It is in the namespace default, and must be in another.${hint}`;
        return nonCompliant({ subject, path: 'metadata.namespace' }, reason);
      });
    yield* seesAllOf('default') && (isCluster || objects.length > 0)
      ? faultsOr(faults, compliant(namespaceNamed('default'), 'No workload or Service is in it.'))
      : faults;
  },
});
