// Names and the rest of an object's metadata. Labels, annotation keys and selectors are those of labels-syntax.
import type * as k8s from '@kubernetes/client-node';
import { sumOf } from '../../../support/collections.ts';
import { type RuleTable, rulesFor, type ValueRule } from '../type-rules.ts';
import {
  all,
  atMostCharacters,
  demandedIf,
  dnsLabel,
  dnsSubdomain,
  notNegative,
  oneOf,
  pathSegment,
  positive,
  qualifiedName,
  serviceName,
} from '../value-rules.ts';

const anyName: ValueRule<string> = () => undefined;

/** By the object's type, where its name is no DNS subdomain. */
const NAMES: Record<string, ValueRule<string>> = {
  'core.Namespace': dnsLabel,
  'core.Service': serviceName,
  'apps.StatefulSet': dnsLabel,
  // The name becomes the value of a label, and a CronJob's that of its Jobs with a suffix.
  'batch.Job': all(
    dnsSubdomain,
    (name, at) => !(at.parent?.value as k8s.V1Job).spec?.manualSelector && atMostCharacters(63)(name, at),
  ),
  'batch.CronJob': all(dnsSubdomain, atMostCharacters(52)),
  'rbac.Role': pathSegment,
  'rbac.RoleBinding': pathSegment,
  'rbac.ClusterRole': pathSegment,
  'rbac.ClusterRoleBinding': pathSegment,
  'policy.PodDisruptionBudget': pathSegment,
  'core.Event': pathSegment,
  'apiregistration.APIService': pathSegment,
  'certificates.CertificateSigningRequest': pathSegment,
  'certificates.ClusterTrustBundle': pathSegment,
  'coordination.LeaseCandidate': pathSegment,
  'networking.IPAddress': pathSegment,
  'storage.CSIDriver': pathSegment,
  'apiserverinternal.StorageVersion': anyName,
};

const MOST_ANNOTATION_BYTES = 256 * 1024;
const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];

const finalizer = all(
  qualifiedName,
  (name: string) =>
    !name.includes('/') && !STANDARD_FINALIZERS.includes(name) && 'needs a domain, as in example.com/cleanup',
);

const POD_SECURITY_LABEL = /^pod-security\.kubernetes\.io\/(?:(enforce|audit|warn)(-version)?$)?/;

/** Pod Security Admission refuses a Namespace whose labels it cannot read. */
const podSecurityLabel = (key: string): ValueRule<string> => {
  const [isOwn, mode, isVersion] = POD_SECURITY_LABEL.exec(key) ?? [];
  if (!isOwn || !mode) return () => undefined;
  if (!isVersion) return oneOf('privileged', 'baseline', 'restricted');
  return (version) => !/^(latest|v1\.(0|[1-9]\d*))$/.test(version) && 'must be "latest" or a release such as v1.34';
};

export const METADATA_RULES: RuleTable = {
  'meta.ObjectMeta': rulesFor<k8s.V1ObjectMeta>({
    relations({ name, generateName, namespace, annotations = {}, finalizers = [], ownerReferences = [] }, at) {
      const bytes = sumOf(Object.entries(annotations).flat(), (text) => Buffer.byteLength(text));
      // The metadata of a template has no name, and the server looks only at its labels and annotations.
      const isObject = at.steps.length === 1;
      const nameRule = NAMES[at.parent?.type ?? ''] ?? dnsSubdomain;
      // A snapshot names an object by its generateName, to which the server appends five characters.
      const [field, text = ''] = name === generateName ? ['generateName', `${name?.slice(0, 47)}x`] : ['name', name];
      const isCore = at.parent?.type.startsWith('core.');
      return [
        [
          'annotations',
          bytes > MOST_ANNOTATION_BYTES && `hold ${bytes} bytes, and at most ${MOST_ANNOTATION_BYTES} are allowed`,
        ],
        demandedIf(isObject && name, field, name, nameRule(text, at)),
        demandedIf(isObject && namespace, 'namespace', namespace, dnsLabel(namespace ?? '')),
        ...finalizers.map((each, index) =>
          demandedIf(isObject, `finalizers[${index}]`, each, (isCore ? finalizer : qualifiedName)(each, at)),
        ),
        [
          'ownerReferences',
          isObject &&
            new Set(ownerReferences.filter(({ controller }) => controller).map(({ uid }) => uid)).size > 1 &&
            'name more than one controller',
        ],
      ];
    },
    unjudged: ['managedFields'],
  }),
  'meta.OwnerReference': rulesFor<k8s.V1OwnerReference>({
    relations: (reference, { steps }) =>
      (['apiVersion', 'kind', 'name', 'uid'] as const).map((name) => [
        name,
        steps.length === 3 && !reference[name] && 'is missing, but an owner reference needs it',
      ]),
  }),
  'core.Namespace': rulesFor<k8s.V1Namespace>({
    relations: ({ metadata }, at) =>
      Object.entries(metadata?.labels ?? {}).map(([key, value]) =>
        demandedIf(true, `metadata.labels[${JSON.stringify(key)}]`, value, podSecurityLabel(key)(value, at)),
      ),
  }),
  'core.NamespaceSpec': rulesFor<k8s.V1NamespaceSpec>({ values: { finalizers: finalizer } }),
  'core.Secret': rulesFor<k8s.V1Secret>({
    relations: ({ type, metadata }) => [
      [
        'metadata.annotations',
        type === 'kubernetes.io/service-account-token' &&
          !metadata?.annotations?.['kubernetes.io/service-account.name'] &&
          `lack kubernetes.io/service-account.name, which the type ${type} needs`,
      ],
    ],
  }),
  'coordination.LeaseSpec': rulesFor<k8s.V1LeaseSpec>({
    values: {
      leaseDurationSeconds: positive,
      leaseTransitions: notNegative,
    },
  }),
};
