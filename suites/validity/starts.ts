import { compliant, defineCheck, faultsOr, nonCompliant, type Result } from '../../lib/check/check.ts';
import { STATEFUL_SET } from '../../lib/kubernetes/api/kinds.ts';
import { isA } from '../../lib/kubernetes/api/objects.ts';
import { isWindows, userOf } from '../../lib/kubernetes/pods/privileges.ts';
import { isStandIn } from '../../lib/kubernetes/validation/faults.ts';
import { containersIn } from '../../lib/views/workloads/containers.ts';
import { type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { pod } from '../examples.ts';
import { NO_WORKLOADS } from '../pod-rules.ts';
import { VALIDITY } from './findings.ts';

/** The label controller-revision-hash holds 63 characters: the name, a dash and a hash of up to ten. */
const LONGEST_NAME = 52;

function nameFaults({ object }: Workload): Result[] {
  const { name } = object.metadata;
  if (!isA(object, STATEFUL_SET) || name.length <= LONGEST_NAME || isStandIn(name)) return [];
  const reason = `Its name has ${name.length} characters, but may have ${LONGEST_NAME}. The label controller-revision-hash of its pods would be too long, so none can be created.`;
  return [nonCompliant({ subject: object, path: 'metadata.name' }, reason)];
}

function rootFaults(workload: Workload): Result[] {
  const pod = workload.spec;
  if (isWindows(pod)) return [];
  return containersIn(pod).flatMap(({ spec: container, role, path }) => {
    const { runAsUser, runAsNonRoot = pod.securityContext?.runAsNonRoot } = container.securityContext ?? {};
    if (!runAsNonRoot || userOf(container, pod) !== 0 || role === 'ephemeral') return [];
    const place = workload.at(`${runAsUser === undefined ? 'spec' : path}.securityContext.runAsUser`);
    const reason = `The container ${container.name} has runAsUser 0 under runAsNonRoot, so the kubelet never starts it.`;
    return nonCompliant({ ...place, container: container.name }, reason);
  });
}

const runningAs = (user: number): string => pod({ spec: `securityContext: {runAsNonRoot: true, runAsUser: ${user}}` });

export const starts = defineCheck({
  id: 'validity-starts',
  ...VALIDITY,
  description:
    "A workload's pods can be made and started: a StatefulSet's name has at most 52 characters, and no container has user 0 under `runAsNonRoot`.",
  rationale:
    'The API server accepts the workload, so the release looks applied. Then the controller cannot create its pods, or the kubelet refuses their containers.',
  remediation:
    'Shorten the name. Give the container another user, or if it needs root, set `runAsNonRoot: false` on that container.',
  examples: { failing: runningAs(0), passing: runningAs(1000) },
  inputs: { workloads },
  skipReason: NO_WORKLOADS,
  run: ({ workloads }) =>
    workloads.flatMap((workload) =>
      faultsOr(
        [...nameFaults(workload), ...rootFaults(workload)],
        compliant(workload.at(), 'Nothing that we know keeps its pods from being made and started.'),
      ),
    ),
});
