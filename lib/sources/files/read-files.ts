// Everything that --from can name.
import { relative, sep } from 'node:path';
import type { Config } from '../../config/config.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { groupBy } from '../../support/collections.ts';
import { UsageError } from '../../support/errors.ts';
import { interruptibly } from '../../support/interrupt.ts';
import { LIMITS } from '../../support/limits.ts';
import { snapshotOfManifests, type UnitManifest } from './assemble.ts';
import type { ChangeUnderReview } from './context.ts';
import { readCrds } from './crds.ts';
import { withUnits } from './deployments.ts';
import { type ManifestGroup, looseGroup } from './group.ts';
import { type HelmOptions, requireOneChart } from './renderers/helm/options.ts';
import { type Input, inputsAt } from './inputs.ts';
import type { Manifest } from './manifest.ts';
import { isApplication } from './originals.ts';
import { realPath, repositoryRoot } from './paths.ts';
import { dumpWarnings, readFound, readNamed, type Texts } from './plain-files.ts';
import type { FoundInput, RenderedInput } from './render-all.ts';
import { RENDERERS } from './renderers/index.ts';
import { onlyDeployed, scopeRulesOf, withoutOtherTools } from './scope.ts';

export interface FileOptions extends HelmOptions {
  /** Files, folders, charts, kustomizations, "-" for standard input, or one snapshot. */
  from: string[];
  config: Config;
  /** Fetch what the input names and does not hold. */
  fetch?: boolean;
  /** Another spelling of `fetch`. */
  fetchCharts?: boolean;
  texts?: Texts;
  change?: ChangeUnderReview;
  onProgress?: (text: string) => void;
  /** Gets the messages of Helm and kustomize, which may quote values and so stay out of the report. */
  onNotice?: (text: string) => void;
}

/** Returns a function that passes manifests on until they hold too many objects. */
function objectLimiter(): <Read extends Manifest>(manifest: Read) => Read {
  let objects = 0;
  return (manifest) => {
    if ((objects += manifest.entries.length) <= LIMITS.objects) return manifest;
    throw new UsageError(
      `The input holds more than the limit of ${LIMITS.objects.toLocaleString('en')} objects. Certify it in parts.`,
    );
  };
}

const needsRendering = ({ loose, charts, kustomizations, archives }: FoundInput): boolean =>
  charts.length + kustomizations.length + archives.length > 0 ||
  loose.some(({ originals }) => originals?.some(isApplication));

/** From the repository's root to the working folder, where locations start. */
function repositoryPrefix(): string | undefined {
  const root = repositoryRoot(process.cwd());
  return root && relative(root, '.').replaceAll(sep, '/');
}

/** Makes units of the bundles and catalogs among the loose and the spare files. The other spare ones are unused. */
function withOperators(
  { groups, spare }: Pick<RenderedInput, 'groups' | 'spare'>,
  install: (manifests: Manifest[]) => UnitManifest[],
): { groups: ManifestGroup[]; unused: Manifest[] } {
  const loose = groups.flatMap(({ unit, manifests }) => (unit ? [] : manifests));
  const installed = install([...loose, ...spare]);
  const spareFiles = new Set(spare.map(({ file }) => file));
  const operators = [...groupBy(installed, ({ unit }) => unit?.name)].flatMap(([name, manifests]) =>
    name === undefined ? [] : { unit: manifests[0]?.unit, path: realPath(name), manifests, uses: [] },
  );
  const rest = installed.filter(({ unit }) => !unit);
  // Applications know what declares them by its group.
  const declarers = new Map(groups.flatMap((group) => (group.unit ? [] : [[group.manifests[0]?.file, group]])));
  const files = groupBy(
    rest.filter(({ file }) => !spareFiles.has(file)),
    ({ file }) => file,
  );
  return {
    groups: [
      ...[...files].map(([file, manifests]) =>
        Object.assign(declarers.get(file) ?? { path: realPath(file), uses: [] }, { manifests }),
      ),
      ...groups.filter(({ unit }) => unit),
      ...operators,
    ],
    unused: rest.filter(({ file }) => spareFiles.has(file)),
  };
}

export async function readFiles({ from, values, set, ...options }: FileOptions): Promise<Snapshot> {
  const { config, texts, onProgress } = options;
  const { namespaces } = config.targets;
  const all = inputsAt(from);
  const folders = all.filter(({ type }) => type === 'folder');
  const rules = scopeRulesOf(all, config);
  const { walk, isExcluded } = rules;
  const isLeftOut = ({ type, path }: Input): boolean =>
    (type === 'file' || type === 'packed chart') && isExcluded(path);
  const inputs = all.filter((input) => !isLeftOut(input));
  const named = new Set(all.map(({ real }) => real));

  if (folders.length === 0 && !inputs.some(({ type }) => type === 'packed chart')) requireOneChart({ values, set }, 0);

  const withinLimit = objectLimiter();
  const loose: Manifest[] = [];
  for (const input of inputs.filter(({ type }) => type === 'file' || type === 'pipe')) {
    onProgress?.(`Reading ${input.name}`);
    const result = await readNamed(input, texts);
    if (typeof result !== 'function') loose.push(withinLimit(result));
    else if (all.length === 1) return result();
    else throw new UsageError(`${input.name} is a snapshot, which must be the only --from.`);
  }
  interruptibly(() => {
    for (const path of walk.files) {
      onProgress?.(`Reading ${path}`);
      loose.push(withinLimit(readFound(path, texts)));
    }
  });

  const packed = inputs
    .filter(({ type }) => type === 'packed chart')
    .map(({ path }) => ({ path, isNamed: true, files: [] }));
  const facts = readCrds(config.kubernetes.crds);
  const found = {
    loose,
    facts,
    charts: [...walk.charts, ...packed],
    kustomizations: walk.kustomizations,
    archives: walk.archives,
  };
  let rendered: RenderedInput;
  if (needsRendering(found)) {
    const { renderAll } = await import('./render-all.ts');
    rendered = await renderAll(
      found,
      { values, set },
      { ...options, fetch: options.fetch ?? options.fetchCharts, isExcluded, folders: folders.map(({ real }) => real) },
    );
  } else {
    requireOneChart({ values, set }, 0);
    rendered = { groups: loose.map(looseGroup), spare: [], notes: [] };
  }

  const { installBundles } = await RENDERERS.olm.load();
  return interruptibly(() => {
    const others = withoutOtherTools(rendered.groups, rendered.spare, rules);
    const own = withOperators(others, (manifests) => installBundles(manifests, namespaces));
    const { groups, notDeployed, leftOut, ...scoped } = onlyDeployed(own.groups, own.unused, rules);
    const judged = withUnits(groups, named, config).map(objectLimiter());
    const files = new Set(judged.map(({ file }) => file));
    const explained = new Set([...leftOut, ...others.notes.map(({ file }) => file)]);
    const notes = [
      ...others.notes,
      ...scoped.notes,
      ...[...rendered.notes, ...walk.notes].filter(({ file }) => !explained.has(file)),
    ].filter(({ file }) => !files.has(file));
    return snapshotOfManifests([...judged, ...notes, ...dumpWarnings(walk.files)], namespaces, {
      facts,
      unseen: [...groups.flatMap(({ unseen }) => unseen ?? []), ...scoped.unseen, ...others.unseen],
      source: {
        inputs: all.map(({ name }) => name),
        excluded: [...all.filter(isLeftOut).map(({ name }) => name), ...walk.excluded],
        notDeployed,
        repositoryPrefix: repositoryPrefix(),
      },
    });
  });
}
