// The kinds whose controller installs other manifests, which start pods that the object itself does not show.
import { valueAt } from '../../support/field-path.ts';
import { type GroupKind, type KubeObject, typeKey, typeKeyOf } from '../api/objects.ts';

export interface Installer extends GroupKind {
  /** What it installs, to follow "It installs". */
  installs: string;
  /** How to put that into the input. */
  remedy: string;
}

const CHART = {
  installs: 'a Helm chart',
  remedy: 'Name a local copy under charts in the config, or pass --fetch',
};
const RENDERED_CHART = { installs: 'a Helm chart', remedy: 'Render it with "helm template" and certify the output' };
const REPOSITORY = {
  installs: 'manifests from a repository',
  remedy: 'Give --from a checkout of the repository that holds them',
};
const APPLICATION = {
  installs: 'manifests from a repository or a Helm chart',
  remedy: 'Give --from a checkout of that repository, or name a local copy of the chart under charts in the config',
};

export const FLUX_HELM_RELEASE: Installer = { group: 'helm.toolkit.fluxcd.io', kind: 'HelmRelease', ...CHART };
export const FLUX_KUSTOMIZATION: Installer = {
  group: 'kustomize.toolkit.fluxcd.io',
  kind: 'Kustomization',
  ...REPOSITORY,
};
export const ARGO_APPLICATION: Installer = { group: 'argoproj.io', kind: 'Application', ...APPLICATION };
export const ARGO_APPLICATION_SET: Installer = {
  group: 'argoproj.io',
  kind: 'ApplicationSet',
  installs: 'the Applications that its generators make',
  remedy: 'Add the output of "argocd appset generate -o yaml" to the input, and then accept it in acceptUnseen',
};
export const FLUX_RESOURCE_SET: Installer = {
  group: 'fluxcd.controlplane.io',
  kind: 'ResourceSet',
  installs: 'the resources that its inputs make',
  remedy: 'Add the output of "flux-operator build resourceset" to the input, and then accept it in acceptUnseen',
};
export const K3S_HELM_CHART: Installer = { group: 'helm.cattle.io', kind: 'HelmChart', ...RENDERED_CHART };
export const OPENSHIFT_TEMPLATE: Installer = {
  group: 'template.openshift.io',
  kind: 'Template',
  installs: 'objects with parameters to fill in',
  remedy: 'Render it with "oc process --local" and certify the output',
};

const INSTALLERS: Installer[] = [
  FLUX_HELM_RELEASE,
  FLUX_KUSTOMIZATION,
  ARGO_APPLICATION,
  ARGO_APPLICATION_SET,
  FLUX_RESOURCE_SET,
  K3S_HELM_CHART,
  { ...K3S_HELM_CHART, kind: 'HelmChartConfig', installs: 'its own values of a Helm chart' },
  OPENSHIFT_TEMPLATE,
  // OpenShift 3 served Templates as v1, and `oc process` still takes them.
  { ...OPENSHIFT_TEMPLATE, group: '' },
  { group: 'helm.fluxcd.io', kind: 'HelmRelease', ...RENDERED_CHART },
  { group: 'helm.crossplane.io', kind: 'Release', ...RENDERED_CHART },
  { group: 'helm.m.crossplane.io', kind: 'Release', ...RENDERED_CHART },
  { group: 'helm.k0sproject.io', kind: 'Chart', ...RENDERED_CHART },
  { group: 'addons.cluster.x-k8s.io', kind: 'HelmChartProxy', ...RENDERED_CHART },
  { group: 'fleet.cattle.io', kind: 'HelmOp', ...RENDERED_CHART },
  { group: 'fleet.cattle.io', kind: 'GitRepo', ...REPOSITORY },
  { group: 'configsync.gke.io', kind: 'RootSync', ...REPOSITORY },
  { group: 'configsync.gke.io', kind: 'RepoSync', ...REPOSITORY },
  { group: 'apps.open-cluster-management.io', kind: 'Subscription', ...REPOSITORY },
  { group: 'kappctrl.k14s.io', kind: 'App', ...REPOSITORY },
  {
    group: 'install.istio.io',
    kind: 'IstioOperator',
    installs: 'Istio',
    remedy: 'Certify the output of "istioctl manifest generate"',
  },
  {
    group: 'packaging.carvel.dev',
    kind: 'PackageInstall',
    installs: 'a Carvel package',
    remedy: "Render the package's templates and certify the output",
  },
];

const byType = new Map(INSTALLERS.map((installer) => [typeKey(installer), installer]));

export const installerOf = (object: Pick<KubeObject, 'apiVersion' | 'kind'>): Installer | undefined =>
  byType.get(typeKeyOf(object));

/** Flux's groups differ in their first name only, and are easily mixed up. */
const looseKeyOf = ({ group, kind }: GroupKind): string =>
  `${group.replace(/^\w+\.(?=toolkit\.fluxcd\.io$)/, '')}/${kind}`.toLowerCase();

const byLooseType = new Map(INSTALLERS.map((installer) => [looseKeyOf(installer), installer]));

/** Also the one whose kind is written in another letter case, or in another group of Flux. */
export const installerMeantBy = (type: GroupKind): Installer | undefined => byLooseType.get(looseKeyOf(type));

/** The namespace that a Flux or Argo CD installer names for what it installs, if it names one. */
export const targetNamespaceOf = ({ spec }: KubeObject): unknown =>
  valueAt(spec, 'targetNamespace') ?? valueAt(spec, 'destination', 'namespace');

/** The kind that gives a ResourceSet its inputs. */
export const INPUT_PROVIDER = 'ResourceSetInputProvider';
