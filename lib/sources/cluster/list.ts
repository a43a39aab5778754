// Lists one kind. A list is whole or it fails.
import { admit } from '../../snapshot/admit.ts';
import { createSharer } from '../../snapshot/sharing.ts';
import { hashed, type HashedEntry } from '../../snapshot/snapshot.ts';
import type { ApiClient } from './client.ts';
import { type ListRequest, pagesOf } from './pages.ts';
import { RequestError } from './request-error.ts';

const RESTARTS = 2;

async function listOnce(
  client: ApiClient,
  request: ListRequest,
  onPage: (size: number) => void,
): Promise<HashedEntry[]> {
  const { type, metadataOnly } = request;
  const { group, version, kind } = type;
  const apiVersion = group ? `${group}/${version}` : version;
  const share = createSharer();
  const entries: HashedEntry[] = [];
  for await (const items of pagesOf(client, request)) {
    for (const item of items) {
      const entry = admit({ apiVersion, kind, ...(metadataOnly ? { metadata: item.metadata } : item) });
      share(entry.object);
      entries.push(hashed(entry));
    }
    onPage(items.length);
  }
  return entries;
}

export async function listAll(
  client: ApiClient,
  request: ListRequest,
  onPage: (size: number) => void,
): Promise<HashedEntry[]> {
  for (let restart = 0; ; restart++) {
    try {
      return await listOnce(client, request, onPage);
    } catch (error) {
      // 410: the state that the earlier pages came from is gone, so they must not be mixed with newer ones.
      if (!(error instanceof RequestError) || error.status !== 410 || restart === RESTARTS) throw error;
    }
  }
}
