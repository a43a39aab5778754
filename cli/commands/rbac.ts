import { accessFor } from '../../lib/run/permissions.ts';
import { needsOfPlan } from '../../lib/evaluate/plan.ts';
import { prepare } from '../../lib/run/prepare.ts';
import { type Grantee, renderRoles } from '../../lib/run/roles.ts';
import { namespacesUnderTest } from '../../lib/snapshot/needs.ts';
import { UsageError } from '../../lib/support/errors.ts';
import { listed, plural, printable, quoted } from '../../lib/support/text.ts';
import { checks } from '../../suites/index.ts';
import { defineCommand } from '../command.ts';
import { clusterFlags, selectionFlags, selectionOf, single, sourceOf } from '../flags.ts';
import { withProgress } from '../terminal.ts';

/** The one that deploy/cronjob.yaml runs as. */
const DEFAULT_ACCOUNT = 'kube-certify:kube-certify';

function granteeOf(user?: string, account = DEFAULT_ACCOUNT): Grantee {
  if (user === '') throw new UsageError('--user needs a name.');
  if (user) return { kind: 'User', name: user };
  const [, namespace, name] = /^(?:system:serviceaccount:)?([a-z\d-]+):([a-z\d.-]+)$/.exec(account) ?? [];
  if (namespace && name) return { kind: 'ServiceAccount', namespace, name };
  throw new UsageError(`--service-account ${quoted(account)} is not NAMESPACE:NAME, as in ${DEFAULT_ACCOUNT}.`);
}

export const rbacCommand = defineCommand({
  usage: 'rbac',
  describe: 'Print the least Roles and bindings that "run" needs with the same flags',
  flags: {
    user: { ...single, conflicts: 'service-account', describe: 'Bind them to this user' },
    'service-account': { ...single, describe: `Bind them to NAMESPACE:NAME (default: ${DEFAULT_ACCOUNT})` },
    offline: {
      type: 'boolean',
      conflicts: 'cluster-policies',
      describe: 'Do not ask the cluster for its custom kinds',
    },
    ...selectionFlags,
    ...clusterFlags,
  },
  async handler(flags) {
    const grantee = granteeOf(flags.user, flags.serviceAccount);
    const { plan, config, policyGrants } = await prepare(checks, selectionOf(flags));
    const needs = needsOfPlan(plan);
    const { surveyCluster } = await import('../../lib/sources/cluster/survey.ts');
    const survey = flags.offline
      ? undefined
      : await withProgress((onProgress) => surveyCluster(needs, config, { ...sourceOf(flags), onProgress }));

    const namespaces = survey?.namespaces ?? namespacesUnderTest(config, flags, 'default');
    const access = accessFor(needs, { ...config, targets: { ...config.targets, namespaces } }, survey);
    access.grants.push(...policyGrants);
    const count = plural(plan.checks.filter(({ skipped }) => !skipped).length, 'check');
    const where = listed(namespaces) || 'all namespaces';
    process.stdout.write(renderRoles(access, grantee, `What kube-certify lists for ${count} in ${where}.`));
    // The output often goes straight into kubectl, where nobody sees its comments.
    if (!process.stdout.isTTY) for (const what of access.leftOut) console.error(printable(`Left out: ${what}.`));
  },
});
