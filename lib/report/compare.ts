// Two reports, finding by finding: for `diff` and for `run --baseline`.
import { homeNamespace } from '../kubernetes/api/home-namespace.ts';
import { groupBy, lazy } from '../support/collections.ts';
import { Scope } from '../views/scope.ts';
import { familyOf } from './fingerprint.ts';
import { covers, knownUnseen } from './known.ts';
import { withTodaysFindings } from './migrations.ts';
import type { CheckReport, Report, ReportObject, UnseenEntry, Verdict } from './report.ts';
import { evidenceOfCheck, obstaclesIn, runVerdictOf } from './verdict.ts';

export type ComparedFinding = { check: string; mandatory: boolean } & ReportObject;

export interface Comparison {
  new: ComparedFinding[];
  unchanged: ComparedFinding[];
  /** Gone, though the check looked again. */
  fixed: ComparedFinding[];
  /** Still there, and now under a waiver. */
  waived: ComparedFinding[];
  /** Gone only from the report: the later run did not look. */
  unchecked: ComparedFinding[];
}

export interface RunComparison extends Comparison {
  /** Unseen in both runs, with the same declaration. */
  stillUnseen: UnseenEntry[];
}

const placeOf = ({ kind, namespace, name, location }: ReportObject): string =>
  JSON.stringify([kind, namespace, name, location?.file]);

const identityOf = (object: ReportObject): string => `${object.fingerprint} ${placeOf(object)}`;

/**
 * Gives each later finding its earlier self, unless it has got worse. A twin's number shifts when another is fixed, so the closest
 * likeness decides instead.
 */
function pairUp(
  earlier: ReportObject[],
  later: ReportObject[],
  unitsMatter: boolean,
  check?: CheckReport,
): Map<ReportObject, ReportObject> {
  const inhabited = lazy(() => new Set(check?.objects.map(placeOf)));
  const pairs = new Map<ReportObject, ReportObject>();
  const unpaired = new Set(earlier);
  const pairBy = (likeness: (object: ReportObject) => string, among = earlier, stemOf = familyOf): void => {
    const keyOf = (object: ReportObject): string =>
      `${stemOf(object.fingerprint)} ${unitsMatter ? object.unit : ''} ${likeness(object)}`;
    const candidates = groupBy(among.filter((object) => unpaired.has(object)).reverse(), keyOf);
    for (const object of later.filter((each) => !pairs.has(each))) {
      const alike = candidates.get(keyOf(object)) ?? [];
      const index = alike.findLastIndex((known) => covers(known, object));
      const [match] = index < 0 ? [] : alike.splice(index, 1);
      if (match && unpaired.delete(match)) pairs.set(object, match);
    }
  };
  pairBy((object) => `${placeOf(object)} ${object.reason}`);
  pairBy((object) => object.location?.file ?? '');
  // A finding follows its object to another file. If the object is still in the old one, this is a twin's.
  pairBy(
    () => '',
    [...unpaired].filter((object) => !inhabited().has(placeOf(object))),
  );
  // The fingerprint of a grant changes with its subjects and resources, also when it gets narrower.
  pairBy(
    ({ kind, namespace, name, path }) => `${kind} ${namespace} ${name} ${path}`,
    earlier.filter(({ fingerprint, fields }) => !fingerprint || fields.rules),
    () => '',
  );
  return pairs;
}

/** Whether the later run would have reported this finding, had it still been there. */
function lookedAgain(
  earlier: Report,
  later: Report,
  stillUnseen: UnseenEntry[],
): (object: ReportObject, check?: CheckReport) => boolean {
  const { targets } = later.config;
  const scope = new Scope(targets);
  // A report does not hold the labels that would show whether other selectors still pick the object.
  const narrowingOf = ({ config, snapshot }: Report): string =>
    JSON.stringify({
      ...config.targets,
      namespaces: [],
      excludeNamespaces: [],
      ...config.inputs,
      source: snapshot.source.type,
    });
  const isComparable = obstaclesIn(later).length === stillUnseen.length && narrowingOf(earlier) === narrowingOf(later);
  const hasSameNamespaces = targets.namespaces.join() === earlier.config.targets.namespaces.join();
  return (object, check) => {
    const namespace = homeNamespace(object.kind, object);
    return (
      isComparable &&
      check !== undefined &&
      check.status !== 'skipped' &&
      !check.sawOnlyPart &&
      (namespace ? scope.hasNamespace(namespace) : scope.isEverything || hasSameNamespaces)
    );
  };
}

export function compareReports(saved: Report, later: Report): RunComparison {
  // Two reports of one release agree on their fingerprints.
  const earlier = saved.tool.version === later.tool.version ? saved : withTodaysFindings(saved, later);
  const stillUnseen = knownUnseen(earlier, later);
  const comparison: RunComparison = { new: [], unchanged: [], fixed: [], waived: [], unchecked: [], stillUnseen };
  const add = (group: keyof Comparison, { id, mandatory }: CheckReport, object: ReportObject): void =>
    void comparison[group].push({ check: id, mandatory, ...object });
  const having = (check: CheckReport | undefined, ...statuses: ReportObject['status'][]): ReportObject[] =>
    check?.objects.filter(({ status }) => statuses.includes(status)) ?? [];
  const byId = ({ checks }: Report): Map<string, CheckReport> => new Map(checks.map((check) => [check.id, check]));
  const [checksBefore, checksNow] = [byId(earlier), byId(later)];
  // A report without units knows its findings in any unit. A lone unit may have been renamed.
  const unitCounts = [earlier, later].map(({ units = [] }) => units.length);
  const isRenamed = Math.max(...unitCounts) === 1 && earlier.units?.[0]?.name !== later.units?.[0]?.name;
  const unitsMatter = Math.min(...unitCounts) > 0 && !isRenamed;
  const wasLookedFor = lookedAgain(earlier, later, stillUnseen);

  for (const [id, check] of new Map([...checksBefore, ...checksNow])) {
    // What the earlier run waived does not count as known, or a waiver's expiry would mean nothing.
    const before = having(checksBefore.get(id), 'non-compliant');
    const now = having(checksNow.get(id), 'non-compliant', 'waived');
    const pairs = pairUp(before, now, unitsMatter, checksNow.get(id));
    for (const object of now) {
      if (object.status === 'non-compliant') add(pairs.has(object) ? 'unchanged' : 'new', check, object);
      else if (pairs.has(object)) add('waived', check, object);
    }
    const lasting = new Set(pairs.values());
    // One that has got worse is new, and its earlier self was not fixed.
    const worse = new Set(now.filter((object) => !pairs.has(object)).map(identityOf));
    for (const object of before)
      if (!lasting.has(object) && !worse.has(identityOf(object)))
        add(wasLookedFor(object, checksNow.get(id)) ? 'fixed' : 'unchecked', check, object);
  }
  return comparison;
}

/** The verdict that the report would have without what the earlier one knew. */
export function verdictOnNew(report: Report, comparison: RunComparison): Verdict {
  const fresh = groupBy(comparison.new, ({ check }) => check);
  return runVerdictOf({
    checks: report.checks.map((check) => ({ ...evidenceOfCheck(check), findings: fresh.get(check.id)?.length ?? 0 })),
    unseen: obstaclesIn(report).length - comparison.stillUnseen.length,
  });
}
