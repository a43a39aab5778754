// What Kubernetes' statuses come to.
import type { KubeObject } from '../api/objects.ts';
import { isRecord } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';
import { shortened } from '../../support/text.ts';

export interface Health {
  /** A controller retries what is broken, and has given up on what has failed. */
  state: 'working' | 'in-progress' | 'broken' | 'failed';
  /** Whole sentences. */
  reason: string;
}

export interface StatusCondition {
  type?: unknown;
  status?: unknown;
  reason?: unknown;
  message?: unknown;
  observedGeneration?: unknown;
}

/** The status of a custom resource may hold anything. */
export function conditionsOf({ status }: KubeObject): StatusCondition[] {
  const conditions = valueAt(status, 'conditions');
  return Array.isArray(conditions) ? conditions.filter(isRecord) : [];
}

/** Some controllers write a boolean. */
export const conditionWith = (
  object: KubeObject,
  type: string,
  status: 'True' | 'False' | 'Unknown',
): StatusCondition | undefined =>
  conditionsOf(object).find((each) => each.type === type && String(each.status).toLowerCase() === status.toLowerCase());

/** Ends a sentence with Kubernetes' own words, if it has any. */
export function saying(start: string, ...words: unknown[]): string {
  const texts = words.flatMap((text) => (typeof text === 'string' && text.trim()) || []);
  return shortened([start, ...texts].join(': ').replace(/\s+/g, ' '), 600).replace(/[^.!?…]$/, '$&.');
}

/** Milliseconds since 1970, or 0. The client library types a timestamp as a Date, but a snapshot holds its text. */
export const timeOf = (timestamp: unknown): number => Date.parse(String(timestamp)) || 0;

/** Whether a status that names this generation is about an earlier spec. */
export const isBehind = ({ metadata: { generation = 0 } }: KubeObject, observed: unknown): boolean =>
  Number(observed ?? NaN) < generation;
