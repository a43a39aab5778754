// The status of each control. One reads as passed only if all of its checks saw all that it is about.
import type { Control } from '../config/framework-schema.ts';
import type { CheckReport, FrameworkReport } from '../report/report.ts';
import { evidenceOfCheck, verdictOf } from '../report/verdict.ts';
import type { Unseen } from '../snapshot/unseen.ts';
import { sumOf } from '../support/collections.ts';
import { listed, plural } from '../support/text.ts';
import { type ControlPart, partOf } from './control-parts.ts';
import type { Pass } from './passes.ts';
import type { Plan } from './plan.ts';
import { asCoverage, type DecidedUnseen } from './unseen.ts';

type ControlOutcome = Pick<FrameworkReport['controls'][number], 'status' | 'note'>;

const describeUnseen = (entries: Pick<Unseen, 'kind' | 'name'>[]): string =>
  listed(
    entries.map(({ kind, name }) => `${kind} ${name}`),
    'and',
    3,
  );

/** What the run as a whole did not see could hold anything, so it bears on every control. */
interface Beyond {
  open: Unseen[];
  /** Why that keeps a control from passing. */
  why?: string;
  accepted?: string;
}

function beyondTheChecks(all: DecidedUnseen[]): Beyond {
  // A list that a cluster refused spoils only the checks that needed it, and they say so themselves.
  const unseen = all.filter(({ cause }) => cause !== 'not-listed');
  const open = unseen.filter(({ accepted }) => accepted === undefined);
  const accepted = unseen.filter(({ accepted }) => accepted !== undefined);
  const named = asCoverage(open);
  return {
    open,
    why: named.length > 0 ? `${describeUnseen(named)} could not be judged.` : open[0]?.reason,
    accepted: accepted.length > 0 ? `${describeUnseen(accepted)} went unseen, which the config accepts.` : undefined,
  };
}

function statusOf(ids: string[], parts: Map<string, ControlPart>, beyond: Beyond): ControlOutcome {
  const present = ids.flatMap((id) => parts.get(id) ?? []);
  const reports = present.map(({ report }) => report);
  const unselected = ids.filter((id) => !parts.has(id));
  const leftOut =
    unselected.length > 0
      ? `The selection leaves out ${listed(unselected, 'and', 4)}.`
      : present.find((part) => part.leftOut)?.leftOut;
  const unjudged = reports.find(({ sawOnlyPart }) => sawOnlyPart)?.reason;
  const verdict = verdictOf({
    // A control is about all that its checks judge, such as a Namespace, and none of them is advisory for it.
    checks: reports.map((report) => ({ ...evidenceOfCheck(report), mandatory: true, examined: report.objects.length })),
    unseen: beyond.open.length + Number(leftOut !== undefined),
  });

  if (verdict === 'not-certified') return { status: 'failed', note: unjudged };
  if (verdict === 'incomplete')
    return leftOut && !unjudged
      ? { status: 'not-assessed', note: leftOut }
      : { status: 'error', note: unjudged ?? beyond.why };
  if (verdict === 'not-applicable') {
    const overlooked = present.find((part) => part.overlooked)?.overlooked ?? beyond.accepted;
    return overlooked
      ? { status: 'not-assessed', note: overlooked }
      : { status: 'not-applicable', note: reports[0]?.reason };
  }
  const waived = sumOf(reports, ({ counts }) => counts.waived);
  if (waived === 0) return { status: 'passed', note: beyond.accepted };
  const note = `It would fail but for the waivers of ${plural(waived, 'finding')}. ${beyond.accepted ?? ''}`;
  return { status: 'waived', note: note.trim() };
}

export function frameworkReports(
  plan: Plan,
  passes: Pass[],
  checks: CheckReport[],
  unseen: DecidedUnseen[],
): FrameworkReport[] | undefined {
  if (plan.frameworks.length === 0) return undefined;
  const reports = new Map(checks.map((report) => [report.id, report]));
  const parts = new Map(
    plan.checks.flatMap((planned) => {
      const report = reports.get(planned.check.id);
      return report ? [[report.id, partOf(planned, report, passes)] as const] : [];
    }),
  );
  const beyond = beyondTheChecks(unseen);
  const controlReport = ({ id, title, checks = [], note: own }: Control): FrameworkReport['controls'][number] => {
    const { status, note }: ControlOutcome = checks.length > 0 ? statusOf(checks, parts, beyond) : { status: 'manual' };
    return { id, title, status, checks, note: [note, own].filter(Boolean).join(' ') || undefined };
  };
  return plan.frameworks.map(({ id, title, notice, controls }) => ({
    id,
    title,
    notice,
    controls: controls.map(controlReport),
  }));
}
