// All that a run did not see, and what follows from each. A report shows it as `problems` and as `coverage.unseen`.
import { describeObject } from '../kubernetes/api/objects.ts';
import type { Coverage, Report } from '../report/report.ts';
import { locate } from '../snapshot/lines.ts';
import type { SnapshotHeader } from '../snapshot/snapshot.ts';
import type { Cause, Unseen } from '../snapshot/unseen.ts';
import { getOrCreate } from '../support/collections.ts';
import { allWorkloads } from '../views/workloads/workloads.ts';
import type { PassCoverage } from './coverage.ts';
import type { Pass } from './passes.ts';
import { type Plan, readsView } from './plan.ts';
import type { Waivers } from './waivers.ts';

export interface DecidedUnseen extends Unseen {
  /** The reason and the last day of the entry in acceptUnseen that covers it. */
  accepted?: string;
  expires?: string;
  /** It keeps the run from being certified. */
  blocking: boolean;
}

/** Mistakes that the user can correct. They can never be accepted. */
const MISTAKES: Cause[] = ['bad-input', 'nothing-in-scope'];

/** The API server refuses an object with a field of the wrong type. */
const wrongTypesIn = ({ objects, store, inputs, unit }: Pass): Unseen[] =>
  objects.flatMap((object) => {
    const entry = store.entryOf(object);
    return (entry.faults && inputs.scope.reaches(object) ? entry.faults : [])
      .filter(({ inData }) => !inData)
      .map(({ path, message }) => ({
        cause: 'bad-input',
        reason: `${describeObject(object)}: ${path} ${message}.`,
        kind: object.kind,
        unit: unit?.name,
        location: locate(entry, path),
      }));
  });

/** The lists of subjects that a cluster did not give. The checks that needed them are errors already. */
function unreadLists(plan: Plan, accounts: PassCoverage[]): DecidedUnseen[] {
  const lists = new Map<string, DecidedUnseen>();
  for (const { pass } of accounts)
    for (const { check, mandatory, skipped } of plan.checks)
      for (const list of skipped ? [] : pass.inputs.unread(check.inputs, 'subjects')) {
        const reason = `It was not read: ${list.reason}.`;
        const entry = getOrCreate(lists, `${list.namespace}/${reason}`, () => ({ ...list, reason, blocking: false }));
        entry.blocking ||= mandatory;
      }
  return [...lists.values()];
}

/** `ofScope` is what the scope failed to find. */
export function unseenInRun(
  header: SnapshotHeader,
  accounts: PassCoverage[],
  ofScope: Unseen[],
  { plan, waivers }: { plan: Plan; waivers: Waivers },
): DecidedUnseen[] {
  const readsWorkloads = readsView(plan, allWorkloads, { mandatoryOnly: true });
  const decided = (entry: Unseen): DecidedUnseen => {
    if (MISTAKES.includes(entry.cause)) return { ...entry, blocking: true };
    const acceptance = waivers.acceptanceOf({ ...entry, file: entry.location?.file });
    const { reason: accepted, expires } = acceptance ?? {};
    return { ...entry, accepted, expires, blocking: !acceptance && readsWorkloads };
  };
  const unparsed = header.problems.flatMap(({ severity, message, location, unit }): Unseen[] =>
    severity === 'error' ? [{ cause: 'bad-input', reason: message, location, unit }] : [],
  );
  const all = [
    ...accounts.flatMap(({ unseen }) => [...unseen.values()].flat()),
    ...(header.unseen ?? []),
    ...unparsed,
    ...accounts.flatMap(({ pass }) => wrongTypesIn(pass)),
    ...ofScope,
  ];
  return [...all.map(decided), ...unreadLists(plan, accounts)];
}

export const asProblems = (unseen: Unseen[]): Report['problems'] =>
  unseen
    .filter(({ cause }) => MISTAKES.includes(cause))
    .map(({ reason, location, unit }) => ({ severity: 'error', message: reason, location, unit }));

const UNREAD_FILE =
  'It could not be read whole. Fix the problem that the report gives for it, or leave it out with --exclude.';

/** A file stands once for all the mistakes that kept it from being read. Other mistakes are only problems. */
export function asCoverage(unseen: DecidedUnseen[]): Coverage['unseen'] {
  const files = new Set<string>();
  return unseen.flatMap((entry) => {
    const { cause, kind, name = '*', unit, location } = entry;
    if (!MISTAKES.includes(cause)) return { ...entry, kind: kind ?? 'API', name };
    if (kind || !location || files.has(`${unit}\0${location.file}`)) return [];
    files.add(`${unit}\0${location.file}`);
    return { ...entry, kind: 'File', name: location.file, reason: UNREAD_FILE };
  });
}
