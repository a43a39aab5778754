// Renders what reads some files anywhere in their checkout, whatever the run has selected.
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Config } from '../config/config.ts';
import { parseConfig } from '../config/load.ts';
import { describeObject } from '../kubernetes/api/objects.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';
import type { RenderOptions } from '../sources/files/context.ts';
import { isBelow, isFolder, realPath, reportedPath, repositoryRoot } from '../sources/files/paths.ts';
import { type FileOptions, readFiles } from '../sources/files/read-files.ts';
import { Layers } from '../sources/files/renderers/kustomize/layers.ts';
import { listAt, SourceFiles, textAt } from '../sources/files/source-files.ts';
import { inputsOf, MATTERS_TO_OTHERS, mayMention, type UnitInputs } from '../sources/files/unit-inputs.ts';
import { isChart } from '../sources/files/walk.ts';
import { remembered, unique } from '../support/collections.ts';
import { valueAt } from '../support/field-path.ts';

// An application also takes variables and values from these.
const MATTERS_TO_APPLICATIONS = new RegExp(`${MATTERS_TO_OTHERS.source}|ConfigMap|Secret|configMapGenerator`);

export interface RenderedCheckout {
  snapshot: Snapshot;
  /** By the name of each unit that gave no object, those of the files that it reads. */
  failed: Map<string, string[]>;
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

const sourcesOf = (spec: unknown): unknown[] => [spec, valueAt(spec, 'source'), ...listAt(spec, 'sources')];

/** An application whose fields were not understood still says which folders it deploys, and so does an unseen set. */
function foldersNamedBy({ object: { spec }, origin, installs }: Entry): string[] {
  if (!origin || !installs?.unseen) return [];
  const own = installs.cause === 'not-understood' ? sourcesOf(spec) : [];
  // Without changes of its own, a set deploys what the folder gives by itself.
  const templated = sourcesOf(valueAt(spec, 'template', 'spec')).filter((source) => valueAt(source, 'kustomize'));
  const root = checkoutOf(realPath(origin.file));
  // Whatever a parameter stands for, the folder is below the part before it.
  const paths = [...own, ...templated].flatMap((source) => textAt(source, 'path')?.replace(/[^/]*\{\{.*/s, '') ?? []);
  return paths.map((path) => realPath(join(root, path)));
}

/**
 * The inputs to render. With more in sight, an application may no longer find its repository or its variables, so the
 * run's own applications are also rendered as the run sees them.
 */
export function inputsAround(from: string[], hasApplications: boolean): string[][] {
  // A named base is a unit by itself. A named chart may need the flags' values, and has nothing to edit.
  const named = from.filter((path) => path !== '-').map(realPath);
  const own = unique(named.filter((path) => !isFolder(path) || !isChart(path)));
  const whole = unique([...named.map(checkoutOf), ...own]);
  const inputs = hasApplications && own.length > 0 && own.length < whole.length ? [whole, own] : [whole];
  return inputs.map((paths) => paths.map(reportedPath));
}

/** `files` are real paths. */
export async function renderCheckout(
  files: ReadonlySet<string>,
  { from, config, texts, fetch, fetchCharts, onProgress }: FileOptions,
): Promise<RenderedCheckout> {
  const layers = new Layers(new SourceFiles(texts));
  const readFrom = remembered((folder) => {
    const layer = layers.at(folder);
    return layer ? layers.usedBy(layer) : [...files].filter((file) => isBelow(file, folder));
  });
  // Of an application that cannot be rendered, only the folders are known.
  const readsOf = ({ paths, installer }: UnitInputs): string[] => {
    const folders = installer ? [...paths, ...foldersNamedBy(installer)].filter(isFolder) : [];
    return unique([...paths, ...folders.flatMap(readFrom)]).filter((path) => files.has(path));
  };

  const mayChangeApplications = mayMention([...files], MATTERS_TO_APPLICATIONS);
  const asked = new Map<string, UnitInputs>();
  const skips: RenderOptions['skips'] = ({ unit }, inputs) => {
    const { paths, installer, settings } = inputs;
    if (unit) asked.set(unit.name, inputs);
    if (readsOf(inputs).length > 0 || (installer && (mayChangeApplications || settings === undefined))) return false;
    return !mayMention(inputsOf(paths), installer ? MATTERS_TO_APPLICATIONS : MATTERS_TO_OTHERS);
  };
  const options = { from, config, texts, fetch, fetchCharts, onProgress, skips };
  const snapshot = await readFiles(options);

  const rendered = new Set(snapshot.entries.map(({ unit }) => unit));
  // A kustomization that is not listed was replaced by the application that deploys it.
  const listed = new Set(snapshot.header.units?.map(({ name }) => name));
  const failed = [...asked].filter(([name, { installer }]) => !rendered.has(name) && (installer ?? listed.has(name)));
  for (const installer of snapshot.entries)
    if (installer.installs?.unseen && valueAt(installer.object, 'spec', 'template'))
      failed.push([describeObject(installer.object), { paths: [], installer }]);
  return { snapshot, failed: new Map(failed.map(([name, inputs]) => [name, readsOf(inputs)])) };
}
