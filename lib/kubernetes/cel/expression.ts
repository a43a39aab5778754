// One CEL expression, evaluated as the API server does. Import this folder lazily: most runs need none of it.
import { EvaluationError } from '@marcbachmann/cel-js';
import { lazy } from '../../support/collections.ts';
import { messageOf } from '../../support/errors.ts';
import { environment } from './environment.ts';
import { COST_BUDGET, COST_LIMIT, Evaluation, type Trail, within } from './evaluation.ts';
import { ExpressionError, parseExpression } from './parse.ts';
import { type Declarations, translate } from './translate.ts';
import { Unknown } from './unknown.ts';

export { type Declarations, ExpressionError };

/** Exactly one of `value`, `error` and `unknown` is set. An error is one that the API server would meet too. */
export interface Outcome {
  value?: unknown;
  error?: string;
  unknown?: Unknown;
  /** The field of the object that it read last, which is the one that decided it. */
  field?: Trail;
}

export interface Expression {
  /** The declared names that it reads. */
  uses: Set<string>;
  /** `inputs` gives the value of each declared name. */
  evaluate(inputs: Map<string, unknown>): Outcome;
}

export const TOO_COSTLY = new Unknown(
  `an expression that takes more than the limit of ${COST_LIMIT} steps, or of ${COST_BUDGET} with the others`,
);

/** Without the prefix of our functions' names, and without the excerpt of the translated text. */
const plainMessage = (error: unknown): string =>
  (messageOf(error).split('\n')[0] ?? '').replace(/(?<=['.])_(?=\w+\()/, '');

const unevaluable = (error: unknown): Unknown =>
  new Unknown(`an expression that kube-certify cannot evaluate (${plainMessage(error)})`);

/** Throws an ExpressionError for text that the API server would refuse. */
export function compileExpression(text: string, declared: Declarations): Expression {
  const { source, used } = translate(parseExpression(text), declared);
  const program = lazy(() => {
    const run = environment.parse(source);
    return { run, fault: run.check().error };
  });
  return {
    uses: used,
    evaluate(inputs) {
      const evaluation = new Evaluation();
      let outcome: Outcome;
      try {
        const { run, fault } = program();
        // The library's type rules are not quite those of Kubernetes, so its refusal proves nothing.
        if (fault) return { unknown: unevaluable(fault) };
        outcome = { value: within(evaluation, () => run(inputs)) };
      } catch (error) {
        // With an unknown operand, || and && might have discarded the error.
        if (evaluation.unknown) outcome = { unknown: evaluation.unknown };
        else
          outcome = error instanceof EvaluationError ? { error: plainMessage(error) } : { unknown: unevaluable(error) };
      }
      if (evaluation.isTooCostly) return { unknown: TOO_COSTLY };
      outcome.field = evaluation.reads.at(-1);
      return outcome;
    },
  };
}

/** The message that Kubernetes takes from a messageExpression: text on one line. Otherwise nothing. */
export function messageFrom(outcome: Outcome | undefined): string | undefined {
  const text = typeof outcome?.value === 'string' ? outcome.value.trim() : '';
  return text === '' || text.includes('\n') || Buffer.byteLength(text) > 5 * 1024 ? undefined : text;
}
