// Runs one check and turns its results into report objects.
import { type Check, type Fix, type Result, unknown } from '../check/check.ts';
import { offeredFix } from '../check/fix.ts';
import { homeNamespace } from '../kubernetes/api/home-namespace.ts';
import { isObserved } from '../kubernetes/api/objects.ts';
import { createFingerprinter } from '../report/fingerprint.ts';
import type { CheckReport, ReportObject } from '../report/report.ts';
import { valueAdvice } from '../snapshot/chart-values.ts';
import { locate } from '../snapshot/lines.ts';
import type { Entry } from '../snapshot/snapshot.ts';
import type { Store } from '../snapshot/store.ts';
import type { Unseen } from '../snapshot/unseen.ts';
import { compareText, extended, getOrCreate, sumOf, unique } from '../support/collections.ts';
import { messageOf } from '../support/errors.ts';
import { listed, plural } from '../support/text.ts';
import type { Pass } from './passes.ts';
import type { PlannedCheck } from './plan.ts';
import { resultsOf } from './results.ts';
import type { SubjectTest } from './subjects.ts';
import { valuesAtFault } from './values-at-fault.ts';
import type { Waivers } from './waivers.ts';

const LISTED_COMPLIANT = 100;
const RIGHTS_REMEDY = ' "kube-certify rbac", with the flags of this run, prints the rights that it needs.';

/** Gets each finding, waived or not, with what a report leaves out. */
export type OnFinding = (finding: ReportObject, behind: { check: PlannedCheck; entry: Entry; fix?: Fix }) => void;

export interface RunState {
  passes: Pass[];
  waivers: Waivers;
  isSubject: SubjectTest;
  allObjects: boolean;
  onFinding?: OnFinding;
}

export interface CheckRun {
  report: CheckReport;
  /** A report does not list every compliant object, so each unit's share is counted here. */
  byUnit: Map<string | undefined, { findings: number; unknown: number; examined: number }>;
  /** It broke down or lacked a list, so what it missed could be in any unit. */
  isUnconfined: boolean;
}

type CheckOutcome = Pick<CheckReport, 'status' | 'reason' | 'counts' | 'objects'> & Omit<CheckRun, 'report'>;

const COUNTER = {
  compliant: 'compliant',
  'non-compliant': 'nonCompliant',
  waived: 'waived',
  unknown: 'unknown',
} as const;
const STATUS_ORDER = ['non-compliant', 'unknown', 'waived', 'compliant'];

const emptyOutcome = (status: CheckOutcome['status'], reason?: string): CheckOutcome => ({
  status,
  reason,
  counts: { compliant: 0, nonCompliant: 0, waived: 0, unknown: 0 },
  objects: [],
  byUnit: new Map(),
  isUnconfined: status === 'error',
});

/** Withdraws a verdict that rests on something unseen. */
function withdrawnIfUnseen(result: Result, context: Map<string | undefined, Unseen>, store: Store): Result {
  const { place } = result;
  const { kind, metadata } = place.subject;
  const unseen = context.size > 0 && (context.get(undefined) ?? context.get(homeNamespace(kind, metadata)));
  if (unseen) return unknown(place, `It could not be judged: ${unseen.reason}.`);
  const dropped = result.status === 'compliant' && store.entryOf(place.subject).faults?.find((fault) => fault.dropped);
  return dropped
    ? unknown({ ...place, path: dropped.path }, `It could not be judged: ${dropped.path} ${dropped.message}.`)
    : result;
}

const shownOf = ({ reason, expires, owner, ticket }: NonNullable<ReportObject['waiver']>): ReportObject['waiver'] => ({
  reason,
  expires,
  ...(owner && { owner }),
  ...(ticket && { ticket }),
});

const byPlace = (a: ReportObject, b: ReportObject): number =>
  STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) ||
  compareText(a.unit, b.unit) ||
  compareText(a.namespace, b.namespace) ||
  compareText(a.kind, b.kind) ||
  compareText(a.name, b.name);

const skipReasonOf = ({ whyPassedOver, inputs: views, skipReason }: Check, passes: Pass[]): string =>
  (whyPassedOver && passes.map(({ inputs }) => whyPassedOver(inputs.valuesOf(views))).find(Boolean)) || skipReason;

