// From a snapshot, a config and a plan to a report. It reads nothing else, not even the clock.
import type { Check } from '../check/check.ts';
import type { Config } from '../config/config.ts';
import type { KubeObject } from '../kubernetes/api/objects.ts';
import type { Report } from '../report/report.ts';
import { redactText } from '../snapshot/credentials.ts';
import { typeFaultProblems } from '../snapshot/problems.ts';
import type { Problem, Snapshot } from '../snapshot/snapshot.ts';
import type { Unit } from '../snapshot/units.ts';
import { sumOf } from '../support/collections.ts';
import { interruptibly } from '../support/interrupt.ts';
import { VERSION } from '../support/package-files.ts';
import { type Account, accountOf, coverageOf } from './coverage.ts';
import { frameworkReports } from './framework-status.ts';
import { notCoveredBy } from './not-covered.ts';
import { operatorsOf } from './operator-summary.ts';
import { type Pass, passesOver } from './passes.ts';
import { type Plan } from './plan.ts';
import { templateProblems } from './policies/template-problems.ts';
import { runCheck } from './run-check.ts';
import { namespaceProblems, selectorProblems } from './scope-problems.ts';
import { unitReports, verdictOf } from './verdict.ts';
import { Waivers } from './waivers.ts';

export interface Certification {
  catalog: readonly Check[];
  config: Config;
  plan: Plan;
  /** The ValidatingAdmissionPolicies behind the catalog's policy checks, with all that they depend on. */
  policies?: KubeObject[];
  /** List every compliant object, not only the first hundred of each check. */
  allObjects?: boolean;
}

const typeFaultsIn = (pass: Pass): Problem[] =>
  typeFaultProblems(
    pass.store.snapshot.entries.filter(({ unit }) => unit === pass.unit?.name),
    (object) => pass.inputs.scope.reaches(object),
  ).map((problem) => ({ ...problem, unit: pass.unit?.name }));

/** A unit that the scope leaves out whole gets no verdict. */
const unitsUnderTest = (accounts: Account[]): Unit[] =>
  accounts.flatMap(({ pass, outOfScope }) =>
    pass.unit && (outOfScope.length === 0 || outOfScope.length < pass.objects.length) ? pass.unit : [],
  );

/** Reports get shared, and a chart's values may hold passwords. */
const withoutCredentials = (config: Config): Config => ({
  ...config,
  charts: config.charts.map((chart) => ({ ...chart, set: chart.set.map(redactText) })),
});

function reportOn(
  snapshot: Snapshot,
  { catalog, config: given, plan, policies, allObjects = false }: Certification,
): Report {
  const { header } = snapshot;
  const { takenAt, source, namespaces } = header;
  const config = given.targets.namespaces.length > 0 ? given : { ...given, targets: { ...given.targets, namespaces } };
  const passes = passesOver(snapshot, config);
  const waivers = new Waivers(config, takenAt);

  const checks = plan.checks.map((planned) => runCheck(planned, { passes, waivers, allObjects }));
  const accounts = passes.map(accountOf);
  const coverage = coverageOf(header, accounts, plan, waivers);
  const review = waivers.review(
    catalog.map(({ id }) => id),
    checks,
    source.type === 'files',
  );
  const problems = [
    ...header.problems,
    ...passes.flatMap(typeFaultsIn),
    ...namespaceProblems(snapshot, config, checks),
    ...selectorProblems(accounts, config, plan),
    ...templateProblems(accounts, plan),
    ...review.problems,
  ];
  const evidence = { checks, problems, coverage };
  return {
    apiVersion: 'kube-certify/v1',
    kind: 'Report',
    verdict: verdictOf(evidence),
    tool: { name: 'kube-certify', version: VERSION },
    snapshot: {
      digest: snapshot.digest,
      takenAt,
      objects: sumOf(snapshot.entries, ({ fact }) => (fact ? 0 : 1)),
      source,
    },
    coverage,
    units: header.units?.length ? unitReports(unitsUnderTest(accounts), evidence) : undefined,
    frameworks: frameworkReports(plan, passes, evidence),
    selection: {
      profile: plan.profile,
      checks: plan.expression,
      narrowed: Boolean(plan.profile && plan.expression),
      allObjects,
    },
    config: withoutCredentials(config),
    policies,
    problems,
    waivers: review.uses,
    operators: operatorsOf(plan, passes),
    notCovered: notCoveredBy(
      plan.checks.map(({ check }) => check),
      plan.profile,
      plan.expression,
    ),
    checks,
  };
}

export const certifySnapshot = (snapshot: Snapshot, certification: Certification): Report =>
  interruptibly(() => reportOn(snapshot, certification));
