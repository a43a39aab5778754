// Role bindings, indexed by the service accounts that they reach.
import { CLUSTER_ROLE_BINDING, ROLE_BINDING } from '../../kubernetes/api/kinds.ts';
import { isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import { type Binding, bindingsByIdentity, identitiesOf } from '../../kubernetes/rbac/rbac.ts';
import { lazy, unique } from '../../support/collections.ts';
import { type Lookup, lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';

export interface Bindings {
  /**
   * The bindings that name a service account, its user name or its namespace's group. Those of all service accounts
   * or all users are left out: every cluster has some, and no workload's author can change them.
   */
  of(namespace: string | undefined, serviceAccount: string): Binding[];
  /**
   * For manifests that name no namespace: one that the input has nothing of, in which a binding from outside "default"
   * expects a service account of this name.
   */
  awaitedIn(serviceAccount: string): string | undefined;
  /** Why some may be missing. Ask this before concluding that there are none. */
  unread?: string;
}

function awaitedAccounts(bindings: Binding[], objects: KubeObject[]): Map<string, string> {
  const inhabited = new Set(objects.map(({ metadata }) => metadata.namespace));
  return new Map(
    bindings
      .filter((binding) => !isObserved(binding) && binding.metadata.namespace !== 'default')
      .flatMap(({ subjects = [] }) => subjects)
      .flatMap(({ kind, name, namespace }) =>
        kind === 'ServiceAccount' && name !== 'default' && namespace && !inhabited.has(namespace)
          ? [[name, namespace] as const]
          : [],
      ),
  );
}

const indexed = (bindings: View<Lookup<Binding>>): View<Bindings> =>
  defineView({
    uses: { bindings },
    compute({ bindings }, { store }) {
      const byIdentity = bindingsByIdentity(bindings.all);
      const awaited = lazy(() => awaitedAccounts(bindings.all, store.objects));
      return {
        awaitedIn: (name) => awaited().get(name),
        of: (namespace, name) =>
          unique(identitiesOf(namespace, name).flatMap((identity) => byIdentity.get(identity) ?? [])),
        unread: bindings.unread(),
      };
    },
  });

export const clusterRoleBindings = indexed(lookup(CLUSTER_ROLE_BINDING, { optional: true }));

/** From every namespace, since a binding anywhere can name a service account. */
export const roleBindings = indexed(lookup(ROLE_BINDING, { optional: true, everywhere: true }));
