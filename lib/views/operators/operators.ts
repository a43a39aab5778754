// Operators, and the namespaces that each one watches.
import type { Config } from '../../config/config.ts';
import { NAMESPACE } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved, type KubeObject, nameOf } from '../../kubernetes/api/objects.ts';
import { matchesSelector, requirementsOf } from '../../kubernetes/labels/selectors.ts';
import {
  CLUSTER_EXTENSION,
  type ClusterExtension,
  CSV,
  type Csv,
  currentCsvs,
  EARLY_OPERATOR,
  type EarlyOperator,
  type InstallMode,
  OPERATOR_GROUP,
  type OperatorGroup,
} from '../../kubernetes/olm/olm.ts';
import { getOrCreate, uniqueSorted } from '../../support/collections.ts';
import { type Lookup, lookup, subjects } from '../resources.ts';
import { defineView, type View } from '../view.ts';

/** What an install watches. Exactly one of `mode`, `none` and `unknown` is set. */
export interface Watch {
  mode?: InstallMode;
  /** Empty for AllNamespaces, and when there is no mode. */
  targets: string[];
  /** Why there is no mode. "undecided" is a manifest's selector, which only a cluster can resolve. */
  none?: 'no-group' | 'several-groups' | 'empty-selection' | 'undecided';
  /** What could not be read. */
  unknown?: string;
  /** The one OperatorGroup that decides it. */
  group?: OperatorGroup;
  /** A WATCH_NAMESPACE that makes it watch something else than its install says, or may. */
  override?: { writtenIn: KubeObject; path?: string; installed: Watch };
}

export interface Operator<Kind extends KubeObject = KubeObject> {
  object: Kind;
  /** Where its controllers run. OLM v1's early Operator kind does not say. */
  namespace?: string;
  watch: Watch;
}

export type OlmOperator = Operator<Csv | ClusterExtension | EarlyOperator>;

export function watching(own: string | undefined, namespaces: string[]): Watch {
  const targets = uniqueSorted(namespaces);
  if (targets.length === 0) return { targets, none: 'empty-selection' };
  if (targets.includes('')) return { targets: [], mode: 'AllNamespaces' };
  if (targets.length > 1) return { targets, mode: 'MultiNamespace' };
  return { targets, mode: targets[0] === own ? 'OwnNamespace' : 'SingleNamespace' };
}

export const watches = ({ mode, targets }: Watch, namespace: string): boolean =>
  mode === 'AllNamespaces' || targets.includes(namespace);

/** It watches chosen namespaces, and its own is not among them. */
export const isTenantOperator = ({ namespace, watch }: Operator): boolean =>
  watch.mode !== undefined && !watches(watch, namespace ?? '');

/** What the install says that it watches, whatever a variable makes of that. */
export const installedWatch = ({ watch }: Operator): Watch => watch.override?.installed ?? watch;

/** Where a variable's value is not known, the install is all that tells. */
export const presumedWatch = (operator: Operator): Watch =>
  operator.watch.unknown ? installedWatch(operator) : operator.watch;

/** A variable that widens what it watches must not free it from a tenant operator's duties. */
export const servesTenant = (operator: Operator): boolean =>
  isTenantOperator(operator) || isTenantOperator({ ...operator, watch: installedWatch(operator) });

export const isTenantNamespace = (namespace: string | undefined, { tenancy }: Config): boolean =>
  namespace !== undefined && (tenancy.namespaces.length === 0 || tenancy.namespaces.includes(namespace));

function selectionOf(group: OperatorGroup, namespaces: Lookup<KubeObject>): Watch {
  const own = group.metadata.namespace;
  const { targetNamespaces, selector } = group.spec ?? {};
  if (group.status?.namespaces?.length) return watching(own, group.status.namespaces);
  if (targetNamespaces?.length) return watching(own, targetNamespaces);
  if (!selector || requirementsOf(selector).length === 0) return watching(own, ['']);

  const unknown = namespaces.unread();
  if (unknown) return { targets: [], unknown };
  const selected = namespaces.all.filter(({ metadata: { name, labels } }) =>
    matchesSelector(selector, { 'kubernetes.io/metadata.name': name, ...labels }),
  );
  if (selected.length === 0 && !isObserved(group)) return { targets: [], none: 'undecided' };
  return watching(own, selected.map(nameOf));
}

