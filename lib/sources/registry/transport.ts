// One request to a registry, its token service or its storage, through the user's proxy and with Docker's authorities.
import { existsSync, readdirSync } from 'node:fs';
import http, { type Agent, type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createSecureContext, type SecureContext } from 'node:tls';
import { collectBytes } from '../../support/byte-stream.ts';
import { getOrCreate, lazy } from '../../support/collections.ts';
import { causeOf } from '../../support/errors.ts';
import { inMebibytes } from '../../support/limits.ts';
import { VERSION } from '../../support/package-files.ts';
import { readText } from '../../support/read-text.ts';
import { agentFor, isLoopback, proxyFor } from '../cluster/proxy.ts';
import { RequestError, unanswered } from '../cluster/request-error.ts';
import { systemAuthorities } from '../cluster/tls.ts';

// The size up to which the distribution specification has registries take a manifest.
const LARGEST_BODY = 4 * 2 ** 20;

export interface HttpRequest {
  method: 'GET' | 'HEAD' | 'POST';
  url: URL;
  headers?: OutgoingHttpHeaders;
  body?: string;
  /** In place of what is installed for the host. */
  tls?: { secureContext?: SecureContext; rejectUnauthorized?: boolean };
}

export interface TransportOptions {
  /** The milliseconds that one request may take, its body included. */
  timeout: number;
  /** How long a server may be silent, if less. */
  idleTimeout?: number;
  largestBody?: number;
  /** Each throws a RequestError for a place that must not be asked. */
  guard?: { check(url: URL): void; lookup: LookupFunction };
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** The certificates and keys that Docker and Podman keep for a host. */
function certificateFilesOf(host: string): string[] {
  const roots = ['/etc/docker', '/etc/containers', join(homedir(), '.docker'), join(homedir(), '.config/containers')];
  return roots
    .map((root) => join(root, 'certs.d', host))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => {
      try {
        return readdirSync(folder).map((name) => join(folder, name));
      } catch (error) {
        throw new RequestError(`the certificates in ${folder} cannot be read: ${causeOf(error)}`);
      }
    });
}

/** A loopback address speaks plain HTTP, unless certificates are installed for it. */
export function urlOfRegistry(name: string): URL {
  const host = name === 'docker.io' ? 'registry-1.docker.io' : name;
  const plain = URL.parse(`http://${host}`);
  if (!plain) throw new RequestError('its address is not valid');
  return isLoopback(plain) && certificateFilesOf(host).length === 0 ? plain : new URL(`https://${host}`);
}

function failureOf(error: NodeJS.ErrnoException, { host }: URL): RequestError {
  if (error instanceof RequestError) return error;
  const { code = '' } = error;
  if (/^ERR_SSL_.*_ALERT_/.test(code)) return new RequestError(`${host} refused the TLS connection (${code})`);
  if (/CERT|UNABLE_TO_VERIFY|INVALID_(CA|PURPOSE)/.test(code))
    return new RequestError(
      `the certificate of ${host} could not be verified (${code}); put its authority into ~/.docker/certs.d/${host}/ca.crt`,
    );
  return code === 'EPROTO' ? new RequestError(`${host} does not speak TLS`) : unanswered(error);
}

export class Transport {
  private readonly routes = new Map<string, Promise<{ agent: Agent; secureContext?: SecureContext }>>();
  private readonly usualTrust = lazy(() => createSecureContext({ ca: systemAuthorities() }));

  constructor(private readonly options: TransportOptions) {}

  async send({ method, url, headers, body, tls }: HttpRequest): Promise<Reply> {
    const { timeout, idleTimeout, largestBody = LARGEST_BODY, guard } = this.options;
    guard?.check(url);
    const route = await getOrCreate(this.routes, url.origin, () => this.routeTo(url));
    const options = {
      ...route,
      ...tls,
      lookup: guard?.lookup,
      timeout: idleTimeout,
      method,
      headers: { 'user-agent': `kube-certify/${VERSION}`, ...headers },
    };
    return new Promise<Reply>((resolve, reject) => {
      const request = (url.protocol === 'https:' ? https : http).request(url, options, (response) => {
        collectBytes(response, largestBody).then((bytes) => {
          if (bytes) resolve({ status: response.statusCode ?? 0, headers: response.headers, body: bytes });
          else reject(new RequestError(`its answer is larger than the limit of ${inMebibytes(largestBody)}`));
        }, reject);
      });
      const giveUpAfter = (wait: number) => (): void => {
        reject(new RequestError(`no complete answer came within ${wait / 1000} s`, { attempts: 2 }));
        request.destroy();
      };
      const deadline = setTimeout(giveUpAfter(timeout), timeout);
      if (idleTimeout) request.on('timeout', giveUpAfter(idleTimeout));
      request.on('error', reject).on('close', () => clearTimeout(deadline));
      request.end(body);
    }).catch((error: NodeJS.ErrnoException) => {
      throw failureOf(error, url);
    });
  }

  async close(): Promise<void> {
    for (const route of await Promise.allSettled(this.routes.values()))
      if (route.status === 'fulfilled') route.value.agent.destroy();
    this.routes.clear();
  }

  private async routeTo(url: URL): Promise<{ agent: Agent; secureContext?: SecureContext }> {
    const agent = await agentFor(url, proxyFor(url, undefined, process.env), this.options.timeout);
    return url.protocol === 'https:' ? { agent, secureContext: this.trustFor(url.host) } : { agent };
  }

  private trustFor(host: string): SecureContext {
    const files = certificateFilesOf(host);
    if (files.length === 0) return this.usualTrust();
    const read = (file: string): string => readText(file, 'the certificate file');
    const client = files.find((file) => file.endsWith('.cert'));
    try {
      return createSecureContext({
        ca: [...systemAuthorities(), ...files.filter((file) => file.endsWith('.crt')).map(read)],
        ...(client && { cert: read(client), key: read(client.replace(/cert$/, 'key')) }),
        allowPartialTrustChain: true,
      });
    } catch (error) {
      throw new RequestError(`the files in certs.d/${host} cannot be used: ${causeOf(error).replace(/\.$/, '')}`);
    }
  }
}
