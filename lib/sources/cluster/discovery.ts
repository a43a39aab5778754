// Asks the cluster which kinds it serves.
import pLimit from 'p-limit';
import { isCustomGroup } from '../../kubernetes/api/kinds.ts';
import { typeKey } from '../../kubernetes/api/objects.ts';
import type { ClusterReads, ServedType } from '../../snapshot/snapshot.ts';
import { compareText } from '../../support/collections.ts';
import type { ApiClient } from './client.ts';
import { RequestError } from './request-error.ts';

// Servers since 1.30 answer with every group's resources at once. Older ones ignore the first type.
const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';

interface DiscoveredResource {
  resource: string;
  kind?: string;
  namespaced: boolean;
  verbs?: string[];
}

interface GroupVersion {
  group: string;
  version: string;
  resources: DiscoveredResource[];
  error?: string;
}

interface RootDocument {
  items?: {
    metadata: { name?: string };
    versions?: {
      version: string;
      freshness?: string;
      resources?: { resource: string; responseKind?: { kind: string }; scope: string; verbs?: string[] }[];
    }[];
  }[];
  /** Of /apis and of /api, in the older form. */
  groups?: { name: string; versions: { version: string }[] }[];
  versions?: string[];
}

export const apiPath = (group: string, version: string): string =>
  group ? `/apis/${group}/${version}` : `/api/${version}`;

async function askGroupVersion(client: ApiClient, group: string, version: string): Promise<GroupVersion> {
  try {
    const { resources } = await client.get<{ resources?: (DiscoveredResource & { name: string })[] | null }>(
      apiPath(group, version),
    );
    if (resources === undefined) throw new RequestError('the answer is not a list of resources');
    return { group, version, resources: (resources ?? []).map((found) => ({ ...found, resource: found.name })) };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    // A CRD can be deleted at any moment. Kubernetes' own groups do not vanish.
    const isGone = error.status === 404 && isCustomGroup(group);
    return { group, version, resources: [], error: isGone ? undefined : error.message };
  }
}

/** Whether the server now says that it does not have a custom kind that it named before. */
export async function isWithdrawn(client: ApiClient, { group, version, resource }: ServedType): Promise<boolean> {
  if (!isCustomGroup(group)) return false;
  const { resources, error } = await askGroupVersion(client, group, version);
  return !error && !resources.some((found) => found.resource === resource);
}

const staleError = (apiService: string): string =>
  `its server does not answer, so its kinds are not known; repair or delete the APIService ${apiService}`;

/** The versions of each group, most preferred first. */
async function groupVersionsAt(client: ApiClient, root: '/api' | '/apis'): Promise<GroupVersion[]> {
  const { items, ...older } = await client.get<RootDocument>(root, AGGREGATED);
  const groups = root === '/api' ? older.versions && [{ name: '', versions: [{ version: 'v1' }] }] : older.groups;
  // Taking this for "no such kinds" would pass everything that they hold.
  if (!(items ?? groups)?.length) throw new RequestError(`the answer to ${root} names no API`);
  if (!items) {
    const limit = pLimit(8);
    return Promise.all(
      (groups ?? []).flatMap(({ name, versions }) =>
        versions.map(({ version }) => limit(() => askGroupVersion(client, name, version))),
      ),
    );
  }
  return items.flatMap(({ metadata, versions = [] }) =>
    versions.map(({ version, freshness, resources = [] }) => ({
      group: metadata.name ?? '',
      version,
      resources: resources.map((found) => ({
        ...found,
        kind: found.responseKind?.kind,
        namespaced: found.scope === 'Namespaced',
      })),
      error: freshness === 'Stale' ? staleError(`${version}.${metadata.name}`) : undefined,
    })),
  );
}

export async function discover(client: ApiClient): Promise<Pick<ClusterReads, 'served' | 'unavailable'>> {
  const groupVersions = (await Promise.all([groupVersionsAt(client, '/api'), groupVersionsAt(client, '/apis')])).flat();
  const served = new Map<string, ServedType>();
  for (const { group, version, resources } of groupVersions) {
    for (const { resource, kind, namespaced, verbs } of resources) {
      if (!kind || resource.includes('/') || !verbs?.includes('list') || served.has(typeKey({ group, kind }))) continue;
      served.set(typeKey({ group, kind }), { group, version, kind, resource, namespaced });
    }
  }
  return {
    served: [...served.values()].sort((a, b) => compareText(typeKey(a), typeKey(b))),
    unavailable: groupVersions.flatMap(({ group, version, error }) =>
      error ? [{ group, error: `the API ${group || 'core'}/${version} is unavailable (${error})` }] : [],
    ),
  };
}
