// The checks of certsuite that reading the API cannot decide. Reports list them, so that silence is not taken for a pass.
import notCoveredData from '../../config/certsuite-not-covered.json' with { type: 'json' };
import type { Check } from '../check/check.ts';
import { parseExpression } from '../config/expression.ts';
import { profileNamed } from '../config/profiles.ts';
import type { Report } from '../report/report.ts';

export const NOT_COVERED: readonly Omit<NonNullable<Report['notCovered']>[number], 'mandatory'>[] = notCoveredData;

/** All of a profile's, however it is narrowed. Without one, those that the expression selects beside ones that run. */
export function notCoveredBy(checks: Check[], profile?: string, expression = 'all'): Report['notCovered'] {
  if (!profile && !checks.some((check) => check.certsuite)) return undefined;
  const selected = NOT_COVERED.filter(parseExpression(profile ? profileNamed(profile).checks : expression));
  return selected.length === 0
    ? undefined
    : selected.map((check) => ({ ...check, mandatory: !profile || check.mandatoryIn.includes(profile) }));
}
