// The parts of a Markdown report, in which users' text stays text.
import type { ReportObject, UnseenEntry } from '../lib/report/report.ts';
import { printable, shortened } from '../lib/support/text.ts';
import { acceptanceText, waiverText } from './caveats.ts';
import { locationOf, subjectOf } from './wording.ts';

// A GitHub comment takes 65,536 characters. This leaves room for a few words of one's own.
const MOST_BYTES = 60_000;
const ITEMS_TO_TRY = [20, 10, 5, 2, 1];
const CUT = '**The rest is left out for its size.** report.html and report.json have it all.\n';

/** Only in a code span does GitHub leave links, mentions, issue numbers, emoji and HTML alone. */
export function code(text: string): string {
  const content = printable(shortened(text, 400)).trim() || ' ';
  const fence = '`'.repeat(Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${content} ${fence}` : `\`${content}\``;
}

/** A check's own text, which may be a plugin's. Its `code` stays code, and so does any word that is not plainly a word. */
export const prose = (text: string): string =>
  shortened(text, 1000)
    .replace(/\s+/g, ' ')
    .replace(/(?:`[^`]+`|\S)+/g, (word) => {
      const [, before = '', span, after = ''] = /^([("]*)`([^`]+)`([)".,;:]*)$/.exec(word) ?? [];
      if (span) return `${before}${code(span)}${after}`;
      return /^[("]*[\p{L}\p{N}]+(?:['-]\p{L}+|(?<=\d)\.\d+)*'?[)".,;:?!]*$/u.test(word) ? word : code(word);
    });

export function list<Item>(items: Item[], most: number, textOf: (item: Item) => string): string {
  const rest = items.length > most ? [`… and ${items.length - most} more`] : [];
  return [...items.slice(0, most).map(textOf), ...rest].map((text) => `- ${text}`).join('\n');
}

export const codes = (parts: (string | undefined)[]): string[] => parts.flatMap((part) => (part ? [code(part)] : []));

/** A list item: a heading in several parts, and lines below it. */
export const item = (heading: string[], lines: (string | undefined)[]): string =>
  [heading.join(' · '), ...codes(lines)].join('\\\n  ');

export const objectText = (object: ReportObject): string =>
  item(codes([subjectOf(object), locationOf(object), object.path]), [object.reason, waiverText(object)]);

export const unseenText = (entry: UnseenEntry): string =>
  item(codes([subjectOf(entry), locationOf(entry)]), [entry.reason, acceptanceText(entry)]);

/** Nothing if it has no item. */
export const section = <Item>(title: string, items: Item[], most: number, textOf: (item: Item) => string): string[] =>
  items.length > 0 ? [`### ${title}\n\n${list(items, most, textOf)}`] : [];

/** `blocksWith` gives the blocks with at most so many items to a list. Lists get shorter until all fits, and only then are blocks cut. */
export function fitted(blocksWith: (most: number) => string[]): string[] {
  let fitting: string[] = [];
  for (const most of ITEMS_TO_TRY) {
    let room = MOST_BYTES - CUT.length;
    fitting = blocksWith(most)
      .map((block) => `${block}\n\n`)
      .filter((block) => (room -= Buffer.byteLength(block)) >= 0);
    if (room >= 0) return fitting;
  }
  return [...fitting, CUT];
}
