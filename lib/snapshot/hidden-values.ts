// Tells whether a redacted value changed. While two states are read, each such value gets a digest under a random key.
// Neither the key nor the digests enter a snapshot: of each value it learns only whether it is the same as before.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createHmac, randomBytes } from 'node:crypto';
import type { KubeObject } from '../kubernetes/api/objects.ts';
import { hasFields, isRecord, unique } from '../support/collections.ts';
import { fieldPath, parseFieldPath, valueAt } from '../support/field-path.ts';
import { REDACTED } from './credentials.ts';
import type { Entry } from './snapshot.ts';

export interface WatchedEntry extends Entry {
  /** By path. Absent if the entry comes from a snapshot. */
  digests?: Record<string, string>;
}

/** The paths of the redacted values of an object and of the one that it replaces. */
export interface HiddenValues {
  before?: string[];
  after?: string[];
  /** Those of `after` that differ. */
  changed?: string[];
  /** One side came from a snapshot, which does not hold them. */
  uncompared?: string[];
}

/** Follows the stand-in for a value that differs from the earlier one. */
export const CHANGED = ' (changed)';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

// A snapshot leaves these out of a CRD's schema for their size.
const PROSE = new Set(['description', 'example']);
const ORDINARY = { enumerable: true, writable: true, configurable: true };

const keys = new AsyncLocalStorage<Buffer>();

export const watchingHiddenValues = <Value>(read: () => Value): Value => keys.run(randomBytes(32), read);

/** The server folds a Secret's stringData into its data. */
function asStored(object: KubeObject): KubeObject {
  const copy: KubeObject & { data?: unknown; stringData?: unknown } = structuredClone(object);
  if (copy.kind !== 'Secret' || !isRecord(copy.stringData)) return copy;
  const { stringData, data, ...rest } = copy;
  const encoded = Object.entries(stringData).map(([key, text]) => [key, Buffer.from(String(text)).toString('base64')]);
  return { ...rest, data: { ...(isRecord(data) && data), ...Object.fromEntries(encoded) } } as KubeObject;
}

/** `place` names a list's item by its name, so that it may move. */
function* hiddenIn(written: unknown, kept: unknown, path = '', place = ''): Generator<[string, string]> {
  if (written === kept) return;
  if (!hasFields(written) || (kept !== undefined && !hasFields(kept))) {
    yield [path, JSON.stringify([place, written])];
    return;
  }
  const isList = Array.isArray(written);
  for (const [key, value] of Object.entries(written)) {
    if (key === LAST_APPLIED || (PROSE.has(key) && path.includes('.openAPIV3Schema'))) continue;
    const label = isList ? valueAt(value, 'name') : key;
    yield* hiddenIn(value, kept?.[key], fieldPath(path, isList ? Number(key) : key), `${place}/${String(label)}`);
  }
}

/** Call it before the object is redacted, and what it returns afterwards. */
export function watchHiddenValues(object: KubeObject): ((entry: WatchedEntry) => void) | undefined {
  const key = keys.getStore();
  if (!key) return undefined;
  const written = asStored(object);
  return (entry) => {
    const digestOf = (text: string): string => createHmac('sha256', key).update(text).digest('base64');
    entry.digests = Object.fromEntries([...hiddenIn(written, object)].map(([path, text]) => [path, digestOf(text)]));
  };
}

function redactedIn(value: unknown, path = ''): string[] {
  if (!hasFields(value)) return typeof value === 'string' && value.includes(REDACTED) ? [path] : [];
  return Object.entries(value).flatMap(([key, inner]) =>
    redactedIn(inner, fieldPath(path, Array.isArray(value) ? Number(key) : key)),
  );
}

const pathsIn = ({ object, digests }: WatchedEntry): string[] =>
  digests
    ? Object.keys(digests)
    : [...redactedIn(object), ...(['ConfigMap', 'Secret'].includes(object.kind) ? ['data'] : [])];

export function compareHiddenValues(earlier: WatchedEntry, later: WatchedEntry): HiddenValues {
  const [before, after] = [pathsIn(earlier), pathsIn(later)];
  if (before.length + after.length === 0) return {};
  if (!earlier.digests || !later.digests) return { uncompared: unique([...before, ...after]) };
  const known = new Set(Object.values(earlier.digests));
  const changed = Object.entries(later.digests).flatMap(([path, digest]) => (known.has(digest) ? [] : path));
  return { before, after, changed };
}

/** A copy that has a text at each of the paths, which is the same as the earlier object's exactly if the value is. */
export function withStandIns(object: KubeObject, paths: string[] = [], changed: string[] = []): KubeObject {
  if (paths.length === 0) return object;
  const copy = JSON.parse(JSON.stringify(object)) as KubeObject;
  const differing = new Set(changed);
  for (const path of paths) {
    const steps = parseFieldPath(path);
    const set = (holder: Record<string, unknown>, [step = '', ...rest]: typeof steps): void => {
      const present = Object.hasOwn(holder, step) ? holder[step] : undefined;
      const text = (typeof present === 'string' ? present : REDACTED) + (differing.has(path) ? CHANGED : '');
      const inner = hasFields(present) ? present : {};
      // A key of a ConfigMap may be "__proto__".
      Object.defineProperty(holder, step, { value: rest.length > 0 ? inner : text, ...ORDINARY });
      if (rest.length > 0) set(inner, rest);
    };
    set(copy as never, steps);
  }
  return copy;
}
