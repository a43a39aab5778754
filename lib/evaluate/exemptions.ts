// What waivers and entries of acceptUnseen have in common: they narrow by patterns, expire, and can go unused.
import { getOrCreate, groupBy } from '../support/collections.ts';
import { globMatcher } from '../support/text.ts';

const NARROWING_KEYS = ['kind', 'namespace', 'name', 'container', 'path', 'unit', 'file'] as const;

/** What a rule narrows by, and what a finding or an unseen entry is described with. */
export type Coordinates = Partial<Record<(typeof NARROWING_KEYS)[number], string>>;

export interface Exemption<Rule> {
  rule: Rule;
  /** Its place in the config's list. */
  index: number;
  isExpired: boolean;
  matches: number;
  covers(coordinates: Coordinates): boolean;
}

type NarrowingKey = keyof Coordinates;

const folded = (key: NarrowingKey, text: string): string => (key === 'kind' ? text.toLowerCase() : text);

const isLiteral = (pattern: string | undefined): pattern is string => pattern !== undefined && !/[*?]/.test(pattern);

export function exemptionsOf<Rule extends Coordinates & { expires?: string }>(
  rules: Rule[],
  takenAt: string,
): Exemption<Rule>[] {
  return rules.map((rule, index) => {
    const tests = NARROWING_KEYS.flatMap((key) => {
      if (rule[key] === undefined) return [];
      const pattern = folded(key, rule[key]);
      const matches = isLiteral(pattern) ? (text: string) => text === pattern : globMatcher([pattern]);
      return (coordinates: Coordinates) => matches(folded(key, coordinates[key] ?? ''));
    });
    return {
      rule,
      index,
      // It holds through its last day, in UTC.
      isExpired: rule.expires !== undefined && rule.expires < takenAt.slice(0, 10),
      matches: 0,
      covers: (coordinates) => tests.every((test) => test(coordinates)),
    };
  });
}

/** The texts between a rule's wildcards. All that it covers holds each of them. */
const fragmentsOf = (rule: Coordinates): { key: NarrowingKey; text: string }[] =>
  NARROWING_KEYS.flatMap((key) =>
    folded(key, rule[key] ?? '')
      .split(/[*?]/)
      .map((text) => ({ key, text })),
  ).filter(({ text }) => text !== '');

/**
 * Returns a function that finds the first rule in force that covers something, and counts a match for all that do.
 * Thousands of rules are usual, so each is tried only where its rarest fragment occurs.
 */
export function finderAmong<Rule extends Coordinates>(
  exemptions: Exemption<Rule>[],
): (coordinates: Coordinates) => Rule | undefined {
  const inForce = exemptions.filter(({ isExpired }) => !isExpired);
  const sharing = groupBy(
    inForce.flatMap(({ rule }) => fragmentsOf(rule)),
    ({ key, text }) => `${key} ${text}`,
  );
  const usesOf = ({ key, text }: { key: NarrowingKey; text: string }): number =>
    sharing.get(`${key} ${text}`)?.length ?? 0;
  // By the key, then by the length of the fragment, then by the fragment.
  const indexes = new Map<NarrowingKey, Map<number, Map<string, Exemption<Rule>[]>>>();
  for (const exemption of inForce) {
    const [{ key, text } = { key: 'kind' as NarrowingKey, text: '' }] = fragmentsOf(exemption.rule).sort(
      (a, b) => usesOf(a) - usesOf(b),
    );
    const byLength = getOrCreate(indexes, key, () => new Map());
    const byText = getOrCreate(byLength, text.length, () => new Map());
    getOrCreate(byText, text, () => []).push(exemption);
  }

  return (coordinates) => {
    const candidates = new Set<Exemption<Rule>>();
    for (const [key, byLength] of indexes) {
      const value = folded(key, coordinates[key] ?? '');
      for (const [length, byText] of byLength)
        for (let start = 0; start + length <= value.length; start++)
          for (const exemption of byText.get(value.slice(start, start + length)) ?? []) candidates.add(exemption);
    }
    const covering = [...candidates].filter(({ covers }) => covers(coordinates)).sort((a, b) => a.index - b.index);
    for (const exemption of covering) exemption.matches += 1;
    return covering[0]?.rule;
  };
}
