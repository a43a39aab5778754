// A pod's spec. Tolerations, the node selector and node affinity are those of the placement suite.
import type * as k8s from '@kubernetes/client-node';
import { isStandIn, shown } from '../faults.ts';
import {
  enclosing,
  type Relation,
  type RuleTable,
  rulesFor,
  type StructAt,
  type TypeRules,
  type WrittenValue,
} from '../type-rules.ts';
import {
  all,
  atMostCharacters,
  between,
  demandedIf,
  dnsLabel,
  dnsSubdomain,
  each,
  forbiddenIf,
  ipAddress,
  matching,
  neededIf,
  notNegative,
  oneOf,
  positive,
  qualifiedName,
  relativePath,
  repeated,
  unknownName,
} from '../value-rules.ts';

type PodSpec = WrittenValue<k8s.V1PodSpec>;

export const podAround = (at: StructAt): PodSpec => enclosing<k8s.V1PodSpec>(at, 'core.PodSpec') ?? {};

const userOrGroup = between(0, 2 ** 31 - 1);
const APP_ARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';

const containersOf = (spec: PodSpec): { container: WrittenValue<k8s.V1Container>; path: string }[] =>
  (['containers', 'initContainers'] as const).flatMap(
    (list) => spec[list]?.map((container, index) => ({ container, path: `${list}[${index}]` })) ?? [],
  );

function containerClashes(spec: PodSpec): Relation[] {
  const twins = repeated(containersOf(spec), ({ container }) => container.name);
  const ports = (spec.containers ?? []).flatMap((container, index) =>
    twins.some((twin) => twin.container === container)
      ? []
      : (container.ports ?? []).map((port, at) => ({ ...port, path: `containers[${index}].ports[${at}].hostPort` })),
  );
  return [
    ...twins.map(({ container, path }): Relation => [
      `${path}.name`,
      `is ${shown(container.name)}, which another container has too`,
    ]),
    ...repeated(
      ports,
      ({ hostPort, hostIP = '', protocol }) => hostPort && `${hostIP}/${protocol || 'TCP'}/${hostPort}`,
    ).map(({ path, hostPort }): Relation => [path, `is ${hostPort}, which the pod takes twice`]),
  ];
}

function hostProcessRelations(spec: PodSpec): Relation[] {
  const inherited = spec.securityContext?.windowsOptions?.hostProcess;
  const settings = containersOf(spec).map(({ container, path }) => ({
    path: `${path}.securityContext.windowsOptions.hostProcess`,
    isOn: container.securityContext?.windowsOptions?.hostProcess ?? inherited,
  }));
  if (!settings.some(({ isOn }) => isOn)) return [];
  return [
    demandedIf(
      !spec.hostNetwork,
      'hostNetwork',
      spec.hostNetwork,
      'must be true in a pod with host process containers',
    ),
    ...settings.map(({ path, isOn }) =>
      demandedIf(!isOn, path, isOn, 'must be true for all containers of a pod or for none'),
    ),
  ];
}

const LINUX_ONLY = [
  'appArmorProfile',
  'seLinuxOptions',
  'seccompProfile',
  'runAsUser',
  'runAsGroup',
  'fsGroup',
  'fsGroupChangePolicy',
  'sysctls',
  'supplementalGroups',
  'capabilities',
  'readOnlyRootFilesystem',
  'privileged',
  'allowPrivilegeEscalation',
  'procMount',
];

/** The settings of a security context that the pod's operating system does not have. */
function foreignSettings(at: StructAt): Relation[] {
  const os = podAround(at).os?.name;
  const foreign = os === 'windows' ? LINUX_ONLY : os === 'linux' ? ['windowsOptions'] : [];
  return foreign.map((name) => forbiddenIf(true, name, at.value[name], `the operating system ${os}`));
}

const profile = (nameRule: typeof relativePath): TypeRules =>
  rulesFor<k8s.V1SeccompProfile>({
    required: ['type'],
    values: { localhostProfile: nameRule },
    relations: ({ type, localhostProfile }) => [
      [
        'localhostProfile',
        type === 'Localhost' && localhostProfile === undefined && 'is missing, but the type Localhost needs it',
      ],
      forbiddenIf(
        type === 'RuntimeDefault' || type === 'Unconfined',
        'localhostProfile',
        localhostProfile,
        `the type ${type}`,
      ),
    ],
  });

