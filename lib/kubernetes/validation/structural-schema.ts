// What the API server demands of a CRD's schema: above all that it is structural, with a type for every field.
import { hasFields, isRecord } from '../../support/collections.ts';
import { fieldPath, joinPaths, type PathStep } from '../../support/field-path.ts';
import { patternFault } from '../../support/patterns.ts';
import type { Releases } from '../api/releases.ts';
import { namedStruct } from '../api/schemas.ts';
import { judgeBuiltin } from './builtin-objects.ts';
import { type CrdSchema, innerSchemas, withDefaults } from './crd-schema.ts';
import { type Fault, mustBeOneOf, pathOf, sentence, shown } from './faults.ts';
import { SCHEMA_TYPES, schemaFaults } from './schema-values.ts';

type JsonSchema = CrdSchema & Record<string, unknown>;
/** A keyword, and the rest of a sentence that begins with it. Falsy if it is fine. */
type KeywordFault = [keyword: string, fault: string | false | undefined];

const UNSUPPORTED = [
  '$ref',
  '$schema',
  'id',
  'definitions',
  'dependencies',
  'patternProperties',
  'additionalItems',
  'uniqueItems',
];
const ONLY_OUTSIDE_CHOICES = [
  'type',
  'default',
  'nullable',
  'additionalProperties',
  'x-kubernetes-preserve-unknown-fields',
  'x-kubernetes-embedded-resource',
  'x-kubernetes-int-or-string',
  'x-kubernetes-list-type',
  'x-kubernetes-list-map-keys',
  'x-kubernetes-validations',
];
const LIST_TYPES = ['atomic', 'set', 'map'];

const isFilled = (value: unknown): boolean => (hasFields(value) ? Object.keys(value).length > 0 : Boolean(value));

function keywordFaults(schema: JsonSchema): KeywordFault[] {
  const { items, properties, additionalProperties: additional, pattern } = schema;
  return [
    ...UNSUPPORTED.map((keyword): KeywordFault => [keyword, isFilled(schema[keyword]) && 'is not supported in a CRD']),
    ['items', items !== undefined && items !== null && !isRecord(items) && 'must be one schema'],
    [
      'additionalProperties',
      isFilled(properties) && (additional === false || isRecord(additional)) && 'does not go with properties',
    ],
    ['pattern', patternFault(pattern)],
    ['x-kubernetes-validations', schema['x-kubernetes-validations']?.some((each) => !each) && 'has an empty item'],
  ];
}

function restrictsMetadata(metadata: CrdSchema | undefined): boolean {
  const { properties, ...keywords } = metadata ?? {};
  return (
    Object.keys(properties ?? {}).some((name) => name !== 'name' && name !== 'generateName') ||
    Object.entries(keywords).some(
      ([keyword, value]) => /^(required|additionalProperties|x-kubernetes-.*)$/.test(keyword) && isFilled(value),
    )
  );
}

function typeFaults(schema: JsonSchema, isRoot: boolean): KeywordFault[] {
  const { type, items, 'x-kubernetes-preserve-unknown-fields': isOpen } = schema;
  const mustBeObject = isRoot || schema['x-kubernetes-embedded-resource'];
  const allowed = mustBeObject ? ['object'] : [...SCHEMA_TYPES.keys()];
  return [
    [
      'type',
      !type && !isOpen && !schema['x-kubernetes-int-or-string'] && 'is missing, but every field of a CRD needs one',
    ],
    ['type', type && !allowed.includes(type) && `is ${shown(type)}, but ${mustBeOneOf(type, allowed)}`],
    ['items', type === 'array' && !items && 'is missing, but the type array needs it'],
    [
      'type',
      !type && schema['x-kubernetes-embedded-resource'] && 'is missing, but an embedded resource needs the type object',
    ],
    [
      'properties.metadata',
      isRoot && restrictsMetadata(schema.properties?.metadata) && 'may describe only name and generateName',
    ],
    ...Object.entries(schema.properties ?? {}).map(([name, property]): KeywordFault => [
      fieldPath('properties', name),
      property === null && 'is empty, but every field of a CRD needs a type',
    ]),
    ['x-kubernetes-preserve-unknown-fields', isOpen === false && 'must be true or absent'],
  ];
}

