// Single controls of the Pod Security Standards, on what each container runs with.
import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { defineCheck } from '../../lib/check/check.ts';
import { releasesFor } from '../../lib/kubernetes/api/releases.ts';
import { type Level, violationsOf } from '../../lib/kubernetes/pods/pod-security.ts';
import { effectiveContext } from '../../lib/kubernetes/pods/privileges.ts';
import { parseFieldPath, valueAtSteps } from '../../lib/support/field-path.ts';
import { pod } from '../examples.ts';
import { eachContainer, type PodFault } from '../pod-rules.ts';
import { dropping, HARDENING, ON_LINUX } from './common.ts';

const breaking =
  (level: Level, control: string) =>
  (container: V1Container, podSpec: V1PodSpec): PodFault[] => {
    const effective = { name: container.name, securityContext: effectiveContext(container, podSpec) };
    return violationsOf({ spec: { containers: [] }, containers: [{ spec: effective, path: '' }] }, level, releasesFor())
      .filter((violation) => violation.control === control)
      .map(({ path: field, reason, key }) => {
        const [own, value] = [container, effective].map((each) => valueAtSteps(each, parseFieldPath(field)));
        const isOmission = value === undefined || Array.isArray(value);
        const added = key && { key: String(own), fields: { capability: [String(own)] } };
        return { field, reason, isOmission, isInherited: own === undefined && !isOmission, ...added };
      });
  };

export const privileged = defineCheck({
  id: 'hardening-privileged',
  ...HARDENING,
  description: 'No container sets `privileged: true`.',
  rationale: "A privileged container has every capability and all of the node's devices. It is root on the node.",
  remediation: 'Remove `privileged: true`, and add the capabilities that are used. Waive a node agent that needs it.',
  examples: { failing: pod({ container: 'securityContext: {privileged: true}' }), passing: pod() },
  ...eachContainer({
    compliantReason: 'The container is not privileged.',
    faultsOf: breaking('baseline', 'privileged'),
  }),
});

export const hostProcess = defineCheck({
  id: 'hardening-host-process',
  ...HARDENING,
  description: 'No container has `windowsOptions.hostProcess: true`, its own or from its pod.',
  rationale: 'A Windows host process runs directly on the node, with access to its files, network and services.',
  remediation: 'Remove `securityContext.windowsOptions.hostProcess`. Waive a node agent that needs it.',
  examples: {
    failing: pod({ spec: 'hostNetwork: true\nsecurityContext: {windowsOptions: {hostProcess: true}}' }),
    passing: pod(),
  },
  ...eachContainer({
    compliantReason: 'The container is no Windows host process.',
    faultsOf: breaking('baseline', 'windowsHostProcess'),
  }),
});

export const privilegeEscalation = defineCheck({
  id: 'hardening-privilege-escalation',
  ...HARDENING,
  description: "Every Linux container sets `allowPrivilegeEscalation: false`, a service mesh's proxy included.",
  rationale: 'Otherwise a setuid program in the image gives its caller the rights of root.',
  remediation: "Set `allowPrivilegeEscalation: false` in each container's `securityContext`.",
  examples: { failing: pod(), passing: pod({ container: 'securityContext: {allowPrivilegeEscalation: false}' }) },
  ...eachContainer({
    ...ON_LINUX,
    compliantReason: 'The container turns privilege escalation off.',
    faultsOf: breaking('restricted', 'allowPrivilegeEscalation'),
  }),
});

export const seccomp = defineCheck({
  id: 'hardening-seccomp',
  ...HARDENING,
  description:
    'Every Linux container has the seccomp profile `RuntimeDefault` or `Localhost`, its own or from its pod.',
  rationale: 'Without a profile a container may make every system call, including those that escapes rely on.',
  remediation: "Set `seccompProfile: {type: RuntimeDefault}` in the pod's `securityContext`.",
  examples: { failing: pod(), passing: pod({ spec: 'securityContext: {seccompProfile: {type: RuntimeDefault}}' }) },
  ...eachContainer({
    ...ON_LINUX,
    compliantReason: 'The container has a seccomp profile.',
    faultsOf: breaking('restricted', 'seccompProfile'),
  }),
});

export const capabilities = defineCheck({
  id: 'hardening-capabilities',
  ...HARDENING,
  description: 'Every Linux container drops `ALL` capabilities, and adds none but `NET_BIND_SERVICE`.',
  rationale: "Each capability is a part of root's rights. Few programs use any, and an intruder can use them all.",
  remediation: 'Set `securityContext.capabilities.drop: [ALL]`. Remove each added capability, or waive it.',
  examples: { failing: dropping('NET_RAW'), passing: dropping('ALL') },
  ...eachContainer({
    ...ON_LINUX,
    compliantReason: 'The container drops all capabilities, and adds at most NET_BIND_SERVICE.',
    faultsOf: breaking('restricted', 'capabilities'),
  }),
});
