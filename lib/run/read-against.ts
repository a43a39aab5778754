// Reads the state that --against names.
import { existsSync } from 'node:fs';
import { asApplied } from '../kubernetes/apply/as-applied.ts';
import { releasesFor } from '../kubernetes/api/releases.ts';
import { withEarlier } from '../snapshot/earlier.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import type { LiveObjects } from '../sources/cluster/named-objects.ts';
import type { ClusterOptions } from '../sources/cluster/read-cluster.ts';
import { type FileOptions, readFiles } from '../sources/files/read-files.ts';
import { UsageError } from '../support/errors.ts';

async function readState(
  against: string,
  later: Snapshot,
  options: FileOptions & ClusterOptions,
): Promise<LiveObjects> {
  if (against === 'cluster') {
    const { readNamedObjects } = await import('../sources/cluster/named-objects.ts');
    return readNamedObjects(
      later.entries.flatMap(({ object, fact }) => (fact ? [] : object)),
      options,
    );
  }
  if (against !== '-' && !existsSync(against))
    throw new UsageError(`Cannot read ${against}: it does not exist. --against takes files, a snapshot or "cluster".`);
  // The values are for both versions of a chart. What "helm get manifest" printed takes none.
  const isChart = /\.tgz$/.test(against) || existsSync(`${against}/Chart.yaml`);
  const snapshot = await readFiles({ ...options, from: [against], ...(!isChart && { values: [], set: [] }) });
  if (snapshot.entries.length === 0 && snapshot.header.problems.length === 0)
    throw new UsageError(
      `${against} holds no Kubernetes object, so there is nothing to compare with. Check --against.`,
    );
  return { snapshot, owned: new Map() };
}

export async function readAgainst(
  against: string,
  later: Snapshot,
  options: FileOptions & ClusterOptions,
): Promise<Snapshot> {
  const { snapshot, owned } = await readState(against, later, options);
  const { source } = snapshot.header;
  const releases = releasesFor(
    (source.type === 'cluster' && source.serverVersion) || options.config.kubernetes.version,
  );
  return withEarlier(later, snapshot, { against }, (live, declared, { object }) =>
    asApplied(live, declared, releases, owned.get(object)),
  );
}
