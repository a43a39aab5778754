// A change in a terminal: what changes in the cluster, what is newly wrong, and last the verdict.
import type { Colors } from 'picocolors/types.js';
import type { ChangeReport } from '../../lib/report/change-schema.ts';
import type { Report } from '../../lib/report/report.ts';
import { printable } from '../../lib/support/text.ts';
import { problemText, waiverText } from '../caveats.ts';
import { findingLines } from '../terminal-findings.ts';
import { andMore, terminalProse, wrapped } from '../terminal-text.ts';
import { counted, locationOf, selectionOf, subjectOf, VERDICT_TITLES } from '../wording.ts';
import type { DiffLine } from './diff-lines.ts';
import { type ChangeSummary, changeSummaryOf, type CheckFindings, type ObjectDiff } from './summary.ts';

const SHOWN = { units: 8, objects: 10, lines: 8, items: 10, mandatory: 5, advisory: 2 };

interface Look {
  colors: Colors;
  /** How many of each are shown. */
  most(what: keyof typeof SHOWN): number;
}

const VERDICT_COLORS = { certified: 'green', 'not-certified': 'red', incomplete: 'magenta' } as const;
const SIGN_COLORS = { '+': 'green', '-': 'red', ' ': 'dim' } as const;
const CHANGE_COLORS = { added: 'green', modified: 'yellow', removed: 'red' } as const;

const firstOf = <Item>(items: Item[], most: number, linesOf: (item: Item) => string | string[]): string[] => [
  ...items.slice(0, most).flatMap(linesOf),
  ...andMore(items.length, most),
];

const diffOf = (lines: DiffLine[], look: Look): string[] =>
  firstOf(lines, look.most('lines'), ({ sign, text }) => `  ${look.colors[SIGN_COLORS[sign]](`${sign} ${text}`)}`).map(
    (line) => `  ${line}`,
  );

const objectLines = ({ change, subject, lines }: ObjectDiff, look: Look): string[] => [
  `  ${look.colors[CHANGE_COLORS[change]](change)} ${printable(subject)}`,
  ...(change === 'modified' ? diffOf(lines, look) : []),
];

const changeBlocks = ({ units, config }: ChangeSummary, look: Look): string[][] => [
  ...units
    .slice(0, look.most('units'))
    .map(({ name, tally, objects }) => [
      `${look.colors.cyan('CHANGE')} ${look.colors.bold(printable(name))} (${tally})`,
      ...firstOf(objects, look.most('objects'), (object) => objectLines(object, look)),
    ]),
  andMore(units.length, look.most('units')),
  config ? [`${look.colors.yellow('CONFIG')} ${config.sentence}`, ...diffOf(config.lines, look)] : [],
];

function failureLines({ check, objects }: CheckFindings, look: Look): string[] {
  const level = check.mandatory ? 'mandatory' : 'advisory';
  const badge = check.mandatory ? look.colors.red('FAIL') : look.colors.yellow('WARN');
  return [
    `${badge} ${look.colors.bold(printable(check.id))} (${level}, ${counted(objects.length, 'new finding')})`,
    ...firstOf(objects, look.most(level), (object) => findingLines(object, look.colors)),
    `  ${look.colors.bold('Remedy:')} ${terminalProse(check.remediation, look.colors)}`,
  ];
}

/** What decides the verdict comes last, where the eye lands when the output stops. */
function faultBlocks(summary: ChangeSummary, look: Look): string[][] {
  const { findings, removals, rights, waived, unseen, problems, unevaluated } = summary;
  const noted = <Item>(badge: string, items: Item[], textsOf: (item: Item) => (string | undefined)[]): string[] =>
    firstOf(items, look.most('items'), (item) => {
      const [heading = '', ...rest] = textsOf(item).flatMap((text) => (text ? printable(text) : []));
      return [`${badge} ${heading}`, ...rest.map((text) => `  ${text}`)];
    });
  const failures = (isMandatory: boolean): string[][] =>
    findings.filter(({ check }) => check.mandatory === isMandatory).map((each) => failureLines(each, look));
  return [
    noted(look.colors.blue('WAIVED'), waived, ({ check, object }) => [
      `${check}: ${subjectOf(object)}`,
      waiverText(object),
    ]),
    ...failures(false),
    noted(look.colors.yellow('RIGHTS'), rights, (object) => [subjectOf(object), object.reason, locationOf(object)]),
    noted(
      look.colors.yellow('DATA LOSS'),
      removals.filter(({ loss }) => loss),
      ({ subject, loss }) => [subject, loss],
    ),
    noted(look.colors.magenta('NOT EVALUATED'), unevaluated, ({ id, reason }) => [id, reason]),
    noted(look.colors.red('ERROR'), problems, (problem) => [problemText(problem)]),
    noted(look.colors.magenta('UNSEEN'), unseen, (entry) => [subjectOf(entry), entry.reason, locationOf(entry)]),
    ...failures(true),
  ];
}

const textOf = (blocks: string[][], width: number): string =>
  `${wrapped(blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n'), width)}\n`;

/** Under --against, it goes before the summary of the run. Under --since, it takes its place. */
export function renderChange(
  report: Report,
  change: ChangeReport,
  files: string[],
  colors: Colors,
  width = Infinity,
  showsAll = false,
): string {
  const look: Look = { colors, most: (what) => (showsAll ? Infinity : SHOWN[what]) };
  const summary = changeSummaryOf(report, change);
  const { verdict, reason, extent, history, basis } = summary;
  if (!change.since)
    return textOf([...changeBlocks(summary, look), [printable(`Compared with ${basis}. ${extent}`)]], width);
  const ending = [
    printable(`Compared with ${basis}; ${selectionOf(report)}.`),
    extent,
    history,
    `${colors[VERDICT_COLORS[verdict]](colors.bold(`CHANGE ${VERDICT_TITLES[verdict].toUpperCase()}`))}: ${reason}`,
    files.length > 0 && `Reports: ${printable(files.join(', '))}`,
  ].flatMap((line) => line || []);
  return textOf([...changeBlocks(summary, look), ...faultBlocks(summary, look), ending], width);
}