/** Tells what an operator in a given namespace watches, from the OperatorGroups there. */
function watchView(groups: View<Lookup<OperatorGroup>>): View<(namespace: string | undefined) => Watch> {
  return defineView({
    uses: { groups, namespaces: lookup(NAMESPACE, { optional: true, metadataOnly: true }) },
    compute({ groups, namespaces }) {
      const known = new Map<string | undefined, Watch>();
      return (namespace: string | undefined) =>
        getOrCreate(known, namespace, () => {
          const unknown = groups.unread(namespace);
          if (unknown) return { targets: [], unknown };
          const [group, ...others] = groups.inNamespace(namespace);
          if (!group) return { targets: [], none: 'no-group' };
          if (others.some((other) => nameOf(other) !== nameOf(group))) return { targets: [], none: 'several-groups' };
          if (others.some((other) => JSON.stringify(other.spec) !== JSON.stringify(group.spec))) {
            const twice = `the input declares the OperatorGroup ${nameOf(group)} in several ways; check each variant by itself`;
            return { targets: [], unknown: twice };
          }
          return { ...selectionOf(group, namespaces), group };
        });
    },
  });
}

export const operatorGroups = lookup(OPERATOR_GROUP);
export const watchIn = watchView(operatorGroups);

/** The CSVs under test: originals, and of an upgrade in progress only the successor. */
export const csvs: View<Csv[]> = defineView({
  needs: [{ type: CSV, role: 'subjects' }],
  compute: (_, { store, scope }) =>
    currentCsvs(store.ofType(CSV)).filter((csv) => scope.includes(csv) && scope.picksOperator(csv.metadata.labels)),
});

/** The OLM v0 operators under test. */
export const csvOperators: View<Operator<Csv>[]> = defineView({
  uses: { csvs, watchIn },
  compute: ({ csvs, watchIn }) =>
    csvs.map((object) => ({ object, namespace: object.metadata.namespace, watch: watchIn(object.metadata.namespace) })),
});

/** The OLM v1 operators under test. */
export const extensions: View<(ClusterExtension | EarlyOperator)[]> = defineView({
  uses: { current: subjects(CLUSTER_EXTENSION), early: subjects(EARLY_OPERATOR) },
  compute: ({ current, early }, { scope }) =>
    [...current, ...early].filter(({ metadata }) => scope.picksOperator(metadata.labels)),
});

export function extensionOperator(object: ClusterExtension | EarlyOperator): OlmOperator {
  const spec: ClusterExtension['spec'] = isA(object, CLUSTER_EXTENSION) ? object.spec : {};
  return {
    object,
    namespace: spec.namespace,
    watch: watching(spec.namespace, [spec.config?.inline?.watchNamespace ?? '']),
  };
}

/** The operators of both OLMs under test, with what their installs say that they watch. */
export const operators: View<OlmOperator[]> = defineView({
  uses: { csvOperators, extensions },
  compute: ({ csvOperators, extensions }) => [...csvOperators, ...extensions.map(extensionOperator)],
});

export interface ClusterOperators {
  /** The OLM v0 operators of every namespace that could be read, under test or not. */
  all: Operator<Csv>[];
  /** Why operators in this namespace, or without one anywhere, may be missing. */
  unread(namespace?: string): string | undefined;
}

/** Context from beyond the target namespaces. A tenant may not be allowed to read it. */
export const clusterOperators: View<ClusterOperators> = defineView({
  uses: {
    // Copies are most of a cluster's CSVs.
    originals: lookup(CSV, { optional: true, everywhere: true, labelSelector: '!olm.copiedFrom' }),
    watchIn: watchView(lookup(OPERATOR_GROUP, { optional: true, everywhere: true })),
  },
  compute: ({ originals, watchIn }) => ({
    all: currentCsvs(originals.all).map((object) => ({
      object,
      namespace: object.metadata.namespace,
      watch: watchIn(object.metadata.namespace),
    })),
    unread: originals.unread,
  }),
});
