import type { V1PodSpec, V1ResourceQuotaSpec } from '@kubernetes/client-node';
import { compliant, defineCheck, nonCompliant } from '../../lib/check/check.ts';
import { RESOURCE_QUOTA } from '../../lib/kubernetes/api/kinds.ts';
import { isObserved, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { meetsRequirement } from '../../lib/kubernetes/labels/selectors.ts';
import { isBestEffort } from '../../lib/kubernetes/pods/resources.ts';
import { listed } from '../../lib/support/text.ts';
import { lookup } from '../../lib/views/resources.ts';
import { admittedPods } from '../../lib/views/workloads/admitted.ts';
import { workloads } from '../../lib/views/workloads/workloads.ts';
import { manifests, pod } from '../examples.ts';
import { EXTENDED } from '../scenarios.ts';

const POD_RESOURCE = /^((count\/)?pods|cpu|memory|ephemeral-storage|hugepages-.*|(requests|limits)\.(?!storage$).*)$/;

function reachesOtherNamespaces({ affinity }: V1PodSpec): boolean {
  return [affinity?.podAffinity, affinity?.podAntiAffinity]
    .flatMap((rules) => [
      ...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
      ...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
    ])
    .some((term) => term.namespaceSelector ?? term.namespaces?.length);
}

/** The quota scopes that a pod is in, written as labels so that a scope selector is a label selector. */
const scopesOf = (spec: V1PodSpec): Record<string, string> => ({
  [[spec, ...spec.containers, ...(spec.initContainers ?? [])].every(isBestEffort) ? 'BestEffort' : 'NotBestEffort']: '',
  [spec.activeDeadlineSeconds === undefined ? 'NotTerminating' : 'Terminating']: '',
  ...(spec.priorityClassName && { PriorityClass: spec.priorityClassName }),
  ...(reachesOtherNamespaces(spec) && { CrossNamespacePodAffinity: '' }),
});

const limits = (
  { hard = {}, scopes = [], scopeSelector }: V1ResourceQuotaSpec,
  podScopes: Record<string, string>,
): boolean =>
  Object.keys(hard).some((name) => POD_RESOURCE.test(name)) &&
  scopes.every((scope) => Object.hasOwn(podScopes, scope)) &&
  (scopeSelector?.matchExpressions ?? []).every(({ scopeName, ...rest }) =>
    meetsRequirement({ key: scopeName, ...rest }, podScopes),
  );

const withQuota = (hard: string): string =>
  manifests(pod(), `apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: budget}\nspec: {hard: {${hard}}}`);

export const resourceQuota = defineCheck({
  id: 'access-control-namespace-resource-quota',
  suite: 'access-control',
  ...EXTENDED,
  certsuite: {
    comparison: 'stricter',
    difference:
      'certsuite accepts any quota in the namespace. Here it must limit pods or what they request, and its scopes must take in the pod, since any other quota leaves the pod unbounded.',
  },
  description:
    "A ResourceQuota in each workload's namespace limits its pods. Manifests are judged only if they hold a quota, since it is often the cluster's owner who adds one.",
  rationale: 'Without a quota, one runaway autoscaler or controller can use up the nodes that other tenants depend on.',
  remediation: 'Add a ResourceQuota with `requests.cpu`, `requests.memory` or `pods` under `spec.hard`.',
  examples: { failing: withQuota('configmaps: "10"'), passing: withQuota('requests.cpu: "4", requests.memory: 8Gi') },
  inputs: { workloads, admittedPods, quotas: lookup(RESOURCE_QUOTA) },
  skipReason: 'No workload is in scope.',
  whyPassedOver: ({ workloads }) => workloads.length > 0 && 'The manifests hold no ResourceQuota.',
  *run({ workloads, admittedPods, quotas }) {
    for (const workload of workloads) {
      if (!isObserved(workload.object) && quotas.all.length === 0) continue;
      const present = quotas.inNamespace(workload.namespace);
      const podScopes = scopesOf((admittedPods.get(workload) ?? workload).spec);
      const quota = present.find(({ spec = {} }) => limits(spec, podScopes));
      const actual =
        present.length > 0
          ? `has ${listed(present.map(nameOf))}, but no ResourceQuota whose resources and scopes cover these pods`
          : 'has no ResourceQuota';
      yield quota
        ? compliant(workload.at(), `The ResourceQuota ${quota.metadata.name} limits its pods.`)
        : nonCompliant(workload.at(), `The namespace ${workload.namespace} ${actual}. It needs one that limits them.`);
    }
  },
});
