// Which of the kustomizations that were found are units.
import { basename, dirname } from 'node:path';
import type { Context } from '../../context.ts';
import type { ManifestGroup } from '../../group.ts';
import type { Manifest } from '../../manifest.ts';
import { renderAsUnit } from '../../packages.ts';
import { isBelow, realPath, reportedPath, statsOf } from '../../paths.ts';
import { readFound } from '../../plain-files.ts';
import { asRenderFailure } from '../../render.ts';
import { textAt } from '../../source-files.ts';
import type { Package } from '../../walk.ts';
import { build, readOutput } from './build.ts';
import { chartsOf, type Layer, pathsAt } from './layers.ts';
import { resourcesOf } from './resources.ts';

interface FoundKustomization extends Package {
  layer: Layer;
}

const IDLE_COMPONENT = 'No overlay takes this Component, so only what it adds is judged.';
const BASE_NAME = /(^|[-_.])(bases?|common|shared|templates?)($|[-_.])/i;

const basesOf = (layer: Layer, { layers }: Context): Layer[] =>
  pathsAt(layer, 'resources', 'bases').flatMap((path) => layers.at(path) ?? []);

/** Whether `variant` is another deployment of an overlay, as prod-eu is of prod, rather than what completes a base. */
function isVariantOf(variant: Layer, overlay: Layer, context: Context): boolean {
  if (basesOf(overlay, context).every(({ folder }) => isBelow(folder, overlay.folder))) return false;
  if (dirname(variant.folder) !== dirname(overlay.folder)) return false;
  const name = basename(overlay.folder);
  if (BASE_NAME.test(name)) return false;
  return textAt(overlay.settings, 'namespace') !== undefined || basename(variant.folder).startsWith(`${name}-`);
}

/** A base is unfinished, and is judged as its overlays leave it. */
function unitsAmong(found: FoundKustomization[], context: Context): FoundKustomization[] {
  const { layers, config } = context;
  const complete = found.filter(({ layer, isNamed }) => isNamed || layer.settings.kind !== 'Component');
  const bases = new Set(complete.flatMap(({ layer }) => layers.treeOf(layer).slice(1)));
  const deployed = new Set([
    ...config.units.flatMap(({ paths }) => paths.map((path) => layers.at(path))),
    ...complete.flatMap(({ layer }) => basesOf(layer, context).filter((base) => isVariantOf(layer, base, context))),
  ]);
  const units = complete.filter(({ layer, isNamed }) => isNamed || deployed.has(layer) || !bases.has(layer));
  // One that no unit covers is part of a cycle, which kustomize reports.
  const covered = new Set(units.flatMap(({ layer }) => layers.treeOf(layer)));
  for (const candidate of complete) {
    if (covered.has(candidate.layer)) continue;
    units.push(candidate);
    for (const layer of layers.treeOf(candidate.layer)) covered.add(layer);
  }
  return units;
}

/** The Components that no unit takes, and no other Component. */
function idleComponents(
  found: FoundKustomization[],
  units: FoundKustomization[],
  { layers }: Context,
): FoundKustomization[] {
  const covered = new Set(units.flatMap(({ layer }) => layers.treeOf(layer)));
  const idle = found.filter(({ layer }) => !covered.has(layer));
  const inner = new Set(idle.flatMap(({ layer }) => layers.treeOf(layer).slice(1)));
  return idle.filter(({ layer }) => !inner.has(layer));
}

export function renderKustomizations(packages: Package[], context: Context): Promise<ManifestGroup[]> {
  const found = packages.flatMap((each) => {
    const layer = context.layers.at(realPath(each.path));
    return layer ? { ...each, layer } : [];
  });
  const render = async (top: Layer, own: Context): Promise<Manifest[]> => {
    const text = await build(top, own);
    context.onProgress?.(`Rendering ${reportedPath(top.folder)}`);
    return readOutput({ text, resources: resourcesOf(top, own), top }, own);
  };
  // Its patches mostly need objects that only an overlay brings. Then the files that it adds are judged as written.
  const renderComponent = async (top: Layer, own: Context): Promise<Manifest[]> => {
    const tree = context.layers.treeOf(top);
    const files = tree.flatMap((layer) => pathsAt(layer, 'resources')).filter((path) => statsOf(path)?.isFile());
    if (files.length + tree.flatMap(chartsOf).length === 0) return [];
    return render(top, own).catch((error: unknown) => {
      if (asRenderFailure(error).cause !== 'not-rendered') throw error;
      return files.map((file) => readFound(file, context.texts));
    });
  };
  const groupOf = (each: FoundKustomization, how: typeof render, note?: string): Promise<ManifestGroup> =>
    renderAsUnit(
      each,
      {
        unit: { name: reportedPath(each.path), kind: 'kustomization', ...(note && { note }) },
        file: each.layer.at().file,
        uses: context.layers.usedBy(each.layer),
        render: (own) => how(each.layer, own),
      },
      context,
    );
  const units = unitsAmong(found, context);
  return Promise.all([
    ...units.map((each) => groupOf(each, render)),
    ...idleComponents(found, units, context).map((each) => groupOf(each, renderComponent, IDLE_COMPONENT)),
  ]);
}
