// Builds a kustomization as an application changes it. Both controllers edit the kustomization itself.
import { relative, sep } from 'node:path';
import type { KubeObject } from '../../../kubernetes/api/objects.ts';
import { installerOf } from '../../../kubernetes/pods/installers.ts';
import { isRecord } from '../../../support/collections.ts';
import { listed } from '../../../support/text.ts';
import { build, readOutput } from '../renderers/kustomize/build.ts';
import type { Layer } from '../renderers/kustomize/layers.ts';
import { resourcesOf } from '../renderers/kustomize/resources.ts';
import { isBelow, reportedPath } from '../paths.ts';
import { RenderFailure } from '../render.ts';
import { listAt, nodesIn, textAt } from '../source-files.ts';
import type { Deployed, Edits, KustomizationPart } from './application.ts';
import type { Installation } from './installation.ts';
import { substitute } from '../renderers/flux/variables.ts';

const OPT_OUT = 'kustomize.toolkit.fluxcd.io/substitute';
// An entry of these lists changes the kustomization's entry of the same name.
const NAMED_LISTS = new Set(['images', 'replicas']);

/** Lists grow and maps are merged. Each field's location is in the kustomization or in the application. */
function edited(layer: Layer, edits: Edits): Layer {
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

export async function deployKustomization(part: KustomizationPart, installation: Installation): Promise<Deployed> {
  const { context } = installation;
  const { variables, flags, resources } = part;
  if (resources?.length === 0) return { manifests: [], uses: [] };
  const top = layerOf(part, installation);
  const uses = context.layers.usedBy(top);
  const outside = uses.find((path) => !isBelow(path, installation.root));
  if (outside)
    throw new RenderFailure(`it builds on ${reportedPath(outside)}, which is outside the repository. Move that in`);

  const open = new Set<string>();
  const rewrite = (text: string, object: KubeObject): string => {
    const { labels, annotations } = object.metadata;
    if (!variables || [labels?.[OPT_OUT], annotations?.[OPT_OUT]].includes('disabled')) return text;
    const bearsOnPods = installerOf(object) !== undefined || /\b(containers|image):/.test(text);
    const final = substitute(text, variables, bearsOnPods ? open : new Set());
    if (final === text || nodesIn(final).length > 0) return final;
    throw new RenderFailure(
      `its variables make the ${object.kind} ${object.metadata.name} invalid YAML. Quote their values`,
    );
  };
  const text = await build(top, context, flags);
  const manifests = readOutput({ text, resources: resourcesOf(top, context), top, rewrite }, context);
  if (variables?.unread.length) installation.notes.push(`The variables in ${listed(variables.unread)} were not read.`);
  if (variables && open.size > 0)
    installation.unseen.push({
      cause: 'in-secret',
      reason:
        `It was rendered without knowing ${listed([...open].sort())}, which ${listed(variables.unread, 'or')} may set. ` +
        'Add a missing ConfigMap to the input. Secrets are never read: if their values change no pod, say so in acceptUnseen.',
    });
  return { manifests, uses };
}
