// Evaluates a CRD's x-kubernetes-validations. validation/crd-rule-faults.ts loads this on demand.
import { Optional } from '@marcbachmann/cel-js';
import { isRecord, remembered } from '../../support/collections.ts';
import type { RuledValue } from '../validation/crd-rule-faults.ts';
import { type CrdSchema, schemaOfField } from '../validation/crd-schema.ts';
import { type Fault, isStandIn, pathOf } from '../validation/faults.ts';
import { withinBudget } from './evaluation.ts';
import { compileExpression, type Expression, ExpressionError, messageFrom, TOO_COSTLY } from './expression.ts';
import { namesIn, spellingsOf } from './field-names.ts';
import { Unknown } from './unknown.ts';
import { celValue, Double, UNORDERED } from './values.ts';

const HIDDEN = new Unknown('a value that only the API server sees');

const compiled = remembered((text): Expression | null => {
  try {
    return compileExpression(text, { self: true, oldSelf: true });
  } catch (error) {
    if (error instanceof ExpressionError) return null;
    throw error;
  }
});

const PARSERS: Record<string, string> = {
  'date-time': 'timestamp(self)',
  date: "timestamp(self + 'T00:00:00Z')",
  duration: 'duration(self)',
};

function typedText(text: string, format = ''): unknown {
  if (isStandIn(text)) return HIDDEN;
  if (format === 'byte') return Buffer.from(text, 'base64');
  const parser = Object.hasOwn(PARSERS, format) && PARSERS[format];
  return parser ? (compiled(parser)?.evaluate(new Map([['self', text]])).value ?? HIDDEN) : text;
}

/** The value with the types and property names that its schema gives it in CEL. */
function typed(value: unknown, schema: CrdSchema | undefined): unknown {
  if (typeof value === 'string') return typedText(value, schema?.format);
  if (typeof value === 'number') return schema?.type === 'number' ? new Double(value) : value;
  if (Array.isArray(value)) {
    const list = value.map((item) => typed(item, schema?.items));
    if ((schema?.['x-kubernetes-list-type'] ?? 'atomic') !== 'atomic') UNORDERED.add(list);
    return list;
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, field]) => {
      const converted = typed(field, schema && schemaOfField(schema, name));
      if (!schema?.properties) return [[name, converted]];
      // To has(), a property that is null is absent.
      return field === null ? [] : spellingsOf(name).map((spelling) => [spelling, converted]);
    }),
  );
}

function brokenAt({ value, old, schema, steps }: RuledValue): Fault[] {
  const [self, oldSelf] = [typed(value, schema), typed(old, schema)];
  if (self instanceof Unknown || oldSelf instanceof Unknown) return [];
  const inputs = new Map([['self', celValue(self)]]);
  return (schema['x-kubernetes-validations'] ?? []).flatMap((validation): Fault[] => {
    const { rule, message, messageExpression, fieldPath, optionalOldSelf } = validation;
    const expression = compiled(rule);
    const isTransition = expression?.uses.has('oldSelf');
    if (!expression || !(old === undefined ? !isTransition || optionalOldSelf : isTransition)) return [];
    inputs.set('oldSelf', optionalOldSelf ? Optional.of(celValue(oldSelf)) : celValue(oldSelf));
    const { value: holds, error, unknown } = expression.evaluate(inputs);
    const [path, holder] = [pathOf([...steps, ...namesIn(fieldPath)]), pathOf(steps) || 'It'];
    if (unknown === TOO_COSTLY)
      return [{ path, reason: `${holder} has a rule in its CRD with ${unknown.what}.`, isUndecided: true }];
    if (holds !== false && error === undefined) return [];
    const computed = messageFrom(messageExpression ? compiled(messageExpression)?.evaluate(inputs) : undefined);
    const wording = (computed ?? (message || rule)).trim().replace(/\s+/g, ' ').replace(/\.$/, '');
    return [{ path, reason: `${holder} breaks a rule of its CRD: ${wording}${error ? ` (${error})` : ''}.` }];
  });
}

/** For the values of one resource. As on the API server, the first rule past the cost limit is the last. */
export function brokenRules(values: RuledValue[]): Fault[] {
  const faults: Fault[] = [];
  withinBudget(() => values.some((value) => faults.push(...brokenAt(value)) && faults.at(-1)?.isUndecided));
  return faults;
}
