// What the API server estimates that one call costs at most, beside its operands.
import type { TypedNode } from './typed-node.ts';
import type { Overload } from './signatures.ts';
import { paramOf } from './types.ts';

/** The server's sizes and costs end here, and what it does not know counts as this much. */
export const UNBOUNDED = 2 ** 64;

export interface Call {
  overload: Overload;
  operands: TypedNode[];
  /** The most that an operand holds. */
  size(index: number): number;
  /** The most that an item of the first operand holds. */
  itemSize(): number;
}

/** With the size of the result, where the server knows it. */
export type CallCost = [cost: number, size?: number];

const scan = (size: number, times = 1): number => Math.ceil(size * (0.1 * times));
const takes = ({ overload }: Call, index: number, ...types: string[]): boolean =>
  types.includes(overload.params[index]?.name ?? '');
const search = ({ size }: Call): number => scan(size(0) + 1) * Math.ceil(size(1) / 4);
const comparison = ({ size }: Call): CallCost => [scan(Math.min(size(0), size(1)))];

function traversal({ operands: [range], size, itemSize }: Call): CallCost {
  if (!range?.type.params.length) return [scan(size(0))];
  return [size(0) * (1 + (['string', 'bytes'].includes(paramOf(range.type).name) ? scan(itemSize()) : 0))];
}

function replace({ operands: [, old], size }: Call): CallCost {
  const least = old?.op === 'value' ? size(1) : 0;
  if (least === 0) return [scan(size(0), 2), (size(0) + 1) * size(2) + size(0)];
  return [scan(size(0), 2), size(2) <= least ? size(0) : Math.ceil(size(0) / least) * size(2)];
}

function join({ operands, size, itemSize }: Call): CallCost {
  const items = operands[0]?.type.params.length ? size(0) * itemSize() : 0;
  const length = items + (operands[1] ? size(1) * Math.max(size(0) - 1, 0) : 0);
  return [scan(length), length];
}

function equality(call: Call): CallCost {
  const [left = '', right] = call.operands.map(({ type }) => type.name);
  if (left !== right || !/^[A-Z]/.test(left)) return comparison(call);
  return [left === 'Format' ? 7 : left === 'URL' && call.size(1) < UNBOUNDED ? scan(call.size(1)) : 1];
}

function sum(call: Call): CallCost {
  const size = call.size(0) + call.size(1);
  if (takes(call, 0, 'list')) return [1, size];
  return takes(call, 0, 'string', 'bytes') ? [scan(size), size] : [1];
}

/** By the names of the functions. Any other call costs 1. */
const COSTS: Record<string, (call: Call) => CallCost> = {
  '&& ||': () => [0],
  '==': equality,
  '!=': comparison,
  '< <= > >=': (call) => (takes(call, 0, 'string', 'bytes') ? comparison(call) : [1]),
  '+': sum,
  in: (call) => [takes(call, 1, 'list') ? call.size(1) : 1],
  bytes: (call) => (takes(call, 0, 'string') ? [scan(call.size(0)), call.size(0) * 4] : [1]),
  string: (call) => (takes(call, 0, 'bytes') ? [scan(call.size(0)), call.size(0)] : [1]),
  'strings.quote': ({ size }) => [scan(size(0)), size(0) * 2 + 2],
  'startsWith endsWith': ({ size }) => [scan(size(1))],
  contains: ({ size }) => [scan(size(0)) * scan(size(1))],
  matches: (call) => [call.overload.isMethod ? search(call) : 1],
  'find findAll': (call) => [search(call), call.size(0)],
  'isSorted sum max min indexOf lastIndexOf': traversal,
  'url lowerAscii upperAscii substring trim': ({ size }) => [scan(size(0)), size(0)],
  'format cidr isIP isCIDR quantity isQuantity semver isSemver': ({ size }) => [scan(size(0))],
  ip: ({ overload, size }) => [overload.isMethod ? 1 : scan(size(0))],
  'ip.isCanonical': ({ size }) => [scan(size(0), 2)],
  containsIP: (call) => [4 + (takes(call, 1, 'string') ? scan(call.size(1)) : 0)],
  containsCIDR: (call) => [7 + (takes(call, 1, 'string') ? scan(call.size(1)) : 0)],
  validate: ({ size }) => [scan(size(1)) * 32],
  replace,
  join,
  split: ({ operands: [, , most], size }) => [scan(size(0), 2), most?.op === 'value' ? Number(most.value) : size(0)],
  'sets.contains sets.intersects': ({ size }) => [size(0) * size(1) + 1],
  'sets.equivalent': ({ size }) => [2 * size(0) * size(1) + 1],
};

const BY_NAME = new Map(Object.entries(COSTS).flatMap(([names, cost]) => names.split(' ').map((name) => [name, cost])));

export const costOfCall = (call: Call): CallCost => BY_NAME.get(call.overload.name)?.(call) ?? [1];
