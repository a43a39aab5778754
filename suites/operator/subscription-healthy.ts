import { compliant, defineCheck, faultsOr, type Result, unknown } from '../../lib/check/check.ts';
import { brokenForGood, brokenForNow, inProgress } from '../../lib/check/progress.ts';
import { isObserved } from '../../lib/kubernetes/api/objects.ts';
import { type Condition, conditionOf, CSV, SUBSCRIPTION, type Subscription } from '../../lib/kubernetes/olm/olm.ts';
import { environment, lookup, subjects } from '../../lib/views/resources.ts';
import type { ValuesOf } from '../../lib/views/view.ts';
import { installedWith } from './examples.ts';
import { olmSays, statusFields } from './wording.ts';

const inputs = { subscriptions: subjects(SUBSCRIPTION), csvs: lookup(CSV), environment };

const FAILURES = [
  { type: 'ResolutionFailed', broken: brokenForNow, text: 'OLM cannot resolve the Subscriptions of its namespace.' },
  { type: 'BundleUnpackFailed', broken: brokenForGood, text: 'OLM could not unpack its bundle.' },
  { type: 'InstallPlanFailed', broken: brokenForGood, text: 'Its InstallPlan failed.' },
];

function trueCondition(subject: Subscription, type: string): Condition | undefined {
  const condition = conditionOf(subject, type);
  return condition?.status === 'True' ? condition : undefined;
}

const failuresOf = (subject: Subscription): Result[] =>
  FAILURES.flatMap(({ type, broken, text }) => {
    const condition = trueCondition(subject, type);
    const place = { subject, path: 'status.conditions', key: type, fields: statusFields(condition) };
    return condition ? broken(place, text + olmSays(condition)) : [];
  });

/** OLM's condition is true if any catalog in reach is unhealthy, so it only shows that OLM has looked. */
function catalogFaults(subject: Subscription): Result[] {
  const { source, sourceNamespace } = subject.spec;
  const { catalogHealth = [] } = subject.status ?? {};
  const own = catalogHealth.find(
    ({ catalogSourceRef: catalog }) => catalog?.name === source && catalog?.namespace === sourceNamespace,
  );
  const condition = trueCondition(subject, 'CatalogSourcesUnhealthy');
  if (own ? own.healthy : catalogHealth.length === 0 && !condition) return [];
  const state = own ? 'is unhealthy' : "is neither in its own namespace nor in OLM's global one";
  return [
    brokenForNow(
      { subject, path: 'spec.source', fields: statusFields(condition) },
      `Its CatalogSource ${sourceNamespace}/${source} ${state}.${olmSays(condition)}`,
    ),
  ];
}

function judgeInstall(subject: Subscription, { csvs, environment }: ValuesOf<typeof inputs>): Result {
  const { installedCSV, currentCSV, state } = subject.status ?? {};
  const installed = [installedCSV, currentCSV].find((name) => name && csvs.named(name, subject.metadata.namespace));
  const place = { subject, path: 'status.installedCSV' };
  const plan = trueCondition(subject, 'InstallPlanPending');
  const awaitsApproval = plan?.reason === 'RequiresApproval';
  const step = trueCondition(subject, 'BundleUnpacking') ?? (awaitsApproval ? undefined : plan);
  const lostPlan = installed !== currentCSV && trueCondition(subject, 'InstallPlanMissing');

  if (step) return inProgress(place, `OLM is installing ${currentCSV ?? subject.spec.name}.${olmSays(step)}`);
  if (state === 'UpgradeFailed') return brokenForGood(place, `Its upgrade to ${currentCSV} failed.`);
  if (lostPlan) return brokenForNow(place, `Its InstallPlan for ${currentCSV} is gone.${olmSays(lostPlan)}`);
  if (installed) return compliant(place, `It has installed ${installed}, and OLM reports no failure.`);
  if (!installedCSV)
    return inProgress(
      place,
      awaitsApproval ? 'Its first InstallPlan waits for approval.' : 'It has installed nothing yet.',
    );
  return environment.isCluster || csvs.all.length > 0
    ? brokenForNow(place, `The ClusterServiceVersion ${installedCSV} that it installed is gone.`)
    : unknown(place, `Whether ${installedCSV} exists is not known: the input holds no ClusterServiceVersion.`);
}

export const subscriptionHealthy = defineCheck({
  id: 'operator-subscription-healthy',
  suite: 'operator',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'A Subscription in a cluster has resolved and installed: no resolution, unpacking or InstallPlan has failed, its own catalog is healthy, and its CSV exists. One that is still installing is in progress. An upgrade that waits for approval is fine.',
  rationale:
    'The old version keeps running when a Subscription is stuck, so all looks well while no update arrives. One Subscription that cannot be resolved stops every other in its namespace.',
  remediation:
    'Fix the cause that OLM gives in the finding. OLM does not retry a failed InstallPlan or bring back a deleted CSV: delete the Subscription and its CSV, and subscribe again.',
  examples: {
    failing: installedWith('{type: ResolutionFailed, status: "True", reason: ConstraintsNotSatisfiable}'),
    passing: installedWith('{type: InstallPlanPending, status: "True", reason: RequiresApproval}'),
  },
  inputs,
  skipReason: 'No Subscription from a cluster is in scope. A manifest has no status.',
  run: (given) =>
    given.subscriptions
      .filter(isObserved)
      .flatMap((each) => faultsOr([...failuresOf(each), ...catalogFaults(each)], judgeInstall(each, given))),
});
