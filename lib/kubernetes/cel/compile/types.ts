// CEL's static types, and which of them fit together.

export interface CelType {
  /** Such as string, list, object or Quantity. A capital letter alone is a signature's type parameter. */
  name: string;
  params: CelType[];
  /** Of an object. Two objects are of one type only if they share this map. */
  fields?: Map<string, CelType>;
  /** The most items or bytes that its schema allows. */
  maxSize?: number;
}

export const typeNamed = (name: string, ...params: CelType[]): CelType => ({ name, params });

export const objectWith = (fields: Iterable<[string, CelType]>): CelType => ({
  ...typeNamed('object'),
  fields: new Map(fields),
});

export const BOOL = typeNamed('bool');
export const INT = typeNamed('int');
export const STRING = typeNamed('string');
export const DYN = typeNamed('dyn');
/** What the server infers from later use, such as the items of []. Nothing is held against it. */
export const INFERRED = typeNamed('inferred');

/** Reads types such as "map<string, list<T>>, int". */
export function parseTypes(text: string): CelType[] {
  const lists: CelType[][] = [[]];
  for (const [token] of text.matchAll(/\w+|[<>]/g)) {
    if (token === '>') lists.pop();
    else if (token === '<') lists.push(lists.at(-1)?.at(-1)?.params ?? []);
    else lists.at(-1)?.push(typeNamed(token));
  }
  return lists[0] ?? [];
}

export const describeType = ({ name, params }: CelType): string =>
  params.length > 0 ? `${name}(${params.map(describeType).join(', ')})` : name === 'inferred' ? 'dyn' : name;

export const isOpen = ({ name }: CelType): boolean => name === 'dyn' || name === 'inferred';

export const isInferred = ({ name, params }: CelType): boolean => name === 'inferred' || params.some(isInferred);

export const paramOf = (type: CelType, index = 0): CelType => type.params[index] ?? DYN;

const NOT_NULLABLE = new Set(['bool', 'int', 'uint', 'double', 'string', 'bytes', 'list', 'map', 'type']);

const isAlike = (a: CelType, b: CelType, paramsAre: (a: CelType, b: CelType) => boolean): boolean =>
  a.name === b.name &&
  (a.name !== 'object' || a.fields === b.fields) &&
  a.params.every((param, index) => paramsAre(param, paramOf(b, index)));

export const isSameType = (a: CelType, b: CelType): boolean =>
  a.name === 'inferred' || b.name === 'inferred' || isAlike(a, b, isSameType);

/** Of two types that fit together. */
export function mostGeneral(a: CelType, b: CelType): CelType {
  if (a.name === 'dyn' || b.name === 'inferred') return a;
  if (a.name !== b.name) return b;
  return { ...a, params: a.params.map((param, index) => mostGeneral(param, paramOf(b, index))) };
}

export type TypeArguments = Map<string, CelType>;

const isParameter = ({ name }: CelType): boolean => name.length === 1;

/** Whether a value of the type `given` may stand for a `wanted` one. It notes what the type parameters stand for. */
export function fits(given: CelType, wanted: CelType, bound: TypeArguments = new Map()): boolean {
  if (isParameter(wanted)) {
    const earlier = bound.get(wanted.name) ?? INFERRED;
    bound.set(wanted.name, mostGeneral(given, earlier));
    return fits(given, earlier);
  }
  if (isOpen(given) || isOpen(wanted)) return true;
  if (given.name === 'null' || wanted.name === 'null')
    return !NOT_NULLABLE.has(given.name) && !NOT_NULLABLE.has(wanted.name);
  return isAlike(given, wanted, (a, b) => fits(a, b, bound));
}

export const substituted = (type: CelType, bound: TypeArguments): CelType =>
  isParameter(type)
    ? (bound.get(type.name) ?? INFERRED)
    : { ...type, params: type.params.map((param) => substituted(param, bound)) };
