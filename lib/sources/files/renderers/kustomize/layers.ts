// What kustomizations say, and which files and folders they refer to.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { subtreeAt } from '../../../../parse/line-tree.ts';
import type { Location } from '../../../../snapshot/origin.ts';
import { getOrCreate, isRecord, unique } from '../../../../support/collections.ts';
import { type PathStep, valueAt } from '../../../../support/field-path.ts';
import { isFolder, realPath, reportedPath } from '../../paths.ts';
import { listAt, type SourceFiles, textAt } from '../../source-files.ts';
import { KUSTOMIZATION_NAMES } from '../../walk.ts';
import { inlinePlugins, type PathField, pathFieldsIn, PLUGIN_KEYS } from './path-fields.ts';

/** A kustomization, or what a GitOps application adds to one. */
export interface Layer {
  /** The real path that its own paths start from. */
  folder: string;
  /** Absent if it is not on disk. */
  file?: string;
  settings: Record<string, unknown>;
  at(...steps: PathStep[]): Location;
}

/** An entry of `helmCharts`, or a generator that does the same. */
export interface LayerChart {
  name: string;
  version?: string;
  repo?: string;
  releaseName?: string;
  /** Where kustomize looks for it before it would fetch it. */
  path: string;
  location: Location;
}

/** The paths that some lists of a layer name. Remote and inline entries give paths that do not exist. */
export const pathsAt = ({ folder, settings }: Layer, ...keys: string[]): string[] =>
  keys
    .flatMap((key) => listAt(settings, key))
    .flatMap((text) => (typeof text === 'string' ? resolve(folder, text) : []));

function chartAt(chart: unknown, home: string | undefined, { folder }: Layer, location: Location): LayerChart {
  const [name = '', repo, releaseName] = ['name', 'repo', 'releaseName'].map((key) => textAt(chart, key));
  const version = textAt(chart, 'version');
  const path = resolve(folder, home ?? 'charts', version && repo ? `${name}-${version}` : '', name);
  return {
    name,
    version: version ?? (valueAt(chart, 'devel') ? '>0.0.0-0' : undefined),
    repo,
    releaseName,
    path,
    location,
  };
}

/** Those that the kustomization itself lists. */
export function chartsOf(layer: Layer): LayerChart[] {
  const home = textAt(layer.settings, 'helmGlobals', 'chartHome');
  const listed = (key: string, read: (entry: unknown) => unknown): LayerChart[] =>
    listAt(layer.settings, key).map((entry, index) =>
      chartAt(read(entry), textAt(entry, 'chartHome') ?? home, layer, layer.at(key, index)),
    );
  return [
    ...listed('helmCharts', (entry) => entry),
    ...listed('helmChartInflationGenerator', (entry) => ({
      name: textAt(entry, 'chartName'),
      version: textAt(entry, 'chartVersion'),
      repo: textAt(entry, 'chartRepoUrl'),
      releaseName: textAt(entry, 'releaseName'),
    })),
  ];
}

export class Layers {
  private readonly byFolder = new Map<string, Layer | undefined>();
  private readonly referred = new Map<Layer, string[]>();

  /** By URL, the files and folders that were fetched. */
  readonly fetched = new Map<string, string>();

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

  /** The files with the settings of its generators and transformers. A kustomization may gather them. */
  pluginFilesOf(layer: Layer): string[] {
    const paths = new Set(pathsAt(layer, ...PLUGIN_KEYS));
    for (const path of paths) {
      const gatherer = this.at(path);
      if (gatherer) for (const inner of pathsAt(gatherer, 'resources', 'bases')) paths.add(inner);
    }
    return [...paths].filter((path) => !isFolder(path));
  }

  /** The paths in a plugin's file start from the layer that uses it. */
  pathFieldsOf(layer: Layer): PathField[] {
    const inPlugins = pathFieldsIn(this.pluginsInFiles(layer)).map((field) => ({ ...field, steps: [] }));
    return [...pathFieldsIn(layer.settings), ...inPlugins];
  }

  /** All charts that it inflates, also by a generator of its own. */
  chartsIn(layer: Layer): LayerChart[] {
    const inline = listAt(layer.settings, 'generators').flatMap((text) => inlinePlugins(String(text)));
    const generated = [...inline, ...this.pluginsInFiles(layer)]
      .filter((plugin) => textAt(plugin, 'kind') === 'HelmChartInflationGenerator')
      .map((plugin) => chartAt(plugin, textAt(plugin, 'chartHome'), layer, layer.at('generators')));
    return [...chartsOf(layer), ...generated];
  }

  private pluginsInFiles(layer: Layer): unknown[] {
    return this.pluginFilesOf(layer).flatMap((file) => this.files.nodes(file).map(({ value }) => value));
  }

  /** The files and folders that a layer names and that exist, spelt as it names them. */
  referencesOf(layer: Layer): string[] {
    return getOrCreate(this.referred, layer, () => {
      const paths = this.pathFieldsOf(layer).map(({ text }) => resolve(layer.folder, text));
      const isUsable = (path: string): boolean => existsSync(path) && (!isFolder(path) || this.at(path) !== undefined);
      const charts = this.chartsIn(layer).map(({ path }) => path);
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
