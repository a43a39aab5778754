// Which document a rendered object was made from, and through which layers it went.
import { resolve } from 'node:path';
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import { subtreeAt } from '../../../../parse/line-tree.ts';
import type { YamlNode } from '../../../../parse/yaml.ts';
import type { Location } from '../../../../snapshot/origin.ts';
import { groupBy } from '../../../../support/collections.ts';
import type { Context } from '../../context.ts';
import { reportedPath } from '../../paths.ts';
import { listAt, textAt } from '../../source-files.ts';
import { type WrittenField, writtenAt } from './changes.ts';
import type { Layer } from './layers.ts';

export interface Resource {
  document: WrittenField;
  /** Absent for what a chart renders, which cannot be told beforehand. */
  kind?: string;
  /** Its own, and the one that each layer gives it. */
  names: string[];
  namespace?: string;
  /** The innermost first. */
  layers: Layer[];
}

const GENERATORS = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' };
const CONTENT_HASH = /-[a-z\d]{10}$/;

export const resourceOf = (document: WrittenField): Resource => ({
  document,
  kind: textAt(document.value, 'kind'),
  names: [textAt(document.value, 'metadata', 'name') ?? ''],
  namespace: textAt(document.value, 'metadata', 'namespace'),
  layers: [],
});

export function throughLayer(resource: Resource, layer: Layer): Resource {
  const { names, namespace, layers } = resource;
  const [prefix = '', suffix = ''] = ['namePrefix', 'nameSuffix'].map((key) => textAt(layer.settings, key));
  return {
    ...resource,
    names: [...names, `${prefix}${names.at(-1)}${suffix}`],
    namespace: textAt(layer.settings, 'namespace') ?? namespace,
    layers: [...layers, layer],
  };
}

const itemsOf = (node: YamlNode): YamlNode[] =>
  textAt(node.value, 'kind')?.endsWith('List') && listAt(node.value, 'items').length > 0
    ? listAt(node.value, 'items').map((value, index) => ({ value, lines: subtreeAt(node.lines, ['items', index]) }))
    : [node];

function generatedBy(layer: Layer, { layers }: Context): Resource[] {
  const generated = Object.entries(GENERATORS).flatMap(([key, kind]) =>
    listAt(layer.settings, key).map((metadata, index) => writtenAt(layer.at(key, index), { kind, metadata })),
  );
  return [...generated, ...layers.chartsIn(layer).map(({ location }) => writtenAt(location, {}, 'template'))].map(
    resourceOf,
  );
}

/** The entries of some lists, each with the place on disk that it names. */
const entriesAt = (layer: Layer, keys: string[], { layers }: Context): { path: string; remote?: Location }[] =>
  keys.flatMap((key) =>
    listAt(layer.settings, key).flatMap((text, index) => {
      if (typeof text !== 'string') return [];
      const fetched = layers.fetched.get(text);
      return fetched ? { path: fetched, remote: layer.at(key, index) } : { path: resolve(layer.folder, text) };
    }),
  );

/** Fetched files are gone after the run, so the entry that names them stands for all that they hold and do. */
const standingAt = (entry: Location, { document, ...resource }: Resource): Resource => ({
  ...resource,
  document: writtenAt(entry, document.value, 'unknown'),
  layers: [],
});

/** Call it only on a layer that kustomize has built, and that therefore holds no cycle. */
export function resourcesOf(layer: Layer, context: Context, inherited: Resource[] = []): Resource[] {
  const { layers, files } = context;
  const resourcesAt = (path: string): Resource[] => {
    const base = layers.at(path);
    if (base) return resourcesOf(base, context);
    const file = reportedPath(path);
    return files
      .nodes(path)
      .flatMap(itemsOf)
      .map((node) => resourceOf({ ...node, file, writer: 'resource' }));
  };
  const own = entriesAt(layer, ['resources', 'bases'], context).flatMap(({ path, remote }) =>
    remote ? resourcesAt(path).map((resource) => standingAt(remote, resource)) : resourcesAt(path),
  );
  // A component changes all that came before it.
  return entriesAt(layer, ['components'], context)
    .reduce(
      (before, { path, remote }) => {
        const component = layers.at(path);
        const after = component ? resourcesOf(component, context, before) : before;
        if (!remote) return after;
        return after.map((resource, index) => {
          const earlier = before[index];
          return earlier ? { ...resource, layers: earlier.layers } : standingAt(remote, resource);
        });
      },
      [...inherited, ...own, ...generatedBy(layer, context)],
    )
    .map((resource) => throughLayer(resource, layer));
}

export function resourceFinder(resources: Resource[]): (object: KubeObject) => Resource | undefined {
  const byFinalName = groupBy(resources, ({ kind, names }) => `${kind}/${names.at(-1)}`);
  // Namespaces and CRDs take no prefix.
  const byOwnName = groupBy(resources, ({ kind, names }) => `${kind}/${names[0]}`);
  const byKind = groupBy(resources, ({ kind }) => kind);
  return ({ apiVersion, kind, metadata: { name, namespace } }) => {
    const key = `${kind}/${name}`;
    const named = byFinalName.get(key) ?? byFinalName.get(key.replace(CONTENT_HASH, '')) ?? byOwnName.get(key);
    if (named) {
      const near = named.filter((resource) => resource.namespace === namespace);
      return near.find(({ document }) => textAt(document.value, 'apiVersion') === apiVersion) ?? near[0] ?? named[0];
    }
    const [likely, rival] = byKind.get(undefined) ?? byKind.get(kind) ?? [];
    if (!likely?.kind) return likely;
    // A patch or a replacement has renamed it.
    return rival ? undefined : { ...likely, document: { ...likely.document, writer: 'unknown' } };
  };
}
