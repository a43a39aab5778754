// Skaffold deploys ordinary manifests, and puts the images that it builds in place of their names.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import type { Unseen } from '../../../snapshot/unseen.ts';
import { hasFields, unique } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';
import type { ManifestGroup } from '../group.ts';
import { isFolder, realPath, reportedPath } from '../paths.ts';
import { listAt, type SourceFiles, textAt } from '../source-files.ts';
import { isChart, KUSTOMIZATION_NAMES } from '../walk.ts';
import { projectsOf, unseenProject } from './projects.ts';

export interface SkaffoldConfig {
  file: string;
  /** The names of the images that it builds. */
  images: string[];
  /** It installs a chart with settings of its own. */
  hasReleases: boolean;
  /** Whether it deploys a file or a folder. */
  deploys: (path: string) => boolean;
}

const SKAFFOLD = {
  kind: 'Skaffold',
  reason:
    'Skaffold puts its own images and settings into what it deploys. Certify the output of "skaffold render", and accept the project in acceptUnseen.',
};

/** The texts under a key of this name, at any depth. */
function textsUnder(value: unknown, keys: RegExp, key = ''): string[] {
  if (typeof value === 'string') return keys.test(key) ? [value] : [];
  if (!hasFields(value)) return [];
  return Object.entries(value).flatMap(([name, child]) => textsUnder(child, keys, Array.isArray(value) ? key : name));
}

function configOf(file: string, config: unknown): SkaffoldConfig {
  const pipelines = [config, ...listAt(config, 'profiles')];
  const patched = (field: RegExp): unknown[] =>
    pipelines.flatMap((each) => listAt(each, 'patches')).filter((patch) => field.test(textAt(patch, 'path') ?? ''));
  const sections = [
    ...pipelines.flatMap((each) => [valueAt(each, 'manifests'), valueAt(each, 'deploy')]),
    ...patched(/^\/(manifests|deploy)\b/).map((patch) => ({ paths: valueAt(patch, 'value') })),
  ];
  const named = textsUnder(sections, /^(rawYaml|manifests|kpt|paths?|chartPath)$/);
  const byDefault = sections.some((section) => valueAt(section, 'kustomize')) ? '.' : 'k8s/*.yaml';
  const globs = (named.length > 0 ? named : [byDefault]).flatMap((name) => {
    const path = join(realPath(dirname(file)), name);
    const isPackage =
      isFolder(path) && (isChart(path) || KUSTOMIZATION_NAMES.some((each) => existsSync(join(path, each))));
    return isFolder(path) && !isPackage ? `${reportedPath(path)}/**` : reportedPath(path);
  });
  const matches = picomatch(globs, { dot: true, nonegate: true });
  return {
    file: reportedPath(file),
    images: textsUnder(
      [...pipelines.map((each) => listAt(each, 'build', 'artifacts')), patched(/^\/build\/artifacts/)],
      /^image$/,
    ).map(withoutTag),
    hasReleases: sections.some((section) => listAt(section, 'helm', 'releases').length > 0),
    deploys: (path) => matches(reportedPath(realPath(path))),
  };
}

const withoutTag = (image: string): string => image.replace(/:[\w.-]+$/, '');

export const skaffoldConfigs = (paths: string[], files: SourceFiles): SkaffoldConfig[] =>
  paths
    .filter((path) => /skaffold.*\.ya?ml$/.test(basename(path)))
    .flatMap((path) =>
      files
        .nodes(path)
        .flatMap(({ value }) => (textAt(value, 'apiVersion')?.startsWith('skaffold/') ? configOf(path, value) : [])),
    );

/** Marks the images that Skaffold replaces. What an application deploys does not pass through it. */
export function markBuiltImages(configs: SkaffoldConfig[], groups: ManifestGroup[], files: SourceFiles): Unseen[] {
  const changing = configs.filter(({ images, hasReleases }) => images.length > 0 || hasReleases);
  const projects = [...projectsOf(unique(changing.map(({ file }) => file)))];
  for (const [, sources] of projects) {
    // One config of a project may deploy what another builds.
    const own = configs.filter(({ file }) => sources.includes(file));
    const built = new Set(own.flatMap(({ images }) => images));
    const deployed = groups.filter(({ parent, path }) => !parent && own.some(({ deploys }) => deploys(path)));
    for (const entry of deployed.flatMap(({ manifests }) => manifests).flatMap(({ entries }) => entries)) {
      const images = textsUnder(entry.object.spec, /^image$/).filter((image) => built.has(withoutTag(image)));
      if (images.length > 0) entry.builtImages = unique([...(entry.builtImages ?? []), ...images]);
    }
  }
  return projects.map((project) => unseenProject(SKAFFOLD, project, files));
}
