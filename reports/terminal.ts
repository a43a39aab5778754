// The summary of a run: the findings, what could not be evaluated, the verdict, and where the reports are.
import type { Colors } from 'picocolors/types.js';
import type { FrameworkReport, Report, UnitVerdict, Unseen } from '../lib/report/report.ts';
import { groupBy, unique } from '../lib/support/collections.ts';
import { listed, plural, printable } from '../lib/support/text.ts';
import { acceptanceText, problemText, unseenOf } from './caveats.ts';
import { type Control, controlsByStatus, controlTally } from './controls.ts';
import { decidedInPart, markOfCheck, tallyOf } from './marks.ts';
import { repairSentence } from './repairs.ts';
import { findingBlocks } from './terminal-findings.ts';
import { andMore, terminalProse, wrapped } from './terminal-text.ts';
import { renderingOf, unitsOf, unitsSentence } from './units.ts';
import {
  checksWith,
  counted,
  coverageSentence,
  locationOf,
  nounOfUnseen,
  scopeOf,
  selectionOf,
  sourceOf,
  subjectOf,
  VERDICT_TITLES,
  verdictReason,
} from './wording.ts';

export { findingLines } from './terminal-findings.ts';

const SHOWN_PROBLEMS = 20;
const SHOWN_UNSEEN = 20;
const SHOWN_UNITS = 20;
const SHOWN_CONTROLS = 40;

const VERDICT_COLORS = {
  certified: 'green',
  'not-certified': 'red',
  incomplete: 'magenta',
  'not-applicable': 'dim',
} as const;
const CONTROL_COLORS: Partial<Record<Control['status'], 'red' | 'magenta' | 'blue' | 'green'>> = {
  failed: 'red',
  error: 'magenta',
  waived: 'blue',
  passed: 'green',
};

/** One missing permission often stops many checks, so they are listed by cause. */
const errorBlocks = (report: Report, colors: Colors): string[][] =>
  [...groupBy(checksWith(report, 'error'), (check) => check.reason ?? '')].map(([reason, checks]) => [
    `${colors.magenta('NOT EVALUATED')} ${colors.bold(printable(listed(checks.map((check) => check.id))))}`,
    `  ${printable(reason)}`,
  ]);

function problemLines({ problems }: Report, colors: Colors): string[] {
  const errorsFirst = problems.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  const lines = errorsFirst.slice(0, SHOWN_PROBLEMS).map((problem) => {
    const badge = problem.severity === 'error' ? colors.red('ERROR') : colors.yellow('NOTE');
    return `${badge} ${printable(problemText(problem))}`;
  });
  return [...lines, ...andMore(problems.length, SHOWN_PROBLEMS)];
}

/** Those with one cause are listed together. */
function unseenLines(report: Report, colors: Colors): string[] {
  const unseen = unseenOf(report).filter((entry) => nounOfUnseen(entry) !== 'list');
  const byCause = groupBy(unseen.slice(0, SHOWN_UNSEEN), (entry) => `${entry.reason}\0${acceptanceText(entry)}`);
  const lines = [...byCause.values()].flatMap((entries) => {
    const [first] = entries as [Unseen];
    const badge = first.blocking ? colors.magenta('UNSEEN') : colors.blue('UNSEEN');
    return [
      ...entries.map((entry) =>
        `${badge} ${colors.bold(printable(subjectOf(entry)))}  ${colors.dim(printable(locationOf(entry) ?? ''))}`.trim(),
      ),
      ...[first.reason, acceptanceText(first)].flatMap((text) => (text ? [`  ${printable(text)}`] : [])),
    ];
  });
  return [...lines, ...andMore(unseen.length, SHOWN_UNSEEN)];
}

/** The checks that needed them have said why they were not read. */
function unreadListLines(report: Report, colors: Colors): string[] {
  const lists = unseenOf(report).filter((entry) => nounOfUnseen(entry) === 'list');
  const kinds = listed(unique(lists.map(({ kind }) => kind)));
  return lists[0]
    ? [`${colors.magenta('UNSEEN')} ${counted(lists.length, 'list')} could not be read: ${printable(kinds)}.`]
    : [];
}

