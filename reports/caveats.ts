// Words for what is neither a pass nor a failure. Formats that CI systems read must spell these out.
import type { FrameworkReport, Report, ReportObject, UnseenEntry } from '../lib/report/report.ts';
import { locationOf } from './wording.ts';

export type ReportProblem = Report['problems'][number];

export const problemsWith = (report: Report, severity: ReportProblem['severity']): ReportProblem[] =>
  report.problems.filter((problem) => problem.severity === severity);

export const problemText = (problem: ReportProblem): string =>
  [locationOf(problem), problem.message].filter(Boolean).join(': ');

const termOf = (expires?: string): string => (expires ? `until ${expires}` : 'with no expiry');

/** " (owner Storefront, ticket SEC-114)", or nothing. */
export function responsibilityOf({ owner, ticket }: { owner?: string; ticket?: string }): string {
  const parts = [owner && `owner ${owner}`, ticket && `ticket ${ticket}`].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

export const waiverText = ({ waiver }: Pick<ReportObject, 'waiver'>): string | undefined =>
  waiver && `Waived ${termOf(waiver.expires)}${responsibilityOf(waiver)}: ${waiver.reason}`;

export const attestationText = ({ attestation }: FrameworkReport['controls'][number]): string | undefined =>
  attestation &&
  `Attested by ${attestation.by} on ${attestation.date}, ${termOf(attestation.expires)}: ${attestation.statement}`;

/** Those that keep the run from being certified come first, and accepted ones last. */
export const unseenOf = ({ coverage }: Report): UnseenEntry[] =>
  (coverage?.unseen ?? []).toSorted(
    (a, b) => Number(b.blocking) - Number(a.blocking) || Number(Boolean(a.accepted)) - Number(Boolean(b.accepted)),
  );

/** Why an unseen object does not keep the run from being certified. */
export function acceptanceText({ accepted, expires, blocking }: UnseenEntry): string | undefined {
  if (accepted) return `Accepted ${termOf(expires)}: ${accepted}`;
  return blocking ? undefined : 'It does not decide the verdict, since no mandatory check needs it.';
}

export const NARROWED = 'Only a part of the profile ran, so the verdict is not on the whole profile.';

export const NOT_COVERED = "kube-certify cannot decide these checks of certsuite's by reading the API.";
