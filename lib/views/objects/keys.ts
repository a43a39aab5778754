// The keys of every object under test, each at the one object where a person would edit it.
import { CONFIG_MAP, POD, REPLICA_SET, REPLICATION_CONTROLLER, SERVICE } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved, type KubeObject, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { findKeys, type KeyPlaces, type KeyTest, type KeyUse } from '../../kubernetes/labels/key-uses.ts';
import { podTemplatesOf } from '../../kubernetes/pods/pod-templates.ts';
import { getOrCreate } from '../../support/collections.ts';
import { fieldPath, isWithin } from '../../support/field-path.ts';
import { lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { everyObject, makers } from './objects.ts';

/** Tells which object Kubernetes copied an object's labels from. Use it beside a view of every kind. */
export const labelSources: View<(object: KubeObject) => KubeObject | undefined> = defineView({
  uses: { makers, services: lookup(SERVICE, { optional: true, metadataOnly: true }) },
  compute:
    ({ makers, services }, { store }) =>
    (object: KubeObject) => {
      const { name, namespace, ownerReferences } = object.metadata;
      switch (typeKeyOf(object)) {
        case 'Endpoints':
          return isObserved(object) ? services.named(name, namespace) : undefined;
        case 'EndpointSlice.discovery.k8s.io':
        case 'ControllerRevision.apps':
          return store.withUid(ownerReferences?.[0]?.uid);
        default:
          return makers(object);
      }
    },
});

/** Kept only for a rollback: it runs nothing, and its owner's history limit removes it. */
const isPastRevision = (object: KubeObject): boolean =>
  object.kind === 'ControllerRevision' ||
  ((isA(object, REPLICA_SET) || isA(object, REPLICATION_CONTROLLER)) && object.spec?.replicas === 0);

const identityOf = ({ role, key, map, term }: KeyUse): string => JSON.stringify([role, key, map?.[key], term?.values]);

export interface KeyHolder {
  object: KubeObject;
  /** Empty if no key passed the test. */
  uses: KeyUse[];
}

/**
 * Searches every object for keys that pass a test. A key that an object only inherits stands at its source, and an
 * object that has only such keys is left out: it is neither at fault nor clean.
 */
export const keySearch: View<(isWanted: KeyTest, places?: KeyPlaces) => Iterable<KeyHolder>> = defineView({
  uses: { everyObject, labelSources },
  compute: ({ everyObject, labelSources }, { scope }) =>
    function* search(isWanted: KeyTest, places?: KeyPlaces) {
      const handedDown = new Map<KubeObject, Set<string>>();

      function ownUses(object: KubeObject, uses: KeyUse[]): KeyUse[] {
        const source = labelSources(object);
        if (!source || !scope.includes(source)) return uses;
        if (isPastRevision(object)) return uses.filter(({ path }) => isWithin(path, 'metadata.finalizers'));
        // A pod gets only what is in the template. A ReplicaSet or Job also gets selectors and annotations.
        const from = isA(object, POD) ? podTemplatesOf(source)[0] : source;
        const read = (): Set<string> => new Set(findKeys(from ?? {}, isWanted, undefined, places).map(identityOf));
        const inherited = isA(object, POD) ? getOrCreate(handedDown, source, read) : read();
        return uses.filter((use) => !inherited.has(identityOf(use)));
      }

      let clean: KubeObject | undefined;
      for (const object of everyObject) {
        const uses = findKeys(object, isWanted, clean, places);
        if (uses.length === 0) clean = object;
        const own = uses.length === 0 ? uses : ownUses(object, uses);
        if (uses.length === 0 || own.length > 0) yield { object, uses: own };
      }
    },
});

/** The keys that a ConfigMap's data names, or nothing if the snapshot did not record them. Other kinds have none. */
export const keysInData: View<(object: KubeObject) => KeyUse[] | undefined> = defineView({
  needs: [{ type: CONFIG_MAP, role: 'subjects' }],
  compute:
    (_, { store }) =>
    (object: KubeObject) => {
      const recorded = isA(object, CONFIG_MAP) ? store.entryOf(object).labelKeys : {};
      return (
        recorded &&
        Object.entries(recorded).flatMap(([name, keys]) =>
          keys.map((key): KeyUse => ({
            key,
            role: 'ConfigMap entry',
            isStandard: false,
            path: fieldPath('data', name),
          })),
        )
      );
    },
});
