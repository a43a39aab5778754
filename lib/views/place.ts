import type { KubeObject } from '../kubernetes/api/objects.ts';
import type { Location } from '../snapshot/origin.ts';

export type Fields = Record<string, string[]>;

/** Workloads that come from one source: a template and its older revisions, or a custom resource and what it made. */
export interface CommonSource {
  source: KubeObject;
  /** Of those with the same fault, the lowest rank reports it. */
  rank: number;
}

/** What the evaluation must know about a place in a pod that is more, or less, than its object's one template. */
export interface PodContext {
  /** The field's path in the pod. */
  field: string;
  /** "open" is a whole container, or a map or list to which a controller adds. */
  written: 'yes' | 'no' | 'open';
  /** A controller completes it, so what it omits is no fault. */
  isPartial: boolean;
  /** What its controller made of it is in the snapshot, and shows whether an omission was filled in. */
  hasOffspring: boolean;
  commonSource?: CommonSource;
  /** The name of the older revision that has the field. */
  revision?: string;
}

/** What a result is about. Workloads and containers make their own with `at`. */
export interface Place {
  /** The object that a person edits. */
  subject: KubeObject;
  container?: string;
  /** The field at fault, such as spec.replicas. It gives the finding its line. */
  path?: string;
  fields?: Fields;
  /**
   * Tells this finding from the check's others on the same subject and container, where the path without its indexes
   * does not: a capability's name, a port. It enters the fingerprint, so it must not hold a position or a pod's name.
   */
  key?: string;
  /** The part of the subject that holds the container, such as one deployment of a CSV. It enters the fingerprint. */
  within?: string;
  /** Gives the finding its file and line where the subject only groups what is at fault, as a Namespace does. */
  writtenIn?: KubeObject;
  /** The subject is of the earlier state, and the change removes it. */
  removed?: { unit?: string; location?: Location };
  pod?: PodContext;
}
