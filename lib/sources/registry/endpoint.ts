// One server's address and manners: a few requests at a time, retries, and redirects that carry no credential.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isLoopback } from '../cluster/proxy.ts';
import { RequestError } from '../cluster/request-error.ts';
import { type Reply, type HttpRequest, type Transport } from './transport.ts';

const PARALLEL_REQUESTS = 6;
const MOST_REDIRECTS = 5;
const LONGEST_WAIT = 60_000;
// One stalled request says little about a registry. Several in a row spare the remaining images their own waits.
const FAILURES_OF_AN_OUTAGE = 3;

/** A registry may send us on to its storage or token service, but neither down to plain HTTP nor into this machine. */
export function onwardUrl(address: string, from: URL, registry: URL): URL {
  const url = URL.parse(address, from.href);
  const isAllowed =
    url &&
    (isLoopback(url)
      ? isLoopback(registry) && /^https?:$/.test(url.protocol)
      : url.protocol === 'https:' || (url.protocol === registry.protocol && !isLoopback(registry)));
  if (!isAllowed) throw new RequestError('it pointed to an address that is not a remote HTTPS server');
  return Object.assign(url, { username: '', password: '' });
}

/** Retry-After is a number of seconds or a date. */
function retryAfter({ headers: { 'retry-after': value = '' } }: Reply): number | undefined {
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return wait > 0 ? wait : undefined;
}

function passingFault(reply: Reply): RequestError | undefined {
  const { status } = reply;
  if (![408, 429, 500, 502, 503, 504].includes(status)) return undefined;
  const wait = retryAfter(reply);
  const message = `${status === 429 ? 'its rate limit was reached' : 'it failed'} (HTTP ${status})`;
  return wait && wait > LONGEST_WAIT
    ? new RequestError(`${message}, and it asks to wait for more than a minute`, { status })
    : new RequestError(message, { status, attempts: status === 429 ? 6 : 4, retryAfter: wait });
}

export class Endpoint {
  /** Requests wait here for their turn. */
  readonly inTurn = pLimit(PARALLEL_REQUESTS);
  private pausedUntil = 0;
  private failuresInARow = 0;
  private outage?: RequestError;

  constructor(
    readonly url: URL,
    private readonly transport: Transport,
  ) {}

  /** The reply at the end of any redirects, and where it came from. Throws a RequestError once the retries run out. */
  async send(request: HttpRequest): Promise<Reply & { url: URL }> {
    for (let attempt = 1; ; attempt++) {
      while (this.pausedUntil > Date.now()) await sleep(this.pausedUntil - Date.now());
      if (this.outage) throw this.outage;
      try {
        const reply = await this.follow(request);
        const fault = passingFault(reply);
        if (fault) throw fault;
        this.failuresInARow = 0;
        return reply;
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        if (attempt >= error.attempts) throw this.noted(error);
        // What the registry asks of one request holds for all.
        if (error.retryAfter) this.pausedUntil = Math.max(this.pausedUntil, Date.now() + error.retryAfter);
        else await sleep(100 * 2 ** attempt);
      }
    }
  }

  private noted(error: RequestError): RequestError {
    const concernsAll = error.status ? error.status === 429 : error.attempts > 1;
    if (concernsAll && ++this.failuresInARow >= FAILURES_OF_AN_OUTAGE) this.outage ??= error;
    return error;
  }

  private async follow(first: HttpRequest): Promise<Reply & { url: URL }> {
    let request = first;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const reply = await this.transport.send(request);
      const { location } = reply.headers;
      if (!location || ![301, 302, 303, 307, 308].includes(reply.status)) return { ...reply, url: request.url };
      const url = onwardUrl(location, request.url, this.url);
      const method = request.method === 'HEAD' ? 'HEAD' : 'GET';
      const isSameServer = url.origin === request.url.origin;
      request = isSameServer
        ? { ...request, url }
        : { method, url, headers: { accept: first.headers?.accept ?? '*/*' } };
    }
    throw new RequestError(`it redirected more than ${MOST_REDIRECTS} times`);
  }
}
