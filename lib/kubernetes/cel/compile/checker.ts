// Checks the types of an expression, as cel-go does when the API server compiles it.
import type { ASTNode } from '@marcbachmann/cel-js';
import { listed, suggestion } from '../../../support/text.ts';
import { NEWEST_RELEASE } from '../../api/releases.ts';
import { ExpressionError, optionalIn, type ParsedExpression, parseExpression } from '../parse.ts';
import { literalFault } from './literals.ts';
import { OVERLOADS } from './signatures.ts';
import type { TypedNode } from './typed-node.ts';
import {
  BOOL,
  type CelType,
  describeType,
  DYN,
  fits,
  INFERRED,
  INT,
  isInferred,
  isOpen,
  isSameType,
  mostGeneral,
  paramOf,
  STRING,
  substituted,
  type TypeArguments,
  typeNamed,
} from './types.ts';

export type VariableTypes = Record<string, CelType>;

const TYPE_NAME =
  /^(bool|bytes|double|int|uint|string|list|map|null_type|type|optional_type|(google|net|kubernetes)\..+)$/;
const LITERAL_TYPES: Record<string, string> = { boolean: 'bool', bigint: 'int', number: 'double', string: 'string' };

interface MacroForm {
  /** How many variables it takes, by the number of its arguments. */
  variables: Record<number, number>;
  /** Whether its last argument is a condition. Any between that and the variables is one. */
  endsInTest?: boolean;
  result(last: CelType, first: CelType): CelType;
}

const quantifier: MacroForm = { variables: { 2: 1, 3: 2 }, endsInTest: true, result: () => BOOL };
const listOf = (item: CelType): CelType => typeNamed('list', item);

const MACROS = new Map<string, MacroForm>(
  Object.entries<MacroForm>({
    all: quantifier,
    exists: quantifier,
    exists_one: quantifier,
    existsOne: quantifier,
    filter: { variables: { 2: 1 }, endsInTest: true, result: (_, item) => listOf(item) },
    sortBy: { variables: { 2: 1 }, result: (_, item) => listOf(item) },
    map: { variables: { 2: 1, 3: 1 }, result: listOf },
    transformList: { variables: { 3: 2, 4: 2 }, result: listOf },
    transformMap: { variables: { 3: 2, 4: 2 }, result: (value, key) => typeNamed('map', key, value) },
    transformMapEntry: { variables: { 3: 2, 4: 2 }, result: (map) => (map.name === 'map' ? map : INFERRED) },
    optMap: { variables: { 2: 1 }, result: (value) => typeNamed('optional', value) },
    optFlatMap: { variables: { 2: 1 }, result: (optional) => optional },
  }),
);
const TWO_VARIABLES_SINCE = 33;
const SORT_BY_SINCE = 35;

function qualifiedName(node: ASTNode): string | undefined {
  if (node.op === 'id') return node.args;
  const holder = node.op === '.' && qualifiedName(node.args[0]);
  return holder ? `${holder}.${node.args[1]}` : undefined;
}

function literalType(value: unknown): CelType {
  if (typeof value !== 'object') return typeNamed(LITERAL_TYPES[typeof value] ?? 'dyn');
  return typeNamed(value === null ? 'null' : value instanceof Uint8Array ? 'bytes' : 'uint');
}

const JSON_PATCH_FIELDS = new Map(Object.entries({ op: STRING, from: STRING, path: STRING, value: DYN }));

function fieldOf(owner: CelType, name: string): CelType | undefined {
  if (isOpen(owner)) return owner;
  if (owner.name === 'map') return paramOf(owner, 1);
  // A policy is compiled before the kinds that it changes are known.
  return owner.name.startsWith('Object') ? DYN : owner.fields?.get(name);
}

class TypeChecker {
  private readonly scopes: VariableTypes[];
  /** Within a call of format(), a list may mix types. */
  private formatDepth = 0;

  constructor(
    private readonly parsed: ParsedExpression,
    declared: VariableTypes,
    private readonly release: number,
  ) {
    this.scopes = [declared];
  }

