// What the running expression has spent, read and failed to know. The library hands functions no context of ours.
import { EvaluationError } from '@marcbachmann/cel-js';
import type { PathStep } from '../../support/field-path.ts';
import type { Unknown } from './unknown.ts';

/** The steps that one expression may take on one object. The API server's limit is the same number. */
export const COST_LIMIT = 1_000_000;
/** The steps that all expressions of a policy, or all rules of a CRD, may take on one object, as on the API server. */
export const COST_BUDGET = 10_000_000;
const CHARACTERS_PER_STEP = 10;

/** A field of the object under test, as a chain up to the object itself. */
export interface Trail {
  parent?: Trail;
  step?: PathStep;
}

export class Evaluation {
  cost = 0;
  isTooCostly = false;
  /** The first one that it met. */
  unknown?: Unknown;
  /** The fields that it has read, without those on the way to them. */
  readonly reads: Trail[] = [];
}

let running = new Evaluation();

let budget = Infinity;

/** The expressions that `evaluate` runs share one budget. */
export function withinBudget<Value>(evaluate: () => Value): Value {
  budget = COST_BUDGET;
  try {
    return evaluate();
  } finally {
    budget = Infinity;
  }
}

export const currentEvaluation = (): Evaluation => running;

export function within<Value>(evaluation: Evaluation, evaluate: () => Value): Value {
  const [outer, { stackTraceLimit }] = [running, Error];
  running = evaluation;
  // To CEL an error is a value that || may discard, and capturing a stack for each would take most of the time.
  Error.stackTraceLimit = 0;
  try {
    return evaluate();
  } finally {
    running = outer;
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Ends in the error that the API server would have too. */
export function fail(message: string): never {
  throw new EvaluationError(message);
}

// Not an EvaluationError, which the library takes for an absent field after ".?".
const INTERRUPTION = new Error('the evaluation cannot go on');

export function meet(unknown: Unknown): never {
  running.unknown ??= unknown;
  throw INTERRUPTION;
}

export function spend(steps: number): void {
  running.cost += steps;
  budget -= Math.min(steps, COST_LIMIT);
  if (running.cost <= COST_LIMIT && budget >= 0) return;
  running.isTooCostly = true;
  throw INTERRUPTION;
}

export const spendOnText = (length: number): void => spend(length / CHARACTERS_PER_STEP);

/** Charges for an operand by its size. Lists and maps of the input are frozen, and their content cannot grow. */
export function spendOn(value: unknown): void {
  if (typeof value === 'string' || value instanceof Uint8Array) return spendOnText(value.length);
  if (Array.isArray(value)) spend(value.length);
  else if (!(value instanceof Map)) return;
  if (Object.isFrozen(value)) return;
  for (const item of value) spendOn(item);
}

export function noteRead(trail: Trail): void {
  const { reads } = running;
  const last = reads.at(-1);
  if (last && (trail.parent === last || trail.parent?.parent === last)) reads.pop();
  reads.push(trail);
}

export function stepsOf(trail: Trail | undefined): PathStep[] {
  return trail?.step === undefined ? [] : [...stepsOf(trail.parent), trail.step];
}

function holds(outer: Trail, inner: Trail | undefined): boolean {
  return inner !== undefined && (inner === outer || holds(outer, inner.parent));
}

/** After a loop that no single item decided, the field to blame is the one that holds all that the loop read. */
export function mergeReadsFrom(start: number): void {
  const reads = running.reads.splice(start);
  let common = reads[0];
  for (const read of reads) while (common && !holds(common, read)) common = common.parent;
  if (common) running.reads.push(common);
}
