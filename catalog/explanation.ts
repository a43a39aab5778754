// The parts of a check's explanation, worded once for the terminal, Markdown and the page. Backticks mark code.
import type { CatalogEntry } from './entries.ts';

export interface Part {
  title: string;
  text: string;
}

export interface Explanation {
  prose: Part[];
  facts: Part[];
  permissions: Part[];
  /** Their text is YAML. */
  examples: (Part & { outcome?: 'failed' | 'passed' })[];
}

const COMPARISONS = {
  same: 'The same rule.',
  stricter: 'Stricter.',
  'more lenient': 'More lenient.',
  mixed: 'Stricter in some cases, more lenient in others.',
};

const codeList = (words: string[] = [], separator = ', '): string => words.map((word) => `\`${word}\``).join(separator);

const present = <Given extends { text?: string }>(parts: Given[]): (Given & { text: string })[] =>
  parts.filter((part): part is Given & { text: string } => Boolean(part.text));

/** The profiles in which it has this level. */
export const profilesText = (entry: CatalogEntry, level: 'mandatory' | 'advisory'): string =>
  entry.withRegistries === level ? 'every profile, with `--registries`' : codeList(entry[`${level}In`]);

export function explanationOf(entry: CatalogEntry): Explanation {
  const { certsuite, permissions, examples } = entry;
  return {
    prose: present([
      { title: 'Why it matters', text: entry.rationale },
      { title: 'Remedy', text: entry.remediation },
      {
        title: 'Compared with certsuite',
        text: certsuite && `${COMPARISONS[certsuite.comparison]} ${certsuite.difference ?? ''}`.trim(),
      },
      { title: 'Decided only in part', text: certsuite?.partial },
    ]),
    facts: present([
      { title: 'Mandatory in', text: profilesText(entry, 'mandatory') || 'no profile' },
      { title: 'Advisory in', text: profilesText(entry, 'advisory') },
      { title: 'Controls', text: codeList(entry.controls.map(({ framework, id }) => `${framework} ${id}`)) },
      {
        title: 'Skipped without',
        text: [entry.asksRegistries && '`--registries`', codeList(entry.requires, ' or ')]
          .filter(Boolean)
          .join(', or without '),
      },
      { title: 'Tags', text: codeList(entry.tags) },
    ]),
    permissions: present([
      { title: 'Needs to list', text: permissions.required.join(', ') },
      { title: 'Lists if allowed', text: permissions.optional.join(', ') },
    ]),
    examples: present([
      { title: 'With this config', text: examples?.config },
      { title: 'In place of this', text: examples?.earlier },
      { outcome: 'failed' as const, title: 'This fails', text: examples?.failing },
      { outcome: 'passed' as const, title: 'This passes', text: examples?.passing },
    ]),
  };
}

export const NOT_COVERED_NOTE =
  'certsuite has these checks, and reading the API cannot decide them. A report lists them, and its verdict says nothing of them.';
