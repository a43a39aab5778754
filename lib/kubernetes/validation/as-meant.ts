// One slip gives one finding: a misspelt `image` is an unknown field, and not also a missing one.
import { hasFields } from '../../support/collections.ts';
import { parseFieldPath, type PathStep } from '../../support/field-path.ts';
import { type Fault, valueBelow } from './faults.ts';
import type { UnknownField } from './unknown-fields.ts';

export interface Objections {
  unknown: UnknownField[];
  faults: Fault[];
}

/** Takes a field out of an object, and returns its value. */
export function takeOut(object: unknown, steps: PathStep[]): unknown {
  const name = steps.at(-1) ?? '';
  const parent = valueBelow(object, steps.slice(0, -1));
  if (!hasFields(parent)) return undefined;
  const value = parent[name];
  Reflect.deleteProperty(parent, name);
  return value;
}

function putIn(parent: unknown, [step, ...rest]: PathStep[], value: unknown): void {
  if (!hasFields(parent) || step === undefined) return;
  parent[step] ??= rest.length === 0 ? value : typeof rest[0] === 'number' ? [] : {};
  putIn(parent[step], rest, value);
}

/** Leaves out the faults that would go once the unknown fields stood where they were meant. `base` leads to `object`. */
export function judgeAsMeant<Value>(object: Value, base: PathStep[], judge: (object: Value) => Objections): Objections {
  const verdict = judge(object);
  const { unknown, faults } = verdict;
  if (faults.length === 0 || !unknown.some(({ meant }) => meant)) return verdict;
  const repaired = structuredClone(object);
  for (const { path, meant } of unknown)
    if (meant) putIn(repaired, meant.slice(base.length), takeOut(repaired, parseFieldPath(path).slice(base.length)));
  const lasting = new Set(judge(repaired).faults.map(({ path }) => path));
  return { unknown, faults: faults.filter(({ path }) => lasting.has(path)) };
}
