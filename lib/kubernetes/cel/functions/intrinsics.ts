// The calls that translate.ts writes. No user's expression can name them.
import { Optional } from '@marcbachmann/cel-js';
import { fail, meet, spend, spendOn } from '../evaluation.ts';
import { Unknown } from '../unknown.ts';
import { compare, includes, isEqual } from './library.ts';

interface Intrinsic {
  /** Absent if it gives the type of its first operand. */
  type?: string;
  apply(first: never, second: never): unknown;
}

function itemsOf(range: unknown, costOfEach: bigint): unknown[] {
  const items = range instanceof Map ? [...range.keys()] : range;
  if (!Array.isArray(items)) return fail('only a list or a map can be iterated over');
  spend(items.length * Number(costOfEach));
  return items;
}

function pairsOf(range: unknown, costOfEach: bigint): unknown[] {
  const items = itemsOf(range, costOfEach);
  if (!(range instanceof Map)) return items.map((item, index) => [BigInt(index), item]);
  // A value is read only when the loop comes to it, so that an unknown one further on does not stop it.
  return items.map((key) => Object.defineProperty([key], 1, { get: () => range.get(key) }));
}

function mapOf(entries: [key: unknown, value: unknown, isOptional?: boolean][]): Map<unknown, unknown> {
  const map = new Map();
  for (const [key, given, isOptional] of entries) {
    const value = isOptional && given instanceof Optional ? given.orValue(undefined) : given;
    if (value !== undefined) map.set(key, value);
  }
  return map;
}

function merged(maps: unknown[]): Map<unknown, unknown> {
  const entries = maps.flatMap((map) => (map instanceof Map ? [...map] : fail('a map was expected')));
  const map = new Map(entries);
  return map.size === entries.length ? map : fail('insert failed: a key already exists');
}

function has(holder: unknown, field: string): boolean {
  const value: unknown = holder instanceof Optional ? holder.orValue(undefined) : holder;
  return value instanceof Map && value.has(field);
}

function isIn(value: unknown, collection: unknown): boolean {
  if (collection instanceof Map) return collection.has(value);
  return Array.isArray(collection) ? includes(collection, value) : fail('"in" needs a list or a map');
}

export const INTRINSICS: Record<string, Intrinsic> = {
  _items: { type: 'dyn', apply: itemsOf },
  _pairs: { type: 'dyn', apply: pairsOf },
  _map: { type: 'dyn', apply: mapOf },
  _merge: { type: 'dyn', apply: merged },
  _has: { type: 'bool', apply: has },
  _equal: { type: 'bool', apply: isEqual },
  _in: { type: 'bool', apply: isIn },
  // Kubernetes lets or() and orValue() pass over a receiver that is not optional, and published policies rely on it.
  _optional: { type: 'dyn', apply: (value: unknown) => (value instanceof Optional ? value : Optional.of(value)) },
  _sized: { apply: (value: unknown) => (spendOn(value), value) },
  // Counting or comparing a text goes through it.
  _scanned: { apply: (value: unknown) => (typeof value === 'string' && spendOn(value), value) },
  _sortByKeys: {
    type: 'dyn',
    apply: (pairs: [unknown, unknown][]) => pairs.toSorted((a, b) => compare(a[1], b[1])).map(([item]) => item),
  },
  _lacking: {
    type: 'dyn',
    apply: (_: unknown, what: string) => meet(new Unknown(`${what}, which kube-certify does not have`)),
  },
};
