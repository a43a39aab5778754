// What the groups of functions share.
import { Optional } from '@marcbachmann/cel-js';
import { Duration, UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { fail, spend } from '../evaluation.ts';
import { UNORDERED } from '../values.ts';

export interface Library {
  types?: Record<string, new (...args: never[]) => Opaque>;
  /** By signature. "sets_contains" is the function that expressions call as sets.contains. */
  functions: Record<string, (...args: never[]) => unknown>;
}

/** A value of one of Kubernetes' own types, such as a quantity. */
export abstract class Opaque {
  /** The same for values that are equal. */
  abstract get identity(): string | bigint;
}

const isNumber = (value: unknown): value is number | bigint | UnsignedInt =>
  typeof value === 'number' || typeof value === 'bigint' || value instanceof UnsignedInt;

function sameOrderedType(a: unknown, b: unknown): boolean {
  if (isNumber(a)) return isNumber(b);
  if (typeof a === 'string' || typeof a === 'boolean') return typeof a === typeof b;
  return [Date, Duration].some((type) => a instanceof type && b instanceof type);
}

export function compare(a: unknown, b: unknown): number {
  if (a instanceof Uint8Array && b instanceof Uint8Array) return Buffer.compare(a, b);
  if (!sameOrderedType(a, b)) fail('no such overload: these values have no order');
  return (a as number) < (b as number) ? -1 : (a as number) > (b as number) ? 1 : 0;
}

export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a === 'string') return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    return a.every((item, i) => isEqual(item, b[i]) || (UNORDERED.has(a) && (spend(b.length), includes(b, item))));
  }
  if (a instanceof Map)
    return b instanceof Map && a.size === b.size && [...a].every(([key, value]) => isEqual(value, b.get(key)));
  if (a instanceof Optional) return b instanceof Optional && isEqual(a.orValue(undefined), b.orValue(undefined));
  if (a instanceof Opaque) return b instanceof Opaque && a.constructor === b.constructor && a.identity === b.identity;
  if (a instanceof Uint8Array) return b instanceof Uint8Array && compare(a, b) === 0;
  return sameOrderedType(a, b) && ![a, b].some(Number.isNaN) && compare(a, b) === 0;
}

export const includes = (list: unknown[], value: unknown): boolean => list.some((item) => isEqual(item, value));

/** The methods of a type whose values have an order. */
export const comparisonsOf = <Value>(type: string, order: (a: Value, b: Value) => number): Library['functions'] => ({
  [`${type}.compareTo(${type}): int`]: (a: Value, b: Value) => BigInt(order(a, b)),
  [`${type}.isGreaterThan(${type}): bool`]: (a: Value, b: Value) => order(a, b) > 0,
  [`${type}.isLessThan(${type}): bool`]: (a: Value, b: Value) => order(a, b) < 0,
});
