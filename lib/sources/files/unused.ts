// The files in the folder of a chart or a kustomization that it does not render.
import { basename, dirname, join, relative, sep } from 'node:path';
import { installerOf } from '../../kubernetes/pods/installers.ts';
import { isWorkloadKind } from '../../kubernetes/pods/pod-templates.ts';
import { type Entry, hashOf } from '../../snapshot/snapshot.ts';
import type { Unseen } from '../../snapshot/unseen.ts';
import { groupBy } from '../../support/collections.ts';
import { listed } from '../../support/text.ts';
import type { UnitManifest } from './assemble.ts';
import type { Context } from './context.ts';
import { type Manifest, skippedFile, warningOn } from './manifest.ts';
import { isBelow, realPath } from './paths.ts';
import type { SourceFiles } from './source-files.ts';
import { CHART_FOLDERS, isNamedLikeManifest, KUSTOMIZATION_NAMES, type Package } from './walk.ts';

const REMEDY = 'Add it to one, name it with --from, or leave it out with --exclude.';

/** Templates read other files of their chart through .Files, by a path that is often put together. */
export function readByTemplates({ path, files: own }: Package, files: SourceFiles): string[] {
  const readers = own
    .filter((file) => isBelow(file, join(path, 'templates')))
    .map((file) => files.text(file))
    .filter((text) => text.includes('.Files'));
  return own.filter((file) => {
    const [top = '', below] = relative(path, file).split(sep);
    return readers.some((text) => text.includes(below ? `"${top}/` : `"${top}"`));
  });
}

function sparesOfChart(chart: Package, { files }: Context): string[] {
  const read = new Set(readByTemplates(chart, files));
  return chart.files.filter(
    (file) => !read.has(file) && !CHART_FOLDERS.some((name) => isBelow(file, join(chart.path, name))),
  );
}

/** The YAML and JSON files of the packages that are not among `used`. */
export const spareFiles = (
  charts: Package[],
  kustomizations: Package[],
  used: Set<string>,
  context: Context,
): string[] =>
  [...charts.flatMap((chart) => sparesOfChart(chart, context)), ...kustomizations.flatMap(({ files }) => files)].filter(
    (file) => isNamedLikeManifest(file) && !KUSTOMIZATION_NAMES.includes(basename(file)) && !used.has(realPath(file)),
  );

function startsPods({ object }: Entry): boolean {
  return (
    isWorkloadKind(object) || installerOf(object) !== undefined || /"(image|containers)":/.test(JSON.stringify(object))
  );
}

const hasImage = ({ object }: Entry): boolean => JSON.stringify(object).includes('"image":');
/** A workload that has no selector is read with an empty one. */
const hasSelector = ({ object }: Entry): boolean => /"selector":(?!\{\})/.test(JSON.stringify(object));

const isWholeWorkload = (entry: Entry): boolean =>
  hasImage(entry) && (hasSelector(entry) || /^(Pod|Job|CronJob)$/.test(entry.object.kind));

const isPartOfWorkload = (entry: Entry): boolean =>
  /^(Deployment|StatefulSet|DaemonSet)$/.test(entry.object.kind) && !hasImage(entry) && !hasSelector(entry);

/** A patch that is switched off could be applied to no cluster. Its name, its folder or its gaps say what it is. */
export const isPatch = ({ file, entries, problems }: Manifest): boolean =>
  (/(?<!dis)patch[^/]*$|(^|\/)patch(es)?\/[^/]+$/i.test(file) ||
    (problems.length === 0 && entries.every(isPartOfWorkload))) &&
  entries.length + problems.length > 0 &&
  !entries.some(isWholeWorkload);

const unseenOf = ({ object, object: { kind, metadata }, origin }: Entry, file: string): Unseen => ({
  cause: 'unused-file',
  digest: hashOf(JSON.stringify(object)),
  kind,
  ...(metadata.namespace && { namespace: metadata.namespace }),
  name: metadata.name,
  location: { file, line: origin?.line ?? 1 },
  reason: `No chart, kustomization or application that was rendered uses its file. ${REMEDY}`,
});

function judgedApart(manifest: Manifest): UnitManifest {
  if (manifest.entries.length === 0) return manifest;
  const note = 'No chart, kustomization or application that was rendered uses these files, so they are judged apart.';
  return { ...manifest, unit: { name: `${dirname(manifest.file)} (unused files)`, kind: 'files', note } };
}

const patchWarning = ([folder, patches]: [string, Manifest[]]): Manifest =>
  warningOn(
    patches[0]?.file ?? folder,
    `No rendered kustomization uses ${listed(
      patches.map(({ file }) => basename(file)),
      'or',
      4,
    )} in ${folder}. An unused patch is not checked.`,
  );

/** A file that would start pods is unseen. Any other is judged apart, so that it cannot vouch for what is deployed. */
export function accountForUnused(unused: Manifest[]): { manifests: UnitManifest[]; unseen: Unseen[] } {
  const patches = unused.filter(isPatch);
  const others = unused.filter((manifest) => !isPatch(manifest));
  const withPods = others.filter(({ entries }) => entries.some(startsPods));
  const skipped = ({ file }: Manifest): Manifest =>
    skippedFile(file, 'No chart, kustomization or application that was rendered uses it.');
  return {
    manifests: [
      ...patches.map(skipped),
      ...[...groupBy(patches, ({ file }) => dirname(file))].map(patchWarning),
      ...withPods.map((manifest) => ({ ...skipped(manifest), problems: manifest.problems })),
      ...others.filter(({ entries }) => !entries.some(startsPods)).map(judgedApart),
    ],
    unseen: withPods.flatMap(({ file, entries }) => entries.map((entry) => unseenOf(entry, file))),
  };
}
