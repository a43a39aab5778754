// What the API server refuses in an update of an object that it would accept as a new one.
import type { V1ResourceQuota } from '@kubernetes/client-node';
import { uniqueSorted } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';
import { asAdmitted } from '../../admission/as-admitted.ts';
import type { Crd } from '../../api/kinds.ts';
import { isObserved, type KubeObject, typeKeyOf } from '../../api/objects.ts';
import type { Releases } from '../../api/releases.ts';
import { schemaOf } from '../../api/schemas.ts';
import { transitionFaults } from '../crd-rule-faults.ts';
import { asValidated, type CustomVersion } from '../custom-resources.ts';
import { type Fault, shown } from '../faults.ts';
import { applied } from './applied.ts';
import { ObjectChange, type UpdateRule } from './change.ts';
import { storedVersionFaults } from './crd-versions.ts';
import { serviceFaults } from './services.ts';
import { claimFaults, dataFaults, volumeFaults } from './storage.ts';
import { jobFaults, podFaults, statefulSetFaults } from './workloads.ts';

const onceSet =
  (...paths: string[]): UpdateRule =>
  (change) =>
    paths.flatMap((path) => change.immutableOnceSet(path));

function scopeFaults(change: ObjectChange<V1ResourceQuota>): Fault[] {
  const [old, now] = [change.old, change.now].map(({ spec }) => uniqueSorted(spec?.scopes ?? []).join());
  return old === now ? [] : [change.fault('spec.scopes', 'spec.scopes cannot be updated')];
}

const keepsStoredVersions = ({ old, now, status }: ObjectChange<Crd>): Fault[] =>
  storedVersionFaults({ ...old, status } as Crd, now);

/** By type key. A path names an immutable field. */
const RULES: Record<string, (string | UpdateRule)[]> = {
  ConfigMap: [dataFaults],
  Node: [onceSet('spec.podCIDR', 'spec.podCIDRs', 'spec.providerID')],
  PersistentVolume: [volumeFaults],
  PersistentVolumeClaim: [claimFaults],
  Pod: [podFaults],
  ResourceQuota: [scopeFaults],
  Secret: ['type', dataFaults],
  Service: [serviceFaults],
  'CustomResourceDefinition.apiextensions.k8s.io': ['spec.scope', 'spec.names.kind', keepsStoredVersions],
  'ControllerRevision.apps': ['data'],
  'DaemonSet.apps': ['spec.selector'],
  'Deployment.apps': ['spec.selector'],
  'ReplicaSet.apps': ['spec.selector'],
  'StatefulSet.apps': [statefulSetFaults],
  'Job.batch': [jobFaults],
  'ClusterTrustBundle.certificates.k8s.io': ['spec.signerName'],
  'EndpointSlice.discovery.k8s.io': ['addressType'],
  'IngressClass.networking.k8s.io': ['spec.controller'],
  'IPAddress.networking.k8s.io': ['spec.parentRef'],
  'ServiceCIDR.networking.k8s.io': [onceSet('spec.cidrs[0]', 'spec.cidrs[1]')],
  'RuntimeClass.node.k8s.io': ['handler'],
  'ClusterRoleBinding.rbac.authorization.k8s.io': ['roleRef'],
  'RoleBinding.rbac.authorization.k8s.io': ['roleRef'],
  'ResourceClaim.resource.k8s.io': ['spec'],
  'ResourceClaimTemplate.resource.k8s.io': ['spec'],
  'ResourceSlice.resource.k8s.io': ['spec.driver', 'spec.nodeName', 'spec.pool.name'],
  'PriorityClass.scheduling.k8s.io': ['value', 'preemptionPolicy'],
  'CSIDriver.storage.k8s.io': ['spec.attachRequired', 'spec.volumeLifecycleModes'],
  'CSIStorageCapacity.storage.k8s.io': ['nodeTopology', 'storageClassName'],
  'StorageClass.storage.k8s.io': ['provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode'],
  'VolumeAttachment.storage.k8s.io': ['spec'],
  'VolumeAttributesClass.storage.k8s.io': ['driverName', 'parameters'],
};

/** For one of Kubernetes' own kinds. `earlier` is the manifest that was applied before, or what a cluster holds. */
export function updateFaults(earlier: KubeObject, manifest: KubeObject, releases: Releases): Fault[] {
  const [rules, schema] = [RULES[typeKeyOf(manifest)], schemaOf(manifest, releases)];
  // Two versions of an API may keep one setting in different fields.
  if (!rules || !schema || (manifest.apiVersion !== earlier.apiVersion && rules.includes('spec'))) return [];
  const stored = asAdmitted({ ...earlier, apiVersion: manifest.apiVersion }, releases);
  const { metadata, ...rest } = applied(manifest, earlier, stored) as KubeObject;
  const updated = asAdmitted({ ...rest, metadata: { ...metadata, uid: earlier.metadata.uid } }, releases);
  const change = new ObjectChange(
    stored as never,
    updated as never,
    schema,
    releases,
    earlier.metadata.uid && earlier.status,
  );
  return rules.flatMap((rule) => (typeof rule === 'string' ? change.immutable(rule) : rule(change)));
}

const STRATEGY_FIELDS = new Map([
  ['Deployment.apps', 'strategy'],
  ['StatefulSet.apps', 'updateStrategy'],
]);

/** Server-side apply keeps the defaults of a rolling update, which do not go with another strategy. */
export function strategyFaults(earlier: KubeObject, manifest: KubeObject, releases: Releases): Fault[] {
  const field = STRATEGY_FIELDS.get(typeKeyOf(manifest));
  const type = field && valueAt(manifest.spec, field, 'type');
  if (!field || !type || type === 'RollingUpdate') return [];
  const isRolling = (object: unknown): unknown => valueAt(object, 'spec', field, 'rollingUpdate');
  // Beside an object of a cluster, the manifest comes with all that the server would keep.
  const keeps = isObserved(earlier)
    ? isRolling(manifest)
    : !isRolling(earlier) && isRolling(asAdmitted(earlier, releases));
  if (!keeps) return [];
  const reason = `type becomes ${shown(type)}, but server-side apply keeps the defaults of rollingUpdate, which do not go with it, unless an earlier change writes them all out.`;
  return [{ path: `spec.${field}.type`, reason }];
}

/** For a custom resource. The earlier one got its defaults from `earlierVersion`. */
export function customUpdateFaults(
  earlier: KubeObject,
  manifest: KubeObject,
  version: CustomVersion,
  earlierVersion = version,
): Fault[] {
  const stored = asValidated(asValidated(earlier, earlierVersion) as KubeObject, version);
  return transitionFaults(
    asValidated(applied(manifest, earlier, stored) as KubeObject, version),
    stored,
    version.schema,
  );
}
