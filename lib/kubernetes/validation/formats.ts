// The formats of a CRD's strings that we hold them to. Each test is at most as strict as the API server's.
import { dnsLabelFault, dnsSubdomainFault } from '../labels/label-syntax.ts';
import { isBase64, isDate, isTime } from './faults.ts';
import { ipFamily, parseCidr } from './value-rules.ts';

/** By the format's name without hyphens: a test, and what a text that fails it must be. */
const FORMATS = new Map<string, [(text: string) => unknown, string]>([
  ['datetime', [isTime, 'a time such as 2026-01-31T12:00:00Z']],
  ['date', [isDate, 'a date such as 2026-01-31']],
  ['duration', [(text) => /^[+-]?0$|\d\.?\s*[a-zµμ]/i.test(text), 'a duration such as 90s']],
  ['byte', [isBase64, 'base64']],
  ['ipv4', [(text) => ipFamily(text) && text.includes('.'), 'an IPv4 address']],
  ['ipv6', [(text) => ipFamily(text) === 6, 'an IPv6 address']],
  ['cidr', [parseCidr, 'a range such as 192.0.2.0/24']],
  ['mac', [(text) => /^[\da-f][\da-f:.-]{11,}$/i.test(text), 'a MAC address']],
  ['uuid', [(text) => /^[\da-f]{32}$/i.test(text.replaceAll('-', '')), 'a UUID']],
  ['uri', [(text) => /^([a-z][a-z\d+.-]*:|\/|\*$)/i.test(text), 'a URI with a scheme, or an absolute path']],
  ['email', [(text) => /.@./.test(text), 'an email address']],
  ['hostname', [(text) => /^[^\s_/:@*]+$/.test(text), 'a host name']],
  ['k8sshortname', [(text) => !dnsLabelFault(text), 'a lower-case DNS label']],
  ['k8slongname', [(text) => !dnsSubdomainFault(text), 'a lower-case DNS name']],
]);

// The server checks these too, and ignores a format that it does not know.
const OTHER_FORMATS = /^(uuid[345]|bsonobjectid|isbn(10|13)?|creditcard|ssn|hexcolor|rgbcolor)$/;

export const isCheckedFormat = (format: string): boolean =>
  FORMATS.has(format.replaceAll('-', '')) || OTHER_FORMATS.test(format);

export function formatFault(text: string, format = ''): string | undefined {
  const [test, expected] = FORMATS.get(format.replaceAll('-', '')) ?? [];
  return test && !test(text) ? `must be ${expected}` : undefined;
}
