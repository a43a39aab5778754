// The objects of units, each with the other declarations of it in its unit.
import { locate } from '../../snapshot/lines.ts';
import type { Entry } from '../../snapshot/snapshot.ts';
import { declarationsByObject } from '../../snapshot/variants.ts';
import { defineView, type View } from '../view.ts';

export interface ObjectDeclaration extends Pick<Entry, 'object' | 'variant'> {
  locate(): ReturnType<typeof locate>;
}

export const declarations: View<ObjectDeclaration[][]> = defineView({
  compute: (_, { store, scope }) =>
    declarationsByObject(
      store.objects.filter((object) => scope.includes(object)).map((object) => store.entryOf(object)),
    ).map((entries) =>
      entries.map((entry) => ({ object: entry.object, variant: entry.variant, locate: () => locate(entry) })),
    ),
});
