// A container, with its ports, variables, probes and mounts.
import type * as k8s from '@kubernetes/client-node';
import { parseQuantity } from '../../api/quantity.ts';
import { dataKeyFault } from '../data-faults.ts';
import { mustBeOneOf, shown } from '../faults.ts';
import {
  enclosing,
  type Relation,
  type RuleTable,
  rulesFor,
  type StructAt,
  type ValueRule,
  type WrittenValue,
} from '../type-rules.ts';
import {
  all,
  demandedIf,
  dnsLabel,
  dnsSubdomain,
  each,
  forbiddenIf,
  matching,
  noBackstep,
  notNegative,
  oneOf,
  portName,
  portNumber,
  portNumberOrName,
  positive,
  qualifiedName,
  relativePath,
  unknownName,
} from '../value-rules.ts';
import { podAround } from './pods.ts';

const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'] as const;

/** Since 1.32 nearly anything goes. */
const variableName: ValueRule<string> = (name, { releases }) =>
  releases.last >= 32
    ? !/^[ -<>-~]+$/.test(name) && 'may hold only printable ASCII characters other than "="'
    : !/^[-.A-Z_a-z][-.\w]*$/.test(name) &&
      'may hold only letters, digits, "_", "-" and ".", and must not start with a digit';

const METADATA_FIELDS = ['metadata.name', 'metadata.namespace', 'metadata.uid'];
const VARIABLE_FIELDS = [
  ...METADATA_FIELDS,
  'spec.nodeName',
  'spec.serviceAccountName',
  'status.hostIP',
  'status.hostIPs',
  'status.podIP',
  'status.podIPs',
];
const FILE_FIELDS = [...METADATA_FIELDS, 'metadata.labels', 'metadata.annotations'];

const downwardField: ValueRule<string> = (path, { parent }) => {
  const [, key] = /^metadata\.(?:labels|annotations)\['(.*)'\]$/.exec(path) ?? [];
  if (key !== undefined) {
    const fault = qualifiedName(path.startsWith('metadata.labels') ? key : key.toLowerCase());
    return fault && `its key ${fault}`;
  }
  const allowed = parent?.type === 'core.EnvVarSource' ? VARIABLE_FIELDS : FILE_FIELDS;
  // An old name of spec.nodeName.
  const isKnown = allowed.includes(path === 'spec.host' ? 'spec.nodeName' : path);
  return !isKnown && mustBeOneOf(path, [...allowed, "metadata.labels['KEY']", "metadata.annotations['KEY']"]);
};

function divisorFault(resource: string, divisor: string | undefined): string | false {
  const units = resource.endsWith('.cpu') ? ['m', ''] : ['', ...'kMGTPE', ...[...'KMGTPE'].map((unit) => `${unit}i`)];
  const amount = parseQuantity(divisor);
  return (
    Boolean(amount) &&
    !units.some((unit) => parseQuantity(`1${unit}`) === amount) &&
    `must be one unit, such as ${resource.endsWith('.cpu') ? '1m' : '1Mi'}`
  );
}

const keySelector = rulesFor<k8s.V1SecretKeySelector>({
  required: ['name', 'key'],
  values: { name: dnsSubdomain, key: dataKeyFault },
});
const wholeSource = rulesFor<k8s.V1SecretEnvSource>({
  required: ['name'],
  values: { name: (name) => dnsSubdomain(name.replace(/(?<=.)-$/, 'x')) },
});

/** The names that a mount may refer to. A StatefulSet adds a volume for each of its claim templates. */
function volumeNames(at: StructAt): (string | undefined)[] {
  const claims = enclosing<k8s.V1StatefulSetSpec>(at, 'apps.StatefulSetSpec')?.volumeClaimTemplates ?? [];
  return [...(podAround(at).volumes ?? []), ...claims.map(({ metadata }) => metadata)].map((each) => each?.name);
}

const mountedVolume: ValueRule<string> = (name, at) => unknownName(name, volumeNames(at), 'volume');

function roleRelations(container: WrittenValue<k8s.V1Container>, at: StructAt): Relation[] {
  const { restartPolicy } = container;
  const isInit = at.steps.at(-2) === 'initContainers';
  // Before 1.35, a restart policy only made an init container a sidecar.
  const policies = at.releases.last >= 35 ? ['Always', 'OnFailure', 'Never'] : isInit ? ['Always'] : [];
  const runsOnce =
    isInit && (restartPolicy === undefined || (restartPolicy !== 'Always' && policies.includes(restartPolicy)));
  return [
    // 1.34 drops what earlier releases refused.
    forbiddenIf(
      !isInit && at.releases.last < 34,
      'restartPolicy',
      restartPolicy,
      'a container that is no init container before Kubernetes 1.35',
    ),
    demandedIf(
      restartPolicy !== undefined && policies.length > 0 && !policies.includes(restartPolicy),
      'restartPolicy',
      restartPolicy,
      mustBeOneOf(restartPolicy, policies),
    ),
    ...[...PROBES, 'lifecycle' as const].map((name) =>
      forbiddenIf(runsOnce, name, container[name], 'an init container without restartPolicy: Always'),
    ),
  ];
}

