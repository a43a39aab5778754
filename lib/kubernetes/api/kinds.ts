// Kubernetes' own kinds.
import type * as k8s from '@kubernetes/client-node';
import builtinApi from './builtin-api.json' with { type: 'json' };
import { type GroupKind, type KubeObject, type ResourceType, type Stored, typeKey } from './objects.ts';

export const BUILTIN_TYPES: ResourceType[] = builtinApi.kinds.map(({ group, kind, resource, namespaced }) => ({
  group,
  kind,
  resource,
  namespaced,
}));

const builtinByKey = new Map(BUILTIN_TYPES.map((type) => [typeKey(type), type]));
// "extensions" and the alpha groups are Kubernetes' own, though a current server does not serve them by default.
const builtinGroups = new Set([
  ...BUILTIN_TYPES.map((type) => type.group),
  'extensions',
  'internal.apiserver.k8s.io',
  'storagemigration.k8s.io',
]);

export const builtinType = (type: GroupKind): ResourceType | undefined => builtinByKey.get(typeKey(type));

/** Served through a CRD or an aggregated API. */
export const isCustomGroup = (group: string): boolean => !builtinGroups.has(group);

function builtin<Model>(key: string): ResourceType<Stored<Model>> {
  const type = builtinByKey.get(key);
  if (!type) throw new Error(`${key} is not in builtin-api.json`);
  return type as ResourceType<Stored<Model>>;
}

/** Describes a kind that is not Kubernetes' own. */
export const customType = <Shape extends KubeObject = KubeObject>(
  group: string,
  kind: string,
  resource: string,
  scope: 'Namespaced' | 'Cluster',
): ResourceType<Shape> => ({ group, kind, resource, namespaced: scope === 'Namespaced' });

export type Pod = Stored<k8s.V1Pod>;
export type Node = Stored<k8s.V1Node>;
export type Service = Stored<k8s.V1Service>;
export type Crd = Stored<k8s.V1CustomResourceDefinition>;

export const POD = builtin<k8s.V1Pod>('Pod');
export const POD_TEMPLATE = builtin<k8s.V1PodTemplate>('PodTemplate');
export const NODE = builtin<k8s.V1Node>('Node');
export const NAMESPACE = builtin<k8s.V1Namespace>('Namespace');
export const SERVICE = builtin<k8s.V1Service>('Service');
export const SERVICE_ACCOUNT = builtin<k8s.V1ServiceAccount>('ServiceAccount');
export const SECRET = builtin<k8s.V1Secret>('Secret');
export const EVENT = builtin<k8s.CoreV1Event>('Event');
export const EVENTS_API_EVENT = builtin<k8s.EventsV1Event>('Event.events.k8s.io');
export const RESOURCE_QUOTA = builtin<k8s.V1ResourceQuota>('ResourceQuota');
export const LIMIT_RANGE = builtin<k8s.V1LimitRange>('LimitRange');
export const CONFIG_MAP = builtin<k8s.V1ConfigMap>('ConfigMap');
export const PERSISTENT_VOLUME = builtin<k8s.V1PersistentVolume>('PersistentVolume');
export const PERSISTENT_VOLUME_CLAIM = builtin<k8s.V1PersistentVolumeClaim>('PersistentVolumeClaim');
export const STORAGE_CLASS = builtin<k8s.V1StorageClass>('StorageClass.storage.k8s.io');
export const REPLICATION_CONTROLLER = builtin<k8s.V1ReplicationController>('ReplicationController');
export const DEPLOYMENT = builtin<k8s.V1Deployment>('Deployment.apps');
export const REPLICA_SET = builtin<k8s.V1ReplicaSet>('ReplicaSet.apps');
export const STATEFUL_SET = builtin<k8s.V1StatefulSet>('StatefulSet.apps');
export const DAEMON_SET = builtin<k8s.V1DaemonSet>('DaemonSet.apps');
export const JOB = builtin<k8s.V1Job>('Job.batch');
export const CRON_JOB = builtin<k8s.V1CronJob>('CronJob.batch');
export const AUTOSCALER = builtin<k8s.V2HorizontalPodAutoscaler>('HorizontalPodAutoscaler.autoscaling');
export const DISRUPTION_BUDGET = builtin<k8s.V1PodDisruptionBudget>('PodDisruptionBudget.policy');
export const NETWORK_POLICY = builtin<k8s.V1NetworkPolicy>('NetworkPolicy.networking.k8s.io');
export const INGRESS = builtin<k8s.V1Ingress>('Ingress.networking.k8s.io');
export const PRIORITY_CLASS = builtin<k8s.V1PriorityClass>('PriorityClass.scheduling.k8s.io');
export const RUNTIME_CLASS = builtin<k8s.V1RuntimeClass>('RuntimeClass.node.k8s.io');
export const ROLE = builtin<k8s.V1Role>('Role.rbac.authorization.k8s.io');
export const ROLE_BINDING = builtin<k8s.V1RoleBinding>('RoleBinding.rbac.authorization.k8s.io');
export const CLUSTER_ROLE = builtin<k8s.V1ClusterRole>('ClusterRole.rbac.authorization.k8s.io');
export const CLUSTER_ROLE_BINDING = builtin<k8s.V1ClusterRoleBinding>('ClusterRoleBinding.rbac.authorization.k8s.io');
export const CRD = builtin<k8s.V1CustomResourceDefinition>('CustomResourceDefinition.apiextensions.k8s.io');
