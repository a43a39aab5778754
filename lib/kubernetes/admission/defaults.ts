// The defaults of Kubernetes' own types. test/policies-differential.test.ts holds them to a real API server.
import { valueAt } from '../../support/field-path.ts';
import { type CelFields, Unknown } from '../cel/unknown.ts';
import { defaultPullPolicy } from '../pods/pod-defaults.ts';

/** For each field that is not set, its value or undefined. */
type Defaults = CelFields | ((given: CelFields) => CelFields);

export const ALLOCATED = new Unknown('a value that the API server allocates');
const RBAC_GROUP = 'rbac.authorization.k8s.io';
const TCP = { protocol: 'TCP' };
const FILE_MODE = { defaultMode: 0o644 };

const container: Defaults = ({ image }) => ({
  imagePullPolicy: defaultPullPolicy(String(image ?? '')),
  terminationMessagePath: '/dev/termination-log',
  terminationMessagePolicy: 'File',
});

const strategy =
  (rollingUpdate: (type: unknown) => CelFields | undefined): Defaults =>
  ({ type }) => ({
    type: 'RollingUpdate',
    rollingUpdate: !type || type === 'RollingUpdate' ? rollingUpdate(type) : undefined,
  });

const service: Defaults = ({ type = 'ClusterIP', clusterIP, sessionAffinity, selector, externalIPs }) => {
  const isExternal = type === 'NodePort' || type === 'LoadBalancer' || (Array.isArray(externalIPs) && externalIPs[0]);
  return {
    type: 'ClusterIP',
    sessionAffinity: 'None',
    sessionAffinityConfig: sessionAffinity === 'ClientIP' ? { clientIP: { timeoutSeconds: 10_800 } } : undefined,
    ...(type !== 'ExternalName' && {
      clusterIP: ALLOCATED,
      clusterIPs: [clusterIP || ALLOCATED],
      ipFamilies: ALLOCATED,
      ipFamilyPolicy: clusterIP === 'None' && !selector ? 'RequireDualStack' : 'SingleStack',
      internalTrafficPolicy: 'Cluster',
      externalTrafficPolicy: isExternal ? 'Cluster' : undefined,
    }),
    allocateLoadBalancerNodePorts: type === 'LoadBalancer' || undefined,
  };
};

const webhook = {
  failurePolicy: 'Fail',
  matchPolicy: 'Equivalent',
  namespaceSelector: {},
  objectSelector: {},
  timeoutSeconds: 10,
};

const CPU_AT_80 = {
  type: 'Resource',
  resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } },
};

