// What is installed where, by OLM or as the config says, and what it watches.
import { isA, typeKey } from '../../kubernetes/api/objects.ts';
import {
  CLUSTER_EXTENSION,
  copiedFrom,
  CSV,
  type Csv,
  currentCsvs,
  isCopy,
  ownedCrds,
  supportedModes,
} from '../../kubernetes/olm/olm.ts';
import { getOrCreate, groupBy } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';
import { namedOperators, namesOperators } from './named.ts';
import { clusterOperators, extensionOperator, type Operator, operators, watchIn } from './operators.ts';
import { reconciledKindsView } from './reconciled-kinds.ts';
import { withWatchVariable } from './watch-variable.ts';

/** The operators under test, however they were installed, with what they really watch. */
export const watchingOperators: View<Operator[]> = defineView({
  uses: { operators, namedOperators, withWatchVariable },
  compute: ({ operators, namedOperators, withWatchVariable }, { scope }) => [
    ...operators.map(withWatchVariable),
    ...namedOperators.filter(({ object }) => scope.includes(object) && scope.picksOperator(object.metadata.labels)),
  ],
});

/** The same for all that could be read, in any namespace. */
export const everyOperator: View<Operator[]> = defineView({
  needs: [{ type: CLUSTER_EXTENSION, role: 'optional' }],
  uses: { clusterOperators, namedOperators, withWatchVariable },
  compute: ({ clusterOperators, namedOperators, withWatchVariable }, { store }) => [
    ...[...clusterOperators.all, ...store.ofType(CLUSTER_EXTENSION).map(extensionOperator)].map(withWatchVariable),
    ...namedOperators,
  ],
});

/** The operators of each target namespace that has any. */
export const operatorsByNamespace: View<Map<string, Operator[]>> = defineView({
  needs: [CSV, CLUSTER_EXTENSION].map((type) => ({ type, role: 'subjects' })),
  uses: { watchIn, namedOperators, withWatchVariable },
  compute({ watchIn, namedOperators, withWatchVariable }, { store, scope }) {
    const ofOlm = [
      ...currentCsvs(store.ofType(CSV)).map((object) => {
        const { namespace } = object.metadata;
        return { object, namespace, watch: watchIn(namespace) };
      }),
      ...store.ofType(CLUSTER_EXTENSION).map(extensionOperator),
    ];
    const installed = [...ofOlm.map(withWatchVariable), ...namedOperators];
    return groupBy(
      installed.filter(({ namespace }) => namespace && scope.hasNamespace(namespace)),
      ({ namespace = '' }) => namespace,
    );
  },
});

/** The mark that an operator leaves in a namespace that it watches. */
export interface CopiedCsv {
  csv: Csv;
  /** Where the operator is installed. */
  from: string;
  /** Absent if neither the original nor the supported install modes tell. */
  isClusterWide?: boolean;
  /** Why the original does not tell. */
  unread: string;
}

export const copiesIn: View<(namespace: string) => CopiedCsv[]> = defineView({
  needs: [{ type: CSV, role: 'context' }],
  uses: { clusterOperators },
  compute({ clusterOperators }, { store }) {
    const copies = groupBy(store.ofType(CSV).filter(isCopy), ({ metadata }) => metadata.namespace);
    // All operators in a namespace share its OperatorGroup, and so their install mode.
    const watchByNamespace = new Map(clusterOperators.all.map(({ namespace, watch }) => [namespace, watch]));
    function trace(csv: Csv): CopiedCsv {
      const from = copiedFrom(csv) ?? '';
      const watch = watchByNamespace.get(from);
      const possible = watch?.mode ? [watch.mode] : supportedModes(csv);
      const outcomes = new Set(possible.map((mode) => mode === 'AllNamespaces'));
      return {
        csv,
        from,
        isClusterWide: outcomes.size === 1 ? outcomes.has(true) : undefined,
        unread:
          watch?.unknown ?? clusterOperators.unread(from) ?? 'the snapshot lacks its original or its OperatorGroup',
      };
    }
    return (namespace: string) => (copies.get(namespace) ?? []).map(trace);
  },
});

export const kindsOfNamedOperators = reconciledKindsView(namesOperators);

export const ownedTypeKeys = (csv: Csv): string[] => ownedCrds(csv).map(typeKey);

/** The type keys of the custom resources that some operator owns, each with the operators that are seen to own it. */
export const operandKinds: View<Map<string, Operator[]>> = defineView({
  needs: [{ type: CSV, role: 'context' }],
  uses: { everyOperator, kindsOfNamedOperators },
  compute({ everyOperator, kindsOfNamedOperators }, { store }) {
    const owners = new Map<string, Operator[]>();
    // A copy shows the kinds of an operator whose original cannot be read.
    for (const csv of store.ofType(CSV)) for (const key of ownedTypeKeys(csv)) owners.set(key, []);
    for (const operator of everyOperator) {
      const { object } = operator;
      const keys = isA(object, CSV) ? ownedTypeKeys(object) : kindsOfNamedOperators.of(object).map(typeKey);
      for (const key of new Set(keys)) getOrCreate(owners, key, () => []).push(operator);
    }
    return owners;
  },
});
