// Rewrites Kubernetes' CEL as the CEL that the library runs: with our functions where it has none or other ones, with
// the macros that it lacks spelt out, and with a charge wherever work can multiply. See functions/intrinsics.ts.
import type { ASTNode } from '@marcbachmann/cel-js';
import { suggestion } from '../../support/text.ts';
import { registeredName } from './environment.ts';
import { ExpressionError, optionalIn, type ParsedExpression } from './parse.ts';

/** The names that an expression may use. A list holds the only fields that its name has. */
export type Declarations = Record<string, readonly string[] | true>;

const TYPE_NAMES = ['bool', 'bytes', 'double', 'int', 'uint', 'string', 'list', 'map', 'null_type', 'type', 'google'];
const LACKING_TYPES = ['optional_type', 'net', 'kubernetes'];
// Those that Kubernetes has and those of CEL's other extensions, so that a call to one is a function that we lack.
const NAMESPACES = ['sets', 'lists', 'strings', 'format', 'ip', 'optional', 'math', 'base64', 'cel', 'regex'];

/** A loop over `range` in which `bound` puts the variables around an expression. */
interface Loop {
  range: string;
  item: string;
  key: string;
  bound(body: string): string;
}

interface Macro {
  /** How many variables it takes, by the number of its arguments. */
  variables: Record<number, number>;
  /** The result at which it stops early. */
  decidedBy?: boolean;
  write(loop: Loop, ...bodies: string[]): string;
}

const quantified =
  (name: string): Macro['write'] =>
  ({ range, item, bound }, test = '') =>
    `${range}.${name}(${item}, ${bound(test)})`;
const mapped = ({ range, item, bound }: Loop, ...bodies: string[]): string =>
  `${range}.map(${item}, ${bodies.map(bound).join(', ')})`;
const paired = (loop: Loop, ...bodies: string[]): string =>
  mapped(loop, ...bodies.slice(0, -1), `[${loop.key}, ${bodies.at(-1)}]`);

const MACROS = new Map<string, Macro>(
  Object.entries<Macro>({
    all: { variables: { 2: 1, 3: 2 }, decidedBy: false, write: quantified('all') },
    exists: { variables: { 2: 1, 3: 2 }, decidedBy: true, write: quantified('exists') },
    exists_one: { variables: { 2: 1, 3: 2 }, write: quantified('exists_one') },
    existsOne: { variables: { 2: 1, 3: 2 }, write: quantified('exists_one') },
    filter: { variables: { 2: 1 }, write: quantified('filter') },
    map: { variables: { 2: 1, 3: 1 }, write: mapped },
    transformList: { variables: { 3: 2, 4: 2 }, write: mapped },
    transformMap: { variables: { 3: 2, 4: 2 }, write: (loop, ...bodies) => `_map(${paired(loop, ...bodies)})` },
    transformMapEntry: { variables: { 3: 2, 4: 2 }, write: (loop, ...bodies) => `_merge(${mapped(loop, ...bodies)})` },
    sortBy: { variables: { 2: 1 }, write: (loop, key) => `_sortByKeys(${paired(loop, key)})` },
  }),
);

function literal(value: unknown, source: string): string {
  if (typeof value !== 'string') return source;
  // Not JSON's escapes, which write a character outside the basic plane as two halves.
  return `"${value.replace(/["\\\n\r]/g, (character) => JSON.stringify(character).slice(1, -1))}"`;
}

class Translator {
  readonly used = new Set<string>();
  private readonly bound: string[] = [];
  private nodeCount = 0;

  constructor(
    private readonly parsed: ParsedExpression,
    private readonly declared: Declarations,
  ) {}

  write(node: ASTNode): string {
    this.nodeCount += 1;
    switch (node.op) {
      case 'value':
        return literal(node.args, node.input.slice(node.start, node.end));
      case 'id':
        return this.name(node, node.args);
      case '.':
      case '.?':
        this.requireField(node, ...node.args);
        return `${this.write(node.args[0])}${node.op}${node.args[1]}`;
      case '[]':
      case '[?]':
        return `${this.write(node.args[0])}${node.op.slice(0, -1)}${this.write(node.args[1])}]`;
      case 'call':
        return this.call(node, node.args[0], undefined, node.args[1]);
      case 'rcall':
        return this.call(node, ...node.args);
      case 'list':
        return this.list(node.args);
      case 'map':
        return `_map([${node.args.map(([key, value]) => this.entry(key, value)).join(', ')}])`;
      case '?:':
        if (optionalIn(node)) throw this.refusal(node, 'Unexpected token: QUESTION');
        return `(${this.write(node.args[0])} ? ${this.write(node.args[1])} : ${this.write(node.args[2])})`;
      case '!_':
      case '-_':
        return `(${node.op[0]}${this.write(node.args)})`;
      default:
        return this.binary(node.op, node.args);
    }
  }

  private binary(operator: string, operands: ASTNode[]): string {
    const isEquality = (operator === '==' || operator === '!=') && operands.every(({ op }) => op !== 'value');
    const isSized = isEquality || operator === 'in' || operator === '+';
    const isOrdering = /^[<>]/.test(operator) && operands.every(({ op }) => op !== 'value');
    const [left, right] = operands.map((operand) =>
      isSized || isOrdering ? this.sized(operand) : this.write(operand),
    );
    if (isEquality) return `(${operator === '!=' ? '!' : ''}_equal(${left}, ${right}))`;
    return operator === 'in' ? `_in(${left}, ${right})` : `(${left} ${operator} ${right})`;
  }

  private refusal(node: ASTNode, message: string): ExpressionError {
    return new ExpressionError(message, this.parsed.offsetOf(node.pos));
  }

