// A mistyped namespace or selector leaves things out without a word, and what remains must not earn a certificate.
import type { Config } from '../config/config.ts';
import { CLUSTER_ROLE_BINDING, NAMESPACE } from '../kubernetes/api/kinds.ts';
import { isA } from '../kubernetes/api/objects.ts';
import { accountNamespacesOf } from '../kubernetes/rbac/rbac.ts';
import type { CheckReport } from '../report/report.ts';
import { targetNamespaces } from '../snapshot/needs.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import type { Unseen } from '../snapshot/unseen.ts';
import { sumOf } from '../support/collections.ts';
import { listed, plural, suggestion } from '../support/text.ts';
import { csvs, extensions } from '../views/operators/operators.ts';
import { allWorkloads } from '../views/workloads/workloads.ts';
import type { PassCoverage } from './coverage.ts';
import type { InputResolver } from './inputs.ts';
import { type Plan, readsView } from './plan.ts';

const error = (reason: string): Unseen[] => [{ cause: 'nothing-in-scope', reason }];

/** Of the namespaces that the run names, those that exist and hold nothing, and those that seem not to exist. */
export function vacantNamespaces(
  { entries, header }: Snapshot,
  config: Config,
  checks: CheckReport[],
): { empty: string[]; missing: Unseen[] } {
  const named = targetNamespaces(config);
  // After a failed read, a namespace may only look empty.
  if (named.length === 0 || checks.some(({ mandatory, status }) => mandatory && status === 'error'))
    return { empty: [], missing: [] };
  const inhabited = new Set([
    // A binding of the whole cluster can be all that a run reads about a namespace's accounts.
    ...entries.flatMap(({ object }) =>
      header.coverage && isA(object, CLUSTER_ROLE_BINDING) ? accountNamespacesOf(object) : [],
    ),
    ...entries.flatMap(({ object }) => object.metadata.namespace ?? []),
    ...(header.units ?? []).flatMap(({ rendering }) => rendering?.namespace ?? []),
  ]);
  const existing = entries.filter(({ object }) => isA(object, NAMESPACE)).map(({ object }) => object.metadata.name);
  const wereListed = header.coverage?.reads.some(({ type, error }) => type === NAMESPACE.kind && !error);
  const vacant = named.filter((name) => !inhabited.has(name));
  const missing = vacant
    .filter((name) => !existing.includes(name))
    .flatMap((name) => {
      const fault = wereListed
        ? `The namespace ${name} does not exist.`
        : `Nothing was found in the namespace ${name}.`;
      return error(`${fault}${suggestion(name, [...inhabited, ...existing]) || ' Correct its name, or leave it out.'}`);
    });
  return { empty: vacant.filter((name) => existing.includes(name)), missing };
}

const operatorCount = (inputs: InputResolver): number =>
  Object.values(inputs.valuesOf({ csvs, extensions })).flat().length;

function narrowingText({ namespaces, excludeNamespaces, selector, release }: Config['targets']): string {
  return listed([
    ...(namespaces.length > 0 ? [`the namespace ${listed(namespaces, 'or')}`] : []),
    ...(excludeNamespaces.length > 0 ? ['targets.excludeNamespaces'] : []),
    ...(release ? [`the release ${release}`] : []),
    ...(selector ? [`the selector ${selector}`] : []),
  ]);
}

export function missedBySelectors(accounts: PassCoverage[], { targets }: Config, plan: Plan): Unseen[] {
  const operatorsUnder = (changes: Partial<Config['targets']>): number =>
    sumOf(accounts, ({ pass }) =>
      operatorCount(pass.inputsUnder({ ...pass.config, targets: { ...pass.config.targets, ...changes } })),
    );
  if (targets.release && accounts.every(({ judged }) => judged.length === 0))
    return error(
      `No object in scope belongs to the Helm release ${targets.release}. Are its name and the namespace right?`,
    );

  const readsOperators = [csvs, extensions].some((view) => readsView(plan, view));
  const operators = sumOf(accounts, ({ pass }) => operatorCount(pass.inputs));
  if (
    readsOperators &&
    operators === 0 &&
    targets.operatorSelectors.length > 0 &&
    operatorsUnder({ operatorSelectors: [] }) > 0
  )
    return error(
      `No operator matches ${listed(targets.operatorSelectors, 'or')}. Are targets.operatorSelectors, or certsuite's operatorsUnderTestLabels, right?`,
    );

  const readsWorkloads = readsView(plan, allWorkloads);
  if (sumOf(accounts, ({ workloads }) => workloads.inScope.length) > 0) return [];
  if (readsWorkloads && targets.podSelectors.length > 0)
    return error(
      `No workload matches ${listed(targets.podSelectors, 'or')}. Are targets.podSelectors, or certsuite's podsUnderTestLabels, right?`,
    );
  if (operators > 0 || !narrowingText(targets)) return [];
  const leftOut = {
    workload: readsWorkloads ? sumOf(accounts, ({ workloads }) => workloads.leftOut.length) : 0,
    // A cluster shows the operators of other namespaces only as context.
    operator: readsOperators ? operatorsUnder({ selector: '', release: undefined }) : 0,
  };
  const missed = Object.entries(leftOut).flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : []));
  return missed.length === 0
    ? []
    : error(
        `No workload or operator is under test: ${narrowingText(targets)} left out ${listed(missed)}. Is the scope right?`,
      );
}
