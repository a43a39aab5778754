// The pods that a selector could pick: those that run, and those that a template will make.
import type { V1LabelSelector } from '@kubernetes/client-node';
import { isCustomGroup } from '../../kubernetes/api/kinds.ts';
import { groupOf, isA, isObserved, type KubeObject, type Labels } from '../../kubernetes/api/objects.ts';
import { findKeys } from '../../kubernetes/labels/key-uses.ts';
import { LabelIndex } from '../../kubernetes/labels/label-index.ts';
import { requirementsOf } from '../../kubernetes/labels/selectors.ts';
import { CSV } from '../../kubernetes/olm/olm.ts';
import { WORKLOAD_TIERS } from '../../kubernetes/pods/pod-templates.ts';
import { getOrCreate, groupBy, lazy, unique } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';
import { allWorkloads, type Workload } from './workloads.ts';

interface SelectablePod {
  object: KubeObject;
  labels: Labels;
}

// In a value that is settled only when the pod is made, this stands for the whole of it or for a number at its end.
const ANY = '\0';

/** The labels that each kind's controller adds to its pods. */
function addedLabels({ kind, name }: Workload): Labels {
  const ofJob = (job: string): Labels => ({
    'job-name': job,
    'batch.kubernetes.io/job-name': job,
    'controller-uid': ANY,
    'batch.kubernetes.io/controller-uid': ANY,
    'batch.kubernetes.io/job-completion-index': ANY,
  });
  switch (kind) {
    case 'Deployment':
      return { 'pod-template-hash': ANY };
    case 'StatefulSet':
      return {
        'statefulset.kubernetes.io/pod-name': `${name}-${ANY}`,
        'apps.kubernetes.io/pod-index': ANY,
        'controller-revision-hash': ANY,
      };
    case 'DaemonSet':
      return { 'controller-revision-hash': ANY, 'pod-template-generation': ANY };
    case 'Job':
      return ofJob(name);
    case 'CronJob':
      return ofJob(`${name}-${ANY}`);
    case 'Rollout':
      return { 'rollouts-pod-template-hash': ANY };
    case 'DeploymentConfig':
      return { deploymentconfig: name, deployment: `${name}-${ANY}` };
    default:
      return {};
  }
}

/** An operator adds labels to an override, and in a cluster the pods of a custom resource speak for themselves. */
const showsItsLabels = ({ custom, isPartial, object }: Workload): boolean =>
  !custom || !(isPartial || isObserved(object));

/** Where pods run, they show which values were added, and a selector on a hash of the past matches nothing. */
function candidatesOf(workload: Workload): SelectablePod[] {
  const { object, labels, pods } = workload;
  const template = pods.length > 0 ? labels : { ...labels, ...addedLabels(workload) };
  return unique([template, ...pods.map((pod) => pod.metadata.labels ?? {})]).map((own) => ({ object, labels: own }));
}

/** The labels that a custom resource asks its operator to put on pods, as a Prometheus does in spec.podMetadata. */
function requestedLabels(object: KubeObject): SelectablePod[] {
  if (isObserved(object) || !isCustomGroup(groupOf(object.apiVersion)) || isA(object, CSV)) return [];
  const uses = findKeys({ spec: object.spec }, ({ role }) => role === 'label');
  const maps = uses.flatMap(({ map, path }) => (map && /pod/i.test(path.replace(/(labels)\b.*$/i, '$1')) ? [map] : []));
  return unique(maps).map((labels) => ({ object, labels: labels as Labels }));
}

export interface SelectablePods {
  /** Whether anything in the namespace runs or declares pods. */
  existIn(namespace: string | undefined): boolean;
  /** A workload, or a custom resource in a manifest, whose pods the selector picks in this namespace. */
  match(selector: V1LabelSelector, namespace: string | undefined): KubeObject | undefined;
  matchAnywhere(selector: V1LabelSelector): KubeObject | undefined;
  /** A workload that has the labels itself, whatever its pods have. */
  matchOwnLabels(selector: V1LabelSelector, namespace: string | undefined): KubeObject | undefined;
  /** Why pods in this namespace may have gone unseen. */
  unread(namespace: string | undefined): string | undefined;
}

function find(index: LabelIndex<SelectablePod>, selector: V1LabelSelector): KubeObject | undefined {
  const widened = requirementsOf(selector).map((term) => {
    const values = term.values?.flatMap((value) => [value, value.replace(/(?<=-)\d+$/, ANY), ANY]);
    return term.operator === 'In' ? { ...term, values: unique(values ?? []) } : term;
  });
  return index.find(widened)?.object;
}

function podMatcherOf(candidates: () => SelectablePod[]): SelectablePods['match'] {
  const byNamespace = lazy(() => groupBy(candidates(), ({ object }) => object.metadata.namespace));
  const indexes = new Map<string | undefined, LabelIndex<SelectablePod>>();
  return (selector, namespace) =>
    find(
      getOrCreate(indexes, namespace, () => new LabelIndex(byNamespace().get(namespace) ?? [])),
      selector,
    );
}

export const selectablePods: View<SelectablePods> = defineView({
  uses: { allWorkloads },
  compute({ allWorkloads }, { store }): SelectablePods {
    const candidates = lazy(() => [
      ...allWorkloads.filter(showsItsLabels).flatMap(candidatesOf),
      ...store.objects.flatMap(requestedLabels),
    ]);
    const everywhere = lazy(() => new LabelIndex(candidates()));
    const match = podMatcherOf(candidates);
    return {
      existIn: (namespace) => match({}, namespace) !== undefined,
      match,
      matchAnywhere: (selector) => find(everywhere(), selector),
      matchOwnLabels: podMatcherOf(() =>
        allWorkloads.map(({ object }) => ({ object, labels: object.metadata.labels ?? {} })),
      ),
      unread: (namespace) =>
        WORKLOAD_TIERS.flat()
          .map((type) => store.coverage?.unread(type, namespace))
          .find(Boolean),
    };
  },
});
