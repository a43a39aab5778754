// Which chart a HelmRelease installs.
import { posix } from 'node:path';
import type * as z from 'zod';
import { compilePattern } from '../../../../support/patterns.ts';
import { quoted } from '../../../../support/text.ts';
import { fetchArtifactChart, type RemoteArtifact } from '../../fetch/artifact.ts';
import { highestVersion } from '../../fetch/versions.ts';
import { type ChartSource, localChart, remoteChart } from '../../gitops/chart-source.ts';
import type { Installation } from '../../gitops/installation.ts';
import { existingIn, isIn, pathIn, pathsBelow, requireKnown, type SourceTree } from '../../gitops/source-tree.ts';
import { isFolder, reportedPath } from '../../paths.ts';
import { RenderFailure } from '../../render.ts';
import { mergeValues, parseValues } from '../helm/values.ts';
import { artifactOf } from './artifact.ts';
import { helmChartFields, helmRepositoryFields, ociRepositoryFields, type SourceReference } from './source-fields.ts';
import { remoteArtifactOf, sourceTreeOf, specOf } from './source.ts';

export interface ReleaseChart {
  chart: string;
  /** What takes the place of its values.yaml. */
  defaults?: string;
}

const READ_BY_HELM = /[\\/][^.\\/][^\\/]*\.(ya?ml|json|tpl|txt|tgz)$/;

const anyCopy = (name: string, installation: Installation): Promise<ChartSource | undefined> =>
  localChart(name, ([first]) => first, installation);

async function chartInSource(
  reference: SourceReference,
  path: string,
  installation: Installation,
): Promise<ChartSource> {
  let tree = await sourceTreeOf(reference, path, installation);
  const found = existingIn(tree, path);
  requireKnown(tree, found, true);
  // Helm would read the files that Flux leaves out.
  const files = isFolder(found) ? pathsBelow(found, { ...tree, ignores: undefined }, () => true) : [];
  if (files.some((file) => READ_BY_HELM.test(file) && tree.ignores?.(file)))
    tree = artifactOf(tree.name, [{ tree, from: tree.root, to: '.' }], undefined, installation);
  return { chart: installation.targetAt(tree, path), tree };
}

function defaultsOf(
  tree: SourceTree,
  spec: z.output<typeof helmChartFields>,
  installation: Installation,
): string | undefined {
  const files = spec.valuesFiles
    .filter((file) => !spec.ignoreMissingValuesFiles || isIn(tree, pathIn(tree, file)))
    .map((file) => existingIn(tree, file));
  for (const file of spec.valuesFiles) installation.inputs.add(pathIn(tree, file));
  if (files.length === 0) return undefined;
  installation.notes.push(`Its default values are those of ${files.map(reportedPath).join(', ')}.`);
  const each = files.map((file) => parseValues(installation.context.files.text(file), reportedPath(file)));
  return JSON.stringify(each.reduce(mergeValues));
}

export async function chartOf(
  spec: z.output<typeof helmChartFields>,
  installation: Installation,
): Promise<ReleaseChart> {
  const { chart: name, version, sourceRef } = spec;
  let source: ChartSource;
  if (sourceRef.kind === 'HelmRepository') {
    const { url, insecure } = specOf(helmRepositoryFields, sourceRef, installation) ?? {};
    source = await remoteChart({ repository: url, name, version, insecure }, installation);
  } else {
    const copy = spec.valuesFiles.length === 0 ? await anyCopy(name, installation) : undefined;
    source = copy ?? (await chartInSource(sourceRef, name, installation));
  }
  return { chart: source.chart, defaults: defaultsOf(source.tree, spec, installation) };
}

/** Only the registry knows which version a digest or the tag "latest" is. */
function pickerOf({
  digest,
  semver,
  semverFilter = '',
  tag,
}: RemoteArtifact): (versions: string[]) => string | undefined {
  const passes = (version: string): boolean => {
    try {
      return compilePattern(semverFilter).test(version.replaceAll('+', '_'));
    } catch {
      throw new RenderFailure(`the semverFilter ${quoted(semverFilter)} is no regular expression. Correct it`);
    }
  };
  return (versions) => {
    if (digest) return undefined;
    if (semver) return highestVersion(semverFilter ? versions.filter(passes) : versions, semver);
    return versions.find((version) => version.replaceAll('+', '_') === tag);
  };
}

async function chartInRegistry(reference: SourceReference, installation: Installation): Promise<string | undefined> {
  const spec = specOf(ociRepositoryFields, reference, installation);
  if (!spec) return undefined;
  const artifact = remoteArtifactOf(spec);
  const pick = pickerOf(artifact);
  const copy =
    (await localChart(posix.basename(spec.url), pick, installation)) ??
    (await localChart(reference.name, pick, installation));
  return (
    copy?.chart ??
    installation.run.checkouts.configured(spec.url) ??
    (await fetchArtifactChart(artifact, installation.context)).folder
  );
}

/** The chart that a chartRef leads to. */
export async function chartBehind(reference: SourceReference, installation: Installation): Promise<ReleaseChart> {
  const { kind, name, namespace } = reference;
  const spec = kind === 'HelmChart' ? specOf(helmChartFields, reference, installation) : undefined;
  if (spec) return chartOf({ ...spec, sourceRef: { ...spec.sourceRef, namespace } }, installation);
  const chart =
    (kind === 'OCIRepository' ? await chartInRegistry(reference, installation) : undefined) ??
    (await anyCopy(name, installation))?.chart ??
    (await chartInSource(reference, '.', installation)).chart;
  return { chart };
}
