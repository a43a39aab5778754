import { defineCheck, type Result } from '../../lib/check/check.ts';
import { describeObject } from '../../lib/kubernetes/api/objects.ts';
import { conditionWith, type Health, saying } from '../../lib/kubernetes/health/health.ts';
import { failureOf, worstOf } from '../../lib/kubernetes/health/pod-trouble.ts';
import { type Job, type LatestRun, latestRuns } from '../../lib/views/health/job-runs.ts';
import { type Troubles, troubles } from '../../lib/views/health/running.ts';
import { pinned } from '../examples.ts';
import { resultOf } from './results.ts';

/** A run inside the cluster must not wait for its own Job, which deploy/job.yaml labels so. */
const runsKubeCertify = ({ metadata }: Job): boolean => metadata.labels?.['app.kubernetes.io/name'] === 'kube-certify';

function healthOf(
  { subject, job, pods, isScheduled, followsFailure }: LatestRun,
  troubles: Troubles,
  now: Date,
): Health {
  const name =
    subject === job ? describeObject(job) : `${describeObject(subject)}: its latest Job, ${job.metadata.name},`;
  const failure = conditionWith(job, 'Failed', 'True') ?? conditionWith(job, 'FailureTarget', 'True');
  if (failure) {
    const pod = pods.find(({ status }) => status?.phase === 'Failed');
    const reason = saying(`${name} has failed`, failure.reason, failure.message);
    return { state: 'failed', reason: pod ? `${reason} ${failureOf(pod)}` : reason };
  }
  if (conditionWith(job, 'Complete', 'True')) return { state: 'working', reason: `${name} has completed.` };
  if (job.spec?.suspend) return { state: 'working', reason: `${name} is suspended.` };

  const trouble = worstOf([
    job.status?.active ? undefined : troubles.ofCreation(job, pods),
    troubles.ofPods(pods, now),
  ]);
  // A crash is only an attempt, until the Job's backoff limit is reached.
  if (trouble?.kind === 'blocked') return { state: 'broken', reason: `${name} cannot run. ${trouble.cause}` };
  const isTrusted = isScheduled && !followsFailure && trouble?.kind !== 'crashing';
  if (isTrusted || runsKubeCertify(job)) return { state: 'working', reason: `${name} runs, and has not failed.` };
  const notes = [followsFailure && 'The run before it failed.', trouble?.cause].filter(Boolean);
  return { state: 'in-progress', reason: [`${name} has not finished.`, ...notes].join(' ') };
}

/** The next run of a CronJob may succeed, but is too far off to wait for. */
function resultOn(run: LatestRun, health: Health): Result {
  const result = resultOf(run.subject, health);
  return run.isScheduled && health.state === 'failed' ? { ...result, outlook: undefined } : result;
}

const example = (condition: string): string => `
  apiVersion: batch/v1
  kind: Job
  metadata: {name: migrate, uid: 7c1e52b0}
  spec:
    template:
      spec:
        restartPolicy: Never
        containers: [{name: main, image: "${pinned('registry.example.com/migrate:1.4.2')}"}]
  status:
    conditions: [${condition}]`;

export const workingJobs = defineCheck({
  id: 'health-jobs',
  suite: 'health',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'No Job has failed, or has pods that cannot be created, scheduled, pulled or configured. Of a CronJob only the latest run counts. A Job that still runs is in progress, unless a CronJob started it, the run before it did not fail, and it is not crash-looping.',
  rationale: 'A migration or a hook that failed leaves a release half installed, though its Deployments may be ready.',
  remediation: 'Correct the cause and run the Job again. Delete a failed Job that is only left over.',
  examples: {
    failing: example('{type: Failed, status: "True", reason: BackoffLimitExceeded}'),
    passing: example('{type: Complete, status: "True"}'),
  },
  inputs: { runs: latestRuns, troubles },
  skipReason: 'No Job was read from a cluster.',
  run: ({ runs, troubles }, { now }) => runs.map((run) => resultOn(run, healthOf(run, troubles, now))),
});
