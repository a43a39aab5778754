// The summary of a run: the findings, what could not be evaluated, the verdict, and where the reports are.
import type { Colors } from 'picocolors/types.js';
import type { FrameworkReport, Report, UnitVerdict } from '../lib/report/report.ts';
import { groupBy, unique } from '../lib/support/collections.ts';
import { listed, plural, printable } from '../lib/support/text.ts';
import { problemText } from './caveats.ts';
import { type ControlReport, controlsByStatus, controlTally } from './controls.ts';
import { leadingEdits } from './edits.ts';
import { decidedInPart, markOfCheck, tallyOf } from './marks.ts';
import { repairSentence } from './repairs.ts';
import { type Detail, EVERYTHING, LEVELS, SCREEN_LINES } from './terminal-detail.ts';
import { findingBlocks } from './terminal-findings.ts';
import { andMore, terminalProse, wrapped } from './terminal-text.ts';
import { notDeployedLines, unseenLines } from './terminal-unseen.ts';
import { renderingOf, type UnitSummary, unitsOf, unitsSentence } from './units.ts';
import {
  checksWith,
  counted,
  coverageSentence,
  scopeOf,
  selectionOf,
  sourceOf,
  VERDICT_TITLES,
  verdictReason,
} from './wording.ts';

export { findingLines } from './terminal-findings.ts';

const SHOWN_CONTROLS = 40;

const VERDICT_COLORS = {
  certified: 'green',
  'not-certified': 'red',
  incomplete: 'magenta',
  'not-applicable': 'dim',
} as const;
const CONTROL_COLORS: Partial<Record<ControlReport['status'], 'red' | 'magenta' | 'blue' | 'green'>> = {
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

function problemLines({ problems }: Report, detail: Detail, colors: Colors): string[] {
  const errorsFirst = problems.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  const lines = errorsFirst.slice(0, detail.problems).map((problem) => {
    const badge = problem.severity === 'error' ? colors.red('ERROR') : colors.yellow('NOTE');
    return `${badge} ${printable(problemText(problem))}`;
  });
  return [...lines, ...andMore(problems.length, detail.problems)];
}

/** In lower case, so that a search for the run's verdict never finds a unit's. */
function unitLines(all: UnitSummary[], detail: Detail, colors: Colors): string[] {
  const units = all.filter(({ verdict }) => detail.allUnits || verdict === 'not-certified').slice(0, detail.units);
  const titleOf = (verdict: UnitVerdict): string => VERDICT_TITLES[verdict].toLowerCase();
  const width = Math.max(0, ...unique(units.map(({ verdict }) => titleOf(verdict).length))) + 2;
  const lines = units.flatMap((unit) => {
    const verdict = colors[VERDICT_COLORS[unit.verdict]](titleOf(unit.verdict).padEnd(width));
    return [
      `  ${verdict}${colors.bold(printable(unit.name))} (${printable([unit.kind, ...unit.tally].join(', '))})`,
      ...(detail.allUnits ? renderingOf(unit) : []).map(
        (text) => `  ${' '.repeat(width)}${colors.dim(printable(text))}`,
      ),
    ];
  });
  return lines.length > 0 ? [colors.bold('UNITS'), ...lines, ...andMore(all.length, units.length)] : [];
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

/** Unless it `showsAll`, it leaves out detail until it fits a screen. Every failed check and every remedy stays. */
export function renderSummary(
  report: Report,
  files: string[],
  colors: Colors,
  width = Infinity,
  showsAll = false,
): string {
  const edits = leadingEdits(report.checks);
  const units = unitsOf(report);
  const verdict = verdictLines(report, files, colors);
  function summaryAt(detail: Detail): string {
    const blocks = [
      ...findingBlocks(report, detail.edits ? edits : [], detail, colors),
      ...errorBlocks(report, colors),
      problemLines(report, detail, colors),
      [...unseenLines(report, detail, colors), ...notDeployedLines(report, detail, colors)],
      certsuiteLines(report, colors),
      ...(report.frameworks ?? []).map((framework) => controlLines(framework, colors)),
      unitLines(units, detail, colors),
      detail === LEVELS[0] || showsAll
        ? verdict
        : [colors.dim('This is the short form. --details prints all.'), ...verdict],
    ];
    return blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
  }
  let text = '';
  // Lines are counted before they are broken, so that a terminal and a log show the same.
  for (const detail of showsAll ? [EVERYTHING] : LEVELS)
    if ((text = summaryAt(detail)).split('\n').length <= SCREEN_LINES) break;
  return `${wrapped(text, width)}\n`;
}
