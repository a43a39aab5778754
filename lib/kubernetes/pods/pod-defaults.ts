// The defaults that the API server gives a pod, so that a manifest is judged as it would run.
import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { extended } from '../../support/collections.ts';
import { parseImage } from '../images/image-reference.ts';

export function defaultPullPolicy(image = ''): string {
  const parsed = parseImage(image);
  const isLatest = parsed.fault === undefined && (parsed.tag === 'latest' || (!parsed.tag && !parsed.digest));
  return isLatest ? 'Always' : 'IfNotPresent';
}

function withContainerDefaults<Container extends V1Container>(container: Container, hostNetwork?: boolean): Container {
  const { resources, ports } = container;
  const filled = extended(container, {
    imagePullPolicy: container.imagePullPolicy || defaultPullPolicy(container.image),
    terminationMessagePolicy: container.terminationMessagePolicy || 'File',
  }) as Container;
  if (resources?.limits)
    filled.resources = extended(resources, { requests: extended(resources.limits, resources.requests ?? {}) });
  if (hostNetwork && ports)
    filled.ports = ports.map((port) => ({ ...port, hostPort: port.hostPort || port.containerPort }));
  return filled;
}

export function withPodDefaults(spec: V1PodSpec): V1PodSpec {
  const defaulted = (containers: V1Container[]): V1Container[] =>
    containers.map((container) => withContainerDefaults(container, spec.hostNetwork));
  return extended(spec, {
    serviceAccountName: spec.serviceAccountName || spec.serviceAccount || 'default',
    containers: defaulted(spec.containers),
    ...(spec.initContainers && { initContainers: defaulted(spec.initContainers) }),
  });
}
