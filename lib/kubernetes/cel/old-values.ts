// Shows that a CRD's new rule refuses nothing that its old schema took, where what that schema fixes is enough to tell.
import type { ASTNode } from '@marcbachmann/cel-js';
import { type CrdSchema, schemaOfField } from '../validation/crd-schema.ts';
import { ExpressionError, parseExpression } from './parse.ts';

/** The two schemas of a value that is sure to be there. */
type SchemaPair = { old: CrdSchema; now: CrdSchema };
type BoundNames = Map<string, SchemaPair | undefined>;

const MACROS = new Set(['all', 'exists', 'exists_one', 'filter', 'map']);
/** What a macro comes to if its condition is the same for all items. */
const SETTLED: Record<string, string> = { 'all true': 'true', 'exists false': 'false', 'filter false': '[]' };

function schemasOf(node: ASTNode, names: BoundNames): SchemaPair | undefined {
  if (node.op !== '.') return node.op === 'id' ? names.get(node.args) : undefined;
  const [parent, name] = [schemasOf(node.args[0], names), node.args[1]];
  const [old, now] = [parent?.old, parent?.now].map((schema) => schema && schemaOfField(schema, name));
  const isThere = parent?.old.required?.includes(name) || (now?.default !== undefined && now.default === old?.default);
  return old && now && isThere && !old.nullable ? { old, now } : undefined;
}

/** Whether it compares a field with a text that the old enum lacks. */
const asksForNewValue = (field: ASTNode, text: ASTNode, names: BoundNames): boolean =>
  text.op === 'value' &&
  typeof text.args === 'string' &&
  schemasOf(field, names)?.old.enum?.includes(text.args) === false;

function reducedMethod([name, target, given]: [string, ASTNode, ASTNode[]], names: BoundNames): string {
  const list = schemasOf(target, names);
  const [old, now] = [list?.old.items, list?.now.items];
  const variables = given.slice(0, -1).flatMap((node) => (node.op === 'id' ? node.args : []));
  const item = MACROS.has(name) && given.length === 2 && old && now && !old.nullable ? { old, now } : undefined;
  const inner = new Map([...names, ...variables.map((variable) => [variable, item] as const)]);
  const args = given.map((node) => reduced(node, inner));
  const text = `${reduced(target, names)}.${name}(${args.join()})`;
  return text === '[].size()' ? '0' : ((item && SETTLED[`${name} ${args[1]}`]) ?? text);
}

/** The expression's text, with each part that is the same for all old values replaced by its result. */
function reduced(node: ASTNode, names: BoundNames): string {
  const text = (inner: ASTNode): string => reduced(inner, names);
  switch (node.op) {
    case 'value':
      return node.input.slice(node.start, node.end);
    case 'id':
      return node.args;
    case '.':
    case '.?':
      return text(node.args[0]) + node.op + node.args[1];
    case '!_':
    case '-_':
      return `${node.op[0]}${text(node.args)}`.replace(/^!(true|false)$/, (_, value) => String(value === 'false'));
    case 'list':
      return `[${node.args.map(text).join()}]`;
    case 'map':
      return `{${node.args.map((entry) => entry.map(text).join(':')).join()}}`;
    case '[]':
    case '[?]':
      return `${text(node.args[0])}${node.op.slice(0, -1)}${text(node.args[1])}]`;
    case 'call': {
      const [name, args] = node.args;
      return name === 'has' && args[0] && schemasOf(args[0], names) ? 'true' : `${name}(${args.map(text).join()})`;
    }
    case 'rcall':
      return reducedMethod(node.args, names);
    case '?:': {
      const [test, yes = '', no = ''] = node.args.map(text);
      return test === 'true' ? yes : test === 'false' ? no : `(${test} ? ${yes} : ${no})`;
    }
  }
  const [left, right] = node.args;
  const operands = [text(left), text(right)];
  if (node.op === '&&' || node.op === '||') {
    const [decisive, neutral] = node.op === '&&' ? ['false', 'true'] : ['true', 'false'];
    if (operands.includes(decisive)) return decisive;
    if (operands.includes(neutral)) return operands.find((operand) => operand !== neutral) ?? neutral;
  }
  if (/^[=!]=$/.test(node.op) && (asksForNewValue(left, right, names) || asksForNewValue(right, left, names)))
    return String(node.op === '!=');
  return `(${operands.join(` ${node.op} `)})`;
}

/** The rule as it reads for the values that `old` took. Two rules that come to the same text say the same of those. */
export function forOldValues(rule: string, old: CrdSchema, now: CrdSchema): string {
  try {
    return reduced(parseExpression(rule).tree, new Map([['self', { old, now }]]));
  } catch (error) {
    if (error instanceof ExpressionError) return rule;
    throw error;
  }
}
