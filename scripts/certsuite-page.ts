// docs/certsuite.md is written by hand down to a marker. The comparison of every check follows from the catalog.
import type { Check } from '../lib/check/check.ts';
import { NOT_COVERED } from '../lib/evaluate/not-covered.ts';
import { compareText, groupBy } from '../lib/support/collections.ts';
import { readPackageFile } from '../lib/support/package-files.ts';
import { listed } from '../lib/support/text.ts';

const MARKER = '<!-- The rest of this page is written by "npm run generate". -->';
const COMPARISONS = ['same', 'stricter', 'more lenient', 'mixed', 'not covered'];

export function renderCertsuitePage(checks: readonly Check[]): string {
  const rows = [
    ...checks.flatMap(({ id, suite, mandatoryIn, certsuite }) => {
      if (!certsuite) return [];
      const { comparison, difference, partial } = certsuite;
      return { id, suite, mandatoryIn, comparison, note: [difference, partial && `**In part.** ${partial}`] };
    }),
    ...NOT_COVERED.map((check) => ({ ...check, comparison: 'not covered', note: [`It needs ${check.needs}.`] })),
  ].sort((a, b) => compareText(a.id, b.id));
  const tally = COMPARISONS.map((name) => `${rows.filter(({ comparison }) => comparison === name).length} ${name}`);

  const tables = [...groupBy(rows, ({ suite }) => suite)].flatMap(([suite, members]) => [
    '',
    `### ${suite}`,
    '',
    '<!-- prettier-ignore -->',
    '| Check | Mandatory | Here | How and why |',
    '| --- | --- | --- | --- |',
    ...members.map(({ id, mandatoryIn, comparison, note }) => {
      const scenarios = mandatoryIn.map((profile) => profile.charAt(0).toUpperCase()).join('');
      return `| \`${id}\` | ${scenarios} | ${comparison} | ${note.filter(Boolean).join(' ').replaceAll('|', '\\|')} |`;
    }),
  ]);
  const [written] = readPackageFile('docs/certsuite.md').split(MARKER);
  return [`${written}${MARKER}`, '', `Of ${rows.length} checks: ${listed(tally)}.`, ...tables, ''].join('\n');
}
