// What every format says about the units of a run: their verdicts, what is behind each, and how they were rendered.
import type { Report, UnitReport, UnitVerdict } from '../lib/report/report.ts';
import { obstaclesByUnit } from '../lib/report/verdict.ts';
import { getOrCreate, groupBy } from '../lib/support/collections.ts';
import { counted, VERDICT_TITLES, withSeparators } from './wording.ts';

const WORST_FIRST: UnitVerdict[] = ['not-certified', 'incomplete', 'certified', 'not-applicable'];

export interface UnitSummary extends UnitReport {
  /** What is behind its verdict, such as "3 mandatory findings" and "1 unseen". */
  tally: string[];
  /** The mandatory checks that found fault with it. */
  failedChecks: string[];
}

const TALLY_WORDS = {
  mandatory: (count: number) => counted(count, 'mandatory finding'),
  advisory: (count: number) => counted(count, 'advisory finding'),
  unknown: (count: number) => `${withSeparators(count)} not evaluated`,
  unseen: (count: number) => `${withSeparators(count)} unseen`,
  error: (count: number) => counted(count, 'error'),
  nearby: (count: number) => `${withSeparators(count)} unseen beside it`,
  waived: (count: number) => `${withSeparators(count)} waived`,
};

/** Worst first. */
export function unitsOf(report: Report): UnitSummary[] {
  const { units = [], checks, coverage, problems } = report;
  if (units.length === 0) return [];
  const counts = new Map<string | undefined, Record<string, number>>();
  const failedChecks = new Map<string | undefined, Set<string>>();
  function add(unit: string | undefined, what: keyof typeof TALLY_WORDS, count = 1): void {
    const own = getOrCreate(counts, unit, () => ({}));
    own[what] = (own[what] ?? 0) + count;
  }

  for (const { id, mandatory, objects } of checks) {
    for (const { status, unit } of objects) {
      if (status === 'compliant') continue;
      add(unit, status === 'non-compliant' ? (mandatory ? 'mandatory' : 'advisory') : status);
      if (status === 'non-compliant' && mandatory) getOrCreate(failedChecks, unit, () => new Set()).add(id);
    }
  }
  for (const { unit } of coverage?.unseen ?? []) add(unit, 'unseen');
  for (const { unit, severity } of problems) if (severity === 'error') add(unit, 'error');
  const obstaclesOf = obstaclesByUnit(report, units);
  for (const own of units) add(own.name, 'nearby', obstaclesOf(own).filter(({ unit }) => unit !== own.name).length);

  return units
    .map((unit) => ({
      ...unit,
      tally: Object.entries(TALLY_WORDS).flatMap(([what, wordsFor]) => {
        const count = counts.get(unit.name)?.[what];
        return count ? [wordsFor(count)] : [];
      }),
      failedChecks: [...(failedChecks.get(unit.name) ?? [])],
    }))
    .sort((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));
}

export const unitSentence = ({ name, verdict, tally }: UnitSummary): string =>
  `The unit ${name} is ${VERDICT_TITLES[verdict].toLowerCase()}${tally[0] ? `: ${tally.join(', ')}` : ''}.`;

/** "1 not certified, 2 certified", or nothing for a run without units. */
export function unitTally({ units = [] }: Report): string {
  const byVerdict = groupBy(units, ({ verdict }) => verdict);
  const tally = WORST_FIRST.flatMap((verdict) => {
    const count = byVerdict.get(verdict)?.length;
    return count ? [`${withSeparators(count)} ${VERDICT_TITLES[verdict].toLowerCase()}`] : [];
  });
  return tally.join(', ');
}

/** It holds none of the users' text. */
export const unitsSentence = (report: Report): string | undefined =>
  report.units?.length ? `Units: ${unitTally(report)}.` : undefined;

/** The sentences that say how a unit was rendered, and what was assumed. */
export function renderingOf({ rendering = {}, note }: UnitReport): string[] {
  const { kubeVersion, release, namespace, values = [], set = [], variables = [], fetched = [] } = rendering;
  const parts = [
    release && `as the release ${release}`,
    namespace && `in the namespace ${namespace}`,
    kubeVersion && `for Kubernetes ${kubeVersion}`,
    values.length > 0 && `with the values of ${values.join(', ')}`,
    variables.length > 0 && `with the config's stand-ins for ${variables.join(', ')}`,
    set.length > 0 && `setting ${set.join(', ')}`,
  ].filter(Boolean);
  return [
    ...(parts.length > 0 ? [`Rendered ${parts.join(', ')}.`] : []),
    ...fetched.map(({ url, version, digest }) => `Fetched ${[url, version].filter(Boolean).join(' ')} (${digest}).`),
    ...(note ? [note] : []),
  ];
}
