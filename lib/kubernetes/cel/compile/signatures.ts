// The functions and operators that the API server declares, with their types.
import { groupBy } from '../../../support/collections.ts';
import { type CelType, DYN, parseTypes } from './types.ts';

export interface Overload {
  name: string;
  isMethod: boolean;
  /** A method's receiver is the first. */
  params: CelType[];
  result: CelType;
  /** The first release that takes it in a new expression, which is one after the release that brought it. */
  since: number;
}

const NUMBERS = ['int', 'uint', 'double'];
const ORDERED = [...NUMBERS, 'bool', 'string', 'bytes', 'timestamp', 'duration'];
const ORDERINGS = '<|<=|>|>=';
const FORMATS =
  'dns1123Label dns1123Subdomain dns1035Label qualifiedName dns1123LabelPrefix dns1123SubdomainPrefix dns1035LabelPrefix labelValue uri uuid byte date datetime';
const CLOCK = 'getHours|getMinutes|getSeconds|getMilliseconds';
const CALENDAR = `getFullYear|getMonth|getDayOfYear|getDayOfMonth|getDate|getDayOfWeek|${CLOCK}`;

const conversions = (target: string, sources: string): string[] =>
  [target, ...sources.split(' ')].map((source) => `${target}(${source}): ${target}`);

