// Who is given which rules: by the bindings under test, and by what the operators under test ask OLM for.
import type { RbacV1Subject, V1PolicyRule } from '@kubernetes/client-node';
import { CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING } from '../../kubernetes/api/kinds.ts';
import { isObserved } from '../../kubernetes/api/objects.ts';
import { type Csv, supportedModes } from '../../kubernetes/olm/olm.ts';
import { builtinRoles, isBuiltinBinding } from '../../kubernetes/rbac/builtin.ts';
import { accountNamespacesOf, type Binding, identitiesIn } from '../../kubernetes/rbac/rbac.ts';
import { RoleIndex } from '../../kubernetes/rbac/roles.ts';
import { notListed } from '../../snapshot/reads.ts';
import { uniqueSorted } from '../../support/collections.ts';
import { csvs } from '../operators/operators.ts';
import type { Place } from '../place.ts';
import { lookup, subjects } from '../resources.ts';
import { defineView, type View } from '../view.ts';

export interface Grant {
  /** A binding's roleRef, or one rule of a CSV. */
  place: Place;
  /** Absent where a CSV asks for the rule. */
  role?: Binding['roleRef'];
  subjects: RbacV1Subject[];
  rules: V1PolicyRule[];
  isClusterWide: boolean;
  /** Why it may grant more than `rules`. */
  unseen?: string;
  /** For one of Kubernetes' own bindings: the rules that Kubernetes gives its role. */
  builtinRules?: V1PolicyRule[];
}

/** A run that is limited to namespaces also judges the ClusterRoleBindings that name their service accounts. */
export const bindingsUnderTest: View<Binding[]> = defineView({
  uses: { local: subjects(ROLE_BINDING), global: lookup(CLUSTER_ROLE_BINDING, { optional: true }) },
  compute({ local, global }, { scope, missed }) {
    const message = global.unread();
    if (message) missed(notListed(message));
    const isUnderTest = (binding: Binding): boolean =>
      scope.selects(binding) &&
      (scope.reaches(binding) || accountNamespacesOf(binding).some((namespace) => scope.hasNamespace(namespace)));
    return [...global.all.filter(isUnderTest), ...local];
  },
});

const bindingGrants: View<Grant[]> = defineView({
  needs: [{ type: CLUSTER_ROLE_BINDING, role: 'subjects' }],
  uses: {
    bindings: bindingsUnderTest,
    roles: lookup(ROLE, { optional: true }),
    clusterRoles: lookup(CLUSTER_ROLE, { optional: true }),
  },
  compute({ bindings, roles, clusterRoles }, { store }) {
    if (bindings.length === 0) return [];
    const isCluster = store.coverage !== undefined;
    // A cluster's own copy of a role is the truth. Without one, Kubernetes' rules are the least that the role has.
    const assumed = !isCluster || clusterRoles.unread() ? builtinRoles().all : [];
    const index = new RoleIndex([...clusterRoles.all, ...roles.all, ...assumed]);

    return bindings.map((binding) => {
      const { roleRef, subjects = [], metadata } = binding;
      const role = index.boundBy(binding);
      const unread = roleRef.kind === 'Role' ? roles.unread(metadata.namespace) : clusterRoles.unread();
      const absent = isCluster
        ? 'it does not exist, and whoever creates it decides them. Delete the binding, or create the role'
        : 'the input does not hold it. Add its manifest';
      const partless = role?.lacksParts && !isCluster && 'the input holds none of the roles that it aggregates';
      return {
        // With the subjects, so that a baseline does not hide one that was added.
        place: {
          subject: binding,
          path: 'roleRef',
          key: [roleRef.name, ...uniqueSorted(identitiesIn(binding))].join(),
        },
        role: roleRef,
        subjects,
        rules: role?.rules ?? [],
        isClusterWide: !metadata.namespace,
        unseen: unread ?? (role ? partless || undefined : absent),
        builtinRules: isBuiltinBinding(binding) ? builtinRoles().boundBy(binding)?.rules : undefined,
      };
    });
  },
});

export function csvGrants(csv: Csv): Grant[] {
  // OLM makes ClusterRoles of an operator's permissions when it watches all namespaces.
  const watchesAll = isObserved(csv)
    ? csv.metadata.annotations?.['olm.targetNamespaces'] === ''
    : supportedModes(csv).includes('AllNamespaces');
  return (['clusterPermissions', 'permissions'] as const).flatMap((list) =>
    (csv.spec.install?.spec?.[list] ?? []).flatMap(({ serviceAccountName: name, rules }, account) =>
      rules.map((rule, index) => ({
        place: {
          subject: csv,
          path: `spec.install.spec.${list}[${account}].rules[${index}]`,
          key: JSON.stringify([name, rule.apiGroups, rule.resources, rule.nonResourceURLs]),
        },
        subjects: [{ kind: 'ServiceAccount', name, namespace: csv.metadata.namespace }],
        rules: [rule],
        isClusterWide: list === 'clusterPermissions' || watchesAll,
      })),
    ),
  );
}

/** A binding without subjects grants nothing, whatever its role. */
export const grants: View<Grant[]> = defineView({
  uses: { bindingGrants, csvs },
  compute: ({ bindingGrants, csvs }) =>
    [...bindingGrants, ...csvs.flatMap(csvGrants)].map((grant) =>
      grant.subjects.length > 0 ? grant : { ...grant, rules: [], unseen: undefined },
    ),
});
