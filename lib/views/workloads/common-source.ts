// Which workloads a custom resource made from a template of its own, so that a fault they share is reported once.
import { JOB, POD } from '../../kubernetes/api/kinds.ts';
import { isA, type KubeObject } from '../../kubernetes/api/objects.ts';
import type { Store } from '../../snapshot/store.ts';
import type { CommonSource } from '../place.ts';

// A Deployment or StatefulSet lasts, so waivers and baselines know it by name. Pods and Jobs come and go in numbers,
// and give way to the custom resource, which ranks by its distance from the source.
const LASTING = 0;
const CUSTOM = 1;
const PASSING = 1000;

/** Nearest first. Only a controller in the same namespace, or in none, counts. */
function controllersOf(object: KubeObject, store: Store): KubeObject[] {
  // A Set visits what is added while it is iterated, and nothing twice, which ends cycles.
  const chain = new Set([object]);
  for (const { metadata } of chain) {
    const { ownerReferences = [], namespace } = metadata;
    const owner = store.withUid((ownerReferences.find(({ controller }) => controller) ?? ownerReferences[0])?.uid);
    if (owner && (owner.metadata.namespace ?? namespace) === namespace) chain.add(owner);
  }
  return [...chain].slice(1);
}

/** `parents` are the custom resources whose controller has made one of `workloads`. */
export function commonSourcesOf(
  workloads: KubeObject[],
  customResources: Set<KubeObject>,
  store: Store,
): { commonSources: Map<KubeObject, CommonSource>; parents: Set<KubeObject> } {
  const commonSources = new Map<KubeObject, CommonSource>();
  const parents = new Set<KubeObject>();
  for (const object of customResources.size > 0 ? [...workloads, ...customResources] : []) {
    const above = controllersOf(object, store).filter((owner) => customResources.has(owner));
    const source = above.at(-1);
    if (!source) continue;
    commonSources.set(source, { source, rank: CUSTOM });
    if (customResources.has(object)) {
      commonSources.set(object, { source, rank: CUSTOM + above.length });
      continue;
    }
    commonSources.set(object, { source, rank: isA(object, POD) || isA(object, JOB) ? PASSING : LASTING });
    for (const owner of above) parents.add(owner);
  }
  return { commonSources, parents };
}
