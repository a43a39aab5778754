// Rules on one value that many fields share. Each says what a value that breaks it must be.
import { BlockList, isIP } from 'node:net';
import { suggestion } from '../../support/text.ts';
import { ONE, parseQuantity } from '../api/quantity.ts';
import { dnsLabelFault, dnsSubdomainFault, labelKeyFault, tooLong } from '../labels/label-syntax.ts';
import { mustBeOneOf, shown } from './faults.ts';
import type { Relation, TypeRules, ValueRule } from './type-rules.ts';

export { dnsLabelFault as dnsLabel, dnsSubdomainFault as dnsSubdomain, labelKeyFault as qualifiedName };

export const all =
  <Value>(...rules: ValueRule<Value>[]): ValueRule<Value> =>
  (value, at) =>
    rules.reduce<ReturnType<ValueRule<Value>>>((fault, rule) => fault || rule(value, at), undefined);

/** For a pointer that the server lets be empty. */
export const orEmpty =
  (rule: ValueRule<string>): ValueRule<string> =>
  (text, at) =>
    text !== '' && rule(text, at);

export const oneOf =
  (...allowed: string[]): ValueRule<string> =>
  (text) =>
    !allowed.includes(text) && mustBeOneOf(text, allowed);

export const atLeast =
  (least: number): ValueRule<number> =>
  (value) =>
    value < least && `must be at least ${least}`;

export const between =
  (least: number, most: number): ValueRule<number> =>
  (value) =>
    (value < least || value > most) && `must be from ${least} to ${most}`;

export const matching =
  (pattern: RegExp, demand: string): ValueRule<string> =>
  (text) =>
    !pattern.test(text) && demand;

export const atMostCharacters =
  (most: number): ValueRule<string> =>
  (text) =>
    tooLong(text, most);

export const notNegative = atLeast(0);
export const positive = atLeast(1);
export const portNumber = between(1, 65535);

/** The same rule for several fields. */
export const each = <Name extends string, Value>(
  rule: ValueRule<Value>,
  ...names: Name[]
): Record<Name, ValueRule<Value>> =>
  Object.fromEntries(names.map((name) => [name, rule])) as Record<Name, ValueRule<Value>>;

export const letterFirstLabel = all(dnsLabelFault, matching(/^[a-z]/, 'must start with a letter'));

/** Since 1.36 it may start with a digit. */
export const serviceName: ValueRule<string> = (text, at) =>
  at.releases.last >= 36 ? dnsLabelFault(text) : letterFirstLabel(text, at);

export const portName = all(
  atMostCharacters(15),
  dnsLabelFault,
  (text) => !/[a-z]/.test(text) && 'must hold a letter. Write a port number without quotes',
  (text) => text.includes('--') && 'must not hold "--"',
);

export const portNumberOrName: ValueRule<number | string> = (port, at) =>
  typeof port === 'number' ? portNumber(port, at) : portName(port, at);

/** A name that can stand in a URL. */
export const pathSegment: ValueRule<string> = (text) =>
  (/[/%]/.test(text) || text === '.' || text === '..') && 'must not hold "/" or "%", nor be "." or ".."';

export const noBackstep: ValueRule<string> = (path) => path.split('/').includes('..') && 'must not hold ".."';
export const relativePath = all((path: string) => path.startsWith('/') && 'must be a relative path', noBackstep);

export const countOrPercent: ValueRule<number | string> = (value, at) =>
  typeof value === 'number'
    ? notNegative(value, at)
    : !/^\d+%$/.test(value) && 'must be a number without quotes, or a percentage such as "25%"';

export const countOrShare = all(
  countOrPercent,
  (value) => typeof value === 'string' && parseInt(value) > 100 && 'must be at most 100%',
);

export const notNegativeQuantity: ValueRule<string> = (value) =>
  (parseQuantity(value) ?? 0n) < 0n && 'must not be negative';
export const positiveQuantity: ValueRule<string> = (value) =>
  (parseQuantity(value) ?? ONE) <= 0n && 'must be above zero';

