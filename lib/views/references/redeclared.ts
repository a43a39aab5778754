// The objects of units, each with the other declarations of it in its unit.
import type { Entry } from '../../snapshot/snapshot.ts';
import { declarationsByObject } from '../../snapshot/variants.ts';
import { defineView, type View } from '../view.ts';

export const declarations: View<Entry[][]> = defineView({
  compute: (_, { store, scope }) =>
    declarationsByObject(
      store.objects.filter((object) => scope.includes(object)).map((object) => store.entryOf(object)),
    ),
});
