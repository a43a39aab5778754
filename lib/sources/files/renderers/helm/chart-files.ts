// The files of a chart and of its dependencies.
import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { escapeRegExp } from '../../../../support/text.ts';
import { pickVersion } from '../../fetch/versions.ts';
import { isFolder, statsOf } from '../../paths.ts';
import { listAt, type SourceFiles, textAt } from '../../source-files.ts';

export interface Dependency {
  name: string;
  alias?: string;
  /** The one in the lock file, if there is one. */
  version?: string;
  repository?: string;
  /** Where a file:// repository leads. */
  folder?: string;
}

/** The file that stands for a chart as a whole: its Chart.yaml, or its archive. */
export const chartFile = (chart: string): string => (isFolder(chart) ? join(chart, 'Chart.yaml') : chart);

/** An archive's version is taken from its name, as `helm package` writes it. */
export const chartVersion = (chart: string, files: SourceFiles): string | undefined =>
  isFolder(chart)
    ? textAt(files.value(chartFile(chart)), 'version')
    : /-(v?\d+\.\d+\.\d+.*)\.tgz$/.exec(basename(chart))?.[1];

export function dependenciesOf(chart: string, files: SourceFiles): Dependency[] {
  const entriesIn = (...names: string[]): unknown[] =>
    names.flatMap((name) => listAt(files.value(join(chart, name)), 'dependencies'));
  const locked = entriesIn('Chart.lock', 'requirements.lock');
  return entriesIn('Chart.yaml', 'requirements.yaml').map((entry) => {
    const [name = '', alias, range, repository] = ['name', 'alias', 'version', 'repository'].map((key) =>
      textAt(entry, key),
    );
    const versions = locked.flatMap((lock) => (textAt(lock, 'name') === name && textAt(lock, 'version')) || []);
    const version = pickVersion(versions, range) ?? range;
    const folder = repository?.startsWith('file://') ? resolve(chart, repository.slice('file://'.length)) : undefined;
    return { name, alias, version, repository, folder };
  });
}

/** The folder or archive in charts/ that holds the chart of this name. A folder may be called anything. */
export function vendoredChart(chart: string, name: string, files: SourceFiles): string | undefined {
  const archive = new RegExp(`^${escapeRegExp(name)}(-v?\\d.*)?\\.tgz$`);
  const folder = join(chart, 'charts');
  return (isFolder(folder) ? readdirSync(folder) : [])
    .map((child) => join(folder, child))
    .find((path) => archive.test(basename(path)) || textAt(files.value(join(path, 'Chart.yaml')), 'name') === name);
}

/** Helm calls a subchart by its alias, or else by its name. */
function subchartOf(chart: string, called: string, files: SourceFiles): string | undefined {
  const dependency = dependenciesOf(chart, files).find(({ name, alias = name }) => alias === called);
  const linked = dependency?.folder && isFolder(dependency.folder) ? dependency.folder : undefined;
  return vendoredChart(chart, dependency?.name ?? called, files) ?? linked;
}

/** `source` is a path within the chart, such as charts/db/templates/pod.yaml. */
export function templateFile(chart: string, source: string, files: SourceFiles): string | undefined {
  if (!isFolder(chart)) return undefined;
  const [, alias, rest] = /^charts\/([^/]+)\/(.+)/.exec(source) ?? [];
  if (!alias || !rest) return statsOf(join(chart, source))?.isFile() ? join(chart, source) : undefined;
  const subchart = subchartOf(chart, alias, files);
  return subchart && (templateFile(subchart, rest, files) ?? chartFile(subchart));
}
