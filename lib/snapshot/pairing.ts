// Which earlier object each object replaces.
import { posix } from 'node:path';
import { isObserved, typeKeyOf } from '../kubernetes/api/objects.ts';
import { groupBy } from '../support/collections.ts';
import type { Entry, Snapshot, SnapshotHeader } from './snapshot.ts';

/** A path or a unit's name, from the input's root. */
export function fromRoot({ source }: SnapshotHeader, name: string): string {
  const [root, ...others] = (source.type === 'files' && source.inputs) || [];
  if (root === undefined || root === '.' || others.length > 0 || !name.startsWith(root)) return name;
  const rest = name.slice(root.length);
  return rest.startsWith('/') ? rest.slice(1) : /^$|^ \(/.test(rest) ? `.${rest}` : name;
}

interface Pairable {
  entry: Entry;
  identity: string;
  unit?: string;
  file: string;
}

const candidatesIn = ({ header, entries }: Snapshot): Pairable[] =>
  entries
    .filter(({ fact }) => !fact)
    .map((entry) => ({
      entry,
      identity: JSON.stringify([typeKeyOf(entry.object), entry.object.metadata.namespace, entry.object.metadata.name]),
      unit: entry.unit && fromRoot(header, entry.unit),
      file: fromRoot(header, entry.origin?.file ?? ''),
    }));

/** By later entry, the earlier one of the same unit, group, kind, namespace and name. */
export function pairEntries(earlier: Snapshot, later: Snapshot): Map<Entry, Entry> {
  const pairs = new Map<Entry, Entry>();
  const taken = new Set<Entry>();
  const [before, after] = [candidatesIn(earlier), candidatesIn(later)];
  const pairBy = (placeOf: (each: Pairable) => unknown, olds = before, news = after, mustBeSole = false): void => {
    const keyOf = (each: Pairable): string => JSON.stringify([each.identity, placeOf(each)]);
    // An object of a cluster is what every unit that declares it would replace.
    const free = groupBy(
      olds.filter(({ entry }) => !taken.has(entry) || isObserved(entry.object)),
      keyOf,
    );
    const unpaired = news.filter(({ entry }) => !pairs.has(entry));
    for (const [key, twins] of groupBy(unpaired, keyOf)) {
      const matches = (free.get(key) ?? []).map(({ entry }) => entry);
      const live = matches.find(({ object }) => isObserved(object));
      if (!live && mustBeSole && twins.length + matches.length > 2) continue;
      for (const [index, { entry }] of twins.entries()) {
        const match = matches[index] ?? live;
        if (!match) break;
        pairs.set(entry, match);
        taken.add(match);
      }
    }
  };
  pairBy(({ unit, file }) => [unit, file]);
  pairBy(({ unit }) => unit);

  // A unit was renamed, or was made of loose files.
  const homeless = (side: Pairable[], other: Pairable[]): Pairable[] => {
    const units = new Set(other.map(({ unit }) => unit));
    return side.filter(({ unit }) => unit === undefined || !units.has(unit));
  };
  const [olds, news] = [homeless(before, after), homeless(after, before)];
  pairBy(({ unit }) => posix.basename(unit ?? ''), olds, news, true);
  pairBy(() => '', olds, news, true);
  return pairs;
}
