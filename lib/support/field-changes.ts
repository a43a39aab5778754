// The fields in which two values differ.
import { isDeepStrictEqual } from 'node:util';
import { groupBy, hasFields, isRecord, unique } from './collections.ts';
import { fieldPath, type PathStep, valueAt } from './field-path.ts';

/** One of the values is absent if the field was added or removed. */
export interface FieldChange {
  path: string;
  /** The path with the names of list items in place of their positions, if that is another. */
  label?: string;
  before?: unknown;
  after?: unknown;
}

/** For each later item, the position of its earlier self: an equal one, or else the next that has its name or none. */
function matchItems(before: unknown[], after: unknown[]): (number | undefined)[] {
  const matches: (number | undefined)[] = after.map(() => undefined);
  const free = new Set(before.keys());
  for (const keyOf of [(item: unknown) => JSON.stringify(item), (item: unknown) => valueAt(item, 'name')]) {
    const byKey = groupBy([...free].reverse(), (position) => keyOf(before[position]));
    after.forEach((item, index) => {
      matches[index] ??= byKey.get(keyOf(item))?.pop();
      free.delete(matches[index] ?? -1);
    });
  }
  return matches;
}

type Whereabouts = Pick<FieldChange, 'path' | 'label'>;

function inside({ path, label }: Whereabouts, step: PathStep, name?: unknown): Whereabouts {
  const named = typeof name === 'string' ? `${label ?? path}[${name}]` : label && fieldPath(label, step);
  return { path: fieldPath(path, step), ...(named && { label: named }) };
}

function* listChanges(before: unknown[], after: unknown[], place: Whereabouts): Generator<FieldChange> {
  const matches = matchItems(before, after);
  const order = matches.filter((position) => position !== undefined);
  if (order.some((position, index) => position < (order[index - 1] ?? -1))) return yield { ...place, before, after };
  const kept = new Set(order);
  for (const [position, item] of before.entries())
    if (!kept.has(position)) yield { ...inside(place, position, valueAt(item, 'name')), before: item };
  for (const [index, item] of after.entries())
    yield* fieldChanges(before[matches[index] ?? -1], item, inside(place, index, valueAt(item, 'name')));
}

/** A removed item of a list has its earlier position, and all else its later one. A list in a new order is one change. */
export function* fieldChanges(
  before: unknown,
  after: unknown,
  place: Whereabouts = { path: '' },
): Generator<FieldChange> {
  if (before === after || (hasFields(before) && isDeepStrictEqual(before, after))) return;
  if (Array.isArray(before) && Array.isArray(after)) yield* listChanges(before, after, place);
  else if (isRecord(before) && isRecord(after))
    for (const key of unique([...Object.keys(after), ...Object.keys(before)]))
      yield* fieldChanges(valueAt(before, key), valueAt(after, key), inside(place, key));
  else yield { ...place, before, after };
}
