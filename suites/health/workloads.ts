import { defineCheck } from '../../lib/check/check.ts';
import { CRON_JOB, DEPLOYMENT, JOB, POD, type Pod, STATEFUL_SET } from '../../lib/kubernetes/api/kinds.ts';
import { describeObject, isA, typeKey, typeKeyOf } from '../../lib/kubernetes/api/objects.ts';
import { conditionWith, type Health, saying } from '../../lib/kubernetes/health/health.ts';
import { worstOf } from '../../lib/kubernetes/health/pod-trouble.ts';
import {
  countsOf,
  isSeenByController,
  remainingWork,
  type RolloutCounts,
} from '../../lib/kubernetes/health/rollout.ts';
import { valueAt } from '../../lib/support/field-path.ts';
import { plural } from '../../lib/support/text.ts';
import { runningWorkloads, type Troubles, troubles } from '../../lib/views/health/running.ts';
import type { Workload } from '../../lib/views/workloads/workloads.ts';
import { deployment } from '../examples.ts';
import { resultOf } from './results.ts';

const JUDGED_ELSEWHERE = new Set([POD, JOB, CRON_JOB].map(typeKey));
// The second is Argo Rollouts'.
const GIVEN_UP = new Set<unknown>(['ProgressDeadlineExceeded', 'RolloutAborted']);

/** A pod of an older revision is about to be replaced, unless it is held back or blocks a StatefulSet's ordered update. */
function neededPods({ object, pods, currentPods }: Workload): Pod[] {
  const isOrdered = isA(object, STATEFUL_SET) && object.spec?.podManagementPolicy !== 'Parallel';
  return isOrdered || countsOf(object).heldBack > 0 ? pods : currentPods;
}

/** After a rollback, a StatefulSet waits for its broken pod and never replaces it. */
function blockingPod({ object, pods, currentPods }: Workload, troubles: Troubles, now: Date): string | undefined {
  const stuck =
    isA(object, STATEFUL_SET) && !troubles.ofPods(currentPods, now) && pods.find((pod) => troubles.ofPods([pod], now));
  return stuck ? `The pod ${stuck.metadata.name} is of another revision, and may have to be deleted.` : undefined;
}

/** Pods are listed a moment before their controller, which may have finished in between. */
function lingeringRevision(workload: Workload, { desired, heldBack }: RolloutCounts): string | undefined {
  const replacesAll =
    (isA(workload.object, DEPLOYMENT) || isA(workload.object, STATEFUL_SET)) && desired > 0 && !heldBack;
  const [older] = replacesAll ? workload.olderRevisions() : [];
  return older && `Pods of the older revision ${older.revision} still run.`;
}

function healthOf(workload: Workload, troubles: Troubles, now: Date): Health {
  const { object, pods } = workload;
  const name = describeObject(object);
  if (object.metadata.deletionTimestamp) return { state: 'in-progress', reason: `${name} is being deleted.` };
  if (!isSeenByController(object))
    return { state: 'in-progress', reason: `${name} has a change that its controller has not seen yet.` };

  const counts = countsOf(object);
  const remaining = remainingWork(counts) ?? lingeringRevision(workload, counts);
  const lacksPods = counts.existing < counts.desired || counts.updated < counts.desired - counts.heldBack;
  const trouble = worstOf([
    lacksPods ? troubles.ofCreation(object, pods) : undefined,
    troubles.ofPods(neededPods(workload), now),
  ]);
  const ready = `${name} has ${Math.min(counts.ready, counts.desired)} of ${plural(counts.desired, 'replica')} ready.`;
  const health = (state: Health['state'], ...causes: (string | undefined)[]): Health => ({
    state,
    reason: [ready, ...causes].filter(Boolean).join(' '),
  });

  const stop = conditionWith(object, 'Progressing', 'False');
  if (stop) {
    const state = GIVEN_UP.has(stop.reason) ? 'failed' : 'broken';
    return health(state, saying('Its rollout has stopped', stop.reason, stop.message), trouble?.cause);
  }
  if (trouble && trouble.kind !== 'not-ready')
    return health('broken', trouble.cause, blockingPod(workload, troubles, now));
  if (!trouble && !remaining) return health('working');
  const pause = valueAt(object.spec, 'paused') ? 'Its rollout is paused.' : undefined;
  const isOnlyUnready = trouble && counts.ready < counts.desired;
  return health('in-progress', pause, isOnlyUnready ? undefined : remaining, trouble?.cause);
}

const example = (status: string): string =>
  `${deployment({ metadata: 'uid: 7c1e52b0\ngeneration: 1' })}\nstatus:\n  observedGeneration: 1\n  ${status}`;

export const workingWorkloads = defineCheck({
  id: 'health-workloads',
  suite: 'health',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'A Deployment, StatefulSet, DaemonSet or other controller of replicas has the ready replicas that it asks for, at its current generation and revision. It is broken if its deadline has passed, its pods cannot be created, or a pod that it needs is crash-looping or cannot be scheduled, pulled or configured. Anything between is in progress, which `--wait` waits for.',
  rationale: 'Sound manifests do not show that a release works. Only its pods do.',
  remediation:
    'Correct the cause that Kubernetes gives. For a crash, `kubectl logs --previous` shows what the container wrote last.',
  examples: {
    failing: example('conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]'),
    passing: example('replicas: 1\n  updatedReplicas: 1\n  readyReplicas: 1\n  availableReplicas: 1'),
  },
  inputs: { workloads: runningWorkloads, troubles },
  skipReason: 'No controller of replicas was read from a cluster.',
  *run({ workloads, troubles }, { now }) {
    for (const workload of workloads)
      if (!JUDGED_ELSEWHERE.has(typeKeyOf(workload.object)))
        yield resultOf(workload.object, healthOf(workload, troubles, now));
  },
});
