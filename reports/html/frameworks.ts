// The view by control: each control of each framework, with its evidence and waivers.
import type { CheckReport, FrameworkReport, Report } from '../../lib/report/report.ts';
import { attestationText } from '../caveats.ts';
import { type ControlReport, CONTROL_LABELS, controlsByStatus, countsText, evidenceOf } from '../controls.ts';
import { markOfCheck, markOfObject, MARKS } from '../marks.ts';
import { counted } from '../wording.ts';
import { resultView } from './listing.ts';
import { controlKey } from './page-checks.ts';

const SAMPLES = 3;
const WAIVED_FINDINGS = 50;

const CONTROL_MARKS: Record<ControlReport['status'], string> = {
  failed: 'failed',
  error: 'error',
  waived: 'waived',
  manual: 'manual',
  attested: 'attested',
  'not-assessed': 'uncovered',
  'not-applicable': 'skipped',
  passed: 'passed',
};

/** A few of its worst results, and its waived findings, which an auditor has to see. */
function checkView(check: CheckReport): object {
  const mark = markOfCheck(check);
  const waived = check.objects.filter(({ status }) => status === 'waived');
  const others = check.objects.filter(({ status }) => status !== 'waived');
  const faults = others.filter(({ status }) => status !== 'compliant');
  const samples = (faults.length > 0 ? faults : others).slice(0, SAMPLES);
  const viewsOf = (objects: CheckReport['objects']): object[] =>
    objects.map((object) => resultView({ check, object, mark: markOfObject(object, check) }, { check }));
  return {
    mark,
    label: MARKS[mark].label,
    ran: true,
    reason: check.reason,
    samples: viewsOf(samples),
    moreFindings: faults.length > SAMPLES && counted(faults.length - SAMPLES, 'more finding'),
    waived: viewsOf(waived.slice(0, WAIVED_FINDINGS)),
    moreWaived: waived.length > WAIVED_FINDINGS && counted(waived.length - WAIVED_FINDINGS, 'more waived finding'),
  };
}

function controlView(framework: FrameworkReport, control: ControlReport, report: Report): object {
  const key = controlKey(framework.id, control.id);
  const evidence = evidenceOf(control, report);
  const sum = (name: keyof CheckReport['counts']): number =>
    evidence.reduce((total, { check }) => total + (check?.counts[name] ?? 0), 0);
  const counts = {
    nonCompliant: sum('nonCompliant'),
    unknown: sum('unknown'),
    waived: sum('waived'),
    compliant: sum('compliant'),
  };
  const hasResults = Object.values(counts).some(Boolean);
  return {
    ...control,
    key,
    anchor: `control-${key.replace(/\s/g, '-')}`,
    mark: CONTROL_MARKS[control.status],
    label: CONTROL_LABELS[control.status],
    attested: attestationText(control),
    isManual: control.status === 'manual',
    hasResults,
    tally: hasResults && countsText({ counts, status: 'passed' }).split(', '),
    evidence: evidence.map(({ id, check }) => ({
      id,
      counts: countsText(check),
      ...(check ? checkView(check) : { mark: 'uncovered', label: 'Not run' }),
    })),
  };
}

export const frameworksOf = (report: Report): object[] =>
  (report.frameworks ?? []).map((framework) => ({
    ...framework,
    legend: controlsByStatus(framework).map(({ status, label, controls }) => ({
      status,
      mark: CONTROL_MARKS[status],
      label,
      count: controls.length,
    })),
    controls: framework.controls.map((control) => controlView(framework, control, report)),
  }));