  check(node: ASTNode): TypedNode {
    switch (node.op) {
      case 'value':
        return { op: 'value', name: '', type: literalType(node.args), operands: [], value: node.args };
      case 'id':
        return this.variable(node, node.args);
      case '.':
      case '.?': {
        const name = qualifiedName(node) ?? '';
        const isType = TYPE_NAME.test(name) && !this.lookUp(name.replace(/\..*/, ''));
        return isType ? this.variable(node, name) : this.select(node, ...node.args);
      }
      case 'call':
        if (node.args[0] === 'has') return this.presence(node, node.args[1]);
        return this.call(node, ...node.args);
      case 'rcall':
        return this.method(node, ...node.args);
      case 'list':
        return this.list(node.args);
      case 'map': {
        const name = this.parsed.objects.get(this.parsed.offsetOf(node.pos));
        return name ? this.object(node, name, node.args) : this.map(node.args);
      }
      case '!_':
      case '-_': {
        const call = this.call(node, node.op.charAt(0), [node.args]);
        // A negative number is one literal.
        return node.op === '-_' && call.operands[0]?.op === 'value' ? call.operands[0] : call;
      }
      default:
        if (optionalIn(node)) this.refuse(node, '"?" stands only before an item of a list or a key of a map');
        return this.call(node, node.op, node.args);
    }
  }

  private refuse(node: ASTNode, message: string): never {
    throw new ExpressionError(message, this.parsed.offsetOf(node.pos));
  }

  private lookUp(name: string): CelType | undefined {
    return this.scopes.findLast((scope) => Object.hasOwn(scope, name))?.[name];
  }

  private variable(node: ASTNode, name: string): TypedNode {
    const type = this.lookUp(name) ?? (TYPE_NAME.test(name) ? typeNamed('type') : undefined);
    if (!type) this.refuse(node, `${name} is not defined.${suggestion(name, this.scopes.flatMap(Object.keys))}`);
    return { op: 'id', name, type, operands: [] };
  }

  private select(node: ASTNode, holderNode: ASTNode, name: string): TypedNode {
    const holder = this.check(holderNode);
    const isOptional = holder.type.name === 'optional';
    const owner = isOptional ? paramOf(holder.type) : holder.type;
    const field = fieldOf(owner, name);
    if (!field) {
      const what = qualifiedName(holderNode) ?? 'the value';
      this.refuse(
        node,
        owner.fields
          ? `${what} has no field ${name}.${suggestion(name, owner.fields.keys())}`
          : `${what} is of type ${describeType(owner)}, which has no field ${name}`,
      );
    }
    const type = isOptional || node.op === '.?' ? typeNamed('optional', field) : field;
    return node.op === '.?'
      ? { op: 'call', name: '.?', type, operands: [holder] }
      : { op: 'select', name, type, operands: [holder] };
  }

  private presence(node: ASTNode, [field, more]: ASTNode[]): TypedNode {
    if (field?.op !== '.' || more) this.refuse(node, 'has() takes one field, as in has(self.spec)');
    return { ...this.select(field, ...field.args), op: 'has', type: BOOL };
  }

  private method(node: ASTNode, name: string, receiver: ASTNode, args: ASTNode[]): TypedNode {
    const macro = MACROS.get(name);
    const count = macro?.variables[args.length];
    if (macro && count) return this.macro(node, name, macro, receiver, args.slice(0, count), args.slice(count));
    const qualified = `${qualifiedName(receiver)}.${name}`;
    return OVERLOADS.has(qualified)
      ? this.call(node, qualified, args)
      : this.call(node, name, [receiver, ...args], true);
  }

  private requireRelease(node: ASTNode, what: string, since: number): void {
    if (since > this.release) this.refuse(node, `${what} needs Kubernetes 1.${since}`);
  }

