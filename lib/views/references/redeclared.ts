// The objects of units, each with the other declarations of it in its unit.
import { locate } from '../../snapshot/lines.ts';
import type { Entry, Snapshot } from '../../snapshot/snapshot.ts';
import { declarationsByObject } from '../../snapshot/variants.ts';
import { oncePer } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';

export interface ObjectDeclaration extends Pick<Entry, 'object' | 'variant'> {
  locate(): ReturnType<typeof locate>;
}

/** Files that a kustomization leaves unused are judged as a unit, but nothing applies them as one. */
const unusedIn = oncePer(
  ({ header: { units = [] } }: Snapshot) =>
    new Set<string | undefined>(
      units.flatMap(({ name, kind, deployment }) => (kind === 'files' && !deployment ? name : [])),
    ),
);

export const declarations: View<ObjectDeclaration[][]> = defineView({
  compute(_, { store, scope }) {
    const unused = unusedIn(store.snapshot);
    const applied = store.objects
      .filter((object) => scope.includes(object))
      .map((object) => store.entryOf(object))
      .filter(({ unit }) => !unused.has(unit));
    return declarationsByObject(applied).map((entries) =>
      entries.map((entry) => ({ object: entry.object, variant: entry.variant, locate: () => locate(entry) })),
    );
  },
});
