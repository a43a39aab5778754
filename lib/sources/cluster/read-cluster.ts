// Takes a snapshot of a live cluster. Import it lazily: a run on files needs none of this.
import type { Config } from '../../config/config.ts';
import { NAMESPACE } from '../../kubernetes/api/kinds.ts';
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import { namespacesUnderTest, type Need } from '../../snapshot/needs.ts';
import { assembleSnapshot, type ClusterReads, type Snapshot } from '../../snapshot/snapshot.ts';
import { ApiClient, VERSION_PATH } from './client.ts';
import { Connection, type ConnectionOptions } from './connection.ts';
import { discover } from './discovery.ts';
import { ClusterReader } from './reader.ts';
import { parseObject, RequestError } from './request-error.ts';

export interface ClusterOptions extends ConnectionOptions {
  /** Without this or target namespaces, the context's namespace is read. */
  allNamespaces?: boolean;
  /** For how many milliseconds to read again while something is in progress. */
  wait?: number;
  onProgress?: (text: string) => void;
}

export interface Visit {
  serverVersion: string;
  clusterUid?: string;
  apis: Pick<ClusterReads, 'served' | 'unavailable'>;
  /** The namespaces under test. Empty means all. */
  namespaces: string[];
  reader: ClusterReader;
}

export async function greet(client: ApiClient): Promise<Pick<Visit, 'serverVersion' | 'apis'>> {
  try {
    const { gitVersion } = await client.get<{ gitVersion?: unknown }>(VERSION_PATH);
    if (typeof gitVersion !== 'string') throw new RequestError('it does not answer as a Kubernetes API server');
    return { serverVersion: gitVersion, apis: await discover(client) };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const wayOut =
      error.status === 403
        ? "Check the context's credentials, and --as if you gave it."
        : 'Check the address and the network, choose another --context, or certify files with --from.';
    throw client.connection.failure(`${error.message}. ${wayOut}`);
  }
}

/** The UID of kube-system, which lasts as long as the cluster. A tenant may not read it, and needs not. */
async function clusterUidOf(client: ApiClient): Promise<string | undefined> {
  try {
    const answer = parseObject(await client.tryOnce('/api/v1/namespaces?fieldSelector=metadata.name%3Dkube-system'));
    const { name, uid } = (answer as { items?: Partial<KubeObject>[] } | undefined)?.items?.[0]?.metadata ?? {};
    return name === 'kube-system' && typeof uid === 'string' ? uid : undefined;
  } catch (error) {
    if (error instanceof RequestError) return undefined;
    throw error;
  }
}

/** Reads what the needs name, and leaves no socket or timer behind. */
export async function visitCluster(
  connection: Connection,
  needs: Need[],
  config: Config,
  options: ClusterOptions,
): Promise<Visit> {
  const client = new ApiClient(connection);
  const namespaces = namespacesUnderTest(config, options, connection.target.namespace);
  try {
    // First, so that no progress line stands in the way of a credential plugin's prompt.
    await connection.session();
    options.onProgress?.(`Connecting to ${connection.server}`);
    const { serverVersion, apis } = await greet(client);
    const scoped = { ...config, targets: { ...config.targets, namespaces } };
    const reader = new ClusterReader(client, apis.served, scoped, options.onProgress);
    const [clusterUid] = await Promise.all([clusterUidOf(client), reader.read(needs)]);
    return { serverVersion, clusterUid, apis, namespaces, reader };
  } finally {
    client.close();
  }
}

/**
 * Tells a namespace that does not exist from one that is empty. Alone, an empty one is no certificate either.
 * `rbac` does not grant it, since a tenant can do without.
 */
const NAMESPACE_LIST: Need = {
  type: NAMESPACE,
  role: 'optional',
  metadataOnly: true,
  when: ({ targets }) => targets.namespaces.length > 1,
};

/** Each call of the result takes a snapshot. They share one login, so a credential plugin prompts once. */
export async function openCluster(
  needs: Need[],
  config: Config,
  options: ClusterOptions,
): Promise<() => Promise<Snapshot>> {
  const connection = await Connection.open(options);
  const { target, server } = connection;
  return async () => {
    const takenAt = new Date().toISOString();
    const visit = await visitCluster(connection, [...needs, NAMESPACE_LIST], config, options);
    const { serverVersion, clusterUid, apis, namespaces, reader } = visit;
    const source = {
      type: 'cluster' as const,
      context: target.context,
      server,
      serverVersion,
      impersonating: target.impersonation?.user || undefined,
      clusterUid,
      user: target.user.name || undefined,
      waited: options.wait ? (true as const) : undefined,
    };
    return assembleSnapshot(
      { takenAt, source, namespaces, coverage: { ...apis, reads: reader.reads() }, problems: [] },
      reader.entries(),
    );
  };
}
