import { compliant, defineCheck, faultsOr, type Result } from '../../lib/check/check.ts';
import { NAMESPACE } from '../../lib/kubernetes/api/kinds.ts';
import type { KubeObject } from '../../lib/kubernetes/api/objects.ts';
import { parseRelease, type Releases } from '../../lib/kubernetes/api/releases.ts';
import { groupBy } from '../../lib/support/collections.ts';
import { releases } from '../../lib/views/cluster/releases.ts';
import { lookup } from '../../lib/views/resources.ts';
import { admittedPods, type AdmittedPod } from '../../lib/views/workloads/admitted.ts';
import { type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { deployment, manifests } from '../examples.ts';
import { identityOf, injectedFaults, judge, type Standard, templateFault } from './findings.ts';

const ENFORCE = 'pod-security.kubernetes.io/enforce';

interface EnforcedLevel extends Standard {
  /** "restricted", or "restricted at v1.24" */
  name: string;
}

function policyOf({ metadata: { labels = {} } }: KubeObject, { first, last }: Releases): EnforcedLevel[] {
  const level = labels[ENFORCE];
  if (level !== 'baseline' && level !== 'restricted') return [];
  const pinned = parseRelease(labels[`${ENFORCE}-version`]) ?? Infinity;
  // A server that is older than the pinned version applies its own.
  const releases = { first: Math.min(first, pinned), last: Math.min(last, pinned) };
  return [{ level, releases, name: pinned === Infinity ? level : `${level} at v1.${pinned}` }];
}

function refusals(workload: Workload, policy: EnforcedLevel, pod: AdmittedPod | undefined): Result[] {
  const own = judge(policy, workload.spec, workload.annotations);
  // Pod Security sees a pod after webhooks and OpenShift's SCCs have filled it in.
  const lasting =
    pod?.name === undefined ? undefined : new Set(judge(policy, pod.spec, workload.annotations).map(identityOf));
  return [
    ...own
      .filter((violation) => lasting?.has(identityOf(violation)) ?? true)
      .map((violation) => templateFault(workload, violation)),
    ...injectedFaults(workload, policy, own),
  ].map((result) => ({
    ...result,
    reason: `${result.reason} The namespace ${workload.namespace} enforces ${policy.name}.`,
  }));
}

const enforcing = (level: string): string =>
  manifests(
    `
    apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
      labels: {${ENFORCE}: ${level}}`,
    deployment({ metadata: 'namespace: shop' }),
  );

export const admitted = defineCheck({
  id: 'pod-security-admitted',
  suite: 'pod-security',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'A workload meets the Pod Security level that its Namespace enforces, at the version that the Namespace names. Settings that admission adds to its live pods count. It is not examined if its Namespace enforces no level, or is not among the manifests.',
  rationale:
    'The API server accepts the Deployment with a warning, and then refuses each of its pods. Pods that ran before the level was raised keep running, but are never replaced.',
  remediation:
    "Set or remove the field that the finding names, or move the workload to a namespace with a lower level. If the cluster's own configuration exempts the workload, waive the finding.",
  examples: { failing: enforcing('restricted'), passing: enforcing('baseline') },
  inputs: { workloads, admittedPods, releases, namespaces: lookup(NAMESPACE, { metadataOnly: true }) },
  skipReason: 'No workload in scope has a Namespace that is known to enforce baseline or restricted.',
  *run({ workloads, admittedPods, releases, namespaces }) {
    const byName = groupBy(namespaces.all, ({ metadata }) => metadata.name);
    for (const workload of workloads) {
      // Files may declare one Namespace several times, and any of them may be applied last.
      const policies = byName.get(workload.namespace ?? '')?.flatMap((namespace) => policyOf(namespace, releases));
      const policy = policies?.find(({ level }) => level === 'restricted') ?? policies?.[0];
      if (!policy) continue;
      yield* faultsOr(
        refusals(workload, policy, admittedPods.get(workload)),
        compliant(workload.at(), `Its pods meet ${policy.name}, which the namespace enforces.`),
      );
    }
  },
});
