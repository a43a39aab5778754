// The part of a report that says what the input changes, and under --since what is newly wrong.
import type { ChangeReport } from '../report/change-schema.ts';
import { compareReports } from '../report/compare.ts';
import { familyOf } from '../report/fingerprint.ts';
import type { CheckReport, Report, ReportObject } from '../report/report.ts';
import { evidenceOfCheck, verdictOf } from '../report/verdict.ts';
import { type Earlier, earlierOf, type Since } from '../snapshot/earlier.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { groupBy, unique, uniqueSorted } from '../support/collections.ts';
import { fieldChanges } from '../support/field-changes.ts';
import { Scope } from '../views/scope.ts';
import { changedObjectOf, type EntryChange, differencesIn } from './change-objects.ts';
import { type ChangeEvidence, unseenOfChange } from './change-unseen.ts';

/** Judges the earlier state. */
type Certifier = (snapshot: Snapshot, since: Since) => Report;

const lastName = (unit: string): string => unit.replace(/.*\//, '');

/** A unit that only moved to another folder keeps its findings: it has its kind, its last name and its objects. */
function withUnitsMoved(report: Report, { objects }: Earlier, { units = [] }: Report): Report {
  const kinds = new Map(units.map(({ name, kind }) => [name, kind]));
  const moves = new Map(
    objects.flatMap(({ unit, unitName = '' }) =>
      unit && kinds.get(unitName) === unit.kind && lastName(unitName) === lastName(unit.name)
        ? [[unit.name, unitName]]
        : [],
    ),
  );
  const moved = <Item extends { unit?: string }>(item: Item): Item => ({
    ...item,
    unit: moves.get(item.unit ?? '') ?? item.unit,
  });
  const { checks, coverage } = report;
  return {
    ...report,
    checks: checks.map((check) => ({ ...check, objects: check.objects.map(moved) })),
    coverage: coverage && { ...coverage, unseen: coverage.unseen.map(moved) },
  };
}

const unjudgedIn = (check?: CheckReport): ReportObject[] =>
  check?.objects.filter(({ status }) => status === 'unknown') ?? [];

/** Whether a check failed to see something that it saw before, or that is new. */
function missesChange(check: CheckReport, before: CheckReport | undefined, differences: EntryChange[]): boolean {
  const keyOf = ({ fingerprint, unit, reason }: ReportObject): string => `${familyOf(fingerprint)} ${unit} ${reason}`;
  const known = new Set(unjudgedIn(before).map(keyOf));
  if (check.counts.unknown > 0) return unjudgedIn(check).some((object) => !known.has(keyOf(object)));
  return evidenceOfCheck(check).sawOnlyPart && differences.length > 0;
}

function judged(earlier: Report, later: Report, evidence: ChangeEvidence): Omit<ChangeReport, 'units' | 'objects'> {
  const { since, differences } = evidence;
  // With the skipped ones, so that one unit is not taken for another under a new name.
  const skipped = since.skippedUnits.map((name) => ({ name, kind: '', verdict: 'not-applicable' as const }));
  const withAllUnits = (report: Report): Report => ({ ...report, units: [...(report.units ?? []), ...skipped] });
  const comparison = compareReports(withAllUnits(earlier), withAllUnits(later));
  const fresh = groupBy(comparison.new, ({ check }) => check);
  const before = new Map(earlier.checks.map((check) => [check.id, check]));
  const unevaluated = later.checks
    .filter((check) => check.mandatory && missesChange(check, before.get(check.id), differences))
    .map(({ id }) => id);
  const { unseen, problems } = unseenOfChange(earlier, later, evidence);
  const verdict = verdictOf({
    checks: later.checks.map((check) => ({
      ...evidenceOfCheck(check),
      findings: fresh.get(check.id)?.length ?? 0,
      sawOnlyPart: unevaluated.includes(check.id),
    })),
    unseen: unseen.length + problems.length,
  });
  const waivedIn = ({ checks }: Report): ReportObject[] =>
    checks.flatMap(({ objects }) => objects.filter(({ status }) => status === 'waived'));
  const keyOf = ({ fingerprint, unit }: ReportObject): string => `${familyOf(fingerprint)} ${unit}`;
  const waivedBefore = new Set(waivedIn(earlier).map(keyOf));
  return {
    since: since.ref,
    commit: since.commit,
    // A change that touches nothing deployed may be merged.
    verdict: verdict === 'not-applicable' ? 'certified' : verdict,
    config: since.config && [...fieldChanges(since.config, later.config)],
    findings: {
      new: comparison.new.map(({ fingerprint }) => fingerprint),
      waived: waivedIn(later).flatMap((object) => (waivedBefore.has(keyOf(object)) ? [] : object.fingerprint)),
      known: comparison.unchanged.length,
      fixed: comparison.fixed.length,
    },
    unseen,
    problems,
    unevaluated,
  };
}

/** Nothing if the snapshot has no earlier state. */
export function changeOf(snapshot: Snapshot, report: Report, certify: Certifier): ChangeReport | undefined {
  const earlier = earlierOf(snapshot);
  if (!earlier) return undefined;
  const { since, against } = earlier;
  const differences = differencesIn(snapshot);
  const scope = new Scope(report.config.targets);
  const wholeUnits = new Set(snapshot.header.units?.flatMap(({ name, allNamespaces }) => (allNamespaces ? name : [])));
  const shown = differences.filter(({ entry, unit = '' }) => wholeUnits.has(unit) || scope.reaches(entry.object));

  const units = unique([...(snapshot.header.units ?? []).map(({ name }) => name), ...(since?.skippedUnits ?? [])]);
  const changed = new Set([
    ...differences.flatMap(({ unit }) => unit ?? []),
    ...(since?.config || since?.policies ? units : (since?.touchedUnits ?? [])),
  ]);
  return {
    ...(since
      ? judged(withUnitsMoved(certify(earlier.snapshot, since), earlier, report), report, {
          since,
          snapshot,
          differences,
        })
      : { against, verdict: report.verdict }),
    units: { changed: uniqueSorted(changed), unchanged: units.filter((name) => !changed.has(name)).length },
    objects: shown.map(changedObjectOf),
  };
}
