import { compliant, defineCheck, faultsOr, nonCompliant, type Result } from '../../lib/check/check.ts';
import { POD } from '../../lib/kubernetes/api/kinds.ts';
import { isObserved } from '../../lib/kubernetes/api/objects.ts';
import { unique } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import { topology } from '../../lib/views/cluster/topology.ts';
import { type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { pod } from '../examples.ts';
import { TELCO } from '../scenarios.ts';
import { nodeAffinityKeysOf, onSeveralWorkers, requiresAffinity, WORKERS_DIFFERENCE } from './scheduling.ts';

/** These say what the image can run on, not where its author wants it. */
const PLATFORM_LABEL = /^(beta\.)?kubernetes\.io\/(os|arch)$/;

function judge(workload: Workload): Result[] {
  const { nodeName, nodeSelector = {}, runtimeClassName } = workload.spec;
  const keysByField = {
    // A RuntimeClass adds its own node selector to pods.
    nodeSelector: runtimeClassName ? [] : Object.keys(nodeSelector),
    'affinity.nodeAffinity': nodeAffinityKeysOf(workload),
  };
  const faults = Object.entries(keysByField).flatMap(([field, all]) => {
    const keys = unique(all).filter((key) => !PLATFORM_LABEL.test(key));
    const reason = `Its ${field} picks nodes by ${listed(keys)}, but it must run on any worker.`;
    return keys.length > 0 ? nonCompliant(workload.at(`spec.${field}`), reason, { keys }) : [];
  });
  const wasScheduled = workload.kind === POD.kind && isObserved(workload.object);
  if (nodeName && !wasScheduled)
    faults.push(
      nonCompliant(workload.at('spec.nodeName'), `It is tied to the node ${nodeName}, but it must run on any worker.`),
    );
  return faultsOr(faults, compliant(workload.at(), 'It leaves the choice of a node to the scheduler.'));
}

export const podScheduling = defineCheck({
  id: 'lifecycle-pod-scheduling',
  suite: 'lifecycle',
  ...TELCO,
  mandatoryIn: ['non-telco'],
  description:
    'No workload picks its nodes with `nodeName`, `nodeSelector` or `nodeAffinity`, other than by operating system and architecture. Pods labelled `AffinityRequired` are left out, and one with a `runtimeClassName` may have a `nodeSelector`.',
  rationale:
    "Node names and labels belong to one cluster. A workload that depends on them stays Pending on a customer's, or when the few nodes that fit are drained.",
  remediation:
    'Remove the node selection, and ask for special hardware through `resources`. If it must stay, label the pods `AffinityRequired: "true"`.',
  certsuite: {
    comparison: 'mixed',
    difference: `A \`nodeName\` in a template fails, which certsuite misses. Selecting by \`kubernetes.io/os\` or \`kubernetes.io/arch\` passes, since it only says what the image runs on, and so does the affinity that a DaemonSet gives its pods. ${WORKERS_DIFFERENCE}`,
  },
  examples: {
    failing: pod({ spec: 'nodeSelector: {rack: r12}' }),
    passing: pod({ spec: 'nodeSelector: {kubernetes.io/os: linux}' }),
  },
  inputs: { workloads, topology },
  skipReason: 'No workload without the pod label AffinityRequired is in scope.',
  whyPassedOver: ({ workloads }) => !workloads.every(requiresAffinity) && 'The cluster has a single worker.',
  run: ({ workloads, topology }) =>
    onSeveralWorkers(topology, workloads.filter((workload) => !requiresAffinity(workload)).flatMap(judge)),
});
