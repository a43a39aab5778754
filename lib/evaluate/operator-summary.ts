// Who is installed where and watches what, as far as the planned checks read it.
import { isA } from '../kubernetes/api/objects.ts';
import { CLUSTER_EXTENSION, conditionOf, CSV, EARLY_OPERATOR } from '../kubernetes/olm/olm.ts';
import type { Report } from '../report/report.ts';
import { watchingOperators } from '../views/operators/installs.ts';
import { csvOperators, isTenantOperator, type Operator, operators } from '../views/operators/operators.ts';
import type { Pass } from './passes.ts';
import { type Plan, readsView } from './plan.ts';

function failureOf({ object }: Operator): string | undefined {
  if (isA(object, CSV)) return object.status?.phase === 'Failed' ? object.status.reason || 'Failed' : undefined;
  const isExtension = isA(object, CLUSTER_EXTENSION) || isA(object, EARLY_OPERATOR);
  const installed = isExtension ? conditionOf(object, 'Installed') : undefined;
  return installed?.status === 'False' ? installed.reason || 'Failed' : undefined;
}

function versionOf({ object }: Operator): string | undefined {
  if (isA(object, CLUSTER_EXTENSION)) return object.status?.install?.bundle?.version;
  return isA(object, CSV) && typeof object.spec.version === 'string' ? object.spec.version : undefined;
}

export function operatorsOf(plan: Plan, passes: Pass[]): Report['operators'] {
  const view = [watchingOperators, operators, csvOperators].find((candidate) => readsView(plan, candidate));
  return (view ? passes.flatMap(({ inputs }) => inputs.valuesOf({ view }).view) : []).map((operator) => ({
    kind: operator.object.kind,
    name: operator.object.metadata.name,
    namespace: operator.namespace,
    version: versionOf(operator),
    installMode: operator.watch.mode,
    targetNamespaces: operator.watch.targets,
    tenant: isTenantOperator(operator),
    failure: failureOf(operator),
  }));
}
