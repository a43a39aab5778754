// Parameters, as Argo CD's Go code spells and merges them.
import { hasFields, isRecord } from '../../../../support/collections.ts';
import type { Parameters } from '../../sets/go-templates.ts';

export const normalized = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/gu, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');

/** Go's %v, to which every number of a JSON value is a float. */
function printed(value: unknown): string {
  if (value === null) return '<nil>';
  if (typeof value !== 'number' || value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e6))
    return String(value);
  return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
}

const leavesOf = (value: unknown, path: string[]): [string, string][] =>
  hasFields(value)
    ? Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...path, key]))
    : [[path.join('.'), printed(value)]];

/** With keys such as a.b and a.0. */
export const flattened = (parameters: Parameters): Record<string, string> =>
  Object.fromEntries(leavesOf(parameters, []));

/** Maps merge. Any other value of `later` wins. */
export function overridden(earlier: Parameters, later: Parameters): Parameters {
  const changes = Object.entries(later).map(([key, value]) => {
    const old = earlier[key];
    return [key, isRecord(old) && isRecord(value) ? overridden(old, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(changes) };
}
