// Looks up the object that another names, and tells one that is absent from one that could not be seen.
import { builtinType } from '../../kubernetes/api/kinds.ts';
import { type GroupKind, isObserved, type KubeObject, typeKey } from '../../kubernetes/api/objects.ts';
import { getOrCreate, groupBy } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';

export interface ReferredObject {
  type: GroupKind;
  name: string;
  /** Absent for a cluster-scoped kind. */
  namespace?: string;
}

/** An autoscaler may name a kind in the wrong group, so a group that is not the usual one is shown. */
export const describeTarget = ({ type, name, namespace }: ReferredObject): string =>
  `${type.kind} ${namespace ? `${namespace}/` : ''}${name}${builtinType(type) ? '' : ` of the API group "${type.group}"`}`;

export interface NamedObjects {
  /** Loose files may declare it in several ways. */
  find(target: ReferredObject): KubeObject[];
  /** Why the cluster's objects of this kind may be missing from the snapshot. */
  unread(target: ReferredObject, depth?: { metadataOnly: boolean }): string | undefined;
  /** Whether the input could show the target at all. A dump can if it has others of its kind. */
  hasKind(target: ReferredObject, referrer: KubeObject): boolean;
  /** A namespace that is not under test is not read. */
  isInScope(target: ReferredObject): boolean;
}

/** Use it beside views that read the kinds which it is asked about. */
export const namedObjects: View<NamedObjects> = defineView({
  compute(_, { store, scope }): NamedObjects {
    const indexes = new Map<string, { byName: Map<string, KubeObject[]>; dumpedIn: Set<string | undefined> }>();
    const indexOf = (type: GroupKind): NonNullable<ReturnType<typeof indexes.get>> =>
      getOrCreate(indexes, typeKey(type), () => {
        const all = store.ofType(type);
        return {
          byName: groupBy(all, ({ metadata }) => `${metadata.namespace}/${metadata.name}`),
          dumpedIn: new Set(all.filter(isObserved).map(({ metadata }) => metadata.namespace)),
        };
      });
    return {
      find: ({ type, name, namespace }) => indexOf(type).byName.get(`${namespace}/${name}`) ?? [],
      unread: ({ type, namespace }, depth) => store.coverage?.unread(type, namespace, depth),
      hasKind({ type, namespace }, referrer) {
        const { dumpedIn } = indexOf(type);
        return (
          Boolean(store.coverage) ||
          (namespace === referrer.metadata.namespace ? dumpedIn.size > 0 : dumpedIn.has(namespace))
        );
      },
      isInScope: ({ namespace }) => namespace === undefined || scope.hasNamespace(namespace),
    };
  },
});
