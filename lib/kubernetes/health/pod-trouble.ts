// Why a pod does not work, in the words of the scheduler and the kubelet.
import type { CoreV1Event, V1ContainerStateTerminated, V1ContainerStatus } from '@kubernetes/client-node';
import { plural } from '../../support/text.ts';
import type { Pod } from '../api/kinds.ts';
import { conditionWith, saying, timeOf } from './health.ts';

export type Warning = Pick<CoreV1Event, 'reason' | 'message'> & { time: number };

export interface Trouble {
  /** A blocked pod cannot be made, scheduled, pulled or configured. One that is not ready may yet be. */
  kind: 'blocked' | 'crashing' | 'not-ready';
  /** A sentence that holds for all replicas with this trouble. */
  cause: string;
}

// ErrImagePull, ImagePullBackOff, CreateContainerConfigError, InvalidImageName and their like.
const CANNOT_START = /^Err|Error$|BackOff$|^InvalidImageName$/;
const LACKS_OBJECT = /(?:secret|configmap) "[^"]*" not found|references non-existent (?:config|secret) key/;
// One restart is an accident.
const RESTARTS_OF_A_LOOP = 2;
// The kubelet forgets a container's crashes once it has run for this long.
const STABLE_RUN = 600_000;
const CRASH_MARGIN = 10_000;

export const hasEnded = ({ status }: Pod): boolean => status?.phase === 'Succeeded' || status?.phase === 'Failed';

const statusesOf = ({ status }: Pod): V1ContainerStatus[] => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

/** Only the runtime's message is quoted. That of a container which ran may be the end of its log. */
function endOf(start: string, { reason, exitCode, message }: V1ContainerStateTerminated): string {
  const neverRan = reason === 'StartError' || reason === 'ContainerCannotRun';
  return saying(`${start} ended with ${reason ? `${reason}, ` : ''}exit code ${exitCode}`, neverRan && message);
}

/** Without a readiness probe, a container that crashes is ready between its crashes. */
function mayCrashAgain({ state, lastState }: V1ContainerStatus, now: number): boolean {
  const { startedAt, finishedAt } = lastState?.terminated ?? {};
  const lastRun = timeOf(finishedAt) - timeOf(startedAt);
  return lastRun < STABLE_RUN && Math.abs(now - timeOf(state?.running?.startedAt)) < lastRun + CRASH_MARGIN;
}

function containerTrouble(status: V1ContainerStatus, isInit: boolean, now: number): Trouble | undefined {
  const { name, restartCount, state: { waiting, terminated } = {} } = status;
  if (!waiting && !terminated && restartCount < RESTARTS_OF_A_LOOP) return undefined;
  const container = `The ${isInit ? 'init ' : ''}container ${name}`;
  const lastEnd = terminated ?? status.lastState?.terminated;
  const restarts = `${plural(restartCount, 'restart')}.${lastEnd ? ` ${endOf('It last', lastEnd)}` : ''}`;
  if (waiting?.reason === 'CrashLoopBackOff')
    return { kind: 'crashing', cause: `${container} is in CrashLoopBackOff after ${restarts}` };
  if (waiting?.reason && CANNOT_START.test(waiting.reason)) {
    const verb = /Image|Registry/.test(waiting.reason) ? 'cannot pull its image' : 'cannot start';
    return { kind: 'blocked', cause: saying(`${container} ${verb}`, waiting.message || waiting.reason) };
  }
  if (terminated && terminated.exitCode !== 0)
    return restartCount >= RESTARTS_OF_A_LOOP
      ? { kind: 'crashing', cause: `${container} has crashed again after ${restarts}` }
      : { kind: 'not-ready', cause: endOf(container, terminated) };
  return status.state?.running && lastEnd && mayCrashAgain(status, now)
    ? { kind: 'not-ready', cause: `${container} has only just started again, after ${restarts}` }
    : undefined;
}

/** A volume is mounted before the pod's sandbox is made, and only an event tells why it was not. */
function unreadiness(pod: Pod, warnings: Warning[]): Trouble {
  const statuses = statusesOf(pod);
  const hasBegun =
    statuses.some(({ state }) => state?.running ?? state?.terminated) ||
    conditionWith(pod, 'PodReadyToStartContainers', 'True');
  const relevant = warnings.filter(({ reason = '' }) =>
    (hasBegun ? /^Unhealthy$/ : /^Failed(Mount|AttachVolume|CreatePodSandBox)$/).test(reason),
  );
  const lack = hasBegun ? undefined : relevant.find(({ message = '' }) => LACKS_OBJECT.test(message));
  if (lack) return { kind: 'blocked', cause: saying('A pod cannot start', lack.message) };

  const slow = statuses.find(({ ready, state }) => !ready && !state?.terminated);
  const start = slow
    ? `The container ${slow.name} is ${slow.state?.running ? 'not ready' : 'waiting'}`
    : pod.spec?.nodeName || pod.status?.phase !== 'Pending'
      ? 'A pod is not ready'
      : 'A pod is not scheduled yet';
  const words = relevant[0]?.message ?? slow?.state?.waiting?.reason;
  return { kind: 'not-ready', cause: saying(start, words ?? (!slow && conditionWith(pod, 'Ready', 'False')?.message)) };
}

const SEVERITY: Trouble['kind'][] = ['blocked', 'crashing', 'not-ready'];

export const worstOf = (troubles: (Trouble | undefined)[]): Trouble | undefined =>
  SEVERITY.map((kind) => troubles.find((trouble) => trouble?.kind === kind)).find(Boolean);

/** For a pod that has not ended. `warnings` are its own, newest first. Nothing if it is ready. */
export function troubleOf(pod: Pod, warnings: Warning[], now: number): Trouble | undefined {
  const unscheduled = conditionWith(pod, 'PodScheduled', 'False');
  if (unscheduled?.reason === 'Unschedulable')
    return { kind: 'blocked', cause: saying('A pod cannot be scheduled', unscheduled.message) };
  if (unscheduled)
    return { kind: 'not-ready', cause: saying('A pod is not scheduled yet', unscheduled.reason, unscheduled.message) };
  const initCount = pod.status?.initContainerStatuses?.length ?? 0;
  const ofContainers = statusesOf(pod).map((status, index) => containerTrouble(status, index < initCount, now));
  return worstOf(ofContainers) ?? (conditionWith(pod, 'Ready', 'True') ? undefined : unreadiness(pod, warnings));
}

/** For a pod in the phase Failed. */
export function failureOf(pod: Pod): string {
  const { reason, message } = pod.status ?? {};
  const failed = statusesOf(pod).find(({ state }) => state?.terminated?.exitCode);
  const end = failed?.state?.terminated;
  return end && !reason ? endOf(`The container ${failed.name}`, end) : saying('A pod has failed', reason, message);
}
