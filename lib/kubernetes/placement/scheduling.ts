// Which Nodes a pod may run on, as far as labels, names and taints decide it.
import type { V1Node, V1NodeSelectorTerm, V1Taint, V1Toleration } from '@kubernetes/client-node';
import { getOrCreate } from '../../support/collections.ts';
import { listed } from '../../support/text.ts';
import type { Stored } from '../api/objects.ts';
import { formatRequirement, meetsRequirement, type Requirement } from '../labels/selectors.ts';

export const REQUIRED_AFFINITY = 'affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution';

/** Without a key a toleration covers every key, without an effect every effect, and with Exists every value. */
function coversValue({ operator, value = '' }: V1Toleration, { value: actual = '' }: Partial<V1Taint>): boolean {
  if (operator !== 'Gt' && operator !== 'Lt')
    return operator === 'Exists' || ((operator || 'Equal') === 'Equal' && value === actual);
  if (![value, actual].every((text) => /^-?\d+$/.test(text))) return false;
  return operator === 'Gt' ? BigInt(actual) > BigInt(value) : BigInt(actual) < BigInt(value);
}

export const tolerates = (toleration: V1Toleration, taint: Partial<V1Taint>): boolean =>
  (!toleration.effect || toleration.effect === taint.effect) &&
  (!toleration.key || toleration.key === taint.key) &&
  coversValue(toleration, taint);

export interface Placement {
  nodeName?: string;
  nodeSelector: [key: string, value: string][];
  /** The terms of its required node affinity, of which one must hold. */
  terms?: V1NodeSelectorTerm[];
  tolerations: V1Toleration[];
}

export interface SchedulingObstacle {
  /** The field of the pod spec that would have to change. */
  field: string;
  /** Such as "the node selector disk=ssd". */
  cause: string;
  /** The first few of the Nodes that it rules out, and how many they are. */
  first: Stored<V1Node>[];
  count: number;
}

/** A set of Nodes, one bit each, so that a requirement is applied to thousands of them in one step. */
type NodeSet = bigint;

/** The Nodes that have a label or taint, and those that have each of its values. */
interface Carriers {
  all: NodeSet;
  byValue: Map<string, NodeSet>;
}

type TaintCarriers = Carriers & Pick<V1Taint, 'key' | 'effect'>;

const NODES_SHOWN = 3;

const unionOf = (sets: (NodeSet | undefined)[]): NodeSet => sets.reduce<NodeSet>((all, set = 0n) => all | set, 0n);

function carriersOf(values: Iterable<[index: number, value: string]>): Carriers {
  const byValue = new Map<string, NodeSet>();
  for (const [index, value] of values) byValue.set(value, (byValue.get(value) ?? 0n) | (1n << BigInt(index)));
  return { all: unionOf([...byValue.values()]), byValue };
}

const formatTerm = ({ matchExpressions = [], matchFields = [] }: V1NodeSelectorTerm): string =>
  [...matchExpressions, ...matchFields].map(formatRequirement).join(',') || '(an empty term, which matches nothing)';

/** With its value, if all these Nodes have the same. */
function formatTaint({ key, effect, byValue }: TaintCarriers, nodes: NodeSet, example?: Stored<V1Node>): string {
  const value = example?.spec?.taints?.find((taint) => taint.key === key && taint.effect === effect)?.value ?? '';
  return `${key}${nodes & ~(byValue.get(value) ?? 0n) ? '=…' : value && `=${value}`}:${effect}`;
}

export class NodeIndex {
  private readonly everyNode: NodeSet;
  private readonly names: Carriers;
  private readonly labelValues = new Map<string, [number, string][]>();
  private readonly labels = new Map<string, Carriers>();
  private readonly comparisons = new Map<string, NodeSet>();
  private readonly taints: TaintCarriers[];

