// What a container may do once its own and its pod's security context are put together.
import type { V1Container, V1PodSpec, V1SecurityContext } from '@kubernetes/client-node';

/** The API server refuses Linux's security settings on such a pod. */
export const isWindows = (pod: V1PodSpec): boolean => pod.os?.name === 'windows';

export const userOf = (container: V1Container, pod: V1PodSpec): number | undefined =>
  container.securityContext?.runAsUser ?? pod.securityContext?.runAsUser;

/** Whether the spec alone keeps it from running as root. Otherwise the image decides. */
export function isNonRoot(container: V1Container, pod: V1PodSpec): boolean {
  const user = userOf(container, pod);
  if (user !== undefined) return user !== 0;
  return (container.securityContext?.runAsNonRoot ?? pod.securityContext?.runAsNonRoot) === true;
}

const addedName = (entry: string): string => entry.toUpperCase().replace(/^CAP_/, '');

/** With the pod's seccomp profile and Windows options where it has none, and capabilities as runtimes read them. */
export function effectiveContext({ securityContext: own = {} }: V1Container, pod: V1PodSpec): V1SecurityContext {
  const { seccompProfile, windowsOptions } = pod.securityContext ?? {};
  const { add = [], drop = [] } = own.capabilities ?? {};
  return {
    ...own,
    seccompProfile: [own.seccompProfile, seccompProfile].find((profile) => profile?.type),
    windowsOptions: { ...windowsOptions, ...own.windowsOptions },
    capabilities: { add: add.map(addedName), drop: drop.map((entry) => entry.toUpperCase()) },
  };
}

/** Runtimes take the names in any letter case. One with "CAP_" in front drops nothing under containerd. */
export const drops = ({ securityContext }: V1Container, capability: string): boolean =>
  (securityContext?.capabilities?.drop ?? []).some((entry) => [capability, 'ALL'].includes(entry.toUpperCase()));

/**
 * The field that grants a capability, and what it does, as in "is privileged". Runtimes add ALL, drop ALL, add the
 * named ones and drop the named ones, in this order.
 */
export function grantOf(container: V1Container, capability: string): { field: string; how: string } | undefined {
  const { privileged, capabilities: { add = [], drop = [] } = {} } = container.securityContext ?? {};
  if (privileged) return { field: 'securityContext.privileged', how: 'is privileged' };
  if (drop.some((entry) => entry.toUpperCase() === capability)) return undefined;
  const names = add.map(addedName);
  const name = names.includes(capability) || drops(container, 'ALL') ? capability : 'ALL';
  const index = names.indexOf(name);
  return index < 0 ? undefined : { field: `securityContext.capabilities.add[${index}]`, how: `adds ${add[index]}` };
}
