// Kubernetes' URL library. It follows Go's net/url, which unlike the URL class keeps default ports and the host's case.
import { unescape } from 'node:querystring';
import { groupBy } from '../../../support/collections.ts';
import { fail } from '../evaluation.ts';
import { type Library, Opaque } from './library.ts';

const PARTS =
  /^(?:(?<scheme>[a-z][a-z\d+.-]*):(?:\/\/(?<authority>[^/?#]*))?|(?=\/))(?<path>[^?#]*)(?:\?(?<query>[^#]*))?/i;
const AUTHORITY =
  /^(?:[\w.:~!$&'()*+,;=%@-]*@)?(?<host>(?:\[(?<ipv6>[^\]]*)\]|(?<name>[^\s[\]\\^`{|}@]*?))(?::(?<port>\d*))?)$/;
const UNUSABLE = /\p{Cc}|^[^?]*%(?![\da-f]{2})/iu;

type UrlParts = Partial<Record<'scheme' | 'authority' | 'path' | 'query' | 'host' | 'ipv6' | 'name' | 'port', string>>;

class Url extends Opaque {
  constructor(
    readonly identity: string,
    readonly parts: UrlParts,
  ) {
    super();
  }
}

export function parseUrl(text: string): Url | undefined {
  const parts: UrlParts | undefined = UNUSABLE.test(text) ? undefined : PARTS.exec(text)?.groups;
  const host: UrlParts | undefined = AUTHORITY.exec(parts?.authority ?? '')?.groups;
  const hasBadPort = host?.name?.includes(':') && host.port === undefined;
  return parts && host && !hasBadPort ? new Url(text, { ...parts, ...host }) : undefined;
}

function queryOf({ parts }: Url): Map<string, string[]> {
  const groups = groupBy(new URLSearchParams(parts.query), ([name]) => name);
  return new Map([...groups].map(([name, pairs]) => [name, pairs.map(([, value]) => value)]));
}

/** A path that is escaped throughout stays as it was written. An opaque URL, such as mailto:, has none. */
function escapedPath({ parts: { path = '' } }: Url): string {
  if (!path.startsWith('/')) return '';
  return /^[\w!$%&'()*+,./:;=@[\]~-]*$/.test(path) ? path : encodeURI(unescape(path));
}

export const urls: Library = {
  types: { URL: Url },
  functions: {
    'url(string): URL': (text: string) => parseUrl(text) ?? fail(`"${text}" is not an absolute URL or path`),
    'isURL(string): bool': (text: string) => parseUrl(text) !== undefined,
    'URL.getScheme(): string': ({ parts }: Url) => parts.scheme?.toLowerCase() ?? '',
    'URL.getHost(): string': ({ parts }: Url) => parts.host ?? '',
    'URL.getHostname(): string': ({ parts }: Url) => parts.ipv6 ?? parts.name ?? '',
    'URL.getPort(): string': ({ parts }: Url) => parts.port ?? '',
    'URL.getEscapedPath(): string': escapedPath,
    'URL.getQuery(): dyn': queryOf,
  },
};
