import { compliant, defineCheck, nonCompliant, type Result } from '../../lib/check/check.ts';
import { listed } from '../../lib/support/text.ts';
import { HOSTNAME_LABEL, topology, ZONE_LABEL } from '../../lib/views/cluster/topology.ts';
import { isReplicated } from '../../lib/views/workloads/replicas.ts';
import { type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { deployment } from '../examples.ts';
import { TELCO } from '../scenarios.ts';
import { onSeveralWorkers, WORKERS_DIFFERENCE } from './scheduling.ts';

function judge(workload: Workload): Result {
  const place = workload.at('spec.topologySpreadConstraints');
  const keys = (workload.spec.topologySpreadConstraints ?? []).map(({ topologyKey }) => topologyKey);
  if (keys.length === 0) return compliant(place, "It has no constraints, so the scheduler's defaults spread it.");
  const missing = [HOSTNAME_LABEL, ZONE_LABEL].filter((key) => !keys.includes(key));
  return missing.length === 0
    ? compliant(place, 'It spreads over both nodes and zones.')
    : nonCompliant(place, `It spreads by ${listed(keys)}, but must also spread by ${listed(missing)}.`, { missing });
}

const spreadBy = (...keys: string[]): string =>
  deployment({
    spec: [
      'topologySpreadConstraints:',
      ...keys.flatMap((key) => [
        `  - topologyKey: ${key}`,
        '    maxSkew: 1',
        '    whenUnsatisfiable: ScheduleAnyway',
        '    labelSelector: {matchLabels: {app: web}}',
      ]),
    ].join('\n'),
  });

export const topologySpreadConstraint = defineCheck({
  id: 'lifecycle-topology-spread-constraint',
  suite: 'lifecycle',
  ...TELCO,
  mandatoryIn: ['telco'],
  description:
    'A Deployment, StatefulSet, Rollout or DeploymentConfig that has topology spread constraints has one for `kubernetes.io/hostname` and one for `topology.kubernetes.io/zone`.',
  rationale:
    'By default the scheduler spreads replicas over both nodes and zones. A single constraint of your own switches off both defaults, so replicas can gather along the key that you left out.',
  remediation: 'Add a constraint for the missing key, or remove them all.',
  certsuite: {
    comparison: 'stricter',
    difference: `StatefulSets, Rollouts and DeploymentConfigs count too: they lose the defaults in the same way. ${WORKERS_DIFFERENCE}`,
  },
  examples: { failing: spreadBy(HOSTNAME_LABEL), passing: spreadBy(HOSTNAME_LABEL, ZONE_LABEL) },
  inputs: { workloads, topology },
  skipReason: 'No Deployment or StatefulSet is in scope.',
  whyPassedOver: ({ workloads }) => workloads.some(isReplicated) && 'The cluster has a single worker.',
  run: ({ workloads, topology }) => onSeveralWorkers(topology, workloads.filter(isReplicated).map(judge)),
});
