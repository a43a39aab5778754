// What waivers and entries of acceptUnseen have in common: they narrow by patterns, expire, and can go unused.
import { getOrCreate } from '../support/collections.ts';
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

const isLiteral = (pattern: string | undefined): pattern is string => pattern !== undefined && !/[*?]/.test(pattern);

export function exemptionsOf<Rule extends Coordinates & { expires?: string }>(
  rules: Rule[],
  takenAt: string,
): Exemption<Rule>[] {
  return rules.map((rule, index) => {
    const tests = NARROWING_KEYS.flatMap((key) => {
      const folded = (text: string): string => (key === 'kind' ? text.toLowerCase() : text);
      if (rule[key] === undefined) return [];
      const pattern = folded(rule[key]);
      const matches = isLiteral(pattern) ? (text: string) => text === pattern : globMatcher([pattern]);
      return (coordinates: Coordinates) => matches(folded(coordinates[key] ?? ''));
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

/** The text before a pattern's first wildcard. */
const stemOf = (pattern = ''): string => pattern.replace(/[*?].*/s, '');

/**
 * Returns a function that finds the first rule in force that covers something, and counts a match for all that do.
 * Thousands of rules are usual, so it tries only those whose name or namespace starts right.
 */
export function finderAmong<Rule extends Coordinates>(
  exemptions: Exemption<Rule>[],
): (coordinates: Coordinates) => Rule | undefined {
  // By the key, then by the length of the stem, then by the stem.
  const indexes = new Map<'name' | 'namespace', Map<number, Map<string, Exemption<Rule>[]>>>();
  for (const exemption of exemptions.filter(({ isExpired }) => !isExpired)) {
    const key = stemOf(exemption.rule.name) ? 'name' : 'namespace';
    const stem = stemOf(exemption.rule[key]);
    const byLength = getOrCreate(indexes, key, () => new Map());
    const byStem = getOrCreate(byLength, stem.length, () => new Map());
    getOrCreate(byStem, stem, () => []).push(exemption);
  }
  return (coordinates) => {
    let first: Exemption<Rule> | undefined;
    for (const [key, byLength] of indexes) {
      for (const [length, byStem] of byLength) {
        for (const exemption of byStem.get((coordinates[key] ?? '').slice(0, length)) ?? []) {
          if (!exemption.covers(coordinates)) continue;
          exemption.matches += 1;
          if (!first || exemption.index < first.index) first = exemption;
        }
      }
    }
    return first?.rule;
  };
}
