// One repository, through the OCI distribution API. Each manifest and blob is asked for once, and checked against its digest.
import { createHash } from 'node:crypto';
import { DIGEST } from '../../kubernetes/images/image-reference.ts';
import { getOrCreate, isRecord } from '../../support/collections.ts';
import { parseObject, RequestError } from '../cluster/request-error.ts';
import { authorizationFor } from './authorization.ts';
import type { Endpoint } from './endpoint.ts';
import { isUsable, type Login } from './logins.ts';
import type { Reply } from './transport.ts';

// Without the indexes a registry would choose one architecture, and its digest would be pinned.
const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');
const MOST_PAGES = { referrers: 10, tags: 200 };

/** Names another manifest or a blob. */
export type Descriptor = Record<string, unknown> & { digest: string };

export interface OciManifest {
  digest: string;
  /** Only an index has them. */
  manifests?: Descriptor[];
  config?: Descriptor;
  layers: Descriptor[];
  /** As the registry sent it. */
  bytes: Buffer;
}

export const digestOf = (bytes: Buffer, algorithm = 'sha256'): string =>
  `${algorithm}:${createHash(algorithm).update(bytes).digest('hex')}`;

function verified(bytes: Buffer, digest: string): Buffer {
  if (digestOf(bytes, digest.split(':')[0]) === digest) return bytes;
  throw new RequestError(`what it sent for ${digest} does not have that digest`);
}

/** The digests go into URLs, so nothing else may pass for one. */
function descriptorsIn(list: unknown): Descriptor[] {
  const isDescriptor = (item: unknown): boolean =>
    isRecord(item) && typeof item.digest === 'string' && DIGEST.test(item.digest);
  if (Array.isArray(list) && list.every(isDescriptor)) return list as Descriptor[];
  throw new RequestError('it sent a malformed manifest');
}

export function parseManifest(bytes: Buffer, digest: string): OciManifest {
  const { schemaVersion, manifests, config, layers } = parseObject(bytes.toString()) ?? {};
  if (schemaVersion !== 2) throw new RequestError('what it sent is no OCI or Docker manifest of schema 2');
  return config
    ? { digest, bytes, config: descriptorsIn([config])[0], layers: descriptorsIn(layers ?? []) }
    : { digest, bytes, manifests: descriptorsIn(manifests ?? []), layers: [] };
}

