// Brings a snapshot of an earlier format up to date. Nothing else knows how those differ.
import type { SnapshotHeader } from './snapshot.ts';

// Format 2 added units, facts and unseen input. Format 3 added causes, a ConfigMap's keys and an earlier state.
export const FORMAT = 3;

/** Entries need no change: what an earlier format did not record is absent, and the checks that need it say so. */
export function upToDate(header: SnapshotHeader, format: number): SnapshotHeader {
  if (format === FORMAT || !header.unseen) return header;
  const unseen = header.unseen.map((entry) => ({
    ...entry,
    cause: entry.kind === 'HelmChart' ? ('not-fetched' as const) : ('unused-file' as const),
  }));
  return { ...header, unseen };
}