/** In lower case, so that a search for the run's verdict never finds a unit's. */
function unitLines(report: Report, colors: Colors): string[] {
  const units = unitsOf(report);
  const titleOf = (verdict: UnitVerdict): string => VERDICT_TITLES[verdict].toLowerCase();
  const width = Math.max(0, ...unique(units.map(({ verdict }) => titleOf(verdict).length))) + 2;
  const lines = units.slice(0, SHOWN_UNITS).flatMap((unit) => {
    const verdict = colors[VERDICT_COLORS[unit.verdict]](titleOf(unit.verdict).padEnd(width));
    return [
      `  ${verdict}${colors.bold(printable(unit.name))} (${printable([unit.kind, ...unit.tally].join(', '))})`,
      ...renderingOf(unit).map((text) => `  ${' '.repeat(width)}${colors.dim(printable(text))}`),
    ];
  });
  return lines.length > 0 ? [colors.bold('UNITS'), ...lines, ...andMore(units.length, SHOWN_UNITS)] : [];
}

/** A line for each control that failed, and one for each other status. */
function controlLines(framework: FrameworkReport, colors: Colors): string[] {
  const groups = controlsByStatus(framework);
  const width = Math.max(...groups.map(({ label }) => label.length)) + 2;
  const lines = groups.flatMap(({ status, label, controls }) => {
    const paint = colors[CONTROL_COLORS[status] ?? 'dim'];
    const texts =
      status === 'failed'
        ? controls.map(({ id, title }) => `${id} ${title}`)
        : [
            listed(
              controls.map(({ id }) => id),
              'and',
              SHOWN_CONTROLS,
            ),
          ];
    return [
      ...texts
        .slice(0, SHOWN_CONTROLS)
        .map((text) => `  ${paint(label.toLowerCase().padEnd(width))}${printable(text)}`),
      ...andMore(texts.length, SHOWN_CONTROLS),
    ];
  });
  return [`${colors.bold('CONTROLS')} ${printable(framework.title)}`, ...lines];
}

/** What a run of certsuite would judge and this one did not. */
function certsuiteLines(report: Report, colors: Colors): string[] {
  const { notCovered = [] } = report;
  const mandatory = notCovered.filter((check) => check.mandatory).length;
  const halves = decidedInPart(report.checks);
  return [
    ...(notCovered.length > 0
      ? [
          `${colors.yellow('NOT COVERED')} ${plural(notCovered.length, 'certsuite check')} (${mandatory} mandatory) cannot be decided by reading the API. The report lists what each needs.`,
        ]
      : []),
    ...(halves.length > 0
      ? [
          `${colors.yellow('DECIDED IN PART')} ${printable(listed(halves.map((check) => check.id)))}: certsuite also looks inside the running container.`,
        ]
      : []),
    ...(notCovered.length + halves.length > 0
      ? ["The verdict is kube-certify's own. It is not Red Hat's certification."]
      : []),
  ];
}

function verdictLines(report: Report, files: string[], colors: Colors): string[] {
  const paint = colors[VERDICT_COLORS[report.verdict]];
  const waived = report.checks.reduce((sum, check) => sum + check.counts.waived, 0);
  const tally = tallyOf(report.checks.map(markOfCheck)).map(({ count, label }) => `${count} ${label.toLowerCase()}`);
  const repairs = repairSentence(report);
  return [
    printable(
      `Read ${counted(report.snapshot.objects, 'object')} from ${sourceOf(report)}; ${scopeOf(report)}; ${selectionOf(report)}.`,
    ),
    coverageSentence(report),
    unitsSentence(report),
    ...(report.frameworks ?? []).map(
      (framework) => `Framework ${printable(framework.id)}, ${controlTally(framework)}.`,
    ),
    `Checks: ${tally.join(', ')}${waived > 0 ? `; ${counted(waived, 'finding')} waived` : ''}.`,
    repairs && terminalProse(repairs, colors),
    `${paint(colors.bold(VERDICT_TITLES[report.verdict].toUpperCase()))}: ${verdictReason(report)}`,
    files.length > 0 && `Reports: ${printable(files.join(', '))}`,
  ].flatMap((line) => line || []);
}

export function renderSummary(report: Report, files: string[], colors: Colors, width = Infinity): string {
  const blocks = [
    ...findingBlocks(report, colors),
    ...errorBlocks(report, colors),
    problemLines(report, colors),
    [...unseenLines(report, colors), ...unreadListLines(report, colors)],
    certsuiteLines(report, colors),
    ...(report.frameworks ?? []).map((framework) => controlLines(framework, colors)),
    unitLines(report, colors),
    verdictLines(report, files, colors),
  ];
  const text = blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
  return `${wrapped(text, width)}\n`;
}