function evaluate(
  planned: PlannedCheck,
  { passes, waivers, isSubject, allObjects, onFinding }: RunState,
): CheckOutcome {
  const { check } = planned;
  const unseen = passes.map(({ inputs }) => inputs.unseenBehind(check.inputs));
  const unseenContext = new Map(unseen.flatMap(({ context }) => context).map((entry) => [entry.namespace, entry]));

  const hasSeveralUnits = passes.filter(({ unit }) => unit).length > 1;
  const waiverFor = waivers.forCheck(check.id);
  const fingerprintOf = createFingerprinter(check.id);
  const { counts, objects, byUnit } = emptyOutcome('skipped');
  for (const [given, pass] of resultsOf(check, passes)) {
    const { store } = pass;
    const result = withdrawnIfUnseen(given, unseenContext, store);
    const { place, reason, fields, outlook } = result;
    // In a dump, the pods of an edited template would still have the fault.
    const fix = place.pod?.hasOffspring && isObserved(place.subject) ? undefined : result.fix;
    const unit = place.removed ? place.removed.unit : pass.unit?.name;
    const isFinding = result.status === 'non-compliant';
    // A waived crash loop must not hold the run up each time that its container starts again.
    const waiver = isFinding || outlook ? waiverFor(place, unit) : undefined;
    const status = waiver ? 'waived' : result.status;
    counts[COUNTER[status]] += 1;

    const share = getOrCreate(byUnit, unit, () => ({ findings: 0, unknown: 0, examined: 0 }));
    share.findings += Number(status === 'non-compliant');
    share.unknown += Number(status === 'unknown');
    share.examined += Number(status !== 'unknown' && isSubject(planned, place, pass));
    if (status === 'compliant' && counts.compliant > LISTED_COMPLIANT && !allObjects) continue;

    const { subject, container, path } = place;
    const entry = store.entryOf(place.writtenIn ?? subject);
    const object: ReportObject = {
      status,
      apiVersion: subject.apiVersion,
      kind: subject.kind,
      namespace: subject.metadata.namespace,
      name: subject.metadata.name,
      container,
      unit: unit,
      path,
      location: place.removed?.location ?? locate(entry, path),
      reason: [reason, isFinding && valueAdvice(entry.origin, path)].filter(Boolean).join(' '),
      fields: extended(fields, place.fields ?? {}),
      waiver: waiver && shownOf(waiver),
      fix: status === 'non-compliant' ? offeredFix(fix, entry) : undefined,
      outlook: waiver ? undefined : outlook,
      values: isFinding ? valuesAtFault(result) : undefined,
      fingerprint: fingerprintOf(place, isFinding, hasSeveralUnits ? unit : undefined, entry.origin?.steadyName),
    };
    objects.push(object);
    if (isFinding) onFinding?.(object, { check: planned, entry, fix });
  }
  objects.sort(byPlace);

  const unread = unique(
    unseen.flatMap(({ subjects, context }) => [...subjects, ...context]).map(({ reason }) => reason),
  );
  const firstUnknown = objects.find((object) => object.status === 'unknown');
  const limitation =
    unread.length > 0
      ? `Not everything could be read: ${listed(unread, 'and', 4)}.`
      : firstUnknown &&
        `${plural(counts.unknown, 'object')} could not be judged. ${firstUnknown.kind} ${firstUnknown.name}: ${firstUnknown.reason}`;
  if (!limitation && objects.length === 0) return emptyOutcome('skipped', skipReasonOf(check, passes));
  const status = counts.nonCompliant > 0 ? 'failed' : limitation ? 'error' : 'passed';
  const remedy = limitation?.includes('the permission to list') ? RIGHTS_REMEDY : '';
  return {
    status,
    reason: limitation && limitation + remedy,
    counts,
    objects,
    byUnit,
    isUnconfined: unread.length > 0,
  };
}

export function runCheck(planned: PlannedCheck, state: RunState): CheckRun {
  const { id, suite, description, rationale, remediation, tags, mandatoryIn, certsuite } = planned.check;
  let outcome: CheckOutcome;
  try {
    outcome = planned.skipped ? emptyOutcome('skipped', planned.skipped) : evaluate(planned, state);
  } catch (error) {
    outcome = emptyOutcome('error', `The check itself failed: ${messageOf(error)}`);
  }
  const { byUnit, isUnconfined, ...results } = outcome;
  const report = {
    id,
    suite,
    mandatory: planned.mandatory,
    description,
    rationale,
    remediation,
    tags,
    mandatoryIn,
    certsuite,
    sawOnlyPart: isUnconfined || results.counts.unknown > 0,
    examined: sumOf([...byUnit.values()], ({ examined }) => examined),
    ...results,
  };
  return { report, byUnit, isUnconfined };
}
