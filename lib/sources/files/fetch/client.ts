// The connections and the cache of a run with --fetch. A run without it never loads this.
import { unescape } from 'node:querystring';
import type { Config } from '../../../config/config.ts';
import { parseImage } from '../../../kubernetes/images/image-reference.ts';
import { getOrCreate } from '../../../support/collections.ts';
import { isLoopback } from '../../cluster/proxy.ts';
import { RequestError } from '../../cluster/request-error.ts';
import { Endpoint } from '../../registry/endpoint.ts';
import { basicOf, type Login, Logins } from '../../registry/logins.ts';
import { digestOf, Repository } from '../../registry/repository.ts';
import { type Reply, Transport, urlOfRegistry } from '../../registry/transport.ts';
import type { Runner } from '../render.ts';
import { writeTree } from '../write-tree.ts';
import { cacheFolder, FetchCache } from './cache.ts';
import { type RepositoryAccess, helmRegistryLogins } from './helm-logins.ts';
import { HostGuard, mirrorOf } from './hosts.ts';
import { FETCH_LIMITS } from './limits.ts';
import { filesInArchive, filesOfChart } from './unpack.ts';

export interface FetchOptions {
  config: Config;
  fetch?: boolean;
  onProgress?: (text: string) => void;
  onNotice?: (text: string) => void;
}

/** The login that a URL itself holds. */
export const accessIn = ({ username, password }: URL): RepositoryAccess =>
  username ? { headers: { authorization: `Basic ${basicOf(unescape(username), unescape(password))}` } } : {};

export class Client {
  readonly guard: HostGuard;
  readonly cache: FetchCache;
  private readonly transport: Transport;
  private readonly logins = new Logins(FETCH_LIMITS.silentSeconds * 1000, helmRegistryLogins());
  private readonly endpoints = new Map<string, Endpoint>();
  private readonly results = new Map<string, unknown>();

  constructor(
    private readonly options: FetchOptions,
    readonly runner: Runner,
  ) {
    const { config, onNotice } = options;
    this.guard = new HostGuard(config.fetch.allow);
    this.cache = new FetchCache(cacheFolder(), onNotice);
    this.transport = new Transport({
      timeout: FETCH_LIMITS.requestSeconds * 1000,
      idleTimeout: FETCH_LIMITS.silentSeconds * 1000,
      largestBody: FETCH_LIMITS.downloadBytes,
      guard: this.guard,
    });
    runner.onClose(() => this.transport.close());
  }

  /** Does a step that several fetches have in common once, such as reading an index. */
  once<Result>(key: string, work: () => Result): Result {
    return getOrCreate(this.results, key, work) as Result;
  }

  mirrorOf(address: string): string {
    return mirrorOf(address, this.options.config.sources);
  }

  /** An http or https URL that may be asked. */
  urlOf(address: string): URL {
    const url = URL.parse(address);
    if (!url || !/^https?:$/.test(url.protocol)) throw new RequestError('it is no http or https URL');
    this.guard.check(url);
    return url;
  }

  /** The reply at the end of any redirects. */
  request(url: URL, access: RepositoryAccess = accessIn(url)): Promise<Reply & { url: URL }> {
    const endpoint = this.endpointAt(url);
    const bare = Object.assign(new URL(url), { username: '', password: '' });
    return endpoint.inTurn(() => endpoint.send({ method: 'GET', url: bare, ...access }));
  }

  async get(url: URL, access?: RepositoryAccess): Promise<Buffer> {
    const { status, body } = await this.request(url, access);
    if (status === 200) return body;
    throw new RequestError(`it answered the request for ${url.pathname} with HTTP ${status}`, { status });
  }

  /** The input may ask for plain HTTP, but it cannot have a login sent over that. */
  repository(address: string, isInsecure = false): Repository {
    const name = address.replace(/^oci:\/\/|\/+$/g, '');
    const image = parseImage(name);
    if (!address.startsWith('oci://') || image.fault !== undefined || image.tag || image.digest)
      throw new RequestError('it is no oci:// URL of a repository');
    const host = image.registry.toLowerCase();
    const url = urlOfRegistry(host);
    const isExposed = isInsecure && !isLoopback(url);
    if (isExposed) url.protocol = 'http:';
    this.guard.check(url);
    const login = async (other = host): Promise<Login> =>
      isExposed ? { fault: 'none is sent over plain HTTP' } : this.logins.find(other, image.repository);
    return this.once(
      `${url.origin}/${image.repository}`,
      () => new Repository(this.endpointAt(url), image.repository, login),
    );
  }

  /** The folder with an archive's files. */
  unpacked(archive: Buffer, as: 'chart' | 'files'): Promise<string> {
    return this.once(`${as} ${digestOf(archive)}`, async () => {
      const folder = this.runner.newFolder();
      writeTree(await (as === 'chart' ? filesOfChart : filesInArchive)(archive), folder);
      return folder;
    });
  }

  private endpointAt({ origin }: URL): Endpoint {
    return getOrCreate(this.endpoints, origin, () => new Endpoint(new URL(origin), this.transport));
  }
}
