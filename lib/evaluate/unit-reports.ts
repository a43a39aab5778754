// The verdict of each unit, from its share of the run's results.
import type { Report, UnitReport } from '../report/report.ts';
import { type CheckEvidence, obstaclesByUnit, verdictOf } from '../report/verdict.ts';
import type { Unit } from '../snapshot/units.ts';
import type { PassCoverage } from './coverage.ts';
import type { CheckRun } from './run-check.ts';

/** A unit that the scope leaves out whole gets no verdict. */
const unitsUnderTest = (accounts: PassCoverage[]): Unit[] =>
  accounts.flatMap(({ pass, outOfScope }) =>
    pass.unit && (outOfScope.length === 0 || outOfScope.length < pass.objects.length) ? pass.unit : [],
  );

function evidenceIn({ name }: Unit, { report, byUnit, isUnconfined }: CheckRun): CheckEvidence {
  const { findings = 0, unknown = 0, examined = 0 } = byUnit.get(name) ?? {};
  return { mandatory: report.mandatory, findings, examined, sawOnlyPart: isUnconfined || unknown > 0 };
}

export function unitReports(
  accounts: PassCoverage[],
  runs: CheckRun[],
  unseen: Pick<Report, 'problems' | 'coverage'>,
): UnitReport[] {
  const obstaclesOf = obstaclesByUnit(
    unseen,
    accounts.flatMap(({ pass }) => pass.unit ?? []),
  );
  return unitsUnderTest(accounts).map((unit) => {
    const { name, kind, deployment, note, rendering } = unit;
    const verdict = verdictOf({ checks: runs.map((run) => evidenceIn(unit, run)), unseen: obstaclesOf(unit).length });
    return { name, kind, verdict, deployment, note, rendering };
  });
}
