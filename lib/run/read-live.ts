// Reads what a plan needs from a cluster.
import type { Certification } from '../evaluate/certify.ts';
import { needsOfPlan } from '../evaluate/plan.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { type ClusterOptions, readCluster } from '../sources/cluster/read-cluster.ts';

export interface LiveOptions extends ClusterOptions {
  /** For how many milliseconds to read again while something is in progress. */
  wait?: number;
}

export const readLive = ({ plan, config }: Certification, options: LiveOptions): Promise<Snapshot> =>
  readCluster(needsOfPlan(plan), config, options);
