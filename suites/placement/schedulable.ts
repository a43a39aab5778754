import type { V1RuntimeClass, V1Toleration } from '@kubernetes/client-node';
import { compliant, defineCheck, nonCompliant, unknown } from '../../lib/check/check.ts';
import { DAEMON_SET, NODE, POD, RUNTIME_CLASS } from '../../lib/kubernetes/api/kinds.ts';
import { isObserved, nameOf } from '../../lib/kubernetes/api/objects.ts';
import {
  NodeIndex,
  type SchedulingObstacle,
  type Placement,
  tolerates,
} from '../../lib/kubernetes/placement/scheduling.ts';
import { getOrCreate } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import { lookup } from '../../lib/views/resources.ts';
import { type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { manifests, pod } from '../examples.ts';

const tolerating = (effect: string, ...conditions: string[]): V1Toleration[] =>
  conditions.map((condition) => ({ key: `node.kubernetes.io/${condition}`, operator: 'Exists', effect }));

const OF_EVERY_POD = tolerating('NoExecute', 'not-ready', 'unreachable');
const OF_DAEMONS = tolerating('NoSchedule', 'disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable');
const OF_HOST_NETWORK_DAEMONS = tolerating('NoSchedule', 'network-unavailable');

/** The tolerations that the DaemonSet controller or admission gives the workload's pods. */
function addedTolerations({ kind, spec }: Workload): V1Toleration[] {
  if (kind === DAEMON_SET.kind)
    return [...OF_EVERY_POD, ...OF_DAEMONS, ...(spec.hostNetwork ? OF_HOST_NETWORK_DAEMONS : [])];
  // Admission holds back where the pod has its own for that key and effect, whatever the value.
  return OF_EVERY_POD.filter(
    (added) => !spec.tolerations?.some((own) => tolerates({ ...own, operator: 'Exists' }, added)),
  );
}

function placementOf(workload: Workload, runtime: V1RuntimeClass['scheduling']): Placement {
  const { spec } = workload;
  return {
    nodeName: spec.nodeName,
    nodeSelector: [...Object.entries(spec.nodeSelector ?? {}), ...Object.entries(runtime?.nodeSelector ?? {})],
    terms: spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms,
    tolerations: [...(spec.tolerations ?? []), ...(runtime?.tolerations ?? []), ...addedTolerations(workload)],
  };
}

function describe({ cause, first, count }: SchedulingObstacle): string {
  const others = count > first.length ? [`${count - first.length} more`] : [];
  return `${cause} rules out ${listed([...first.map(nameOf), ...others])}`;
}

const INFRA_NODE = `
  apiVersion: v1
  kind: Node
  metadata: {name: infra-a}
  spec:
    taints: [{key: infra, value: "true", effect: NoSchedule}]`;

export const schedulable = defineCheck({
  id: 'placement-schedulable',
  suite: 'placement',
  tags: ['core'],
  mandatoryIn: [],
  description:
    "Some Node satisfies the workload's node selector and required node affinity, is not cordoned, and has no `NoSchedule` or `NoExecute` taint that the workload does not tolerate. What its RuntimeClass and Kubernetes itself add to its pods counts. Free resources, pod affinity, volumes and Nodes that an autoscaler could add do not.",
  rationale:
    'The API server accepts a selector that matches nothing. The pods stay `Pending`, and for a CronJob, a standby or a workload whose old pods still run, nobody notices until they are needed.',
  remediation: 'Correct the selector or affinity, add the missing toleration, or label a Node for it.',
  examples: {
    failing: manifests(INFRA_NODE, pod()),
    passing: manifests(INFRA_NODE, pod({ spec: 'tolerations: [{key: infra, operator: Exists}]' })),
  },
  inputs: { workloads, nodes: lookup(NODE), runtimeClasses: lookup(RUNTIME_CLASS, { optional: true }) },
  skipReason: 'No workload is in scope.',
  whyPassedOver: ({ workloads }) => workloads.length > 0 && 'The input holds no Node.',
  *run({ workloads, nodes, runtimeClasses }) {
    if (nodes.all.length === 0) return;
    const index = new NodeIndex(nodes.all);
    const judged = new Map<string, SchedulingObstacle[]>();
    for (const workload of workloads) {
      const { nodeName, runtimeClassName } = workload.spec;
      if (nodeName && workload.kind === POD.kind && isObserved(workload.object)) {
        yield compliant(workload.at(), `It is already bound to the Node ${nodeName}.`);
        continue;
      }
      const unread = runtimeClassName && runtimeClasses.unread();
      if (unread) {
        yield unknown(
          workload.at('spec.runtimeClassName'),
          `Its RuntimeClass may add to its placement, but ${unread}.`,
        );
        continue;
      }
      const placement = placementOf(workload, runtimeClasses.named(runtimeClassName ?? '')?.scheduling);
      const obstacles = getOrCreate(judged, JSON.stringify(placement), () => index.obstaclesTo(placement));
      const last = obstacles.at(-1);
      yield last
        ? nonCompliant(
            workload.at(`spec.${last.field}`),
            `No Node fits, out of ${nodes.all.length}: ${obstacles.map(describe).join('; ')}.`,
            { ruledOutBy: obstacles.map(({ cause }) => cause) },
          )
        : compliant(workload.at(), 'At least one Node fits it.');
    }
  },
});
