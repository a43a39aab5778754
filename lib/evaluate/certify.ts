// From a snapshot, a config and a plan to a report. It reads nothing else, not even the clock.
import type { Check } from '../check/check.ts';
import type { Config } from '../config/config.ts';
import { POLICY_SUITE } from '../config/profiles.ts';
import type { KubeObject } from '../kubernetes/api/objects.ts';
import type { Report } from '../report/report.ts';
import { evidenceOf, runVerdictOf } from '../report/verdict.ts';
import { earlierOf, type Since } from '../snapshot/earlier.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { sumOf } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { interruptibly } from '../support/interrupt.ts';
import { VERSION } from '../support/package-files.ts';
import { withAttestations } from './attestations.ts';
import { changeOf } from './change.ts';
import { accountOf, coverageOf } from './coverage.ts';
import { documentsWithFixes } from './fix-documents.ts';
import { frameworkReports } from './framework-status.ts';
import { notCoveredBy } from './not-covered.ts';
import { operatorsOf } from './operator-summary.ts';
import { passesOver } from './passes.ts';
import { type Plan, planChecks } from './plan.ts';
import { unjudgedTemplates } from './policies/template-problems.ts';
import { type OnFinding, runCheck } from './run-check.ts';
import { missedBySelectors, vacantNamespaces } from './scope-problems.ts';
import { withoutCredentials } from './shown-config.ts';
import { subjectTest } from './subjects.ts';
import { unseenTenancy } from './tenancy-scope.ts';
import { unitReports } from './unit-reports.ts';
import { asCoverage, asProblems, unseenInRun } from './unseen.ts';
import { Waivers } from './waivers.ts';

export interface Certification {
  catalog: readonly Check[];
  config: Config;
  plan: Plan;
  /** The ValidatingAdmissionPolicies behind the catalog's policy checks, with all that they depend on. */
  policies?: KubeObject[];
  /** Makes checks of such policies, for an earlier state that had others. */
  compilePolicies?: (policies: KubeObject[]) => Check[];
  /** List every compliant object, not only the first hundred of each check. */
  allObjects?: boolean;
}

function reportOn(
  snapshot: Snapshot,
  { catalog, config: given, plan: asked, policies, allObjects = false }: Certification,
  onFinding?: OnFinding,
): Report {
  const { header } = snapshot;
  const { takenAt, source, namespaces } = header;
  const config = given.targets.namespaces.length > 0 ? given : { ...given, targets: { ...given.targets, namespaces } };
  const plan = earlierOf(snapshot) && asked.profile ? planChecks(catalog, given, asked.expression, true) : asked;
  const passes = passesOver(snapshot, config);
  const waivers = new Waivers(config, takenAt);

  const state = { passes, waivers, allObjects, onFinding, isSubject: subjectTest(plan, passes) };
  const runs = plan.checks.map((planned) => runCheck(planned, state));
  const checks = runs.map(({ report }) => report);
  const accounts = passes.map(accountOf);
  const vacant = vacantNamespaces(snapshot, config, checks);
  // What --since did not render may well hold what the scope names.
  const ofScope = earlierOf(snapshot)?.since?.skippedUnits.length
    ? []
    : [...vacant.missing, ...missedBySelectors(accounts, config, plan), ...unseenTenancy(passes, plan, config)];
  const unseen = unseenInRun(header, accounts, ofScope, { plan, waivers });
  const coverage = coverageOf(header, accounts, plan, asCoverage(unseen));
  const review = waivers.review(
    catalog.map(({ id }) => id),
    checks,
    source.type === 'files',
  );
  const attested = withAttestations(frameworkReports(plan, passes, checks, unseen), config.attestations, takenAt);
  const warnings = [
    ...vacant.empty.map((name) => `Nothing was found in the namespace ${name}.`),
    ...unjudgedTemplates(accounts, plan),
    ...review.warnings,
    ...attested.warnings,
  ];
  const problems = [
    ...asProblems(unseen),
    ...header.problems.filter(({ severity }) => severity === 'warning'),
    ...warnings.map((message) => ({ severity: 'warning' as const, message })),
  ];
  return {
    apiVersion: 'kube-certify/v1',
    kind: 'Report',
    verdict: runVerdictOf(evidenceOf({ checks, problems, coverage })),
    tool: { name: 'kube-certify', version: VERSION },
    snapshot: {
      digest: snapshot.digest,
      takenAt,
      objects: sumOf(snapshot.entries, ({ fact }) => (fact ? 0 : 1)),
      source,
    },
    coverage,
    units: header.units?.length ? unitReports(accounts, runs, { problems, coverage }) : undefined,
    frameworks: attested.frameworks,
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
    documents: documentsWithFixes(snapshot, checks),
    checks,
  };
}

/** The earlier state is judged by its own config and policies. */
function asItWas(certification: Certification, { config, policies }: Since): Certification {
  const { catalog: all, compilePolicies, plan } = certification;
  const catalog =
    policies && compilePolicies
      ? [...all.filter(({ suite }) => suite !== POLICY_SUITE), ...compilePolicies(policies)]
      : all;
  const own = config ?? certification.config;
  return config || policies
    ? { ...certification, catalog, config: own, plan: planChecks(catalog, own, plan.expression) }
    : certification;
}

function reportWithChange(snapshot: Snapshot, certification: Certification, onFinding?: OnFinding): Report {
  const report = reportOn(snapshot, certification, onFinding);
  const change = changeOf(snapshot, report, (earlier, since) => {
    try {
      return reportOn(earlier, asItWas(certification, since));
    } catch (error) {
      // The earlier config may name a check that is gone.
      if (error instanceof UsageError) return reportOn(earlier, certification);
      throw error;
    }
  });
  return { ...report, change };
}

export const certifySnapshot = (snapshot: Snapshot, certification: Certification, onFinding?: OnFinding): Report =>
  interruptibly(() => reportWithChange(snapshot, certification, onFinding));
