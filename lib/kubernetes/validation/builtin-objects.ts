// Judges an object of one of Kubernetes' own kinds as the API server does: it decodes it strictly, then validates it.
import { hasFields, isRecord } from '../../support/collections.ts';
import type { PathStep } from '../../support/field-path.ts';
import { quoted } from '../../support/text.ts';
import { isQuantity } from '../api/quantity.ts';
import { NEWEST_RELEASE, type Releases } from '../api/releases.ts';
import type { Leaf, Schema, Struct } from '../api/schemas.ts';
import { judgeAsMeant, type Objections } from './as-meant.ts';
import { type Fault, isBase64, isStandIn, isTime, pathOf, wrongType, wrongValue } from './faults.ts';
import { RULES } from './rules/index.ts';
import { judgeFor, type StructAt } from './type-rules.ts';
import { type FieldLevel, type Outline, unknownField, type UnknownField } from './unknown-fields.ts';

const wholeNumber =
  (bits: number) =>
  (value: unknown): string | false =>
    typeof value === 'number' &&
    (Number.isInteger(value)
      ? Math.abs(value + 0.5) > 2 ** (bits - 1) && `must fit ${bits} bits`
      : 'must be a whole number');

interface Decoding {
  /** The JSON types that it takes, and how to name them. */
  types: string[];
  expected: string;
  rule?(value: never): string | false;
}

const LEAVES: Record<Exclude<Leaf['type'], 'any'>, Decoding> = {
  string: { types: ['string'], expected: 'text' },
  boolean: { types: ['boolean'], expected: 'true or false' },
  number: { types: ['number'], expected: 'a number' },
  int32: { types: ['number'], expected: 'a number', rule: wholeNumber(32) },
  int64: { types: ['number'], expected: 'a number', rule: wholeNumber(64) },
  'int-or-string': { types: ['number', 'string'], expected: 'a number or text', rule: wholeNumber(32) },
  quantity: {
    types: ['number', 'string'],
    expected: 'a quantity',
    rule: (value) => !isQuantity(value) && 'must be a quantity such as 500m, 2 or 128Mi',
  },
  bytes: { types: ['string'], expected: 'text', rule: (text) => !isBase64(text) && 'must be base64' },
  time: {
    types: ['string'],
    expected: 'text',
    rule: (text) => !isTime(text) && 'must be a time such as 2026-01-31T12:00:00Z',
  },
};

/** All that the walk needs to know of a struct's type. It is worked out once, since a run meets each type very often. */
interface ValidationPlan {
  /** Without the version, as the rules name it. */
  type: string;
  members: Map<string, { schema: Schema; isJudged: boolean }>;
  judge: ReturnType<typeof judgeFor>;
}

const plans = new Map<Struct, ValidationPlan>();

function newPlan(struct: Struct): ValidationPlan {
  const type = struct.name.replace(/\.v\d\w*\./, '.');
  const rules = RULES[type] ?? {};
  // The server sets a new object's status itself.
  const unjudged = ['status', ...(rules.unjudged ?? [])];
  const members = new Map(
    [...struct.fields].map(([name, { schema }]) => [name, { schema, isJudged: !unjudged.includes(name) }]),
  );
  const plan = { type, members, judge: judgeFor(rules, struct) };
  plans.set(struct, plan);
  return plan;
}

const outlineOf = ({ fields }: Struct): Outline => ({
  names: () => [...fields.keys()],
  inner(name) {
    const schema = fields.get(name)?.schema;
    const inner = schema?.type === 'list' ? schema.items : schema;
    return inner?.type === 'struct' ? { outline: outlineOf(inner), isList: inner !== schema } : undefined;
  },
});

const levelOf = ({ steps, value, schema }: StructAt): FieldLevel => ({ steps, value, outline: outlineOf(schema) });
const levelsDownTo = (at?: StructAt): FieldLevel[] => (at ? [...levelsDownTo(at.parent), levelOf(at)] : []);

class ValidationWalk {
  readonly unknown: UnknownField[] = [];
  /** By path, since one field gets one finding. */
  readonly faults = new Map<string, Fault>();

  /** `steps` lead to the value in hand. The walk adds to them on its way down, and takes off on its way up. */
  constructor(
    private readonly releases: Releases,
    private readonly steps: PathStep[],
  ) {}

