// Objects of any kind.
import { CRD, type Crd, isCustomGroup } from '../../kubernetes/api/kinds.ts';
import { groupOf, isA, type KubeObject } from '../../kubernetes/api/objects.ts';
import { CSV, isCopy, ownedCrds } from '../../kubernetes/olm/olm.ts';
import { notListed } from '../../snapshot/reads.ts';
import { csvs } from '../operators/operators.ts';
import { lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { makerOf } from '../workloads/makers.ts';

/** The CRDs that operators under test own. They are subjects even when the run is limited to namespaces. */
export const operatorCrds: View<Crd[]> = defineView({
  uses: { csvs, crds: lookup(CRD, { optional: true }) },
  compute({ csvs, crds }, { missed }) {
    const owned = new Set(csvs.flatMap(ownedCrds).map(({ name }) => name));
    const message = owned.size > 0 && crds.unread();
    if (message) missed(notListed(message));
    return crds.all.filter((crd) => owned.has(crd.metadata.name));
  },
});

const isCsvCopy = (object: KubeObject): boolean => isA(object, CSV) && isCopy(object);

/** Every object under test. From a cluster that is every kind but Secrets. A CSV's copies are judged at the original. */
export const everyObject: View<KubeObject[]> = defineView({
  needs: [{ type: 'every-kind', role: 'subjects' }],
  uses: { operatorCrds },
  compute({ operatorCrds }, { store, scope }) {
    const belonging = new Set<KubeObject>(operatorCrds);
    return store.objects.filter((object) => (scope.includes(object) || belonging.has(object)) && !isCsvCopy(object));
  },
});

/** The objects under test whose kinds are not Kubernetes' own. */
export const customResources: View<KubeObject[]> = defineView({
  needs: [{ type: 'custom-kinds', role: 'subjects' }],
  compute: (_, { store, scope }) =>
    store.objects.filter(
      (object) => isCustomGroup(groupOf(object.apiVersion)) && scope.includes(object) && !isCsvCopy(object),
    ),
});

/** Tells whose template a pod, ReplicaSet or Job was made from. Use it beside a view that reads those kinds. */
export const makers: View<(object: KubeObject) => KubeObject | undefined> = defineView({
  compute:
    (_, { store }) =>
    (object: KubeObject) =>
      makerOf(object, store),
});
