// The objects under test beside those that they replace, and the rest of the earlier state.
import { SECRET } from '../../kubernetes/api/kinds.ts';
import { describeObject, groupKindOf, typeKey, typeKeyOf } from '../../kubernetes/api/objects.ts';
import {
  type Earlier,
  type EarlierObject,
  earlierOf,
  type Update,
  type ObjectVersion,
} from '../../snapshot/earlier.ts';
import type { Entry, Snapshot } from '../../snapshot/snapshot.ts';
import { DEFAULT_RELEASE_NAME } from '../../snapshot/units.ts';
import type { Unseen } from '../../snapshot/unseen.ts';
import { groupBy, unique } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';
import { Scope } from '../scope.ts';
import { defineView, type View } from '../view.ts';

export { withStandIns } from '../../snapshot/hidden-values.ts';
export type { EarlierObject, Update, ObjectVersion };

const inEarlierState = (text: string): Unseen => ({
  cause: 'bad-input',
  reason: `in the earlier state, ${text.replace(/\.$/, '')}`,
});

/** What of the earlier state could not be read. Under --since that counts as new, so that its repair can be merged. */
function unseenIn({ since, snapshot, updates }: Earlier): Unseen[] {
  if (since) return [];
  const { problems, unseen = [] } = snapshot.header;
  const texts = [
    ...problems.flatMap(({ severity, message }) => (severity === 'error' ? message : [])),
    ...unseen.map(({ reason }) => reason),
    ...[...updates.values()].flatMap(({ before: { entry }, after }) =>
      entry.installs?.unseen && !after.entry.installs?.unseen
        ? `${describeObject(entry.object)}: ${entry.installs.unseen}`
        : [],
    ),
  ];
  return texts.map(inEarlierState);
}

/** Under a name that nobody installed, a chart's objects would all count as new, and none would be compared. */
function unnamedReleases({ since, snapshot: earlier }: Earlier, later: Snapshot): Unseen[] {
  const bearsName = ({ object: { metadata } }: Entry): boolean =>
    [metadata.name, ...Object.values(metadata.labels ?? {})].some((text) => text.includes(DEFAULT_RELEASE_NAME));
  if (since || earlier.header.units?.length || earlier.entries.some(bearsName)) return [];
  const bearers = new Set(later.entries.filter(bearsName).map(({ unit }) => unit));
  return (later.header.units ?? [])
    .filter(({ name, rendering }) => rendering?.release === DEFAULT_RELEASE_NAME && bearers.has(name))
    .map(({ name }) => ({
      cause: 'bad-input',
      reason: `the chart ${name} cannot be compared without the name of its release. Give it with --release, or under charts in the config`,
    }));
}

interface Indexed extends Pick<Earlier, 'updates' | 'unread'> {
  unseen: Unseen[];
  byUnit: Map<string | undefined, EarlierObject[]>;
  removed: EarlierObject[];
}

// A repository has many units, and each would otherwise go through the whole earlier state.
const indexes = new WeakMap<Earlier, Indexed>();

const earlierState: View<Indexed | undefined> = defineView({
  compute(_, { store, missed }) {
    const earlier = earlierOf(store.snapshot);
    if (!earlier) return undefined;
    const indexed = indexes.get(earlier) ?? {
      updates: earlier.updates,
      unread: earlier.unread,
      unseen: [...unseenIn(earlier), ...unnamedReleases(earlier, store.snapshot)],
      byUnit: groupBy(earlier.objects, ({ unitName }) => unitName),
      removed: earlier.objects.filter(({ isRemoved }) => isRemoved),
    };
    indexes.set(earlier, indexed);
    indexed.unseen.forEach(missed);
    return indexed;
  },
});

/** Each object under test that replaces an earlier one, changed or not. One with a generated name is made anew. */
export const updates: View<Update[]> = defineView({
  uses: { earlierState },
  compute({ earlierState }, { store, scope, missed }) {
    if (!earlierState) return [];
    return store.objects.flatMap((object) => {
      const { name, namespace, generateName } = object.metadata;
      if (name === generateName || !scope.includes(object)) return [];
      const update = earlierState.updates.get(object);
      // The data of any other Secret may change.
      const matters = !update && (typeKeyOf(object) !== typeKey(SECRET) || valueAt(object, 'immutable') === true);
      const unread = matters && earlierState.unread(groupKindOf(object), namespace);
      if (unread) missed(inEarlierState(`the ${describeObject(object)} was not seen: ${unread}`));
      return update ?? [];
    });
  },
});

/** The loose objects of the earlier state, and those of the units that are judged together here. */
export const earlierObjects: View<EarlierObject[]> = defineView({
  uses: { earlierState },
  compute: ({ earlierState }, { store }) =>
    earlierState
      ? unique([undefined, ...store.objects.map((object) => store.entryOf(object).unit)]).flatMap(
          (unit) => earlierState.byUnit.get(unit) ?? [],
        )
      : [],
});

/** All that the change removes from the scope, in any unit, since a unit may be gone whole. */
export const removedObjects: View<EarlierObject[]> = defineView({
  uses: { earlierState },
  compute({ earlierState }, { config }) {
    const scope = new Scope(config.targets);
    return earlierState?.removed.filter(({ entry }) => scope.includes(entry.object)) ?? [];
  },
});

export const hasEarlierState: View<boolean> = defineView({
  uses: { earlierState },
  compute: ({ earlierState }) => earlierState !== undefined,
});
