// A workload's violations of a level, as results.
import type { V1PodSpec } from '@kubernetes/client-node';
import { nonCompliant, type Result } from '../../lib/check/check.ts';
import type { Labels } from '../../lib/kubernetes/api/objects.ts';
import type { Releases } from '../../lib/kubernetes/api/releases.ts';
import { type Level, type Violation, violationsOf } from '../../lib/kubernetes/pods/pod-security.ts';
import { extended } from '../../lib/support/collections.ts';
import { containersIn } from '../../lib/views/workloads/containers.ts';
import type { Workload } from '../../lib/views/workloads/workloads.ts';

export interface Standard {
  level: Level;
  releases: Releases;
}

export const judge = ({ level, releases }: Standard, spec: V1PodSpec, annotations?: Labels): Violation[] =>
  violationsOf({ spec, annotations, containers: containersIn(spec) }, level, releases);

export const identityOf = ({ control, container, key }: Violation): string => `${control}/${container}/${key}`;

export function templateFault(
  workload: Workload,
  { control, path, container, key, reason, remedy }: Violation,
): Result {
  const remedyPath = remedy && workload.at(remedy.path).path;
  const fault = nonCompliant(extended(workload.at(path), { container, key }), reason, { control: [control] });
  // An image may need root, a capability or a system call that it would lose.
  if (remedyPath) fault.fix = { unsafe: true, edits: [{ op: 'set', path: remedyPath, value: remedy.value }] };
  return fault;
}

/** What the workload's live pods break beyond the template that each was made from: admission added that. */
export function injectedFaults(workload: Workload, standard: Standard, own: Violation[]): Result[] {
  const faults: Result[] = [];
  const reported = new Set(own.map(identityOf));
  // Equal replicas share one spec, which needs judging only once.
  const judged = new Set<V1PodSpec>();
  for (const pod of workload.currentPods) {
    if (!pod.spec || pod === workload.object || judged.has(pod.spec)) continue;
    judged.add(pod.spec);
    // Without its annotations: the API server copies those on AppArmor into fields.
    for (const violation of judge(standard, pod.spec)) {
      const identity = identityOf(violation);
      if (reported.has(identity)) continue;
      reported.add(identity);
      const { control, container, path, reason } = violation;
      faults.push(
        nonCompliant(
          { ...workload.at(), container, key: identity },
          `${reason} This is not in the template: it was injected into the pod ${pod.metadata.name}.`,
          { control: [control], injected: ['true'], pod: [pod.metadata.name], podPath: [path] },
        ),
      );
    }
  }
  return faults;
}
