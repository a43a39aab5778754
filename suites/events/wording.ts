// Finds a product's old names in text, and leaves alone those that were kept on purpose.
import type { KubeObject } from '../../lib/kubernetes/api/objects.ts';
import { escapeRegExp } from '../../lib/support/text.ts';

/** The config of the catalog's examples. */
export const RENAMED_PRODUCT = 'wording: {retiredTerms: [{from: skylark, to: tuner}], allow: ["SKYLARK_*"]}';

interface RetiredTerm {
  from: string;
  to: string;
}

export interface TermUse extends RetiredTerm {
  /** The texts that hold it. */
  texts: string[];
}

/** With a subject, a term within its name does not count. */
export type TermFinder = (texts: string[], subject?: KubeObject) => TermUse[];

const allowPattern = (pattern: string): RegExp => new RegExp(pattern.split(/\*+/).map(escapeRegExp).join('\\S*'), 'g');

/**
 * The namespace counts only where it is joined to the name, as the scheduler, the kubelet and DNS write it.
 * A name may go on after a dash, as a ReplicaSet's does in its pods', but it is no part of a longer word.
 */
const namePatterns = ({ metadata: { name, namespace } }: KubeObject): RegExp[] =>
  [name, ...(namespace ? [`${namespace}/${name}`, `${name}_${namespace}`, `${name}.${namespace}`] : [])].map(
    (own) => new RegExp(`(?<![A-Za-z\\d])${escapeRegExp(own)}(?![A-Za-z\\d])`, 'g'),
  );

/** Whether the term stands anywhere but wholly within one match of a kept pattern. */
function standsFree(text: string, term: RegExp, kept: RegExp[]): boolean {
  const free = new Map([...text.matchAll(term)].map((match) => [match.index, match.index + match[0].length]));
  for (const { index, 0: match } of kept.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const end = index + match.length;
    for (let start = index; start < end; start++) if ((free.get(start) ?? Infinity) <= end) free.delete(start);
  }
  return free.size > 0;
}

export function termFinder({ retiredTerms, allow }: { retiredTerms: RetiredTerm[]; allow: string[] }): TermFinder {
  const allowed = allow.map(allowPattern);
  const terms = retiredTerms.map(({ from, to }) => ({
    from,
    to,
    pattern: new RegExp(escapeRegExp(from), 'gi'),
    // The new name may hold the old one, as AutoTuner holds Tuner, or differ from it only in case.
    kept: [...allowed, new RegExp(escapeRegExp(to), to.length > from.length ? 'gi' : 'g')],
  }));
  return (candidates, subject) =>
    terms.flatMap(({ from, to, pattern, kept }) => {
      const texts = [...new Set(candidates)].filter(
        (text) =>
          text.search(pattern) >= 0 && standsFree(text, pattern, subject ? [...kept, ...namePatterns(subject)] : kept),
      );
      return texts.length > 0 ? { from, to, texts } : [];
    });
}

const SHOWN_TEXTS = 10;

/** One reason can come with thousands of messages, and a few are enough to find the line that writes them. */
export const someTexts = (texts: string[]): string[] => texts.slice(0, SHOWN_TEXTS);

export const termFields = ({ from, to, texts }: TermUse): Record<string, string[]> => ({
  term: [from],
  replacement: [to],
  text: someTexts(texts),
});
