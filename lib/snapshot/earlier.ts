// The state that the input replaces. It stands in the snapshot as facts, so that a change can be replayed.
import type { Config } from '../config/config.ts';
import { CRD, SECRET } from '../kubernetes/api/kinds.ts';
import { type GroupKind, isA, isObserved, type KubeObject, reference, typeKey } from '../kubernetes/api/objects.ts';
import { compareHiddenValues, type HiddenValues, type WatchedEntry, withStandIns } from './hidden-values.ts';
import type { Location } from './origin.ts';
import { fromRoot, pairEntries } from './pairing.ts';
import { CoverageIndex } from './reads.ts';
import { assembleSnapshot, type Entry, hashed, type Snapshot, type SnapshotHeader } from './snapshot.ts';
import type { Unit } from './units.ts';

/** What --since found out from Git. */
export interface Since {
  ref: string;
  /** The merge base. */
  commit: string;
  changedFiles: string[];
  /** The same from the checkout's root, as applications name them. */
  changedFromRoot: string[];
  /** The units, rendered or not, of which an input is among the changed files. */
  touchedUnits: string[];
  /** The applications that deploy one of the changed files. */
  touchedInstallers: { kind: string; name: string; file?: string }[];
  /** The units that were rendered in neither state. */
  skippedUnits: string[];
  /** The config at that commit, if it was another. */
  config?: Config;
  /** The policies at that commit, if they may have been others. */
  policies?: KubeObject[];
}

/** Where the earlier state comes from. `against` is a path, or "cluster". */
export type Provenance = { since: Since; against?: undefined } | { against: string; since?: undefined };

interface ComparedEntry extends WatchedEntry {
  replaces?: HiddenValues & {
    /** Among the earlier entries. */
    index: number;
    /** If that one is from a cluster: what it will be once this one is applied. */
    applied?: KubeObject;
  };
}

type StateFact = KubeObject & { spec: Provenance & { header: SnapshotHeader } };
type EntryFact = KubeObject & { spec: Entry };

const API = 'kube-certify/v1';
const STATE = 'EarlierState';
const ENTRY = 'EarlierEntry';

const isFactOf =
  (...kinds: string[]) =>
  ({ object, fact }: Entry): boolean =>
    fact === true && object.apiVersion === API && kinds.includes(object.kind);

function plain(entry: ComparedEntry): Entry {
  const copy = { ...entry };
  delete copy.digests;
  delete copy.replaces;
  return copy;
}

const withoutEarlier = (snapshot: Snapshot): Snapshot => ({
  ...snapshot,
  entries: snapshot.entries.filter((entry) => !isFactOf(STATE, ENTRY)(entry)),
});

/** What becomes of the live object of this entry when the declared one is applied. */
type Apply = (live: KubeObject, declared: KubeObject, entry: Entry) => KubeObject;

/** Read both within one call of `watchingHiddenValues`. */
export function withEarlier(input: Snapshot, replaced: Snapshot, provenance: Provenance, apply?: Apply): Snapshot {
  const [earlier, later] = [withoutEarlier(replaced), withoutEarlier(input)];
  const pairs = pairEntries(earlier, later);
  const indexes = new Map(earlier.entries.map((entry, index) => [entry, index]));
  const compared = later.entries.map((entry): ComparedEntry => {
    const before = pairs.get(entry);
    if (!before) return plain(entry);
    const hidden = compareHiddenValues(before, entry);
    const applied =
      isObserved(before.object) && !isObserved(entry.object)
        ? apply?.(
            withStandIns(before.object, hidden.before),
            withStandIns(entry.object, hidden.after, hidden.changed),
            before,
          )
        : undefined;
    return { ...plain(entry), replaces: { index: indexes.get(before) ?? 0, ...hidden, applied } };
  });
  // A fact without a unit would be copied into the store of every unit.
  const factOf = (kind: string, spec: unknown): Entry => ({
    object: { ...reference(API, kind, ''), spec },
    fact: true,
    unit: '',
  });
  const facts = [
    factOf(STATE, { ...provenance, header: earlier.header }),
    ...earlier.entries.map((entry) => factOf(ENTRY, plain(entry))),
  ];
  return assembleSnapshot(later.header, [...compared, ...facts].map(hashed));
}

/** One object in one of the two states. */
export interface ObjectVersion {
  /** For comparing: where a value was redacted, it has a stand-in. */
  object: KubeObject;
  entry: Entry;
  unit?: Unit;
  /** The application that deploys its unit. */
  installer?: KubeObject;
}

export interface Update {
  before: ObjectVersion;
  after: ObjectVersion;
  /** The paths of redacted values that could not be compared. */
  uncompared: string[];
}

export interface EarlierObject extends ObjectVersion {
  /** The name that its unit has now, or else had. */
  unitName?: string;
  /** What became of its installer, unless that is gone. */
  installerNow?: KubeObject;
  /** Under --since, it names the commit. */
  location?: Location;
  isReplaced: boolean;
  isRemoved: boolean;
}

export type Earlier = Provenance & {
  snapshot: Snapshot;
  objects: EarlierObject[];
  /** By the later object. */
  updates: Map<KubeObject, Update>;
  /** Why a cluster's objects of this kind may be missing from it. */
  unread(type: GroupKind, namespace?: string): string | undefined;
};

