// gl-code-quality-report.json, which GitLab shows in a merge request.
import type { Report, ReportObject } from '../lib/report/report.ts';
import { shortened } from '../lib/support/text.ts';
import { onlyNew } from './change/only-new.ts';
import { fingerprintOf, type Notice, NOTICE_ID, noticesOf } from './notices.ts';
import { pathInRepository } from './repository-path.ts';
import { oneLine, subjectOf } from './wording.ts';

const LONGEST_TEXT = 1000;
const SEVERITIES: Record<Notice['level'], string> = { error: 'critical', warning: 'minor', note: 'info' };

interface CodeQualityIssue extends Pick<ReportObject, 'location' | 'fingerprint'> {
  check: string;
  text: string;
  level: Notice['level'];
  /** GitLab wants a path even of what has no file. */
  standIn: string;
}

/** GitLab knows no waivers, so waived findings are left out. */
function* entriesOf(report: Report): Generator<CodeQualityIssue> {
  for (const { id, mandatory, objects } of report.checks) {
    for (const object of objects.filter(({ status }) => status === 'non-compliant')) {
      const { namespace, kind, name, reason, location, fingerprint } = object;
      const standIn = ['cluster', namespace, kind, name].filter(Boolean).join('/');
      const level = mandatory ? 'error' : 'warning';
      yield { check: id, text: `${subjectOf(object)}: ${reason}`, level, location, standIn, fingerprint };
    }
  }
  for (const [fingerprint, notice] of new Map(noticesOf(report).map((each) => [fingerprintOf(each), each])))
    yield { ...notice, check: NOTICE_ID, standIn: 'kube-certify', fingerprint };
}

export function* render(whole: Report): Generator<string> {
  const report = onlyNew(whole);
  let separator = '';
  yield '[';
  for (const { check, text, level, location, standIn, fingerprint } of entriesOf(report)) {
    const path = location ? pathInRepository(report, location.file).replace(/^(\.{0,2}\/)+/, '') : standIn;
    const entry = {
      description: oneLine(shortened(text, LONGEST_TEXT)),
      check_name: check,
      fingerprint,
      severity: SEVERITIES[level],
      location: { path, lines: { begin: location?.line ?? 1 } },
    };
    yield `${separator}\n${JSON.stringify(entry)}`;
    separator = ',';
  }
  yield '\n]\n';
}
