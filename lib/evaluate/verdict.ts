// The verdict of a run, and of each of its units.
import type { CheckReport, Report, UnitReport, Verdict } from '../report/report.ts';
import type { Unit } from '../snapshot/units.ts';

type Evidence = Pick<Report, 'checks' | 'problems'> & Required<Pick<Report, 'coverage'>>;

const examinedAny = (checks: CheckReport[]): boolean =>
  checks.some(({ counts }) => counts.compliant + counts.nonCompliant + counts.waived > 0);

/** What stands against a certificate though nothing failed. Each names its unit, if it has one. */
const obstaclesIn = ({ problems, coverage }: Evidence): { unit?: string }[] => [
  ...problems.filter(({ severity }) => severity === 'error'),
  ...coverage.unseen.filter(({ blocking }) => blocking),
];

export function verdictOf(evidence: Evidence): Verdict {
  const { checks } = evidence;
  const mandatoryHas = (status: CheckReport['status']): boolean =>
    checks.some((check) => check.mandatory && check.status === status);
  if (mandatoryHas('failed')) return 'not-certified';
  return mandatoryHas('error') || !examinedAny(checks) || obstaclesIn(evidence).length > 0 ? 'incomplete' : 'certified';
}

export function unitReports(units: Unit[], evidence: Evidence): UnitReport[] {
  const mandatory = evidence.checks.filter((check) => check.mandatory);
  const unitsWith = (wanted: string): (string | undefined)[] =>
    mandatory.flatMap(({ objects }) => objects.filter(({ status }) => status === wanted).map(({ unit }) => unit));
  const failed = new Set(unitsWith('non-compliant'));
  const incomplete = new Set([...unitsWith('unknown'), ...obstaclesIn(evidence).map(({ unit }) => unit)]);
  // A check that broke down names no object, and so vouches for no unit.
  const vouchesForNone =
    !examinedAny(evidence.checks) || mandatory.some(({ sawOnlyPart, counts }) => sawOnlyPart && counts.unknown === 0);
  return units.map(({ name, kind, deployment, note, rendering }) => {
    const unlessFailed = vouchesForNone || incomplete.has(name) ? 'incomplete' : 'certified';
    return { name, kind, verdict: failed.has(name) ? 'not-certified' : unlessFailed, deployment, note, rendering };
  });
}
