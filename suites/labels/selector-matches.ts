import type { V1LabelSelector } from '@kubernetes/client-node';
import { compliant, defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { DISRUPTION_BUDGET, NETWORK_POLICY, SERVICE } from '../../lib/kubernetes/api/kinds.ts';
import { describeObject, isObserved, type KubeObject } from '../../lib/kubernetes/api/objects.ts';
import { formatSelector, requirementsOf } from '../../lib/kubernetes/labels/selectors.ts';
import { subjects } from '../../lib/views/resources.ts';
import { type SelectablePods, selectablePods } from '../../lib/views/workloads/selectable-pods.ts';
import { deployment, manifests, service } from '../examples.ts';

function judge(pods: SelectablePods, subject: KubeObject, path: string, selector: V1LabelSelector = {}): Result[] {
  if (requirementsOf(selector).length === 0) return [compliant(subject, 'It does not pick pods by their labels.')];
  const { namespace } = subject.metadata;
  const text = formatSelector(selector);
  const place = { subject, path, fields: { selector: [text] } };
  const match = pods.match(selector, namespace);
  if (match) return [compliant(place, `The selector ${text} matches the pods of ${describeObject(match)}.`)];
  const unread = pods.unread(namespace);
  if (unread) return [unknown(place, `The selector ${text} matches nothing that was read, but ${unread}.`)];

  const fault = (hint = ''): Result[] => [
    nonCompliant(place, `The selector ${text} matches no pod or pod template in the namespace ${namespace}.${hint}`),
  ];
  const labelled = pods.matchOwnLabels(selector, namespace);
  if (labelled) return fault(` ${describeObject(labelled)} has these labels itself, but its pod template does not.`);
  const elsewhere = pods.matchAnywhere(selector);
  if (elsewhere) {
    const mayBeUnnamed = [subject, elsewhere].some(
      (object) => !isObserved(object) && object.metadata.namespace === 'default',
    );
    const advice = mayBeUnnamed ? ' If a manifest names no namespace, say with -n where it is installed.' : '';
    return fault(` It would match ${describeObject(elsewhere)}, but that is in another namespace.${advice}`);
  }
  if (isObserved(subject)) return fault();
  // Manifests without a workload for this namespace say nothing about what runs there.
  return pods.existIn(namespace) ? fault(' Pods that an operator makes show only on a cluster.') : [];
}

const example = (app: string): string => manifests(deployment(), service(`selector: {app: ${app}}`));

export const selectorMatches = defineCheck({
  id: 'labels-selector-matches',
  suite: 'labels',
  tags: ['core'],
  mandatoryIn: [],
  description:
    "The selector of a Service, PodDisruptionBudget or NetworkPolicy, unless it is empty, matches a pod or a pod template in its namespace. Labels that controllers add to pods count, and in manifests so do the pod labels in a custom resource's spec.",
  rationale:
    'Kubernetes accepts a selector that matches nothing. The Service then refuses connections, and worse, the budget and the policy look as if they protected pods that they do not.',
  remediation:
    "Make the selector agree with the labels of the pod template, not the workload's own, and put both objects into one namespace. Delete the object if its pods are gone for good.",
  examples: { failing: example('website'), passing: example('web') },
  inputs: {
    services: subjects(SERVICE),
    budgets: subjects(DISRUPTION_BUDGET),
    policies: subjects(NETWORK_POLICY),
    pods: selectablePods,
  },
  skipReason: 'No Service, PodDisruptionBudget or NetworkPolicy is in scope.',
  whyPassedOver: ({ services, budgets, policies }) =>
    services.length + budgets.length + policies.length > 0 &&
    'The manifests have no workload to compare their selectors with.',
  *run({ services, budgets, policies, pods }) {
    for (const service of services) {
      // An ExternalName Service is a DNS alias, and Kubernetes ignores its selector.
      const matchLabels = service.spec?.type === 'ExternalName' ? {} : service.spec?.selector;
      yield* judge(pods, service, 'spec.selector', { matchLabels });
    }
    for (const budget of budgets) yield* judge(pods, budget, 'spec.selector', budget.spec?.selector);
    for (const policy of policies) yield* judge(pods, policy, 'spec.podSelector', policy.spec?.podSelector);
  },
});
