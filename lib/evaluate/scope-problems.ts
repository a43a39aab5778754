// A mistyped namespace or selector leaves things out without a word, and what remains must not earn a certificate.
import type { Config } from '../config/config.ts';
import { NAMESPACE } from '../kubernetes/api/kinds.ts';
import { isA } from '../kubernetes/api/objects.ts';
import type { CheckReport } from '../report/report.ts';
import { targetNamespaces } from '../snapshot/needs.ts';
import type { Problem, Snapshot } from '../snapshot/snapshot.ts';
import { sumOf } from '../support/collections.ts';
import { listed, plural, suggestion } from '../support/text.ts';
import { csvs, extensions } from '../views/operators/operators.ts';
import { allWorkloads } from '../views/workloads/workloads.ts';
import type { Account } from './coverage.ts';
import type { InputResolver } from './inputs.ts';
import { type Plan, readsView } from './plan.ts';

const error = (message: string): Problem[] => [{ severity: 'error', message }];

export function namespaceProblems({ entries, header }: Snapshot, config: Config, checks: CheckReport[]): Problem[] {
  const named = targetNamespaces(config);
  // After a failed read, a namespace may only look empty.
  if (named.length === 0 || checks.some(({ mandatory, status }) => mandatory && status === 'error')) return [];
  const inhabited = new Set([
    ...entries.flatMap(({ object }) => object.metadata.namespace ?? []),
    ...(header.units ?? []).flatMap(({ rendering }) => rendering?.namespace ?? []),
  ]);
  const existing = entries.filter(({ object }) => isA(object, NAMESPACE)).map(({ object }) => object.metadata.name);
  const wereListed = header.coverage?.reads.some(({ type, error }) => type === NAMESPACE.kind && !error);
  return named
    .filter((name) => !inhabited.has(name))
    .flatMap((name): Problem[] => {
      if (existing.includes(name))
        return [{ severity: 'warning', message: `Nothing was found in the namespace ${name}.` }];
      const fault = wereListed
        ? `The namespace ${name} does not exist.`
        : `Nothing was found in the namespace ${name}.`;
      return error(`${fault}${suggestion(name, [...inhabited, ...existing]) || ' Correct its name, or leave it out.'}`);
    });
}

const operatorCount = (inputs: InputResolver): number =>
  Object.values(inputs.valuesOf({ csvs, extensions })).flat().length;

function narrowingText({ namespaces, excludeNamespaces, selector }: Config['targets']): string {
  return listed([
    ...(namespaces.length > 0 ? [`the namespace ${listed(namespaces, 'or')}`] : []),
    ...(excludeNamespaces.length > 0 ? ['targets.excludeNamespaces'] : []),
    ...(selector ? [`the selector ${selector}`] : []),
  ]);
}

export function selectorProblems(accounts: Account[], { targets }: Config, plan: Plan): Problem[] {
  const operatorsUnder = (changes: Partial<Config['targets']>): number =>
    sumOf(accounts, ({ pass }) =>
      operatorCount(pass.inputsUnder({ ...pass.config, targets: { ...pass.config.targets, ...changes } })),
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
    operator: readsOperators ? operatorsUnder({ selector: '' }) : 0,
  };
  const missed = Object.entries(leftOut).flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : []));
  return missed.length === 0
    ? []
    : error(
        `No workload or operator is under test: ${narrowingText(targets)} left out ${listed(missed)}. Is the scope right?`,
      );
}
