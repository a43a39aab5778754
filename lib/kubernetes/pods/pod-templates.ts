// Where the kinds of workload keep their pod templates. find-pods.ts searches all other kinds.
import type { V1PodSpec } from '@kubernetes/client-node';
import { extended } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';
import {
  CRON_JOB,
  customType,
  DAEMON_SET,
  DEPLOYMENT,
  JOB,
  POD,
  REPLICA_SET,
  REPLICATION_CONTROLLER,
  STATEFUL_SET,
} from '../api/kinds.ts';
import { isA, type KubeObject, type Labels, type ResourceType, typeKey, typeKeyOf } from '../api/objects.ts';
import { CSV } from '../olm/olm.ts';

export const DEPLOYMENT_CONFIG = customType('apps.openshift.io', 'DeploymentConfig', 'deploymentconfigs', 'Namespaced');
export const ROLLOUT = customType('argoproj.io', 'Rollout', 'rollouts', 'Namespaced');

/** The kinds that make pods, lowest first. An object gives way to an owner of a higher tier. */
export const WORKLOAD_TIERS: ResourceType[][] = [
  [POD],
  [REPLICA_SET, REPLICATION_CONTROLLER, JOB, STATEFUL_SET, DAEMON_SET],
  [DEPLOYMENT, CRON_JOB, DEPLOYMENT_CONFIG, ROLLOUT],
];

const WORKLOAD_KINDS = new Set([...WORKLOAD_TIERS.flat(), CSV].map(typeKey));

export const isWorkloadKind = (object: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean =>
  WORKLOAD_KINDS.has(typeKeyOf(object));

export interface PodTemplate {
  /** The template's path in its object. Empty for a Pod, which is its own template. */
  path: string;
  metadata?: { labels?: Labels; annotations?: Labels };
  spec?: V1PodSpec;
}

/** Any kind can carry a pod template in the usual place: Knative's Service and Kruise's CloneSet do. */
export const carriesTemplate = (object: KubeObject): boolean =>
  Array.isArray(valueAt(object, 'spec', 'template', 'spec', 'containers'));

/** A CSV has one for each of its deployments; other objects have at most one. */
export function podTemplatesOf(object: KubeObject): PodTemplate[] {
  if (isA(object, POD)) return [{ path: '', metadata: object.metadata, spec: object.spec }];
  if (isA(object, CRON_JOB))
    return [{ ...object.spec?.jobTemplate.spec?.template, path: 'spec.jobTemplate.spec.template' }];
  if (isA(object, CSV)) {
    const deployments = object.spec.install?.spec?.deployments ?? [];
    return deployments.map(({ spec }, index) => ({
      ...spec.template,
      path: `spec.install.spec.deployments[${index}].spec.template`,
    }));
  }
  // A Rollout may borrow a Deployment's template instead.
  const mustCarry = isWorkloadKind(object) && !(isA(object, ROLLOUT) && valueAt(object.spec, 'workloadRef'));
  return mustCarry || carriesTemplate(object)
    ? [extended(valueAt(object, 'spec', 'template') as object | undefined, { path: 'spec.template' })]
    : [];
}