function listFaults({
  type,
  items,
  'x-kubernetes-list-type': listType,
  'x-kubernetes-list-map-keys': keys = [],
}: JsonSchema): KeywordFault[] {
  const faultOfKey = (key: string): string | false => {
    const property = items?.properties?.[key];
    if (!property) return `names ${key}, which is no property of the items`;
    return (
      property.default === undefined &&
      !items?.required?.includes(key) &&
      `names ${key}, which must then be required or have a default`
    );
  };
  return [
    [
      'x-kubernetes-list-type',
      listType && !LIST_TYPES.includes(listType) && `is ${shown(listType)}, but ${mustBeOneOf(listType, LIST_TYPES)}`,
    ],
    ['x-kubernetes-list-type', listType && type && type !== 'array' && 'goes only with the type array'],
    ['x-kubernetes-list-type', keys.length > 0 && listType !== 'map' && 'must be map for a list with keys'],
    [
      'x-kubernetes-list-map-keys',
      listType === 'map' &&
        (keys.length === 0
          ? 'is missing, but a list of the type map needs it'
          : items && keys.map(faultOfKey).find(Boolean)),
    ],
  ];
}

function choicesOf(schema: JsonSchema): [CrdSchema, ...PathStep[]][] {
  const lists = (['allOf', 'anyOf', 'oneOf'] as const).flatMap((keyword) =>
    (schema[keyword] ?? []).map((choice, index): [CrdSchema, ...PathStep[]] => [choice, keyword, index]),
  );
  return [...lists, [schema.not, 'not']].filter((each): each is [CrdSchema, ...PathStep[]] => isRecord(each[0]));
}

interface SchemaPosition {
  steps: PathStep[];
  isRoot?: boolean;
  /** Within allOf, anyOf, oneOf or not, where a schema may only validate. */
  isChoice?: boolean;
}

/** Whether it is half of the choice between a number and text, the one place where a choice may name a type. */
const isIntOrString = ({ type }: JsonSchema, steps: PathStep[]): boolean =>
  steps.at(-2) === 'anyOf' && type === ['integer', 'string'][Number(steps.at(-1))];

function faultsIn(
  schema: JsonSchema,
  { steps, isRoot = false, isChoice }: SchemaPosition,
  releases: Releases,
): Fault[] {
  // Decoding the CRD leaves the keywords below these two to us.
  if (isRoot || (['items', 'additionalProperties'].includes(String(steps.at(-1))) && steps.at(-2) !== 'properties')) {
    const { faults } = judgeBuiltin(
      schema,
      namedStruct('apiextensions.v1.JSONSchemaProps', releases),
      releases,
      steps,
      { dropsUnknown: true },
    );
    if (faults.length > 0) return faults;
  }
  const present = Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== null)) as JsonSchema;
  const inner = [
    ...innerSchemas(present).flatMap(([each, ...below]) =>
      faultsIn(each as JsonSchema, { steps: [...steps, ...below], isChoice }, releases),
    ),
    ...choicesOf(present).flatMap(([each, ...below]) =>
      faultsIn(each as JsonSchema, { steps: [...steps, ...below], isChoice: true }, releases),
    ),
  ];
  const misplaced = isIntOrString(present, steps)
    ? []
    : ONLY_OUTSIDE_CHOICES.filter((keyword) => isFilled(present[keyword]));
  const own = [
    ...keywordFaults(present),
    ...(isChoice
      ? misplaced.map((keyword): KeywordFault => [keyword, 'must stand outside allOf, anyOf, oneOf and not'])
      : [...typeFaults(present, isRoot), ...(inner.length > 0 ? [] : listFaults(present))]),
  ].flatMap(([keyword, fault]) =>
    fault ? { path: joinPaths(pathOf(steps), keyword), reason: sentence(`${keyword} ${fault}`) } : [],
  );
  if (own.length + inner.length > 0 || present.default === undefined) return [...own, ...inner];
  return [...schemaFaults(withDefaults(present.default, present), present, [...steps, 'default'])];
}

/** `steps` lead from the CRD to the schema. */
export const structuralFaults = (schema: CrdSchema, steps: PathStep[], releases: Releases): Fault[] =>
  faultsIn(schema as JsonSchema, { steps, isRoot: true }, releases);
