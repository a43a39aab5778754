// How far a controller has come, by its own counts. The rules are those of kubectl rollout status and kstatus.
import { valueAt } from '../../support/field-path.ts';
import { plural } from '../../support/text.ts';
import { DAEMON_SET, REPLICA_SET, REPLICATION_CONTROLLER, STATEFUL_SET } from '../api/kinds.ts';
import { isA, type KubeObject } from '../api/objects.ts';
import { isBehind } from './health.ts';

export interface RolloutCounts {
  desired: number;
  existing: number;
  ready: number;
  available: number;
  updated: number;
  /** How many replicas the controller leaves at an older revision, by a partition or until someone deletes them. */
  heldBack: number;
}

const updatesOnDelete = ({ spec }: KubeObject): boolean => valueAt(spec, 'updateStrategy', 'type') === 'OnDelete';

export function countsOf(object: KubeObject): RolloutCounts {
  const count = (field: string): number => Number(valueAt(object.status, field) ?? 0);
  if (isA(object, DAEMON_SET)) {
    const desired = count('desiredNumberScheduled');
    return {
      desired,
      existing: count('currentNumberScheduled'),
      ready: count('numberReady'),
      available: count('numberAvailable'),
      updated: count('updatedNumberScheduled'),
      heldBack: updatesOnDelete(object) ? desired : 0,
    };
  }
  const desired = Number(valueAt(object.spec, 'replicas') ?? 1);
  const partition = Number(valueAt(object.spec, 'updateStrategy', 'rollingUpdate', 'partition') ?? 0);
  const neverUpdates = updatesOnDelete(object) || isA(object, REPLICA_SET) || isA(object, REPLICATION_CONTROLLER);
  const ready = count('readyReplicas');
  // A StatefulSet of Kubernetes before 1.22 does not count the available ones.
  const waitsToBeAvailable = !isA(object, STATEFUL_SET) || Boolean(object.spec?.minReadySeconds);
  return {
    desired,
    existing: count('replicas'),
    ready,
    available: waitsToBeAvailable ? count('availableReplicas') : ready,
    updated: count('updatedReplicas'),
    heldBack: neverUpdates ? desired : Math.min(partition, desired),
  };
}

/** Whether its status is about its spec as it stands. */
export const isSeenByController = (object: KubeObject): boolean =>
  !isBehind(object, valueAt(object.status, 'observedGeneration') ?? 0);

/** What the controller has yet to do, as a sentence. Nothing once the rollout has finished. */
export function remainingWork({
  desired,
  existing,
  ready,
  available,
  updated,
  heldBack,
}: RolloutCounts): string | undefined {
  if (updated < desired - heldBack) return `It has updated ${updated} of ${plural(desired - heldBack, 'replica')}.`;
  if (existing > desired) return `It has yet to remove ${plural(existing - desired, 'replica')}.`;
  if (ready < desired) return 'It waits for its pods to become ready.';
  if (available < desired) return `Only ${available} have been ready for minReadySeconds.`;
  return undefined;
}

export const hasRolledOut = (object: KubeObject): boolean =>
  isSeenByController(object) && remainingWork(countsOf(object)) === undefined;
