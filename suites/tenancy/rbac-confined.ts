import type { V1PolicyRule } from '@kubernetes/client-node';
import { compliant, defineCheck, faultsOr, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { DEPLOYMENT } from '../../lib/kubernetes/api/kinds.ts';
import { isA, isObserved, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { CLUSTER_EXTENSION, CSV, csvRules } from '../../lib/kubernetes/olm/olm.ts';
import { allows } from '../../lib/kubernetes/rbac/authorizer.ts';
import { admits, describeRule } from '../../lib/kubernetes/rbac/rbac.ts';
import { unique } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import { accountRightsView, accountsOfPods, type BoundRole } from '../../lib/views/cluster/account-rights.ts';
import { ownerChains } from '../../lib/views/objects/owners.ts';
import { watchingOperators } from '../../lib/views/operators/installs.ts';
import { installedWatch, type Operator, servesTenant } from '../../lib/views/operators/operators.ts';
import { lookup } from '../../lib/views/resources.ts';
import type { ValuesOf } from '../../lib/views/view.ts';
import { manifests, operatorGroup } from '../examples.ts';
import { csvGranted } from '../operator/examples.ts';
import { modeUnknown } from '../operator/wording.ts';

const WRITES = ['create', 'update', 'patch', 'delete', 'deletecollection', 'bind', 'escalate', 'impersonate'];
// Creating one of these asks a question and stores nothing.
const REVIEWS = /^(tokenreviews|(self|local)?subject(access|rules)?reviews)$/;
// A WebSocket opens with a GET, so reading one of these runs commands.
const EXEC = ['nodes/proxy', 'pods/exec', 'pods/attach'];
// What OpenShift lets everyone do. None of it reaches an object of another tenant.
const OPENSHIFT_SELF_SERVICE =
  /^(projectrequests|builds\/\w+|buildconfigs\/webhooks|(user)?oauth\w+tokens|userextras\/scopes\.authorization\.openshift\.io)$/;
// These hold what every workload may read, such as the API server's client CA.
const PLATFORM_NAMESPACE = /^(kube-(system|public)|openshift(-.*)?)$/;

function powerOf(rule: V1PolicyRule): string | undefined {
  const { verbs, apiGroups, resources = [] } = rule;
  if (admits(verbs, ...WRITES) && resources.some((resource) => !REVIEWS.test(resource))) return 'write';
  if (admits(verbs, 'get', 'list', 'watch') && admits(apiGroups, '') && admits(resources, 'secrets'))
    return 'read Secrets';
  const anyName = { ...rule, resourceNames: [] };
  return EXEC.some((resource) => allows(anyName, { group: '', resource, verbs: ['get'] }, true))
    ? 'run commands in pods'
    : undefined;
}

const isSelfService = ({ resources = [] }: V1PolicyRule): boolean =>
  resources.every((resource) => OPENSHIFT_SELF_SERVICE.test(resource));

const inputs = {
  operators: watchingOperators,
  rights: accountRightsView(),
  deployments: lookup(DEPLOYMENT, { optional: true }),
  ownerChains,
};
type Inputs = ValuesOf<typeof inputs>;

function serviceAccountsOf({ object, namespace }: Operator, { deployments, ownerChains }: Inputs): string[] {
  const { permissions = [], clusterPermissions = [] } = (isA(object, CSV) && object.spec.install?.spec) || {};
  const owned = deployments
    .inNamespace(namespace)
    .filter((deployment) => ownerChains(deployment).owners.includes(object));
  return unique([
    ...[object, ...owned].flatMap(accountsOfPods),
    ...[...permissions, ...clusterPermissions].map(({ serviceAccountName }) => serviceAccountName),
  ]);
}

/** A binding across the cluster, or in a namespace that is not the operator's. */
function judgeBinding({ object: subject }: Operator, role: BoundRole, reported: Set<string>): Result[] {
  const { binding, isForEveryone, unread } = role;
  const { namespace } = binding.metadata;
  const { kind, name } = binding.roleRef;
  const address = [namespace, nameOf(binding)].filter(Boolean).join('/');
  const holder = isForEveryone ? 'every service account' : 'its service account';
  const through = `The ${binding.kind} ${address} gives ${holder} the ${kind} ${name}`;
  const place = {
    subject,
    writtenIn: binding,
    key: namespace ? `${namespace}/${name}` : name,
    fields: { [namespace ? 'roleBinding' : 'clusterRoleBinding']: [address] },
  };
  const fault = (rules: V1PolicyRule[], consequence: string): Result[] => [
    nonCompliant(place, `${through}${consequence}.`, { rules: rules.map(describeRule) }),
  ];

  if (namespace && !isForEveryone && !PLATFORM_NAMESPACE.test(namespace))
    return fault(role.rules, ` in ${namespace}, which is not one of its targets`);
  const broad = role.rules.filter(
    // OLM turns a CSV's permissions into bindings, and one cause is one finding.
    (rule) => powerOf(rule) && !reported.has(describeRule(rule)) && !(isForEveryone && isSelfService(rule)),
  );
  if (broad.length === 0) return unread ? [unknown(place, `${through}, whose rules are not known: ${unread}.`)] : [];
  const powers = listed(unique(broad.flatMap((rule) => powerOf(rule) ?? [])));
  return fault(broad, `, which lets it ${powers} in ${namespace ?? 'every namespace'}`);
}

function judge(operator: Operator, given: Inputs): Result[] {
  const { object: subject, namespace, watch } = operator;
  const installed = installedWatch(operator);
  // OLM grants `permissions` wherever the OperatorGroup says, whatever WATCH_NAMESPACE leaves of that.
  const lists = [
    'clusterPermissions',
    ...(installed.mode === 'AllNamespaces' ? (['permissions'] as const) : []),
  ] as const;
  const broad = lists
    .flatMap((list) => (isA(subject, CSV) ? csvRules(subject, list) : []))
    .filter(({ rule }) => powerOf(rule));
  const declared = broad.map(({ rule, path }) => {
    const text = describeRule(rule);
    return nonCompliant({ subject, path, key: text }, `It may ${powerOf(rule)} in every namespace: ${text}.`, {
      rules: [text],
    });
  });
  const reported = new Set(broad.map(({ rule }) => describeRule(rule)));
  const own = new Set([namespace, ...(installed.targets.length > 0 ? installed : watch).targets]);
  const accounts = serviceAccountsOf(operator, given);
  const bound = given.rights
    .of(namespace, accounts)
    .filter(({ binding }) => !binding.metadata.namespace || !own.has(binding.metadata.namespace))
    .flatMap((role) => judgeBinding(operator, role, reported));

  const notSeen = isA(subject, CSV) || accounts.length > 0 ? undefined : 'none of its Deployments was seen';
  const unread = given.rights.unread ?? notSeen;
  const doubt = unread ? [unknown(subject, `What its service accounts are bound to is not known: ${unread}.`)] : [];
  return faultsOr(
    [...declared, ...bound, ...doubt],
    compliant(subject, 'Outside its own and its target namespaces it can neither write nor read Secrets.'),
  );
}

export const rbacConfined = defineCheck({
  id: 'tenancy-rbac-confined',
  suite: 'tenancy',
  tags: ['core'],
  mandatoryIn: [],
  description:
    "Outside its own and its target namespaces, a tenant operator cannot write, read Secrets or reach into pods, as with `nodes/proxy`: not by `clusterPermissions`, a binding, a group or an aggregated role. No RoleBinding in another tenant's namespace names it. Creating token and access reviews is fine.",
  rationale:
    "An OperatorGroup confines only `permissions`. `clusterPermissions` hold everywhere whatever the install mode, so an operator that seems to serve one tenant can read or change every other tenant's objects.",
  remediation:
    'Move the rule from `clusterPermissions` to `permissions`, which OLM grants only in the watched namespaces. Replace the ClusterRoleBinding with RoleBindings in those namespaces, and delete a RoleBinding anywhere else.',
  examples: {
    failing: manifests(csvGranted('{apiGroups: [""], resources: [secrets], verbs: [get]}'), operatorGroup('shop')),
    passing: manifests(csvGranted('{apiGroups: [""], resources: [nodes], verbs: [get]}'), operatorGroup('shop')),
  },
  inputs,
  skipReason: 'No tenant operator is in scope.',
  *run(given) {
    for (const operator of given.operators) {
      const { object, watch } = operator;
      if (watch.unknown) yield unknown(object, modeUnknown(watch));
      // A ClusterExtension's manifest does not show the permissions that its bundle will bring.
      else if (servesTenant(operator) && (!isA(object, CLUSTER_EXTENSION) || isObserved(object)))
        yield* judge(operator, given);
    }
  },
});
