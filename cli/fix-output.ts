// What `fix` prints: the diff or the fixed stream, then what it repaired and what remains.
import { type Diff, diffOf } from '../lib/fix/diff.ts';
import type { FixFinding } from '../lib/fix/findings.ts';
import type { FixResult } from '../lib/fix/fix.ts';
import { STDIN } from '../lib/fix/workspace.ts';
import { groupBy } from '../lib/support/collections.ts';
import { printable } from '../lib/support/text.ts';
import { problemsWith, problemText } from '../reports/caveats.ts';
import { counted, locationOf, subjectOf, VERDICT_TITLES, verdictReason, withSeparators } from '../reports/wording.ts';
import { colors } from './terminal.ts';

const SHOWN_PER_CHECK = 5;
const DIFF_COLORS: Record<string, (text: string) => string> = { '+': colors.green, '-': colors.red, '@': colors.cyan };

/** A pipe gets the exact bytes, so that the diff applies. On a terminal a file's text must not steer anything. */
const forTerminal = (diff: string): string =>
  diff
    .split(/\r?\n/)
    .map((line) => (DIFF_COLORS[line.charAt(0)] ?? String)(line.split('\t').map(printable).join('\t')))
    .join('\n');

const byCheck = <Some extends FixFinding>(findings: Some[]): [string, Some[]][] => [
  ...groupBy(
    findings.toSorted((a, b) => Number(b.mandatory) - Number(a.mandatory)),
    ({ check, mandatory }) => (mandatory ? check : `${check} (advisory)`),
  ),
];

function remainingLines(remaining: FixResult['remaining']): string[] {
  return byCheck(remaining).flatMap(([check, findings]) => [
    `  ${check}`,
    ...[...groupBy(findings, ({ cause }) => cause)].flatMap(([cause, some]) => [
      ...some
        .slice(0, SHOWN_PER_CHECK)
        .map(
          (finding) => `    ${[locationOf(finding), subjectOf(finding)].filter(Boolean).join(' ')}: ${finding.reason}`,
        ),
      ...(some.length > SHOWN_PER_CHECK ? [`    … and ${withSeparators(some.length - SHOWN_PER_CHECK)} more.`] : []),
      `      ${cause}`,
    ]),
  ]);
}

function summaryOf({ changes, repaired, remaining, report }: FixResult, isApplied: boolean): string[] {
  const [files, findings] = [counted(changes.length, 'file'), counted(repaired.length, 'finding')];
  const done = isApplied
    ? `Changed ${files} and repaired ${findings}.`
    : `With --write, this changes ${files} and repairs ${findings}.`;
  const state = isApplied || changes.length === 0 ? '' : ' without these changes';
  return [
    changes.length === 0 ? 'Nothing was changed.' : done,
    ...byCheck(repaired).map(([check, { length }]) => `  ${check}: ${withSeparators(length)}`),
    ...(remaining.length > 0
      ? ['', `${counted(remaining.length, 'finding')} left:`, ...remainingLines(remaining)]
      : []),
    ...problemsWith(report, 'error')
      .slice(0, SHOWN_PER_CHECK)
      .flatMap((problem) => ['', problemText(problem)]),
    ...report.checks.flatMap(({ id, status, reason }) => (status === 'error' ? ['', `${id}: ${reason}`] : [])),
    '',
    `${VERDICT_TITLES[report.verdict].toUpperCase()}${state}: ${verdictReason(report)}`,
  ];
}

function caveatOn(diffs: Diff[]): string[] {
  if (diffs.some(({ applies }) => applies === 'no'))
    return ['A changed line may hold a credential and is redacted, so this diff does not apply. Use --write.'];
  return diffs.every(({ applies }) => applies === 'yes')
    ? []
    : ['A line after a change may hold a credential and is left out, so "git apply" needs --unidiff-zero.'];
}

export function printFix(result: FixResult, { write, stdin }: { write?: boolean; stdin?: Buffer }): void {
  const filtered = stdin && result.changes.find(({ file }) => file === STDIN);
  if (stdin) process.stdout.write(filtered?.after ?? stdin);
  const stream = stdin ? process.stderr : process.stdout;
  const inFiles = result.changes.filter((change) => change !== filtered);
  const diffs = inFiles.map(diffOf);
  const diff = diffs.map(({ text }) => text).join('');
  if (diff) stream.write(`${stream.isTTY ? forTerminal(diff) : diff}\n`);
  const summary = [...(write ? [] : caveatOn(diffs)), ...summaryOf(result, Boolean(write) || inFiles.length === 0)];
  stream.write(`${summary.map(printable).join('\n')}\n`);
}
