// What kustomizations say, and which files and folders they refer to.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { subtreeAt } from '../../../../parse/line-tree.ts';
import type { Location } from '../../../../snapshot/origin.ts';
import { getOrCreate, hasFields, isRecord, unique } from '../../../../support/collections.ts';
import type { PathStep } from '../../../../support/field-path.ts';
import { isFolder, realPath, reportedPath } from '../../paths.ts';
import { listAt, type SourceFiles, textAt } from '../../source-files.ts';
import { KUSTOMIZATION_NAMES } from '../../walk.ts';

/** A kustomization, or what a GitOps application adds to one. */
export interface Layer {
  /** The real path that its own paths start from. */
  folder: string;
  /** Absent if it is not on disk. */
  file?: string;
  settings: Record<string, unknown>;
  at(...steps: PathStep[]): Location;
}

/** An entry of `helmCharts`. */
export interface LayerChart {
  name: string;
  /** Where kustomize looks for it before it would fetch it. */
  path: string;
  location: Location;
}

// The keys that hold paths, in a kustomization and in the files of its generators and transformers.
const PATH_KEY =
  /^(resources|bases|components|crds|configurations|generators|transformers|validators|patches|patchesStrategicMerge|paths?|files|envs?|valuesFile|additionalValuesFiles|targetFilePath)$/;

function pathTextsIn(value: unknown, key: string): string[] {
  // A generator writes KEY=PATH.
  if (typeof value === 'string')
    return PATH_KEY.test(key) ? [key === 'files' ? value.replace(/^[^=]*=/, '') : value] : [];
  if (!hasFields(value) || key === 'valuesInline') return [];
  return Object.entries(value).flatMap(([name, child]) => pathTextsIn(child, Array.isArray(value) ? key : name));
}

/** The paths that some lists of a layer name. Remote and inline entries give paths that do not exist. */
export const pathsAt = ({ folder, settings }: Layer, ...keys: string[]): string[] =>
  keys
    .flatMap((key) => listAt(settings, key))
    .flatMap((text) => (typeof text === 'string' ? resolve(folder, text) : []));

export function chartsOf(layer: Layer): LayerChart[] {
  const home = resolve(layer.folder, textAt(layer.settings, 'helmGlobals', 'chartHome') ?? 'charts');
  return listAt(layer.settings, 'helmCharts').map((chart, index) => {
    const [name = '', version, repo] = ['name', 'version', 'repo'].map((key) => textAt(chart, key));
    const path = join(home, version && repo ? `${name}-${version}` : '', name);
    return { name, path, location: layer.at('helmCharts', index) };
  });
}

export class Layers {
  private readonly byFolder = new Map<string, Layer | undefined>();
  private readonly referred = new Map<Layer, string[]>();

  constructor(private readonly files: SourceFiles) {}

  /** The kustomization in a folder. */
  at(path: string): Layer | undefined {
    return getOrCreate(this.byFolder, path, () => {
      const folder = realPath(path);
      if (folder !== path) return this.at(folder);
      const file = KUSTOMIZATION_NAMES.map((name) => join(folder, name)).find((name) => existsSync(name));
      if (!file) return undefined;
      const { value, lines = { line: 1 } } = this.files.nodes(file)[0] ?? {};
      const name = reportedPath(file);
      const at = (...steps: PathStep[]): Location => ({ file: name, line: subtreeAt(lines, steps).line });
      return { folder, file, settings: isRecord(value) ? value : {}, at };
    });
  }

  /** The files and folders that a layer names and that exist, spelt as it names them. */
  referencesOf(layer: Layer): string[] {
    return getOrCreate(this.referred, layer, () => {
      const plugins = pathsAt(layer, 'generators', 'transformers').flatMap((file) => this.files.nodes(file));
      const texts = pathTextsIn([layer.settings, ...plugins.map(({ value }) => value)], '');
      const paths = texts.map((text) => resolve(layer.folder, text));
      const isUsable = (path: string): boolean => existsSync(path) && (!isFolder(path) || this.at(path) !== undefined);
      const charts = chartsOf(layer).map(({ path }) => path);
      return unique([...paths.filter(isUsable), ...charts.filter(isFolder)]);
    });
  }

  /** A layer, and all that it builds on. */
  treeOf(top: Layer): Layer[] {
    const tree = new Set([top]);
    for (const layer of tree)
      for (const path of this.referencesOf(layer)) {
        const below = this.at(path);
        if (below && below.folder !== top.folder) tree.add(below);
      }
    return [...tree];
  }

  /** The real paths of all files, kustomizations and charts that go into a layer. */
  usedBy(top: Layer): string[] {
    return this.treeOf(top).flatMap((layer) => [
      ...(layer.file ? [layer.folder, realPath(layer.file)] : []),
      ...this.referencesOf(layer).map(realPath),
    ]);
  }
}
