// The Pod Security Standards, as Pod Security Admission enforces them in each release with its default feature gates.
import type {
  V1Container,
  V1LifecycleHandler,
  V1PodSecurityContext,
  V1PodSpec,
  V1SecurityContext,
} from '@kubernetes/client-node';
import { fieldPath, joinPaths } from '../../support/field-path.ts';
import { listed, quoted } from '../../support/text.ts';
import type { Labels } from '../api/objects.ts';
import type { Releases } from '../api/releases.ts';

export type Level = 'baseline' | 'restricted';

export interface Violation {
  control: string;
  /** The field's path in the pod. */
  path: string;
  container?: string;
  /** Tells it from the control's other violations in the same container: a capability, a port, a volume's name. */
  key?: string;
  reason: string;
  /** The setting that the restricted level wants to see, where nothing in the pod stands against it. */
  remedy?: { path: string; value: unknown };
}

export interface SecuredPod {
  annotations?: Labels;
  spec: V1PodSpec;
  /** Of every role, each with its path in the pod. */
  containers: { spec: V1Container; path: string }[];
}

interface Mode {
  isRestricted: boolean;
  /** Since 1.25 a Windows pod is exempt from what only Linux has. */
  isWindows: boolean;
  /** Since 1.35 root in a user namespace is no root. */
  isInUserNamespace: boolean;
  /** A rule counts if the first of these has it, and an exception if the last one does. */
  releases: Releases;
}

/** Reports a field, by its path below the pod's spec or below the container. */
type Forbid = (
  control: string,
  field: string,
  actual: string,
  expected: string,
  key?: string,
  remedy?: Violation['remedy'],
) => void;

const DEFAULT_CAPABILITIES = [
  'AUDIT_WRITE',
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'KILL',
  'MKNOD',
  'NET_BIND_SERVICE',
  'SETFCAP',
  'SETGID',
  'SETPCAP',
  'SETUID',
  'SYS_CHROOT',
];
/** Each with the release that first allowed it. */
const SAFE_SYSCTLS = new Map([
  ['kernel.shm_rmid_forced', 0],
  ['net.ipv4.ip_local_port_range', 0],
  ['net.ipv4.ip_unprivileged_port_start', 0],
  ['net.ipv4.ping_group_range', 0],
  ['net.ipv4.tcp_syncookies', 0],
  ['net.ipv4.ip_local_reserved_ports', 27],
  ['net.ipv4.tcp_fin_timeout', 29],
  ['net.ipv4.tcp_keepalive_intvl', 29],
  ['net.ipv4.tcp_keepalive_probes', 29],
  ['net.ipv4.tcp_keepalive_time', 29],
  ['net.ipv4.tcp_rmem', 32],
  ['net.ipv4.tcp_wmem', 32],
  ['net.ipv4.tcp_notsent_lowat', 37],
  ['net.ipv4.tcp_slow_start_after_idle', 37],
]);
export const RESTRICTED_VOLUMES = [
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];
const seLinuxTypes = ({ last }: Releases): string[] => [
  'container_t',
  'container_init_t',
  'container_kvm_t',
  ...(last >= 31 ? ['container_engine_t'] : []),
];
const CONFINING_PROFILES = ['RuntimeDefault', 'Localhost'];
const APP_ARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';

const only = (allowed: string[]): string => `allows only ${listed(allowed, 'and', Infinity)}`;
const NOT_TRUE = 'allows only false';
const UNSET = 'allows no value there';

/** What the pod's and a container's security context have in common. */
function checkContext(
  context: V1PodSecurityContext | V1SecurityContext,
  { isRestricted, isWindows, isInUserNamespace, releases }: Mode,
  forbid: Forbid,
): void {
  const refuse = (control: string, field: string, value: unknown, expected: string, key?: string): void =>
    forbid(control, `securityContext.${field}`, `${field} is ${JSON.stringify(value)}`, expected, key);

  if (context.windowsOptions?.hostProcess) refuse('windowsHostProcess', 'windowsOptions.hostProcess', true, NOT_TRUE);
  for (const profile of ['appArmorProfile', 'seccompProfile'] as const) {
    const type = context[profile]?.type;
    if (type === undefined || CONFINING_PROFILES.includes(type)) continue;
    // The restricted seccomp control replaces the baseline one, and exempts Windows.
    if (profile === 'seccompProfile' && ((isRestricted && isWindows) || releases.first < 19)) continue;
    refuse(profile, `${profile}.type`, type, only(CONFINING_PROFILES));
  }
  const { type, user, role } = context.seLinuxOptions ?? {};
  if (type && !seLinuxTypes(releases).includes(type))
    refuse('seLinuxOptions', 'seLinuxOptions.type', type, only(seLinuxTypes(releases)), 'type');
  if (user) refuse('seLinuxOptions', 'seLinuxOptions.user', user, UNSET, 'user');
  if (role) refuse('seLinuxOptions', 'seLinuxOptions.role', role, UNSET, 'role');

  if (!isRestricted || isInUserNamespace) return;
  if (context.runAsNonRoot === false) refuse('runAsNonRoot', 'runAsNonRoot', false, 'needs true');
  if (context.runAsUser === 0 && releases.first >= 23)
    refuse('runAsUser', 'runAsUser', 0, 'needs a user other than root');
}

