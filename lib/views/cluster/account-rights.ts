// All that a service account may do: through a binding in any namespace, a group or an aggregated role.
import type { V1PolicyRule } from '@kubernetes/client-node';
import type { Config } from '../../config/config.ts';
import { CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING } from '../../kubernetes/api/kinds.ts';
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import { podTemplatesOf } from '../../kubernetes/pods/pod-templates.ts';
import { builtinRoles } from '../../kubernetes/rbac/builtin.ts';
import { type Binding, bindingsByIdentity, EVERY_ACCOUNT, identitiesOf } from '../../kubernetes/rbac/rbac.ts';
import { RoleIndex } from '../../kubernetes/rbac/roles.ts';
import { lazy, unique } from '../../support/collections.ts';
import { lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';

export interface BoundRole {
  binding: Binding;
  /** The binding reaches the account only as one of all service accounts or all users. */
  isForEveryone: boolean;
  rules: V1PolicyRule[];
  /** Why the role may hold more than `rules`. */
  unread?: string;
}

export interface AccountRights {
  of(namespace: string | undefined, accounts: string[]): BoundRole[];
  /** Why some bindings may be missing. */
  unread?: string;
}

export const accountsOfPods = (object: KubeObject): string[] =>
  podTemplatesOf(object).map(({ spec }) => spec?.serviceAccountName || spec?.serviceAccount || 'default');

export function accountRightsView(when?: (config: Config) => boolean): View<AccountRights> {
  // A tenant may not read these, and what it can read still shows faults.
  const options = { optional: true, everywhere: true, when };
  return defineView({
    uses: {
      global: lookup(CLUSTER_ROLE_BINDING, options),
      local: lookup(ROLE_BINDING, options),
      clusterRoles: lookup(CLUSTER_ROLE, options),
      roles: lookup(ROLE, options),
    },
    compute({ global, local, clusterRoles, roles }, { store }) {
      const isCluster = store.coverage !== undefined;
      const bindings = lazy(() => bindingsByIdentity([...global.all, ...local.all]));
      const index = lazy(
        () =>
          new RoleIndex([
            ...clusterRoles.all,
            ...roles.all,
            ...(!isCluster || clusterRoles.unread() ? builtinRoles().all : []),
          ]),
      );

      function resolve(binding: Binding, isForEveryone: boolean): BoundRole {
        const role = index().boundBy(binding);
        const unlisted =
          binding.roleRef.kind === 'Role' ? roles.unread(binding.metadata.namespace) : clusterRoles.unread();
        const absent = role
          ? role.lacksParts && 'the input holds none of the roles that it aggregates'
          : 'the input does not hold it';
        return { binding, isForEveryone, rules: role?.rules ?? [], unread: isCluster ? unlisted : absent || undefined };
      }

      return {
        unread: global.unread() ?? local.unread(),
        of(namespace, accounts) {
          const naming = (identities: string[]): Binding[] => identities.flatMap((each) => bindings().get(each) ?? []);
          const own = naming(accounts.flatMap((account) => identitiesOf(namespace, account)));
          const all = unique([...own, ...(accounts.length > 0 ? naming(EVERY_ACCOUNT) : [])]);
          return all.map((binding) => resolve(binding, !own.includes(binding)));
        },
      };
    },
  });
}
