// junit.xml: one test case per check, so that a CI system can follow each from run to run.
import type { CheckReport, Report, ReportObject, UnseenEntry } from '../lib/report/report.ts';
import { groupBy } from '../lib/support/collections.ts';
import { plural, printable, shortened } from '../lib/support/text.ts';
import { acceptanceText, NARROWED, problemsWith, problemText, unseenOf, waiverText } from './caveats.ts';
import { onlyNew } from './change/only-new.ts';
import { type ControlReport, CONTROL_LABELS, countsText, evidenceOf } from './controls.ts';
import { renderingOf, unitsOf } from './units.ts';
import {
  coverageSentence,
  VERDICT_TITLES,
  locationOf,
  scopeOf,
  selectionOf,
  sourceOf,
  subjectOf,
  verdictReason,
} from './wording.ts';

// libxml2, which GitLab reads with, refuses a text of more than 10 MB.
const LISTED = 500;
const LONGEST_LINE = 1000;

interface TestCase {
  suite: string;
  name: string;
  /** Absent for a pass. */
  outcome?: 'failure' | 'error' | 'skipped';
  type?: string;
  message?: string;
  lines?: string[];
}

/** Beyond control characters, XML has no way to write lone surrogates, U+FFFE and U+FFFF. */
const escaped = (text: string): string =>
  printable(shortened(text, LONGEST_LINE))
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign] ?? '&quot;');

const attributes = (values: Record<string, string | number | undefined>): string =>
  Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escaped(String(value))}"`))
    .join('');

const listing = <Item>(items: Item[], linesOf: (item: Item) => string[]): string[] => [
  ...items.slice(0, LISTED).flatMap(linesOf),
  ...(items.length > LISTED ? [`… and ${items.length - LISTED} more, in report.json`] : []),
];

function objectLines(object: ReportObject): string[] {
  const details = [
    [locationOf(object), object.path].filter(Boolean).join('  '),
    object.reason,
    Object.entries(object.fields)
      .map(([name, values]) => `${name}: ${values.join(', ')}`)
      .join('; '),
    waiverText(object),
  ];
  return [`[${object.status}] ${subjectOf(object)}`, ...details.flatMap((line) => (line ? [`  ${line}`] : []))];
}

function outcomeOf({ status, mandatory, counts, reason }: CheckReport): Partial<TestCase> {
  const type = mandatory ? 'mandatory' : 'advisory';
  if (status === 'failed')
    return { outcome: 'failure', type, message: `${plural(counts.nonCompliant, 'finding')} (${type})` };
  if (status === 'error') return { outcome: 'error', type, message: `Not evaluated (${type}). ${reason}` };
  if (status === 'skipped') return { outcome: 'skipped', message: reason };
  return counts.waived > 0 ? { outcome: 'skipped', message: `Waived: ${plural(counts.waived, 'finding')}` } : {};
}

function checkCase(check: CheckReport): TestCase {
  const { id, suite, status, counts, reason, certsuite } = check;
  const open = check.objects.filter((object) => object.status !== 'compliant');
  const lines = [
    check.description,
    counts.nonCompliant + counts.waived > 0 && `Remedy: ${check.remediation}`,
    certsuite?.partial && `Decided in part: ${certsuite.partial}`,
    status !== 'skipped' && reason,
    counts.compliant > 0 && `Compliant: ${counts.compliant}`,
    ...listing(open, objectLines),
  ];
  return { suite, name: id, ...outcomeOf(check), lines: lines.flatMap((line) => line || []) };
}

function unseenLines(entry: UnseenEntry): string[] {
  const details = [locationOf(entry), entry.reason, acceptanceText(entry)];
  return [`[unseen] ${subjectOf(entry)}`, ...details.flatMap((line) => (line ? [`  ${line}`] : []))];
}

/** What is wrong with the run as a whole has no check to show it. */
function* runCases(report: Report): Generator<TestCase> {
  const suite = '(run)';
  if (report.verdict === 'incomplete')
    yield { suite, name: 'the run is complete', outcome: 'error', message: verdictReason(report) };
  const unseen = unseenOf(report);
  if (unseen[0]) {
    const outcome = unseen[0].blocking ? 'error' : 'skipped';
    const lines = listing(unseen, unseenLines);
    yield { suite, name: 'nothing is unseen', outcome, message: coverageSentence(report), lines };
  }
  if (report.selection.narrowed)
    yield { suite, name: 'the whole profile ran', outcome: 'skipped', message: NARROWED, lines: [selectionOf(report)] };
  for (const [severity, name, outcome] of [
    ['error', 'all input was read', 'error'],
    ['warning', 'there are no warnings', 'skipped'],
  ] as const) {
    const problems = problemsWith(report, severity);
    const lines = listing(problems, (problem) => [problemText(problem)]);
    if (problems.length > 0) yield { suite, name, outcome, message: plural(problems.length, severity), lines };
  }
}

