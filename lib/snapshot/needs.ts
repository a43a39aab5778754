// What a view asks to have read. Needs decide what is fetched, what `rbac` prints, and what a failed read spoils.
import type { Config } from '../config/config.ts';
import { isCustomGroup } from '../kubernetes/api/kinds.ts';
import { type ResourceType, resourceName, typeKey } from '../kubernetes/api/objects.ts';
import { CLUSTER_EXTENSION } from '../kubernetes/olm/olm.ts';
import { unique } from '../support/collections.ts';
import { globMatcher } from '../support/text.ts';

/** Kinds that only a cluster can name: all that it serves, its custom ones, or those that own what was read. */
export type KindSet = 'every-kind' | 'custom-kinds' | 'owner-kinds';

export interface Need {
  type: ResourceType | KindSet;
  /**
   * What a failed read does to a check.
   * - subjects: some went unseen. The check is an error, and its findings stand.
   * - context: absence is evidence. The check is an error, and its verdicts in that namespace become unknown.
   * - optional: nothing. The view or check asks what is unread and says "unknown" where it matters.
   */
  role: 'subjects' | 'context' | 'optional';
  /** Read in every namespace, not only in the targets. */
  everywhere?: boolean;
  /** In a run that is limited to namespaces, read in these instead of the targets. */
  namespaces?: string[];
  labelSelector?: string;
  metadataOnly?: boolean;
  /** Read only under configs for which this holds. */
  when?: (config: Config) => boolean;
  /** Of a set of kinds, read only those for which this holds. */
  only?: (type: ResourceType, config: Config) => boolean;
}

export interface TypedNeed extends Need {
  type: ResourceType;
}

// Never read: they hold or are credentials.
const CREDENTIAL_RESOURCES = /^(secrets|.*\.oauth\.openshift\.io)$/;
// Computed on request, or another view of objects that are listed anyway. Nobody edits them.
const VIRTUAL_GROUPS =
  /(^|\.)metrics\.k8s\.io$|^(events\.k8s\.io|packages\.operators\.coreos\.com|(authorization|project)\.openshift\.io)$/;
const VIRTUAL_RESOURCES = /^(componentstatuses|(images|imagetags|imagestreamtags)\.image\.openshift\.io)$/;
// No selector, template or condition stands below their metadata.
const ONLY_METADATA_MATTERS = new Set([
  'ConfigMap',
  'ControllerRevision.apps',
  'EndpointSlice.discovery.k8s.io',
  'Endpoints',
  'Event',
  'Lease.coordination.k8s.io',
  'Role.rbac.authorization.k8s.io',
  'RoleBinding.rbac.authorization.k8s.io',
  'ClusterRoleBinding.rbac.authorization.k8s.io',
  'ServiceAccount',
]);

export const holdsCredentials = (type: Omit<ResourceType, 'shape'>): boolean =>
  CREDENTIAL_RESOURCES.test(resourceName(type));

export const isGroupInSet = (group: string, set: KindSet): boolean =>
  !VIRTUAL_GROUPS.test(group) && (set !== 'custom-kinds' || isCustomGroup(group));

/** Whether objects of a cluster-scoped kind can be subjects of a run that is limited to namespaces. */
export function canBeSubject(type: ResourceType, { targets }: Config): boolean {
  const isNamed = targets.clusterKinds.some((name) => name === type.kind || name === typeKey(type));
  return type.namespaced || targets.namespaces.length === 0 || isNamed || typeKey(type) === typeKey(CLUSTER_EXTENSION);
}

/** The kinds that a need stands for under this config, of those that are served. Owner kinds follow from objects instead. */
export function expandNeed(need: Need, served: readonly ResourceType[], config: Config): TypedNeed[] {
  const { type: wanted } = need;
  if (wanted === 'owner-kinds' || need.when?.(config) === false) return [];
  const types =
    typeof wanted === 'string'
      ? served.filter((type) => isGroupInSet(type.group, wanted) && !VIRTUAL_RESOURCES.test(resourceName(type)))
      : served.filter((type) => type.kind === wanted.kind && type.group === wanted.group);
  return types
    .filter((type) => need.only?.(type, config) !== false)
    .filter((type) => !holdsCredentials(type) && (need.role !== 'subjects' || canBeSubject(type, config)))
    .map((type) => ({
      ...need,
      type,
      metadataOnly: need.metadataOnly || (typeof wanted === 'string' && ONLY_METADATA_MATTERS.has(typeKey(type))),
    }));
}

/** The namespaces of a live run, where empty means all. Without -n or -A, that is the context's. */
export const namespacesUnderTest = (
  { targets }: Config,
  flags: { allNamespaces?: boolean },
  ofContext: string,
): string[] => (targets.namespaces.length > 0 || flags.allNamespaces ? targets.namespaces : [ofContext]);

/** The namespaces that the config names and does not exclude. */
export function targetNamespaces({ targets }: Config): string[] {
  const isExcluded = globMatcher(targets.excludeNamespaces);
  return targets.namespaces.filter((namespace) => !isExcluded(namespace));
}

/** The namespaces to list one by one, or a single undefined for one list across the cluster. */
export const namespacesFor = ({ type, everywhere, namespaces }: TypedNeed, config: Config): (string | undefined)[] =>
  !type.namespaced || everywhere || config.targets.namespaces.length === 0
    ? [undefined]
    : (namespaces ?? targetNamespaces(config));

/** The lists that a need calls for. Someone who may not list everywhere may still list the targets. */
export const placesToList = (need: TypedNeed, config: Config): (string | undefined)[] =>
  unique([...namespacesFor(need, config), ...namespacesFor({ ...need, everywhere: false }, config)]);
