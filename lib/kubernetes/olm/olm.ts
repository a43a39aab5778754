// The kinds of the Operator Lifecycle Manager, as far as checks read them.
import type {
  V1Affinity,
  V1DeploymentSpec,
  V1EnvFromSource,
  V1EnvVar,
  V1LabelSelector,
  V1PolicyRule,
  V1Toleration,
} from '@kubernetes/client-node';
import { customType } from '../api/kinds.ts';
import { isA, type KubeObject, type Labels } from '../api/objects.ts';

export const INSTALL_MODES = ['OwnNamespace', 'SingleNamespace', 'MultiNamespace', 'AllNamespaces'] as const;
export type InstallMode = (typeof INSTALL_MODES)[number];

export interface Condition {
  type?: string;
  status?: string;
  reason?: string;
  message?: string;
  observedGeneration?: number;
}

export interface CsvPermission {
  serviceAccountName: string;
  rules: V1PolicyRule[];
}

export interface Csv extends KubeObject {
  spec: {
    /** Not typed as text, because judging it is a check's job. */
    version?: unknown;
    replaces?: string;
    installModes: { type: string; supported: boolean }[];
    relatedImages?: { name?: string; image: string }[];
    customresourcedefinitions?: { owned?: { name: string; kind: string; version?: string }[] };
    install?: {
      spec?: {
        deployments?: { name: string; label?: Labels; spec: V1DeploymentSpec }[];
        permissions?: CsvPermission[];
        clusterPermissions?: CsvPermission[];
      };
    };
  };
  status?: { phase?: string; reason?: string; message?: string };
}

export interface OperatorGroup extends KubeObject {
  spec?: { targetNamespaces?: string[]; selector?: V1LabelSelector };
  status?: { namespaces?: string[] };
}

/** What an install overrides in the operator's deployments. */
export interface DeploymentConfig {
  tolerations?: V1Toleration[];
  nodeSelector?: Labels;
  affinity?: V1Affinity;
  env?: V1EnvVar[];
  envFrom?: V1EnvFromSource[];
}

export interface Subscription extends KubeObject {
  spec: {
    name: string;
    source?: string;
    sourceNamespace?: string;
    startingCSV?: string;
    installPlanApproval?: string;
    config?: DeploymentConfig;
  };
  status?: {
    installedCSV?: string;
    currentCSV?: string;
    state?: string;
    conditions?: Condition[];
    catalogHealth?: { catalogSourceRef?: { name?: string; namespace?: string }; healthy?: boolean }[];
  };
}

export interface CatalogSource extends KubeObject {
  spec?: { image?: string };
}

export interface PackageManifest extends KubeObject {
  status?: {
    catalogSource?: string;
    catalogSourceNamespace?: string;
    channels?: { currentCSV?: string; entries?: { name: string }[] }[];
  };
}

export interface ClusterExtension extends KubeObject {
  spec: {
    namespace?: string;
    source?: { catalog?: { packageName?: string; version?: string } };
    config?: { inline?: { watchNamespace?: string; deploymentConfig?: DeploymentConfig } };
  };
  status?: { install?: { bundle?: { name?: string; version?: string } }; conditions?: Condition[] };
}

/** OLM v1's forerunner of the ClusterExtension. */
export interface EarlyOperator extends KubeObject {
  spec: { packageName?: string; version?: string };
  status?: { conditions?: Condition[] };
}

const V0 = 'operators.coreos.com';
export const CSV = customType<Csv>(V0, 'ClusterServiceVersion', 'clusterserviceversions', 'Namespaced');
export const OPERATOR_GROUP = customType<OperatorGroup>(V0, 'OperatorGroup', 'operatorgroups', 'Namespaced');
export const SUBSCRIPTION = customType<Subscription>(V0, 'Subscription', 'subscriptions', 'Namespaced');
export const CATALOG_SOURCE = customType<CatalogSource>(V0, 'CatalogSource', 'catalogsources', 'Namespaced');
export const PACKAGE_MANIFEST = customType<PackageManifest>(
  `packages.${V0}`,
  'PackageManifest',
  'packagemanifests',
  'Namespaced',
);
export const CLUSTER_EXTENSION = customType<ClusterExtension>(
  'olm.operatorframework.io',
  'ClusterExtension',
  'clusterextensions',
  'Cluster',
);
export const EARLY_OPERATOR = customType<EarlyOperator>(
  'operators.operatorframework.io',
  'Operator',
  'operators',
  'Cluster',
);

/** What an install overrides in its operator's deployments, and the path of that. */
export function deploymentConfigOf(object: KubeObject): { config: DeploymentConfig; path: string } | undefined {
  if (isA(object, SUBSCRIPTION)) return { config: object.spec.config ?? {}, path: 'spec.config' };
  if (!isA(object, CLUSTER_EXTENSION)) return undefined;
  return { config: object.spec.config?.inline?.deploymentConfig ?? {}, path: 'spec.config.inline.deploymentConfig' };
}

const COPIED_FROM = 'olm.copiedFrom';

/** The namespace of the original, if this CSV is one of the copies that OLM leaves in watched namespaces. */
export function copiedFrom({ metadata, status }: Csv): string | undefined {
  const original = metadata.labels?.[COPIED_FROM];
  return (
    original ?? (status?.reason === 'Copied' ? (metadata.annotations?.['olm.operatorNamespace'] ?? '') : undefined)
  );
}

export const isCopy = (csv: Csv): boolean => copiedFrom(csv) !== undefined;

/** The operator's name without its version: "widget" for widget.v1.2.0. */
export const csvStem = ({ metadata }: Pick<Csv, 'metadata'>): string =>
  metadata.name.replace(/[.-]v?\d+\.\d+\.\d+.*$/, '');

/** Every RBAC rule that a CSV asks for, with its path. */
export const csvRules = (
  csv: Csv,
  scope: 'permissions' | 'clusterPermissions',
): { rule: V1PolicyRule; path: string }[] =>
  (csv.spec.install?.spec?.[scope] ?? []).flatMap(({ rules }, account) =>
    rules.map((rule, index) => ({ rule, path: `spec.install.spec.${scope}[${account}].rules[${index}]` })),
  );

export const conditionOf = (
  { status }: Subscription | ClusterExtension | EarlyOperator,
  type: string,
): Condition | undefined => status?.conditions?.find((condition) => condition.type === type);

export const supportedModes = (csv: Csv): InstallMode[] =>
  INSTALL_MODES.filter((mode) => csv.spec.installModes.some(({ type, supported }) => supported && type === mode));

/** The CRDs that a CSV owns. A CRD's name is its plural, a dot and its group. */
export const ownedCrds = (csv: Csv): { name: string; group: string; kind: string; resource: string }[] =>
  (csv.spec.customresourcedefinitions?.owned ?? []).map(({ name, kind }) => {
    const [resource = '', ...group] = name.split('.');
    return { name, group: group.join('.'), kind, resource };
  });

/** The CSVs that count as operators: no copies, and none that an upgrade is replacing with another of these. */
export function currentCsvs(csvs: readonly Csv[]): Csv[] {
  const originals = csvs.filter((csv) => !isCopy(csv));
  const replaced = new Set(originals.map(({ metadata, spec }) => `${metadata.namespace}/${spec.replaces}`));
  return originals.filter(
    ({ metadata, status }) =>
      !(
        ['Replacing', 'Deleting'].includes(status?.phase ?? '') &&
        replaced.has(`${metadata.namespace}/${metadata.name}`)
      ),
  );
}
