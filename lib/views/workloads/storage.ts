// The persistent volume claims of the workloads under test, followed to their volumes and classes.
import type {
  V1PersistentVolume,
  V1PersistentVolumeClaimSpec,
  V1StatefulSetSpec,
  V1StorageClass,
} from '@kubernetes/client-node';
import { PERSISTENT_VOLUME, PERSISTENT_VOLUME_CLAIM, STATEFUL_SET, STORAGE_CLASS } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved, type Stored } from '../../kubernetes/api/objects.ts';
import type { Place } from '../place.ts';
import { environment, type Lookup, lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { type Workload, workloads } from './workloads.ts';

type StorageClass = Stored<V1StorageClass>;

export interface Claim {
  /** Where the workload asks for it. */
  place: Place;
  /** The PersistentVolumeClaim's name, or the template's while no pod has made one. */
  name: string;
  /** Set if the cluster has no such claim, or has bound no volume to it. */
  lacks?: 'claim' | 'volume';
  volume?: Stored<V1PersistentVolume>;
  storageClass?: StorageClass;
  /** What could not be seen: its volume if it names one, else its class. */
  unseen?: string;
}

/** One place where a workload asks for storage: a claim's name, or a template from which each pod gets its own claim. */
interface StorageRequest {
  place: Place;
  name: string;
  template?: V1PersistentVolumeClaimSpec;
  claimNames: string[];
}

function requestsOf(workload: Workload): StorageRequest[] {
  const { object, spec, pods } = workload;
  const templates =
    (isA(object, STATEFUL_SET) && (object.spec as V1StatefulSetSpec | undefined)?.volumeClaimTemplates) || [];
  const perReplica = templates.map(({ metadata: { name = '' } = {}, spec: template = {} }, index): StorageRequest => ({
    place: { ...workload.atController(`volumeClaimTemplates[${index}]`), key: name },
    name,
    template,
    claimNames: pods.map((pod) => `${name}-${pod.metadata.name}`),
  }));
  const mounted = (spec.volumes ?? []).flatMap(
    ({ name, persistentVolumeClaim, ephemeral }, index): StorageRequest[] => {
      // A StatefulSet's claim template replaces a volume of the same name.
      if (perReplica.some((request) => request.name === name)) return [];
      const place = { ...workload.at(`spec.volumes[${index}]`), key: name };
      if (persistentVolumeClaim) return [{ place, name, claimNames: [persistentVolumeClaim.claimName] }];
      if (!ephemeral) return [];
      const claimNames = pods.filter(isObserved).map((pod) => `${pod.metadata.name}-${name}`);
      return [{ place, name, template: ephemeral.volumeClaimTemplate?.spec ?? {}, claimNames }];
    },
  );
  return [...mounted, ...perReplica];
}

/** Of several default classes, Kubernetes takes the newest. */
const defaultClassOf = (classes: StorageClass[]): StorageClass | undefined =>
  classes
    .filter(({ metadata }) => metadata.annotations?.['storageclass.kubernetes.io/is-default-class'] === 'true')
    .sort((a, b) => Date.parse(b.metadata.creationTimestamp ?? '') - Date.parse(a.metadata.creationTimestamp ?? ''))[0];

const whyAbsent = (among: Lookup<unknown>, what: string, namespace?: string): string =>
  among.unread(namespace) ?? `the input holds no ${what}`;

/** Where the input says nothing about storage, only workloads that were seen claiming some are listed. */
export const claimsByWorkload: View<Map<Workload, Claim[]>> = defineView({
  uses: {
    workloads,
    environment,
    claims: lookup(PERSISTENT_VOLUME_CLAIM, { optional: true }),
    volumes: lookup(PERSISTENT_VOLUME, { optional: true }),
    classes: lookup(STORAGE_CLASS, { optional: true }),
  },
  compute({ workloads, environment, claims, volumes, classes }) {
    const defaultClass = defaultClassOf(classes.all);

    function backing({ volumeName, storageClassName }: V1PersistentVolumeClaimSpec = {}): Partial<Claim> {
      const volume = volumeName ? volumes.named(volumeName) : undefined;
      const className = volume ? (volume.spec?.storageClassName ?? storageClassName ?? '') : storageClassName;
      const storageClass = className === undefined ? defaultClass : classes.named(className);
      if (volumeName)
        return {
          volume,
          storageClass,
          unseen: volume ? undefined : whyAbsent(volumes, `PersistentVolume ${volumeName}`),
        };
      if (storageClass) return { storageClass };
      if (className === '') return { unseen: 'it names neither a StorageClass nor a PersistentVolume' };
      return { unseen: whyAbsent(classes, className ? `StorageClass ${className}` : 'default StorageClass') };
    }

    function follow({ object, namespace }: Workload, place: Place, name: string): Claim {
      const claim = claims.named(name, namespace);
      if (claim) {
        const lacks = isObserved(claim) && !claim.spec?.volumeName ? 'volume' : undefined;
        return { place, name, lacks, ...backing(claim.spec) };
      }
      const wasListed = environment.isCluster ? !claims.unread(namespace) : claims.all.length > 0;
      const lacks = wasListed && isObserved(object) ? 'claim' : undefined;
      return { place, name, lacks, unseen: whyAbsent(claims, `PersistentVolumeClaim ${name}`, namespace) };
    }

    const claimsOf = (workload: Workload): Claim[] =>
      requestsOf(workload).flatMap(({ place, name, template, claimNames }) =>
        claimNames.length === 0
          ? [{ place, name, ...backing(template) }]
          : claimNames.map((claimName) => follow(workload, place, claimName)),
      );

    const knowsStorage = [volumes, classes].some((kind) => kind.all.length > 0 || kind.unread());
    return new Map(
      workloads
        .map((workload) => [workload, claimsOf(workload)] as const)
        .filter(([{ object }, found]) => knowsStorage || (isObserved(object) && found.length > 0)),
    );
  },
});
