import { compliant, defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { listed } from '../../lib/support/text.ts';
import { watchingOperators } from '../../lib/views/operators/installs.ts';
import {
  installedWatch,
  isTenantNamespace,
  isTenantOperator,
  type Operator,
  watches,
} from '../../lib/views/operators/operators.ts';
import { csv, manifests, operatorGroup } from '../examples.ts';
import { modePlace } from '../operator/modes.ts';
import { describeMode, modeUnknown } from '../operator/wording.ts';

/** Whether an operator is a tenant operator. One without an install mode is left to operator-group-valid. */
export function judgeTenantMode(operator: Operator): Result[] {
  const { namespace, watch } = operator;
  const place = modePlace(operator);
  if (watch.unknown) return [unknown(place, modeUnknown(watch))];
  if (!watch.mode) return [];
  const runs = `It runs in ${describeMode(watch)}`;
  const beyond = watch.targets.filter((target) => !watches(installedWatch(operator), target));
  if (isTenantOperator(operator) && beyond.length > 0)
    return [nonCompliant(place, `${runs}. It should watch only its targets, and ${listed(beyond, 'or')} is not one.`)];
  return isTenantOperator(operator)
    ? [compliant(place, `${runs}, and does not watch its own namespace.`)]
    : [
        nonCompliant(
          place,
          `${runs}. In the tenant namespace ${namespace} it should watch only chosen other namespaces.`,
        ),
      ];
}

export const installMode = defineCheck({
  id: 'tenancy-install-mode',
  suite: 'tenancy',
  tags: ['core'],
  mandatoryIn: [],
  description:
    'An operator in a tenant namespace runs in SingleNamespace or MultiNamespace mode and does not watch its own namespace. A `WATCH_NAMESPACE` that its Subscription or its pods set counts in place of its targets, and may not go beyond them. The tenant namespaces are `tenancy.namespaces`, or else every target namespace.',
  rationale:
    "A tenant's operator that watches all namespaces reaches into other tenants. One that watches its own namespace puts its operands next to its credentials.",
  remediation:
    "Install the operator in a namespace of its own, and list only the namespaces of its operands in the OperatorGroup's `targetNamespaces`, or without OLM in its `WATCH_NAMESPACE` and in `tenancy.operators`. If the namespace is the platform's, leave it out of `tenancy.namespaces`.",
  examples: {
    failing: manifests(csv({ modes: ['OwnNamespace'] }), operatorGroup('operators')),
    passing: manifests(csv(), operatorGroup('shop')),
  },
  inputs: { operators: watchingOperators },
  skipReason: 'No operator with an install mode is in a tenant namespace.',
  run: ({ operators }, { config }) =>
    operators.filter(({ namespace }) => isTenantNamespace(namespace, config)).flatMap(judgeTenantMode),
});
