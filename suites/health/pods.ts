import { defineCheck } from '../../lib/check/check.ts';
import type { Pod } from '../../lib/kubernetes/api/kinds.ts';
import { describeObject } from '../../lib/kubernetes/api/objects.ts';
import { type Health, timeOf } from '../../lib/kubernetes/health/health.ts';
import { failureOf } from '../../lib/kubernetes/health/pod-trouble.ts';
import { plural } from '../../lib/support/text.ts';
import { loosePods } from '../../lib/views/health/loose-pods.ts';
import { type Troubles, troubles } from '../../lib/views/health/running.ts';
import { pod } from '../examples.ts';
import { resultOf } from './results.ts';

const WORST_FIRST: Health['state'][] = ['failed', 'broken', 'in-progress', 'working'];

const createdAt = ({ metadata }: Pod): number => timeOf(metadata.creationTimestamp);

const isGone = ({ status, metadata }: Pod): boolean =>
  status?.phase === 'Failed' || Boolean(metadata.deletionTimestamp);

/** Without the failed and deleted pods that their controller has replaced. */
function withoutReplaced(pods: Pod[]): Pod[] {
  const newest = pods.reduce((latest, each) => (isGone(each) ? latest : Math.max(latest, createdAt(each))), -1);
  const isReplaced = (each: Pod): boolean =>
    each.status?.phase === 'Failed' ? createdAt(each) <= newest : newest >= 0;
  return pods.filter((each) => !isGone(each) || !isReplaced(each));
}

/** A cause is worded for one pod among a workload's. */
const ofItself = (cause: string): string => cause.replace(/^A pod /, 'It ');

function healthOf(pod: Pod, troubles: Troubles, now: Date): Health {
  const name = describeObject(pod);
  if (pod.metadata.deletionTimestamp) return { state: 'in-progress', reason: `${name} is being deleted.` };
  if (pod.status?.phase === 'Succeeded') return { state: 'working', reason: `${name} has completed.` };
  if (pod.status?.phase === 'Failed') {
    // Its controller may yet make another.
    const hasController = pod.metadata.ownerReferences?.some(({ controller }) => controller);
    return {
      state: hasController ? 'broken' : 'failed',
      reason: `${name} no longer runs. ${ofItself(failureOf(pod))}`,
    };
  }
  const trouble = troubles.ofPods([pod], now);
  if (!trouble) return { state: 'working', reason: `${name} is ready.` };
  return trouble.kind === 'not-ready'
    ? { state: 'in-progress', reason: `${name} is not up yet. ${ofItself(trouble.cause)}` }
    : { state: 'broken', reason: `${name} does not work. ${ofItself(trouble.cause)}` };
}

const example = (status: string): string =>
  `${pod({ metadata: 'uid: 7c1e52b0' })}\nstatus:\n  phase: Running\n  ${status}`;

export const workingPods = defineCheck({
  id: 'health-pods',
  suite: 'health',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'A pod that no known workload owns is ready or has completed. It is broken if it has failed and was not replaced, is crash-looping, or cannot be scheduled, pulled or configured. The pods of one controller get one result, on their custom resource if they have one.',
  rationale: 'Operators and Helm hooks start pods without a Deployment, and no other status shows that these are down.',
  remediation:
    'Correct the cause that Kubernetes gives, in whatever made the pod. Delete a failed pod that is only left over.',
  examples: {
    failing: example(
      'containerStatuses: [{name: main, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}}]',
    ),
    passing: example('conditions: [{type: Ready, status: "True"}]'),
  },
  inputs: { groups: loosePods, troubles },
  skipReason: 'No pod without a known workload was read from a cluster.',
  *run({ groups, troubles }, { now }) {
    for (const { pods, owner } of groups) {
      const judged = withoutReplaced(pods).map((each) => ({ pod: each, ...healthOf(each, troubles, now) }));
      const worst = WORST_FIRST.find((state) => judged.some((each) => each.state === state));
      const [first, ...others] = judged.filter(({ state }) => state === worst);
      if (!first) continue;
      const more =
        others.length > 0 ? ` The same holds for ${plural(others.length, 'more pod')} of its controller.` : '';
      yield resultOf(owner ?? first.pod, { state: first.state, reason: first.reason + more });
    }
  },
});
