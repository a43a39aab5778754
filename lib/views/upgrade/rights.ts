// Who holds which rules, before a change and after it.
import type { V1PolicyRule } from '@kubernetes/client-node';
import { CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import { CSV } from '../../kubernetes/olm/olm.ts';
import { builtinRoles } from '../../kubernetes/rbac/builtin.ts';
import { type Binding, identitiesIn } from '../../kubernetes/rbac/rbac.ts';
import { type Role, RoleIndex } from '../../kubernetes/rbac/roles.ts';
import { csvGrants } from '../cluster/grants.ts';
import type { Place } from '../place.ts';
import { defineView, type View } from '../view.ts';
import { earlierObjects, hasEarlierState, updates } from './updates.ts';

/** What one subject is given by one binding, or by one rule of a CSV. */
export interface Holding {
  /** As `identitiesIn` writes it, or words for holders whom the input does not name. */
  holder: string;
  /** Absent if it holds in the whole cluster. */
  namespace?: string;
  /** Such as "ClusterRole view". Absent for a CSV's rule. */
  role?: string;
  /** Absent if the input lacks the role. */
  rules?: V1PolicyRule[];
  place: Place;
}

export interface Rights {
  before: Holding[];
  after: Holding[];
  /** Where each rule of the input's roles stands. */
  placesOfRules: Map<V1PolicyRule, Place>;
  isUnderTest(object: KubeObject): boolean;
}

type RoleObject = KubeObject & Role;

const isRole = (object: KubeObject): object is RoleObject => isA(object, ROLE) || isA(object, CLUSTER_ROLE);
const isBinding = (object: KubeObject): object is Binding =>
  isA(object, ROLE_BINDING) || isA(object, CLUSTER_ROLE_BINDING);

const roleName = (kind: string, name: string, namespace?: string): string =>
  `${kind} ${kind === ROLE.kind ? `${namespace}/` : ''}${name}`;
const nameOfRole = ({ kind, metadata }: KubeObject): string => roleName(kind, metadata.name, metadata.namespace);

/** `inUse` has the roles that a cluster holds already. Its bindings are not read, so anyone may hold them. */
function holdingsAmong(objects: KubeObject[], inUse: Set<string>): Holding[] {
  const roles = objects.filter(isRole);
  const bindings = objects.filter(isBinding);
  const index = new RoleIndex(bindings.length > 0 ? [...roles, ...builtinRoles().all] : []);
  const bound = bindings.flatMap((binding) => {
    const { roleRef, metadata } = binding;
    return identitiesIn(binding).map((holder, position) => ({
      holder,
      namespace: metadata.namespace,
      role: roleName(roleRef.kind, roleRef.name, metadata.namespace),
      rules: index.boundBy(binding)?.rules,
      place: { subject: binding, path: `subjects[${position}]` },
    }));
  });
  const boundRoles = new Set(bound.map(({ role }) => role));
  const ofOthers = roles.flatMap((object) => {
    const { rules = [], metadata } = object;
    const role = nameOfRole(object);
    const wholes = ['admin', 'edit', 'view']
      .filter((name) => metadata.labels?.[`rbac.authorization.k8s.io/aggregate-to-${name}`] === 'true')
      .map((name) => roleName(CLUSTER_ROLE.kind, name));
    return [...(metadata.namespace ? [] : wholes), ...(inUse.has(role) && !boundRoles.has(role) ? [role] : [])].map(
      (held) => ({ holder: `Whoever holds the ${held}`, role, rules, place: { subject: object, path: 'rules' } }),
    );
  });
  const ofOperators = objects
    .flatMap((object) => (isA(object, CSV) ? csvGrants(object) : []))
    .flatMap(({ place, subjects, rules, isClusterWide }) => {
      const { metadata } = place.subject;
      const namespace = isClusterWide ? undefined : metadata.namespace;
      return identitiesIn({ metadata, subjects } as Binding).map((holder) => ({ holder, namespace, rules, place }));
    });
  return [...bound, ...ofOthers, ...ofOperators];
}

export const rights: View<Rights | undefined> = defineView({
  uses: { hasEarlierState, earlierObjects, updates },
  compute({ hasEarlierState, earlierObjects, updates }, { store, scope }) {
    if (!hasEarlierState) return undefined;
    const staying = earlierObjects.filter(({ isReplaced, isRemoved }) => !isReplaced && !isRemoved);
    const live = updates.map(({ before }) => before.object).filter((object) => isRole(object) && isObserved(object));
    const inUse = new Set(live.map(nameOfRole));
    const objectsOf = (versions: { object: KubeObject }[]): KubeObject[] => versions.map(({ object }) => object);
    const declared = new Set(store.objects);
    return {
      before: holdingsAmong(objectsOf(earlierObjects), inUse),
      after: holdingsAmong([...store.objects, ...objectsOf(staying)], inUse),
      placesOfRules: new Map(
        store.objects
          .filter(isRole)
          .flatMap(
            (subject) => subject.rules?.map((rule, index) => [rule, { subject, path: `rules[${index}]` }]) ?? [],
          ),
      ),
      isUnderTest: (object) => declared.has(object) && scope.includes(object),
    };
  },
});
