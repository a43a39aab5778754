// Reads what a plan needs from a cluster.
import type { Certification } from '../evaluate/certify.ts';
import { needsOfPlan } from '../evaluate/plan.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { type ClusterOptions, openCluster } from '../sources/cluster/read-cluster.ts';
import { printable } from '../support/text.ts';
import { readUntilSettled } from './wait.ts';

export interface LiveOptions extends ClusterOptions {
  /** Told what the wait is for. */
  onNotice?: (notice: string) => void;
}

export async function readLive(certification: Certification, options: LiveOptions): Promise<Snapshot> {
  const read = await openCluster(needsOfPlan(certification.plan), certification.config, options);
  const { wait, context } = options;
  if (!wait) return read();
  return readUntilSettled(read, certification, wait, (line) => {
    options.onProgress?.('');
    // The lines of several contexts mingle.
    options.onNotice?.(printable(context ? `${context}: ${line}` : line));
  });
}