/** By release. A method starts with a dot, and "|" parts names that share a signature. */
const SIGNATURES: Record<number, string[]> = {
  0: [
    '&&(bool, bool): bool',
    '||(bool, bool): bool',
    '!(bool): bool',
    '?:(bool, T, T): T',
    '==|!=(T, T): bool',
    ...ORDERED.map((type) => `${ORDERINGS}(${type}, ${type}): bool`),
    ...NUMBERS.flatMap((a) => NUMBERS.map((b) => `${ORDERINGS}(${a}, ${b}): bool`)),
    ...NUMBERS.map((type) => `+|-|*|/(${type}, ${type}): ${type}`),
    ...['int', 'uint'].map((type) => `%(${type}, ${type}): ${type}`),
    ...['int', 'double'].map((type) => `-(${type}): ${type}`),
    ...['string', 'bytes', 'list<T>'].map((type) => `+(${type}, ${type}): ${type}`),
    '+|-(duration, duration): duration',
    '+|-(timestamp, duration): timestamp',
    '+(duration, timestamp): timestamp',
    '-(timestamp, timestamp): duration',
    'in(T, list<T>): bool',
    'in(K, map<K, V>): bool',
    '[](list<T>, int): T',
    '[](map<K, V>, K): V',
    '[?](list<T>, int): optional<T>',
    '[?](map<K, V>, K): optional<V>',
    '[]|[?](optional<list<T>>, int): optional<T>',
    '[]|[?](optional<map<K, V>>, K): optional<V>',
    ...['string', 'bytes', 'list<T>', 'map<K, V>'].map((type) => `size|.size(${type}): int`),
    'type(T): type',
    'dyn(T): dyn',
    ...conversions('bool', 'string'),
    ...conversions('bytes', 'string'),
    ...conversions('int', 'uint double string timestamp duration'),
    ...conversions('uint', 'int double string'),
    ...conversions('double', 'int uint string'),
    ...conversions('string', 'bool int uint double bytes timestamp duration IP CIDR'),
    ...conversions('timestamp', 'string int'),
    ...conversions('duration', 'string int'),
    `.${CALENDAR.replaceAll('|', '|.')}(timestamp): int`,
    `.${CALENDAR.replaceAll('|', '|.')}(timestamp, string): int`,
    `.${CLOCK.replaceAll('|', '|.')}(duration): int`,

    'matches|.matches|.contains|.startsWith|.endsWith(string, string): bool',
    '.lowerAscii|.upperAscii|.trim(string): string',
    '.charAt|.substring(string, int): string',
    '.substring(string, int, int): string',
    '.indexOf|.lastIndexOf(string, string): int',
    '.indexOf|.lastIndexOf(string, string, int): int',
    '.replace(string, string, string): string',
    '.replace(string, string, string, int): string',
    '.split|.findAll(string, string): list<string>',
    '.split|.findAll(string, string, int): list<string>',
    '.find(string, string): string',
    '.join(list<string>): string',
    '.join(list<string>, string): string',

    ...ORDERED.flatMap((type) => [`.isSorted(list<${type}>): bool`, `.min|.max(list<${type}>): ${type}`]),
    ...[...NUMBERS, 'duration'].map((type) => `.sum(list<${type}>): ${type}`),
    '.indexOf|.lastIndexOf(list<T>, T): int',

    'optional.of|optional.ofNonZeroValue(T): optional<T>',
    'optional.none(): optional<T>',
    'optional.unwrap|.unwrapOpt(list<optional<T>>): list<T>',
    '.hasValue(optional<T>): bool',
    '.value(optional<T>): T',
    '.or(optional<T>, optional<T>): optional<T>',
    '.orValue(optional<T>, T): T',
    '.first|.last(list<T>): optional<T>',

    'url(string): URL',
    'isURL|isQuantity(string): bool',
    '.getScheme|.getHost|.getHostname|.getPort|.getEscapedPath(URL): string',
    '.getQuery(URL): map<string, list<string>>',

    'quantity(string): Quantity',
    'sign|.asInteger(Quantity): int',
    '.isInteger(Quantity): bool',
    '.asApproximateFloat(Quantity): double',
    '.add|.sub(Quantity, Quantity): Quantity',
    '.add|.sub(Quantity, int): Quantity',
    '.isGreaterThan|.isLessThan(Quantity, Quantity): bool',
    '.compareTo(Quantity, Quantity): int',

    '.path(Authorizer, string): PathCheck',
    '.group(Authorizer, string): GroupCheck',
    '.serviceAccount(Authorizer, string, string): Authorizer',
    '.resource(GroupCheck, string): ResourceCheck',
    '.subresource|.namespace|.name|.fieldSelector|.labelSelector(ResourceCheck, string): ResourceCheck',
    '.check(PathCheck, string): Decision',
    '.check(ResourceCheck, string): Decision',
    '.allowed|.errored(Decision): bool',
    '.reason|.error(Decision): string',
    'jsonpatch.escapeKey(string): string',
  ],
  30: [
    '.format(string, list<dyn>): string',
    'strings.quote(string): string',
    'sets.contains|sets.equivalent|sets.intersects(list<T>, list<T>): bool',
  ],
  31: [
    'ip(string): IP',
    'cidr(string): CIDR',
    'isIP|isCIDR|ip.isCanonical(string): bool',
    '.family(IP): int',
    '.isUnspecified|.isLoopback|.isLinkLocalMulticast|.isLinkLocalUnicast|.isGlobalUnicast(IP): bool',
    '.containsIP|.containsCIDR(CIDR, string): bool',
    '.containsIP(CIDR, IP): bool',
    '.containsCIDR(CIDR, CIDR): bool',
    '.ip(CIDR): IP',
    '.masked(CIDR): CIDR',
    '.prefixLength(CIDR): int',
  ],
  32: [
    ...FORMATS.split(' ').map((name) => `format.${name}(): Format`),
    'format.named(string): optional<Format>',
    '.validate(Format, string): optional<list<string>>',
  ],
  34: [
    'semver(string): Semver',
    'semver(string, bool): Semver',
    'isSemver(string): bool',
    'isSemver(string, bool): bool',
    '.major|.minor|.patch(Semver): int',
    '.isGreaterThan|.isLessThan(Semver, Semver): bool',
    '.compareTo(Semver, Semver): int',
  ],
  35: [
    'lists.range(int): list<int>',
    '.slice(list<T>, int, int): list<T>',
    '.flatten(list<list<T>>): list<T>',
    '.flatten(list<dyn>, int): list<dyn>',
    '.sort|.reverse|.distinct(list<T>): list<T>',
  ],
  38: ['.includes(dyn, dyn): bool'],
};

function overloadsOf(signature: string, since: number): Overload[] {
  const [, names = '', params = '', result = ''] = /^(.+)\((.*)\): (.+)$/.exec(signature) ?? [];
  return (names === '||' ? [names] : names.split('|')).map((name) => ({
    name: name.replace(/^\./, ''),
    isMethod: name.startsWith('.'),
    params: parseTypes(params),
    result: parseTypes(result)[0] ?? DYN,
    since,
  }));
}

export const OVERLOADS: Map<string, Overload[]> = groupBy(
  Object.entries(SIGNATURES).flatMap(([since, signatures]) =>
    signatures.flatMap((signature) => overloadsOf(signature, Number(since))),
  ),
  ({ name }) => name,
);