function checkPod(spec: V1PodSpec, mode: Mode, forbid: Forbid): void {
  checkContext(spec.securityContext ?? {}, mode, forbid);
  for (const field of ['hostNetwork', 'hostPID', 'hostIPC'] as const) {
    if (spec[field]) forbid('hostNamespaces', field, `${field} is true`, NOT_TRUE, field);
  }
  spec.securityContext?.sysctls?.forEach(({ name }, index) => {
    const since = SAFE_SYSCTLS.get(name);
    if (since !== undefined && since <= mode.releases.last) return;
    const expected = since ? `allows it from 1.${since} on` : 'allows only the sysctls that Kubernetes lists as safe';
    forbid('sysctls', `securityContext.sysctls[${index}].name`, `the sysctl ${name} is set`, expected, name);
  });
  spec.volumes?.forEach((volume, index) => {
    // A volume without a source is an emptyDir.
    for (const type of Object.keys(volume)) {
      if (mode.isRestricted ? type === 'name' || RESTRICTED_VOLUMES.includes(type) : type !== 'hostPath') continue;
      forbid(
        mode.isRestricted ? 'restrictedVolumes' : 'hostPathVolumes',
        fieldPath('volumes', index, type),
        `the volume ${volume.name} is of type ${type}${type === 'hostPath' ? ` (${volume.hostPath?.path})` : ''}`,
        mode.isRestricted ? only(RESTRICTED_VOLUMES) : 'allows no such volume',
        volume.name,
      );
    }
  });
}

function checkHandler(name: string, handler: V1LifecycleHandler | undefined, forbid: Forbid): void {
  if (!handler) return;
  for (const action of ['httpGet', 'tcpSocket'] as const) {
    const host = handler[action]?.host;
    if (!host) continue;
    const field = `${name}.${action}.host`;
    forbid('hostProbesAndHostLifecycle', field, `${field} is ${quoted(host)}`, UNSET, name);
  }
}

function checkHostAccess(container: V1Container, { hostNetwork }: V1PodSpec, { releases }: Mode, forbid: Forbid): void {
  container.ports?.forEach(({ hostPort }, index) => {
    if (!hostPort) return;
    const actual = `hostPort is ${hostPort}${hostNetwork ? ', as hostNetwork makes every port a host port' : ''}`;
    forbid('hostPorts', `ports[${index}].hostPort`, actual, 'allows no host port', String(hostPort));
  });
  if (releases.first < 34) return;
  checkHandler('livenessProbe', container.livenessProbe, forbid);
  checkHandler('readinessProbe', container.readinessProbe, forbid);
  checkHandler('startupProbe', container.startupProbe, forbid);
  checkHandler('lifecycle.postStart', container.lifecycle?.postStart, forbid);
  checkHandler('lifecycle.preStop', container.lifecycle?.preStop, forbid);
}

function checkPrivileges(
  context: V1SecurityContext,
  { isRestricted, isWindows, isInUserNamespace, releases }: Mode,
  forbid: Forbid,
): void {
  const { privileged, procMount = 'Default', capabilities } = context;
  if (privileged) forbid('privileged', 'securityContext.privileged', 'privileged is true', NOT_TRUE);
  if (procMount !== 'Default' && (isRestricted || !isInUserNamespace))
    forbid('procMount', 'securityContext.procMount', `procMount is ${quoted(procMount)}`, only(['Default']));
  if (isRestricted && isWindows) return;

  const allowed = isRestricted && releases.first >= 22 ? ['NET_BIND_SERVICE'] : DEFAULT_CAPABILITIES;
  capabilities?.add?.forEach((name, index) => {
    if (allowed.includes(name)) return;
    const spelling = name.toUpperCase().replace(/^CAP_/, '');
    const expected = allowed.includes(spelling) ? `knows it only as ${spelling}` : only(allowed);
    forbid(
      'capabilities',
      `securityContext.capabilities.add[${index}]`,
      `it adds the capability ${name}`,
      expected,
      name,
    );
  });
}

