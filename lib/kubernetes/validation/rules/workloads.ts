// The controllers that keep pods running, and their disruption budgets. Selectors are labels-template-selector's.
import type * as k8s from '@kubernetes/client-node';
import { type Relation, type RuleTable, rulesFor, type TypeRules, type WrittenValue } from '../type-rules.ts';
import {
  countOrPercent,
  countOrShare,
  demandedIf,
  dnsLabel,
  each,
  forbiddenIf,
  notNegative,
  oneOf,
} from '../value-rules.ts';

export const NEEDS_SPEC: TypeRules = { required: ['spec'] };

const isZero = (value: number | string | undefined): boolean => value === 0 || /^0+%$/.test(String(value));

const keptRunning = ({ template }: { template?: WrittenValue<k8s.V1PodTemplateSpec> }): Relation[] => {
  const { restartPolicy, activeDeadlineSeconds } = template?.spec ?? {};
  return [
    demandedIf(
      restartPolicy && restartPolicy !== 'Always',
      'template.spec.restartPolicy',
      restartPolicy,
      'must be Always. Only a Job or a Pod may have another',
    ),
    forbiddenIf(true, 'template.spec.activeDeadlineSeconds', activeDeadlineSeconds, 'pods that are kept running'),
  ];
};

const counts = each(notNegative, 'replicas', 'minReadySeconds');

export const WORKLOAD_RULES: RuleTable = {
  'apps.Deployment': NEEDS_SPEC,
  'apps.StatefulSet': NEEDS_SPEC,
  'apps.DaemonSet': NEEDS_SPEC,
  'apps.ReplicaSet': NEEDS_SPEC,
  'core.ReplicationController': NEEDS_SPEC,
  'apps.DeploymentSpec': rulesFor<k8s.V1DeploymentSpec>({
    required: ['template'],
    values: { ...counts, ...each(notNegative, 'revisionHistoryLimit', 'progressDeadlineSeconds') },
    relations({ minReadySeconds = 0, progressDeadlineSeconds: deadline, template }) {
      return [
        ...keptRunning({ template }),
        deadline === undefined
          ? demandedIf(
              minReadySeconds >= 600,
              'minReadySeconds',
              minReadySeconds,
              'must be below progressDeadlineSeconds, which is 600 by default',
            )
          : demandedIf(
              deadline <= minReadySeconds,
              'progressDeadlineSeconds',
              deadline,
              `must be above minReadySeconds, which is ${minReadySeconds}`,
            ),
      ];
    },
  }),
  'apps.DeploymentStrategy': rulesFor<k8s.V1DeploymentStrategy>({
    relations: ({ type, rollingUpdate }) => [
      forbiddenIf(type === 'Recreate', 'rollingUpdate', rollingUpdate, 'the type Recreate'),
    ],
  }),
  'apps.RollingUpdateDeployment': rulesFor<k8s.V1RollingUpdateDeployment>({
    values: { maxSurge: countOrPercent, maxUnavailable: countOrShare },
    relations: ({ maxSurge, maxUnavailable }) => [
      [
        'maxUnavailable',
        isZero(maxSurge) && isZero(maxUnavailable) && 'and maxSurge are both zero, so no pod could be replaced',
      ],
    ],
  }),
  'apps.ReplicaSetSpec': rulesFor<k8s.V1ReplicaSetSpec>({
    required: ['template'],
    values: counts,
    relations: keptRunning,
  }),
  'core.ReplicationControllerSpec': rulesFor<k8s.V1ReplicationControllerSpec>({
    required: ['template'],
    values: counts,
    relations: ({ template, selector }) => [
      ...keptRunning({ template }),
      [
        'selector',
        template &&
          Object.keys({ ...selector, ...template.metadata?.labels }).length === 0 &&
          'is missing, and the template has no labels to stand in for it',
      ],
    ],
  }),
  'apps.DaemonSetSpec': rulesFor<k8s.V1DaemonSetSpec>({
    required: ['template'],
    values: each(notNegative, 'minReadySeconds', 'revisionHistoryLimit'),
    relations: keptRunning,
  }),
  'apps.DaemonSetUpdateStrategy': rulesFor<k8s.V1DaemonSetUpdateStrategy>({
    // With OnDelete the server does not look at rollingUpdate.
    relations({ type, rollingUpdate: { maxSurge = 0, maxUnavailable = 1 } = {} }, at) {
      if (type && type !== 'RollingUpdate') return [];
      const [surge, unavailable] = [countOrShare(maxSurge, at), countOrShare(maxUnavailable, at)];
      return [
        demandedIf(true, 'rollingUpdate.maxSurge', maxSurge, surge),
        demandedIf(true, 'rollingUpdate.maxUnavailable', maxUnavailable, unavailable),
        demandedIf(
          !surge && !unavailable && isZero(maxSurge) === isZero(maxUnavailable),
          'rollingUpdate.maxUnavailable',
          maxUnavailable,
          `exactly one of it and maxSurge, which is ${maxSurge}, must be zero`,
        ),
      ];
    },
  }),
  'apps.StatefulSetSpec': rulesFor<k8s.V1StatefulSetSpec>({
    required: ['template'],
    values: { ...counts, serviceName: dnsLabel },
    relations: ({ template, volumeClaimTemplates = [] }) => [
      ...keptRunning({ template }),
      ...volumeClaimTemplates.map(({ metadata: { name } = {} }, index) =>
        demandedIf(
          true,
          `volumeClaimTemplates[${index}].metadata.name`,
          name,
          name ? dnsLabel(name) : 'the volume needs a name',
        ),
      ),
    ],
  }),
  'apps.StatefulSetUpdateStrategy': rulesFor<k8s.V1StatefulSetUpdateStrategy>({
    relations: ({ type, rollingUpdate }) => [
      forbiddenIf(type === 'OnDelete', 'rollingUpdate', rollingUpdate, 'the type OnDelete'),
    ],
  }),
  'apps.RollingUpdateStatefulSetStrategy': rulesFor<k8s.V1RollingUpdateStatefulSetStrategy>({
    values: { partition: notNegative },
  }),
  'apps.StatefulSetOrdinals': rulesFor<k8s.V1StatefulSetOrdinals>({ values: { start: notNegative } }),
  'apps.StatefulSetPersistentVolumeClaimRetentionPolicy':
    rulesFor<k8s.V1StatefulSetPersistentVolumeClaimRetentionPolicy>({
      values: each(oneOf('Retain', 'Delete'), 'whenDeleted', 'whenScaled'),
    }),
  'policy.PodDisruptionBudgetSpec': rulesFor<k8s.V1PodDisruptionBudgetSpec>({
    values: each(countOrShare, 'minAvailable', 'maxUnavailable'),
    atMostOne: ['minAvailable', 'maxUnavailable'],
  }),
  'scheduling.PriorityClass': rulesFor<k8s.V1PriorityClass>({
    relations({ metadata: { name = '' } = {}, value = 0 }) {
      const isKubernetes = name === 'system-node-critical' || name === 'system-cluster-critical';
      return [
        demandedIf(!isKubernetes && name.startsWith('system-'), 'metadata.name', name, 'must not start with "system-"'),
        demandedIf(!isKubernetes && value > 1e9, 'value', value, 'must be at most 1000000000'),
      ];
    },
  }),
  'node.RuntimeClass': rulesFor<k8s.V1RuntimeClass>({ required: ['handler'], values: { handler: dnsLabel } }),
};