  private sized(node: ASTNode): string {
    const isSmall = node.op === 'value' && node.end - node.start < 100;
    return isSmall ? this.write(node) : `_sized(${this.write(node)})`;
  }

  private isFree(node: ASTNode): node is ASTNode & { op: 'id' } {
    return node.op === 'id' && !this.bound.includes(node.args);
  }

  private name(node: ASTNode, name: string): string {
    // With a prefix, a loop's variable hides nothing that the library defines.
    if (this.bound.includes(name)) return `_${name}`;
    if (LACKING_TYPES.includes(name)) return `_lacking(null, "the type ${name}")`;
    if (Object.hasOwn(this.declared, name)) this.used.add(name);
    else if (!TYPE_NAMES.includes(name))
      throw this.refusal(node, `${name} is not defined.${suggestion(name, Object.keys(this.declared))}`);
    return name;
  }

  private requireField(node: ASTNode, holder: ASTNode, field: string): void {
    const fields = this.isFree(holder) && this.declared[holder.args];
    if (Array.isArray(fields) && !fields.includes(field))
      throw this.refusal(node, `${holder.args}.${field} is not defined.${suggestion(field, fields)}`);
  }

  private list(items: ASTNode[]): string {
    if (!items.some(optionalIn)) return `[${items.map((item) => this.write(item)).join(', ')}]`;
    const optionals = items.map((item) => {
      const optional = optionalIn(item);
      return optional ? this.write(optional) : `optional.of(${this.write(item)})`;
    });
    return `_optional_unwrap([${optionals.join(', ')}])`;
  }

  private entry(key: ASTNode, value: ASTNode): string {
    const optional = optionalIn(key);
    return `[${this.write(optional ?? key)}, ${this.write(value)}${optional ? ', true' : ''}]`;
  }

  private call(node: ASTNode, name: string, receiver: ASTNode | undefined, args: ASTNode[]): string {
    if (receiver && this.isFree(receiver) && NAMESPACES.includes(receiver.args))
      return this.call(node, `${receiver.args}.${name}`, undefined, args);
    if (!receiver && name === 'has') return this.presence(node, args);
    const macro = MACROS.get(name);
    if (receiver && macro) return this.loop(node, macro, receiver, args);
    if (receiver && (name === 'optMap' || name === 'optFlatMap')) return this.optionalMap(node, name, receiver, args);

    const target = registeredName(name);
    const operand = (value: ASTNode): string =>
      name === 'size' ? `_scanned(${this.write(value)})` : this.sized(value);
    // The receiver comes first, so that a call on the authorizer is unknown for that reason.
    if (!target) return `_lacking(${receiver ? this.write(receiver) : 'null'}, "the function ${name}()")`;
    const subject =
      receiver && (name === 'or' || name === 'orValue' ? `_optional(${this.write(receiver)})` : operand(receiver));
    const call = `${subject ? `${subject}.` : ''}${target}(${args.map(operand).join(', ')})`;
    // The library gives value() on a dynamic receiver a type that has no fields.
    return name === 'value' ? `dyn(${call})` : call;
  }

  private presence(node: ASTNode, [field, more]: ASTNode[]): string {
    if (field?.op !== '.' || more) throw this.refusal(node, 'has() takes one field, as in has(object.spec)');
    return `_has(${this.write(field.args[0])}, "${field.args[1]}")`;
  }

  /** The first `count` arguments as variables, and the others written with those in scope. */
  private scoped(node: ASTNode, args: ASTNode[], count: number | undefined): { names: string[]; bodies: string[] } {
    const names = args.slice(0, count).flatMap((variable) => (variable.op === 'id' ? variable.args : []));
    if (names.length !== count) throw this.refusal(node, 'This macro takes the names of variables, then an expression');
    this.bound.push(...names);
    const bodies = args.slice(count).map((body) => this.write(body));
    this.bound.splice(-count);
    return { names: names.map((name) => `_${name}`), bodies };
  }

  private loop(node: ASTNode, macro: Macro, receiver: ASTNode, args: ASTNode[]): string {
    const over = this.write(receiver);
    const before = this.nodeCount;
    const { names, bodies } = this.scoped(node, args, macro.variables[args.length]);
    const [key = '', value] = names;
    const range = `${value ? '_pairs' : '_items'}(${over}, ${this.nodeCount - before})`;
    const loop: Loop = value
      ? { range, key, item: 'pair', bound: (body) => `cel.bind(${key}, pair[0], cel.bind(${value}, pair[1], ${body}))` }
      : { range, key, item: key, bound: (body) => body };
    return `_loop(${macro.write(loop, ...bodies)}, ${macro.decidedBy ?? null})`;
  }

  private optionalMap(node: ASTNode, name: string, receiver: ASTNode, args: ASTNode[]): string {
    const optional = this.write(receiver);
    const { names, bodies } = this.scoped(node, args, args.length === 2 ? 1 : undefined);
    const body = name === 'optMap' ? `optional.of(${bodies[0]})` : bodies[0];
    return `_optional_unwrap([${optional}]).map(${names[0]}, ${body})._first().orValue(dyn(optional.none()))`;
  }
}

/** Throws an ExpressionError for a name that is not declared. `used` has the declared names that it reads. */
export function translate(parsed: ParsedExpression, declared: Declarations): { source: string; used: Set<string> } {
  const translator = new Translator(parsed, declared);
  try {
    return { source: translator.write(parsed.tree), used: translator.used };
  } catch (error) {
    throw error instanceof RangeError ? new ExpressionError('It joins too many operands. Use a list', 0) : error;
  }
}
