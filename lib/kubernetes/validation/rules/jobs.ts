// Jobs and CronJobs.
import type * as k8s from '@kubernetes/client-node';
import { scheduleFault, timeZoneFault } from '../cron.ts';
import { enclosing, type Relation, type RuleTable, rulesFor, type StructAt, type WrittenValue } from '../type-rules.ts';
import {
  demandedIf,
  each,
  forbiddenIf,
  matching,
  neededIf,
  notNegative,
  oneOf,
  qualifiedName,
  unknownName,
} from '../value-rules.ts';
import { NEEDS_SPEC } from './workloads.ts';

function jobRelations(spec: WrittenValue<k8s.V1JobSpec>, at: StructAt): Relation[] {
  const {
    completions,
    parallelism,
    completionMode = 'NonIndexed',
    podFailurePolicy,
    podReplacementPolicy,
    maxFailedIndexes,
  } = spec;
  const pod = spec.template?.spec;
  const policyPath = 'template.spec.restartPolicy';
  const isInCronJob = at.parent?.type === 'batch.JobTemplateSpec';
  return [
    demandedIf(
      pod && (pod.restartPolicy || 'Always') === 'Always',
      policyPath,
      pod?.restartPolicy,
      'must be OnFailure or Never in a Job',
    ),
    demandedIf(
      podFailurePolicy && pod?.restartPolicy === 'OnFailure',
      policyPath,
      'OnFailure',
      'must be Never with a podFailurePolicy',
    ),
    demandedIf(
      podFailurePolicy && podReplacementPolicy === 'TerminatingOrFailed',
      'podReplacementPolicy',
      podReplacementPolicy,
      'must be Failed with a podFailurePolicy',
    ),
    // A Job that sets neither gets one completion. A CronJob's template gets no such default.
    neededIf(
      completionMode === 'Indexed' && (parallelism !== undefined || isInCronJob),
      'completions',
      completions,
      'the completionMode Indexed',
    ),
    ...(['backoffLimitPerIndex', 'maxFailedIndexes', 'successPolicy'] as const).map((name) =>
      forbiddenIf(completionMode === 'NonIndexed', name, spec[name], 'a Job whose completionMode is not Indexed'),
    ),
    neededIf(maxFailedIndexes !== undefined, 'backoffLimitPerIndex', spec.backoffLimitPerIndex, 'maxFailedIndexes'),
    demandedIf(
      completions !== undefined && completions >= 0 && (maxFailedIndexes ?? 0) > completions,
      'maxFailedIndexes',
      maxFailedIndexes,
      `must be at most completions, which is ${completions}`,
    ),
    forbiddenIf(isInCronJob, 'selector', spec.selector, 'a CronJob'),
    forbiddenIf(isInCronJob && spec.manualSelector, 'manualSelector', true, 'a CronJob'),
    neededIf(!isInCronJob && spec.manualSelector, 'selector', spec.selector, 'manualSelector'),
    forbiddenIf(
      !spec.manualSelector &&
        Object.keys(spec.selector?.matchLabels ?? {}).some((key) => !/^(batch\.kubernetes\.io\/)?job-name$/.test(key)),
      'selector',
      true,
      'a Job without manualSelector: true',
    ),
  ];
}

const jobAround = (at: StructAt): WrittenValue<k8s.V1JobSpec> => enclosing<k8s.V1JobSpec>(at, 'batch.JobSpec') ?? {};

export const JOB_RULES: RuleTable = {
  'batch.Job': NEEDS_SPEC,
  'batch.CronJob': NEEDS_SPEC,
  'batch.JobTemplateSpec': NEEDS_SPEC,
  'batch.CronJobSpec': rulesFor<k8s.V1CronJobSpec>({
    required: ['schedule', 'jobTemplate'],
    values: {
      schedule: (text, { releases }) => (releases.last >= 29 || !text.includes('TZ')) && scheduleFault(text),
      timeZone: timeZoneFault,
      ...each(notNegative, 'startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'),
    },
  }),
  'batch.JobSpec': rulesFor<k8s.V1JobSpec>({
    required: ['template'],
    values: {
      ...each(
        notNegative,
        'parallelism',
        'completions',
        'activeDeadlineSeconds',
        'backoffLimit',
        'backoffLimitPerIndex',
        'maxFailedIndexes',
        'ttlSecondsAfterFinished',
      ),
      managedBy: matching(/^[a-z0-9.-]+\/./, 'must be a path with a domain, such as example.com/queue'),
    },
    relations: jobRelations,
  }),
  'batch.PodFailurePolicyRule': rulesFor<k8s.V1PodFailurePolicyRule>({
    required: ['action'],
    exactlyOne: ['onExitCodes', 'onPodConditions'],
    relations: ({ action }, at) => [
      [
        'action',
        action === 'FailIndex' &&
          jobAround(at).backoffLimitPerIndex === undefined &&
          'is "FailIndex", which needs backoffLimitPerIndex',
      ],
    ],
  }),
  'batch.PodFailurePolicyOnExitCodesRequirement': rulesFor<k8s.V1PodFailurePolicyOnExitCodesRequirement>({
    required: ['operator', 'values'],
    values: {
      containerName(name, at) {
        const { containers = [], initContainers = [] } = jobAround(at).template?.spec ?? {};
        return unknownName(
          name,
          [...containers, ...initContainers].map((container) => container.name),
          'container',
        );
      },
      values: (code, { value }) => code === 0 && value.operator === 'In' && 'must not be 0 with the operator In',
    },
    relations: ({ values = [] }) => [
      [
        'values',
        values.some((code, index) => code <= (values[index - 1] ?? -Infinity)) &&
          'must be in ascending order, each once',
      ],
    ],
  }),
  'batch.PodFailurePolicyOnPodConditionsPattern': rulesFor<k8s.V1PodFailurePolicyOnPodConditionsPattern>({
    required: ['type'],
    values: { type: qualifiedName, status: oneOf('True', 'False', 'Unknown') },
  }),
  'batch.SuccessPolicy': rulesFor<k8s.V1SuccessPolicy>({ required: ['rules'] }),
  'batch.SuccessPolicyRule': rulesFor<k8s.V1SuccessPolicyRule>({
    values: {
      succeededCount: notNegative,
      succeededIndexes: matching(/^(\d+(-\d+)?(,\d+(-\d+)?)*)?$/, 'must be indexes such as "0,2-4"'),
    },
    relations: ({ succeededCount, succeededIndexes }) => [
      [
        '',
        succeededCount === undefined && succeededIndexes === undefined && 'needs succeededIndexes or succeededCount',
      ],
    ],
  }),
};
