// The findings of a run, with what its report leaves out: the entry behind each, and the edits that it does not offer.
import type { Edit, Fix } from '../check/fix.ts';
import { type Certification, certifySnapshot } from '../evaluate/certify.ts';
import type { Report, ReportObject } from '../report/report.ts';
import { locate } from '../snapshot/lines.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';

/** A finding, named as in a report. */
export interface FixFinding extends Pick<
  ReportObject,
  'kind' | 'namespace' | 'name' | 'container' | 'unit' | 'path' | 'location' | 'reason'
> {
  check: string;
  mandatory: boolean;
}

export interface FixCandidate {
  finding: FixFinding;
  fix?: Fix;
  isWaived: boolean;
  entry: Entry;
}

export interface EvaluatedFiles {
  snapshot: Snapshot;
  report: Report;
  candidates: FixCandidate[];
}

export interface FixAttempt {
  candidate: FixCandidate;
  edits: Edit[];
}

export function evaluated(snapshot: Snapshot, certification: Certification): EvaluatedFiles {
  const candidates: FixCandidate[] = [];
  const report = certifySnapshot(snapshot, certification, (object, { check: { check, mandatory }, entry, fix }) => {
    const { status, kind, namespace, name, container, unit, path, location, reason } = object;
    const finding = { check: check.id, mandatory, kind, namespace, name, container, unit, path, location, reason };
    candidates.push({ finding, fix, isWaived: status === 'waived', entry });
  });
  return { snapshot, report, candidates };
}

/** The repair if the flags allow it, and else the first step towards it. */
function editsOf({ fix }: FixCandidate, unsafe: boolean): Edit[] {
  const { edits = [], firstStep = [] } = fix ?? {};
  return edits.length > 0 && (unsafe || !fix?.unsafe) ? edits : firstStep;
}

/** The same for the overlays of one base. One field can hold several images. */
const fieldOf = (edit: Edit, entry: Entry): string =>
  JSON.stringify([locate(entry, edit.path), entry.object.kind, edit.path, edit.op === 'pin' && edit.image]);

/** The edits that findings ask for. Another check, or another overlay, may want the very edit that a waiver declines. */
export function attemptsAmong(
  candidates: FixCandidate[],
  unsafe: boolean,
): { wanted: FixAttempt[]; declined: FixAttempt[] } {
  const waived = new Set(
    candidates.flatMap(({ isWaived, entry, fix }) =>
      isWaived && fix ? [...fix.edits, ...(fix.firstStep ?? [])].map((edit) => fieldOf(edit, entry)) : [],
    ),
  );
  const isDeclined = ({ candidate, edits }: FixAttempt): boolean =>
    waived.size > 0 && edits.some((edit) => waived.has(fieldOf(edit, candidate.entry)));
  const attempts = candidates
    .map((candidate) => ({ candidate, edits: candidate.isWaived ? [] : editsOf(candidate, unsafe) }))
    .filter(({ edits }) => edits.length > 0);
  return { wanted: attempts.filter((attempt) => !isDeclined(attempt)), declined: attempts.filter(isDeclined) };
}