/** AppArmor annotations name containers, so they are judged where the metadata and the spec meet. */
export function annotationRelations({ metadata, spec = {} }: WrittenValue<k8s.V1PodTemplateSpec>): Relation[] {
  return Object.entries(metadata?.annotations ?? {}).flatMap(([key, value]): Relation[] => {
    if (!key.startsWith(APP_ARMOR_ANNOTATION) || isStandIn(key)) return [];
    const path = `metadata.annotations[${JSON.stringify(key)}]`;
    const names = containersOf(spec).map(({ container }) => container.name);
    const stray = names.length > 0 && unknownName(key.slice(APP_ARMOR_ANNOTATION.length), names, 'container');
    return [
      [path, stray && `is set, but ${stray}`],
      demandedIf(
        !/^(|runtime\/default|unconfined|localhost\/.*)$/.test(value),
        path,
        value,
        'must be runtime/default, unconfined or localhost/NAME',
      ),
    ];
  });
}

export const POD_RULES: RuleTable = {
  'core.Pod': rulesFor<k8s.V1Pod>({ required: ['spec'], relations: annotationRelations }),
  'core.PodTemplate': rulesFor<k8s.V1PodTemplate>({ required: ['template'] }),
  'core.PodTemplateSpec': rulesFor<k8s.V1PodTemplateSpec>({ required: ['spec'], relations: annotationRelations }),
  'core.PodSpec': rulesFor<k8s.V1PodSpec>({
    required: ['containers'],
    values: {
      ...each(dnsSubdomain, 'serviceAccountName', 'nodeName', 'priorityClassName', 'runtimeClassName'),
      ...each(dnsLabel, 'hostname', 'subdomain'),
      serviceAccount: (name, { value }) => !value.serviceAccountName && dnsSubdomain(name),
      activeDeadlineSeconds: between(1, 2 ** 31 - 1),
    },
    unique: {
      volumes: ['name'],
      schedulingGates: ['name'],
      resourceClaims: ['name'],
      topologySpreadConstraints: ['topologyKey', 'whenUnsatisfiable'],
    },
    relations: (spec, { parent }) => [
      ...containerClashes(spec),
      ...hostProcessRelations(spec),
      forbiddenIf(
        parent?.type === 'core.Pod' && spec.schedulingGates?.length,
        'nodeName',
        spec.nodeName,
        'schedulingGates',
      ),
      forbiddenIf(true, 'ephemeralContainers', spec.ephemeralContainers, 'a new pod'),
      neededIf(spec.dnsPolicy === 'None', 'dnsConfig.nameservers', spec.dnsConfig?.nameservers, 'the dnsPolicy None'),
      forbiddenIf(spec.hostPID, 'shareProcessNamespace', spec.shareProcessNamespace || undefined, 'hostPID'),
      ...(['hostPID', 'hostIPC', 'hostNetwork'] as const).map((name) =>
        forbiddenIf(spec.hostUsers === false && spec[name], name, true, 'hostUsers: false'),
      ),
    ],
    unjudged: ['tolerations', 'ephemeralContainers'],
  }),
  'core.Affinity': rulesFor<k8s.V1Affinity>({ unjudged: ['nodeAffinity'] }),
  'core.PodOS': rulesFor<k8s.V1PodOS>({ required: ['name'], values: { name: oneOf('linux', 'windows') } }),
  'core.PodSecurityContext': rulesFor<k8s.V1PodSecurityContext>({
    values: {
      ...each(userOrGroup, 'runAsUser', 'runAsGroup', 'fsGroup', 'supplementalGroups'),
      seLinuxChangePolicy: oneOf('Recursive', 'MountOption'),
    },
    unique: { sysctls: ['name'] },
    relations: (_, at) => foreignSettings(at),
  }),
  'core.SecurityContext': rulesFor<k8s.V1SecurityContext>({
    values: each(userOrGroup, 'runAsUser', 'runAsGroup'),
    relations: ({ allowPrivilegeEscalation, privileged, capabilities, procMount }, at) => [
      ...foreignSettings(at),
      [
        'allowPrivilegeEscalation',
        allowPrivilegeEscalation === false &&
          (privileged || capabilities?.add?.includes('CAP_SYS_ADMIN')) &&
          `is false, but ${privileged ? 'privileged' : 'CAP_SYS_ADMIN'} always allows escalation`,
      ],
      [
        'procMount',
        procMount === 'Unmasked' &&
          at.releases.first >= 33 &&
          podAround(at).hostUsers !== false &&
          'is "Unmasked", which needs hostUsers: false',
      ],
    ],
  }),
  'core.SeccompProfile': profile(relativePath),
  'core.AppArmorProfile': profile(matching(/^\S(.*\S)?$/, 'must be a name without blanks around it')),
  'core.Sysctl': rulesFor<k8s.V1Sysctl>({
    required: ['name'],
    values: {
      name: all(
        atMostCharacters(253),
        (name) =>
          !name.split(/[./]/).every((part) => /^[a-z0-9]([-\w]*[a-z0-9])?$/.test(part) && !/[A-Z]/.test(part)) &&
          'must be the name of a sysctl, such as net.core.somaxconn',
        (name, at) =>
          podAround(at).hostNetwork &&
          /^net[./]/.test(name) &&
          'must not be a network setting in a pod with hostNetwork',
      ),
    },
  }),
  'core.PodDNSConfig': rulesFor<k8s.V1PodDNSConfig>({
    values: {
      nameservers: ipAddress,
      searches: (name) => name !== '.' && dnsSubdomain(name.replace(/\.$/, '').replaceAll('_', 'x')),
    },
    relations: ({ nameservers = [], searches = [] }) => [
      ['nameservers', nameservers.length > 3 && `has ${nameservers.length} entries, and at most 3 are allowed`],
      ['searches', searches.length > 32 && `has ${searches.length} entries, and at most 32 are allowed`],
    ],
  }),
  'core.PodDNSConfigOption': rulesFor<k8s.V1PodDNSConfigOption>({ required: ['name'] }),
  'core.HostAlias': rulesFor<k8s.V1HostAlias>({ required: ['ip'], values: { ip: ipAddress, hostnames: dnsSubdomain } }),
  'core.PodReadinessGate': rulesFor<k8s.V1PodReadinessGate>({
    required: ['conditionType'],
    values: { conditionType: qualifiedName },
  }),
  'core.PodSchedulingGate': rulesFor<k8s.V1PodSchedulingGate>({ required: ['name'], values: { name: qualifiedName } }),
  'core.PodResourceClaim': rulesFor<k8s.V1PodResourceClaim & { source?: object }>({
    required: ['name'],
    values: { name: dnsLabel, ...each(dnsSubdomain, 'resourceClaimName', 'resourceClaimTemplateName') },
    exactlyOne: ['resourceClaimName', 'resourceClaimTemplateName', 'source'],
  }),
  'core.TopologySpreadConstraint': rulesFor<k8s.V1TopologySpreadConstraint>({
    required: ['maxSkew', 'whenUnsatisfiable'],
    values: each(positive, 'maxSkew', 'minDomains'),
    relations: ({ minDomains, whenUnsatisfiable, matchLabelKeys, labelSelector }) => [
      forbiddenIf(whenUnsatisfiable === 'ScheduleAnyway', 'minDomains', minDomains, 'ScheduleAnyway'),
      neededIf(matchLabelKeys?.length, 'labelSelector', labelSelector, 'matchLabelKeys'),
    ],
  }),
  'core.PodAffinityTerm': rulesFor<k8s.V1PodAffinityTerm>({
    values: { namespaces: dnsLabel },
    relations: ({ matchLabelKeys, mismatchLabelKeys, labelSelector }) => [
      neededIf(
        matchLabelKeys?.length || mismatchLabelKeys?.length,
        'labelSelector',
        labelSelector,
        'a list of label keys',
      ),
    ],
  }),
  'core.WeightedPodAffinityTerm': rulesFor<k8s.V1WeightedPodAffinityTerm>({
    required: ['weight'],
    values: { weight: between(1, 100) },
  }),
  'core.SleepAction': rulesFor<k8s.V1SleepAction>({
    values: { seconds: notNegative },
    relations({ seconds = 0 }, at) {
      const { terminationGracePeriodSeconds: grace = 30 } = podAround(at);
      return [
        demandedIf(
          seconds > grace && seconds > 0,
          'seconds',
          seconds,
          `must be at most the pod's terminationGracePeriodSeconds, ${grace}`,
        ),
      ];
    },
  }),
};
