// Jobs, with the runs of one CronJob together.
import type { V1Job } from '@kubernetes/client-node';
import { CRON_JOB, JOB, type Pod } from '../../kubernetes/api/kinds.ts';
import { isA, type KubeObject, type Stored } from '../../kubernetes/api/objects.ts';
import { conditionWith, timeOf } from '../../kubernetes/health/health.ts';
import { compareText, groupBy } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';
import { makerOf } from '../workloads/makers.ts';
import { runningWorkloads } from './running.ts';

export type Job = Stored<V1Job>;

export interface LatestRun {
  /** The CronJob if the snapshot holds it, else the Job. */
  subject: KubeObject;
  job: Job;
  pods: Pod[];
  isScheduled: boolean;
  /** The latest run that ended has failed. */
  followsFailure: boolean;
}

const startOf = ({ metadata, status }: Job): number => timeOf(status?.startTime ?? metadata.creationTimestamp);

function failedAt({ status }: Job): number | undefined {
  const failure = status?.conditions?.find(({ type }) => type === 'Failed');
  return failure && timeOf(failure.lastTransitionTime ?? status?.startTime);
}

const cronJobUidOf = ({ metadata }: Job): string | undefined =>
  metadata.ownerReferences?.find(({ kind }) => kind === CRON_JOB.kind)?.uid;

/** Each Job of its own, and the latest of each CronJob. */
export const latestRuns: View<LatestRun[]> = defineView({
  uses: { runningWorkloads },
  compute({ runningWorkloads }, { store }) {
    const byObject = new Map(runningWorkloads.map((workload) => [workload.object, workload]));
    const jobs = store.ofType(JOB).filter((job) => byObject.has(makerOf(job, store) ?? job));
    return [...groupBy(jobs, (job) => cronJobUidOf(job) ?? job).values()].flatMap((runs) => {
      const [job] = runs.sort((a, b) => startOf(b) - startOf(a) || compareText(b.metadata.name, a.metadata.name));
      if (!job) return [];
      const subject = makerOf(job, store) ?? job;
      // The history of a CronJob may keep its failed runs and none that succeeded.
      const lastSuccess = isA(subject, CRON_JOB) ? timeOf(subject.status?.lastSuccessfulTime) : 0;
      const isExcused = (run: Job): boolean => (failedAt(run) ?? Infinity) < lastSuccess;
      if (isExcused(job)) return [];
      const ended = runs.find((run) => failedAt(run) !== undefined || conditionWith(run, 'Complete', 'True'));
      const followsFailure = ended !== undefined && failedAt(ended) !== undefined && !isExcused(ended);
      const pods = (byObject.get(subject)?.pods ?? []).filter((pod) => makerOf(pod, store) === job);
      return { subject, job, pods, isScheduled: cronJobUidOf(job) !== undefined, followsFailure };
    });
  },
});
