// With --since, the formats that CI systems show as failures list only what the change brings.
import type { CheckReport, Report } from '../../lib/report/report.ts';
import { sumOf } from '../../lib/support/collections.ts';
import { plural } from '../../lib/support/text.ts';

function withoutKnown(check: CheckReport, fresh: Set<string>, isUnevaluated: boolean): CheckReport {
  const objects = check.objects.filter(({ status, fingerprint }) =>
    status === 'unknown' ? isUnevaluated : status === 'compliant' || fresh.has(fingerprint),
  );
  const count = (wanted: string): number => sumOf(objects, ({ status }) => Number(status === wanted));
  const counts = {
    ...check.counts,
    nonCompliant: count('non-compliant'),
    waived: count('waived'),
    unknown: count('unknown'),
  };
  const own = { ...check, objects, counts };
  if (check.status === 'passed' || check.status === 'skipped') return own;
  if (counts.nonCompliant > 0) return { ...own, reason: isUnevaluated ? check.reason : undefined };
  if (isUnevaluated) return { ...own, status: 'error' };
  const known = check.status === 'failed' ? plural(check.counts.nonCompliant, 'finding') : 'what it could not see';
  return { ...own, status: 'skipped', reason: `The change adds nothing to ${known}.` };
}

export function onlyNew(report: Report): Report {
  const { change, checks, coverage, problems } = report;
  if (!change?.findings) return report;
  const fresh = new Set([...change.findings.new, ...change.findings.waived]);
  return {
    ...report,
    verdict: change.verdict,
    checks: checks.map((check) => withoutKnown(check, fresh, change.unevaluated?.includes(check.id) ?? false)),
    coverage: coverage && { ...coverage, unseen: coverage.unseen.filter((_, index) => change.unseen?.includes(index)) },
    problems: problems.filter(({ severity }, index) => severity !== 'error' || change.problems?.includes(index)),
  };
}
