// Lines of fields. A parser gives them as a tree; an entry keeps one number per value, depth first.
import type { LineTree } from '../parse/line-tree.ts';
import { hasFields } from '../support/collections.ts';
import { parseFieldPath, type PathStep } from '../support/field-path.ts';
import { changeAt, type Location, type Origin } from './origin.ts';
import type { Entry } from './snapshot.ts';

/** A value that the file does not hold, such as a default, takes its parent's line. */
export function originOf(object: object, file: string, root: LineTree): Origin {
  const offsets: number[] = [];
  const visit = (value: unknown, tree: LineTree | undefined, parentLine: number): void => {
    const line = tree?.line ?? parentLine;
    offsets.push(line - root.line);
    const children = tree?.children;
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, children?.get(String(index)), line));
    else if (hasFields(value)) for (const key in value) visit(value[key], children?.get(key), line);
  };
  visit(object, root, root.line);
  return { file, line: root.line, offsets };
}

function sizeOf(value: unknown): number {
  let size = 1;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else if (hasFields(value)) for (const key in value) size += sizeOf(value[key]);
  return size;
}

// An object with thousands of findings must not be walked once for each.
const farPositions = new WeakMap<object, Map<string, number>>();
const FAR = 1000;

function positionsIn(parent: Record<string, unknown>): Map<string, number> {
  const positions = new Map<string, number>();
  let position = 1;
  for (const key of Object.keys(parent)) {
    positions.set(key, position);
    position += sizeOf(parent[key]);
  }
  farPositions.set(parent, positions);
  return positions;
}

/** How many values lie between a map or list and one of its fields. */
function distanceTo(wanted: string, parent: Record<string, unknown>): number {
  const known = farPositions.get(parent)?.get(wanted);
  if (known) return known;
  let position = 1;
  for (const key of Object.keys(parent)) {
    if (key === wanted) break;
    position += sizeOf(parent[key]);
    if (position > FAR) return positionsIn(parent).get(wanted) ?? 0;
  }
  return position;
}

/** The index in `offsets` of a field or, if it is absent, of the nearest field that would hold it. */
function positionOf(object: object, steps: readonly PathStep[]): number {
  let value: unknown = object;
  let position = 0;
  for (const step of steps) {
    if (!hasFields(value) || !Object.hasOwn(value, step)) break;
    position += distanceTo(String(step), value);
    value = value[step];
  }
  return position;
}

export function locate({ object, origin, faults }: Entry, path = ''): Location | undefined {
  if (!origin) return undefined;
  const change = changeAt(origin, path);
  const { file, revision } = change ?? origin;
  const source = { file, ...(revision && { revision }) };
  if (change) return { ...source, line: change.line };
  const line = faults?.find((fault) => fault.path === path)?.line;
  return {
    ...source,
    line: line ?? origin.line + (origin.offsets[positionOf(object, parseFieldPath(path))] ?? 0),
  };
}

/** A copy of the entry in another namespace, or in none, whose fields keep their lines. */
export function inNamespace(entry: Entry, namespace: string | undefined): Entry {
  const { namespace: previous, ...rest } = entry.object.metadata;
  if (namespace === previous) return entry;
  const object = { ...entry.object, metadata: namespace ? { ...entry.object.metadata, namespace } : rest };
  if (!entry.origin || (namespace && previous !== undefined)) return { ...entry, object };

  // The field was added or taken out, and so is its offset. An added one stands on the line of `metadata`.
  const { offsets } = entry.origin;
  const position = positionOf(namespace ? object : entry.object, ['metadata', 'namespace']);
  const shifted = namespace
    ? offsets.toSpliced(position, 0, offsets[positionOf(object, ['metadata'])] ?? 0)
    : offsets.toSpliced(position, 1);
  return { ...entry, object, origin: { ...entry.origin, offsets: shifted } };
}
