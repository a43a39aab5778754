// Which objects belong to one Helm release.
import { groupKindOf, isObserved, type KubeObject } from '../kubernetes/api/objects.ts';
import type { Store } from '../snapshot/store.ts';
import { getOrCreate, lazy } from '../support/collections.ts';

const RELEASE_NAME = 'meta.helm.sh/release-name';
const HOOK = 'helm.sh/hook';

const isHook = ({ metadata }: KubeObject): boolean => metadata.annotations?.[HOOK] !== undefined;

const instanceOf = ({ metadata: { labels = {} } }: KubeObject): string | undefined =>
  labels['app.kubernetes.io/instance'] ?? labels.release;

const annotatedRelease = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[RELEASE_NAME];

export function releaseMembership(release: string, store: Store): (object: KubeObject) => boolean {
  const units = store.snapshot.header.units ?? [];
  const rendered = new Set(units.flatMap(({ name, rendering }) => (rendering?.release === release ? name : [])));
  const instances = lazy(
    () => new Set(store.objects.filter((object) => annotatedRelease(object) === release).map(instanceOf)),
  );
  /** Helm does not annotate a hook, so only its chart's labels place it. Those need not be the release's bare name. */
  function releaseNamedBy(object: KubeObject): string | undefined {
    const instance = isHook(object) ? instanceOf(object) : undefined;
    return annotatedRelease(object) ?? (instance !== undefined && instances().has(instance) ? release : instance);
  }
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
