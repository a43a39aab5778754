import { isWindows } from '../../lib/kubernetes/pods/privileges.ts';
import type { Container } from '../../lib/views/workloads/containers.ts';
import { manifests, pod } from '../examples.ts';

export const HARDENING = { suite: 'hardening', tags: [], mandatoryIn: [] };

/** For rules on the settings that the API server refuses on Windows pods. */
export const ON_LINUX = {
  applies: ({ podSpec }: Container): boolean => !isWindows(podSpec),
  skipReason: 'No Linux workload is in scope.',
};

export const dropping = (capability: string): string =>
  pod({ container: `securityContext: {capabilities: {drop: [${capability}]}}` });

/** For examples: a pod with its Namespace, and one more object there. */
export const inOwnNamespace = ({ labels = '', beside }: { labels?: string; beside?: string } = {}): string =>
  manifests(
    `apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {${labels}}}`,
    pod({ metadata: 'namespace: shop' }),
    ...(beside ? [beside] : []),
  );
