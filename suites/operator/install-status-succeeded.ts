import { compliant, defineCheck, nonCompliant, type Result } from '../../lib/check/check.ts';
import { brokenForNow, inProgress } from '../../lib/check/progress.ts';
import { isA, isObserved } from '../../lib/kubernetes/api/objects.ts';
import { CLUSTER_EXTENSION, conditionOf, CSV } from '../../lib/kubernetes/olm/olm.ts';
import { type OlmOperator, operators } from '../../lib/views/operators/operators.ts';
import { environment } from '../../lib/views/resources.ts';
import { csv } from '../examples.ts';
import { COMMON } from '../scenarios.ts';
import { olmSays, statusFields } from './wording.ts';
import { INSTALLED_OPERATOR } from './examples.ts';

/** Without --wait, an install that has not finished fails, as it does in certsuite. */
function judge({ object }: OlmOperator, waited: boolean): Result {
  if (isA(object, CSV)) {
    const { status } = object;
    const place = { subject: object, path: 'status.phase', fields: statusFields(status) };
    if (status?.phase === 'Succeeded') return compliant(place, 'Its phase is Succeeded.');
    const actual = status?.phase ? `Its phase is ${status.phase}` : 'It has no phase';
    const broken = status?.phase === 'Failed' ? nonCompliant : waited ? inProgress : brokenForNow;
    return broken(place, `${actual}, and should be in phase Succeeded.${olmSays(status)}`);
  }
  const type = isA(object, CLUSTER_EXTENSION) ? 'Installed' : 'Ready';
  const condition = conditionOf(object, type);
  if (condition?.status === 'True') return compliant(object, `Its condition ${type} is True.`);
  // Installed says only that nothing is installed. Progressing says why.
  const progressing = conditionOf(object, 'Progressing');
  const cause = progressing?.message && progressing.reason !== 'Succeeded' ? progressing : condition;
  const isUnderWay = waited && progressing?.reason !== 'Retrying' && condition?.reason !== 'Failed';
  const broken = progressing?.status === 'False' ? nonCompliant : isUnderWay ? inProgress : brokenForNow;
  return broken(
    { subject: object, path: 'status.conditions', fields: statusFields(cause) },
    `Its condition ${type} is ${condition?.status ?? 'missing'}, and should be True.${olmSays(cause)}`,
  );
}

export const installStatusSucceeded = defineCheck({
  id: 'operator-install-status-succeeded',
  suite: 'operator',
  tags: ['core', ...COMMON.tags],
  mandatoryIn: ['default', ...COMMON.mandatoryIn],
  description:
    'OLM has finished installing the operator: a CSV is in phase `Succeeded`, a ClusterExtension has `Installed=True`, an Operator `Ready=True`. During an upgrade, the new CSV is judged. Under `--wait`, an install that is under way is in progress.',
  rationale:
    'An operator that is pending or failed reconciles nothing, though its custom resources can still be created and look accepted.',
  remediation:
    'Fix the cause that OLM gives in the finding. If the install is still under way, give it time with `--wait`.',
  certsuite: {
    comparison: 'stricter',
    difference:
      'certsuite waits up to five minutes for a pending CSV; here only `--wait` does. Operators of OLM v1 are judged too.',
  },
  examples: {
    failing: csv({ observed: true, status: 'phase: Failed\nreason: NoOperatorGroup' }),
    passing: INSTALLED_OPERATOR,
  },
  inputs: { operators, environment },
  skipReason: 'No installed operator is in scope. A manifest has no status.',
  run: ({ operators, environment }) =>
    operators.filter(({ object }) => isObserved(object)).map((each) => judge(each, environment.waited)),
});