/** By the type's name in config/kubernetes/types.json. They apply before those of the types inside it. */
export const DEFAULTS: Record<string, Defaults> = {
  'core.v1.PodSpec': ({ serviceAccount, serviceAccountName }) => ({
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
    serviceAccountName: serviceAccount,
    serviceAccount: serviceAccountName,
  }),
  'core.v1.Container': container,
  'core.v1.EphemeralContainer': container,
  'core.v1.ContainerPort': TCP,
  'core.v1.Probe': { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  'core.v1.HTTPGetAction': { path: '/', scheme: 'HTTP' },
  'core.v1.GRPCAction': { service: '' },
  'core.v1.ObjectFieldSelector': { apiVersion: 'v1' },
  'core.v1.FileKeySelector': { optional: false },
  'core.v1.Volume': (given) => ({
    emptyDir: Object.keys(given).some((key) => key !== 'name' && given[key]) ? undefined : {},
  }),
  'core.v1.HostPathVolumeSource': { type: '' },
  'core.v1.SecretVolumeSource': FILE_MODE,
  'core.v1.ConfigMapVolumeSource': FILE_MODE,
  'core.v1.DownwardAPIVolumeSource': FILE_MODE,
  'core.v1.ProjectedVolumeSource': FILE_MODE,
  'core.v1.ServiceAccountTokenProjection': { expirationSeconds: 3600 },
  'core.v1.ImageVolumeSource': ({ reference }) => ({ pullPolicy: defaultPullPolicy(String(reference ?? '')) }),
  'core.v1.ISCSIVolumeSource': { iscsiInterface: 'default' },
  'core.v1.RBDVolumeSource': { pool: 'rbd', user: 'admin', keyring: '/etc/ceph/keyring' },
  'core.v1.AzureDiskVolumeSource': { cachingMode: 'ReadWrite', fsType: 'ext4', readOnly: false, kind: 'Shared' },
  'core.v1.ReplicationControllerSpec': ({ template }) => ({
    replicas: 1,
    selector: valueAt(template, 'metadata', 'labels'),
  }),
  'core.v1.ServiceSpec': service,
  'core.v1.ServicePort': ({ port }) => ({ ...TCP, targetPort: port }),
  'core.v1.EndpointPort': TCP,
  'core.v1.Secret': { type: 'Opaque' },
  'core.v1.NamespaceSpec': { finalizers: ['kubernetes'] },
  'core.v1.NamespaceStatus': { phase: 'Active' },
  'core.v1.PersistentVolumeSpec': { persistentVolumeReclaimPolicy: 'Retain', volumeMode: 'Filesystem' },
  'core.v1.PersistentVolumeStatus': { phase: 'Pending', lastPhaseTransitionTime: ALLOCATED },
  'core.v1.PersistentVolumeClaimSpec': { volumeMode: 'Filesystem' },
  'core.v1.PersistentVolumeClaimStatus': { phase: 'Pending' },
  'core.v1.LimitRangeItem': ({ type, max, min, default: limits }) => {
    const given = { ...(max as CelFields), ...(limits as CelFields) };
    return type === 'Container' ? { default: given, defaultRequest: { ...(min as CelFields), ...given } } : {};
  },
  'apps.v1.DeploymentSpec': { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 },
  'apps.v1.DeploymentStrategy': strategy(() => ({})),
  'apps.v1.RollingUpdateDeployment': { maxUnavailable: '25%', maxSurge: '25%' },
  'apps.v1.ReplicaSetSpec': { replicas: 1 },
  'apps.v1.DaemonSetSpec': { revisionHistoryLimit: 10 },
  'apps.v1.DaemonSetUpdateStrategy': strategy(() => ({})),
  'apps.v1.RollingUpdateDaemonSet': { maxUnavailable: 1, maxSurge: 0 },
  'apps.v1.StatefulSetSpec': {
    replicas: 1,
    revisionHistoryLimit: 10,
    podManagementPolicy: 'OrderedReady',
    persistentVolumeClaimRetentionPolicy: {},
  },
  'apps.v1.StatefulSetUpdateStrategy': strategy((type) => (type ? undefined : {})),
  'apps.v1.RollingUpdateStatefulSetStrategy': { partition: 0 },
  'apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy': { whenDeleted: 'Retain', whenScaled: 'Retain' },
  'batch.v1.CronJobSpec': {
    concurrencyPolicy: 'Allow',
    suspend: false,
    successfulJobsHistoryLimit: 3,
    failedJobsHistoryLimit: 1,
  },
  'batch.v1.PodFailurePolicyOnPodConditionsPattern': { status: 'True' },
  'autoscaling.v1.HorizontalPodAutoscalerSpec': { minReplicas: 1, targetCPUUtilizationPercentage: 80 },
  'autoscaling.v2.HorizontalPodAutoscalerSpec': { minReplicas: 1, metrics: [CPU_AT_80] },
  'networking.v1.NetworkPolicySpec': ({ egress }) => ({
    policyTypes: Array.isArray(egress) && egress.length > 0 ? ['Ingress', 'Egress'] : ['Ingress'],
  }),
  'networking.v1.NetworkPolicyPort': TCP,
  'networking.v1.IngressClassParametersReference': { scope: 'Cluster' },
  'discovery.v1.EndpointPort': { ...TCP, name: '' },
  'rbac.v1.RoleRef': { apiGroup: RBAC_GROUP },
  'rbac.v1.Subject': ({ kind }) => ({ apiGroup: kind === 'ServiceAccount' ? undefined : RBAC_GROUP }),
  'scheduling.v1.PriorityClass': { preemptionPolicy: 'PreemptLowerPriority' },
  'storage.v1.StorageClass': { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' },
  'storage.v1.CSIDriverSpec': {
    attachRequired: true,
    podInfoOnMount: false,
    storageCapacity: false,
    fsGroupPolicy: 'ReadWriteOnceWithFSType',
    volumeLifecycleModes: ['Persistent'],
    requiresRepublish: false,
    seLinuxMount: false,
  },
  'admissionregistration.v1.ValidatingWebhook': webhook,
  'admissionregistration.v1.MutatingWebhook': { ...webhook, reinvocationPolicy: 'Never' },
  'admissionregistration.v1.RuleWithOperations': { scope: '*' },
  'admissionregistration.v1.ServiceReference': { port: 443 },
  'apiregistration.v1.ServiceReference': { port: 443 },
  'apiextensions.v1.ServiceReference': { port: 443 },
  'apiextensions.v1.CustomResourceDefinitionSpec': { conversion: { strategy: 'None' } },
  'apiextensions.v1.CustomResourceDefinitionStatus': { storedVersions: ALLOCATED },
  'apiextensions.v1.CustomResourceDefinitionNames': ({ kind }) =>
    kind ? { singular: String(kind).toLowerCase(), listKind: `${kind}List` } : {},
};
