// Reads what the needs name, each list once, and records what failed.
import pLimit from 'p-limit';
import type { Config } from '../../config/config.ts';
import { POD } from '../../kubernetes/api/kinds.ts';
import { resourceName, typeKey, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { expandNeed, holdsCredentials, type Need, placesToList, targetNamespaces } from '../../snapshot/needs.ts';
import { isDeepEnough } from '../../snapshot/reads.ts';
import type { HashedEntry, Read, ServedType } from '../../snapshot/snapshot.ts';
import { compareText, getOrCreate } from '../../support/collections.ts';
import type { ApiClient } from './client.ts';
import { isWithdrawn } from './discovery.ts';
import { listAll } from './list.ts';
import type { ListRequest } from './pages.ts';
import { RequestError } from './request-error.ts';

const PARALLEL_LISTS = 6;

interface ListAttempt extends ListRequest {
  entries: HashedEntry[];
  error?: string;
}

const covers = (done: ListRequest, wanted: ListRequest): boolean =>
  (done.namespace === undefined || done.namespace === wanted.namespace) && isDeepEnough(done, wanted);

/** Broad lists first, since they can make narrow ones needless. */
const narrowness = ({ namespace, labelSelector, metadataOnly }: ListRequest): number =>
  (metadataOnly ? 4 : 0) + (labelSelector ? 2 : 0) + (namespace ? 1 : 0);

const isOfPods = ({ type }: ListRequest): boolean => typeKey(type) === typeKey(POD);

function explain({ type, namespace }: ListRequest, error: RequestError): string {
  const what = `${resourceName(type)} ${namespace ? `in namespace ${namespace}` : 'across the cluster'}`;
  return error.status === 403
    ? `the permission to list ${what} is missing`
    : `listing ${what} failed (${error.message})`;
}

export class ClusterReader {
  private readonly attempts = new Map<ServedType, ListAttempt[]>();
  private readonly limit = pLimit(PARALLEL_LISTS);
  private objectCount = 0;

  constructor(
    private readonly client: ApiClient,
    private readonly served: ServedType[],
    private readonly config: Config,
    private readonly onProgress?: (text: string) => void,
  ) {}

  async read(needs: Need[]): Promise<void> {
    const requests = needs
      .flatMap((need) => expandNeed(need, this.served, this.config))
      .flatMap((need) => {
        const { type, labelSelector, metadataOnly } = need;
        return placesToList(need, this.config).map((namespace) => ({
          type: type as ServedType,
          namespace,
          labelSelector,
          metadataOnly,
        }));
      });
    // The list of pods is the longest, so it must not wait behind the others.
    await this.listEach([...requests.filter(isOfPods), ...requests.filter((request) => !isOfPods(request))]);
    if (needs.some((need) => need.type === 'owner-kinds')) while (await this.listEach(this.ownerRequests()));
  }

  reads(): Read[] {
    return [...this.attempts.values()]
      .flat()
      .map(({ type, namespace, labelSelector, metadataOnly, error }) => ({
        type: typeKey(type),
        namespace,
        labelSelector,
        metadataOnly: metadataOnly || undefined,
        error,
      }))
      .sort((a, b) => compareText(JSON.stringify(a), JSON.stringify(b)));
  }

  /** Each object once. Where lists overlap, the one that holds more of it wins. */
  entries(): HashedEntry[] {
    return [...this.attempts.values()].flatMap((attempts) => {
      if (attempts.length === 1) return attempts[0]?.entries ?? [];
      const fullestLast = attempts.toSorted((a, b) => narrowness(b) - narrowness(a)).flatMap(({ entries }) => entries);
      return [
        ...new Map(
          fullestLast.map((item) => [
            `${item.entry.object.metadata.namespace}/${item.entry.object.metadata.name}`,
            item,
          ]),
        ).values(),
      ];
    });
  }

  /** Lists of the kinds that the objects so far name as their owners. */
  ownerRequests(): ListRequest[] {
    const served = new Map(this.served.filter((type) => !holdsCredentials(type)).map((type) => [typeKey(type), type]));
    const isEverything = this.config.targets.namespaces.length === 0;
    const targets = new Set(targetNamespaces(this.config));
    const requests = new Map<string, ListRequest>();
    for (const { entry } of this.entries()) {
      const { namespace: home, ownerReferences = [] } = entry.object.metadata;
      if (!isEverything && !targets.has(home ?? '')) continue;
      for (const reference of ownerReferences) {
        const type = served.get(typeKeyOf(reference));
        const namespace = type?.namespaced && !isEverything ? home : undefined;
        if (type) requests.set(`${typeKey(type)}/${namespace}`, { type, namespace, metadataOnly: true });
      }
    }
    return [...requests.values()];
  }

  /** Returns whether anything was left to list. */
  private async listEach(requests: ListRequest[]): Promise<boolean> {
    const waves = new Map<ServedType, ListRequest[][]>();
    for (const request of requests)
      (getOrCreate(waves, request.type, () => [])[narrowness(request)] ??= []).push(request);
    const listed = await Promise.all(
      [...waves.values()].map(async (wavesOfType) => {
        const done: boolean[] = [];
        for (const wave of Object.values(wavesOfType))
          done.push(...(await Promise.all(wave.map((request) => this.listIfNew(request)))));
        return done.includes(true);
      }),
    );
    return listed.includes(true);
  }

  private async listIfNew(request: ListRequest): Promise<boolean> {
    const earlier = getOrCreate(this.attempts, request.type, () => []);
    // After a failure, only a list of a smaller place has a better chance.
    if (earlier.some((done) => covers(done, request) && (!done.error || done.namespace === request.namespace)))
      return false;
    const attempt: ListAttempt = { ...request, entries: [] };
    earlier.push(attempt);
    try {
      const onPage = (size: number): void =>
        this.onProgress?.(`Reading ${resourceName(request.type)} (${(this.objectCount += size)} objects so far)`);
      attempt.entries = await this.limit(() => listAll(this.client, request, onPage));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const isGone = error.status === 404 && (await isWithdrawn(this.client, request.type));
      if (!isGone) attempt.error = explain(request, error);
    }
    return true;
  }
}
