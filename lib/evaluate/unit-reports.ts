// The verdict of each unit, from its share of the run's results.
import type { UnitReport } from '../report/report.ts';
import { type CheckEvidence, verdictOf } from '../report/verdict.ts';
import type { Unit } from '../snapshot/units.ts';
import { groupBy, sumOf } from '../support/collections.ts';
import type { Account } from './coverage.ts';
import type { CheckRun } from './run-check.ts';
import type { DecidedUnseen } from './unseen.ts';

/** A unit that the scope leaves out whole gets no verdict. */
const unitsUnderTest = (accounts: Account[]): Unit[] =>
  accounts.flatMap(({ pass, outOfScope }) =>
    pass.unit && (outOfScope.length === 0 || outOfScope.length < pass.objects.length) ? pass.unit : [],
  );

function evidenceIn({ name }: Unit, { report, byUnit, isUnconfined }: CheckRun): CheckEvidence {
  const { findings = 0, unknown = 0, examined = 0 } = byUnit.get(name) ?? {};
  return { mandatory: report.mandatory, findings, examined, sawOnlyPart: isUnconfined || unknown > 0 };
}

export function unitReports(accounts: Account[], runs: CheckRun[], unseen: DecidedUnseen[]): UnitReport[] {
  const deployments = new Map(accounts.map(({ pass }) => [pass.unit?.name, pass.unit?.deployment]));
  const blocking = unseen.filter((entry) => entry.blocking);
  const own = groupBy(blocking, ({ unit }) => unit);
  // What did not parse may have been the object that shows a fault in a unit that sees it.
  const unparsed = blocking.filter(({ cause }) => cause === 'bad-input');
  const loose = unparsed.filter(({ unit }) => unit === undefined);
  const beside = groupBy(unparsed, ({ unit }) => deployments.get(unit));

  return unitsUnderTest(accounts).map((unit) => {
    const { name, kind, deployment, note, rendering } = unit;
    const around = [own.get(name), loose, deployment === undefined ? [] : beside.get(deployment)];
    const verdict = verdictOf({
      checks: runs.map((run) => evidenceIn(unit, run)),
      unseen: sumOf(around, (entries) => entries?.length ?? 0),
    });
    return { name, kind, verdict, deployment, note, rendering };
  });
}
