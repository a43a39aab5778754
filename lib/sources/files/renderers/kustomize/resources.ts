// Which document a rendered object was made from, and through which layers it went.
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import { subtreeAt } from '../../../../parse/line-tree.ts';
import type { YamlNode } from '../../../../parse/yaml.ts';
import { groupBy } from '../../../../support/collections.ts';
import type { Context } from '../../context.ts';
import { reportedPath } from '../../paths.ts';
import { listAt, textAt } from '../../source-files.ts';
import { type Written, writtenAt } from './changes.ts';
import { chartsOf, type Layer, pathsAt } from './layers.ts';

export interface Resource {
  document: Written;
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

export const resourceOf = (document: Written): Resource => ({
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

function generatedBy(layer: Layer): Resource[] {
  const generated = Object.entries(GENERATORS).flatMap(([key, kind]) =>
    listAt(layer.settings, key).map((metadata, index) => writtenAt(layer.at(key, index), { kind, metadata })),
  );
  return [...generated, ...chartsOf(layer).map(({ location }) => writtenAt(location, {}, 'template'))].map(resourceOf);
}

/** Call it only on a layer that kustomize has built, and that therefore holds no cycle. */
export function resourcesOf(layer: Layer, context: Context, inherited: Resource[] = []): Resource[] {
  const { layers, files } = context;
  const own = pathsAt(layer, 'resources', 'bases').flatMap((path) => {
    const base = layers.at(path);
    if (base) return resourcesOf(base, context);
    const file = reportedPath(path);
    return files
      .nodes(path)
      .flatMap(itemsOf)
      .map((node) => resourceOf({ ...node, file, writer: 'resource' }));
  });
  // A component changes all that came before it.
  return pathsAt(layer, 'components')
    .flatMap((path) => layers.at(path) ?? [])
    .reduce((all, component) => resourcesOf(component, context, all), [...inherited, ...own, ...generatedBy(layer)])
    .map((resource) => throughLayer(resource, layer));
}

export function resourceFinder(resources: Resource[]): (object: KubeObject) => Resource | undefined {
  const byFinalName = groupBy(resources, ({ kind, names }) => `${kind}/${names.at(-1)}`);
  // Namespaces and CRDs take no prefix.
  const byOwnName = groupBy(resources, ({ kind, names }) => `${kind}/${names[0]}`);
  const byKind = groupBy(resources, ({ kind }) => kind);
  return ({ kind, metadata: { name, namespace } }) => {
    const key = `${kind}/${name}`;
    const named = byFinalName.get(key) ?? byFinalName.get(key.replace(CONTENT_HASH, '')) ?? byOwnName.get(key);
    if (named) return named.find((resource) => resource.namespace === namespace) ?? named[0];
    const [likely, rival] = byKind.get(undefined) ?? byKind.get(kind) ?? [];
    if (!likely?.kind) return likely;
    // A patch or a replacement has renamed it, or it comes from a remote base.
    return rival ? undefined : { ...likely, document: { ...likely.document, writer: 'unknown' } };
  };
}