export class Repository {
  /** By origin, since a redirect may lead to another registry. */
  private readonly authorizations = new Map<string, Promise<string | undefined>>();
  private readonly digests = new Map<string, Promise<string | undefined>>();
  private readonly manifests = new Map<string, Promise<OciManifest | undefined>>();
  private readonly blobs = new Map<string, Promise<Buffer>>();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly name: string,
    /** The login for this repository, or for the host that a redirect leads to. */
    private readonly login: (otherHost?: string) => Promise<Login>,
  ) {}

  /** The digest of a tag or digest, or nothing if the registry lacks it. Docker Hub does not count a HEAD as a pull. */
  resolve(reference: string): Promise<string | undefined> {
    return getOrCreate(this.digests, reference, async () => {
      const reply = await this.request('HEAD', `manifests/${reference}`);
      if (reply.status === 404) return undefined;
      const named = String(reply.headers['docker-content-digest']);
      const isBelievable = reply.status === 200 && (DIGEST.test(reference) ? named === reference : DIGEST.test(named));
      const digest = isBelievable ? named : (await this.manifest(reference))?.digest;
      if (digest && !this.digests.has(digest)) this.digests.set(digest, Promise.resolve(digest));
      return digest;
    });
  }

  manifest(reference: string): Promise<OciManifest | undefined> {
    return getOrCreate(this.manifests, reference, async () => {
      const reply = await this.request('GET', `manifests/${reference}`);
      if (reply.status === 404) return undefined;
      const body = bodyOf(reply);
      return DIGEST.test(reference)
        ? parseManifest(verified(body, reference), reference)
        : parseManifest(body, digestOf(body));
    });
  }

  blob(digest: string): Promise<Buffer> {
    return getOrCreate(this.blobs, digest, async () =>
      verified(bodyOf(await this.request('GET', `blobs/${digest}`)), digest),
    );
  }

  /** The manifests that name this one as their subject. Without the API for that, a tag holds the list. */
  async referrers(digest: string): Promise<Descriptor[]> {
    const pages = await this.pages('referrers', digest);
    if (pages[0]?.status !== 200) return (await this.manifest(tagFor(digest)))?.manifests ?? [];
    return pages.flatMap((page) => parseManifest(bodyOf(page), digest).manifests ?? []);
  }

  async tags(): Promise<string[]> {
    return (await this.pages('tags', 'list', '?n=1000')).flatMap((page) => {
      const { tags } = parseObject(bodyOf(page).toString()) ?? {};
      return Array.isArray(tags) ? tags.map(String) : [];
    });
  }

  private async pages(list: keyof typeof MOST_PAGES, name: string, firstQuery = ''): Promise<Reply[]> {
    const pages: Reply[] = [];
    for (let query: string | undefined = firstQuery; query !== undefined;) {
      if (pages.length === MOST_PAGES[list])
        throw new RequestError(`its list of ${list} has more than ${MOST_PAGES[list]} pages`);
      const reply: Reply = await this.request('GET', `${list}/${name}${query}`);
      pages.push(reply);
      query = /<[^>?]*(\?[^>]*)>;\s*rel="?next/.exec(String(reply.headers.link))?.[1];
    }
    return pages;
  }

  private request(method: 'GET' | 'HEAD', path: string): Promise<Reply> {
    const { endpoint } = this;
    return endpoint.inTurn(async () => {
      const url = new URL(`/v2/${this.name}/${path}`, endpoint.url);
      let reply = await this.sendAuthorized(method, url);
      // As for containerd, the server at the end of a redirect is answered with its own login, and never with this one.
      if (reply.status === 401 && reply.url.origin !== url.origin) reply = await this.sendAuthorized(method, reply.url);
      const isDenied = [401, 403].includes(reply.status) && !path.startsWith('referrers/');
      if (isDenied) throw denial(reply.status, await this.loginFor(reply.url));
      return reply;
    });
  }

  private loginFor({ origin, host }: URL): Promise<Login> {
    return this.login(origin === this.endpoint.url.origin ? undefined : host);
  }

  private async sendAuthorized(method: 'GET' | 'HEAD', url: URL): ReturnType<Endpoint['send']> {
    const { endpoint, authorizations } = this;
    const send = (authorization?: string): ReturnType<Endpoint['send']> =>
      endpoint.send({ method, url, headers: { accept: MANIFEST_TYPES, ...(authorization && { authorization }) } });
    const used = authorizations.get(url.origin);
    const reply = await send(await used);
    const challenge = reply.headers['www-authenticate'];
    if (reply.status !== 401 || !challenge || reply.url.origin !== url.origin) return reply;
    // Parallel requests share one token, and one renewal.
    if (authorizations.get(url.origin) === used) {
      const name = /^\/v2\/(.+)\/(manifests|blobs|referrers|tags)\/[^/]+$/.exec(url.pathname)?.[1] ?? this.name;
      authorizations.set(
        url.origin,
        this.loginFor(url).then((login) => authorizationFor(challenge, name, login, endpoint)),
      );
    }
    const renewed = await authorizations.get(url.origin);
    return renewed ? send(renewed) : reply;
  }
}

/** The tag under which cosign and the distribution specification keep what belongs to a digest. */
export const tagFor = (digest: string): string => digest.replace(':', '-').slice(0, 'sha256-'.length + 64);

/** A registry's own words stay out of messages: an error page may echo the request, credentials and all. */
function bodyOf({ status, body }: Reply): Buffer {
  if (status === 200) return body;
  throw new RequestError(`it answered with HTTP ${status}`, { status });
}

/** Many registries deny a repository that does not exist, so as not to tell which do. */
function denial(status: number, login: Login): RequestError {
  const cause = isUsable(login)
    ? 'the stored login may not pull it'
    : `it needs a login, and ${login.fault ?? '"docker login" has stored none'}`;
  return new RequestError(`it denied access (HTTP ${status}): either the repository does not exist, or ${cause}`);
}
