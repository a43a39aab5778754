// The way to one cluster: its address, a pool of connections, and the credentials of the moment.
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { urlToHttpOptions } from 'node:url';
import { UsageError } from '../../support/errors.ts';
import { VERSION } from '../../support/package-files.ts';
import { quoted } from '../../support/text.ts';
import { type Credentials, credentialsOf } from './credentials.ts';
import { findTarget, type Impersonation, type ClusterTarget } from './kubeconfig.ts';
import { agentFor, hostOf, isLoopback, proxyFor } from './proxy.ts';
import { proxyTrustOf, tlsFault, tlsOptions } from './tls.ts';

const REQUEST_TIMEOUT = 30_000;
// Long enough for a person to log in with a browser.
const PLUGIN_TIMEOUT = 300_000;

export interface ConnectionOptions {
  kubeconfig?: string;
  context?: string;
  /** The user to impersonate. */
  as?: string;
  /** Milliseconds that one request may take, its body included. It limits a credential plugin too. */
  requestTimeout?: number;
}

/** What every request carries for as long as one set of credentials lasts. */
export interface Session {
  options: RequestOptions & { path: string; headers: OutgoingHttpHeaders };
  expires: number;
  /** The server has taken these credentials before, so a 401 means that they ran out. */
  wasAccepted?: boolean;
}

/** Node writes header values as Latin-1, and the API server reads them as UTF-8. */
const headerText = (text: string): string => Buffer.from(text).toString('latin1');

function impersonationHeaders({ user, uid, groups, extra }: Impersonation): OutgoingHttpHeaders {
  if (!user && (uid || groups?.length || Object.keys(extra ?? {}).length))
    throw new UsageError('The kubeconfig sets as-groups, as-uid or as-user-extra for nobody. Name a user with --as.');
  return {
    ...(user && { 'impersonate-user': headerText(user) }),
    ...(uid && { 'impersonate-uid': headerText(uid) }),
    ...(groups && { 'impersonate-group': groups.map(headerText) }),
    ...Object.fromEntries(
      Object.entries(extra ?? {}).map(([key, values]) => [
        `impersonate-extra-${encodeURIComponent(key)}`,
        values.map(headerText),
      ]),
    ),
  };
}

export class Connection {
  /** Without any user name or password, so it is safe to show. */
  readonly server: string;
  private login?: Promise<Session>;

  private constructor(
    readonly target: ClusterTarget,
    private readonly route: { url: URL; proxy?: URL; agent: Agent },
    readonly timeouts: { request: number; plugin: number },
  ) {
    this.server = route.url.origin + route.url.pathname.replace(/\/+$/, '');
  }

  static async open({ as, requestTimeout, ...choice }: ConnectionOptions): Promise<Connection> {
    const target = findTarget(choice);
    if (as) target.impersonation = { ...target.impersonation, user: as };
    const { name, server, proxyUrl } = target.cluster;
    const url = URL.parse(server.includes('://') ? server : `http://${server}`);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new UsageError(
        `The server of the cluster ${quoted(name)} is not an https or http URL. Fix the kubeconfig.`,
      );

    const timeouts = { request: requestTimeout ?? REQUEST_TIMEOUT, plugin: requestTimeout ?? PLUGIN_TIMEOUT };
    const proxy = proxyFor(url, proxyUrl, process.env);
    const agent = await agentFor(url, proxy, timeouts.request, () => proxyTrustOf(target.cluster));
    return new Connection(target, { url, proxy, agent }, timeouts);
  }

  /** Parallel requests share one login, and one renewal. */
  async session(): Promise<Session> {
    const login = (this.login ??= this.logIn());
    const session = await login;
    if (session.expires > Date.now()) return session;
    if (this.login === login) this.login = this.logIn();
    return this.login;
  }

  /** A fault that ends the run. `cause` says what is wrong and what to do. */
  failure(cause: string): UsageError {
    const { proxy } = this.route;
    const through = proxy ? `, through the proxy ${proxy.host}` : '';
    return new UsageError(
      `Cannot read the cluster at ${this.server} (context ${quoted(this.target.context)}${through}): ${cause}`,
    );
  }

  tlsFailure(error: NodeJS.ErrnoException): UsageError | undefined {
    const cause = tlsFault(error, this.target.cluster);
    return cause ? this.failure(cause) : undefined;
  }

  close(): void {
    this.route.agent.destroy();
  }

  private async logIn(): Promise<Session> {
    const { url, proxy, agent } = this.route;
    const { cluster, impersonation } = this.target;
    const isSecure = url.protocol === 'https:';
    // No credential crosses a network in the clear.
    const isPrivate = isSecure || (isLoopback(url) && !proxy);
    const credentials: Credentials = isPrivate ? await credentialsOf(this.target, this.timeouts.plugin) : {};
    const { authorization, expires = Infinity } = credentials;
    const headers = {
      'user-agent': `kube-certify/${VERSION}`,
      ...(authorization && { authorization }),
      ...(impersonation && impersonationHeaders(impersonation)),
    };
    const { protocol, hostname, port, auth } = urlToHttpOptions(url);
    const path = this.server.slice(url.origin.length);
    const tls = isSecure && tlsOptions(cluster, hostOf(url), credentials);
    return { options: { protocol, hostname, port, path, agent, headers, ...(isPrivate && { auth }), ...tls }, expires };
  }
}
