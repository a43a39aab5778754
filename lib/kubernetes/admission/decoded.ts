// An object after the API server has decoded and written it again: with defaults, canonical quantities and no empty fields.
import { isRecord } from '../../support/collections.ts';
import type { Field, Schema, Struct } from '../api/schemas.ts';
import { type CelFields, Unknown } from '../cel/unknown.ts';
import { canonicalQuantity } from './canonical-quantity.ts';
import { DEFAULTS } from './defaults.ts';

const THOUSANDTH = 1_000_000n;
const ZEROS: Partial<Record<Schema['type'], unknown>> = {
  string: '',
  boolean: false,
  int32: 0,
  int64: 0,
  number: 0,
  'int-or-string': 0,
  quantity: '0',
  struct: {},
};
// Go's omitempty does not apply to these.
const NEVER_OMITTED = new Set(['struct', 'quantity', 'int-or-string']);

function isUnset(value: unknown, { schema, isPointer }: Field): boolean {
  if (value === undefined || value === null) return true;
  if (isPointer || value instanceof Unknown) return false;
  return schema.type === 'list' || schema.type === 'map' ? Object.keys(value).length === 0 : !value;
}

function zeroOf({ schema, isPointer, omitsEmpty }: Field): unknown {
  if (omitsEmpty && (isPointer || !NEVER_OMITTED.has(schema.type))) return undefined;
  return isPointer ? null : (ZEROS[schema.type] ?? null);
}

function decodedStruct(given: CelFields, { name, fields }: Struct, keepsOtherFields: boolean): CelFields {
  const rule = DEFAULTS[name];
  const defaults = typeof rule === 'function' ? rule(given) : rule;
  const result: CelFields = keepsOtherFields ? { ...given } : {};
  for (const [key, field] of fields) {
    let value = given[key];
    if (isUnset(value, field)) value = defaults?.[key] ?? value;
    if (isUnset(value, field)) value = (field.omitsEmpty ? undefined : value) ?? zeroOf(field);
    if (value !== undefined) result[key] = decoded(value, field.schema, keepsOtherFields);
  }
  return result;
}

/** The structs of the result are copies. `keepsOtherFields` is for what came from a server, which may be newer. */
export function decoded(value: unknown, schema: Schema, keepsOtherFields: boolean): unknown {
  if (value === null || value instanceof Unknown) return value;
  if (schema.type === 'quantity') return canonicalQuantity(value as string);
  if (schema.type === 'list' && Array.isArray(value))
    return value.map((item) => decoded(item ?? ZEROS[schema.items.type] ?? null, schema.items, keepsOtherFields));
  if (!isRecord(value)) return value;
  if (schema.type === 'struct') return decodedStruct(value, schema, keepsOtherFields);
  if (schema.type !== 'map') return value;
  // A map of quantities is a list of resources, and those are rounded.
  const itemOf = (item: unknown): unknown =>
    schema.items.type === 'quantity'
      ? canonicalQuantity((item ?? 0) as string, THOUSANDTH)
      : decoded(item, schema.items, keepsOtherFields);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, itemOf(item)]));
}
