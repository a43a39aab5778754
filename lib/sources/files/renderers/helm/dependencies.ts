// A repository rarely holds a chart's dependencies in its charts/ folder. Flux and Argo CD put them there as they
// render, and so does this, in a copy.
import { join } from 'node:path';
import type { Context } from '../../context.ts';
import { fetchChart, isFetchable } from '../../fetch/chart.ts';
import { FETCH_LIMITS } from '../../fetch/limits.ts';
import { pickVersion } from '../../fetch/versions.ts';
import { plainUrl, readGitFolder } from '../../gitops/git-folder.ts';
import { isBelow, realPath, reportedPath, repositoryRoot } from '../../paths.ts';
import { allInOrder, asRenderFailure, MissingPart, RenderFailure } from '../../render.ts';
import { textAt } from '../../source-files.ts';
import type { TreeFile } from '../../write-tree.ts';
import { chartFile, chartVersion, type Dependency, dependenciesOf, vendoredChart } from './chart-files.ts';
import { loadChart, placedIn } from './load.ts';

/** Its own folder if that fits, or else the best of the copies that the config names. */
function localSourceOf({ name, version, folder }: Dependency, chart: string, context: Context): string | undefined {
  const { config, files, runner } = context;
  const best = (paths: string[]): string | undefined => {
    const picked = pickVersion(
      paths.flatMap((path) => chartVersion(path, files) ?? []),
      version,
    );
    return picked && paths.find((path) => chartVersion(path, files) === picked);
  };
  // A chart that was fetched may not reach for the files of this machine.
  const home = runner.folderOf(chart);
  const own = folder && (!home || isBelow(realPath(folder), home)) ? [realPath(folder)] : [];
  return best(own) ?? best(config.charts.filter((copy) => copy.name === name).map(({ path }) => realPath(path)));
}

/**
 * The chart beside it, if the checkout publishes that one: the repository is the GitHub Pages or the packages of one of
 * its remotes, and the version is the very one that is asked for. A change to it is not published yet.
 */
function publishedSibling(
  { name, version, repository = '' }: Dependency,
  chart: string,
  context: Context,
): string | undefined {
  const { files, fetch, change, account } = context;
  const beside = realPath(join(chart, '..', name));
  const root = repositoryRoot(beside);
  const remote = plainUrl(repository).replace(/^([^./]+)\.github\.io\/|^ghcr\.io\/([^/]+)\//, 'github.com/$1$2/');
  const isOwn = root && readGitFolder(root, files).remotes.some(({ url }) => plainUrl(url) === remote);
  const isSame = textAt(files.value(chartFile(beside)), 'name') === name && chartVersion(beside, files) === version;
  if (!isOwn || !isSame || fetch || change?.edits(beside)) return undefined;
  account.notes.push(`Its dependency ${name} is taken to be ${reportedPath(beside)}, which this repository publishes.`);
  return beside;
}

/** "@stable" and "alias:stable" name an entry of `helm repo list`. */
async function addressOf(repository: string, { fetch }: Context): Promise<string> {
  const [, alias] = /^(?:@|alias:)(.+)/.exec(repository) ?? [];
  if (!alias || !fetch) return repository;
  const { helmRepositories } = await import('../../fetch/helm-logins.ts');
  return (
    textAt(
      helmRepositories().find((entry) => textAt(entry, 'name') === alias),
      'url',
    ) ?? repository
  );
}

async function sourceOf(dependency: Dependency, chart: string, context: Context): Promise<string> {
  const { name, version } = dependency;
  const local = localSourceOf(dependency, chart, context) ?? publishedSibling(dependency, chart, context);
  if (local) {
    context.account.uses.push(local);
    return local;
  }
  const repository = await addressOf(dependency.repository ?? '', context);
  const isInInput = !context.runner.folderOf(chart);
  // A chart of that name beside it may be its source, which only the user can tell.
  const beside = join(chart, '..', name);
  const fits = pickVersion([chartVersion(beside, context.files) ?? ''], version);
  const isBeside = isInInput && fits && !context.change?.edits(realPath(beside));
  const otherwise =
    isInInput && !isBeside
      ? `run "helm dependency build ${reportedPath(chart)}"`
      : `add {name: ${name}, path: ${isBeside ? reportedPath(beside) : 'A_LOCAL_COPY'}} to charts in the config`;
  if (isFetchable(repository)) return (await fetchChart({ repository, name, version, otherwise }, context)).folder;
  throw new RenderFailure(
    `its dependency ${name} is missing${version ? ` in the version ${version}` : ''}. To supply it, ${otherwise}`,
    {
      cause: 'no-source',
    },
  );
}

/** The files to add to a chart. One that its charts/ folder holds is used whatever its version. */
export async function missingDependencyFiles(
  chart: string,
  context: Context,
  above: string[] = [],
): Promise<TreeFile[]> {
  const { files } = context;
  const lacking = dependenciesOf(chart, files).filter(({ name }) => !vendoredChart(chart, name, files));
  // One chart may stand several times, under aliases.
  const distinct = new Map(lacking.map((dependency) => [`${dependency.name}@${dependency.version}`, dependency]));
  const filesOf = async (dependency: Dependency): Promise<TreeFile[]> => {
    const source = await sourceOf(dependency, chart, context);
    if (above.includes(source) || above.length > FETCH_LIMITS.depth)
      throw new RenderFailure(`its dependency ${dependency.name} depends on itself. Correct it`);
    return [...(await loadChart(source)), ...(await missingDependencyFiles(source, context, [...above, source]))];
  };
  const added = await allInOrder(
    [...distinct.values()].map(async (dependency, index) => {
      try {
        return placedIn(`charts/dependency-${index}`, await filesOf(dependency));
      } catch (error) {
        const location = { file: reportedPath(chartFile(chart)), line: 1 };
        throw new MissingPart({ kind: 'HelmChart', name: dependency.name, location }, asRenderFailure(error));
      }
    }),
  );
  return added.flat();
}
