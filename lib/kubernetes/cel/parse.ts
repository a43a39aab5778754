// The library's parser, with two pieces of CEL's syntax that it lacks: [?x] or {?k: x}, and .5 for 0.5.
import { type ASTNode, Environment, ParseError } from '@marcbachmann/cel-js';

export const OPTIONS = {
  enableOptionalTypes: true,
  homogeneousAggregateLiterals: false,
  unlistedVariablesAreDyn: true,
  limits: { maxListElements: 100_000, maxMapEntries: 100_000, maxDepth: 1000 },
};

/** The API server would refuse the expression. */
export class ExpressionError extends Error {
  constructor(
    message: string,
    /** In the expression's text. */
    readonly offset: number,
    /** False where it may be only our parser that does not know the syntax. */
    readonly isCertain = true,
  ) {
    super(message);
  }
}

const MARK = '__optional';
// The API server allows the same depth. What translate.ts makes of an expression is deeper.
const parser = new Environment({ ...OPTIONS, limits: { ...OPTIONS.limits, maxDepth: 250 } });

/** The expression after the "?" of an optional item or key. */
export const optionalIn = (node: ASTNode): ASTNode | undefined =>
  node.op === '?:' && node.args[0].args === MARK ? node.args[2] : undefined;

/** What to write for the character at which the parser stopped, if CEL allows it there. */
function respelling(text: string, { code, range }: ParseError): string | undefined {
  const rest = code === 'unexpected_token' ? text.slice(range?.start) : '';
  return rest.startsWith('?') ? `${MARK}?0:` : /^\.\d/.test(rest) ? '0.' : undefined;
}

/** Objects such as A{b: 1}, names in backticks or after a leading dot, raw bytes, and a form feed. */
function mayBeValid(text: string, { code }: ParseError, at: number): boolean {
  const [before, character] = [text.slice(0, at).trimEnd(), text.charAt(at)];
  if (character === '{') return /\w$/.test(before);
  if (character === '"' || character === "'") return /\b(br|rb)$/i.test(before);
  return code === 'limit_exceeded' || /^(`|\f|\.[a-z_])/i.test(text.slice(at));
}

export interface ParsedExpression {
  tree: ASTNode;
  /** From a position in the tree to one in the text as it was given. */
  offsetOf(position: number): number;
}

/** The API server's limit. */
const MOST_CHARACTERS = 100_000;

export function parseExpression(given: string): ParsedExpression {
  if (given.length > MOST_CHARACTERS && [...given].length > MOST_CHARACTERS)
    throw new ExpressionError(`It is longer than the limit of ${MOST_CHARACTERS} characters`, 0);
  const insertions: { at: number; added: number }[] = [];
  const offsetOf = (position: number): number =>
    insertions.reduceRight((offset, { at, added }) => (offset > at ? Math.max(at, offset - added) : offset), position);
  for (let text = given; ;) {
    try {
      return { tree: parser.parse(text).ast, offsetOf };
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      const at = error.range?.start ?? 0;
      const written = respelling(text, error);
      if (!written) throw new ExpressionError(error.summary, offsetOf(at), !mayBeValid(text, error, at));
      text = text.slice(0, at) + written + text.slice(at + 1);
      insertions.push({ at, added: written.length - 1 });
    }
  }
}
