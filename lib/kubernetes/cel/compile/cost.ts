// The API server's estimate of the most that a CRD's rule can cost. It follows cel-go, also where that is odd.
import { sumOf } from '../../../support/collections.ts';
import { spellingsOf } from '../field-names.ts';
import { costOfCall, UNBOUNDED } from './call-costs.ts';
import type { TypedNode } from './typed-node.ts';
import { type CelType, paramOf } from './types.ts';

/** The steps from a variable to a value, as a slice of Go: paths that grew from one path may share their last steps. */
interface Path {
  steps: string[];
  length: number;
}

function extended({ steps, length }: Path, step: string): Path {
  const hasRoom = (length & (length - 1)) !== 0;
  const grown = hasRoom ? steps : steps.slice(0, length);
  grown[length] = step;
  return { steps: grown, length: length + 1 };
}

const NO_PATH: Path = { steps: [], length: 0 };

interface Estimate {
  cost: number;
  type: CelType;
  path: Path;
  /** Where the expression itself tells how much the value holds. */
  size?: number;
  /** The same for its keys and its items or values. */
  entries?: [key: number, value: number];
  /** The size of a variable whose path and type tell none. */
  lastResort?: number;
}

/** What a node adds to its type. */
type OwnEstimate = Partial<Estimate> & Pick<Estimate, 'cost'>;

const LIST_COST = 10;
const MAP_COST = 30;
const SCALARS = new Set(['bool', 'int', 'uint', 'double', 'timestamp', 'duration']);

const isScalar = (type: CelType): boolean =>
  type.name === 'optional' ? isScalar(paramOf(type)) : SCALARS.has(type.name);

const costOf = (estimates: Estimate[]): number => sumOf(estimates, ({ cost }) => cost);
const largest = (sizes: number[]): number => sizes.reduce((most, size) => Math.max(most, size), 0);

const joinedEntries = (a?: Estimate, b?: Estimate): Estimate['entries'] =>
  a?.entries && b?.entries && [Math.max(a.entries[0], b.entries[0]), Math.max(a.entries[1], b.entries[1])];

/** What a macro's expansion costs once, and for each item beside its expressions. */
const LOOP_COSTS: Record<string, [once: number, each: number]> = {
  all: [1, 3],
  exists: [1, 4],
  exists_one: [2, 2],
  existsOne: [2, 2],
  filter: [LIST_COST + 1, LIST_COST + 3],
  map: [LIST_COST + 1, LIST_COST + 2],
  transformList: [LIST_COST + 1, LIST_COST + 2],
  transformMap: [MAP_COST + 1, 3],
  transformMapEntry: [MAP_COST + 1, 2],
};

class Estimator {
  private readonly scopes: Map<string, Partial<Estimate>>[] = [];

  constructor(private readonly self: CelType) {}

  estimate(node: TypedNode): Estimate {
    const { op, name, type, value } = node;
    const plain = { type, path: NO_PATH };
    if (op === 'macro') return { ...plain, ...this.macro(node) };
    if (op === 'id') return { ...plain, cost: 1, ...this.variable(name) };
    if (op === 'value') {
      const size = typeof value === 'string' ? [...value].length : value instanceof Uint8Array ? value.length : 1;
      return { ...plain, cost: 0, size };
    }
    if (op === 'call') return { ...plain, ...this.call(node) };
    if (op === 'list' || op === 'map') return { ...plain, ...this.literal(node) };
    const holder = this.estimate(node.operands[0] as TypedNode);
    if (op === 'has') return { ...plain, cost: holder.cost };
    const step = ['map', 'object'].includes(holder.type.name) ? 1 : 0;
    return { type, cost: holder.cost + step, path: extended(holder.path, name) };
  }

  private variable(name: string): Partial<Estimate> {
    return this.scopes.findLast((scope) => scope.has(name))?.get(name) ?? { path: extended(NO_PATH, name) };
  }

  /** Whatever its first step is, the server takes it for self. */
  private sizeAt({ steps, length }: Path): number | undefined {
    let type: CelType | undefined = length > 0 ? this.self : undefined;
    for (const step of steps.slice(1, length)) {
      // The estimate knows a field such as namespace only by its escaped name.
      if (spellingsOf(step).length > 1) return undefined;
      if (step === '@keys') type = type?.name === 'map' ? type.params[0] : undefined;
      else type = step === '@items' || step === '@values' ? type?.params.at(-1) : type?.fields?.get(step);
    }
    return type && (type.maxSize ?? 0);
  }

  private sizeOf(estimate: Estimate): number {
    estimate.size ??= this.sizeAt(estimate.path);
    return Math.min(estimate.size ?? (isScalar(estimate.type) ? 1 : estimate.lastResort) ?? UNBOUNDED, UNBOUNDED);
  }

