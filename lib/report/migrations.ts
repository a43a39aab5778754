// Brings a report of an earlier release up to date. Nothing else knows how those differ.
import { isCustomGroup } from '../kubernetes/api/kinds.ts';
import { groupOf } from '../kubernetes/api/objects.ts';
import { groupBy, unique } from '../support/collections.ts';
import { familyOf } from './fingerprint.ts';
import type { CheckReport, Report, ReportObject } from './report.ts';

function upToDateCheck(check: CheckReport): CheckReport {
  const { status, reason, counts } = check;
  return {
    ...check,
    // 0.1.0 gave a failed check a reason only when something went unseen besides.
    sawOnlyPart: check.sawOnlyPart ?? (status === 'error' || (status === 'failed' && reason !== undefined)),
    // Up to 0.2.0 every result counted.
    examined: check.examined ?? counts.compliant + counts.nonCompliant + counts.waived,
  };
}

export const upToDate = <Saved extends Report>(report: Saved): Saved => ({
  ...report,
  checks: report.checks.map(upToDateCheck),
});

const [DIRECT, INDIRECT] = ['images-digest-pinned', 'images-indirect-pinned'];
const CONTAINER_IMAGE = /(containers?|steps|sidecars|stepTemplate|script|inline)(\[\d+\])?\.image$/i;

const isInCustomResource = ({ apiVersion, kind, path = '' }: ReportObject): boolean =>
  isCustomGroup(groupOf(apiVersion)) && kind !== 'ClusterServiceVersion' && path.endsWith('image');

/** 0.2.0 judged by itself what a set deploys. Those findings now stand in the set's applications. */
function inTodaysUnits(earlier: Report, later: Report): (object: ReportObject) => ReportObject[] {
  const namesIn = ({ units = [] }: Report): Set<string | undefined> => new Set(units.map(({ name }) => name));
  const [before, now] = [namesIn(earlier), namesIn(later)];
  const keyOf = ({ fingerprint, location }: ReportObject): string => `${familyOf(fingerprint)} ${location?.file}`;
  const inNewUnits = later.checks.flatMap(({ objects }) => objects.filter(({ unit }) => unit && !before.has(unit)));
  const successors = groupBy(inNewUnits, keyOf);
  return (object) => {
    const found = object.unit === undefined || now.has(object.unit) ? undefined : successors.get(keyOf(object));
    return found ? unique(found.map(({ unit }) => unit)).map((unit) => ({ ...object, unit })) : [object];
  };
}

/**
 * For a comparison. 0.1.0 reported most containers of custom resources under another check, and 0.2.0 kept those
 * fingerprints. Today's cannot be computed from a report, so these findings get none, and are paired by their field.
 */
export function withTodaysFindings(report: Report, later: Report): Report {
  if (!['0.1.0', '0.2.0'].includes(report.tool.version)) return report;
  const objectsOf = (id: string): ReportObject[] => report.checks.find((check) => check.id === id)?.objects ?? [];
  const moved = new Set(
    report.tool.version === '0.1.0'
      ? objectsOf(INDIRECT).filter((object) => isInCustomResource(object) && CONTAINER_IMAGE.test(object.path ?? ''))
      : [],
  );
  const objects: Record<string, ReportObject[]> = {
    [INDIRECT]: objectsOf(INDIRECT).filter((object) => !moved.has(object)),
    [DIRECT]: [...objectsOf(DIRECT), ...moved].map((object) =>
      isInCustomResource(object) ? { ...object, fingerprint: '' } : object,
    ),
  };
  const placed = inTodaysUnits(report, later);
  return {
    ...report,
    checks: report.checks.map((check) => ({ ...check, objects: (objects[check.id] ?? check.objects).flatMap(placed) })),
  };
}
