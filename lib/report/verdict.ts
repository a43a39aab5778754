// The one place that decides a verdict: of a run, a unit, a control, a fleet's member, a baseline, a change or `fix`.
import { groupBy } from '../support/collections.ts';
import type { CheckReport, Report, UnitReport, UnitVerdict, UnseenEntry, Verdict } from './report.ts';

/** What one check found in the part that is judged. */
export interface CheckEvidence {
  mandatory: boolean;
  findings: number;
  sawOnlyPart: boolean;
  /** The subjects that it examined and that are worth a certificate. */
  examined: number;
}

export interface Evidence {
  checks: CheckEvidence[];
  /** How many things went unseen that could have changed the result. */
  unseen: number;
}

export function verdictOf({ checks, unseen }: Evidence): UnitVerdict {
  const mandatory = checks.filter((check) => check.mandatory);
  if (mandatory.some(({ findings }) => findings > 0)) return 'not-certified';
  if (unseen > 0 || mandatory.some(({ sawOnlyPart }) => sawOnlyPart)) return 'incomplete';
  return checks.some(({ examined }) => examined > 0) ? 'certified' : 'not-applicable';
}

/** A run with nothing to certify earns no certificate. */
export function runVerdictOf(evidence: Evidence): Verdict {
  const verdict = verdictOf(evidence);
  return verdict === 'not-applicable' ? 'incomplete' : verdict;
}

/** In a saved report the status and the counts may disagree, and the worse of them counts. */
export const evidenceOfCheck = (check: CheckReport): CheckEvidence => ({
  mandatory: check.mandatory,
  findings: check.counts.nonCompliant || Number(check.status === 'failed'),
  sawOnlyPart: Boolean(check.sawOnlyPart) || check.status === 'error' || check.counts.unknown > 0,
  examined: check.examined ?? 0,
});

type DeployedUnit = Pick<UnitReport, 'name' | 'deployment'>;
type RunResults = Pick<Report, 'checks' | 'problems' | 'coverage'>;

/** What stands against a certificate, though no check says so. */
export type Obstacle = Report['problems'][number] | UnseenEntry;

export const obstaclesIn = ({ problems, coverage }: Omit<RunResults, 'checks'>): Obstacle[] => [
  ...problems.filter(({ severity }) => severity === 'error'),
  ...(coverage?.unseen.filter(({ blocking }) => blocking) ?? []),
];

/** Returns what stands against each unit: its own obstacles, and those that hide objects which it would see. */
export function obstaclesByUnit(
  results: Omit<RunResults, 'checks'>,
  units: DeployedUnit[],
): (unit: DeployedUnit) => Obstacle[] {
  const deployments = new Map(units.map(({ name, deployment }) => [name, deployment]));
  const all = obstaclesIn(results);
  const unparsedLoose = all.filter((each) => 'severity' in each && each.unit === undefined && each.location);
  // A pod that is written only in part hides nothing from its neighbours.
  const sharedBy = (each: Obstacle): string | undefined =>
    'cause' in each && each.cause === 'partial-pod' ? undefined : deployments.get(each.unit ?? '');
  const shared = groupBy(all, sharedBy);
  const own = groupBy(shared.get(undefined) ?? [], ({ unit }) => unit);
  return ({ name, deployment }) => [
    ...(own.get(name) ?? []),
    ...((deployment && shared.get(deployment)) || []),
    ...unparsedLoose,
  ];
}

export const evidenceOf = (results: RunResults): Evidence => ({
  checks: results.checks.map(evidenceOfCheck),
  unseen: obstaclesIn(results).length,
});
