// A repository rarely holds a chart's dependencies in its charts/ folder. Flux and Argo CD put them there as they
// render, and so does this, in a copy.
import { basename, join } from 'node:path';
import type { Context } from '../../context.ts';
import { isFolder, realPath, reportedPath } from '../../paths.ts';
import { copyTree, RenderFailure } from '../../render.ts';
import { isChart } from '../../walk.ts';
import { type Dependency, dependenciesOf, localCopyOf, vendoredChart } from './chart-files.ts';
import { fetchChart, isFetchable } from './fetch.ts';

async function sourceOf(dependency: Dependency, context: Context, above: string[]): Promise<string> {
  const { name, version, repository = '', folder } = dependency;
  if (folder && isChart(folder) && !above.includes(realPath(folder))) return withDependencies(folder, context, above);
  const copy = localCopyOf(name, version, context)?.path;
  if (copy && !above.includes(copy)) return withDependencies(copy, context, above);
  if (isFetchable(repository) && context.fetch) return fetchChart({ repository, name, version }, context);
  const other = isFetchable(repository) ? ', or pass --fetch-charts' : '';
  throw new RenderFailure(
    `its dependency ${name} is missing. Run "helm dependency build ${reportedPath(above.at(-1) ?? '.')}"${other}`,
  );
}

/** The chart itself, or a copy that has the dependencies which it lacks. */
export async function withDependencies(chart: string, context: Context, above: string[] = []): Promise<string> {
  const { files, runner } = context;
  const lacking = dependenciesOf(chart, files).filter(({ name }) => !vendoredChart(chart, name, files));
  if (lacking.length === 0) return chart;
  // One chart may stand several times, under aliases.
  const distinct = new Map(lacking.map((dependency) => [`${dependency.name}@${dependency.version}`, dependency]));
  const sources = await Promise.all(
    [...distinct.values()].map((dependency) => sourceOf(dependency, context, [...above, realPath(chart)])),
  );
  const copy = runner.newFolder();
  copyTree(chart, copy);
  sources.forEach((source, index) =>
    copyTree(source, join(copy, 'charts', isFolder(source) ? `dependency-${index}` : basename(source))),
  );
  return copy;
}
