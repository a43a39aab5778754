// Which objects belong to one Helm release.
import { groupKindOf, isObserved, type KubeObject } from '../kubernetes/api/objects.ts';
import type { Store } from '../snapshot/store.ts';
import { getOrCreate, lazy } from '../support/collections.ts';

const RELEASE_NAME = 'meta.helm.sh/release-name';
const HOOK = 'helm.sh/hook';

const isHook = ({ metadata }: KubeObject): boolean => metadata.annotations?.[HOOK] !== undefined;

/** Helm annotates what it installs, but not a hook, which only the labels of its chart place. */
function releaseNamedBy(object: KubeObject): string | undefined {
  const { annotations = {}, labels = {} } = object.metadata;
  return (
    annotations[RELEASE_NAME] ?? (isHook(object) ? (labels['app.kubernetes.io/instance'] ?? labels.release) : undefined)
  );
}

export function releaseMembership(release: string, store: Store): (object: KubeObject) => boolean {
  const units = store.snapshot.header.units ?? [];
  const rendered = new Set(units.flatMap(({ name, rendering }) => (rendering?.release === release ? name : [])));
  const exists = lazy(() => store.objects.some((object) => releaseNamedBy(object) === release));

  const hasUnseenOwner = ({ metadata: { ownerReferences = [], namespace } }: KubeObject): boolean =>
    ownerReferences.some((reference) => {
      if (store.withUid(reference.uid)) return false;
      const type = groupKindOf(reference);
      return store.coverage
        ? store.coverage.unread(type, namespace, { metadataOnly: true }) !== undefined
        : store.ofType(type).length === 0;
    });

  function belongs(object: KubeObject): boolean {
    const { unit } = store.entryOf(object);
    if (unit !== undefined && !isObserved(object)) return rendered.has(unit) || releaseNamedBy(object) === release;
    // A Set visits what is added while it is iterated, and nothing twice, which ends cycles.
    const lineage = new Set([object]);
    for (const { metadata } of lineage)
      for (const { uid } of metadata.ownerReferences ?? []) lineage.add(store.withUid(uid) ?? object);
    const named = [...lineage].flatMap((member) => releaseNamedBy(member) ?? []);
    if (named.length > 0) return named.includes(release);
    // What may belong to it is judged, since leaving it out could certify a broken release.
    return [...lineage].some((member) => isHook(member) || hasUnseenOwner(member)) && exists();
  }

  const known = new Map<KubeObject, boolean>();
  return (object) => getOrCreate(known, object, () => belongs(object));
}
