// Custom resources that an operator should reconcile.
import { isCustomGroup } from '../../kubernetes/api/kinds.ts';
import { groupOf, type KubeObject, typeKey, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { CSV, ownedCrds } from '../../kubernetes/olm/olm.ts';
import { notListed } from '../../snapshot/reads.ts';
import { getOrCreate } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';
import { copiesIn, kindsOfNamedOperators, operandKinds, ownedTypeKeys } from './installs.ts';
import { namedOperators } from './named.ts';
import { clusterOperators, type Operator, watches } from './operators.ts';

/** Who could reconcile one kind in one namespace. */
export interface Custody {
  /** The operators that are seen to own the kind. */
  owners: Operator[];
  /** The name of one that watches the namespace. */
  watcher?: string;
  /** Why one that watches it may have gone unseen. */
  unread?: string;
}

export interface Operand extends Custody {
  object: KubeObject;
}

/** The namespaced custom resources under test whose kind an operator owns, or one that could not be read may own. */
export const operands: View<Operand[]> = defineView({
  // Optional, because a kind that no operator owns need not be readable.
  needs: [{ type: 'custom-kinds', role: 'optional', metadataOnly: true }],
  uses: { operandKinds, clusterOperators, copiesIn, namedOperators, kindsOfNamedOperators },
  compute(
    { operandKinds, clusterOperators, copiesIn, namedOperators, kindsOfNamedOperators },
    { store, scope, config, missed },
  ) {
    const operatorsUnread = clusterOperators.unread();
    const places = scope.isEverything ? [undefined] : config.targets.namespaces;
    if (namedOperators.length > 0 && kindsOfNamedOperators.unread) missed(notListed(kindsOfNamedOperators.unread));
    const ownedTypes = [
      ...store.ofType(CSV).flatMap(ownedCrds),
      ...namedOperators.flatMap(({ object }) => kindsOfNamedOperators.of(object)),
    ];
    for (const type of new Map(ownedTypes.map((each) => [typeKey(each), each])).values()) {
      if (store.coverage?.servedType(type)?.namespaced === false) continue;
      for (const namespace of places) {
        const message = store.coverage?.unread(type, namespace, { metadataOnly: true });
        if (message) missed(notListed(message, namespace));
      }
    }

    function custodyOf(key: string, namespace: string): Custody {
      const owners = operandKinds.get(key) ?? [];
      const seenIn = new Set(owners.filter(({ watch }) => !watch.unknown).map((owner) => owner.namespace));
      const watcher =
        owners.find(({ watch }) => watches(watch, namespace))?.object ??
        copiesIn(namespace).find(({ csv, from }) => !seenIn.has(from) && ownedTypeKeys(csv).includes(key))?.csv;
      const unread = owners.find(({ watch }) => watch.unknown)?.watch.unknown ?? operatorsUnread;
      return { owners, watcher: watcher?.metadata.name, unread };
    }

    const known = new Map<string, Custody>();
    return store.objects.flatMap((object) => {
      const { namespace } = object.metadata;
      const group = groupOf(object.apiVersion);
      if (!namespace || !isCustomGroup(group)) return [];
      const key = typeKeyOf(object);
      const mayBeOwned = operandKinds.has(key) || (operatorsUnread && !group.endsWith(CSV.group));
      if (!mayBeOwned || !scope.includes(object)) return [];
      return [{ object, ...getOrCreate(known, `${key}/${namespace}`, () => custodyOf(key, namespace)) }];
    });
  },
});
