// A policy's expressions, and what they decide for one request and one set of parameters.
import type { PathStep } from '../../support/field-path.ts';
import { shortened } from '../../support/text.ts';
import { fail, meet, noteRead, stepsOf, withinBudget } from '../cel/evaluation.ts';
import {
  compileExpression,
  type Declarations,
  type Expression,
  ExpressionError,
  messageFrom,
  type Outcome,
} from '../cel/expression.ts';
import { Unknown } from '../cel/unknown.ts';
import type { Policy } from './policy.ts';

const AUTHORIZER = new Unknown('the authorizer, which only the API server can ask');

/** What a policy gets of a request, as CEL values. */
export interface PolicyInputs {
  object: unknown;
  request: unknown;
  namespaceObject: unknown;
}

/** Why the server would deny the request. */
export interface Denial {
  message: string;
  /** The expression that denied it. */
  expression: string;
  /** The field of the object that decided it. */
  steps: PathStep[];
}

export interface Decision {
  denials: Denial[];
  /** What kept a validation from being decided. */
  unknown?: Unknown;
  /** What kept a match condition from being decided. The denials hold only if the policy applies. */
  doubt?: Unknown;
  /** An error that failurePolicy: Ignore let pass. */
  ignored?: string;
}

/** An expression that the API server would refuse, with the field that holds it. */
export class PolicyError extends Error {
  constructor(
    readonly steps: PathStep[],
    readonly text: string,
    readonly fault: ExpressionError,
  ) {
    super(fault.message);
  }
}

/** A map whose values are made when an expression reads them. */
class LazyMap extends Map<string, unknown> {
  constructor(readonly read: (name: string) => unknown) {
    super();
  }

  override get(name: string): unknown {
    const value = this.read(name);
    return value instanceof Unknown ? meet(value) : value;
  }

  override has(name: string): boolean {
    return this.get(name) !== undefined;
  }
}
// The library tells a map by its constructor.
LazyMap.prototype.constructor = Map;

interface Compiled extends Expression {
  text: string;
}

export const oneLine = (text: string): string => text.trim().replace(/\s*\n\s*/g, ' ');

export class CompiledPolicy {
  /** The names that its expressions read, such as namespaceObject. */
  readonly uses = new Set<string>();
  private readonly variables = new Map<string, Compiled>();
  private readonly conditions: Compiled[];
  private readonly annotations: Compiled[];
  private readonly validations: { test: Compiled; message?: string; computed?: Compiled }[];

  /** Throws a PolicyError. */
  constructor(private readonly spec: Policy['spec']) {
    for (const [index, { name, expression }] of spec.variables.entries())
      this.variables.set(name, this.compile(expression, 'variables', index, 'expression'));
    this.conditions = spec.matchConditions.map(({ expression }, index) =>
      this.compile(expression, 'matchConditions', index, 'expression'),
    );
    this.annotations = spec.auditAnnotations.map(({ valueExpression }, index) =>
      this.compile(valueExpression, 'auditAnnotations', index, 'valueExpression'),
    );
    this.validations = spec.validations.map(({ expression, message, messageExpression: text }, index) => ({
      test: this.compile(expression, 'validations', index, 'expression'),
      message,
      computed: text ? this.compile(text, 'validations', index, 'messageExpression') : undefined,
    }));
  }

  private compile(text: string, ...steps: PathStep[]): Compiled {
    const declared: Declarations = {
      object: true,
      oldObject: true,
      request: true,
      namespaceObject: true,
      authorizer: true,
      variables: [...this.variables.keys()],
      ...(this.spec.paramKind && { params: true }),
    };
    try {
      const expression = compileExpression(text, declared);
      for (const name of expression.uses) this.uses.add(name);
      return { ...expression, text };
    } catch (error) {
      throw error instanceof ExpressionError ? new PolicyError(['spec', ...steps], text, error) : error;
    }
  }

  private scopeOf({ object, request, namespaceObject }: PolicyInputs, params: unknown): Map<string, unknown> {
    const outcomes = new Map<string, Outcome | undefined>();
    const variables = new LazyMap((name) => {
      if (!outcomes.has(name)) {
        // Set first, so that a variable that reaches itself by index is absent there.
        outcomes.set(name, undefined);
        outcomes.set(name, this.variables.get(name)?.evaluate(scope));
      }
      const { value, error, unknown, field } = outcomes.get(name) ?? {};
      if (field) noteRead(field);
      return error === undefined ? (unknown ?? value) : fail(`variables.${name}: ${error}`);
    });
    const values: Record<string, unknown> = {
      object,
      request,
      namespaceObject,
      params,
      oldObject: null,
      authorizer: AUTHORIZER,
      variables,
    };
    const scope = new LazyMap((name) => values[name]);
    return scope;
  }

  /** Nothing if its match conditions leave the request out. `params` may be an Unknown. */
  decide(inputs: PolicyInputs, params: unknown): Decision | undefined {
    return withinBudget(() => this.decision(inputs, params));
  }

  private decision(inputs: PolicyInputs, params: unknown): Decision | undefined {
    const decision: Decision = { denials: [] };
    const noteError = ({ text }: Compiled, { error, field }: Outcome): void => {
      if (error === undefined) return;
      if (this.spec.failurePolicy === 'Ignore') decision.ignored ??= error;
      else decision.denials.push({ message: failedWith(text, error), expression: text, steps: stepsOf(field) });
    };

    if (this.conditions.length > 0) {
      // The server looks the namespace up only after the match conditions.
      const scope = this.scopeOf({ ...inputs, namespaceObject: null }, params);
      for (const condition of this.conditions) {
        const outcome = condition.evaluate(scope);
        if (outcome.value === false) return undefined;
        decision.doubt ??= outcome.unknown;
        noteError(condition, outcome);
      }
      if (decision.denials.length > 0 || decision.ignored) return decision;
    }

    const scope = this.scopeOf(inputs, params);
    for (const { test, message, computed } of this.validations) {
      const outcome = test.evaluate(scope);
      decision.unknown ??= outcome.unknown;
      noteError(test, outcome);
      if (outcome.value === undefined || outcome.value === true) continue;
      decision.denials.push({
        message: messageFrom(computed?.evaluate(scope)) ?? oneLine(message || `It fails the expression ${test.text}`),
        expression: test.text,
        steps: stepsOf(outcome.field),
      });
    }
    for (const annotation of this.annotations) noteError(annotation, annotation.evaluate(scope));
    return decision;
  }
}

const failedWith = (expression: string, error: string): string =>
  `An expression ended in an error, which the policy takes for a denial: ${error}. The expression is ${shortened(oneLine(expression), 300)}`;
