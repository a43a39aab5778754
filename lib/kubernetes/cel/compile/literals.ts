// What the API server demands of a function's argument where it is a literal.
import { patternFault } from '../../../support/patterns.ts';
import { plural, quoted } from '../../../support/text.ts';
import { isTime } from '../../validation/faults.ts';
import type { TypedNode } from './typed-node.ts';
import { fits, INT, typeNamed } from './types.ts';

const DURATION = /^[+-]?(0|((\d+(\.\d*)?|\.\d+)(ns|[uµμm]?s|m|h))+)$/;

function formatFault(template: string, values: TypedNode | undefined): string | false {
  if (values?.op !== 'list') return false;
  const verbs = [...template.matchAll(/%(?:\.\d+)?(.)/gs)].map(([, verb]) => verb).filter((verb) => verb !== '%');
  if (verbs.length !== values.operands.length)
    return `${quoted(template)} formats ${plural(verbs.length, 'value')}, but is given ${values.operands.length}`;
  const isWhole = ({ type }: TypedNode): boolean => fits(type, INT) || fits(type, typeNamed('uint'));
  return values.operands.some((value, index) => verbs[index] === 'd' && !isWhole(value)) && '%d takes a whole number';
}

/** `operands` start with the receiver. */
export function literalFault(name: string, operands: TypedNode[]): string | false | undefined {
  const [first, second] = operands.map(({ value }) => (typeof value === 'string' ? value : undefined));
  if (['matches', 'find', 'findAll'].includes(name)) return patternFault(second)?.replace(/^/, 'the pattern ');
  if (first === undefined) return undefined;
  if (name === 'duration') return !DURATION.test(first) && `${quoted(first)} is no duration such as "1h30m"`;
  if (name === 'timestamp') return !isTime(first) && `${quoted(first)} is no time such as "2026-01-31T12:00:00Z"`;
  return name === 'format' && formatFault(first, operands[1]);
}
