// From the manifests of all files to one snapshot.
import { isDeepStrictEqual } from 'node:util';
import { builtinType, CRD } from '../../kubernetes/api/kinds.ts';
import {
  describeObject,
  groupKindOf,
  isA,
  isObserved,
  type KubeObject,
  typeKey,
  typeKeyOf,
} from '../../kubernetes/api/objects.ts';
import { findApi } from '../../kubernetes/api/served.ts';
import { CSV, EARLY_OPERATOR } from '../../kubernetes/olm/olm.ts';
import { inNamespace, locate } from '../../snapshot/lines.ts';
import {
  assembleSnapshot,
  type Entry,
  hashed,
  type Problem,
  type Snapshot,
  type Source,
} from '../../snapshot/snapshot.ts';
import type { Unit } from '../../snapshot/units.ts';
import type { Unseen } from '../../snapshot/unseen.ts';
import { withVariants } from '../../snapshot/variants.ts';
import { compareText } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';
import { plural } from '../../support/text.ts';
import type { Manifest } from './manifest.ts';

/** A manifest with the unit that its objects and problems belong to. Without one they are loose. */
export interface UnitManifest extends Manifest {
  unit?: Unit;
}

/** Where objects that name no namespace go. */
export const defaultNamespace = (namespaces: string[]): string =>
  (namespaces.length === 1 && namespaces[0]) || 'default';