function versionsIn({ header, entries }: Snapshot): (entry: Entry, object?: KubeObject) => ObjectVersion {
  const units = new Map(header.units?.map((unit) => [unit.name, unit]));
  const installers = new Map(entries.flatMap(({ object, installs }) => installs?.units.map((u) => [u, object]) ?? []));
  return (entry, object = entry.object) => ({
    object,
    entry,
    unit: units.get(entry.unit ?? ''),
    installer: installers.get(entry.unit ?? ''),
  });
}

/** Whether the later state may still hold an earlier entry, in a part that could not be read or rendered. */
function mayBeHidden(earlier: Snapshot, later: Snapshot, updates: Update[]): (entry: Entry) => boolean {
  const { problems, unseen = [] } = later.header;
  const faults = [...problems.filter(({ severity }) => severity === 'error'), ...unseen];
  const placeIn = (header: SnapshotHeader, unit?: string, file = ''): string =>
    unit === undefined ? `file ${fromRoot(header, file)}` : `unit ${fromRoot(header, unit)}`;
  const places = new Set(faults.map(({ unit, location }) => placeIn(later.header, unit, location?.file)));
  const units = new Set(
    updates.flatMap(({ before, after }) => (after.entry.installs?.unseen && before.entry.installs?.units) || []),
  );
  const isHidden = ({ unit, origin }: Entry): boolean =>
    units.has(unit ?? '') || places.has(placeIn(earlier.header, unit, origin?.file));
  // So is all that a hidden application deployed.
  const installers = earlier.entries.filter(({ installs }) => installs);
  for (let known = -1; known < units.size;) {
    known = units.size;
    for (const entry of installers)
      if (isHidden(entry)) for (const unit of entry.installs?.units ?? []) units.add(unit);
  }
  return isHidden;
}

function readEarlier(later: Snapshot): Earlier | undefined {
  const state = later.entries.find(isFactOf(STATE))?.object as StateFact | undefined;
  if (!state) return undefined;
  const { header, ...provenance } = state.spec;
  const entries = later.entries.filter(isFactOf(ENTRY)).map(({ object }) => (object as EntryFact).spec);
  const snapshot: Snapshot = { header, entries, digest: later.digest };
  const [earlierVersion, laterVersion] = [versionsIn(snapshot), versionsIn(later)];

  const updates = (later.entries as ComparedEntry[]).flatMap((entry): Update | [] => {
    const { replaces } = entry;
    const replaced = replaces && entries[replaces.index];
    if (!replaced) return [];
    return {
      before: earlierVersion(replaced, withStandIns(replaced.object, replaces.before)),
      after: laterVersion(entry, replaces.applied ?? withStandIns(entry.object, replaces.after, replaces.changed)),
      // A snapshot of a cluster has only the outline of a CRD's schemas.
      uncompared: [
        ...(replaces.uncompared ?? []),
        ...(header.coverage && isA(entry.object, CRD) ? ['spec.versions'] : []),
      ],
    };
  });
  const successors = new Map(updates.map(({ before, after }) => [before.entry.object, after.entry.object]));
  const renamed = new Map(updates.map(({ before, after }) => [before.entry.unit, after.entry.unit]));
  const names = new Map(later.header.units?.map(({ name }) => [fromRoot(later.header, name), name]));
  const nameNow = (unit: string): string | undefined =>
    names.get(fromRoot(header, unit)) ?? (renamed.has(unit) ? renamed.get(unit) : unit);
  const isHidden = mayBeHidden(snapshot, later, updates);
  const objects = entries
    .filter(({ fact }) => !fact)
    .map((entry): EarlierObject => {
      const version = earlierVersion(entry);
      const { origin } = entry;
      const isReplaced = successors.has(entry.object);
      return {
        ...version,
        unitName: entry.unit && nameNow(entry.unit),
        installerNow: version.installer && successors.get(version.installer),
        location: origin && { file: origin.file, line: origin.line, revision: provenance.since?.commit.slice(0, 12) },
        isReplaced,
        // A change removes only what the earlier state declared.
        isRemoved: !isReplaced && !isObserved(entry.object) && !isHidden(entry),
      };
    });
  const coverage = header.coverage && new CoverageIndex(header.coverage);
  return {
    ...provenance,
    snapshot,
    objects,
    updates: new Map(updates.map((update) => [update.after.entry.object, update])),
    unread(type, namespace) {
      if (header.source.type !== 'cluster') return undefined;
      if (typeKey(type) === typeKey(SECRET)) return 'Secrets are never read from a cluster';
      return (
        coverage?.unread(type, namespace) ??
        header.unseen?.find(({ kind, namespace: place }) => kind === type.kind && place === namespace)?.reason
      );
    },
  };
}

const ofSnapshots = new WeakMap<Entry[], Earlier | undefined>();

/** Nothing without --against or --since. */
export function earlierOf(snapshot: Snapshot): Earlier | undefined {
  if (!ofSnapshots.has(snapshot.entries)) ofSnapshots.set(snapshot.entries, readEarlier(snapshot));
  return ofSnapshots.get(snapshot.entries);
}
