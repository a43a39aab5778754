// Where a CRD's new schema refuses or drops what its old one took.
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../support/collections.ts';
import type { PathStep } from '../../../support/field-path.ts';
import { listed, quoted } from '../../../support/text.ts';
import type { Crd } from '../../api/kinds.ts';
import { holdsForOldValues } from '../crd-rule-faults.ts';
import { type CrdSchema, schemaOfField } from '../crd-schema.ts';
import { type Fault, pathOf, shown } from '../faults.ts';
import { isCheckedFormat } from '../formats.ts';
import { schemaFaults } from '../schema-values.ts';
import { fieldAt, schemaPairs, scopeFaults, storedVersionFaults } from './crd-versions.ts';

/** The steps to a keyword of the new schema, and the rest of a sentence on its field. Falsy if it is fine. */
type Narrowing = [steps: PathStep[], fault: string | false | undefined | 0];

const EMBEDDED = 'x-kubernetes-embedded-resource';

const lacking = <Item>(items: Item[] = [], others: Item[] = []): Item[] =>
  items.filter((item) => !others.some((other) => isDeepStrictEqual(item, other)));

const keepsAnyField = (schema: CrdSchema): boolean =>
  schema['x-kubernetes-preserve-unknown-fields'] === true || schema.additionalProperties === true;

function typesOf(schema: CrdSchema): string[] {
  if (schema['x-kubernetes-int-or-string']) return ['integer', 'string'];
  if (schema.type === 'number') return ['integer', 'number'];
  return schema.type ? [schema.type] : ['integer', 'number', 'string', 'boolean', 'array', 'object'];
}

const typeName = (schema: CrdSchema): string =>
  schema['x-kubernetes-int-or-string'] ? 'integer or string' : (schema.type ?? 'any');

/** How far its numbers reach upwards or downwards, and 1 if that bound is itself excluded. */
function reachOf(schema: CrdSchema, sign: 1 | -1): [number, number] {
  const [bound, isExclusive] =
    sign > 0 ? [schema.maximum, schema.exclusiveMaximum] : [schema.minimum, schema.exclusiveMinimum];
  if (bound === undefined) return [Infinity, 0];
  if (schema.type !== 'integer') return [bound * sign, isExclusive ? 1 : 0];
  return [isExclusive ? Math.ceil(bound * sign) - 1 : Math.floor(bound * sign), 0];
}

function boundNarrowings(old: CrdSchema, now: CrdSchema): Narrowing[] {
  const tightened = (keyword: keyof CrdSchema, isTighter: boolean, note = ''): Narrowing => [
    [keyword],
    isTighter && `gets the ${keyword} ${now[keyword]}${note}, where it had ${old[keyword] ?? 'none'}`,
  ];
  const reachesLess = (sign: 1 | -1): boolean => {
    const [[before, wasOpen], [after, isOpen]] = [reachOf(old, sign), reachOf({ ...now, type: old.type }, sign)];
    return after < before || (after === before && isOpen > wasOpen);
  };
  return [
    tightened('maximum', reachesLess(1), now.exclusiveMaximum ? ', itself excluded' : ''),
    tightened('minimum', reachesLess(-1), now.exclusiveMinimum ? ', itself excluded' : ''),
    tightened(
      'multipleOf',
      (old.multipleOf ?? (old.type === 'integer' ? 1 : NaN)) % (now.multipleOf ?? 1) !== 0 && 'multipleOf' in now,
    ),
    ...(['Length', 'Items', 'Properties'] as const).flatMap((of) => [
      tightened(`max${of}`, (now[`max${of}`] ?? Infinity) < (old[`max${of}`] ?? Infinity)),
      tightened(`min${of}`, (now[`min${of}`] ?? 0) > (old[`min${of}`] ?? 0)),
    ]),
  ];
}

function choiceNarrowings(old: CrdSchema, now: CrdSchema): Narrowing[] {
  const isNarrower = {
    allOf: lacking(now.allOf, old.allOf).length > 0,
    anyOf: now.anyOf?.some(({ type }) => !type) && (!old.anyOf || lacking(old.anyOf, now.anyOf).length > 0),
    oneOf: now.oneOf?.length && (!old.oneOf || lacking(old.oneOf, now.oneOf).length > 0),
    not: now.not && !isDeepStrictEqual(old.not, now.not),
  };
  return Object.entries(isNarrower).map(([keyword, is]) => [[keyword], is && `has a new condition under ${keyword}`]);
}

