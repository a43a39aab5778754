// Tenancy checks that find no operator pass over everything, and a mistyped name in the config must not look like that.
import type { Config } from '../config/config.ts';
import { DEPLOYMENT, NAMESPACE } from '../kubernetes/api/kinds.ts';
import { isA, isObserved, nameOf } from '../kubernetes/api/objects.ts';
import { CSV, SUBSCRIPTION } from '../kubernetes/olm/olm.ts';
import type { Unseen } from '../snapshot/unseen.ts';
import { unique } from '../support/collections.ts';
import { suggestion } from '../support/text.ts';
import { namespaces } from '../views/cluster/namespaces.ts';
import { watchingOperators } from '../views/operators/installs.ts';
import { isTenantNamespace, isTenantOperator } from '../views/operators/operators.ts';
import { csvsOf } from '../views/operators/subscriptions.ts';
import { lookup } from '../views/resources.ts';
import type { Pass } from './passes.ts';
import { type Plan, readsView } from './plan.ts';

const cause = 'nothing-in-scope';
const installs = { csvs: lookup(CSV), subscriptions: lookup(SUBSCRIPTION) };

const isInScope = (namespace: string, passes: Pass[]): boolean =>
  passes.some(({ inputs }) => inputs.scope.hasNamespace(namespace));

function missingNamespaces(passes: Pass[], plan: Plan, { tenancy, targets }: Config): Unseen[] {
  // A target namespace that does not exist is reported as such.
  const names = tenancy.namespaces.filter((name) => !targets.namespaces.includes(name) && isInScope(name, passes));
  const views = names.length > 0 ? passes.map(({ inputs }) => inputs.valuesOf({ namespaces }).namespaces) : [];
  const unlisted = passes[0]?.store.coverage?.unread(NAMESPACE, undefined, { metadataOnly: true });
  if (unlisted && !readsView(plan, namespaces)) return [];
  const fault = unlisted ? `holds nothing that could be read, and may not exist: ${unlisted}` : 'was not found';
  return names
    .filter((name) => !views.some(({ exists }) => exists(name)))
    .map((name) => ({
      cause,
      kind: NAMESPACE.kind,
      name,
      reason: `The namespace ${name} of tenancy.namespaces ${fault}. Correct its name, or leave it out of the config.`,
    }));
}

const missingOperators = (passes: Pass[], { tenancy }: Config): Unseen[] =>
  tenancy.operators.flatMap(({ namespace, deployment: name }) => {
    if (!isInScope(namespace, passes) || passes[0]?.store.coverage?.unread(DEPLOYMENT, namespace)) return [];
    const present = passes
      .flatMap(({ store }) => store.ofType(DEPLOYMENT))
      .filter(({ metadata }) => metadata.namespace === namespace)
      .map(nameOf);
    if (present.includes(name)) return [];
    const advice = suggestion(name, unique(present)) || ' Correct its name, or leave it out of the config.';
    const reason = `The Deployment ${namespace}/${name} of tenancy.operators was not found.${advice}`;
    return [{ cause, kind: DEPLOYMENT.kind, namespace, name, reason }];
  });

/** A Subscription among manifests says nothing of the operator that it will install. */
function subscriptionsWithoutCsv({ inputs, unit, config }: Pass): Unseen[] {
  const { csvs, subscriptions } = inputs.valuesOf(installs);
  return subscriptions.all
    .filter((each) => !isObserved(each) && inputs.scope.includes(each))
    .filter(({ metadata }) => isTenantNamespace(metadata.namespace, config))
    .filter((each) => csvsOf(each, csvs.inNamespace(each.metadata.namespace), subscriptions).length === 0)
    .map(({ kind, metadata: { namespace, name }, spec }) => ({
      cause,
      kind,
      namespace,
      name,
      unit: unit?.name,
      reason: `The tenancy of the operator ${spec.name} cannot be judged without its ClusterServiceVersion. Add its bundle to the input, or run on the cluster.`,
    }));
}

function unjudgedOperators(passes: Pass[], config: Config): Unseen[] {
  const subscribed = passes.flatMap(subscriptionsWithoutCsv);
  if (subscribed.length > 0) return subscribed;
  const found = passes
    .flatMap(({ inputs }) => inputs.valuesOf({ watchingOperators }).watchingOperators)
    .filter((operator) => isTenantOperator(operator) || isTenantNamespace(operator.namespace, config));
  // What keeps an installed operator from having a mode is a finding of its own.
  if (found.some(({ object, watch }) => !watch.none || isObserved(object) || !isA(object, CSV))) return [];
  const reason =
    found.length > 0
      ? 'The profile "tenant" found no operator whose targets are known. Add its OperatorGroup to the input.'
      : 'The profile "tenant" found no operator. Include its namespace in the run, and if OLM did not install it, name it under tenancy.operators in the config.';
  return [{ cause, reason }];
}

export function unseenTenancy(passes: Pass[], plan: Plan, config: Config): Unseen[] {
  const missing = [...missingNamespaces(passes, plan, config), ...missingOperators(passes, config)];
  const needsOperator = plan.profile === 'tenant' && readsView(plan, watchingOperators);
  return missing.length === 0 && needsOperator ? unjudgedOperators(passes, config) : missing;
}
