// Field paths as reports show them: spec.containers[0].image, metadata.labels["example.com/tier"].
import { hasFields, isRecord, remembered } from './collections.ts';

export type PathStep = string | number;

/** Appends keys and indexes to a path. */
export function fieldPath(base: string, ...steps: PathStep[]): string {
  return steps.reduce<string>((path, step) => {
    if (typeof step === 'number' || !/^[A-Za-z_][\w-]*$/.test(step)) return `${path}[${JSON.stringify(step)}]`;
    return path ? `${path}.${step}` : step;
  }, base);
}

/** Joins two paths, either of which may be empty. */
export const joinPaths = (base: string, rest: string): string =>
  base && rest && !rest.startsWith('[') ? `${base}.${rest}` : base + rest;

// The same paths come up in object after object.
const stepsOf = remembered((path) =>
  [...path.matchAll(/\[(\d+|"(?:[^"\\]|\\.)*")\]|[^.[]+/g)].map(([plain, bracketed]) =>
    bracketed ? (JSON.parse(bracketed) as PathStep) : plain,
  ),
);

export const parseFieldPath = (path: string): PathStep[] => stepsOf(path).slice();

export const isWithin = (path: string, base: string): boolean =>
  path === base || path.startsWith(`${base}.`) || path.startsWith(`${base}[`);

/** Reads a nested field of a value whose shape is not known. */
export function valueAt(value: unknown, ...keys: string[]): unknown {
  for (const key of keys) value = isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** As `valueAt`, through lists too. */
export const valueAtSteps = (value: unknown, steps: readonly PathStep[]): unknown =>
  steps.reduce((inner, step) => (hasFields(inner) && Object.hasOwn(inner, step) ? inner[step] : undefined), value);

/** A copy with another value at the path. */
export function replacedAt(value: unknown, [step, ...rest]: PathStep[], replace: (old: unknown) => unknown): unknown {
  if (step === undefined) return replace(value);
  if (Array.isArray(value)) return value.with(Number(step), replacedAt(value[Number(step)], rest, replace));
  return isRecord(value) ? { ...value, [step]: replacedAt(value[step], rest, replace) } : value;
}