function valueNarrowings(old: CrdSchema, now: CrdSchema): Narrowing[] {
  if (old.enum?.length) {
    const takes = (schema: CrdSchema, value: unknown): boolean => [...schemaFaults(value, schema, [])].length === 0;
    const refused = old.enum.filter((value) => takes(old, value) && !takes(now, value));
    return [[now.enum ? ['enum'] : [], refused.length > 0 && `no longer allows ${listed(refused.map(shown), 'or')}`]];
  }
  const { pattern, format = '' } = now;
  return [
    [['enum'], now.enum?.length && `now allows only ${listed(now.enum.map(shown))}`],
    [
      ['pattern'],
      pattern &&
        pattern !== old.pattern &&
        `must now match ${quoted(pattern)}${old.pattern ? `, which may refuse what ${quoted(old.pattern)} took` : ''}`,
    ],
    [
      ['format'],
      now.type === 'string' && format !== old.format && isCheckedFormat(format) && `must now have the format ${format}`,
    ],
    ...boundNarrowings(old, now),
    ...choiceNarrowings(old, now),
  ];
}

function listNarrowing(old: CrdSchema, now: CrdSchema): Narrowing {
  const { 'x-kubernetes-list-type': type = 'atomic', 'x-kubernetes-list-map-keys': keys } = now;
  const { 'x-kubernetes-list-type': oldType = 'atomic', 'x-kubernetes-list-map-keys': oldKeys } = old;
  const isNarrower =
    type === 'map' ? oldType !== 'map' || lacking(oldKeys, keys).length > 0 : type === 'set' && oldType === 'atomic';
  return [
    ['x-kubernetes-list-type'],
    isNarrower && `may no longer repeat ${keys ? `the ${listed(keys)} of ` : ''}an item`,
  ];
}

function ruleNarrowings(old: CrdSchema, now: CrdSchema): Narrowing[] {
  const known = old['x-kubernetes-validations']?.map(({ rule }) => rule) ?? [];
  return (now['x-kubernetes-validations'] ?? []).map((validation, index) => [
    ['x-kubernetes-validations', index],
    !known.includes(validation.rule) &&
      !holdsForOldValues(validation.rule, old, now) &&
      `has the new rule ${quoted(validation.rule)}, which may refuse what it took before`,
  ]);
}

function ownNarrowings(old: CrdSchema, now: CrdSchema): Narrowing[] {
  const required = lacking(now.required, old.required).filter(
    (name) => schemaOfField(now, name)?.default === undefined,
  );
  const hadAnyField = keepsAnyField(old) || isRecord(old.additionalProperties);
  return [
    [['required'], required.length > 0 && `now requires ${listed(required)}`],
    [
      [],
      hadAnyField &&
        !keepsAnyField(now) &&
        !isRecord(now.additionalProperties) &&
        'no longer keeps the fields that its schema does not name',
    ],
    [[EMBEDDED], now[EMBEDDED] && !old[EMBEDDED] && 'must now be a Kubernetes object'],
    listNarrowing(old, now),
    ...valueNarrowings(old, now),
    ...ruleNarrowings(old, now),
  ];
}

function* narrowings(old: CrdSchema, now: CrdSchema, steps: PathStep[], version: string): Generator<Fault> {
  const faultAt = (at: PathStep[], below: PathStep[], fault: string): Fault => ({
    path: pathOf([...at, ...below]),
    reason: `In ${version}, ${fieldAt(at)} ${fault}.`,
  });
  if (lacking(typesOf(old), typesOf(now)).length > 0)
    return yield faultAt(steps, ['type'], `changes its type from ${typeName(old)} to ${typeName(now)}`);
  for (const [below, fault] of ownNarrowings(old, now)) if (fault) yield faultAt(steps, below, fault);

  const isObject = steps.at(-1) === 'openAPIV3Schema' || now[EMBEDDED];
  for (const [name, property] of Object.entries(old.properties ?? {})) {
    const [inner, at] = [schemaOfField(now, name), [...steps, 'properties', name]];
    if (inner) yield* narrowings(property, inner, at, version);
    else if (!keepsAnyField(now) && !(isObject && ['apiVersion', 'kind', 'metadata'].includes(name)))
      yield faultAt(at, [], 'is removed, so the API server drops its values');
  }
  for (const keyword of ['items', 'additionalProperties'] as const) {
    const [before, after] = [old[keyword], now[keyword]];
    if (isRecord(before) && isRecord(after)) yield* narrowings(before, after, [...steps, keyword], version);
  }
}

/** For CRDs whose schemas are structural. */
export const breakingChanges = (old: Crd, now: Crd): Fault[] => [
  ...scopeFaults(old, now),
  ...storedVersionFaults(old, now),
  ...schemaPairs(old, now).flatMap(([before, after]) =>
    before.isServed && after.isServed ? [...narrowings(before.schema, after.schema, after.steps, after.name)] : [],
  ),
];