  private call(node: ASTNode, name: string, args: ASTNode[], isMethod = false): TypedNode {
    const declared = OVERLOADS.get(name);
    if (!declared) {
      if (this.release > NEWEST_RELEASE) throw new ExpressionError(`${name}() may be new`, 0, false);
      const hint = MACROS.has(name) ? ` Write it as in list.${name}(item, …)` : suggestion(name, OVERLOADS.keys());
      this.refuse(node, `there is no function ${name}().${hint}`);
    }
    if (name === 'format') this.formatDepth += 1;
    const operands = args.map((arg) => this.check(arg));
    if (name === 'format') this.formatDepth -= 1;

    const matches = declared.flatMap((overload) => {
      const { params, result } = overload;
      const bound: TypeArguments = new Map();
      const isMatch =
        overload.isMethod === isMethod &&
        params.length === operands.length &&
        operands.every(({ type }, index) => fits(type, params[index] ?? DYN, bound));
      return isMatch ? { overload, type: substituted(result, bound) } : [];
    });
    const [first] = matches;
    if (!first) {
      const types = operands.map(({ type }) => describeType(type));
      const callee = /^(in|\W+)$/.test(name) ? `"${name}"` : `${isMethod ? `${types.shift()}.` : ''}${name}()`;
      const note = types.join() === 'object,object' ? ' of another field' : '';
      this.refuse(node, `${callee} does not take ${listed(types) || 'no argument'}${note}`);
    }
    this.requireRelease(node, `${name}()`, first.overload.since);
    const fault = literalFault(name, operands);
    if (fault) this.refuse(node, fault);
    // The server gives each overload's unknown types names of their own, so that they never agree.
    const isAgreed = matches.slice(1).every(({ type }) => !isInferred(type) && isSameType(type, first.type));
    const type = isAgreed ? first.type : operands.some((operand) => isInferred(operand.type)) ? INFERRED : DYN;
    return { op: 'call', name, type, operands, overloads: matches.map(({ overload }) => overload) };
  }

  /** Checks the items, keys or values of a literal, which must be of one type. */
  private members(nodes: ASTNode[], isOptional: (index: number) => unknown): [TypedNode[], CelType] {
    let common = INFERRED;
    const members = nodes.map((node, index) => {
      const member = this.check(node);
      if (isOptional(index) && !fits(member.type, typeNamed('optional', DYN)))
        this.refuse(node, `"?" needs an optional value, not ${describeType(member.type)}`);
      const type = isOptional(index) ? (member.type.params[0] ?? INFERRED) : member.type;
      if (this.formatDepth === 0 && !isSameType(common, type))
        this.refuse(node, `a literal mixes the types ${describeType(common)} and ${describeType(type)}`);
      common = fits(type, common) ? mostGeneral(common, type) : DYN;
      return member;
    });
    return [members, common];
  }

  private list(items: ASTNode[]): TypedNode {
    const optionals = items.map(optionalIn);
    const plain = items.map((item, index) => optionals[index] ?? item);
    const [operands, type] = this.members(plain, (index) => optionals[index]);
    return { op: 'list', name: '', type: listOf(type), operands };
  }

  private map(entries: [ASTNode, ASTNode][]): TypedNode {
    const optionals = entries.map(([key]) => optionalIn(key));
    const [keyNodes, valueNodes] = [entries.map(([key], i) => optionals[i] ?? key), entries.map(([, value]) => value)];
    const [keys, keyType] = this.members(keyNodes, () => false);
    const [values, valueType] = this.members(valueNodes, (index) => optionals[index]);
    const operands = keys.flatMap((key, index) => [key, values[index] ?? key]);
    return { op: 'map', name: '', type: typeNamed('map', keyType, valueType), operands };
  }

