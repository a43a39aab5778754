// Whose template a pod, ReplicaSet or Job was made from.
import { DEPLOYMENT, POD_TEMPLATE, REPLICA_SET } from '../../kubernetes/api/kinds.ts';
import { isA, type KubeObject, typeKey, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { matchesSelector } from '../../kubernetes/labels/selectors.ts';
import { podTemplatesOf, ROLLOUT, WORKLOAD_TIERS } from '../../kubernetes/pods/pod-templates.ts';
import type { Store } from '../../snapshot/store.ts';
import { oncePer } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';

const TIER_OF_TYPE = new Map(
  WORKLOAD_TIERS.flatMap((types, tier) => types.map((type) => [typeKey(type), tier] as const)),
);

/** -1 for a kind that is in no tier. */
export const tierOf = (object: KubeObject): number => TIER_OF_TYPE.get(typeKeyOf(object)) ?? -1;

const keyOf = (kind: unknown, namespace: unknown, name: unknown): string => `${kind}/${namespace}/${name}`;

const lendersIn = oncePer((store: Store) => {
  const all = [DEPLOYMENT, REPLICA_SET, POD_TEMPLATE].flatMap((type) => store.ofType<KubeObject>(type));
  return new Map(all.map((each) => [keyOf(each.kind, each.metadata.namespace, each.metadata.name), each]));
});

/** The object whose template a Rollout runs through `workloadRef`, if the snapshot holds it. */
export function lenderOf(object: KubeObject, store: Store): KubeObject | undefined {
  if (!isA(object, ROLLOUT)) return undefined;
  const reference = valueAt(object, 'spec', 'workloadRef');
  return lendersIn(store).get(keyOf(valueAt(reference, 'kind'), object.metadata.namespace, valueAt(reference, 'name')));
}

/** Each of its pods asks for it. */
const templateOf = oncePer((owner: KubeObject) => podTemplatesOf(owner)[0]);

/** The owner whose template this object was made from, if the snapshot holds it. */
export function makerOf(object: KubeObject, store: Store): KubeObject | undefined {
  const tier = tierOf(object);
  if (tier < 0) return undefined;
  for (const reference of object.metadata.ownerReferences ?? []) {
    const named = store.withUid(reference.uid);
    const owner = named && (lenderOf(named, store) ?? named);
    if (!owner || owner.metadata.namespace !== object.metadata.namespace || tierOf(owner) <= tier) continue;
    const template = templateOf(owner);
    if (!template) continue;
    if (tierOf(owner) === tier + 1 && reference.controller) return owner;
    // Anyone may name a workload as owner just to be deleted with it, and must not hide behind its template.
    if (matchesSelector({ matchLabels: template.metadata?.labels }, podTemplatesOf(object)[0]?.metadata?.labels))
      return owner;
  }
  return undefined;
}

/** The workload's object for a pod or ReplicaSet; any other object is its own. */
export function topMakerOf(object: KubeObject, store: Store): KubeObject {
  const maker = makerOf(object, store);
  return maker ? topMakerOf(maker, store) : object;
}
