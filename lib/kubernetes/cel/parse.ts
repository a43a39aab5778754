// The library's parser, with the pieces of CEL's syntax that it lacks: [?x] or {?k: x}, .5 for 0.5, and Object{a: x}.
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
  /** The maps of the tree that were written as objects, each by its offset and with the name of its type. */
  objects: Map<number, string>;
}

/** The API server's limit. */
const MOST_CHARACTERS = 100_000;

// Each costs one more parsing.
const MOST_RESPELLINGS = 500;

/** At the end of the text before a brace. The server's own types are left as syntax that we do not know. */
const OBJECT_TYPE = /(?<![\w.])(?!google\.|kubernetes\.)[a-z_][\w.]*\s*$/i;

/** Only a caller that looks at `objects` may ask for them, since the tree has them as maps. */
export function parseExpression(given: string, { withObjects = false } = {}): ParsedExpression {
  if (given.length > MOST_CHARACTERS && [...given].length > MOST_CHARACTERS)
    throw new ExpressionError(`It is longer than the limit of ${MOST_CHARACTERS} characters`, 0);
  const insertions: { at: number; added: number }[] = [];
  const offsetOf = (position: number): number =>
    insertions.reduceRight((offset, { at, added }) => (offset > at ? Math.max(at, offset - added) : offset), position);
  const objects = new Map<number, string>();
  for (let text = given; insertions.length + objects.size <= MOST_RESPELLINGS;) {
    try {
      return { tree: parser.parse(text).ast, offsetOf, objects };
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      const at = error.range?.start ?? 0;
      const type = withObjects && text[at] === '{' && OBJECT_TYPE.exec(text.slice(0, at))?.[0];
      if (type) {
        objects.set(offsetOf(at), type.trimEnd());
        text = text.slice(0, at - type.length).padEnd(at) + text.slice(at);
        continue;
      }
      // A field of an object may be named namespace, which is no name for a variable.
      const isField = objects.size > 0 && error.code === 'reserved_identifier' && /^\w+\s*:/.test(text.slice(at));
      const written = isField ? text.charAt(at).toUpperCase() : respelling(text, error);
      if (!written) throw new ExpressionError(error.summary, offsetOf(at), !mayBeValid(text, error, at));
      text = text.slice(0, at) + written + text.slice(at + 1);
      insertions.push({ at, added: written.length - 1 });
    }
  }
  throw new ExpressionError(
    `It has more than ${MOST_RESPELLINGS} objects, optional items and numbers like .5`,
    0,
    false,
  );
}
