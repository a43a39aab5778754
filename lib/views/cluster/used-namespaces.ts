// Namespaces as subjects.
import { NAMESPACE } from '../../kubernetes/api/kinds.ts';
import { isObserved, namespaceNamed } from '../../kubernetes/api/objects.ts';
import { notListed } from '../../snapshot/reads.ts';
import { groupBy, uniqueSorted } from '../../support/collections.ts';
import type { Place } from '../place.ts';
import { environment, lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { workloads } from '../workloads/workloads.ts';

export interface UsedNamespace {
  place: Place;
  /** It was observed, or the manifests create it. What the input lacks there is then really missing. */
  isKnown: boolean;
}

const KUBERNETES_OWN = ['default', 'kube-node-lease', 'kube-public', 'kube-system'];

/** Those of the workloads under test, and the others in scope that someone created. */
export const usedNamespaces: View<UsedNamespace[]> = defineView({
  uses: { workloads, environment, listed: lookup(NAMESPACE, { optional: true, metadataOnly: true }) },
  compute({ workloads, environment, listed }, { scope, missed }) {
    const message = listed.unread();
    if (message && scope.isEverything) missed(notListed(message));
    const created = listed.all
      .filter((object) => scope.selects(object) && !object.metadata.deletionTimestamp)
      .map(({ metadata }) => metadata.name);
    const others = [...created, ...(message ? environment.namespaces : [])].filter(
      (name) => scope.hasNamespace(name) && !KUBERNETES_OWN.includes(name),
    );
    const residents = groupBy(workloads, ({ namespace }) => namespace);

    return uniqueSorted([...others, ...workloads.flatMap(({ namespace }) => namespace ?? [])]).map((name) => {
      const subject = listed.named(name);
      const resident = residents.get(name)?.[0]?.object;
      return subject
        ? { place: { subject }, isKnown: true }
        : { place: { subject: namespaceNamed(name), writtenIn: resident }, isKnown: !resident || isObserved(resident) };
    });
  },
});

/** Whether the scope leaves out nothing that a namespace holds, so that an empty one is really empty. */
export const seesAllOf: View<(namespace: string) => boolean> = defineView({
  compute:
    (_, { store, scope, config: { targets } }) =>
    (namespace: string) =>
      (scope.hasNamespace(namespace) && targets.selector === '' && targets.podSelectors.length === 0) ||
      (!store.coverage && !store.objects.some(({ metadata }) => metadata.namespace === namespace)),
});
