import type { V1PodAffinityTerm } from '@kubernetes/client-node';
import { compliant, defineCheck, faultsOr, nonCompliant, type Result } from '../../lib/check/check.ts';
import { labelOf, matchesSelector } from '../../lib/kubernetes/labels/selectors.ts';
import { plural } from '../../lib/support/text.ts';
import { topology } from '../../lib/views/cluster/topology.ts';
import { isReplicated, leastReplicas, type Replicas } from '../../lib/views/workloads/replicas.ts';
import { type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { deployment } from '../examples.ts';
import { COMMON } from '../scenarios.ts';
import { AFFINITY_LABEL, onSeveralWorkers, podTermsOf, WORKERS_DIFFERENCE } from './scheduling.ts';

/** Whether an anti-affinity term or a spread constraint is about the workload's own pods. */
function selectsItself(term: V1PodAffinityTerm, { labels, namespace = '' }: Workload): boolean {
  const { labelSelector, namespaces = [], namespaceSelector, mismatchLabelKeys = [] } = term;
  return (
    labelSelector !== undefined &&
    matchesSelector(labelSelector, labels) &&
    mismatchLabelKeys.every((key) => labelOf(labels, key) === undefined) &&
    (namespaces.length === 0 || namespaces.includes(namespace) || namespaceSelector !== undefined)
  );
}

function judge(workload: Workload, { count, decidedBy }: Replicas): Result[] {
  const { affinity, topologySpreadConstraints = [] } = workload.spec;
  const rules = [...podTermsOf(affinity?.podAntiAffinity), ...topologySpreadConstraints];
  const isExempt = workload.labels[AFFINITY_LABEL] === 'true';
  const faults: Result[] = [];
  if (count < 2) {
    const actual = decidedBy ? `${decidedBy} may scale it down to` : 'It has';
    faults.push(
      nonCompliant(
        workload.atController('replicas'),
        `${actual} ${plural(count, 'replica')}, but it needs at least 2.`,
      ),
    );
  }
  if (!isExempt && !rules.some((rule) => selectsItself(rule, workload))) {
    const actual =
      rules.length > 0
        ? 'None of its anti-affinity terms and spread constraints selects its own pods'
        : 'It has no podAntiAffinity and no topology spread constraint';
    faults.push(
      nonCompliant(workload.at('spec.affinity.podAntiAffinity'), `${actual}, so nothing keeps its replicas apart.`),
    );
  }
  const spread = isExempt ? `is labelled ${AFFINITY_LABEL}` : 'keeps them apart';
  return faultsOr(faults, compliant(workload.at(), `It has at least ${count} replicas and ${spread}.`));
}

export const podHighAvailability = defineCheck({
  id: 'lifecycle-pod-high-availability',
  suite: 'lifecycle',
  ...COMMON,
  mandatoryIn: ['non-telco', 'telco', 'extended'],
  description:
    'Every Deployment, StatefulSet, Rollout and DeploymentConfig has at least 2 replicas, and a pod anti-affinity term or topology spread constraint that selects its own pods. One whose pods are labelled `AffinityRequired: "true"` needs only the replicas.',
  rationale:
    'Nodes fail, and every upgrade drains each of them. A service survives that only if another replica is already running on another node.',
  remediation:
    "Set `replicas`, or the autoscaler's `minReplicas` or `minReplicaCount`, to 2 or more, and add a `podAntiAffinity` term on `kubernetes.io/hostname` that selects the pods' own labels.",
  certsuite: {
    comparison: 'mixed',
    difference: `An anti-affinity that is empty or selects other pods fails, since it spreads nothing, and a topology spread constraint is accepted in its place. The minimum of a HorizontalPodAutoscaler or a KEDA ScaledObject counts as the number of replicas. Rollouts and DeploymentConfigs are judged too. ${WORKERS_DIFFERENCE}`,
  },
  examples: {
    failing: deployment({ controller: 'replicas: 1' }),
    passing: deployment({
      controller: 'replicas: 2',
      spec: `
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}`,
    }),
  },
  inputs: { workloads, leastReplicas, topology },
  skipReason: 'No Deployment or StatefulSet is in scope.',
  whyPassedOver: ({ workloads }) => workloads.some(isReplicated) && 'The cluster has a single worker.',
  run: ({ workloads, leastReplicas, topology }) =>
    onSeveralWorkers(
      topology,
      workloads.filter(isReplicated).flatMap((workload) => judge(workload, leastReplicas(workload))),
    ),
});
