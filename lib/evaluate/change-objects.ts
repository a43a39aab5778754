// What a change does to the cluster, by object and field.
import { groupKindOf, type KubeObject } from '../kubernetes/api/objects.ts';
import type { ChangedObject } from '../report/change-schema.ts';
import { earlierOf } from '../snapshot/earlier.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';
import { compareText } from '../support/collections.ts';
import { fieldChanges } from '../support/field-changes.ts';

const LARGEST_SHOWN = 10_000;

export interface EntryChange extends Pick<ChangedObject, 'unit' | 'change' | 'fields'> {
  /** The later one, unless the object is removed. */
  entry: Entry;
}

export function differencesIn(snapshot: Snapshot): EntryChange[] {
  const earlier = earlierOf(snapshot);
  if (!earlier) return [];
  const { updates, objects, unread } = earlier;
  const present = snapshot.entries.flatMap((entry): EntryChange | [] => {
    if (entry.fact) return [];
    const { unit, object } = entry;
    const update = updates.get(object);
    if (!update && unread(groupKindOf(object), object.metadata.namespace)) return [];
    if (!update) return { entry, unit, change: 'added', fields: [] };
    const fields = [...fieldChanges(update.before.object, update.after.object)];
    return fields.length > 0 ? { entry, unit, change: 'modified', fields } : [];
  });
  const removed = objects.flatMap(({ entry, unitName: unit, isRemoved }): EntryChange | [] =>
    isRemoved ? { entry, unit, change: 'removed', fields: [] } : [],
  );
  return [...removed, ...present].sort((a, b) => compareText(a.unit, b.unit));
}

/** Nothing for a large object, such as a CRD. */
function contentOf(object: KubeObject): ChangedObject['fields'] {
  const { apiVersion, kind, metadata } = object;
  const named = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
  return JSON.stringify(object).length > LARGEST_SHOWN ? [] : [...fieldChanges(named, object)];
}

export function changedObjectOf({ entry: { object }, unit, change, fields }: EntryChange): ChangedObject {
  const { apiVersion, kind, metadata } = object;
  const { namespace, name } = metadata;
  const paths = fields.map(({ path }) => path);
  return {
    unit,
    apiVersion,
    kind,
    namespace,
    name,
    change,
    paths,
    fields: change === 'added' ? contentOf(object) : fields,
  };
}
