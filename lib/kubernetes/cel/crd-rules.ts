// Evaluates a CRD's x-kubernetes-validations. validation/crd-rule-faults.ts loads this on demand.
import { Optional } from '@marcbachmann/cel-js';
import { isRecord, remembered } from '../../support/collections.ts';
import type { PathStep } from '../../support/field-path.ts';
import { type CrdSchema, schemaOfField } from '../validation/crd-schema.ts';
import { type Fault, isRedacted, isStandIn, pathOf } from '../validation/faults.ts';
import { withinBudget } from './evaluation.ts';
import {
  compileExpression,
  type Expression,
  ExpressionError,
  messageFrom,
  type Outcome,
  TOO_COSTLY,
} from './expression.ts';
import { namesIn, spellingsOf } from './field-names.ts';
import { forOldValues } from './old-values.ts';
import { Unknown } from './unknown.ts';
import { celValue, Double, UNORDERED } from './values.ts';

/** A value whose schema has rules. With an `old` value, only the rules on `oldSelf` are evaluated. */
export interface RuledValue {
  value: unknown;
  old?: unknown;
  schema: CrdSchema;
  steps: PathStep[];
}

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

function typedText(text: string, format = '', showsRedacted: boolean): unknown {
  if (isStandIn(text)) return showsRedacted && isRedacted(text) ? text : HIDDEN;
  if (format === 'byte') return Buffer.from(text, 'base64');
  const parser = Object.hasOwn(PARSERS, format) && PARSERS[format];
  return parser ? (compiled(parser)?.evaluate(new Map([['self', text]])).value ?? HIDDEN) : text;
}

/** The value with the types and property names that its schema gives it in CEL. */
function typed(value: unknown, schema: CrdSchema | undefined, showsRedacted = false): unknown {
  if (typeof value === 'string') return typedText(value, schema?.format, showsRedacted);
  if (typeof value === 'number') return schema?.type === 'number' ? new Double(value) : value;
  if (Array.isArray(value)) {
    const list = value.map((item) => typed(item, schema?.items, showsRedacted));
    if ((schema?.['x-kubernetes-list-type'] ?? 'atomic') !== 'atomic') UNORDERED.add(list);
    return list;
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, field]) => {
      const converted = typed(field, schema && schemaOfField(schema, name), showsRedacted);
      if (!schema?.properties) return [[name, converted]];
      // To has(), a property that is null is absent.
      return field === null ? [] : spellingsOf(name).map((spelling) => [spelling, converted]);
    }),
  );
}

function inputsOf(self: unknown, oldSelf: unknown, isOptional = false): Map<string, unknown> {
  const old = celValue(oldSelf);
  return new Map([
    ['self', celValue(self)],
    ['oldSelf', isOptional ? Optional.of(old) : old],
  ]);
}

/** The text in place of a redacted value tells only whether it changed. So it counts if the rule holds without change. */
function outcomeOnRedacted(expression: Expression, { value, old, schema }: RuledValue, isOptional?: boolean): Outcome {
  const [self, oldSelf] = [typed(value, schema, true), typed(old, schema, true)];
  const holdsFor = (each: unknown): unknown => expression.evaluate(inputsOf(each, oldSelf, isOptional)).value;
  return self !== HIDDEN && oldSelf !== HIDDEN && holdsFor(oldSelf) === true ? { value: holdsFor(self) } : {};
}

function brokenAt(ruled: RuledValue): Fault[] {
  const { value, old, schema, steps } = ruled;
  const [self, oldSelf] = [typed(value, schema), typed(old, schema)];
  return (schema['x-kubernetes-validations'] ?? []).flatMap((validation): Fault[] => {
    const { rule, message, messageExpression, fieldPath, optionalOldSelf } = validation;
    const expression = compiled(rule);
    const isTransition = expression?.uses.has('oldSelf');
    if (!expression || !(old === undefined ? !isTransition || optionalOldSelf : isTransition)) return [];
    const inputs = inputsOf(self, oldSelf, optionalOldSelf);
    let outcome: Outcome = self === HIDDEN || oldSelf === HIDDEN ? { unknown: HIDDEN } : expression.evaluate(inputs);
    if (outcome.unknown === HIDDEN && old !== undefined)
      outcome = outcomeOnRedacted(expression, ruled, optionalOldSelf);
    const { value: holds, error, unknown } = outcome;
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

const ANY_OLD = new Unknown('a field of an earlier resource', false);

/** It holds if it says what an old rule said, or if the fields that are new decide it, by their absence or defaults. */
export function holdsForOldValues(rule: string, old: CrdSchema, now: CrdSchema): boolean {
  const text = forOldValues(rule, old, now);
  if (old['x-kubernetes-validations']?.some((known) => forOldValues(known.rule, old, now) === text)) return true;
  const fields = Object.entries(now.properties ?? {}).flatMap(([name, property]) => {
    const value = schemaOfField(old, name) ? ANY_OLD : typed(property.default, property);
    return value === undefined ? [] : spellingsOf(name).map((spelling) => [spelling, value]);
  });
  const isClosed = now.properties && !old['x-kubernetes-preserve-unknown-fields'] && !old.additionalProperties;
  const self = isClosed ? Object.fromEntries(fields) : ANY_OLD;
  return compiled(text)?.evaluate(inputsOf(self, self)).value === true;
}
