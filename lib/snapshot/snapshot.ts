// What a snapshot holds. docs/audit.md describes its file.
import { createHash, hash } from 'node:crypto';
import { type KubeObject, type ResourceType, typeKeyOf } from '../kubernetes/api/objects.ts';
import { compareText } from '../support/collections.ts';
import type { Location, Origin } from './origin.ts';
import type { Unit } from './units.ts';
import type { Cause, Unseen } from './unseen.ts';

export interface Problem {
  /** An error is input that could not be judged, and keeps the run from being certified. */
  severity: 'error' | 'warning';
  message: string;
  location?: Location;
  unit?: string;
}

/** A field whose value had the wrong JSON type. */
export interface TypeFault {
  path: string;
  message: string;
  /** The value was taken out. Otherwise it was a number or boolean, and stays as text. */
  dropped: boolean;
  /** No wrong type, but a fault in a ConfigMap's or Secret's data, noted before redaction took the data out. */
  inData?: true;
  /** From files. A field that was taken out has no place among its origin's offsets. */
  line?: number;
}

export interface Entry {
  object: KubeObject;
  origin?: Origin;
  faults?: TypeFault[];
  /** For a ConfigMap: the paths at which the redactor found a credential. Snapshots of format 1 lack it. */
  credentials?: string[];
  /** For a ConfigMap: the names of its keys. Absent if the snapshot did not record them. */
  keys?: { data: string[]; binaryData: string[] };
  /** Tells apart entries of one unit that declare one object with different content, which redaction may hide. */
  variant?: number;
  /** The paths of the keys that its text has twice. */
  repeatedKeys?: string[];
  /** The images of its containers that another tool, such as Skaffold, builds and replaces. */
  builtImages?: string[];
  /** For a ConfigMap: the label keys that each entry of its data names. Absent if the snapshot did not record them. */
  labelKeys?: Record<string, string[]>;
  /** For an object that --against read from a cluster: its installer uses server-side apply. */
  appliedOnServer?: true;
  /** In a declared object, the paths of required fields that it lacked and that got their zero value. */
  filled?: string[];
  /** The name of its unit. Absent for a loose object, and for one from a cluster. */
  unit?: string;
  /**
   * Something that checks consult and that is no Kubernetes object under test: a CRD from --crds, a bundle's metadata,
   * a catalog's blob, a registry's answer. Only `Store.facts` returns it.
   */
  fact?: true;
  /** For an installer that the source followed: the units that it deploys, and why any of it could not be rendered. */
  installs?: {
    units: string[];
    unseen?: string;
    cause?: Cause;
    /** What the config could supply: the names of variables, and the URLs of sources. */
    lacks?: { variables?: string[]; sources?: string[] };
  };
}

/** A kind that the cluster serves and can list. */
export interface ServedType extends Omit<ResourceType, 'shape'> {
  version: string;
}

/** One list call. */
export interface Read {
  type: string;
  /** Absent for a list across the cluster. */
  namespace?: string;
  labelSelector?: string;
  metadataOnly?: boolean;
  /** Why it failed. None of a failed list's objects are kept. */
  error?: string;
}

/** What was asked of a cluster, so that a later run can tell "none" from "not seen". */
export interface ClusterReads {
  served: ServedType[];
  /** API groups whose discovery failed. */
  unavailable: { group: string; error: string }[];
  reads: Read[];
}

/** The right to list one kind, in a namespace or without one across the cluster. */
export interface ListRight {
  type: ResourceType;
  namespace?: string;
}

/** What only a cluster can tell about the rights that a run needs. */
export interface Survey extends ClusterReads {
  /** The kinds that own objects under test. */
  owners: ListRight[];
}

export type Source =
  | {
      type: 'cluster';
      context: string;
      server: string;
      serverVersion?: string;
      impersonating?: string;
      clusterUid?: string;
      user?: string;
      /** It is the last reading of a run with --wait. */
      waited?: true;
    }
  | {
      type: 'files';
      inputs?: string[];
      files: string[];
      skipped: { file: string; reason: string }[];
      excluded?: string[];
      /** Paths that are out of scope because nothing deploys them, such as fixtures. */
      notDeployed?: { path: string; files: number; reason: string }[];
      repositoryPrefix?: string;
    };

export interface SnapshotHeader {
  takenAt: string;
  source: Source;
  /** The namespaces that it was taken for. Empty means all. */
  namespaces: string[];
  /** Absent for files, which are whole by definition. */
  coverage?: ClusterReads;
  problems: Problem[];
  units?: Unit[];
  /** What would start pods and is not among the entries, such as a manifest that no renderer used. */
  unseen?: Unseen[];
}

export interface StoredHeader {
  format: number;
  header: SnapshotHeader;
}

export interface Snapshot {
  header: SnapshotHeader;
  entries: Entry[];
  digest: string;
  /** If it was read in an earlier format: the header that the digest covers, and that it is saved with again. */
  stored?: StoredHeader;
}

/** An entry with the hash of its JSON, taken as it arrives so that hashing overlaps with waiting for the server. */
export interface HashedEntry {
  entry: Entry;
  hash: string;
}

export const hashOf = (json: string): string => hash('sha256', json);

export const hashed = (entry: Entry): HashedEntry => ({ entry, hash: hashOf(JSON.stringify(entry)) });

export function digestOf(header: SnapshotHeader, entryHashes: Iterable<string>): string {
  const digest = createHash('sha256').update(hashOf(JSON.stringify(header)));
  for (const entryHash of entryHashes) digest.update(entryHash);
  return `sha256:${digest.digest('hex')}`;
}

/** Puts the entries into the one order that every view and report inherits. */
export function assembleSnapshot(header: SnapshotHeader, entries: HashedEntry[]): Snapshot {
  const sorted = entries
    .map((item) => ({ item, type: typeKeyOf(item.entry.object), metadata: item.entry.object.metadata }))
    .sort(
      (a, b) =>
        compareText(a.type, b.type) ||
        compareText(a.metadata.namespace, b.metadata.namespace) ||
        compareText(a.metadata.name, b.metadata.name),
    )
    .map(({ item }) => item);
  return {
    header,
    entries: sorted.map(({ entry }) => entry),
    digest: digestOf(
      header,
      sorted.map((item) => item.hash),
    ),
  };
}
