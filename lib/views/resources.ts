// Views of one kind of object: as subjects to judge, or as context to look things up in.
import type { KubeObject, ResourceType } from '../kubernetes/api/objects.ts';
import type { Need } from '../snapshot/needs.ts';
import type { TypeFault } from '../snapshot/snapshot.ts';
import { groupBy, lazy } from '../support/collections.ts';
import { defineView, type View } from './view.ts';

/** The objects of a kind that are under test. */
export const subjects = <Shape extends KubeObject>(type: ResourceType<Shape>): View<Shape[]> =>
  defineView({
    needs: [{ type, role: 'subjects' }],
    compute: (_, { store, scope }) => store.ofType(type).filter((object) => scope.includes(object)),
  });

export interface Lookup<Shape> {
  all: Shape[];
  inNamespace(namespace: string | undefined): Shape[];
  /** Leave out the namespace for a cluster-scoped kind. */
  named(name: string, namespace?: string): Shape | undefined;
  /** Why objects in this namespace, or without one across the cluster, may be missing. Nothing if all were seen. */
  unread(namespace?: string): string | undefined;
}

type LookupOptions = Pick<Need, 'everywhere' | 'labelSelector' | 'metadataOnly' | 'when'> & {
  /** The check goes on if the read fails. It must then ask `unread` before it concludes anything from absence. */
  optional?: boolean;
};

/** The objects of a kind in the target namespaces, whatever the selector says. A `labelSelector` only saves reading. */
export function lookup<Shape extends KubeObject>(
  type: ResourceType<Shape>,
  { optional, ...options }: LookupOptions = {},
): View<Lookup<Shape>> {
  return defineView({
    needs: [{ type, role: optional ? 'optional' : 'context', ...options }],
    compute(_, { store, scope }) {
      const isVisible = ({ metadata: { namespace } }: Shape): boolean =>
        options.everywhere || !namespace || scope.hasNamespace(namespace);
      const all = store.ofType(type).filter(isVisible);
      const byNamespace = lazy(() => groupBy(all, ({ metadata }) => metadata.namespace));
      const byName = lazy(
        () => new Map(all.map((object) => [`${object.metadata.namespace}/${object.metadata.name}`, object])),
      );
      return {
        all,
        inNamespace: (namespace) => byNamespace().get(namespace) ?? [],
        named: (name, namespace) => byName().get(`${namespace}/${name}`),
        unread: (namespace) => store.coverage?.unread(type, namespace, options),
      };
    },
  });
}

/** The fields of an object that had the wrong type, for checks that judge whether the API server would accept it. */
export const typeFaults: View<(object: KubeObject) => TypeFault[]> = defineView({
  compute:
    (_, { store }) =>
    (object: KubeObject) =>
      store.entryOf(object).faults?.filter(({ inData }) => !inData) ?? [],
});

export interface Environment {
  /** Read from a cluster, now or earlier. Otherwise a kind may be absent just because nobody exported it. */
  isCluster: boolean;
  serverVersion?: string;
  /** It was read with --wait. */
  waited: boolean;
  /** The target namespaces; without -n, those that hold something. */
  namespaces: string[];
}

export const environment: View<Environment> = defineView({
  compute(_, { store, scope, config }) {
    const { source } = store.snapshot.header;
    const inhabited = (): Iterable<string> =>
      new Set(store.objects.flatMap(({ metadata }) => metadata.namespace ?? []));
    return {
      isCluster: source.type === 'cluster',
      serverVersion: source.type === 'cluster' ? source.serverVersion : undefined,
      waited: source.type === 'cluster' && source.waited === true,
      namespaces: [...(scope.isEverything ? inhabited() : config.targets.namespaces)]
        .filter((name) => scope.hasNamespace(name))
        .sort(),
    };
  },
});
