// Which custom kinds a Deployment reconciles. Without a CSV that lists them, only its rights tell.
import type { V1PolicyRule } from '@kubernetes/client-node';
import type { Config } from '../../config/config.ts';
import { CRD, DEPLOYMENT, isCustomGroup } from '../../kubernetes/api/kinds.ts';
import { isA, type KubeObject, type ResourceType } from '../../kubernetes/api/objects.ts';
import { allows } from '../../kubernetes/rbac/authorizer.ts';
import { groupBy, lazy, unique } from '../../support/collections.ts';
import { accountRightsView, accountsOfPods, type BoundRole } from '../cluster/account-rights.ts';
import { defineView, type View } from '../view.ts';

export interface ReconciledKinds {
  of(object: KubeObject): ResourceType[];
  /** Where it is given the right to watch them. Undefined stands for every namespace. */
  watchedIn(object: KubeObject): (string | undefined)[];
  /** Why some may be missing. */
  unread?: string;
}

const may = (rules: V1PolicyRule[], verbs: string[], { group, resource }: ResourceType, subresource = ''): boolean =>
  rules.some(
    (rule) => rule.apiGroups?.includes(group) && allows(rule, { group, resource: resource + subresource, verbs }, true),
  );

export const reconciledKindsView = (when?: (config: Config) => boolean): View<ReconciledKinds> =>
  defineView({
    uses: { rights: accountRightsView(when) },
    compute({ rights }, { store }) {
      const kindsByGroup = lazy(() => {
        const declared = [...store.ofType(CRD), ...store.facts(CRD)].map(({ spec: { group, names, scope } }) => ({
          group,
          kind: names.kind,
          resource: names.plural,
          namespaced: scope !== 'Cluster',
        }));
        const kinds: ResourceType[] = store.snapshot.header.coverage?.served ?? declared;
        return groupBy(
          kinds.filter(({ group }) => isCustomGroup(group)),
          ({ group }) => group,
        );
      });
      const rolesOf = (object: KubeObject): BoundRole[] =>
        isA(object, DEPLOYMENT)
          ? rights.of(object.metadata.namespace, accountsOfPods(object)).filter((role) => !role.isForEveryone)
          : [];

      function of(object: KubeObject): ResourceType[] {
        const rules = rolesOf(object).flatMap((role) => role.rules);
        // A rule for all groups, such as a backup tool has, makes nothing its own.
        const watched = unique(rules.flatMap(({ apiGroups = [] }) => apiGroups))
          .flatMap((group) => kindsByGroup().get(group) ?? [])
          .filter((kind) => may(rules, ['watch'], kind));
        // It also watches what it creates for other operators, but writes the status of its own kinds only.
        const own = watched.filter((kind) => may(rules, ['update', 'patch'], kind, '/status'));
        return own.length > 0 ? own : watched;
      }

      function watchedIn(object: KubeObject): (string | undefined)[] {
        const kinds = of(object);
        const granting = rolesOf(object).filter(({ rules }) => kinds.some((kind) => may(rules, ['watch'], kind)));
        return unique(granting.map(({ binding }) => binding.metadata.namespace));
      }

      return { of, watchedIn, unread: rights.unread };
    },
  });
