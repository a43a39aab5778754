// HelmReleases whose charts come from a server on loopback, and the same from local copies.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { dump } from 'js-yaml';
import { locateProgram } from '../programs.ts';
import { compare, type Figure } from './measure.ts';
import { range } from './workload.ts';

export interface FetchFigures {
  figures: Record<'warm cache' | 'local copies', Figure>;
  /** The archives that the first run asked for, and all requests of the later ones. */
  downloads: number;
  laterRequests: number;
}

function releasesFrom(url: string, charts: string[], count: number): string {
  const metadata = (name: string): object => ({ name, namespace: 'shop' });
  const sourceRef = { kind: 'HelmRepository', name: 'vendor' };
  const releases = range(count).map((index) => ({
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: metadata(`release-${index}`),
    spec: {
      interval: '10m',
      chart: { spec: { chart: charts[index % charts.length], version: '0.1.0', sourceRef } },
      values: { replicaCount: 1 + index },
    },
  }));
  const source = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'HelmRepository',
    metadata: metadata('vendor'),
    spec: { url },
  };
  return [source, ...releases].map((object) => dump(object)).join('---\n');
}

/** `ours` makes a command line of kube-certify. The charts are those of `helm create`. */
export async function fetchedCharts(
  folder: string,
  ours: (...args: string[]) => string[],
  { releases = 50, charts = 10, rounds = 5 } = {},
): Promise<FetchFigures> {
  const [program, site] = [locateProgram('helm'), join(folder, 'site')];
  const helm = (...args: string[]): unknown =>
    execFileSync(program, args, { cwd: site, env: { HOME: folder }, stdio: 'ignore' });
  const names = range(charts).map((index) => `chart-${index}`);
  mkdirSync(site);
  for (const name of names) helm('create', name);
  helm('package', ...names);
  helm('repo', 'index', '.');

  const requests: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    response.end(readFileSync(join(site, basename(url))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    writeFileSync(
      join(folder, 'releases.yaml'),
      releasesFrom(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, names, releases),
    );
    writeFileSync(
      join(folder, 'copies.yaml'),
      dump({ charts: names.map((name) => ({ name, path: join(site, name) })) }),
    );
    const run = (...args: string[]): string[] => [
      'env',
      `PATH=${dirname(program)}`,
      ...ours('run', '--from', 'releases.yaml', ...args),
    ];
    await compare({ cold: run('--fetch') }, 1, folder);
    const downloads = requests.splice(0).filter((path) => path.endsWith('.tgz')).length;
    const figures = await compare(
      { 'warm cache': run('--fetch'), 'local copies': run('--config', 'copies.yaml') },
      rounds,
      folder,
    );
    return { figures, downloads, laterRequests: requests.length };
  } finally {
    server.close();
  }
}
