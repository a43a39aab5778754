// Whom --fetch may ask. Manifests may come from anyone, and must not reach the services that tell a machine its secrets.
import { lookup as systemLookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import type { Config } from '../../../config/config.ts';
import { redactUrl } from '../../../snapshot/credentials.ts';
import { globMatcher } from '../../../support/text.ts';
import { hostOf } from '../../cluster/proxy.ts';
import { RequestError } from '../../cluster/request-error.ts';

const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443', 'ssh:': '22', 'git:': '9418' };

const BARRED = new BlockList();
BARRED.addSubnet('169.254.0.0', 16);
BARRED.addSubnet('fe80::', 10, 'ipv6');
// The metadata services that stand outside those ranges: Alibaba's, Azure's, and by IPv6 AWS's and Google's.
BARRED.addAddress('100.100.100.200');
BARRED.addAddress('168.63.129.16');
BARRED.addSubnet('fd00:ec2::', 32, 'ipv6');
BARRED.addAddress('fd20:ce::254', 'ipv6');

/** A proxy would resolve the name in our place. */
export const isBarred = (host: string): boolean =>
  isIP(host) ? BARRED.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4') : /^metadata\.google\.internal\.?$/i.test(host);

const barred = (host: string): RequestError =>
  new RequestError(`${host} is a link-local or metadata address, which is never fetched`);

export class HostGuard {
  private readonly isAllowed: (host: string) => boolean;

  constructor(
    allow: Config['fetch']['allow'],
    private readonly resolve: LookupFunction = systemLookup,
  ) {
    this.isAllowed = globMatcher(allow.length > 0 ? allow.map((glob) => glob.toLowerCase()) : ['*']);
  }

  /** A host without a port in `fetch.allow` stands for the protocol's usual one. */
  check(url: URL): void {
    const usual = DEFAULT_PORTS[url.protocol];
    if (!usual) throw new RequestError(`its protocol ${url.protocol.slice(0, -1)} is never fetched`);
    if (isBarred(hostOf(url))) throw barred(url.hostname);
    const [name, port] = [url.hostname.toLowerCase(), url.port || usual];
    if (!this.isAllowed(`${name}:${port}`) && !(port === usual && this.isAllowed(name)))
      throw new RequestError(`${url.host} is not in fetch.allow`);
  }

  /** Judges the very addresses that the connection then uses. */
  readonly lookup: LookupFunction = (host, options, done) =>
    this.resolve(host, options, (error, found, family) => {
      const isRefused =
        !error && [found].flat().some((each) => isBarred(typeof each === 'string' ? each : each.address));
      done(isRefused ? barred(host) : error, found, family);
    });

  /** For a program that connects by itself. A name that is unknown here may be known to a proxy or to SSH. */
  checkAddresses(url: URL): Promise<void> {
    return new Promise((resolve, reject) =>
      this.lookup(hostOf(url), { all: true }, (error) => (error instanceof RequestError ? reject(error) : resolve())),
    );
  }
}

/** The address at the mirror with the longest `url` that covers it, or else the address itself. */
export function mirrorOf(address: string, sources: Config['sources']): string {
  const [nearest] = sources
    .flatMap(({ url, mirror }) => {
      const prefix = url.replace(/(\.git)?\/*$/, '');
      const rest = address.slice(prefix.length);
      const isCovered = address.toLowerCase().startsWith(prefix.toLowerCase()) && /^(\.git)?($|[/?])/.test(rest);
      return mirror && isCovered ? { mirror, rest: rest.replace(/^\.git/, '') } : [];
    })
    .sort((a, b) => a.rest.length - b.rest.length);
  return nearest ? nearest.mirror.replace(/\/+$/, '') + nearest.rest : address;
}

/** For reports and messages. Git takes a token in the place of the user, too. */
export const withoutLogin = (address: string): string =>
  redactUrl(address.replace(/^((?:https?|oci):\/\/)[^/]*@/i, '$1'));
