// Builds a kustomization as an application changes it. Both controllers edit the kustomization itself.
import { relative, sep } from 'node:path';
import { isRecord } from '../../../support/collections.ts';
import { sharedByUnits } from '../once-per-run.ts';
import { isBelow, reportedPath } from '../paths.ts';
import { RenderFailure } from '../render.ts';
import { PostBuild } from '../renderers/flux/post-build.ts';
import { build, readOutput } from '../renderers/kustomize/build.ts';
import { type Layer, pathsAt } from '../renderers/kustomize/layers.ts';
import { resourcesOf } from '../renderers/kustomize/resources.ts';
import { listAt, textAt } from '../source-files.ts';
import type { Deployed, KustomizeEdits, KustomizationPart } from './application.ts';
import type { Installation } from './installation.ts';
import { isIn, requireKnown, type SourceTree } from './source-tree.ts';

// An entry of these lists changes the kustomization's entry of the same name.
const NAMED_LISTS = new Set(['images', 'replicas']);

/** Lists grow and maps are merged. Each field's location is in the kustomization or in the application. */
function edited(layer: Layer, edits: KustomizeEdits): Layer {
  const changes = Object.entries(edits.settings).filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value,
  );
  if (changes.length === 0) return layer;
  const settings = { ...layer.settings };
  const sources = new Map<string, number[]>();
  for (const [key, value] of changes) {
    const before = settings[key];
    if (!Array.isArray(value)) {
      settings[key] = isRecord(before) && isRecord(value) ? { ...before, ...value } : value;
      continue;
    }
    const items = [...listAt(settings, key)];
    const positions = value.map((item: unknown) => {
      const same = NAMED_LISTS.has(key)
        ? items.findIndex((other) => textAt(other, 'name') === textAt(item, 'name'))
        : -1;
      if (same < 0) return items.push(item) - 1;
      items[same] = { ...(items[same] as object), ...(item as object) };
      return same;
    });
    settings[key] = items;
    sources.set(key, positions);
  }
  const at: Layer['at'] = (...steps) => {
    const [key, index, ...rest] = steps;
    if (!changes.some(([changed]) => changed === key)) return layer.at(...steps);
    const own = sources.get(String(key))?.indexOf(Number(index));
    if (own === undefined) return edits.at(...steps);
    return own < 0 ? layer.at(...steps) : edits.at(String(key), own, ...rest);
  };
  return { ...layer, settings, at };
}

export function layerOf({ folder, resources, edits }: KustomizationPart, { context }: Installation): Layer {
  const generated = resources && {
    folder,
    settings: { resources: resources.map((path) => `./${relative(folder, path).replaceAll(sep, '/')}`) },
    at: () => edits.at(),
  };
  const layer = generated ?? context.layers.at(folder);
  if (!layer) throw new RenderFailure(`${reportedPath(folder)} holds no kustomization. Add one`);
  return edited(layer, edits);
}

/** The layers of a part, all of whose files the controller must have. */
export function checkedLayers(part: KustomizationPart, tree: SourceTree, installation: Installation): Layer[] {
  const { layers } = installation.context;
  const top = layerOf(part, installation);
  const all = layers.treeOf(top);
  for (const path of all.flatMap((layer) => pathsAt(layer, 'resources', 'bases', 'components')))
    requireKnown(tree, path);
  const lacking = layers.usedBy(top).find((path) => !isBelow(path, tree.root) || !isIn(tree, path));
  if (lacking === undefined) return all;
  const problem = isBelow(lacking, tree.root)
    ? 'its source leaves out. Take it in'
    : 'is outside the repository. Move that in';
  throw new RenderFailure(`it builds on ${reportedPath(lacking)}, which ${problem}`);
}

export async function deployKustomization(part: KustomizationPart, installation: Installation): Promise<Deployed> {
  const { context } = installation;
  if (part.resources?.length === 0) return { manifests: [] };
  const top = layerOf(part, installation);
  const text = await sharedByUnits(context, ['kustomize', top.folder, top.settings, part.flags], (own) =>
    build(top, own, part.flags),
  );
  const postBuild = new PostBuild(part.variables, installation);
  const manifests = readOutput(
    { text, resources: resourcesOf(top, context), top, rewrite: postBuild.rewrite },
    context,
  );
  const variables = postBuild.finish(manifests);
  return { manifests, ...(variables.length > 0 && { rendering: { variables } }) };
}
