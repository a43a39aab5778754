// The workloads that a cluster runs, with what their pods and events say against them.
import { CRON_JOB, EVENT, type Pod, REPLICA_SET, REPLICATION_CONTROLLER } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import { conditionWith, saying, timeOf } from '../../kubernetes/health/health.ts';
import { hasEnded, type Trouble, troubleOf, type Warning, worstOf } from '../../kubernetes/health/pod-trouble.ts';
import { groupBy, lazy } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';
import { makerOf, tierOf } from '../workloads/makers.ts';
import { type Workload, workloads } from '../workloads/workloads.ts';

/** A cluster gives every workload a status. One without is a manifest that kept its uid. A CronJob is judged by its Jobs. */
export const runningWorkloads: View<Workload[]> = defineView({
  uses: { workloads },
  compute: ({ workloads }) =>
    workloads.filter(
      ({ object, revision }) =>
        revision === undefined &&
        tierOf(object) >= 0 &&
        isObserved(object) &&
        (object.status !== undefined || isA(object, CRON_JOB)),
    ),
});

export const isLive = (pod: Pod): boolean => !hasEnded(pod) && !pod.metadata.deletionTimestamp;

export interface Troubles {
  /** The worst among those of the pods that are live. */
  ofPods(pods: Pod[], now: Date): Trouble | undefined;
  /** Why a controller that lacks pods cannot create them. */
  ofCreation(controller: KubeObject, pods: Pod[]): Trouble | undefined;
}

export const troubles: View<Troubles> = defineView({
  // Without events, what only they show to be broken counts as in progress.
  needs: [{ type: EVENT, role: 'optional' }],
  compute(_, { store }): Troubles {
    const eventsByUid = lazy(() =>
      groupBy(
        store.ofType(EVENT).filter(({ type }) => type === 'Warning'),
        ({ involvedObject }) => involvedObject.uid,
      ),
    );
    const warningsOn = ({ metadata }: KubeObject): Warning[] =>
      (eventsByUid().get(metadata.uid) ?? [])
        .map(({ reason, message, series, lastTimestamp, eventTime, metadata: { creationTimestamp } }) => ({
          reason,
          message,
          time: timeOf(series?.lastObservedTime ?? lastTimestamp ?? (eventTime || creationTimestamp)),
        }))
        .sort((a, b) => b.time - a.time);
    const replicaSetsByMaker = lazy(() =>
      groupBy<KubeObject, KubeObject | undefined>(
        [...store.ofType(REPLICA_SET), ...store.ofType(REPLICATION_CONTROLLER)],
        (replicaSet) => makerOf(replicaSet, store),
      ),
    );

    function refusalOf(controller: KubeObject, pods: Pod[]): { message?: unknown } | undefined {
      const reported = [controller, ...(replicaSetsByMaker().get(controller) ?? [])]
        .map((object) => conditionWith(object, 'ReplicaFailure', 'True'))
        .find((condition) => condition?.reason === 'FailedCreate');
      // A pod that was made after the event shows that the refusal is over.
      const isCurrent = ({ time }: Warning): boolean =>
        pods.every(({ metadata }) => timeOf(metadata.creationTimestamp) <= time);
      return (
        reported ?? warningsOn(controller).find((warning) => warning.reason === 'FailedCreate' && isCurrent(warning))
      );
    }

    return {
      ofPods: (pods, now) => worstOf(pods.filter(isLive).map((pod) => troubleOf(pod, warningsOn(pod), now.getTime()))),
      ofCreation(controller, pods) {
        const refusal = refusalOf(controller, pods);
        return refusal && { kind: 'blocked', cause: saying('Its pods cannot be created', refusal.message) };
      },
    };
  },
});