export const CONTAINER_RULES: RuleTable = {
  'core.Container': rulesFor<k8s.V1Container>({
    required: ['name', 'image'],
    values: { name: dnsLabel },
    unique: {
      ports: ['name'],
      volumeMounts: ['mountPath'],
      volumeDevices: ['devicePath'],
      resizePolicy: ['resourceName'],
    },
    relations: roleRelations,
  }),
  'core.ContainerPort': rulesFor<k8s.V1ContainerPort>({
    required: ['containerPort'],
    values: { name: portName, ...each(portNumber, 'containerPort', 'hostPort') },
    relations: ({ hostPort, containerPort }, at) => [
      demandedIf(
        podAround(at).hostNetwork &&
          at.steps.at(-4) === 'containers' &&
          hostPort &&
          containerPort &&
          hostPort !== containerPort,
        'hostPort',
        hostPort,
        `must equal the containerPort, ${containerPort}, in a pod with hostNetwork`,
      ),
    ],
  }),
  'core.ContainerResizePolicy': rulesFor<k8s.V1ContainerResizePolicy>({
    required: ['resourceName', 'restartPolicy'],
    values: { resourceName: oneOf('cpu', 'memory'), restartPolicy: oneOf('NotRequired', 'RestartContainer') },
    relations: ({ restartPolicy }, at) => [
      demandedIf(
        restartPolicy === 'RestartContainer' && podAround(at).restartPolicy === 'Never',
        'restartPolicy',
        restartPolicy,
        'must be NotRequired in a pod that never restarts',
      ),
    ],
  }),
  'core.EnvVar': rulesFor<k8s.V1EnvVar>({
    required: ['name'],
    values: { name: variableName },
    atMostOne: ['value', 'valueFrom'],
  }),
  'core.EnvVarSource': rulesFor<k8s.V1EnvVarSource>({
    exactlyOne: ['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef'],
  }),
  'core.EnvFromSource': rulesFor<k8s.V1EnvFromSource>({
    values: { prefix: variableName },
    exactlyOne: ['configMapRef', 'secretRef'],
  }),
  'core.ConfigMapKeySelector': keySelector,
  'core.SecretKeySelector': keySelector,
  'core.ConfigMapEnvSource': wholeSource,
  'core.SecretEnvSource': wholeSource,
  'core.ObjectFieldSelector': rulesFor<k8s.V1ObjectFieldSelector>({
    required: ['fieldPath'],
    values: { apiVersion: oneOf('v1'), fieldPath: downwardField },
  }),
  'core.ResourceFieldSelector': rulesFor<k8s.V1ResourceFieldSelector>({
    required: ['resource'],
    values: {
      resource: matching(
        /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$/,
        'must be such as limits.cpu, requests.memory or limits.ephemeral-storage',
      ),
    },
    relations: ({ containerName, resource = '', divisor }, { parent }) => [
      demandedIf(divisor, 'divisor', divisor, divisorFault(resource, divisor)),
      [
        'containerName',
        parent?.type === 'core.DownwardAPIVolumeFile' && !containerName && 'is missing, but a volume needs it',
      ],
    ],
  }),
  'core.Probe': rulesFor<k8s.V1Probe>({
    exactlyOne: ['exec', 'httpGet', 'tcpSocket', 'grpc'],
    values: {
      ...each(notNegative, 'initialDelaySeconds', 'timeoutSeconds', 'periodSeconds', 'failureThreshold'),
      successThreshold: all(
        notNegative,
        (count, { steps }) =>
          count !== 1 && steps.at(-1) !== 'readinessProbe' && 'must be 1 in a liveness or startup probe',
      ),
      terminationGracePeriodSeconds: all(
        positive,
        (_, { steps }) => steps.at(-1) === 'readinessProbe' && 'must not be set in a readiness probe',
      ),
    },
  }),
  'core.LifecycleHandler': rulesFor<k8s.V1LifecycleHandler>({ exactlyOne: ['exec', 'httpGet', 'tcpSocket', 'sleep'] }),
  'core.ExecAction': rulesFor<k8s.V1ExecAction>({ required: ['command'] }),
  'core.HTTPGetAction': rulesFor<k8s.V1HTTPGetAction>({ required: ['port'], values: { port: portNumberOrName } }),
  'core.TCPSocketAction': rulesFor<k8s.V1TCPSocketAction>({ required: ['port'], values: { port: portNumberOrName } }),
  'core.GRPCAction': rulesFor<k8s.V1GRPCAction>({ required: ['port'], values: { port: portNumber } }),
  'core.HTTPHeader': rulesFor<k8s.V1HTTPHeader>({
    required: ['name'],
    values: { name: matching(/^[-A-Za-z0-9]+$/, 'may hold only letters, digits and "-"') },
  }),
  'core.VolumeMount': rulesFor<k8s.V1VolumeMount>({
    required: ['name', 'mountPath'],
    values: {
      name: mountedVolume,
      ...each(relativePath, 'subPath', 'subPathExpr'),
      recursiveReadOnly: oneOf('Disabled', 'IfPossible', 'Enabled'),
    },
    atMostOne: ['subPath', 'subPathExpr'],
    relations({ mountPropagation, recursiveReadOnly, readOnly }, at) {
      const isPrivileged = enclosing<k8s.V1Container>(at, 'core.Container')?.securityContext?.privileged;
      const isRecursive = recursiveReadOnly === 'Enabled' || recursiveReadOnly === 'IfPossible';
      return [
        [
          'mountPropagation',
          mountPropagation === 'Bidirectional' &&
            !isPrivileged &&
            'is "Bidirectional", which needs a privileged container',
        ],
        ['recursiveReadOnly', isRecursive && !readOnly && `is ${shown(recursiveReadOnly)}, which needs readOnly: true`],
      ];
    },
  }),
  'core.VolumeDevice': rulesFor<k8s.V1VolumeDevice>({
    required: ['name', 'devicePath'],
    values: { name: mountedVolume, devicePath: noBackstep },
  }),
};
