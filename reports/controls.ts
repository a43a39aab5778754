// What every format says about the controls of a framework.
import type { CheckReport, FrameworkReport, Report } from '../lib/report/report.ts';
import { counted, withSeparators } from './wording.ts';

export type ControlReport = FrameworkReport['controls'][number];

/** Worst first. */
export const CONTROL_LABELS: Record<ControlReport['status'], string> = {
  failed: 'Failed',
  error: 'Not evaluated',
  waived: 'Waived',
  manual: 'Manual',
  attested: 'Attested',
  'not-assessed': 'Not assessed',
  'not-applicable': 'Not applicable',
  passed: 'Passed',
};

/** The controls under each status that occurs, worst first. */
export const controlsByStatus = ({
  controls,
}: FrameworkReport): { status: ControlReport['status']; label: string; controls: ControlReport[] }[] =>
  (Object.keys(CONTROL_LABELS) as ControlReport['status'][])
    .map((status) => ({
      status,
      label: CONTROL_LABELS[status],
      controls: controls.filter((control) => control.status === status),
    }))
    .filter((group) => group.controls.length > 0);

/** "34 controls: 5 failed, 5 manual, 24 passed" */
export const controlTally = (framework: FrameworkReport): string =>
  `${counted(framework.controls.length, 'control')}: ${controlsByStatus(framework)
    .map(({ label, controls }) => `${withSeparators(controls.length)} ${label.toLowerCase()}`)
    .join(', ')}`;

/** The checks that decide a control. One that did not run has only its id. */
export const evidenceOf = ({ checks }: ControlReport, report: Report): { id: string; check?: CheckReport }[] =>
  checks.map((id) => ({ id, check: report.checks.find((check) => check.id === id) }));

/** "2 findings, 1 waived, 14 compliant" */
export function countsText(check?: Pick<CheckReport, 'counts' | 'status'>): string {
  if (!check) return 'did not run';
  const { nonCompliant, unknown, waived, compliant } = check.counts;
  const others = Object.entries({ 'not evaluated': unknown, waived, compliant });
  const parts = [
    ...(nonCompliant > 0 ? [counted(nonCompliant, 'finding')] : []),
    ...others.flatMap(([word, count]) => (count > 0 ? [`${withSeparators(count)} ${word}`] : [])),
  ];
  return parts.join(', ') || (check.status === 'error' ? 'not evaluated' : 'examined nothing');
}
