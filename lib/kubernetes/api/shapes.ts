// The JSON types of the fields that checks read. Objects are held to them once, as they enter a snapshot.
import builtinApi from './builtin-api.json' with { type: 'json' };
import { typeKey } from './objects.ts';

/**
 * A text is "string", "number", "boolean", "scalar" (text or number), "any", or the name of another shape.
 * [shape] is a list and {"*": shape} a map. A field whose name ends in "!" gets its zero value when it is absent.
 */
export type Shape = string | Shape[] | { [field: string]: Shape };

const conditions: Shape = [
  { type: 'string', status: 'string', reason: 'string', message: 'string', observedGeneration: 'number' },
];
const labels: Shape = { '*': 'string' };
const permissions: Shape = [{ 'serviceAccountName!': 'string', 'rules!': ['rbac.PolicyRule'] }];
const deploymentConfig: Shape = {
  tolerations: ['core.Toleration'],
  nodeSelector: labels,
  affinity: 'core.Affinity',
  env: ['core.EnvVar'],
  envFrom: ['core.EnvFromSource'],
};
const requestLog: Shape = { byNode: [{ byUser: [{ 'username!': 'string' }] }] };

/** The fields beside metadata, by type key. A check that reads a custom kind's field lists it here. */
const CUSTOM_KINDS: Record<string, Record<string, Shape>> = {
  'ClusterServiceVersion.operators.coreos.com': {
    'spec!': {
      replaces: 'string',
      'installModes!': [{ 'type!': 'string', 'supported!': 'boolean' }],
      relatedImages: [{ name: 'string', 'image!': 'string' }],
      customresourcedefinitions: { owned: [{ 'name!': 'string', 'kind!': 'string', version: 'string' }] },
      install: {
        spec: {
          deployments: [{ 'name!': 'string', label: labels, 'spec!': 'apps.DeploymentSpec' }],
          permissions,
          clusterPermissions: permissions,
        },
      },
    },
    status: { phase: 'string', reason: 'string', message: 'string' },
  },
  'OperatorGroup.operators.coreos.com': {
    spec: { targetNamespaces: ['string'], selector: 'meta.LabelSelector' },
    status: { namespaces: ['string'] },
  },
  'Subscription.operators.coreos.com': {
    'spec!': {
      'name!': 'string',
      source: 'string',
      sourceNamespace: 'string',
      startingCSV: 'string',
      installPlanApproval: 'string',
      config: deploymentConfig,
    },
    status: {
      installedCSV: 'string',
      currentCSV: 'string',
      state: 'string',
      conditions,
      catalogHealth: [{ catalogSourceRef: { name: 'string', namespace: 'string' }, healthy: 'boolean' }],
    },
  },
  'CatalogSource.operators.coreos.com': { spec: { image: 'string' } },
  'PackageManifest.packages.operators.coreos.com': {
    status: {
      catalogSource: 'string',
      catalogSourceNamespace: 'string',
      channels: [{ currentCSV: 'string', entries: [{ 'name!': 'string' }] }],
    },
  },
  'ClusterExtension.olm.operatorframework.io': {
    'spec!': {
      namespace: 'string',
      source: { catalog: { packageName: 'string', version: 'string' } },
      config: { inline: { watchNamespace: 'string', deploymentConfig } },
    },
    status: { install: { bundle: { name: 'string', version: 'string' } }, conditions },
  },
  'Operator.operators.operatorframework.io': {
    'spec!': { packageName: 'string', version: 'string' },
    status: { conditions },
  },
  'ClusterOperator.config.openshift.io': { status: { conditions, versions: [{ name: 'string', version: 'string' }] } },
  'APIRequestCount.apiserver.openshift.io': {
    status: { removedInRelease: 'string', currentHour: requestLog, last24h: [requestLog] },
  },
  'NetworkAttachmentDefinition.k8s.cni.cncf.io': { spec: { config: 'string' } },
  'SriovNetwork.sriovnetwork.openshift.io': { spec: { resourceName: 'string', networkNamespace: 'string' } },
  'SriovNetworkNodePolicy.sriovnetwork.openshift.io': { spec: { resourceName: 'string', mtu: 'number' } },
  'DeploymentConfig.apps.openshift.io': {
    spec: { replicas: 'number', selector: labels, template: 'core.PodTemplateSpec' },
  },
  'Rollout.argoproj.io': {
    spec: { replicas: 'number', selector: 'meta.LabelSelector', template: 'core.PodTemplateSpec' },
  },
};

const metadata: Shape = 'meta.ObjectMeta';
export const ANY_OBJECT: Shape = { metadata };
export const ANY_TEMPLATE_CARRIER: Shape = { metadata, spec: { template: 'core.PodTemplateSpec' } };

export const NAMED_SHAPES = builtinApi.shapes as Record<string, Shape>;

export const SHAPE_OF_TYPE = new Map<string, Shape>([
  ...builtinApi.kinds.map((kind): [string, Shape] => [typeKey(kind), kind.shape]),
  ...Object.entries(CUSTOM_KINDS).map(([key, fields]): [string, Shape] => [key, { metadata, ...fields }]),
]);
