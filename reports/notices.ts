// What went unjudged, for the formats whose viewers show only results. Each becomes one, under an id of its own.
import { hash } from 'node:crypto';
import type { CheckReport, Report, ReportObject, UnseenEntry } from '../lib/report/report.ts';
import { acceptanceText, problemsWith, unseenOf } from './caveats.ts';
import { subjectOf, verdictReason } from './wording.ts';

export const NOTICE_ID = 'kube-certify/not-evaluated';

export interface Notice extends Pick<ReportObject, 'location' | 'unit'>, Pick<UnseenEntry, 'accepted'> {
  level: 'error' | 'warning' | 'note';
  text: string;
  /** What stays the same from run to run. */
  identity: string;
}

export const fingerprintOf = ({ identity }: Notice): string => hash('sha256', identity).slice(0, 32);

export const levelOf = (check: CheckReport): Notice['level'] => (check.mandatory ? 'error' : 'warning');

function noticeOf(entry: UnseenEntry): Notice {
  const { reason, location, unit, accepted, blocking } = entry;
  const level = accepted ? 'note' : 'warning';
  return {
    level: blocking ? 'error' : level,
    text: [`${subjectOf(entry)} was not judged.`, reason, acceptanceText(entry)].filter(Boolean).join(' '),
    identity: `${location?.file} ${subjectOf(entry)} ${reason}`,
    location,
    unit,
    accepted,
  };
}

export function noticesOf(report: Report): Notice[] {
  const unjudged = report.checks.filter(({ status, reason }) => status !== 'skipped' && reason);
  const problems = problemsWith(report, 'error');
  const faultyFiles = new Set(problems.map(({ location }) => location?.file));
  // A problem tells more of a file that could not be read, and a check's reason of a list that was refused.
  const isToldElsewhere = ({ kind, name }: UnseenEntry): boolean =>
    name === '*' || (kind === 'File' && faultyFiles.has(name));
  const notices = [
    ...unjudged.map((check): Notice => ({
      level: levelOf(check),
      text: `${check.id} was not evaluated in full. ${check.reason}`,
      identity: check.id,
      location: check.objects.find((object) => object.status === 'unknown')?.location,
    })),
    ...problems.map(({ message: text, location, unit }): Notice => ({
      level: 'error',
      text,
      identity: `${location?.file} ${text}${unit === undefined ? '' : ` ${unit}`}`,
      location,
      unit,
    })),
    ...unseenOf(report)
      .filter((entry) => !isToldElsewhere(entry))
      .map(noticeOf),
  ];
  return report.verdict === 'incomplete' && !notices.some(({ level }) => level === 'error')
    ? [{ level: 'error', text: verdictReason(report), identity: 'verdict' }, ...notices]
    : notices;
}
