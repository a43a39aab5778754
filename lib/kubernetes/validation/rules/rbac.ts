// Roles and their bindings.
import type * as k8s from '@kubernetes/client-node';
import { type RuleTable, rulesFor } from '../type-rules.ts';
import { demandedIf, dnsSubdomain, forbiddenIf, neededIf, oneOf, pathSegment } from '../value-rules.ts';

const GROUP = 'rbac.authorization.k8s.io';
const binding = rulesFor<k8s.V1RoleBinding>({ required: ['roleRef'] });

export const RBAC_RULES: RuleTable = {
  'rbac.PolicyRule': rulesFor<k8s.V1PolicyRule>({
    required: ['verbs'],
    relations(rule, { parent }) {
      if (!rule.nonResourceURLs?.length)
        return (['apiGroups', 'resources'] as const).map((name) =>
          neededIf(true, name, rule[name], 'a rule on resources'),
        );
      const isOnResources = [rule.apiGroups, rule.resources, rule.resourceNames].some((list) => list?.length);
      return [
        forbiddenIf(parent?.type === 'rbac.Role', 'nonResourceURLs', true, 'a Role. Use a ClusterRole'),
        forbiddenIf(isOnResources, 'nonResourceURLs', true, 'resources in the same rule'),
      ];
    },
  }),
  'rbac.AggregationRule': rulesFor<k8s.V1AggregationRule>({ required: ['clusterRoleSelectors'] }),
  'rbac.RoleBinding': binding,
  'rbac.ClusterRoleBinding': binding,
  'rbac.RoleRef': rulesFor<k8s.V1RoleRef>({
    required: ['kind', 'name'],
    values: {
      apiGroup: oneOf(GROUP),
      kind: (kind, at) =>
        (at.parent?.type === 'rbac.RoleBinding' ? oneOf('Role', 'ClusterRole') : oneOf('ClusterRole'))(kind, at),
      name: pathSegment,
    },
  }),
  'rbac.Subject': rulesFor<k8s.RbacV1Subject>({
    required: ['kind', 'name'],
    values: { kind: oneOf('ServiceAccount', 'User', 'Group') },
    relations({ kind, name, apiGroup, namespace }, { parent }) {
      if (kind !== 'ServiceAccount')
        return [
          demandedIf(
            (kind === 'User' || kind === 'Group') && apiGroup && apiGroup !== GROUP,
            'apiGroup',
            apiGroup,
            `must be ${GROUP}`,
          ),
        ];
      return [
        demandedIf(name, 'name', name, dnsSubdomain(name ?? '')),
        forbiddenIf(true, 'apiGroup', apiGroup, 'a ServiceAccount'),
        neededIf(
          parent?.type === 'rbac.ClusterRoleBinding',
          'namespace',
          namespace,
          'a ServiceAccount in a ClusterRoleBinding',
        ),
      ];
    },
  }),
};
