// What the pods of the workloads under test cannot start without.
import type { V1ConfigMapProjection, V1Container, V1PodSpec, V1Volume } from '@kubernetes/client-node';
import {
  CONFIG_MAP,
  JOB,
  PERSISTENT_VOLUME_CLAIM,
  POD,
  PRIORITY_CLASS,
  RUNTIME_CLASS,
  SERVICE_ACCOUNT,
  STATEFUL_SET,
} from '../../kubernetes/api/kinds.ts';
import { isA, type KubeObject, type ResourceType } from '../../kubernetes/api/objects.ts';
import { conditionWith } from '../../kubernetes/health/health.ts';
import { hasEnded } from '../../kubernetes/health/pod-trouble.ts';
import { controllerUidOf } from '../health/loose-pods.ts';
import type { Place } from '../place.ts';
import { defineView, type View } from '../view.ts';
import { containersIn } from '../workloads/containers.ts';
import { type Workload, workloads } from '../workloads/workloads.ts';
import type { ReferredObject } from './named-objects.ts';

export interface ResolvedReference {
  target: ReferredObject;
  place: Place;
  /** The keys that it requires of a ConfigMap. A variable cannot take one from binaryData. */
  keys?: { key: string; place: Place; isVariable: boolean }[];
}

/** A reference by its paths in the pod. */
interface PodReference {
  type: ResourceType;
  name?: string;
  path: string;
  container?: string;
  keys?: { key: string; path: string }[];
}

function* ofContainer({ name: container, env = [], envFrom = [] }: V1Container, path: string): Generator<PodReference> {
  for (const [index, { valueFrom }] of env.entries()) {
    const { name, key, optional } = valueFrom?.configMapKeyRef ?? {};
    if (key === undefined || optional) continue;
    const at = `${path}.env[${index}].valueFrom.configMapKeyRef`;
    yield { type: CONFIG_MAP, name, path: `${at}.name`, container, keys: [{ key, path: `${at}.key` }] };
  }
  for (const [index, { configMapRef }] of envFrom.entries())
    if (configMapRef && !configMapRef.optional)
      yield {
        type: CONFIG_MAP,
        name: configMapRef.name,
        path: `${path}.envFrom[${index}].configMapRef.name`,
        container,
      };
}

function* ofVolume({ configMap, projected, persistentVolumeClaim }: V1Volume, path: string): Generator<PodReference> {
  const sources: [V1ConfigMapProjection | undefined, string][] = [[configMap, `${path}.configMap`]];
  for (const [index, source] of (projected?.sources ?? []).entries())
    sources.push([source.configMap, `${path}.projected.sources[${index}].configMap`]);
  for (const [source, at] of sources) {
    if (!source || source.optional) continue;
    const keys = source.items?.map(({ key }, index) => ({ key, path: `${at}.items[${index}].key` }));
    yield { type: CONFIG_MAP, name: source.name, path: `${at}.name`, keys };
  }
  const claim = persistentVolumeClaim?.claimName;
  if (claim) yield { type: PERSISTENT_VOLUME_CLAIM, name: claim, path: `${path}.persistentVolumeClaim.claimName` };
}

const mounts = (spec: V1PodSpec | undefined, volume: V1Volume): boolean =>
  containersIn(spec ?? { containers: [] }).some((slot) =>
    slot.spec.volumeMounts?.some(({ name }) => name === volume.name),
  );

/** The kubelet skips a volume that no container mounts. Only a pod shows that no injected sidecar does. */
const isSkipped = (volume: V1Volume, { spec, currentPods }: Workload): boolean =>
  !mounts(spec, volume) && currentPods.length > 0 && !currentPods.some((pod) => mounts(pod.spec, volume));

/** A StatefulSet's claim template replaces a volume of the same name. The scheduler wants a claim, mounted or not. */
function* ofPod(workload: Workload): Generator<PodReference> {
  const { spec, object } = workload;
  yield { type: SERVICE_ACCOUNT, name: spec.serviceAccountName, path: 'spec.serviceAccountName' };
  yield { type: PRIORITY_CLASS, name: spec.priorityClassName, path: 'spec.priorityClassName' };
  yield { type: RUNTIME_CLASS, name: spec.runtimeClassName, path: 'spec.runtimeClassName' };
  for (const slot of containersIn(spec)) if (slot.role !== 'ephemeral') yield* ofContainer(slot.spec, slot.path);
  const templates = (isA(object, STATEFUL_SET) && object.spec?.volumeClaimTemplates) || [];
  for (const [index, volume] of (spec.volumes ?? []).entries())
    if (
      !templates.some(({ metadata }) => metadata?.name === volume.name) &&
      (volume.persistentVolumeClaim || !isSkipped(volume, workload))
    )
      yield* ofVolume(volume, `spec.volumes[${index}]`);
}

/** It will start no more pods. Helm deletes the ConfigMap and the account of a hook that has run. */
const isOver = (object: KubeObject): boolean =>
  Boolean(object.metadata.deletionTimestamp) ||
  (isA(object, POD) && hasEnded(object)) ||
  (isA(object, JOB) && ['Complete', 'Failed'].some((type) => conditionWith(object, type, 'True')));

/** Those whose pods are written out whole, and are yet to be started. An operator may complete a part of one in any way. */
export const startingWorkloads: View<Workload[]> = defineView({
  uses: { workloads },
  compute: ({ workloads }) =>
    workloads.filter(({ object, isPartial, revision }) => !isPartial && revision === undefined && !isOver(object)),
});

export interface WorkloadReference extends ResolvedReference {
  workload: Workload;
}

function referencesOf(workload: Workload, isNew: (reference: PodReference) => boolean): WorkloadReference[] {
  return [...ofPod(workload)].filter(isNew).flatMap(({ type, name, path, container, keys }) => {
    if (!name) return [];
    const at = (field: string, key: string): Place => ({ ...workload.at(field), container, key });
    return {
      workload,
      target: { type, name, namespace: type.namespaced ? workload.namespace : undefined },
      place: at(path, name),
      keys: keys?.map(({ key, path: keyPath }) => ({
        key,
        place: at(keyPath, `${name}/${key}`),
        isVariable: container !== undefined,
      })),
    };
  });
}

/** Of the pods that one controller made without a known workload, the first stands for what they share. */
export const podReferences: View<WorkloadReference[]> = defineView({
  uses: { startingWorkloads },
  compute({ startingWorkloads }) {
    const seen = new Set<string>();
    return startingWorkloads.flatMap((workload) => {
      const controller = isA(workload.object, POD) && controllerUidOf(workload.object);
      return referencesOf(
        workload,
        ({ name, path, keys }) =>
          !controller || seen.size < seen.add(JSON.stringify([controller, name, path, keys])).size,
      );
    });
  },
});
