// The pages of one list. Each is asked for while the last still arrives, so that the server and this process work at once.
import { setImmediate } from 'node:timers/promises';
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import type { Read, ServedType } from '../../snapshot/snapshot.ts';
import { isRecord } from '../../support/collections.ts';
import type { ApiClient } from './client.ts';
import { apiPath } from './discovery.ts';
import { RequestError } from './request-error.ts';

const PAGE_SIZE = 500;
const MOST_PAGES = 10_000;
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
// Kubernetes' own kinds have the token before their items. Custom kinds have it after them.
const LEADING_TOKEN = /^[^[]{0,300}"continue":"([\w-]+)"/;

export interface ListRequest extends Omit<Read, 'type' | 'error'> {
  type: ServedType;
}

interface ListPage {
  kind?: string;
  metadata?: { continue?: string };
  items?: KubeObject[] | null;
}

interface AskedPage {
  token: string;
  url: string;
  /** At least the start of the text. */
  opening: Promise<string>;
  text: Promise<string>;
}

function itemsOf(page: ListPage): KubeObject[] {
  // Some aggregated APIs leave out the items of an empty list.
  const items = page.items ?? (String(page.kind).endsWith('List') ? [] : undefined);
  if (Array.isArray(items) && items.every((item) => isRecord(item?.metadata))) return items;
  throw new RequestError('the answer is not a list of objects');
}

export async function* pagesOf(client: ApiClient, request: ListRequest): AsyncGenerator<KubeObject[]> {
  const { type, namespace, labelSelector, metadataOnly } = request;
  const place = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  const path = `${apiPath(type.group, type.version)}${place}/${type.resource}`;
  const accept = metadataOnly ? METADATA_ONLY : undefined;

  async function askFor(token: string): Promise<AskedPage> {
    const query = new URLSearchParams({
      limit: String(PAGE_SIZE),
      ...(labelSelector && { labelSelector }),
      ...(token && { continue: token }),
    });
    const url = `${path}?${query}`;
    let onOpening!: (opening: string) => void;
    const opening = new Promise<string>((resolve) => (onOpening = resolve));
    const text = client.tryOnce(url, accept, onOpening);
    // It may fail before its turn comes, and is retried then.
    text.then(onOpening, () => onOpening(''));
    // The request leaves only when the event loop turns.
    await setImmediate();
    return { token, url, opening, text };
  }

  const tokens = new Set<string>();
  for (let next = await askFor(''); ;) {
    const { url, opening, text } = next;
    const likelyToken = LEADING_TOKEN.exec(await opening)?.[1];
    if (likelyToken) next = await askFor(likelyToken);

    const page = await client.get<ListPage>(url, accept, text);
    const token = page.metadata?.continue;
    if (token && tokens.has(token)) throw new RequestError('the server sent the same continue token twice');
    if (token && tokens.add(token).size === MOST_PAGES) throw new RequestError(`it has over ${MOST_PAGES} pages`);
    if (token && token !== next.token) next = await askFor(token);
    yield itemsOf(page);
    if (!token) return;
  }
}
