// The pods that no known workload owns, with the replicas of one controller together.
import { isCustomGroup, POD, type Pod } from '../../kubernetes/api/kinds.ts';
import { groupOf, isA, type KubeObject } from '../../kubernetes/api/objects.ts';
import { groupBy } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';
import { runningWorkloads } from './running.ts';

export interface PodGroup {
  pods: Pod[];
  /** The custom resource that made them, if the snapshot holds it. */
  owner?: KubeObject;
}

/** A Node owns its static pods, which have nothing else in common. */
export const controllerUidOf = ({ metadata }: Pod): string | undefined =>
  metadata.ownerReferences?.find(({ controller, kind }) => controller && kind !== 'Node')?.uid;

export const loosePods: View<PodGroup[]> = defineView({
  uses: { runningWorkloads },
  compute({ runningWorkloads }, { store }) {
    const pods = runningWorkloads.flatMap(({ object }) => (isA(object, POD) ? object : []));
    return [...groupBy(pods, (pod) => controllerUidOf(pod) ?? pod)].map(([uid, members]) => {
      const owner = typeof uid === 'string' ? store.withUid(uid) : undefined;
      return { pods: members, owner: owner && isCustomGroup(groupOf(owner.apiVersion)) ? owner : undefined };
    });
  },
});
