// HorizontalPodAutoscalers.
import type * as k8s from '@kubernetes/client-node';
import { type Relation, type RuleTable, rulesFor, type TypeRules, type WrittenValue } from '../type-rules.ts';
import {
  between,
  demandedIf,
  dnsLabel,
  each,
  notNegative,
  oneOf,
  pathSegment,
  positive,
  positiveQuantity,
  union,
} from '../value-rules.ts';
import { containerResource } from './resources.ts';
import { NEEDS_SPEC } from './workloads.ts';

const SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
};

type Amount = 'value' | 'averageValue' | 'averageUtilization';

/** A source of metrics, whose target needs one of these amounts. */
const source = (required: string[], amounts: Amount[], { takesBoth = false } = {}): TypeRules => ({
  required: [...required, 'target'],
  values: {
    container: (name) => dnsLabel(String(name)),
    name: (name, at) => required.includes('container') && containerResource(String(name), at),
  },
  relations({ target }: { target?: WrittenValue<k8s.V2MetricTarget> }): Relation[] {
    const given = amounts.filter((name) => target?.[name] !== undefined);
    return [
      ['target', target && given.length === 0 && `needs ${amounts.join(' or ')}`],
      ['target', given.length > 1 && !takesBoth && `has ${given.join(' and ')}, but may have only one of them`],
    ];
  },
});

export const AUTOSCALING_RULES: RuleTable = {
  'autoscaling.HorizontalPodAutoscaler': NEEDS_SPEC,
  'autoscaling.HorizontalPodAutoscalerSpec': rulesFor<
    k8s.V2HorizontalPodAutoscalerSpec & k8s.V1HorizontalPodAutoscalerSpec
  >({
    required: ['scaleTargetRef', 'maxReplicas'],
    values: { minReplicas: notNegative, ...each(positive, 'maxReplicas', 'targetCPUUtilizationPercentage') },
    relations(
      { minReplicas = 1, maxReplicas = Infinity, metrics = [], scaleTargetRef: { apiVersion, kind } = {} },
      { releases },
    ) {
      // Scaling to zero is on by default from 1.37, and a feature gate turns it on before.
      const canWake = metrics.some(({ type }) => type === 'Object' || type === 'External');
      const needsGroup = releases.first >= 34 && kind && kind !== 'ReplicationController';
      return [
        demandedIf(
          minReplicas === 0 && !canWake,
          'minReplicas',
          0,
          'must be at least 1 without an Object or External metric',
        ),
        demandedIf(
          minReplicas === 0 && releases.last < 37,
          'minReplicas',
          0,
          'must be at least 1 before Kubernetes 1.37',
        ),
        demandedIf(
          maxReplicas < minReplicas,
          'maxReplicas',
          maxReplicas,
          `must be at least minReplicas, which is ${minReplicas}`,
        ),
        demandedIf(
          needsGroup && !/^[^/]+\/[^/]*$/.test(apiVersion ?? ''),
          'scaleTargetRef.apiVersion',
          apiVersion,
          'must name the API group, as apps/v1 does',
        ),
      ];
    },
  }),
  'autoscaling.CrossVersionObjectReference': rulesFor<k8s.V2CrossVersionObjectReference>({
    required: ['kind', 'name'],
    values: each(pathSegment, 'kind', 'name'),
  }),
  'autoscaling.MetricSpec': union('type', SOURCES),
  'autoscaling.ResourceMetricSource': source(['name'], ['averageUtilization', 'averageValue']),
  'autoscaling.ContainerResourceMetricSource': source(['name', 'container'], ['averageUtilization', 'averageValue']),
  'autoscaling.PodsMetricSource': source(['metric'], ['averageValue']),
  'autoscaling.ObjectMetricSource': source(['metric', 'describedObject'], ['value', 'averageValue'], {
    takesBoth: true,
  }),
  'autoscaling.ExternalMetricSource': source(['metric'], ['value', 'averageValue']),
  'autoscaling.MetricIdentifier': rulesFor<k8s.V2MetricIdentifier>({
    required: ['name'],
    values: { name: pathSegment },
  }),
  'autoscaling.MetricTarget': rulesFor<k8s.V2MetricTarget>({
    required: ['type'],
    values: {
      type: oneOf('Utilization', 'Value', 'AverageValue'),
      ...each(positiveQuantity, 'value', 'averageValue'),
      averageUtilization: positive,
    },
  }),
  'autoscaling.HPAScalingRules': rulesFor<k8s.V2HPAScalingRules>({
    values: { stabilizationWindowSeconds: between(0, 3600), selectPolicy: oneOf('Max', 'Min', 'Disabled') },
    relations: ({ policies }) => [
      ['policies', policies?.length === 0 && 'is empty. Name a policy, or leave the field out for the default ones'],
    ],
  }),
  'autoscaling.HPAScalingPolicy': rulesFor<k8s.V2HPAScalingPolicy>({
    required: ['type', 'value', 'periodSeconds'],
    values: { type: oneOf('Pods', 'Percent'), value: positive, periodSeconds: between(1, 1800) },
  }),
};