/** The settings that restricted wants to see, where baseline only forbids values. */
function checkHardening(
  context: V1SecurityContext,
  spec: V1PodSpec,
  { isWindows, isInUserNamespace, releases }: Mode,
  forbid: Forbid,
): void {
  const demand = (
    control: string,
    field: string,
    actual: string,
    expected: string,
    value: unknown,
    item = '',
  ): void => {
    const path = `securityContext.${field}`;
    forbid(
      control,
      path,
      actual,
      `needs ${expected}`,
      undefined,
      value === undefined ? undefined : { path: path + item, value },
    );
  };
  const inherited = spec.securityContext ?? {};

  if ((context.runAsNonRoot ?? inherited.runAsNonRoot) === undefined && !isInUserNamespace) {
    const user = context.runAsUser ?? inherited.runAsUser;
    const actual = `${user ? `it runs as the non-root user ${user}, but ` : ''}runAsNonRoot is not set`;
    demand(
      'runAsNonRoot',
      'runAsNonRoot',
      actual,
      'true, on the container or on the pod',
      user === 0 ? undefined : true,
    );
  }
  if (isWindows) return;
  if (!context.seccompProfile && !inherited.seccompProfile && releases.first >= 19) {
    const expected = 'RuntimeDefault or Localhost, on the container or on the pod';
    demand('seccompProfile', 'seccompProfile.type', 'seccompProfile.type is not set', expected, 'RuntimeDefault');
  }
  if (context.allowPrivilegeEscalation !== false && releases.first >= 8) {
    const actual = `allowPrivilegeEscalation is ${context.allowPrivilegeEscalation ?? 'not set'}`;
    // The API server refuses false beside these.
    const isInevitable = context.privileged || context.capabilities?.add?.includes('CAP_SYS_ADMIN');
    demand('allowPrivilegeEscalation', 'allowPrivilegeEscalation', actual, 'false', isInevitable ? undefined : false);
  }
  const dropped = context.capabilities?.drop ?? [];
  if (!dropped.includes('ALL') && releases.first >= 22) {
    const actual = dropped.length > 0 ? `it drops ${listed(dropped.map(quoted))}` : 'it drops no capability';
    const misspelt = dropped.findIndex((name) => name.toUpperCase() === 'ALL');
    const expected = `"ALL"${misspelt < 0 ? ' in capabilities.drop' : ', in capitals'}`;
    if (dropped.length === 0) demand('capabilities', 'capabilities.drop', actual, expected, ['ALL']);
    else
      demand(
        'capabilities',
        'capabilities.drop',
        actual,
        expected,
        'ALL',
        `[${misspelt < 0 ? dropped.length : misspelt}]`,
      );
  }
}

/** Every field for which admission would refuse the pod at this level, in all these releases. */
export function violationsOf(
  { annotations = {}, spec, containers }: SecuredPod,
  level: Level,
  releases: Releases,
): Violation[] {
  const violations: Violation[] = [];
  const forbidIn =
    (base: string, container?: string): Forbid =>
    (control, field, actual, expected, key, remedy) => {
      const reason = `${container ? `In the container ${container}` : 'In the pod'}, ${actual}. The ${level} level ${expected}.`;
      violations.push({
        control,
        path: joinPaths(base, field),
        container,
        key,
        reason,
        remedy: remedy && { ...remedy, path: joinPaths(base, remedy.path) },
      });
    };
  const mode = {
    isRestricted: level === 'restricted',
    isWindows: spec.os?.name === 'windows' && releases.last >= 25,
    isInUserNamespace: spec.hostUsers === false && releases.last >= 35,
    releases,
  };

  for (const [name, profile] of Object.entries(annotations)) {
    if (!name.startsWith(APP_ARMOR_ANNOTATION) || /^$|^runtime\/default$|^localhost\//.test(profile)) continue;
    forbidIn('metadata', name.slice(APP_ARMOR_ANNOTATION.length))(
      'appArmorProfile',
      fieldPath('annotations', name),
      `an annotation sets the AppArmor profile ${quoted(profile)}`,
      only(['runtime/default', 'localhost/…']),
    );
  }
  checkPod(spec, mode, forbidIn('spec'));
  for (const { spec: container, path } of containers) {
    const forbid = forbidIn(path, container.name);
    const context = container.securityContext ?? {};
    checkContext(context, mode, forbid);
    checkHostAccess(container, spec, mode, forbid);
    checkPrivileges(context, mode, forbid);
    if (mode.isRestricted) checkHardening(context, spec, mode, forbid);
  }
  return violations;
}