  constructor(private readonly nodes: Stored<V1Node>[]) {
    this.everyNode = (1n << BigInt(nodes.length)) - 1n;
    this.names = carriersOf(nodes.map(({ metadata }, index) => [index, metadata.name]));
    const taints = new Map<string, { key: string; effect: string; values: [number, string][] }>();
    nodes.forEach(({ metadata, spec }, index) => {
      for (const [key, value] of Object.entries(metadata.labels ?? {}))
        getOrCreate(this.labelValues, key, () => []).push([index, value]);
      const cordon: V1Taint[] = spec?.unschedulable
        ? [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }]
        : [];
      for (const { key, effect, value = '' } of [...(spec?.taints ?? []), ...cordon]) {
        if (effect !== 'NoSchedule' && effect !== 'NoExecute') continue;
        getOrCreate(taints, `${key}:${effect}`, () => ({ key, effect, values: [] })).values.push([index, value]);
      }
    });
    this.taints = [...taints.values()].map(({ values, ...taint }) => ({ ...taint, ...carriersOf(values) }));
  }

  /** Nothing if some Node fits. Otherwise each Node is under the first obstacle that rules it out. */
  obstaclesTo({ nodeName, nodeSelector, terms, tolerations }: Placement): SchedulingObstacle[] {
    const obstacles: (() => SchedulingObstacle)[] = [];
    let left = this.everyNode;
    const keep = (
      fitting: NodeSet,
      field: string,
      cause: (nodes: NodeSet, example?: Stored<V1Node>) => string,
    ): void => {
      const nodes = left & ~fitting;
      left &= fitting;
      if (!nodes) return;
      obstacles.push(() => {
        const { first, count } = this.membersOf(nodes);
        return { field, cause: cause(nodes, first[0]), first, count };
      });
    };

    if (nodeName) keep(this.names.byValue.get(nodeName) ?? 0n, 'nodeName', () => `the node name ${nodeName}`);
    for (const [key, value] of nodeSelector)
      keep(
        this.carriersOfLabel(key).byValue.get(value) ?? 0n,
        'nodeSelector',
        () => `the node selector ${key}=${value}`,
      );
    if (terms) {
      const cause = (): string => `the required node affinity ${listed(terms.map(formatTerm), 'or', 4)}`;
      keep(unionOf(terms.map((term) => this.matchingTerm(term))), REQUIRED_AFFINITY, cause);
    }
    for (const taint of this.taints) {
      const { key, effect, all, byValue } = taint;
      // A pod that names its Node bypasses the scheduler, and the kubelet minds only NoExecute.
      if (!(left & all) || (nodeName && effect === 'NoSchedule')) continue;
      const tolerated = tolerations
        .filter((toleration) => tolerates(toleration, { key, effect, value: toleration.value }))
        .map(({ operator, value = '' }) => (operator === 'Exists' ? all : byValue.get(value)));
      keep(
        ~all | unionOf(tolerated),
        'tolerations',
        (nodes, example) => `the untolerated taint ${formatTaint(taint, nodes, example)}`,
      );
    }
    return left ? [] : obstacles.map((describe) => describe());
  }

  private carriersOfLabel(key: string): Carriers {
    return getOrCreate(this.labels, key, () => carriersOf(this.labelValues.get(key) ?? []));
  }

  private matchingTerm({ matchExpressions = [], matchFields = [] }: V1NodeSelectorTerm): NodeSet {
    const sets = [
      ...matchExpressions.map((requirement) => this.matching(requirement, this.carriersOfLabel(requirement.key))),
      ...matchFields.map((requirement) =>
        this.matching(requirement, requirement.key === 'metadata.name' ? this.names : carriersOf([])),
      ),
    ];
    return sets.length > 0 ? sets.reduce((both, set) => both & set, this.everyNode) : 0n;
  }

  private matching(requirement: Requirement, { all, byValue }: Carriers): NodeSet {
    const { key, operator, values = [] } = requirement;
    if (operator === 'Exists') return all;
    if (operator === 'DoesNotExist') return ~all;
    const listedValues = unionOf(values.map((value) => byValue.get(value)));
    if (operator === 'In') return listedValues;
    if (operator === 'NotIn') return ~listedValues;
    return getOrCreate(this.comparisons, JSON.stringify(requirement), () =>
      unionOf([...byValue].map(([value, nodes]) => (meetsRequirement(requirement, { [key]: value }) ? nodes : 0n))),
    );
  }

  private membersOf(nodes: NodeSet): Pick<SchedulingObstacle, 'first' | 'count'> {
    const first: Stored<V1Node>[] = [];
    let count = 0;
    const digits = nodes.toString(16);
    for (let place = 0; place < digits.length; place++) {
      const digit = parseInt(digits.charAt(digits.length - 1 - place), 16);
      for (let bit = 0; digit >> bit; bit++) {
        if ((digit >> bit) & 1 && count++ < NODES_SHOWN) first.push(this.nodes[place * 4 + bit] as Stored<V1Node>);
      }
    }
    return { first, count };
  }
}
