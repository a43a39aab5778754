// A change in a terminal: what changes in the cluster, what is newly wrong, and last the verdict.
import type { Colors } from 'picocolors/types.js';
import type { Change } from '../../lib/report/change-schema.ts';
import type { Report } from '../../lib/report/report.ts';
import { printable } from '../../lib/support/text.ts';
import { problemText, waiverText } from '../caveats.ts';
import { findingLines } from '../terminal-findings.ts';
import { andMore, terminalProse, wrapped } from '../terminal-text.ts';
import { counted, locationOf, selectionOf, subjectOf, VERDICT_TITLES } from '../wording.ts';
import type { DiffLine } from './diff-lines.ts';
import { type ChangeSummary, changeSummaryOf, type CheckFindings, type ObjectDiff } from './summary.ts';

const SHOWN = { units: 8, objects: 10, lines: 8, items: 10, mandatory: 5, advisory: 2 };

const VERDICT_COLORS = { certified: 'green', 'not-certified': 'red', incomplete: 'magenta' } as const;
const SIGN_COLORS = { '+': 'green', '-': 'red', ' ': 'dim' } as const;
const CHANGE_COLORS = { added: 'green', modified: 'yellow', removed: 'red' } as const;

const firstOf = <Item>(items: Item[], most: number, linesOf: (item: Item) => string | string[]): string[] => [
  ...items.slice(0, most).flatMap(linesOf),
  ...andMore(items.length, most),
];

const diffOf = (lines: DiffLine[], colors: Colors): string[] =>
  firstOf(lines, SHOWN.lines, ({ sign, text }) => `  ${colors[SIGN_COLORS[sign]](`${sign} ${text}`)}`).map(
    (line) => `  ${line}`,
  );

const objectLines = ({ change, subject, lines }: ObjectDiff, colors: Colors): string[] => [
  `  ${colors[CHANGE_COLORS[change]](change)} ${printable(subject)}`,
  ...(change === 'modified' ? diffOf(lines, colors) : []),
];

const changeBlocks = ({ units, config }: ChangeSummary, colors: Colors): string[][] => [
  ...units
    .slice(0, SHOWN.units)
    .map(({ name, tally, objects }) => [
      `${colors.cyan('CHANGE')} ${colors.bold(printable(name))} (${tally})`,
      ...firstOf(objects, SHOWN.objects, (object) => objectLines(object, colors)),
    ]),
  andMore(units.length, SHOWN.units),
  config ? [`${colors.yellow('CONFIG')} ${config.sentence}`, ...diffOf(config.lines, colors)] : [],
];

function failureLines({ check, objects }: CheckFindings, colors: Colors): string[] {
  const level = check.mandatory ? 'mandatory' : 'advisory';
  const badge = check.mandatory ? colors.red('FAIL') : colors.yellow('WARN');
  return [
    `${badge} ${colors.bold(printable(check.id))} (${level}, ${counted(objects.length, 'new finding')})`,
    ...firstOf(objects, SHOWN[level], (object) => findingLines(object, colors)),
    `  ${colors.bold('Remedy:')} ${terminalProse(check.remediation, colors)}`,
  ];
}

/** What decides the verdict comes last, where the eye lands when the output stops. */
function faultBlocks(summary: ChangeSummary, colors: Colors): string[][] {
  const { findings, removals, rights, waived, unseen, problems, unevaluated } = summary;
  const noted = <Item>(badge: string, items: Item[], textsOf: (item: Item) => (string | undefined)[]): string[] =>
    firstOf(items, SHOWN.items, (item) => {
      const [heading = '', ...rest] = textsOf(item).flatMap((text) => (text ? printable(text) : []));
      return [`${badge} ${heading}`, ...rest.map((text) => `  ${text}`)];
    });
  const failures = (isMandatory: boolean): string[][] =>
    findings.filter(({ check }) => check.mandatory === isMandatory).map((each) => failureLines(each, colors));
  return [
    noted(colors.blue('WAIVED'), waived, ({ check, object }) => [`${check}: ${subjectOf(object)}`, waiverText(object)]),
    ...failures(false),
    noted(colors.yellow('RIGHTS'), rights, (object) => [subjectOf(object), object.reason, locationOf(object)]),
    noted(
      colors.yellow('DATA LOSS'),
      removals.filter(({ loss }) => loss),
      ({ subject, loss }) => [subject, loss],
    ),
    noted(colors.magenta('NOT EVALUATED'), unevaluated, ({ id, reason }) => [id, reason]),
    noted(colors.red('ERROR'), problems, (problem) => [problemText(problem)]),
    noted(colors.magenta('UNSEEN'), unseen, (entry) => [subjectOf(entry), entry.reason, locationOf(entry)]),
    ...failures(true),
  ];
}

const textOf = (blocks: string[][], width: number): string =>
  `${wrapped(blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n'), width)}\n`;

/** Under --against, it goes before the summary of the run. Under --since, it takes its place. */
export function renderChange(report: Report, change: Change, files: string[], colors: Colors, width: number): string {
  const summary = changeSummaryOf(report, change);
  const { verdict, reason, extent, history, basis } = summary;
  if (!change.since)
    return textOf([...changeBlocks(summary, colors), [printable(`Compared with ${basis}. ${extent}`)]], width);
  const ending = [
    printable(`Compared with ${basis}; ${selectionOf(report)}.`),
    extent,
    history,
    `${colors[VERDICT_COLORS[verdict]](colors.bold(`CHANGE ${VERDICT_TITLES[verdict].toUpperCase()}`))}: ${reason}`,
    files.length > 0 && `Reports: ${printable(files.join(', '))}`,
  ].flatMap((line) => line || []);
  return textOf([...changeBlocks(summary, colors), ...faultBlocks(summary, colors), ending], width);
}
