// The CEL type that the API server gives a CRD's schema, with the sizes that its cost estimate takes.
import { isRecord } from '../../../support/collections.ts';
import type { CrdSchema } from '../../validation/crd-schema.ts';
import { spellingsOf } from '../field-names.ts';
import { type CelType, objectWith, STRING, typeNamed } from './types.ts';

/** A request's size bounds whatever the schema does not. */
export const REQUEST_BYTES = 3 * 2 ** 20;
const CONTENT_BYTES = REQUEST_BYTES - 2;
const BYTES_PER_CHARACTER = 4;
const BARE_KEYWORDS_SINCE = 32;
const NAME_LENGTH_SINCE = 37;

export interface SchemaType extends CelType {
  /** The fewest bytes that a value takes in JSON. */
  minBytes: number;
}

const sized = (type: CelType, minBytes: number, maxSize = 0): SchemaType => ({ ...type, minBytes, maxSize });

const SIMPLE = new Map([
  ['boolean', sized(typeNamed('bool'), 4)],
  ['integer', sized(typeNamed('int'), 1)],
  ['number', sized(typeNamed('double'), 1)],
]);
const FORMATTED = new Map([
  ['duration', sized(typeNamed('duration'), 3, 32)],
  ['date', sized(typeNamed('timestamp'), 12, 12)],
  ['date-time', sized(typeNamed('timestamp'), 21, 32)],
]);

function textBytes({ maxLength }: CrdSchema, otherwise = CONTENT_BYTES): number {
  return typeof maxLength === 'number' ? maxLength * BYTES_PER_CHARACTER : otherwise;
}

function textType(schema: CrdSchema): SchemaType {
  const { format = '', maxLength, enum: values } = schema;
  if (format === 'byte') return sized(typeNamed('bytes'), 2, maxLength ?? CONTENT_BYTES);
  const lengths = values?.map((value) => (typeof value === 'string' ? Buffer.byteLength(value) : 0)) ?? [];
  const longest = lengths.length > 0 ? lengths.reduce((a, b) => Math.max(a, b)) : undefined;
  return FORMATTED.get(format) ?? sized(STRING, 2, textBytes(schema, longest));
}

/** A rule on a whole resource sees these, whether its schema names them or not. */
function withObjectFields(properties: Record<string, CrdSchema>, release: number): Record<string, CrdSchema> {
  const { kind, apiVersion, metadata } = properties;
  const { name, generateName } = metadata?.properties ?? {};
  if ([kind, apiVersion, name, generateName].every((each) => each?.type === 'string')) return properties;
  const text = { type: 'string' };
  const upTo = (given: CrdSchema | undefined, most: number): CrdSchema =>
    release < NAME_LENGTH_SINCE ? text : { ...text, maxLength: Math.min(given?.maxLength ?? most, most) };
  const names = { name: upTo(name, 253), generateName: upTo(generateName, 252) };
  return { ...properties, kind: text, apiVersion: text, metadata: { type: 'object', properties: names } };
}

function objectType(schema: CrdSchema, release: number, isResource: boolean): SchemaType {
  const properties = isResource ? withObjectFields(schema.properties ?? {}, release) : (schema.properties ?? {});
  const fields: [string, CelType][] = [];
  let minBytes = 2;
  for (const [name, property] of Object.entries(properties)) {
    const type = typeOfSchema(property, release);
    if (!type) continue;
    for (const spelling of spellingsOf(name).slice(0, release < BARE_KEYWORDS_SINCE ? 1 : 2))
      fields.push([spelling, type]);
    if (schema.required?.includes(name) && (property.default ?? null) === null)
      minBytes += name.length + type.minBytes + 4;
  }
  return sized(objectWith(fields), minBytes);
}

/** Nothing for a schema without a type, which rules cannot see. */
export function typeOfSchema(schema: CrdSchema, release: number, isRoot = false): SchemaType | undefined {
  const { type = '', items, additionalProperties, maxItems, maxProperties } = schema;
  if (schema['x-kubernetes-int-or-string']) return sized(typeNamed('dyn'), 1, textBytes(schema));
  if (type === 'string') return textType(schema);
  if (type === 'array') {
    const item = items && typeOfSchema(items, release);
    return item && sized(typeNamed('list', item), 2, maxItems ?? Math.floor(CONTENT_BYTES / (item.minBytes + 1)));
  }
  if (type !== 'object') return SIMPLE.get(type);
  if (!isRecord(additionalProperties))
    return objectType(schema, release, isRoot || Boolean(schema['x-kubernetes-embedded-resource']));
  const value = typeOfSchema(additionalProperties, release);
  const most = value && (maxProperties ?? Math.floor(CONTENT_BYTES / (value.minBytes + 6)));
  return value && sized(typeNamed('map', STRING, value), 2, most);
}
