// Runs one check and turns its results into report objects.
import { type Result, unknown } from '../check/check.ts';
import { homeNamespace } from '../kubernetes/api/home-namespace.ts';
import { createFingerprinter } from '../report/fingerprint.ts';
import type { CheckReport, ReportObject } from '../report/report.ts';
import { locate } from '../snapshot/lines.ts';
import { writerAt } from '../snapshot/origin.ts';
import type { Unseen as Gap } from '../snapshot/unseen.ts';
import type { Entry } from '../snapshot/snapshot.ts';
import type { Store } from '../snapshot/store.ts';
import { compareText, extended, remembered, unique } from '../support/collections.ts';
import { messageOf } from '../support/errors.ts';
import { listed, plural } from '../support/text.ts';
import type { Pass } from './passes.ts';
import type { PlannedCheck } from './plan.ts';
import { resultsOf } from './results.ts';
import type { Waivers } from './waivers.ts';

const LISTED_COMPLIANT = 100;

export interface RunState {
  passes: Pass[];
  waivers: Waivers;
  allObjects: boolean;
}

type Outcome = Pick<CheckReport, 'status' | 'reason' | 'counts' | 'objects'> & { sawOnlyPart?: boolean };

const COUNTER = {
  compliant: 'compliant',
  'non-compliant': 'nonCompliant',
  waived: 'waived',
  unknown: 'unknown',
} as const;
const STATUS_ORDER = ['non-compliant', 'unknown', 'waived', 'compliant'];

const emptyOutcome = (status: Outcome['status'], reason?: string): Outcome => ({
  status,
  reason,
  counts: { compliant: 0, nonCompliant: 0, waived: 0, unknown: 0 },
  objects: [],
});

/** Withdraws a verdict that rests on something unseen. */
function withdrawnIfUnseen(result: Result, contextGaps: Map<string | undefined, Gap>, store: Store): Result {
  const { place } = result;
  const { kind, metadata } = place.subject;
  const gap = contextGaps.size > 0 && (contextGaps.get(undefined) ?? contextGaps.get(homeNamespace(kind, metadata)));
  if (gap) return unknown(place, `It could not be judged: ${gap.reason}.`);
  const dropped = result.status === 'compliant' && store.entryOf(place.subject).faults?.find((fault) => fault.dropped);
  return dropped
    ? unknown({ ...place, path: dropped.path }, `It could not be judged: ${dropped.path} ${dropped.message}.`)
    : result;
}

/** `fix` edits no Helm template, and nothing that a variable or a generator made. */
const isEditable = ({ origin }: Entry, path = ''): boolean =>
  !origin || !['template', 'unknown'].includes(writerAt(origin, path));

const byPlace = (a: ReportObject, b: ReportObject): number =>
  STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) ||
  compareText(a.unit, b.unit) ||
  compareText(a.namespace, b.namespace) ||
  compareText(a.kind, b.kind) ||
  compareText(a.name, b.name);

function evaluate({ check }: PlannedCheck, { passes, waivers, allObjects }: RunState): Outcome {
  const gaps = passes.map(({ inputs }) => inputs.gapsOf(check.inputs));
  const contextGaps = new Map(gaps.flatMap(({ context }) => context).map((gap) => [gap.namespace, gap]));
  const hasSeveralUnits = passes.filter(({ unit }) => unit).length > 1;
  const waiversOf = remembered((id) => waivers.forCheck(id));
  const fingerprinterOf = remembered(createFingerprinter);
  const { counts, objects } = emptyOutcome('skipped');

  for (const [given, { store, unit }] of resultsOf(check, passes)) {
    const { status: judged, place, reason, fields, fix } = withdrawnIfUnseen(given, contextGaps, store);
    const isFinding = judged === 'non-compliant';
    const waiver = isFinding ? waiversOf(check.id)(place, unit?.name) : undefined;
    const status = waiver ? 'waived' : judged;
    counts[COUNTER[status]] += 1;
    if (status === 'compliant' && counts.compliant > LISTED_COMPLIANT && !allObjects) continue;
    const { subject, container, path } = place;
    const entry = store.entryOf(place.writtenIn ?? subject);
    objects.push({
      status,
      apiVersion: subject.apiVersion,
      kind: subject.kind,
      namespace: subject.metadata.namespace,
      name: subject.metadata.name,
      container,
      unit: unit?.name,
      path,
      location: locate(entry, path),
      reason,
      fields: extended(fields, place.fields ?? {}),
      waiver: waiver && { reason: waiver.reason, expires: waiver.expires },
      fix: status === 'non-compliant' && isEditable(entry, path) ? fix : undefined,
      fingerprint: fingerprinterOf(check.id)(place, isFinding, hasSeveralUnits ? unit?.name : undefined),
    });
  }
  objects.sort(byPlace);

  const unread = unique(gaps.flatMap(({ subjects, context }) => [...subjects, ...context]).map((gap) => gap.reason));
  const firstUnknown = objects.find((object) => object.status === 'unknown');
  const limitation =
    unread.length > 0
      ? `Not everything could be read: ${listed(unread, 'and', 4)}.`
      : firstUnknown &&
        `${plural(counts.unknown, 'object')} could not be judged. ${firstUnknown.kind} ${firstUnknown.name}: ${firstUnknown.reason}`;
  if (counts.nonCompliant > 0)
    return { status: 'failed', reason: limitation, sawOnlyPart: Boolean(limitation), counts, objects };
  if (limitation) return { status: 'error', reason: limitation, counts, objects };
  return objects.length > 0 ? { status: 'passed', counts, objects } : emptyOutcome('skipped', check.skipReason);
}

export function runCheck(planned: PlannedCheck, state: RunState): CheckReport {
  const { id, suite, description, rationale, remediation, tags, mandatoryIn, certsuite } = planned.check;
  let outcome: Outcome;
  try {
    outcome = planned.skipped ? emptyOutcome('skipped', planned.skipped) : evaluate(planned, state);
  } catch (error) {
    outcome = emptyOutcome('error', `The check itself failed: ${messageOf(error)}`);
  }
  return {
    id,
    suite,
    mandatory: planned.mandatory,
    description,
    rationale,
    remediation,
    tags,
    mandatoryIn,
    certsuite,
    sawOnlyPart: outcome.status === 'error',
    ...outcome,
  };
}
