// The first screen: the verdict, the checks behind it, what it is a verdict on, and the chart.
import type { Report } from '../../lib/report/report.ts';
import { groupBy } from '../../lib/support/collections.ts';
import { type Mark, markOfCheck, MARKS, tallyOf, VERDICT_MARKS, worstFirst } from '../marks.ts';
import { unitTally } from '../units.ts';
import {
  capitalised,
  counted,
  coverageSentence,
  scopeOf,
  sourceOf,
  VERDICT_TITLES,
  verdictReason,
} from '../wording.ts';
import { limitsOf } from './limits.ts';
import { folded } from './listing.ts';

const NAMED_CHECKS = 16;

interface ChartCell {
  id: string;
  suite: string;
  mark: Mark;
}

function factsOf(report: Report): object[] {
  const { snapshot, selection, config, frameworks = [] } = report;
  const { source } = snapshot;
  const units = unitTally(report);
  const { version } = config.kubernetes;
  return [
    source.type === 'cluster'
      ? { name: 'Cluster', value: capitalised(sourceOf(report)), detail: source.server }
      : { name: 'From', value: sourceOf(report) },
    { name: 'Scope', value: capitalised(scopeOf(report)), detail: `${counted(snapshot.objects, 'object')} read` },
    ...(units ? [{ name: 'Units', value: units, href: '#units' }] : []),
    selection.profile
      ? { name: 'Profile', value: selection.profile, detail: selection.narrowed && `narrowed to ${selection.checks}` }
      : {
          name: 'Checks',
          value: selection.checks,
          detail: 'no profile: each is mandatory unless the config says otherwise',
        },
    ...frameworks.map((framework) => ({
      name: 'Framework',
      value: framework.title,
      href: '#controls',
    })),
    ...(version ? [{ name: 'Judged for', value: `Kubernetes ${version}` }] : []),
    { name: 'Read at', value: snapshot.takenAt.replace(/T(\d\d:\d\d:\d\d)(\.\d+)?Z$/, ' $1 UTC') },
    { name: 'Snapshot', code: snapshot.digest },
  ];
}

/** The checks that failed or could not be evaluated. Those that decide the verdict come first. */
function faultsOf({ checks }: Report): object | undefined {
  const faults = checks
    .filter(({ status }) => status === 'failed' || status === 'error')
    .map((check) => ({ ...check, mark: markOfCheck(check), label: MARKS[markOfCheck(check)].label }))
    .sort((a, b) => Number(b.mandatory) - Number(a.mandatory) || worstFirst(a, b));
  return faults[0] && folded(faults, NAMED_CHECKS);
}

/** "0 of 10 passed" would read as ten failures. */
function scoreOf(cells: ChartCell[]): string {
  if (cells.every(({ mark }) => mark === 'skipped' || mark === 'uncovered')) return 'not run';
  return `${cells.filter(({ mark }) => mark === 'passed').length} of ${cells.length} passed`;
}

function chartOf({ checks, notCovered = [] }: Report): object {
  const cells: ChartCell[] = [
    ...checks.map((check) => ({ id: check.id, suite: check.suite, mark: markOfCheck(check) })),
    ...notCovered.map(({ id, suite }) => ({ id, suite, mark: 'uncovered' as const })),
  ];
  const suites = [...groupBy(cells, ({ suite }) => suite)].map(([suite, own]) => ({
    suite,
    ran: own.some(({ mark }) => mark !== 'uncovered'),
    cells: own.sort(worstFirst).map((cell) => ({ ...cell, label: MARKS[cell.mark].label })),
    score: scoreOf(own),
    tally: tallyOf(own.map(({ mark }) => mark)),
  }));
  return {
    suites,
    legend: tallyOf(cells.map(({ mark }) => mark)),
    dense: suites.length > 11 || suites.some((row) => row.cells.length > 14),
  };
}

/** Where a reader could take the verdict for someone else's. */
function disclaimerOf({ notCovered, frameworks, checks }: Report): string | undefined {
  if (frameworks && !notCovered) return "This is kube-certify's own verdict, and no certification by anyone else.";
  const followsCertsuite =
    notCovered ?? checks.some(({ tags }) => tags.includes('certsuite') && !tags.includes('core'));
  return followsCertsuite ? "This is kube-certify's own verdict, not a Red Hat certification." : undefined;
}

export const overviewOf = (report: Report): object => ({
  verdict: {
    mark: VERDICT_MARKS[report.verdict],
    title: VERDICT_TITLES[report.verdict],
    reason: verdictReason(report),
    coverage: coverageSentence(report),
  },
  faults: faultsOf(report),
  facts: factsOf(report),
  limits: limitsOf(report),
  disclaimer: disclaimerOf(report),
  title: report.frameworks ? 'Compliance report' : 'Certification report',
  chart: chartOf(report),
});