  private readonly add = (fault: Fault): void => {
    if (!this.faults.has(fault.path)) this.faults.set(fault.path, fault);
  };

  private refuse(value: unknown, expected: string): false {
    if (!isStandIn(value)) this.add(wrongType(this.steps, value, expected));
    return false;
  }

  /** Whether the value has the JSON types that rules rely on. */
  visit(value: unknown, schema: Schema, parent: StructAt | undefined, isJudged: boolean): boolean {
    const { type } = schema;
    if (value === null || type === 'any') return true;
    if (type === 'struct')
      return isRecord(value) ? this.struct(value, schema, parent, isJudged) : this.refuse(value, 'a map');
    if (type === 'list' || type === 'map') {
      const fits = hasFields(value) && Array.isArray(value) === (type === 'list');
      return fits ? this.items(value, schema.items, parent, isJudged) : this.refuse(value, `a ${type}`);
    }
    const { types, expected, rule } = LEAVES[type];
    if (!types.includes(typeof value)) return this.refuse(value, expected);
    const demand = isJudged && rule?.(value as never);
    if (demand && !isStandIn(value)) this.add(wrongValue(this.steps, value, demand));
    return true;
  }

  private items(
    items: Record<PathStep, unknown>,
    schema: Schema,
    parent: StructAt | undefined,
    isJudged: boolean,
  ): boolean {
    let isSound = true;
    const visit = (item: unknown, step: PathStep): void => {
      if (!this.visitBelow(step, item, schema, parent, isJudged) || item === null) isSound = false;
    };
    if (Array.isArray(items)) items.forEach(visit);
    else for (const key in items) visit(items[key], key);
    return isSound;
  }

  private visitBelow(
    step: PathStep,
    value: unknown,
    schema: Schema,
    parent: StructAt | undefined,
    isJudged: boolean,
  ): boolean {
    // Most values are texts, and nothing is to be said of those here.
    if (typeof value === 'string' && schema.type === 'string') return true;
    this.steps.push(step);
    const isSound = this.visit(value, schema, parent, isJudged);
    this.steps.pop();
    return isSound;
  }

  private struct(value: StructAt['value'], schema: Struct, parent: StructAt | undefined, isJudged: boolean): boolean {
    const { type, members, judge } = plans.get(schema) ?? newPlan(schema);
    const at: StructAt = { type, schema, value, steps: this.steps.slice(), parent, releases: this.releases };
    let isSound = true;
    for (const name in value) {
      const member = members.get(name);
      if (!member) this.stranger(name, at);
      else if (!this.visitBelow(name, value[name], member.schema, at, isJudged && member.isJudged)) isSound = false;
    }
    if (isJudged && isSound) judge(at, this.add);
    return isSound;
  }

  private stranger(name: string, at: StructAt): void {
    // SOPS takes its key out as it decrypts the file.
    if (name === 'sops' && at.steps.length === 0) return;
    const span = at.schema.otherFields.get(name);
    if (span) {
      const when =
        span.first > this.releases.last
          ? `came with Kubernetes 1.${span.first}`
          : `went with Kubernetes 1.${span.last + 1}`;
      this.unknown.push({ path: pathOf([...at.steps, name]), reason: `The field ${quoted(name)} ${when}.` });
      return;
    }
    const unknown = unknownField(name, levelOf(at), levelsDownTo(at.parent));
    // A release that is newer than the data may have any field, but hardly a near twin of an old one.
    if (this.releases.last <= NEWEST_RELEASE || unknown.meant) this.unknown.push(unknown);
  }
}

/**
 * `steps` lead to the value, if it is only a part of an object. With `dropsUnknown`, nobody will report its unknown
 * fields, so what they leave missing is a fault of its own.
 */
export function judgeBuiltin(
  value: unknown,
  schema: Struct,
  releases: Releases,
  steps: PathStep[] = [],
  { dropsUnknown = false } = {},
): Objections {
  function judge(each: unknown): Objections {
    const walk = new ValidationWalk(releases, [...steps]);
    walk.visit(each, schema, undefined, true);
    return { unknown: walk.unknown, faults: [...walk.faults.values()] };
  }
  return dropsUnknown ? judge(value) : judgeAsMeant(value, steps, judge);
}
