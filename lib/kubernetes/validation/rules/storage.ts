// Claims, PersistentVolumes and their classes.
import type * as k8s from '@kubernetes/client-node';
import { type Relation, type RuleTable, rulesFor, type StructAt } from '../type-rules.ts';
import {
  between,
  demandedIf,
  dnsSubdomain,
  forbiddenIf,
  neededIf,
  oneOf,
  orEmpty,
  pathSegment,
  positiveQuantity,
  qualifiedName,
} from '../value-rules.ts';
import { SHARED_SOURCES } from './volumes.ts';
import { NEEDS_SPEC } from './workloads.ts';

const sharedAccess = (modes: string[] = []): Relation => [
  'accessModes',
  modes.includes('ReadWriteOncePod') &&
    new Set(modes).size > 1 &&
    'hold ReadWriteOncePod, which goes with no other mode',
];

const size = (path: string, storage: string | undefined, at: StructAt): Relation[] => [
  neededIf(true, path, storage, 'a volume'),
  demandedIf(true, path, storage, positiveQuantity(storage ?? '1', at)),
];

export const STORAGE_RULES: RuleTable = {
  'core.PersistentVolumeClaim': NEEDS_SPEC,
  'core.PersistentVolume': NEEDS_SPEC,
  'core.PersistentVolumeClaimSpec': rulesFor<k8s.V1PersistentVolumeClaimSpec>({
    required: ['accessModes'],
    values: { storageClassName: orEmpty(dnsSubdomain), volumeAttributesClassName: orEmpty(dnsSubdomain) },
    relations: ({ accessModes, resources, dataSourceRef: source }, at) => [
      sharedAccess(accessModes),
      ...size('resources.requests.storage', resources?.requests?.storage, at),

      neededIf(
        source?.kind && source.kind !== 'PersistentVolumeClaim',
        'dataSourceRef.apiGroup',
        source?.apiGroup,
        `the kind ${source?.kind}`,
      ),
    ],
  }),
  'core.TypedObjectReference': rulesFor<k8s.V1TypedObjectReference>({ required: ['kind', 'name'] }),
  'core.TypedLocalObjectReference': rulesFor<k8s.V1TypedLocalObjectReference>({
    // The server drops a claim's dataSource unless it is a claim or a snapshot.
    relations({ apiGroup, kind, name }, at) {
      const isBackend = at.parent?.type === 'networking.IngressBackend';
      const isKept =
        isBackend ||
        (kind === 'VolumeSnapshot' && apiGroup === 'snapshot.storage.k8s.io') ||
        (kind === 'PersistentVolumeClaim' && !apiGroup);
      return [
        neededIf(isKept, 'kind', kind, 'a reference'),
        neededIf(isKept, 'name', name, 'a reference'),
        demandedIf(isBackend && apiGroup !== undefined, 'apiGroup', apiGroup, dnsSubdomain(apiGroup ?? '')),
        demandedIf(isBackend, 'name', name, pathSegment(name ?? '', at)),
      ];
    },
  }),
  'core.PersistentVolumeSpec': rulesFor<k8s.V1PersistentVolumeSpec>({
    required: ['accessModes'],
    values: { storageClassName: dnsSubdomain },
    keys: { capacity: oneOf('storage') },
    exactlyOne: ['local', ...SHARED_SOURCES],
    relations: ({ accessModes, capacity, local, nodeAffinity }, at) => [
      sharedAccess(accessModes),
      ...(Object.keys(capacity ?? {}).some((name) => name !== 'storage')
        ? []
        : size('capacity.storage', capacity?.storage, at)),
      neededIf(local, 'nodeAffinity', nodeAffinity, 'a local volume'),
    ],
  }),
  'core.VolumeNodeAffinity': rulesFor<k8s.V1VolumeNodeAffinity>({ required: ['required'] }),
  'core.NodeSelector': rulesFor<k8s.V1NodeSelector>({ required: ['nodeSelectorTerms'] }),
  'core.NodeSelectorRequirement': rulesFor<k8s.V1NodeSelectorRequirement>({
    required: ['operator'],
    relations: ({ operator = '', values }) => [
      neededIf(/^(In|NotIn|Gt|Lt)$/.test(operator), 'values', values, `the operator ${operator}`),
      forbiddenIf(/^(Exists|DoesNotExist)$/.test(operator), 'values', values, `the operator ${operator}`),
    ],
  }),
  'storage.StorageClass': rulesFor<k8s.V1StorageClass>({
    required: ['provisioner'],
    values: {
      provisioner: (name) => qualifiedName(name.toLowerCase()),
      reclaimPolicy: orEmpty(oneOf('Delete', 'Retain')),
    },
  }),
  'core.TopologySelectorTerm': rulesFor<k8s.V1TopologySelectorTerm>({ unique: { matchLabelExpressions: ['key'] } }),
  'storage.TokenRequest': rulesFor<k8s.StorageV1TokenRequest>({ values: { expirationSeconds: between(600, 2 ** 32) } }),
  'core.TopologySelectorLabelRequirement': rulesFor<k8s.V1TopologySelectorLabelRequirement>({
    required: ['values'],
    unique: { values: [] },
  }),
  'storage.CSIDriverSpec': rulesFor<k8s.V1CSIDriverSpec>({
    unique: { tokenRequests: ['audience'] },
    values: {
      fsGroupPolicy: oneOf('None', 'File', 'ReadWriteOnceWithFSType'),
      volumeLifecycleModes: oneOf('Persistent', 'Ephemeral'),
    },
  }),
};
