import type { V1PodDisruptionBudget } from '@kubernetes/client-node';
import { compliant, defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { DISRUPTION_BUDGET } from '../../lib/kubernetes/api/kinds.ts';
import { isObserved, nameOf, type Stored } from '../../lib/kubernetes/api/objects.ts';
import { LabelIndex } from '../../lib/kubernetes/labels/label-index.ts';
import { requirementsOf } from '../../lib/kubernetes/labels/selectors.ts';
import { getOrCreate, groupBy, unique } from '../../lib/support/collections.ts';
import { listed, plural } from '../../lib/support/text.ts';
import { type Topology, topology } from '../../lib/views/cluster/topology.ts';
import { lookup } from '../../lib/views/resources.ts';
import { defineView, type View } from '../../lib/views/view.ts';
import { isReplicated, leastReplicas } from '../../lib/views/workloads/replicas.ts';
import { allWorkloads, type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { deployment, manifests } from '../examples.ts';
import { COMMON } from '../scenarios.ts';

type Budget = Stored<V1PodDisruptionBudget>;

interface Cover {
  budget: Budget;
  /** The replicas of all the workloads that it selects. */
  total: number;
}

const budgets = lookup(DISRUPTION_BUDGET);

const coversByWorkload: View<Map<Workload, Cover[]>> = defineView({
  uses: { allWorkloads, budgets, leastReplicas },
  compute({ allWorkloads, budgets, leastReplicas }) {
    const covers = new Map<Workload, Cover[]>();
    for (const [namespace, neighbours] of groupBy(allWorkloads.filter(isReplicated), (each) => each.namespace)) {
      const index = new LabelIndex(neighbours);
      for (const budget of budgets.inNamespace(namespace)) {
        // An empty selector selects every pod, and a missing one none.
        const selected = budget.spec?.selector ? unique(index.matching(requirementsOf(budget.spec.selector))) : [];
        const total = selected.reduce((sum, workload) => sum + leastReplicas(workload).count, 0);
        for (const workload of selected) getOrCreate(covers, workload, () => []).push({ budget, total });
      }
    }
    return covers;
  },
});

/** Kubernetes rounds a percentage up, for either field. Not a number if the API server would refuse the value. */
function podCount(amount: string | number, replicas: number): number {
  if (typeof amount === 'number') return amount;
  return /^\d+%$/.test(amount) ? Math.ceil((parseInt(amount) * replicas) / 100) : NaN;
}

function judge(
  workload: Workload,
  replicas: number,
  { budget, total }: Cover,
  { zones, isSingleNode, unread }: Topology,
): Result {
  const name = nameOf(budget);
  const place = { ...workload.at(), key: name };
  const fields = { podDisruptionBudget: [name] };
  const { minAvailable, maxUnavailable } = budget.spec ?? {};
  const amount = minAvailable ?? maxUnavailable;
  if (amount === undefined || (minAvailable !== undefined && maxUnavailable !== undefined))
    return nonCompliant(
      place,
      `The PodDisruptionBudget ${name} must set exactly one of minAvailable and maxUnavailable.`,
      fields,
    );

  const evictable = (pods: number): number =>
    minAvailable === undefined ? podCount(amount, pods) : pods - podCount(amount, pods);
  const allowed = evictable(replicas);
  const setting = `The PodDisruptionBudget ${name} has ${minAvailable === undefined ? 'maxUnavailable' : 'minAvailable'} ${JSON.stringify(amount)}`;
  const actual = `${setting}, which lets ${Math.min(Math.max(allowed, 0), replicas)} of ${plural(replicas, 'replica')} be evicted`;
  const fault = (reason: string): Result => nonCompliant(place, reason, fields);
  const perZone = (count: number): number => Math.ceil(replicas / count);

  if (Number.isNaN(allowed)) return fault(`${setting}, but it must be a number or a percentage.`);
  if (allowed >= replicas) return fault(`${actual}. It must keep at least one running.`);
  // A single node is never drained.
  if (allowed < 0 || (evictable(total) < 1 && !isSingleNode))
    return fault(`${actual}. It must allow one, or it blocks every drain of a node.`);
  if (zones > 1 && allowed < perZone(zones))
    return fault(`${actual}. It must allow ${perZone(zones)}, so that one of the ${zones} zones can be drained.`);
  return unread && allowed < perZone(2)
    ? unknown(place, `${actual}. Whether that is enough to drain a zone depends on the Nodes, and ${unread}.`, fields)
    : compliant(place, `${actual}.`, fields);
}

const budgeted = (setting: string): string =>
  manifests(
    deployment({ controller: 'replicas: 2' }),
    `
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {${setting}, selector: {matchLabels: {app: web}}}`,
  );

export const podDisruptionBudget = defineCheck({
  id: 'observability-pod-disruption-budget',
  suite: 'observability',
  ...COMMON,
  description:
    "Exactly one PodDisruptionBudget selects each Deployment, StatefulSet, Rollout and DeploymentConfig. It keeps at least one replica running and lets at least one be evicted; on workers in several zones, one zone's share.",
  rationale:
    "Without a budget, draining nodes for an upgrade can evict every replica at once. With one that allows no eviction, or with two that overlap, the drain never ends and the cluster's upgrade stops.",
  remediation:
    "Run at least 2 replicas, and give them one PodDisruptionBudget with `maxUnavailable: 1`, or with a zone's share of them.",
  certsuite: {
    comparison: 'mixed',
    difference:
      'A budget that allows no eviction fails except on a single node, and so do overlapping budgets: both block drains, yet certsuite passes them. Percentages round up as in Kubernetes, where certsuite makes 2 of 50% of 5. The minimum of a HorizontalPodAutoscaler or a KEDA ScaledObject counts as the number of replicas. Rollouts and DeploymentConfigs are judged too. Nodes without a role count as workers.',
  },
  examples: { failing: budgeted('minAvailable: 2'), passing: budgeted('maxUnavailable: 1') },
  inputs: { workloads, coversByWorkload, budgets, leastReplicas, topology },
  skipReason: 'No Deployment or StatefulSet is in scope.',
  whyPassedOver: ({ workloads }) =>
    workloads.some(isReplicated) &&
    'The manifests hold no PodDisruptionBudget. If the cluster has none either, this check fails there.',
  *run({ workloads, coversByWorkload, budgets, leastReplicas, topology }) {
    for (const workload of workloads.filter(isReplicated)) {
      if (!isObserved(workload.object) && budgets.all.length === 0) continue;
      const covers = coversByWorkload.get(workload) ?? [];
      const names = covers.map(({ budget }) => nameOf(budget));
      if (covers.length === 0)
        yield nonCompliant(workload.at(), 'No PodDisruptionBudget in its namespace selects its pods.');
      if (covers.length > 1)
        yield nonCompliant(
          { ...workload.at(), key: 'overlapping budgets' },
          `The PodDisruptionBudgets ${listed(names)} all select its pods. Kubernetes evicts no pod that has more than one.`,
          { podDisruptionBudget: names },
        );
      for (const cover of covers) {
        const result = judge(workload, leastReplicas(workload).count, cover, topology);
        if (covers.length === 1 || result.status === 'non-compliant') yield result;
      }
    }
  },
});
