// JSON as CEL values. Maps are converted as they are read, since an expression reads little of an object.
import { isRecord } from '../../support/collections.ts';
import { meet, noteRead, type Trail } from './evaluation.ts';
import { type CelFields, OTHER_KEYS, Unknown } from './unknown.ts';

/** A whole number that is a double all the same, because its schema says so. */
export class Double {
  constructor(readonly value: number) {}
}

/** The lists that their schema calls a set or a map. They are equal in any order. */
export const UNORDERED = new WeakSet<readonly unknown[]>();

const isPlain = (value: unknown): value is CelFields =>
  isRecord(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** Map's own entries hold what has been converted so far. */
class InputMap extends Map<unknown, unknown> {
  readonly #fields: CelFields;
  readonly #trail?: Trail;
  #trails?: Map<string, Trail>;

  constructor(fields: CelFields, trail?: Trail) {
    super();
    this.#fields = fields;
    this.#trail = trail;
    Object.freeze(this);
  }

  /** The field as it was given, after noting that it was asked for. */
  #ask(key: unknown): unknown {
    if (typeof key !== 'string') return undefined;
    const trail = this.#trailOf(key);
    // Policies test the kind all the time, and it is never what to edit.
    if (trail && (key !== 'kind' || this.#trail?.parent)) noteRead(trail);
    return Object.hasOwn(this.#fields, key) ? this.#fields[key] : this.#fields[OTHER_KEYS];
  }

  #trailOf(step: string): Trail | undefined {
    if (!this.#trail) return undefined;
    let trail = (this.#trails ??= new Map()).get(step);
    if (!trail) this.#trails.set(step, (trail = { parent: this.#trail, step }));
    return trail;
  }

  #converted(key: string): unknown {
    let value = super.get(key);
    if (value === undefined) super.set(key, (value = celValue(this.#fields[key], this.#trailOf(key))));
    return value;
  }

  #names(): string[] {
    for (const field of [this.#fields[OTHER_KEYS], ...Object.values(this.#fields)])
      if (field instanceof Unknown && !field.isPresent) meet(field);
    return Object.keys(this.#fields);
  }

  override get(key: unknown): unknown {
    const field = this.#ask(key);
    if (field instanceof Unknown) meet(field);
    return field === undefined ? undefined : this.#converted(key as string);
  }

  override has(key: unknown): boolean {
    const field = this.#ask(key);
    if (field instanceof Unknown && !field.isPresent) meet(field);
    return field !== undefined;
  }

  override get size(): number {
    return this.#names().length;
  }

  override keys(): MapIterator<string> {
    return this.#names().values();
  }

  override [Symbol.iterator](): MapIterator<[string, unknown]> {
    return this.#names()
      .map((key): [string, unknown] => [key, this.get(key)])
      .values();
  }

  /** The library calls this only to guess a map's type from its first entry. With none, any type fits. */
  override entries(): MapIterator<[unknown, unknown]> {
    return [].values();
  }
}
// The library tells a map by its constructor.
InputMap.prototype.constructor = Map;

function listOf(items: unknown[], trail?: Trail): readonly unknown[] {
  const list = items.map((item, step) => celValue(item, trail && { parent: trail, step }));
  items.forEach((item, index) => {
    if (item instanceof Unknown) Object.defineProperty(list, index, { get: () => meet(item) });
  });
  if (UNORDERED.has(items)) UNORDERED.add(list);
  return Object.freeze(list);
}

/** With a `trail`, which is `{}` for a whole object, an evaluation notes which of its fields it reads. */
export function celValue(value: unknown, trail?: Trail): unknown {
  if (typeof value === 'number') return Number.isInteger(value) && Math.abs(value) < 2 ** 63 ? BigInt(value) : value;
  if (typeof value !== 'object') return value;
  if (value instanceof Double) return value.value;
  if (Array.isArray(value)) return listOf(value, trail);
  return isPlain(value) ? new InputMap(value, trail) : value;
}
