export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function getOrCreate<Key, Value>(map: Map<Key, Value>, key: Key, create: () => NoInfer<Value>): Value {
  let value = map.get(key);
  if (value === undefined && !map.has(key)) map.set(key, (value = create()));
  return value as Value;
}

/** Orders by code unit, so that the order does not depend on the machine's locale. */
export const compareText = (a = '', b = ''): number => (a < b ? -1 : a > b ? 1 : 0);

export const sumOf = <Item>(items: readonly Item[], count: (item: Item) => number): number =>
  items.reduce((total, item) => total + count(item), 0);

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

export const uniqueSorted = (items: Iterable<string>): string[] => unique(items).sort();

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A map or a list. */
export const hasFields = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** `{ ...base, ...more }`. Where that adds a field, Node 20 gives each result its own hidden class, which slows all reads. */
export const extended = <Base extends object | undefined, More extends object>(
  base: Base,
  more: More,
): Omit<NonNullable<Base>, keyof More> & More => ({ __proto__: Object.prototype, ...base, ...more }) as never;

export function lazy<Value>(create: () => Value): () => Value {
  let created: { value: Value } | undefined;
  return () => (created ??= { value: create() }).value;
}

/** For what is worked out of an object that no longer changes, and is asked for more than once. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)));
    return value as Value;
  };
}

/** Names repeat across a cluster. The bound keeps names that never repeat from filling the memory. */
export function remembered<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value !== undefined || known.has(text)) return value as Value;
    if (known.size > 20_000) known.clear();
    known.set(text, (value = compute(text)));
    return value;
  };
}
