// Reads from a cluster the objects that manifests name, and the custom resources of the CRDs among them.
import pLimit from 'p-limit';
import { CRD, isCustomGroup } from '../../kubernetes/api/kinds.ts';
import {
  describeObject,
  groupOf,
  isA,
  type KubeObject,
  reference,
  typeKey,
  typeKeyOf,
} from '../../kubernetes/api/objects.ts';
import { isAppliedOnServer, type OwnedFields, ownedFields } from '../../kubernetes/apply/ownership.ts';
import { admit } from '../../snapshot/admit.ts';
import { holdsCredentials } from '../../snapshot/needs.ts';
import { assembleSnapshot, type Entry, hashed, type ServedType, type Snapshot } from '../../snapshot/snapshot.ts';
import type { Unseen } from '../../snapshot/unseen.ts';
import { compareText, unique } from '../../support/collections.ts';
import { ApiClient } from './client.ts';
import { Connection } from './connection.ts';
import { apiPath } from './discovery.ts';
import { listAll } from './list.ts';
import { type ClusterOptions, greet } from './read-cluster.ts';
import { parseObject, RequestError } from './request-error.ts';

const MOST_AT_ONCE = 8;

export interface LiveObjects {
  snapshot: Snapshot;
  owned: Map<KubeObject, OwnedFields | undefined>;
}

const identityOf = (object: KubeObject): string => `${typeKeyOf(object)} ${describeObject(object)}`;

const unseenAt = (object: KubeObject, error: string): Unseen => ({
  cause: 'not-listed',
  kind: object.kind,
  namespace: object.metadata.namespace,
  reason: `${describeObject(object)} could not be read: ${error}`,
});

/** In the manifest's version if that is served, so that their fields compare. Nothing if it does not exist. */
async function fetchObject(client: ApiClient, type: ServedType, named: KubeObject): Promise<KubeObject | undefined> {
  const { namespace, name } = named.metadata;
  const place = type.namespaced ? `/namespaces/${encodeURIComponent(namespace ?? 'default')}` : '';
  for (const version of unique([named.apiVersion.replace(/.*\//, ''), type.version])) {
    const path = `${apiPath(type.group, encodeURIComponent(version))}${place}/${type.resource}/${encodeURIComponent(name)}`;
    try {
      const text = client.tryOnce(path);
      const object = await client.get<KubeObject>(path, undefined, text);
      // Only the text has the managedFields.
      return ((await text.then(parseObject, () => undefined)) as KubeObject | undefined) ?? object;
    } catch (error) {
      if (!(error instanceof RequestError) || error.status !== 404) throw error;
    }
  }
  return undefined;
}

export async function readNamedObjects(objects: KubeObject[], options: ClusterOptions): Promise<LiveObjects> {
  const takenAt = new Date().toISOString();
  const connection = await Connection.open(options);
  const client = new ApiClient(connection);
  try {
    await connection.session();
    options.onProgress?.(`Connecting to ${connection.server}`);
    const { serverVersion, apis } = await greet(client);
    const served = new Map(apis.served.map((type) => [typeKey(type), type]));
    const entries = new Map<string, Entry>();
    const owned: LiveObjects['owned'] = new Map();
    const unseen = apis.unavailable.flatMap(({ group, error }): Unseen[] =>
      objects.filter(({ apiVersion }) => groupOf(apiVersion) === group).map((object) => unseenAt(object, error)),
    );
    const limit = pLimit(MOST_AT_ONCE);
    const attempt = (subject: KubeObject, read: () => Promise<void>): Promise<void> =>
      limit(read).catch((error: unknown) => {
        if (!(error instanceof RequestError)) throw error;
        unseen.push(unseenAt(subject, error.message));
      });

    const readObject = async (type: ServedType, named: KubeObject): Promise<void> => {
      const live = await fetchObject(client, type, named);
      if (!live) return;
      const fields = ownedFields(live, !isCustomGroup(type.group));
      const appliedOnServer = isAppliedOnServer(live) || undefined;
      const entry = { ...admit(live, { keepsSchemas: true }), appliedOnServer };
      entries.set(identityOf(entry.object), entry);
      owned.set(entry.object, fields);
    };
    await Promise.all(
      [...new Map(objects.map((object) => [identityOf(object), object])).values()].flatMap((named) => {
        const type = served.get(typeKeyOf(named));
        const { name, namespace = '', generateName } = named.metadata;
        // Such a step would lead to another path, and names no object.
        const isName = name !== generateName && /[^.]/.test(name) && !/^\.+$/.test(namespace);
        return type && isName && !holdsCredentials(type) ? attempt(named, () => readObject(type, named)) : [];
      }),
    );

    const readResources = async (type: ServedType): Promise<void> => {
      for (const { entry } of await listAll(client, { type }, () => {}))
        if (!entries.has(identityOf(entry.object))) entries.set(identityOf(entry.object), entry);
    };
    await Promise.all(
      [...entries.values()].flatMap(({ object }) => {
        const type =
          isA(object, CRD) && served.get(typeKey({ group: object.spec.group, kind: object.spec.names.kind }));
        return type ? attempt(reference('', type.kind, '*'), () => readResources(type)) : [];
      }),
    );

    const source = {
      type: 'cluster' as const,
      context: connection.target.context,
      server: connection.server,
      serverVersion,
    };
    unseen.sort((a, b) => compareText(a.reason, b.reason));
    return {
      snapshot: assembleSnapshot(
        { takenAt, source, namespaces: [], problems: [], unseen },
        [...entries.values()].map(hashed),
      ),
      owned,
    };
  } finally {
    client.close();
  }
}
