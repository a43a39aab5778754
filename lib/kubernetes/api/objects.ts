import type { V1OwnerReference } from '@kubernetes/client-node';
import { remembered } from '../../support/collections.ts';

export type Labels = Record<string, string>;

export interface Metadata {
  name: string;
  namespace?: string;
  generateName?: string;
  uid?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Labels;
  finalizers?: string[];
  ownerReferences?: V1OwnerReference[];
}

/** Objects in a snapshot share equal parts, so nothing may change them. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: unknown;
  status?: unknown;
}

/** One of the client library's models, as it stands in a snapshot. */
export type Stored<Model> = Omit<Model, 'apiVersion' | 'kind' | 'metadata'> &
  Pick<KubeObject, 'apiVersion' | 'kind' | 'metadata'>;

export interface GroupKind {
  group: string;
  kind: string;
}

export interface ResourceType<Shape extends KubeObject = KubeObject> extends GroupKind {
  /** The plural name that URLs and RBAC rules use. */
  resource: string;
  namespaced: boolean;
  /** Never set: it only carries the objects' type. */
  shape?: Shape;
}

export const groupOf = remembered((apiVersion) => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/'))));

export const groupKindOf = ({ apiVersion, kind }: { apiVersion: string; kind: string }): GroupKind => ({
  group: groupOf(apiVersion),
  kind,
});

/** "Deployment.apps", or "Pod" in the core group. A kind alone is ambiguous: Knative has a Subscription too. */
export const typeKey = ({ group, kind }: GroupKind): string => (group ? `${kind}.${group}` : kind);

const typeKeysOf = remembered((apiVersion) => remembered((kind) => typeKey({ group: groupOf(apiVersion), kind })));

/** Remembered, because a run asks dozens of times for each object, and a new text would be hashed each time. */
export const typeKeyOf = ({ apiVersion, kind }: { apiVersion: string; kind: string }): string =>
  typeKeysOf(apiVersion)(kind);

/** "deployments.apps", as kubectl and the API server's messages name it. */
export const resourceName = ({ group, resource }: { group: string; resource: string }): string =>
  group ? `${resource}.${group}` : resource;

export const isA = <Shape extends KubeObject>(object: KubeObject, type: ResourceType<Shape>): object is Shape =>
  object.kind === type.kind && groupOf(object.apiVersion) === type.group;

/** Seen in a cluster, not only declared in a manifest. Only then do its status and the absence of others mean anything. */
export const isObserved = (object: KubeObject): boolean => Boolean(object.metadata.uid);

export const nameOf = (object: KubeObject): string => object.metadata.name;

/** "Deployment shop/web" */
export const describeObject = ({ kind, metadata: { namespace, name } }: KubeObject): string =>
  `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

/** Stands for an object that is known only by name, such as the Namespace around an operator. */
export const reference = (apiVersion: string, kind: string, name: string, namespace?: string): KubeObject => ({
  apiVersion,
  kind,
  metadata: namespace ? { name, namespace } : { name },
});

export const namespaceNamed = (name: string): KubeObject => reference('v1', 'Namespace', name);
