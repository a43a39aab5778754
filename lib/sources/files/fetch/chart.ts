// Charts from a repository or a registry.
import type { Context } from '../context.ts';
import type { Client } from './client.ts';
import { type Download, type FetchedFolder, fetchOnce } from './fetcher.ts';
import { pull } from './pull.ts';
import { isExactVersion } from './versions.ts';

export interface RemoteChart {
  /** An http, https or oci URL, without the chart's name. */
  repository: string;
  name: string;
  /** A version or a range. Without one, the newest. */
  version?: string;
  /** The registry speaks plain HTTP. */
  insecure?: boolean;
  /** How to do without the network, if not by a local copy. */
  otherwise?: string;
}

export const isFetchable = (repository: string): boolean => /^(https?|oci):\/\//.test(repository);

async function download(url: string, { name, version, insecure }: RemoteChart, client: Client): Promise<Download> {
  if (url.startsWith('oci:'))
    return pull(
      { url, insecure, ...(isExactVersion(version) ? { tag: version } : { semver: version || '*' }) },
      'chart',
      client,
    );
  const { pullFromIndex } = await import('./chart-index.ts');
  return pullFromIndex(url, name, version, client);
}

/** Its folder is the chart's own. */
export function fetchChart(chart: RemoteChart, context: Context): Promise<FetchedFolder> {
  const { repository, name, version, insecure = false } = chart;
  const isInRegistry = repository.startsWith('oci:');
  const inside = (url: string): string => `${url.replace(/\/+$/, '')}/${name}`;
  const own = isInRegistry ? inside(repository) : repository;
  // A mirror may be of the other kind.
  const converted = (url: string): string => {
    if (url.startsWith('oci:') === isInRegistry) return url;
    return isInRegistry ? url.slice(0, -name.length - 1) : inside(url);
  };
  return fetchOnce(
    {
      what: `the chart ${name}${version ? ` (${version})` : ''}`,
      url: own,
      key: insecure,
      otherwise: chart.otherwise ?? `add {name: ${name}, path: A_LOCAL_COPY} to charts in the config`,
      download: (url, client) => download(converted(url), { ...chart, insecure: insecure && url === own }, client),
    },
    context,
  );
}
