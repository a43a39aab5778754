// Judges a custom resource as the API server does: it looks for unknown fields, applies defaults, and validates.
import { isRecord } from '../../support/collections.ts';
import { isWithin, type PathStep } from '../../support/field-path.ts';
import type { KubeObject } from '../api/objects.ts';
import type { Releases } from '../api/releases.ts';
import { namedStruct } from '../api/schemas.ts';
import { judgeAsMeant, type Objections } from './as-meant.ts';
import { judgeBuiltin } from './builtin-objects.ts';
import { type CrdSchema, schemaOfField, withDefaults } from './crd-schema.ts';
import { schemaFaults } from './schema-values.ts';
import { type FieldLevel, type Outline, unknownField, type UnknownField } from './unknown-fields.ts';

/** What a CRD says of one of its versions. */
export interface CustomVersion {
  schema: CrdSchema;
  /** With a status subresource, the server drops the status of a new object. */
  dropsStatus: boolean;
  keepsUnknownFields: boolean;
}

const OF_EVERY_OBJECT = ['apiVersion', 'kind', 'metadata'];

const outlineOf = (schema: CrdSchema): Outline => ({
  names: () => Object.keys(schema.properties ?? {}),
  inner(name) {
    const field = schemaOfField(schema, name);
    const inner = field?.items ?? field;
    return inner?.properties && { outline: outlineOf(inner), isList: inner !== field };
  },
});

function* unknownFields(
  value: unknown,
  schema: CrdSchema,
  steps: PathStep[],
  above: FieldLevel[],
  isOpenList = false,
): Generator<UnknownField> {
  const isOpen = isOpenList || schema['x-kubernetes-preserve-unknown-fields'] || schema.additionalProperties === true;
  if (Array.isArray(value) && schema.items)
    for (const [index, item] of value.entries())
      yield* unknownFields(item, schema.items, [...steps, index], above, isOpen);
  // A map in place of another type is one fault, whatever it holds.
  if (!isRecord(value) || (schema.type ?? 'object') !== 'object' || schema['x-kubernetes-int-or-string']) return;
  const level = { steps, value, outline: outlineOf(schema) };
  const isObject = steps.length === 0 || schema['x-kubernetes-embedded-resource'];
  for (const [name, field] of Object.entries(value)) {
    // SOPS takes its key out as it decrypts the file.
    if ((isObject && OF_EVERY_OBJECT.includes(name)) || (steps.length === 0 && name === 'sops')) continue;
    const inner = schemaOfField(schema, name);
    if (inner) yield* unknownFields(field, inner, [...steps, name], [...above, level]);
    else if (!isOpen) yield unknownField(name, level, above);
  }
}

/** The resource as the server validates it. */
export function asValidated(object: KubeObject, { schema, dropsStatus }: CustomVersion): unknown {
  const resource = withDefaults(object, schema) as KubeObject;
  if (dropsStatus) delete resource.status;
  return resource;
}

export function judgeCustom(object: KubeObject, version: CustomVersion, releases: Releases): Objections {
  const { schema, dropsStatus, keepsUnknownFields } = version;
  const metadata = judgeBuiltin(object.metadata, namedStruct('meta.v1.ObjectMeta', releases), releases, ['metadata']);
  const { unknown, faults } = judgeAsMeant(object, [], (each) => ({
    unknown: keepsUnknownFields ? [] : [...unknownFields(each, schema, [], [])],
    faults: [...schemaFaults(asValidated(each, version), schema, [])].filter(
      ({ path }) => !dropsStatus || !isWithin(path, 'status'),
    ),
  }));
  const onePerField = new Map([...metadata.faults, ...faults].reverse().map((fault) => [fault.path, fault]));
  return { unknown: [...metadata.unknown, ...unknown], faults: [...onePerField.values()].reverse() };
}
