// The marks that readers see on checks and objects. They are finer than statuses, so that only a pass looks like one.
import type { CheckReport, ReportObject, UnitVerdict } from '../lib/report/report.ts';

/** Worst first. `status` is the choice of the status filter that finds it. */
export const MARKS = {
  failed: { label: 'Failed', status: 'failed' },
  advisory: { label: 'Failed (advisory)', status: 'failed' },
  error: { label: 'Not evaluated', status: 'error' },
  waived: { label: 'Waived', status: 'waived' },
  skipped: { label: 'Skipped', status: 'skipped' },
  partial: { label: 'Passed in part', status: 'passed' },
  passed: { label: 'Passed', status: 'passed' },
  uncovered: { label: 'Not covered', status: undefined },
} as const;

export type Mark = keyof typeof MARKS;

export const VERDICT_MARKS: Record<UnitVerdict, Mark> = {
  certified: 'passed',
  'not-certified': 'failed',
  incomplete: 'error',
  'not-applicable': 'skipped',
};

const MARK_ORDER = Object.keys(MARKS) as Mark[];

export const worstFirst = (a: { mark: Mark }, b: { mark: Mark }): number =>
  MARK_ORDER.indexOf(a.mark) - MARK_ORDER.indexOf(b.mark);

const failure = ({ mandatory }: Pick<CheckReport, 'mandatory'>): Mark => (mandatory ? 'failed' : 'advisory');

export function markOfCheck(check: Omit<CheckReport, 'objects'>): Mark {
  if (check.status === 'failed') return failure(check);
  if (check.status !== 'passed') return check.status;
  if (check.counts.waived > 0) return 'waived';
  return check.certsuite?.partial ? 'partial' : 'passed';
}

export const markOfObject = ({ status }: Pick<ReportObject, 'status'>, check: Pick<CheckReport, 'mandatory'>): Mark =>
  status === 'non-compliant'
    ? failure(check)
    : ({ unknown: 'error', waived: 'waived', compliant: 'passed' } as const)[status];

export const labelOfObject = (mark: Mark): string => (mark === 'passed' ? 'Compliant' : MARKS[mark].label);

/** How often each mark occurs, worst first. */
export const tallyOf = (marks: Mark[]): { mark: Mark; label: string; count: number }[] =>
  MARK_ORDER.map((mark) => ({
    mark,
    label: MARKS[mark].label,
    count: marks.filter((other) => other === mark).length,
  })).filter(({ count }) => count > 0);

/** The checks that ran, and of which certsuite decides more. */
export const decidedInPart = (checks: CheckReport[]): CheckReport[] =>
  checks.filter(({ certsuite, status }) => certsuite?.partial && status !== 'skipped');
