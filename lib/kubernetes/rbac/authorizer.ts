// What a rule allows, as the API server's RBAC authorizer decides it.
import type { V1PolicyRule } from '@kubernetes/client-node';
import { admits } from './rbac.ts';

/** Requests for one resource, with any of these verbs. */
export interface ResourceAccess {
  group: string;
  /** With its subresource, as in nodes/proxy. */
  resource: string;
  verbs: string[];
  /** The object that is asked for. Without one, only a rule for all objects allows it. */
  name?: string;
  /** It is asked outside any namespace, where a RoleBinding has no say. */
  isClusterScoped?: boolean;
}

/** The authorizer compares names literally, and a request that names no object has the empty name. */
export const reachesName = ({ resourceNames = [] }: V1PolicyRule, name = ''): boolean =>
  resourceNames.length === 0 || resourceNames.includes(name);

/** `isClusterWide` says that a ClusterRoleBinding grants the rule. */
export function allows(rule: V1PolicyRule, access: ResourceAccess, isClusterWide: boolean): boolean {
  const { group, resource, verbs, name, isClusterScoped } = access;
  return (
    (isClusterWide || !isClusterScoped) &&
    admits(rule.verbs, ...verbs) &&
    admits(rule.apiGroups, group) &&
    // "*/scale" stands for that subresource of everything. "pods/*" is no pattern, and matches nothing.
    admits(rule.resources, resource, resource.replace(/^[^/]+\//, '*/')) &&
    reachesName(rule, name)
  );
}

/** Whether the rule allows a request for a resource that none of the others does. */
export function exceeds(rule: V1PolicyRule, others: V1PolicyRule[]): boolean {
  const { apiGroups = [], resources = [], verbs, resourceNames = [] } = rule;
  const names = resourceNames.length > 0 ? resourceNames : [''];
  const accesses = apiGroups.flatMap((group) =>
    resources.flatMap((resource) =>
      verbs.flatMap((verb) => names.map((name) => ({ group, resource, verbs: [verb], name }))),
    ),
  );
  return accesses.some((access) => !others.some((other) => allows(other, access, true)));
}
