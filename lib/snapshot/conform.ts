// Holds an object to its kind's field types, so that no check has to doubt them.
import { NAMED_SHAPES, type Shape } from '../kubernetes/api/shapes.ts';
import { getOrCreate, isRecord, lazy } from '../support/collections.ts';
import { fieldPath, type PathStep } from '../support/field-path.ts';
import { describeValue } from '../support/text.ts';
import type { TypeFault } from './snapshot.ts';

const MOST_FAULTS = 1000;

interface ConformingWalk {
  steps: PathStep[];
  faults: TypeFault[];
  filled: string[];
}

interface ShapeRule {
  /** Values of this JSON type are kept as they are. */
  plainType?: string;
  /** The value to keep, or undefined to drop it. */
  apply(value: unknown, walk: ConformingWalk): unknown;
  /** What Kubernetes makes of null where something must stand. */
  zero(): unknown;
}

function note(walk: ConformingWalk, message: string, dropped: boolean): undefined {
  // A million wrong items would otherwise make a million problems. A dropped value must be on record, though.
  if (walk.faults.length < MOST_FAULTS || (dropped && !walk.faults[MOST_FAULTS]))
    walk.faults.push({ path: fieldPath('', ...walk.steps), message, dropped });
}

function noteFilled(walk: ConformingWalk, key: PathStep): void {
  if (walk.filled.length < MOST_FAULTS) walk.filled.push(fieldPath('', ...walk.steps, key));
}

const refuse = (value: unknown, expected: string, walk: ConformingWalk): undefined =>
  note(walk, `is ${describeValue(value)}, but must be ${expected}`, true);

function applyAt(step: PathStep, rule: ShapeRule, value: unknown, walk: ConformingWalk): unknown {
  if (typeof value === rule.plainType) return value;
  walk.steps.push(step);
  const kept = rule.apply(value, walk);
  walk.steps.pop();
  return kept;
}

const plainRule = (types: string[], expected: string, zero: unknown): ShapeRule => ({
  plainType: types[0],
  apply: (value, walk) => (types.includes(typeof value) ? value : refuse(value, expected, walk)),
  zero: () => zero,
});

const textRule: ShapeRule = {
  plainType: 'string',
  apply(value, walk) {
    if (typeof value === 'string') return value;
    if (typeof value === 'object') return refuse(value, 'text', walk);
    note(walk, `is ${describeValue(value)}, but must be text: put it in quotes`, false);
    return String(value);
  },
  zero: () => '',
};

/** Lists and maps keep every position, so that paths still match the file. */
function collectionRule(isList: boolean, itemShape: Shape): ShapeRule {
  const itemRule = lazy(() => ruleFor(itemShape));
  function mend(items: Record<PathStep, unknown>, step: PathStep, rule: ShapeRule, walk: ConformingWalk): void {
    const item = items[step];
    const kept = (item === null ? undefined : applyAt(step, rule, item, walk)) ?? rule.zero();
    if (kept !== item) items[step] = kept;
    if (item === null && !isList) noteFilled(walk, step);
  }
  return {
    apply(value, walk) {
      if (isList ? !Array.isArray(value) : !isRecord(value)) return refuse(value, isList ? 'a list' : 'a map', walk);
      const rule = itemRule();
      const items = value as Record<PathStep, unknown>;
      if (Array.isArray(value)) for (let index = 0; index < value.length; index++) mend(items, index, rule, walk);
      else for (const key in items) mend(items, key, rule, walk);
      return value;
    },
    zero: () => (isList ? [] : {}),
  };
}

function structRule(shape: Record<string, Shape>): ShapeRule {
  const fields = new Map(Object.entries(shape).map(([key, field]) => [key.replace(/!$/, ''), ruleFor(field)]));
  const required = [...fields].flatMap(([key, rule]) => (`${key}!` in shape ? { key, rule } : []));
  const fill = (struct: Record<string, unknown>, walk?: ConformingWalk): Record<string, unknown> => {
    for (const { key, rule } of required) {
      if (struct[key] !== undefined) continue;
      struct[key] = rule.zero();
      if (walk) noteFilled(walk, key);
    }
    return struct;
  };
  return {
    apply(value, walk) {
      if (!isRecord(value)) return refuse(value, 'a map', walk);
      let hasGaps = false;
      for (const key in value) {
        const rule = fields.get(key);
        const field = value[key];
        const kept = field === null ? undefined : rule ? applyAt(key, rule, field, walk) : field;
        if (kept === field) continue;
        value[key] = kept;
        hasGaps ||= kept === undefined;
      }
      return fill(
        hasGaps ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) : value,
        walk,
      );
    },
    zero: () => fill({}),
  };
}

const rules = new Map<Shape, ShapeRule>([
  ['string', textRule],
  ['number', plainRule(['number'], 'a number', 0)],
  ['boolean', plainRule(['boolean'], 'true or false', false)],
  ['scalar', plainRule(['string', 'number'], 'a number or text', '')],
  ['any', { apply: (value) => value, zero: () => ({}) }],
]);

function ruleFor(shape: Shape): ShapeRule {
  return getOrCreate(rules, shape, () => {
    if (Array.isArray(shape)) return collectionRule(true, shape[0] ?? 'any');
    if (typeof shape !== 'string') return shape['*'] ? collectionRule(false, shape['*']) : structRule(shape);
    const named = NAMED_SHAPES[shape];
    if (!named) throw new Error(`no shape is named ${shape}`);
    return ruleFor(named);
  });
}

/** Takes out nulls and wrong types, and fills required fields. It may change `value`, and returns what to keep. */
export function conform<Value extends object>(
  value: Value,
  shape: Shape,
): { kept: Value } & Omit<ConformingWalk, 'steps'> {
  const walk: ConformingWalk = { steps: [], faults: [], filled: [] };
  return { kept: ruleFor(shape).apply(value, walk) as Value, faults: walk.faults, filled: walk.filled };
}
