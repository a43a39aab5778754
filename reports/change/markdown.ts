// A change as a pull request comment: the verdict and what needs a reviewer's eye, then a folded diff for each unit.
import type { Report } from '../../lib/report/report.ts';
import { printable, shortened } from '../../lib/support/text.ts';
import { problemText } from '../caveats.ts';
import { code, codes, item, list, objectText, prose, section, unseenText } from '../markdown-text.ts';
import { counted, selectionOf, VERDICT_TITLES } from '../wording.ts';
import type { DiffLine } from './diff-lines.ts';
import type { ChangeSummary, CheckFindings, UnitDiff } from './summary.ts';

// Each is for one item that a list may have.
const LINES_OF_OBJECT = 4;
const LINES_OF_UNIT = 20;
const UNITS = 5;

const ICONS = { certified: '✅', 'not-certified': '❌', incomplete: '⚠️' };

const asHtml = (text: string): string =>
  printable(shortened(text, 400)).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

const cut = (lines: string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `  … and ${counted(lines.length - most, 'more line')}`] : lines;

const textsOf = (lines: DiffLine[]): string[] => lines.map(({ sign, text }) => `${sign} ${text}`);

function diffBlock(lines: string[]): string {
  const text = lines.join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}diff\n${text}\n${fence}`;
}

const folded = (title: string, body: string, isOpen = false): string =>
  `<details${isOpen ? ' open' : ''}><summary>${title}</summary>\n\n${body}\n\n</details>`;

function unitBlock({ name, tally, objects }: UnitDiff, most: number, isAlone: boolean): string {
  const lines = objects.flatMap(({ change, subject, lines: own }) => [
    `@@ ${printable(shortened(subject, 400))}${change === 'modified' ? '' : ` is ${change}`} @@`,
    ...cut(textsOf(own), most * LINES_OF_OBJECT),
  ]);
  const title = `<code>${asHtml(name)}</code>: ${tally}`;
  return folded(title, diffBlock(cut(lines, most * LINES_OF_UNIT)), isAlone && lines.length <= LINES_OF_UNIT);
}

/** Removals, widened rights and an edit of the config. */
function noticeSections({ removals, rights, config, waived }: ChangeSummary, most: number): string[] {
  return [
    ...section('Removed', removals, most, ({ subject, loss }) =>
      item([...(loss ? ['**Data loss**'] : []), code(subject)], [loss]),
    ),
    ...section('Widened rights', rights, most, objectText),
    ...(config
      ? [`### Config\n\n**${config.sentence}**\n\n${diffBlock(cut(textsOf(config.lines), most * LINES_OF_OBJECT))}`]
      : []),
    ...section('Newly waived', waived, most, ({ check, object }) => `${code(check)} · ${objectText(object)}`),
  ];
}

function diffSections({ units, extent }: ChangeSummary, most: number): string[] {
  if (units.length === 0) return [];
  const others = units.length - most * UNITS;
  return [
    `### What changes\n\n${extent}`,
    ...units.slice(0, most * UNITS).map((unit) => unitBlock(unit, most, units.length === 1)),
    ...(others > 0 ? [`… and ${counted(others, 'more diff')}, in report.html.`] : []),
  ];
}

/** For a report under --against. The diffs get less room than the findings that follow them. */
export const changeSections = (summary: ChangeSummary, most: number): string[] => [
  ...noticeSections(summary, most),
  ...diffSections(summary, Math.ceil(most / 2)),
];

const findingsText = ({ check, objects }: CheckFindings, most: number): string =>
  `${list(objects, most, objectText)}\n\n**Remedy:** ${prose(check.remediation)}`;

/** The blocks of a report under --since. */
export function commentOn(report: Report, summary: ChangeSummary, most: number): string[] {
  const { verdict, reason, extent, history, basis, findings, problems, unseen, unevaluated } = summary;
  const amountOf = ({ objects }: CheckFindings): string => counted(objects.length, 'finding');
  const advisory = findings.filter(({ check }) => !check.mandatory);
  return [
    `## ${ICONS[verdict]} kube-certify: change ${VERDICT_TITLES[verdict].toLowerCase()}`,
    [`**${reason}**`, summary.units.length === 0 && extent, history].filter(Boolean).join(' '),
    ...findings
      .filter(({ check }) => check.mandatory)
      .map((each) => `### New: ${code(each.check.id)} (${amountOf(each)})\n\n${findingsText(each, most)}`),
    ...section('Input errors', problems, most, (problem) => code(problemText(problem))),
    ...section('Changed, and not seen', unseen, most, unseenText),
    ...section('Not evaluated', unevaluated, most, (check) => item(codes([check.id]), [check.reason])),
    ...noticeSections(summary, most),
    ...(advisory.length > 0 ? ['### New advisory findings'] : []),
    ...advisory.map((each) =>
      folded(`<code>${asHtml(each.check.id)}</code>: ${amountOf(each)}`, findingsText(each, most)),
    ),
    ...diffSections(summary, most),
    `Compared with ${code(basis)} · ${code(selectionOf(report))} · snapshot ${code(report.snapshot.digest.slice(0, 19))}`,
  ];
}
