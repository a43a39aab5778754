// Which revision of its workload's template a pod was made from.
import { isDeepStrictEqual } from 'node:util';
import { DAEMON_SET, type Pod, STATEFUL_SET } from '../../kubernetes/api/kinds.ts';
import { isA, type KubeObject } from '../../kubernetes/api/objects.ts';
import { hasEnded } from '../../kubernetes/health/pod-trouble.ts';
import { hasRolledOut } from '../../kubernetes/health/rollout.ts';
import { type PodTemplate, podTemplatesOf, ROLLOUT } from '../../kubernetes/pods/pod-templates.ts';
import type { Store } from '../../snapshot/store.ts';
import { groupBy, oncePer } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';
import { makerOf } from './makers.ts';

export interface Revision {
  /** That of its ReplicaSet, Job or ControllerRevision. */
  name: string;
  template: PodTemplate;
  /** Those that still run. */
  pods: Pod[];
}

/** For kinds that mark their pods: the pod's mark, and that of the template as it stands. */
function marksOf({ metadata: { labels = {} } }: Pod, object: KubeObject): [unknown, unknown] | undefined {
  if (isA(object, STATEFUL_SET)) return [labels['controller-revision-hash'], object.status?.updateRevision];
  if (isA(object, DAEMON_SET))
    return [
      labels['pod-template-generation'],
      object.metadata.annotations?.['deprecated.daemonset.template.generation'],
    ];
  // The API server gives its defaults to the ReplicaSet's template and not to the Rollout's, so the two never agree.
  if (isA(object, ROLLOUT)) return [labels['rollouts-pod-template-hash'], valueAt(object, 'status', 'currentPodHash')];
  return undefined;
}

// Each of a maker's pods asks.
const comparedWith = oncePer((object: KubeObject) =>
  oncePer((maker: KubeObject) => isDeepStrictEqual(podTemplatesOf(maker)[0]?.spec, podTemplatesOf(object)[0]?.spec)),
);

const hasSameTemplate = (maker: KubeObject, object: KubeObject): boolean =>
  maker === object || comparedWith(object)(maker);

/** Whether the pod was made from the object's template as it stands now, not from an earlier revision. */
export function isCurrent(pod: Pod, object: KubeObject, store: Store): boolean {
  const marks = marksOf(pod, object);
  if (marks && (marks[1] !== undefined || !isA(object, ROLLOUT))) return marks[0] === marks[1];
  const maker = makerOf(pod, store);
  return maker !== undefined && hasSameTemplate(maker, object);
}

/**
 * A ControllerRevision is read without its template, so a pod stands for it. Placement is left as the template has it
 * now, since controllers and the scheduler write their own into pods.
 */
function templateOfPod(
  { metadata, spec }: Pod,
  { path, spec: current }: PodTemplate,
  injected: Set<string>,
): PodTemplate {
  const { nodeName, nodeSelector, affinity, tolerations } = current ?? {};
  const isOwn = ({ name }: { name: string }): boolean => !injected.has(name);
  const containers = {
    containers: spec?.containers.filter(isOwn) ?? [],
    initContainers: spec?.initContainers?.filter(isOwn),
  };
  return { path, metadata, spec: { ...spec, ...containers, nodeName, nodeSelector, affinity, tolerations } };
}

const containerNames = ({ spec }: Pick<PodTemplate, 'spec'>): string[] =>
  [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])].map(({ name }) => name);

/** Parts a workload's pods into those that are not known to be older than its template, and the revisions that still run. */
export function revisionsOf(
  object: KubeObject,
  template: PodTemplate,
  pods: Pod[],
  store: Store,
): { current: Pod[]; older: Revision[] } {
  function olderName(pod: Pod): string | undefined {
    const maker = makerOf(pod, store) ?? object;
    const [mark, currentMark] = marksOf(pod, object) ?? [];
    if (mark === undefined || currentMark === undefined)
      return hasSameTemplate(maker, object) ? undefined : maker.metadata.name;
    if (mark === currentMark) return undefined;
    if (maker !== object) return maker.metadata.name;
    const hash = pod.metadata.labels?.['controller-revision-hash'] ?? mark;
    return isA(object, DAEMON_SET) ? `${object.metadata.name}-${hash}` : String(hash);
  }

  const byName = groupBy(pods, olderName);
  const current = byName.get(undefined) ?? [];
  // Once the rollout has finished, a pod that is being deleted only takes its grace period.
  const isRunning = (pod: Pod): boolean => !hasEnded(pod) && !(pod.metadata.deletionTimestamp && hasRolledOut(object));
  const older = [...byName].flatMap(([name, members]): Revision[] => {
    const running = name === undefined ? [] : members.filter(isRunning);
    const [pod] = running;
    if (name === undefined || !pod) return [];
    const maker = makerOf(pod, store) ?? object;
    if (maker !== object)
      return [{ name, template: { ...podTemplatesOf(maker)[0], path: template.path }, pods: running }];
    // What current pods have beyond the template was injected, and is reported as that.
    const injected = new Set(current.flatMap(containerNames));
    for (const own of containerNames(template)) injected.delete(own);
    return [{ name, template: templateOfPod(pod, template, injected), pods: running }];
  });
  return { current, older };
}
