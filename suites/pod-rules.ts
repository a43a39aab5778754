// Makes checks of rules that look at one pod spec or one container, as it is written and as it was admitted.
import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import {
  type Check,
  compliant,
  type Fields,
  faultsOr,
  nonCompliant,
  type Place,
  type Result,
} from '../lib/check/check.ts';
import { type AdmittedPod, admittedPods } from '../lib/views/workloads/admitted.ts';
import { type Container, containers, containersIn } from '../lib/views/workloads/containers.ts';
import { type Workload, workloads } from '../lib/views/workloads/workloads.ts';

export interface PodFault {
  /** Its path within the pod or the container. */
  field: string;
  /** It must not hold a position in a list, since it also matches the template's faults with the pod's. */
  reason: string;
  /** As in Place. */
  key?: string;
  fields?: Fields;
  /** A setting is missing. That is no fault if admission fills it in. */
  isOmission?: boolean;
  /** The container has the setting from the pod's field of the same name. */
  isInherited?: boolean;
}

export const NO_WORKLOADS = 'No workload is in scope.';

/** Istio's sidecar, which certsuite leaves out because the workload's author does not configure it. */
export const isMeshProxy = ({ name }: V1Container): boolean => name === 'istio-proxy';

function placeOf(subject: Workload | Container, { field, key, isInherited }: PodFault): Place {
  const place = subject.at(field);
  const { path, pod } =
    isInherited && 'workload' in subject && place.path ? subject.workload.at(`spec.${field}`) : place;
  return { ...place, path, pod, key: key ?? place.key };
}

/** `written` are the faults of the template, and `live` those of a pod that was made from it. */
function findings(
  subject: Workload | Container,
  written: PodFault[],
  live?: { pod?: string; faults: PodFault[] },
): Result[] {
  const report = (fault: PodFault): Result => nonCompliant(placeOf(subject, fault), fault.reason, fault.fields);
  if (!live) return written.map(report);

  const isAmong = (faults: PodFault[], { reason }: PodFault): boolean =>
    faults.some((other) => other.reason === reason);
  const added = live.faults
    .filter((fault) => !isAmong(written, fault))
    .map(({ field, reason, key = '', fields }) =>
      nonCompliant(
        // Without a path, since the template has no such field.
        { ...subject.at(), path: undefined, key: `${field.replace(/\[\d+]/g, '')} ${key}` },
        `${reason} ${live.pod ? 'This was set when its pod was admitted' : 'A LimitRange sets this'}.`,
        { ...fields, injected: ['true'], ...(live.pod && { pod: [live.pod] }) },
      ),
    );
  return [...written.filter((fault) => !fault.isOmission || isAmong(live.faults, fault)).map(report), ...added];
}

export const podFindings = (
  workload: Workload,
  admitted: AdmittedPod | undefined,
  faultsOf: (pod: V1PodSpec) => PodFault[],
): Result[] =>
  findings(workload, faultsOf(workload.spec), admitted && { pod: admitted.name, faults: faultsOf(admitted.spec) });

export function containerFindings(
  container: Container,
  admitted: AdmittedPod | undefined,
  faultsOf: (container: V1Container, pod: V1PodSpec) => PodFault[],
): Result[] {
  const twin =
    admitted && !container.injectedInto
      ? containersIn(admitted.spec).find(({ spec }) => spec.name === container.spec.name)
      : undefined;
  const live = admitted && twin && { pod: admitted.name, faults: faultsOf(twin.spec, admitted.spec) };
  return findings(container, faultsOf(container.spec, container.podSpec), live);
}

type RuleRunner = Pick<Check, 'inputs' | 'skipReason' | 'run'>;

const runner = <Inputs extends Check['inputs']>(parts: Pick<Check<Inputs>, keyof RuleRunner>): RuleRunner => parts;

/** `compliantReason` is the reason of a workload without faults. */
export const eachPod = ({
  faultsOf,
  compliantReason,
}: {
  faultsOf(pod: V1PodSpec): PodFault[];
  compliantReason: string;
}): RuleRunner =>
  runner({
    inputs: { workloads, admittedPods },
    skipReason: NO_WORKLOADS,
    *run({ workloads, admittedPods }) {
      for (const workload of workloads)
        yield* faultsOr(
          podFindings(workload, admittedPods.get(workload), faultsOf),
          compliant(workload.at(), compliantReason),
        );
    },
  });

export const eachContainer = (rule: {
  applies?(container: Container): boolean;
  faultsOf(container: V1Container, pod: V1PodSpec): PodFault[];
  compliantReason: string;
  skipReason?: string;
}): RuleRunner =>
  runner({
    inputs: { containers, admittedPods },
    skipReason: rule.skipReason ?? NO_WORKLOADS,
    *run({ containers, admittedPods }) {
      for (const container of containers) {
        if (rule.applies?.(container) === false) continue;
        const found = containerFindings(container, admittedPods.get(container.workload), rule.faultsOf);
        yield* faultsOr(found, compliant(container.at(), rule.compliantReason));
      }
    },
  });
