// What the author of an unknown field probably meant: another spelling, or another level.
import leven from 'leven';
import { isRecord } from '../../support/collections.ts';
import type { PathStep } from '../../support/field-path.ts';
import { listed, quoted } from '../../support/text.ts';
import { type Fault, pathOf } from './faults.ts';

/** The fields that a map may have, from Kubernetes' types or from a CRD. */
export interface Outline {
  names(): string[];
  /** The outline of a field that is a map with known fields, or a list of such. */
  inner(name: string): { outline: Outline; isList: boolean } | undefined;
}

/** A map on the way to a field. */
export interface FieldLevel {
  steps: PathStep[];
  value: Record<string, unknown>;
  outline: Outline;
}

export interface UnknownField extends Fault {
  /** Where the value probably belongs. */
  meant?: PathStep[];
  /** The field's right name, if just one is likely. */
  spelling?: string;
}

const plain = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

/** The nearest of the names, if they are near enough. */
function spellingsOf(name: string, names: string[]): { names: string[]; distance: number } {
  const distances = names.map((other) => leven(plain(name), plain(other), { maxDistance: 5 }));
  const distance = Math.min(...distances);
  const isNear = distance <= Math.min(3, Math.max(1, Math.round(name.length / 3)));
  return { names: isNear ? names.filter((_, index) => distances[index] === distance) : [], distance };
}

const MOST_LEVELS_DOWN = 3;

/** The places below a level that have a field of this name, nearest first, and those that the object has before others. */
function placesBelow(name: string, level: FieldLevel): PathStep[][] {
  let tier = [{ ...level, value: level.value as unknown }];
  for (let depth = 0; depth < MOST_LEVELS_DOWN; depth++) {
    tier = tier.flatMap(({ steps, value, outline }) =>
      outline.names().flatMap((key) => {
        const inner = key === 'status' ? undefined : outline.inner(key);
        if (!inner) return [];
        const field = isRecord(value) ? value[key] : undefined;
        const index = inner.isList ? [Array.isArray(field) ? Math.max(0, field.length - 1) : 0] : [];
        return {
          steps: [...steps, key, ...index],
          value: Array.isArray(field) ? field.at(-1) : field,
          outline: inner.outline,
        };
      }),
    );
    const fitting = tier.filter(({ outline }) => outline.names().includes(name));
    const written = fitting.filter(({ value }) => isRecord(value) && !Object.hasOwn(value, name));
    const places = written.length > 0 ? written : fitting.filter(({ value }) => value === undefined && depth === 0);
    if (places.length > 0) return places.map(({ steps }) => [...steps, name]);
  }
  return [];
}

const placesAbove = (name: string, above: FieldLevel[]): PathStep[][] =>
  above
    .filter(({ value, outline }) => outline.names().includes(name) && !Object.hasOwn(value, name))
    .slice(-1)
    .map(({ steps }) => [...steps, name]);

/** `above` holds the maps around `level`, outermost first. */
export function unknownField(name: string, level: FieldLevel, above: FieldLevel[]): UnknownField {
  const path = pathOf([...level.steps, name]);
  const problem = `${quoted(name)} is no field of ${pathOf(level.steps) || 'this kind'}.`;
  const absent = level.outline.names().filter((other) => !Object.hasOwn(level.value, other));
  const spellings = spellingsOf(name, absent);
  const below = spellings.distance === 0 ? [] : placesBelow(name, level);
  const places = below.length > 0 || spellings.distance === 0 ? below : placesAbove(name, above);
  const [spelling, rival] = spellings.names;
  const elsewhere = listed(
    places.map((place) => pathOf(place.slice(0, -1)) || 'the top level'),
    'or',
    3,
  );

  if (spelling === undefined || (places.length > 0 && spellings.distance > 1))
    return { path, reason: elsewhere ? `${problem} It belongs in ${elsewhere}.` : problem, meant: places[0] };
  const question = `Did you mean ${listed(spellings.names.map(quoted), 'or')}${elsewhere && `, or does it belong in ${elsewhere}`}?`;
  const isOnlyOne = rival === undefined && places.length === 0;
  return {
    path,
    reason: `${problem} ${question}`,
    meant: [...level.steps, spelling],
    spelling: isOnlyOne ? spelling : undefined,
  };
}
