import type { V1NetworkPolicy, V1NetworkPolicyPeer, V1NetworkPolicyPort } from '@kubernetes/client-node';
import { compliant, defineCheck, faultsOr, nonCompliant, type Result } from '../../lib/check/check.ts';
import { NETWORK_POLICY } from '../../lib/kubernetes/api/kinds.ts';
import { isObserved, type Labels, type Stored } from '../../lib/kubernetes/api/objects.ts';
import { LabelIndex } from '../../lib/kubernetes/labels/label-index.ts';
import { requirementsOf } from '../../lib/kubernetes/labels/selectors.ts';
import { groupBy, unique } from '../../lib/support/collections.ts';
import { lookup } from '../../lib/views/resources.ts';
import { type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { manifests, pod } from '../examples.ts';
import { COMMON } from '../scenarios.ts';

type NetworkPolicy = Stored<V1NetworkPolicy>;
type Direction = 'Ingress' | 'Egress';

/** As it stands in the API. The client library's model calls `from` "_from". */
interface NetworkRule {
  from?: V1NetworkPolicyPeer[];
  to?: V1NetworkPolicyPeer[];
  ports?: V1NetworkPolicyPort[];
}

/** The pods of one workload that have the same labels, and the policies that select them. */
interface LabelledPods {
  labels: Labels;
  policies: NetworkPolicy[];
}

/** Nothing if the policy does not govern that direction. */
function rulesOf(
  { spec: { ingress = [], egress = [], policyTypes = [] } = {} }: NetworkPolicy,
  direction: Direction,
): NetworkRule[] | undefined {
  const types = policyTypes.length > 0 ? policyTypes : ['Ingress', ...(egress.length > 0 ? ['Egress'] : [])];
  if (!types.includes(direction)) return undefined;
  return direction === 'Ingress' ? ingress : egress;
}

const isEveryAddress = ({ ipBlock }: V1NetworkPolicyPeer): boolean =>
  Boolean(ipBlock?.cidr.endsWith('/0') && !ipBlock.except?.length);

function allowsAll({ from, to, ports = [] }: NetworkRule): boolean {
  const peers = from ?? to ?? [];
  return ports.length === 0 && (peers.length === 0 || peers.some(isEveryAddress));
}

function faultsOf(workload: Workload, groups: LabelledPods[], direction: Direction): Result[] {
  const place = { ...workload.at(), key: direction };
  const traffic = direction.toLowerCase();
  const fields = { direction: [direction] };
  const opener = groups
    .flatMap(({ policies }) => policies)
    .find((policy) => rulesOf(policy, direction)?.some(allowsAll));
  if (opener) {
    const { name } = opener.metadata;
    const reason = `The NetworkPolicy ${name} allows all ${traffic} of its pods, which undoes any denial. It must name peers or ports.`;
    return [nonCompliant(place, reason, { ...fields, policy: [name] })];
  }
  if (groups.every(({ policies }) => policies.some((policy) => rulesOf(policy, direction)?.length === 0))) return [];
  const reason = `No NetworkPolicy in ${workload.namespace} denies all ${traffic} of its pods. One must select them, list ${direction} in policyTypes and have no ${traffic} rule.`;
  return [nonCompliant(place, reason, fields)];
}

/** Policies select pods by the labels that they have now. Without pods, the template's stand in. */
const groupsOf = ({ pods, labels }: Workload): LabelledPods[] =>
  (pods.length > 0 ? unique(pods.map(({ metadata }) => metadata.labels)) : [labels]).map((own = {}) => ({
    labels: own,
    policies: [],
  }));

const withPolicy = (types: string): string =>
  manifests(
    pod(),
    `
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: deny-all}
    spec: {podSelector: {}, policyTypes: [${types}]}`,
  );

export const networkPolicyDenyAll = defineCheck({
  id: 'networking-network-policy-deny-all',
  suite: 'networking',
  ...COMMON,
  mandatoryIn: [],
  certsuite: {
    comparison: 'mixed',
    difference:
      'A selector matches as in Kubernetes: every label and every expression must hold, where certsuite takes any one label and reads no expression. A second policy that allows everything fails the pod, since policies add up.',
  },
  description:
    "For ingress and for egress, a NetworkPolicy without rules selects every pod, and none allows all traffic. Manifests are judged only if they hold a NetworkPolicy, since it is often the cluster's owner who adds them.",
  rationale:
    'A pod that no policy selects can talk to every other. Starting from a denial makes each allowed connection a decision that someone wrote down.',
  remediation:
    'Add a NetworkPolicy with `podSelector: {}` and `policyTypes: [Ingress, Egress]`, and allow what is needed, DNS included, in further policies.',
  examples: { failing: withPolicy('Ingress'), passing: withPolicy('Ingress, Egress') },
  inputs: { workloads, policies: lookup(NETWORK_POLICY) },
  skipReason: 'No workload is in scope.',
  whyPassedOver: ({ workloads }) => workloads.length > 0 && 'The manifests hold no NetworkPolicy.',
  *run({ workloads, policies }) {
    const judged = workloads.filter(({ object }) => isObserved(object) || policies.all.length > 0);
    for (const [namespace, neighbours] of groupBy(judged, (workload) => workload.namespace)) {
      const groups = new Map(neighbours.map((workload) => [workload, groupsOf(workload)]));
      const index = new LabelIndex([...groups.values()].flat());
      for (const policy of policies.inNamespace(namespace))
        for (const group of index.matching(requirementsOf(policy.spec?.podSelector ?? {}))) group.policies.push(policy);

      for (const [workload, own] of groups) {
        yield* faultsOr(
          [...faultsOf(workload, own, 'Ingress'), ...faultsOf(workload, own, 'Egress')],
          compliant(workload.at(), 'Its traffic is denied in both directions unless a policy allows it.'),
        );
      }
    }
  },
});