/** Whether both are quantities, and the first is the greater. */
export function exceeds(quantity: string | undefined, bound: string | undefined): boolean {
  const [value, most] = [parseQuantity(quantity), parseQuantity(bound)];
  return value !== undefined && most !== undefined && value > most;
}

/** 4, 6, or 0 for no address. Older fields take leading zeros. */
export const ipFamily = (text: string): number => (text.includes('%') ? 0 : isIP(text.replace(/\b0+(?=\d)/g, '')));

export const ipAddress: ValueRule<string> = (text) => !ipFamily(text) && 'must be an IP address';

export function parseCidr(text: string): { address: string; prefix: number; family: 'ipv4' | 'ipv6' } | undefined {
  const [, address = '', prefix] = /^(.*)\/(\d+)$/.exec(text) ?? [];
  const family = ipFamily(address);
  if (!family || Number(prefix) > (family === 4 ? 32 : 128)) return undefined;
  return {
    address: address.replace(/\b0+(?=\d)/g, ''),
    prefix: Number(prefix),
    family: family === 4 ? 'ipv4' : 'ipv6',
  };
}

export const cidr: ValueRule<string> = (text) => !parseCidr(text) && 'must be a range such as 192.0.2.0/24';

/** Whether both are ranges, and the first is no proper part of the second. */
export function isOutside(inner: string, outer: string): boolean {
  const [part, whole] = [parseCidr(inner), parseCidr(outer)];
  if (!part || !whole) return false;
  const range = new BlockList();
  range.addSubnet(whole.address, whole.prefix, whole.family);
  return part.prefix <= whole.prefix || !range.check(part.address, part.family);
}

const isGiven = (value: unknown): boolean =>
  Array.isArray(value) ? value.length > 0 : value !== undefined && value !== '';

/** A field that must be set under a condition, which `because` names. */
export const neededIf = (condition: unknown, path: string, value: unknown, because: string): Relation => [
  path,
  Boolean(condition) && !isGiven(value) && `is missing, but ${because} needs it`,
];

/** A field that must not be set under a condition, which `because` names. */
export const forbiddenIf = (condition: unknown, path: string, value: unknown, because: string): Relation => [
  path,
  Boolean(condition) && isGiven(value) && `is set, but does not go with ${because}`,
];

/** A value that breaks a rule only under a condition. */
export const demandedIf = (
  condition: unknown,
  path: string,
  value: unknown,
  demand: string | false | undefined,
): Relation => [path, Boolean(condition) && demand && `is ${shown(value)}, but ${demand}`];

/** The items whose identity an earlier one has. Those without an identity are left out. */
export function repeated<Item>(items: Item[], identityOf: (item: Item) => string | false | undefined | 0): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const identity = identityOf(item);
    return identity && seen.size === seen.add(identity).size;
  });
}

/** A struct whose field `by` says which one of its other fields is set. */
export const union = (by: string, members: Record<string, string>): TypeRules => ({
  required: [by],
  values: { [by]: oneOf(...Object.keys(members)) as ValueRule<unknown> },
  relations(_, { value }) {
    const [choice, own] = Object.entries(members).find(([name]) => name === value[by]) ?? [];
    if (!own) return [];
    const because = `the ${by} ${choice}`;
    if (!value[own]) return [neededIf(true, own, undefined, because)];
    return Object.values(members).map((name) => forbiddenIf(name !== own, name, value[name], because));
  },
});

/** A reference to one of a pod's volumes, containers or claims, which are named by DNS labels. */
export function unknownName(name: string, names: (string | undefined)[], noun: string): string | undefined {
  // One whose own name is at fault may be the one that was meant.
  if (names.includes(name) || names.some((other) => typeof other !== 'string' || dnsLabelFault(other)))
    return undefined;
  const hint = suggestion(name, names as string[]);
  return `the pod has no ${noun} of that name${hint && `.${hint}`}`;
}
