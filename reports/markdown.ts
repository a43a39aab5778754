// report.md, for a job summary or a pull request comment.
import type { CheckReport, FrameworkReport, Report, ReportObject } from '../lib/report/report.ts';
import { groupBy } from '../lib/support/collections.ts';
import { listed, plural } from '../lib/support/text.ts';
import { NARROWED, NOT_COVERED, problemsWith, problemText, unseenOf } from './caveats.ts';
import { changeSections, commentOn } from './change/markdown.ts';
import { changeSummaryOf } from './change/summary.ts';
import { controlsByStatus, controlTally } from './controls.ts';
import { code, codes, fitted, item, list, objectText, prose, section, unseenText } from './markdown-text.ts';
import { repairSentence } from './repairs.ts';
import { renderingOf, type UnitSummary, unitsOf, unitsSentence } from './units.ts';
import {
  checksWith,
  coverageSentence,
  scopeOf,
  selectionOf,
  sourceOf,
  VERDICT_TITLES,
  verdictReason,
} from './wording.ts';

const unitText = (unit: UnitSummary): string =>
  item([`**${VERDICT_TITLES[unit.verdict]}**`, ...codes([unit.name, unit.kind]), ...unit.tally], renderingOf(unit));

const objectsWith = (check: CheckReport, status: ReportObject['status']): ReportObject[] =>
  check.objects.filter((object) => object.status === status);

const weightOf = ({ mandatory }: { mandatory: boolean }): string => (mandatory ? 'mandatory' : 'advisory');

/** Counts all that is not a pass, so that it shows even when its section has to be cut. */
function headOf(report: Report): string {
  const { verdict, snapshot, selection, checks, notCovered = [], frameworks = [] } = report;
  const passed = checksWith(report, 'passed');
  const waived = passed.filter(({ counts }) => counts.waived > 0).length;
  const inPart = passed.filter(({ counts, certsuite }) => counts.waived === 0 && certsuite?.partial).length;
  const tally = {
    Failed: checksWith(report, 'failed').length,
    'Not evaluated': checksWith(report, 'error').length,
    Waived: waived,
    Skipped: checksWith(report, 'skipped').length,
    ...(notCovered.length > 0 && { 'Not covered': notCovered.length }),
    ...(inPart > 0 && { 'Passed in part': inPart }),
    Passed: passed.length - waived - inPart,
  };
  const row = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;
  const caveats = [
    selection.narrowed && NARROWED,
    ...Object.entries({
      'input error': problemsWith(report, 'error').length,
      warning: problemsWith(report, 'warning').length,
      'waived finding': checks.reduce((sum, { counts }) => sum + counts.waived, 0),
    }).map(([noun, count]) => count > 0 && `${plural(count, noun)}.`),
  ].filter(Boolean);
  return [
    `## kube-certify: ${VERDICT_TITLES[verdict]}`,
    `**${verdictReason(report)}** ${caveats.join(' ')}`.trim(),
    [coverageSentence(report), unitsSentence(report), repairSentence(report)].filter(Boolean).join(' '),
    ...frameworks.map((framework) => `${prose(framework.title)} has ${controlTally(framework)}.`),
    [Object.keys(tally), Object.keys(tally).map(() => '--:'), Object.values(tally)].map(row).join('\n'),
    `Read ${plural(snapshot.objects, 'object')} from ${code(sourceOf(report))} · ${code(scopeOf(report))} · ${code(selectionOf(report))}\\\n` +
      `Snapshot ${code(snapshot.digest)}, taken ${code(snapshot.takenAt)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

const failureOf = (check: CheckReport, most: number): string =>
  [
    `### Failed: ${code(check.id)} (${weightOf(check)}, ${plural(check.counts.nonCompliant, 'finding')})`,
    `**Remedy:** ${prose(check.remediation)}`,
    ...(check.reason ? [`**Not evaluated in full:** ${code(check.reason)}`] : []),
    list(objectsWith(check, 'non-compliant'), most, objectText),
  ].join('\n\n');

/** Worst first, so that a list that is cut loses those that passed. */
function controlsOf(framework: FrameworkReport, most: number): string {
  const items = controlsByStatus(framework).flatMap(({ label, controls }) =>
    controls.map(({ id, title, checks, note }) => {
      const heading = [`**${label}**`, `${code(id)} ${prose(title)}`, ...(checks[0] ? [listed(codes(checks))] : [])];
      return item(heading, [note]);
    }),
  );
  const notice = framework.notice ? [prose(framework.notice)] : [];
  return [`### Controls: ${prose(framework.title)}`, ...notice, list(items, most * 10, String)].join('\n\n');
}

/** The sections, the most important first, with at most `most` items to a list. */
function* sectionsOf(report: Report, most: number): Generator<string> {
  function* folded(title: string, intro: string, items: string[]): Generator<string> {
    const body = `${intro && `${intro}\n\n`}${list(items, most * 10, String)}`;
    if (items.length > 0) yield `<details><summary>${title} (${items.length})</summary>\n\n${body}\n\n</details>`;
  }
  const failed = checksWith(report, 'failed');
  const named = (check: { id: string; mandatory: boolean }): string => `${code(check.id)} (${weightOf(check)})`;

  yield* section('Input errors', problemsWith(report, 'error'), most, (problem) => code(problemText(problem)));
  yield* section('Unseen', unseenOf(report), most, unseenText);
  yield* section('Units', unitsOf(report), most, unitText);
  yield* section(
    'Not evaluated',
    [...groupBy(checksWith(report, 'error'), ({ reason = '' }) => reason)],
    most,
    ([reason, checks]) => `${listed(checks.map(named), 'and', 20)}\\\n  ${code(reason)}`,
  );
  for (const framework of report.frameworks ?? []) yield controlsOf(framework, most);
  for (const check of failed) if (check.mandatory) yield failureOf(check, most);
  yield* section('Warnings', problemsWith(report, 'warning'), most, (problem) => code(problemText(problem)));
  yield* section(
    'Waived findings',
    report.checks.flatMap((check) => objectsWith(check, 'waived').map((object) => ({ id: check.id, object }))),
    most,
    ({ id, object }) => `${code(id)} · ${objectText(object)}`,
  );
  for (const check of failed) if (!check.mandatory) yield failureOf(check, most);
  yield* folded(
    'Not covered',
    NOT_COVERED,
    (report.notCovered ?? []).map((check) => `${named(check)} needs ${prose(check.needs)}`),
  );
  yield* folded(
    'Skipped',
    '',
    checksWith(report, 'skipped').map(({ id, reason = '' }) => `${code(id)}: ${prose(reason)}`),
  );
  yield* folded(
    'Passed',
    '',
    checksWith(report, 'passed')
      .filter(({ counts }) => counts.waived === 0)
      .map(({ id, certsuite }) => `${code(id)}${certsuite?.partial ? `, in part: ${prose(certsuite.partial)}` : ''}`),
  );
}

export function render(report: Report): string[] {
  const { change } = report;
  const summary = change && changeSummaryOf(report, change);
  if (summary && change.since) return fitted((most) => commentOn(report, summary, most));
  const head = headOf(report);
  return fitted((most) => [head, ...(summary ? changeSections(summary, most) : []), ...sectionsOf(report, most)]);
}