  /** Each size is taken at once, before another path can overwrite its steps. */
  private sized(nodes: TypedNode[]): [Estimate[], number[]] {
    const sizes: number[] = [];
    const estimates = nodes.map((node) => {
      const estimate = this.estimate(node);
      sizes.push(this.sizeOf(estimate));
      return estimate;
    });
    return [estimates, sizes];
  }

  private literal({ op, operands }: TypedNode): OwnEstimate {
    const [members, sizes] = this.sized(operands);
    if (op === 'list') return { cost: costOf(members) + LIST_COST, size: sizes.length, entries: [1, largest(sizes)] };
    const half = (start: number): number => largest(sizes.filter((_, index) => index % 2 === start));
    return { cost: costOf(members) + MAP_COST, size: sizes.length / 2, entries: [half(0), half(1)] };
  }

  private call({ name, operands, overloads = [] }: TypedNode): OwnEstimate {
    const [estimates, sizes] = this.sized(operands);
    const [first, second, third] = estimates;
    const size = (index: number): number => sizes[index] ?? 0;
    if (!first) return { cost: 1 };
    if (name === 'dyn') return { cost: first.cost + 1, size: size(0), entries: first.entries };
    if (name === '?:') {
      const cost = first.cost + Math.max(second?.cost ?? 0, third?.cost ?? 0);
      return { cost, size: Math.max(size(1), size(2)), entries: joinedEntries(second, third) };
    }
    const items = { steps: [...first.path.steps.slice(0, first.path.length), '@items'], length: first.path.length + 1 };
    const itemSize = (): number => (first.path.length > 0 ? this.sizeAt(items) : undefined) ?? UNBOUNDED;
    const costs = overloads.map((overload) => costOfCall({ overload, operands, size, itemSize }));
    const cost = costOf(estimates) + (costs.length > 0 ? largest(costs.map(([each]) => each)) : 1);
    if (name === '[]' && first.type.name !== 'optional')
      return { cost, size: first.entries?.[1], path: extended(first.path, '@items') };
    const known = costs.flatMap(([, each]) => each ?? []);
    return {
      cost,
      size: known.length > 0 ? largest(known) : undefined,
      entries: name === '+' ? joinedEntries(first, second) : undefined,
    };
  }

  private macro({ name, type, operands: [rangeNode, ...bodyNodes], variables = [] }: TypedNode): OwnEstimate {
    const range = this.estimate(rangeNode as TypedNode);
    const isOnOptional = name === 'optMap' || name === 'optFlatMap';
    const isList = range.type.name === 'list';
    const bound = (step: string, entry: 0 | 1): Partial<Estimate> => ({
      path: isOnOptional ? NO_PATH : extended(range.path, step),
      lastResort: range.entries?.[entry],
    });
    const key = (): Partial<Estimate> => bound(isList ? '@indices' : '@keys', 0);
    const item = (): Partial<Estimate> => bound('@items', 1);
    const values = variables.length === 2 ? [key(), item()] : [isList ? item() : key()];
    this.scopes.push(new Map(variables.map((variable, index) => [variable, values[index] ?? {}])));
    const [bodies, sizes] = this.sized(bodyNodes);
    this.scopes.pop();

    // Its expansion has the receiver twice: to ask whether it has a value, and to take that.
    if (isOnOptional) return { cost: 2 * (range.cost + 1) + LIST_COST + costOf(bodies) + Number(name === 'optMap') };
    const [once = 0, each = 0] = LOOP_COSTS[name] ?? [];
    const count = this.sizeOf(range);
    const cost = range.cost + once + count * Math.min(each + costOf(bodies), UNBOUNDED);
    if (type.name !== 'list') return { cost, size: type.name === 'bool' ? 1 : count };
    const itemSize =
      name === 'filter' ? this.sizeOf({ cost: 0, type: paramOf(type), path: NO_PATH, ...values[0] }) : sizes.at(-1);
    return { cost, size: count, entries: [1, itemSize ?? 0] };
  }
}

/** The list functions of 1.35 have estimates of their own, which are not followed here. */
const usesListExtension = ({ op, name, overloads, operands }: TypedNode): boolean =>
  (op === 'macro' && name === 'sortBy') ||
  overloads?.some(({ since }) => since >= 35) ||
  operands.some(usesListExtension);

/** For one evaluation of a rule whose `self` has this type. 0 where it cannot be told. */
export const estimatedCost = (rule: TypedNode, self: CelType): number =>
  usesListExtension(rule) ? 0 : Math.min(new Estimator(self).estimate(rule).cost, UNBOUNDED);