const UNIT_OUTCOMES = {
  certified: undefined,
  'not-certified': 'failure',
  incomplete: 'error',
  'not-applicable': 'skipped',
} as const;

const unitCases = (report: Report): TestCase[] =>
  unitsOf(report).map((unit) => ({
    suite: '(units)',
    name: unit.name,
    outcome: UNIT_OUTCOMES[unit.verdict],
    message: [VERDICT_TITLES[unit.verdict], ...unit.tally].join(', '),
    lines: [`Kind: ${unit.kind}`, ...renderingOf(unit), ...unit.failedChecks.map((id) => `Failed: ${id}`)],
  }));

/** Only a control that passed is a pass. */
const CONTROL_OUTCOMES: Record<ControlReport['status'], TestCase['outcome']> = {
  failed: 'failure',
  error: 'error',
  waived: 'skipped',
  manual: 'skipped',
  attested: 'skipped',
  'not-assessed': 'skipped',
  'not-applicable': 'skipped',
  passed: undefined,
};

const controlCases = (report: Report): TestCase[] =>
  (report.frameworks ?? []).flatMap((framework) =>
    framework.controls.map((control) => ({
      suite: `(${framework.id} controls)`,
      name: `${control.id} ${control.title}`,
      outcome: CONTROL_OUTCOMES[control.status],
      message: [CONTROL_LABELS[control.status], control.note].filter(Boolean).join('. '),
      lines: [
        framework.title,
        ...(control.note ? [control.note] : []),
        ...evidenceOf(control, report).map(({ id, check }) => `${id}: ${countsText(check)}`),
      ],
    })),
  );

const notCoveredCases = ({ notCovered = [] }: Report): TestCase[] =>
  notCovered.map(({ id, suite, mandatory, needs }) => ({
    suite,
    name: id,
    outcome: 'skipped',
    message: `Not covered (${mandatory ? 'mandatory' : 'advisory'}). It needs ${needs}.`,
  }));

function totals(cases: TestCase[]): Record<string, number> {
  const count = (wanted: TestCase['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
  // A report holds no durations: it must be the same whenever it is repeated.
  return {
    tests: cases.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
    time: 0,
  };
}

function caseXml({ suite, name, outcome, type, message, lines = [] }: TestCase): string {
  const text = lines.map(escaped).join('\n');
  const body =
    outcome === 'failure' || outcome === 'error'
      ? `<${outcome}${attributes({ type, message })}>${text}</${outcome}>`
      : `${outcome ? `<skipped${attributes({ message })}/>` : ''}<system-out>${text}</system-out>`;
  return `    <testcase${attributes({ classname: `kube-certify.${suite}`, name, time: 0 })}>${body}</testcase>\n`;
}

export function* render(whole: Report): Generator<string> {
  const report = onlyNew(whole);
  const cases = [
    ...runCases(report),
    // Their verdicts rest on old findings too.
    ...(report.change?.findings ? [] : [...unitCases(report), ...controlCases(report)]),
    ...report.checks.map(checkCase),
    ...notCoveredCases(report),
  ];
  const properties = Object.entries({
    verdict: report.verdict,
    source: sourceOf(report),
    scope: scopeOf(report),
    selection: selectionOf(report),
    coverage: coverageSentence(whole),
    snapshot: report.snapshot.digest,
  }).flatMap(([name, value]) => (value ? [`      <property${attributes({ name, value })}/>\n`] : []));
  const timestamp = report.snapshot.takenAt.slice(0, 19);

  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${attributes({ name: 'kube-certify', ...totals(cases) })}>\n`;
  for (const [name, members] of groupBy(cases, ({ suite }) => suite)) {
    yield `  <testsuite${attributes({ name, ...totals(members), timestamp })}>\n`;
    yield `    <properties>\n${properties.join('')}    </properties>\n`;
    for (const member of members) yield caseXml(member);
    yield '  </testsuite>\n';
  }
  yield '</testsuites>\n';
}
