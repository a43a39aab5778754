// The CRDs that define a custom kind, wherever in the input they stand.
import { CRD, type Crd } from '../../kubernetes/api/kinds.ts';
import { isA } from '../../kubernetes/api/objects.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { groupBy, oncePer } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';

type ByGroup = Map<string, Crd[]>;

const byGroup = (crds: Crd[]): ByGroup => groupBy(crds, ({ spec }) => spec.group);

// A repository has many units, and each would otherwise go through the whole snapshot.
const everywhereIn = oncePer(({ entries }: Snapshot) =>
  byGroup(entries.flatMap(({ object }) => (isA(object, CRD) ? object : []))),
);

export interface Definitions {
  /** Several where the input holds several copies or releases of the CRD. */
  ofKind(group: string, kind: string): Crd[];
  ofGroup(group: string): Crd[];
}

/** For declared objects. A CRD that is deployed with the unit comes first; else those of --crds and of other units. */
export const definitions: View<Definitions> = defineView({
  compute(_, { store }) {
    const near = byGroup(store.ofType(CRD));
    const ofGroup = (group: string): Crd[] => everywhereIn(store.snapshot).get(group) ?? [];
    return {
      ofGroup,
      ofKind(group, kind) {
        const defines = ({ spec }: Crd): boolean => spec.names.kind === kind && spec.versions.length > 0;
        const own = near.get(group)?.filter(defines) ?? [];
        return own.length > 0 ? own : ofGroup(group).filter(defines);
      },
    };
  },
});
