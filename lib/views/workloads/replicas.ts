// How many replicas a workload can be counted on to have.
import { AUTOSCALER, customType, DEPLOYMENT, STATEFUL_SET } from '../../kubernetes/api/kinds.ts';
import { type KubeObject, nameOf } from '../../kubernetes/api/objects.ts';
import { DEPLOYMENT_CONFIG, ROLLOUT } from '../../kubernetes/pods/pod-templates.ts';
import { valueAt } from '../../support/field-path.ts';
import { lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { lenderOf } from './makers.ts';
import type { Workload } from './workloads.ts';

const SCALED_OBJECT = customType('keda.sh', 'ScaledObject', 'scaledobjects', 'Namespaced');
const REPLICATED_KINDS = [DEPLOYMENT, STATEFUL_SET, ROLLOUT, DEPLOYMENT_CONFIG].map(({ kind }) => kind);

/** An older revision has no replicas of its own, and an object inside a policy has its neighbours in another cluster. */
export const isReplicated = ({ kind, revision, isPartial, custom }: Workload): boolean =>
  REPLICATED_KINDS.includes(kind) && revision === undefined && !isPartial && !custom?.kind;

export interface Replicas {
  count: number;
  /** What decides the count in place of the workload's own `replicas`, such as "The ScaledObject web". */
  decidedBy?: string;
}

const countAt = (value: unknown, key: string): number | undefined => {
  const count = valueAt(value, key);
  return typeof count === 'number' ? count : undefined;
};

/** KEDA scales to zero unless it is told otherwise, and below its HorizontalPodAutoscaler's minimum while idle. */
function leastOfScaledObject({ metadata, spec }: KubeObject): number {
  const paused = metadata.annotations?.['autoscaling.keda.sh/paused-replicas'] ?? '';
  if (/^\d+$/.test(paused)) return Number(paused);
  return countAt(spec, 'idleReplicaCount') ?? countAt(spec, 'minReplicaCount') ?? 0;
}

const keyOf = (namespace: unknown, kind: unknown, name: unknown): string => `${namespace}/${kind}/${name}`;

export const leastReplicas: View<(workload: Workload) => Replicas> = defineView({
  uses: {
    autoscalers: lookup(AUTOSCALER),
    scaledObjects: lookup(SCALED_OBJECT),
    rollouts: lookup(ROLLOUT),
  },
  compute({ autoscalers, scaledObjects, rollouts }, { store }) {
    const decided = new Map<string, Replicas>();
    function scale(scaler: KubeObject, count: number): void {
      const target = valueAt(scaler.spec, 'scaleTargetRef');
      const key = keyOf(scaler.metadata.namespace, valueAt(target, 'kind') ?? DEPLOYMENT.kind, valueAt(target, 'name'));
      decided.set(key, { count, decidedBy: `The ${scaler.kind} ${nameOf(scaler)}` });
    }
    for (const autoscaler of autoscalers.all) scale(autoscaler, autoscaler.spec?.minReplicas ?? 1);
    for (const scaledObject of scaledObjects.all) scale(scaledObject, leastOfScaledObject(scaledObject));

    for (const rollout of rollouts.all) {
      const lender = lenderOf(rollout, store);
      if (!lender) continue;
      const { namespace, name } = rollout.metadata;
      const own = { count: countAt(rollout.spec, 'replicas') ?? 1, decidedBy: `The Rollout ${name}` };
      const replicas = decided.get(keyOf(namespace, rollout.kind, name)) ?? own;
      decided.set(keyOf(namespace, lender.kind, nameOf(lender)), replicas);
    }
    return ({ namespace, kind, name, controller }: Workload): Replicas =>
      decided.get(keyOf(namespace, kind, name)) ?? { count: countAt(controller.spec, 'replicas') ?? 1 };
  },
});