/** Whether the kind of a declared object has a namespace. */
function scopeTeller(entries: Entry[]): (object: KubeObject) => boolean | undefined {
  const isNamespacedByKey = new Map([CSV, EARLY_OPERATOR].map((type) => [typeKey(type), type.namespaced]));
  for (const { object } of entries) {
    if (!isA(object, CRD)) continue;
    const { group, names, scope } = object.spec;
    isNamespacedByKey.set(typeKey({ group, kind: names.kind }), scope !== 'Cluster');
  }
  return (object) =>
    builtinType(groupKindOf(object))?.namespaced ??
    isNamespacedByKey.get(typeKeyOf(object)) ??
    (/^[^.]*$|\.k8s\.io\//.test(object.apiVersion) ? findApi(object)?.namespaced : undefined);
}

/** Puts declared objects where kubectl would: a namespaced one into the default if it names none, others into none. */
function inNamespaces(
  manifest: UnitManifest,
  isNamespaced: ReturnType<typeof scopeTeller>,
  namespaces: string[],
): UnitManifest {
  const own = manifest.unit?.rendering?.namespace;
  const isAmbiguous = own === undefined && namespaces.length > 1;
  const homeless: Entry[] = [];
  const entries = manifest.entries.map((entry) => {
    const { object } = entry;
    if (isObserved(object) || entry.fact) return entry;
    const hasNamespace = isNamespaced(object);
    if (hasNamespace === false) return inNamespace(entry, undefined);
    // Without its CRD, only a kind's name hints at its scope.
    if (object.metadata.namespace || !(hasNamespace ?? !object.kind.startsWith('Cluster')))
      return inNamespace(entry, object.metadata.namespace || undefined);
    if (isAmbiguous) homeless.push(entry);
    return inNamespace(entry, own ?? defaultNamespace(namespaces));
  });
  const problems = homeless.map((entry): Problem => ({
    severity: 'error',
    message: `${describeObject(entry.object)} names no namespace, and -n names several. Set its metadata.namespace, or give one -n.`,
    location: locate(entry, 'metadata'),
  }));
  return { ...manifest, entries, problems: [...manifest.problems, ...problems] };
}

const revisionOf = (object: KubeObject): number => Number(valueAt(object, 'metadata', 'resourceVersion'));

/**
 * The copies of cluster objects that stand elsewhere too, as in a must-gather. The newest counts. Two that differ
 * within one revision were edited since, and both count.
 */
function repeatsAmong(entries: Entry[]): Set<Entry> {
  const repeats = new Set<Entry>();
  const newest = new Map<string, Entry>();
  for (const entry of entries) {
    const { object } = entry;
    if (!isObserved(object) || entry.fact) continue;
    const { uid, namespace, name } = object.metadata;
    const key = `${entry.unit}/${typeKeyOf(object)}/${namespace}/${name}/${uid}`;
    const rival = newest.get(key);
    if (!rival || revisionOf(object) > revisionOf(rival.object)) {
      newest.set(key, entry);
      if (rival) repeats.add(rival);
    } else if (revisionOf(object) < revisionOf(rival.object) || isDeepStrictEqual(object, rival.object)) {
      repeats.add(entry);
    }
  }
  return repeats;
}

const uniqueBy = <Item>(items: Item[], keyOf: (item: Item) => string): Item[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

function tagged(manifest: UnitManifest): UnitManifest {
  const unit = manifest.unit?.name;
  if (unit === undefined) return manifest;
  const { entries, problems } = manifest;
  return {
    ...manifest,
    entries: entries.map((entry) => ({ ...entry, unit })),
    problems: problems.map((problem) => ({ ...problem, unit })),
  };
}

/** What a source knows besides its manifests. */
interface Extras {
  facts?: Entry[];
  unseen?: Unseen[];
  source?: Pick<Extract<Source, { type: 'files' }>, 'inputs' | 'excluded' | 'notDeployed' | 'repositoryPrefix'>;
}

export function snapshotOfManifests(
  given: UnitManifest[],
  namespaces: string[],
  { facts = [], unseen = [], source }: Extras = {},
): Snapshot {
  const isNamespaced = scopeTeller([...given.flatMap(({ entries }) => entries), ...facts]);
  const manifests = given.map((manifest) => tagged(inNamespaces(manifest, isNamespaced, namespaces)));
  const all = [...manifests.flatMap(({ entries }) => entries), ...facts];
  const repeats = repeatsAmong(all);
  const skipped = manifests.flatMap(({ file, entries, skipped }) => {
    const repeated = entries.filter((entry) => repeats.has(entry)).length;
    const note = repeated > 0 && `It repeats ${plural(repeated, 'object')}, of which only the newest copy was checked.`;
    return [skipped, note].flatMap((reason) => (reason ? [{ file, reason }] : []));
  });
  const read = manifests.filter(
    ({ entries, problems }) => entries.length > 0 || problems.some(({ severity }) => severity === 'error'),
  );
  const files = new Set(read.map(({ file }) => file));
  // A unit that rendered nothing has nothing to certify.
  const inUse = new Set([...read.map(({ unit }) => unit?.name), ...unseen.map(({ unit }) => unit)]);
  const units = uniqueBy(
    manifests.flatMap(({ unit }) => (unit && inUse.has(unit.name) ? unit : [])),
    ({ name }) => name,
  );
  // What a unit renders is judged, wherever it comes from.
  const excluded = source?.excluded?.filter((file) => !files.has(file)) ?? [];
  return assembleSnapshot(
    {
      takenAt: new Date().toISOString(),
      source: {
        type: 'files',
        ...(source?.inputs && { inputs: source.inputs }),
        files: [...files],
        skipped: uniqueBy(skipped, ({ file, reason }) => `${file}\0${reason}`),
        ...(excluded.length > 0 && { excluded }),
        ...(source?.notDeployed?.length && { notDeployed: source.notDeployed }),
        ...(source?.repositoryPrefix !== undefined && { repositoryPrefix: source.repositoryPrefix }),
      },
      namespaces,
      problems: manifests.flatMap(({ problems }) => problems),
      ...(units.length > 0 && { units: units.sort((a, b) => compareText(a.name, b.name)) }),
      ...(unseen.length > 0 && { unseen }),
    },
    withVariants(all.filter((entry) => !repeats.has(entry))).map(hashed),
  );
}
