// The form of the rules that no schema holds, and how they are applied to one struct of an object.
import { hasFields } from '../../support/collections.ts';
import { parseFieldPath, type PathStep } from '../../support/field-path.ts';
import { listed } from '../../support/text.ts';
import type { Releases } from '../api/releases.ts';
import type { Field, Struct } from '../api/schemas.ts';
import {
  type Fault,
  fieldName,
  isStandIn,
  missing,
  mustBeOneOf,
  pathOf,
  sentence,
  shown,
  valueBelow,
  wrongValue,
} from './faults.ts';

/** A struct in an object. */
export interface StructAt {
  /** Its type without the version, such as core.Container. */
  type: string;
  schema: Struct;
  value: Record<string, unknown>;
  steps: PathStep[];
  parent?: StructAt;
  releases: Releases;
}

/** One of the client library's models as someone wrote it: any field may be absent. */
export type WrittenValue<Model> = Model extends (infer Item)[]
  ? WrittenValue<Item>[]
  : Model extends Date | string | number | boolean
    ? Model
    : string extends keyof Model
      ? Model
      : { [Name in keyof Model]?: WrittenValue<Model[Name]> };

/** What a value that breaks the rule must be: "must be at least 1". Anything falsy if it is fine. */
export type ValueRule<Value> = (value: Value, at: StructAt) => string | false | undefined;

/** A path below the struct, and the rest of a sentence that begins with that field's name. Falsy if it is fine. */
export type Relation = [path: string, fault: string | false | undefined | 0];

type Name<Model> = keyof Model & string;
type ItemOf<Value> = Value extends (infer Item)[] ? Item : string extends keyof Value ? Value[keyof Value] : Value;

export interface TypeRules<Model = Record<string, unknown>> {
  required?: Name<Model>[];
  /** For a field that is set, or for each item of a list or map. The values of enumerations need no rule. */
  values?: { [Key in Name<Model>]?: ValueRule<ItemOf<NonNullable<Model[Key]>>> };
  /** For each key of a map. */
  keys?: { [Key in Name<Model>]?: ValueRule<string> };
  exactlyOne?: Name<Model>[];
  atMostOne?: Name<Model>[];
  /** By list, the fields that tell its items apart, or none for a list of texts. */
  unique?: { [Key in Name<Model>]?: string[] };
  relations?(value: WrittenValue<Model>, at: StructAt): Relation[];
  /** Fields whose values the server does not look at, or that another check judges. */
  unjudged?: Name<Model>[];
}

/** By type, such as core.Container. */
export type RuleTable = Record<string, TypeRules>;

/** Lets the compiler hold the rules to the model's fields. */
export const rulesFor = <Model>(rules: TypeRules<Model>): TypeRules => rules as TypeRules;

/** The nearest struct of this type around this one, itself included. */
export function enclosing<Model>(at: StructAt | undefined, type: string): WrittenValue<Model> | undefined {
  return at && (at.type === type ? (at.value as WrittenValue<Model>) : enclosing(at.parent, type));
}

/** Whether the server sees a value. It cannot tell 0, "" and false from none, except in a pointer. */
export const isSet = (value: unknown, field: Field | undefined): boolean =>
  Array.isArray(value) ? value.length > 0 : value !== undefined && value !== null && Boolean(value || field?.isPointer);

type Add = (fault: Fault) => void;

/** What the rules and the schema demand of one field's value, or of each of its items. */
interface Demands {
  name: string;
  field: Field;
  rule?: ValueRule<unknown>;
  keyRule?: ValueRule<string>;
}

function enumerationRule({ schema }: Field): ValueRule<unknown> | undefined {
  const leaf = 'items' in schema ? schema.items : schema;
  const constants = 'constants' in leaf && leaf.isEnumeration ? leaf.constants : undefined;
  return constants && ((item) => !constants.includes(item as string) && mustBeOneOf(item, constants));
}

function judgeItem({ name, rule, keyRule }: Demands, at: StructAt, add: Add, item: unknown, step?: PathStep): void {
  const keyDemand = typeof step === 'string' && keyRule?.(step, at);
  if (keyDemand && !isStandIn(step))
    add({
      path: pathOf([...at.steps, name, step]),
      reason: sentence(`The key ${shown(step)} of ${name} ${keyDemand}`),
    });
  const demand = item !== null && item !== undefined && rule?.(item, at);
  if (demand && !isStandIn(item))
    add(wrongValue([...at.steps, name, ...(step === undefined ? [] : [step])], item, demand));
}

