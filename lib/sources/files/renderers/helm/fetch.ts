// Charts from a repository or a registry. Helm fetches them, and only with --fetch-charts.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { getOrCreate } from '../../../../support/collections.ts';
import type { Context } from '../../context.ts';
import { asRenderFailure, RenderFailure } from '../../render.ts';

export interface RemoteChart {
  /** An http, https or oci URL. */
  repository: string;
  name: string;
  /** A version or a range. Without one, the newest. */
  version?: string;
}

export const isFetchable = (repository: string): boolean => /^(https?|oci):\/\//.test(repository);

/** A registry on a loopback address speaks plain HTTP. */
const isOnLoopback = (repository: string): boolean =>
  /^oci:\/\/(localhost|127(\.\d+){3}|\[::1\])[:/]/.test(`${repository}/`);

async function pull({ repository, name, version }: RemoteChart, { runner }: Context): Promise<string> {
  const [cwd, folder] = [runner.newFolder(), runner.newFolder()];
  const chart = repository.startsWith('oci:')
    ? ['--', `${repository.replace(/\/+$/, '')}/${name}`]
    : [`--repo=${repository}`, '--', name];
  const flags = ['--untar', `--untardir=${folder}`, ...(version ? [`--version=${version}`] : [])];
  if (repository.startsWith('oci:') && isOnLoopback(repository)) flags.push('--plain-http');
  try {
    await runner.run([['helm', 'pull', ...flags, ...chart]], { cwd });
  } catch (error) {
    const failure = asRenderFailure(error);
    throw failure.details
      ? new RenderFailure(`Helm could not fetch the chart ${name}`, { cause: 'fetch-failed', details: failure.details })
      : failure;
  }
  const unpacked = readdirSync(folder).find((child) => readdirSync(join(folder, child)).includes('Chart.yaml'));
  return join(folder, unpacked ?? '');
}

/** The folder that holds it until the run ends. */
export const fetchChart = (chart: RemoteChart, context: Context): Promise<string> =>
  getOrCreate(context.fetched, JSON.stringify(chart), () => pull(chart, context));
