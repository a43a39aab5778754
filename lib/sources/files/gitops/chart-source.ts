// A chart from a repository or a registry: its local copy, or what --fetch gets.
import { redactUrl } from '../../../snapshot/credentials.ts';
import { fetchChart, isFetchable, type RemoteChart } from '../fetch/chart.ts';
import { pickVersion } from '../fetch/versions.ts';
import { realPath, reportedPath } from '../paths.ts';
import { RenderFailure } from '../render.ts';
import { unpackedChart } from '../renderers/helm/chart-copy.ts';
import { chartVersion } from '../renderers/helm/chart-files.ts';
import type { Installation } from './installation.ts';
import type { SourceTree } from './source-tree.ts';

export interface ChartSource {
  /** The real path of its folder or archive. */
  chart: string;
  /** Where its values files are. */
  tree: SourceTree;
}

export async function chartAt(chart: string, name: string, { context }: Installation): Promise<ChartSource> {
  const revision = (): Promise<string | undefined> => Promise.resolve(chartVersion(chart, context.files));
  return { chart, tree: { root: await unpackedChart(chart, context), name: `the chart ${name}`, revision } };
}

/** The copy under `charts` in the config whose version `pick` chooses. */
export async function localChart(
  name: string,
  pick: (versions: string[]) => string | undefined,
  installation: Installation,
): Promise<ChartSource | undefined> {
  const { config, files } = installation.context;
  const paths = config.charts.flatMap((chart) => (chart.name === name ? realPath(chart.path) : []));
  const versions = paths.map((path) => chartVersion(path, files) ?? '');
  const picked = pick(versions);
  const path = picked === undefined ? undefined : paths[versions.indexOf(picked)];
  if (!path) return undefined;
  installation.notes.push(`The chart ${name} is taken to be the local copy ${reportedPath(path)}.`);
  return chartAt(path, name, installation);
}

export async function remoteChart(
  { repository, ...chart }: Omit<RemoteChart, 'repository'> & { repository?: string },
  installation: Installation,
): Promise<ChartSource> {
  const { name, version } = chart;
  const copy = await localChart(name, (versions) => pickVersion(versions, version), installation);
  if (copy) return copy;
  if (repository && isFetchable(repository))
    return chartAt((await fetchChart({ repository, ...chart }, installation.context)).folder, name, installation);
  const problem = repository
    ? `cannot be fetched from ${redactUrl(repository)}. Add`
    : 'has no source in the input. Add that, or';
  throw new RenderFailure(
    `the chart ${name}${version ? ` (${version})` : ''} ${problem} {name: ${name}, path: A_LOCAL_COPY} to charts in the config`,
    { cause: 'no-source' },
  );
}