function judgeValues(byName: Map<string, Demands>, at: StructAt, add: Add): void {
  const struct = at.value;
  for (const name in struct) {
    const demands = byName.get(name);
    const value = struct[name];
    if (!demands || !isSet(value, demands.field)) continue;
    if (!hasFields(value)) judgeItem(demands, at, add, value);
    else if (Array.isArray(value)) value.forEach((item, index) => judgeItem(demands, at, add, item, index));
    else for (const key in value) judgeItem(demands, at, add, value[key], key);
  }
}

const has = ({ value, schema }: StructAt, name: string): boolean => isSet(value[name], schema.fields.get(name));

function judgeRequired(required: string[], at: StructAt, add: Add): void {
  const { value, steps } = at;
  const lacking = required.filter((name) => !has(at, name) || value[name] === '');
  if (lacking.length > 1 && !Object.keys(value).some((name) => has(at, name)))
    return add({ path: pathOf(steps), reason: `${fieldName(steps)} is empty, but needs ${listed(lacking)}.` });
  for (const name of lacking) add(missing(steps, name, value[name] === undefined ? 'missing' : shown(value[name])));
}

function judgeChoice({ exactlyOne, atMostOne }: TypeRules, at: StructAt, add: Add): void {
  const { value, steps } = at;
  const { fields } = at.schema;
  const choices = exactlyOne ?? atMostOne ?? [];
  const chosen = Object.keys(value).filter((name) => choices.includes(name) && fields.has(name) && has(at, name));
  if (chosen.length > 1)
    add({
      path: pathOf([...steps, ...chosen.slice(-1)]),
      reason: `${fieldName(steps)} has ${listed(chosen)}, but may have only one of them.`,
    });
  if (exactlyOne && chosen.length === 0) {
    const known = choices.filter((name) => fields.has(name));
    add({ path: pathOf(steps), reason: `${fieldName(steps)} needs one of ${listed(known, 'or', 6)}.` });
  }
}

function judgeRepeats({ unique }: TypeRules, { value, steps }: StructAt, add: Add): void {
  for (const list in unique) {
    const items = value[list] as unknown[] | undefined;
    if (!items || items.length < 2) continue;
    const names = unique[list] ?? [];
    const first = new Map<unknown, number>();
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      const identity = names.length > 0 ? names.map((name) => valueBelow(item, [name])) : [item];
      if (!identity[0]) continue;
      const key = identity.length === 1 && !hasFields(identity[0]) ? identity[0] : JSON.stringify(identity);
      const earlier = first.get(key);
      if (earlier === undefined) first.set(key, index);
      else if (!identity.some(isStandIn))
        add({
          path: pathOf([...steps, list, index, ...names.slice(0, 1)]),
          reason: `${list}[${index}] repeats the ${listed(names) || 'value'} of ${list}[${earlier}]: ${identity.map(shown).join(', ')}.`,
        });
    }
  }
}

function judgeRelations(relations: Relation[], at: StructAt, add: Add): void {
  for (const [path, fault] of relations.filter((relation) => relation[1])) {
    const below = parseFieldPath(path);
    const steps = [...at.steps, ...below];
    if (!isStandIn(valueBelow(at.value, below)))
      add({ path: pathOf(steps), reason: sentence(`${fieldName(steps)} ${fault}`) });
  }
}

/**
 * Returns what applies the rules to a struct of this schema, whose fields must have their JSON types. A field may get
 * several faults, of which the first says the most.
 */
export function judgeFor(rules: TypeRules, { fields }: Struct): (at: StructAt, add: Add) => void {
  const { values, keys, exactlyOne, atMostOne, unique, relations } = rules;
  const required = rules.required?.filter((name) => fields.has(name));
  const demands = new Map<string, Demands>();
  for (const [name, field] of fields) {
    const rule = (values?.[name] as ValueRule<unknown> | undefined) ?? enumerationRule(field);
    const keyRule = keys?.[name];
    if (rule ?? keyRule) demands.set(name, { name, field, rule, keyRule });
  }
  return (at, add) => {
    if (required) judgeRequired(required, at, add);
    if (exactlyOne ?? atMostOne) judgeChoice(rules, at, add);
    if (demands.size > 0) judgeValues(demands, at, add);
    if (unique) judgeRepeats(rules, at, add);
    if (relations) judgeRelations(relations(at.value, at), at, add);
  };
}