  private object(node: ASTNode, name: string, entries: [ASTNode, ASTNode][]): TypedNode {
    if (!/^(Object(\.\w+)*|JSONPatch)$/.test(name) || !this.lookUp('JSONPatch'))
      this.refuse(
        node,
        `${name} is no type. Only a mutation builds objects, as Object{…}, Object.spec{…} or JSONPatch{…}`,
      );
    const type = { ...typeNamed(name), fields: name === 'JSONPatch' ? JSON_PATCH_FIELDS : undefined };
    const operands = entries.map(([written, valueNode]) => {
      const key = optionalIn(written) ?? written;
      if (key.op !== 'id') this.refuse(key, `a field of ${name} is a name without quotes`);
      const field = fieldOf(type, key.args);
      if (!field)
        this.refuse(key, `${name} has no field ${key.args}.${suggestion(key.args, JSON_PATCH_FIELDS.keys())}`);
      const wanted = key === written ? field : typeNamed('optional', field);
      const value = this.check(valueNode);
      if (!fits(value.type, wanted))
        this.refuse(key, `the field ${key.args} takes ${describeType(wanted)}, not ${describeType(value.type)}`);
      return value;
    });
    return { op: 'call', name, type, operands };
  }

  /** The types of a macro's variables. */
  private boundTypes(node: ASTNode, name: string, range: CelType, count: number): CelType[] {
    const isOnOptional = name.startsWith('opt');
    if (isOpen(range)) return Array<CelType>(count).fill(isOnOptional ? INFERRED : range);
    if (isOnOptional ? range.name !== 'optional' : range.name !== 'list' && range.name !== 'map')
      this.refuse(node, `${name}() does not go over ${describeType(range)}`);
    return range.name === 'list' && count === 2 ? [INT, paramOf(range)] : range.params;
  }

  private macro(
    node: ASTNode,
    name: string,
    { endsInTest, result }: MacroForm,
    receiver: ASTNode,
    variableNodes: ASTNode[],
    bodyNodes: ASTNode[],
  ): TypedNode {
    const variables = variableNodes.map((each) =>
      each.op === 'id' ? each.args : this.refuse(each, `${name}() takes the names of variables, then an expression`),
    );
    if (variables.length === 2) this.requireRelease(node, `${name}() with two variables`, TWO_VARIABLES_SINCE);
    if (name === 'sortBy') this.requireRelease(node, 'sortBy()', SORT_BY_SINCE);
    const range = this.check(receiver);
    const types = this.boundTypes(node, name, range.type, variables.length);
    this.scopes.push(Object.fromEntries(variables.map((variable, index) => [variable, types[index] ?? DYN])));
    const bodies = bodyNodes.map((body) => this.check(body));
    this.scopes.pop();
    for (const { type } of endsInTest ? bodies : bodies.slice(0, -1))
      if (!fits(type, BOOL)) this.refuse(node, `the condition of ${name}() gives ${describeType(type)}, not bool`);
    const type = result(bodies.at(-1)?.type ?? DYN, types[0] ?? DYN);
    return { op: 'macro', name, type, operands: [range, ...bodies], variables };
  }
}

/** An expression that compiles, or why it does not. It has neither where that cannot be decided. */
export interface Compilation {
  checked?: TypedNode;
  /** Continues a sentence that begins with the expression's field. */
  fault?: string;
}

/** `results` names the types that it may give. Without them it may give any. */
export function compile(text: string, declared: VariableTypes, release: number, results?: string[]): Compilation {
  try {
    const parsed = parseExpression(text, { withObjects: true });
    const checked = new TypeChecker(parsed, declared, release).check(parsed.tree);
    const { type } = checked;
    if (!results || type === INFERRED || results.includes(describeType(type))) return { checked };
    const hint = type.name === 'dyn' && OVERLOADS.has(results[0] ?? '') ? `. Convert it with ${results[0]}(…)` : '';
    return { fault: `gives ${describeType(type)}, but must give ${listed(results, 'or')}${hint}` };
  } catch (error) {
    if (error instanceof RangeError) return {};
    if (!(error instanceof ExpressionError)) throw error;
    const message = error.message.replace(/\.$/, '');
    return error.isCertain ? { fault: `does not compile at character ${error.offset + 1}: ${message}` } : {};
  }
}
