// What an update may not do to a claim, a volume, or the data of a ConfigMap or Secret.
import type * as k8s from '@kubernetes/client-node';
import { valueAt } from '../../../support/field-path.ts';
import type { Fault } from '../faults.ts';
import { exceeds } from '../value-rules.ts';
import type { ObjectChange } from './change.ts';

const SIZE = 'spec.resources.requests.storage';

/** Whether a claim may grow is up to its StorageClass, which the server asks. */
function sizeFaults(change: ObjectChange<k8s.V1PersistentVolumeClaim>): Fault[] {
  const { status } = change;
  if (valueAt(status, 'phase') === 'Pending')
    return [SIZE, 'spec.volumeAttributesClassName'].flatMap((path) =>
      change.immutable(path, undefined, 'only a bound claim may change that'),
    );
  const [old, now] = [change.old, change.now].map(({ spec }) => spec?.resources?.requests?.storage);
  // A request that could not be met may be taken back, as long as it stays above what the claim has.
  const isRetreat = exceeds(now, valueAt(status, 'capacity', 'storage') as string | undefined);
  return exceeds(old, now) && !isRetreat ? [change.fault(SIZE, 'a claim cannot shrink')] : [];
}

export const claimFaults = (change: ObjectChange<k8s.V1PersistentVolumeClaim>): Fault[] => [
  ...['accessModes', 'selector', 'volumeMode', 'resources.limits'].flatMap((field) =>
    change.immutable(`spec.${field}`),
  ),
  ...change.immutableOnceSet('spec.volumeName'),
  ...change.immutableOnceSet('spec.storageClassName'),
  // The server fills each of the two from the other.
  ...([change.immutable('spec.dataSource'), change.immutable('spec.dataSourceRef')].find(({ length }) => length > 0) ??
    []),
  ...sizeFaults(change),
];

const BESIDE_SOURCE =
  /^spec\.(capacity|accessModes|claimRef|persistentVolumeReclaimPolicy|storageClassName|mountOptions|volumeAttributesClassName|nodeAffinity|csi\.controllerExpandSecretRef)$/;

export const volumeFaults = (change: ObjectChange<k8s.V1PersistentVolume>): Fault[] => [
  ...change.immutable('spec', BESIDE_SOURCE, "a volume's source and mode cannot be updated"),
  ...change.immutableOnceSet('spec.nodeAffinity'),
  ...change.immutableOnceSet('spec.csi.controllerExpandSecretRef'),
];

export const dataFaults = (change: ObjectChange<k8s.V1ConfigMap>): Fault[] =>
  change.old.immutable
    ? ['immutable', 'data', 'binaryData'].flatMap((field) =>
        change.immutable(field, undefined, 'the object is marked immutable'),
      )
    : [];
