// The declared objects, each with what applies it.
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { oncePer } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';
import { type Declared, declaredObjects } from './declared.ts';

interface InstalledBy {
  /** Absent for a loose object. */
  unitKind?: string;
  /** The application that deploys the unit. */
  installer?: KubeObject;
}

export type InstalledObject = InstalledBy & { declared: Declared };

// A repository has many units, and each would otherwise go through the whole snapshot.
const installationsIn = oncePer(
  ({ header: { units = [] }, entries }: Snapshot): Map<string | undefined, InstalledBy> => {
    const installers = new Map(
      entries.flatMap(({ object, installs }) => installs?.units.map((u) => [u, object]) ?? []),
    );
    return new Map(units.map(({ name, kind }) => [name, { unitKind: kind, installer: installers.get(name) }]));
  },
);

export const installedObjects: View<InstalledObject[]> = defineView({
  uses: { declaredObjects },
  compute({ declaredObjects }, { store: { snapshot } }) {
    const installations = installationsIn(snapshot);
    return declaredObjects.map((declared) => ({ declared, ...installations.get(declared.entry.unit) }));
  },
});
