// Renders what reads some files anywhere in their checkout, whatever the run has selected.
import { homedir, tmpdir } from 'node:os';
import { dirname } from 'node:path';
import type { Config } from '../config/config.ts';
import { parseConfig } from '../config/load.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import type { RenderOptions } from '../sources/files/context.ts';
import { isBelow, isFolder, realPath, reportedPath, repositoryRoot } from '../sources/files/paths.ts';
import { type FileOptions, readFiles } from '../sources/files/read-files.ts';
import { Layers } from '../sources/files/renderers/kustomize/layers.ts';
import { SourceFiles } from '../sources/files/source-files.ts';
import { inputsOf, MATTERS_TO_OTHERS, mayMention } from '../sources/files/unit-inputs.ts';
import { isChart } from '../sources/files/walk.ts';
import { remembered, unique } from '../support/collections.ts';

// An application also takes variables and values from these.
const MATTERS_TO_APPLICATIONS = new RegExp(`${MATTERS_TO_OTHERS.source}|ConfigMap|Secret|configMapGenerator`);

export interface RenderedCheckout {
  snapshot: Snapshot;
  /** By the name of each unit that was to be rendered, those of the files that it reads. */
  units: Map<string, { reads: string[]; isApplication: boolean }>;
}

/** The Git checkout. Outside one it is the working folder, unless that holds much besides a project. */
function checkoutOf(path: string): string {
  const folder = realPath('.');
  const isProject = ![realPath(homedir()), realPath(tmpdir()), dirname(folder)].includes(folder);
  return repositoryRoot(path) ?? (isProject && isBelow(path, folder) ? folder : path);
}

/** The config without all that narrows a run. */
export const unnarrowed = (config: Config): Config => ({
  ...config,
  targets: { ...parseConfig({}).targets, crdSuffixes: config.targets.crdSuffixes },
  inputs: { exclude: [], include: ['**'] },
});

/** `files` are real paths. */
export async function renderCheckout(
  files: ReadonlySet<string>,
  { from, config, texts, fetch, fetchCharts, onProgress }: FileOptions,
): Promise<RenderedCheckout> {
  const named = from.filter((path) => path !== '-').map(realPath);
  // A named base is a unit by itself. A named chart may need the flags' values, and has nothing to edit.
  const paths = unique([...named.map(checkoutOf), ...named.filter((path) => !isFolder(path) || !isChart(path))]);
  const mayChangeApplications = mayMention([...files], MATTERS_TO_APPLICATIONS);
  const layers = new Layers(new SourceFiles(texts));
  // An application that cannot be planned names only its folder.
  const readFrom = remembered((folder) => {
    const layer = layers.at(folder);
    return layer
      ? layers.usedBy(layer).filter((path) => files.has(path))
      : [...files].filter((file) => isBelow(file, folder));
  });
  const units: RenderedCheckout['units'] = new Map();
  const skips: RenderOptions['skips'] = ({ unit, parent }, { paths }) => {
    const reads = unique([
      ...paths.filter((path) => files.has(path)),
      ...(parent ? paths.filter(isFolder).flatMap(readFrom) : []),
    ]);
    const isNeeded =
      reads.length > 0 ||
      (parent && mayChangeApplications) ||
      mayMention(inputsOf(paths), parent ? MATTERS_TO_APPLICATIONS : MATTERS_TO_OTHERS);
    if (isNeeded && unit) units.set(unit.name, { reads, isApplication: Boolean(parent) });
    return !isNeeded;
  };
  const options = { from: paths.map(reportedPath), config, texts, fetch, fetchCharts, onProgress, skips };
  return { snapshot: await readFiles(options), units };
}
