// The one place that decides a verdict: of a run, a unit, a control, a fleet's member, a baseline, a change or `fix`.
import type { CheckReport, Report, UnitVerdict, Verdict } from './report.ts';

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

type Results = Pick<Report, 'checks' | 'problems' | 'coverage'>;

/** What stands against a certificate, though no check says so. */
export const obstaclesIn = ({ problems, coverage }: Omit<Results, 'checks'>): { unit?: string }[] => [
  ...problems.filter(({ severity }) => severity === 'error'),
  ...(coverage?.unseen.filter(({ blocking }) => blocking) ?? []),
];

export const evidenceOf = (results: Results): Evidence => ({
  checks: results.checks.map(evidenceOfCheck),
  unseen: obstaclesIn(results).length,
});
