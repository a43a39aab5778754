// The checks on what a grant allows. They differ only in which rules they object to.
import type { V1PolicyRule } from '@kubernetes/client-node';
import { type Check, defineCheck } from '../../lib/check/check.ts';
import { type ResourceAccess, allows, reachesName } from '../../lib/kubernetes/rbac/authorizer.ts';
import { eachGrant, grantFinding, granting, HARMLESS_RULE, RBAC, unknownRole } from './grant-rules.ts';

interface Power extends Pick<Check, 'id' | 'description' | 'rationale' | 'remediation'> {
  /** Completes "It gives someone …". */
  what: string;
  /** Those of a role's rules that give the power. */
  rulesGiving(rules: V1PolicyRule[], isClusterWide: boolean): V1PolicyRule[];
  /** A rule that gives it, for the failing example. */
  example: string;
}

const RBAC_GROUP = 'rbac.authorization.k8s.io';
const COMMON_VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

const allowing =
  (...accesses: ResourceAccess[]): Power['rulesGiving'] =>
  (rules, isClusterWide) =>
    rules.filter((rule) => accesses.some((access) => allows(rule, access, isClusterWide)));

/** Spelling the verbs out, in one rule or in several, makes a role no narrower. */
function adminRules(rules: V1PolicyRule[]): V1PolicyRule[] {
  const byVerb = COMMON_VERBS.map((verb) => allowing({ group: '*', resource: '*', verbs: [verb] })(rules, true));
  return byVerb.every((found) => found.length > 0) ? byVerb.flat() : [];
}

function hasWildcard(rule: V1PolicyRule, isClusterWide: boolean): boolean {
  const { verbs, apiGroups = [], resources = [], nonResourceURLs = [] } = rule;
  // Only a ClusterRoleBinding grants URLs.
  if (resources.length === 0) return isClusterWide && [...verbs, ...nonResourceURLs].includes('*');
  return reachesName(rule) && [...verbs, ...apiGroups, ...resources].some((entry) => /^\*(\/|$)/.test(entry));
}

const POWERS: Power[] = [
  {
    id: 'rbac-cluster-admin',
    what: 'the rights of cluster-admin',
    rulesGiving: adminRules,
    example: 'apiGroups: ["*"], resources: ["*"], verbs: ["*"]',
    description:
      'No binding or operator grants `cluster-admin`, or a role that may also read, write and delete every resource of every group.',
    rationale:
      'Whoever steals such a credential owns the cluster, or with a RoleBinding the namespace, including its quotas and Pod Security labels.',
    remediation:
      'Bind a role that lists what the subject needs, or `admin`, `edit` or `view` in its namespace. Waive the binding of the people who run the cluster.',
  },
  {
    id: 'rbac-secret-access',
    what: 'the right to read Secrets',
    rulesGiving: allowing({ group: '', resource: 'secrets', verbs: ['get', 'list', 'watch'] }),
    example: 'apiGroups: [""], resources: [secrets], verbs: [list]',
    description: 'No binding or operator grants `get`, `list` or `watch` on Secrets, unless the rule names them.',
    rationale:
      "Secrets hold other programs' passwords and tokens. `list` and `watch` return their content as `get` does.",
    remediation: 'Mount the Secret into the pod instead, or name the Secrets under `resourceNames`.',
  },
  {
    id: 'rbac-wildcards',
    what: 'a rule with a wildcard',
    rulesGiving: (rules, isClusterWide) => rules.filter((rule) => hasWildcard(rule, isClusterWide)),
    example: 'apiGroups: [apps], resources: [deployments], verbs: ["*"]',
    description: 'No binding or operator grants a rule with `*` for its verbs, groups, resources or URLs.',
    rationale:
      'A wildcard also grants what its author never thought of: verbs such as `escalate`, subresources, and every kind that is installed later.',
    remediation: 'Replace each `*` in the role with the verbs, groups and resources that are used.',
  },
  {
    id: 'rbac-pod-creation',
    what: 'the right to create pods',
    rulesGiving: allowing({ group: '', resource: 'pods', verbs: ['create'] }),
    example: 'apiGroups: [""], resources: [pods], verbs: [create]',
    description: 'No binding or operator grants `create` on pods.',
    rationale: 'A new pod can mount any Secret of its namespace and run as any service account there.',
    remediation: 'Take `create` on `pods` out of the role. Waive a controller whose job it is to start pods.',
  },
  {
    id: 'rbac-escalation',
    what: 'the right to bind, escalate or impersonate',
    rulesGiving: allowing(
      { group: RBAC_GROUP, resource: 'roles', verbs: ['bind', 'escalate'] },
      { group: RBAC_GROUP, resource: 'clusterroles', verbs: ['bind'] },
      { group: RBAC_GROUP, resource: 'clusterroles', verbs: ['bind'], name: 'cluster-admin' },
      { group: RBAC_GROUP, resource: 'clusterroles', verbs: ['escalate'], isClusterScoped: true },
      {
        group: RBAC_GROUP,
        resource: 'clusterroles',
        verbs: ['escalate'],
        name: 'cluster-admin',
        isClusterScoped: true,
      },
      { group: '', resource: 'serviceaccounts', verbs: ['impersonate'] },
      { group: '', resource: 'users', verbs: ['impersonate'], isClusterScoped: true },
      { group: '', resource: 'groups', verbs: ['impersonate'], isClusterScoped: true },
      { group: '', resource: 'groups', verbs: ['impersonate'], name: 'system:masters', isClusterScoped: true },
    ),
    example: `apiGroups: [${RBAC_GROUP}], resources: [clusterroles], verbs: [bind]`,
    description:
      'No binding or operator grants `bind` or `escalate` on roles, or `impersonate` on users, groups or service accounts. A rule that names its objects passes, unless it names `cluster-admin` or `system:masters`.',
    rationale: 'Each of these verbs lets its holder take rights that nobody gave to it.',
    remediation: 'Take the verb out of the role, or name the roles or identities under `resourceNames`.',
  },
  {
    id: 'rbac-volume-creation',
    what: 'the right to create PersistentVolumes',
    rulesGiving: allowing({ group: '', resource: 'persistentvolumes', verbs: ['create'], isClusterScoped: true }),
    example: 'apiGroups: [""], resources: [persistentvolumes], verbs: [create]',
    description: 'No binding or operator grants `create` on PersistentVolumes.',
    rationale:
      'A PersistentVolume can point at any path of a node, and Pod Security Admission does not look behind a claim.',
    remediation: 'Let the subject create PersistentVolumeClaims instead. Waive a storage provisioner.',
  },
  {
    id: 'rbac-node-proxy',
    what: 'access to nodes/proxy',
    rulesGiving: allowing({ group: '', resource: 'nodes/proxy', verbs: ['get', 'create'], isClusterScoped: true }),
    example: 'apiGroups: [""], resources: [nodes/proxy], verbs: [get]',
    description: 'No binding or operator grants `get` or `create` on `nodes/proxy`.',
    rationale:
      "It opens the kubelet's API, which runs commands in any pod of the node, past admission and the audit log.",
    remediation: 'For monitoring, grant `nodes/metrics` or `nodes/stats` instead.',
  },
  {
    id: 'rbac-csr-approval',
    what: 'the right to approve certificate requests',
    rulesGiving: allowing({
      group: 'certificates.k8s.io',
      resource: 'certificatesigningrequests/approval',
      verbs: ['update', 'patch'],
      isClusterScoped: true,
    }),
    example: 'apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests/approval], verbs: [update]',
    description: 'No binding or operator grants `update` or `patch` on `certificatesigningrequests/approval`.',
    rationale: 'An approved request can become a client certificate for another user, and it cannot be revoked.',
    remediation: 'Take the rule out of the role. Waive an approver that is limited to its own signer.',
  },
  {
    id: 'rbac-webhook-control',
    what: 'the right to change admission webhooks',
    rulesGiving: allowing(
      ...['validatingwebhookconfigurations', 'mutatingwebhookconfigurations'].map((resource) => ({
        group: 'admissionregistration.k8s.io',
        resource,
        verbs: ['create', 'update', 'patch', 'delete'],
        isClusterScoped: true,
      })),
    ),
    example: 'apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [patch]',
    description:
      'No binding or operator grants `create`, `update`, `patch` or `delete` on webhook configurations, unless the rule names them.',
    rationale:
      'A webhook can read and rewrite every object that is sent to the API server, and deleting one turns its policy off.',
    remediation: "Name the subject's own configuration under `resourceNames`, and create it with the other manifests.",
  },
  {
    id: 'rbac-token-creation',
    what: 'the right to create service account tokens',
    rulesGiving: allowing({ group: '', resource: 'serviceaccounts/token', verbs: ['create'] }),
    example: 'apiGroups: [""], resources: [serviceaccounts/token], verbs: [create]',
    description:
      'No binding or operator grants `create` on `serviceaccounts/token`, unless the rule names the accounts.',
    rationale: 'Whoever can create a token for a service account has all of its rights.',
    remediation: 'Mount a projected token instead, or name the service accounts under `resourceNames`.',
  },
];

export const powers = POWERS.map(({ what, rulesGiving, example, ...texts }) =>
  defineCheck({
    ...RBAC,
    ...texts,
    examples: { failing: granting(example), passing: granting(HARMLESS_RULE) },
    ...eachGrant((grant) => {
      // One of Kubernetes' own bindings is at fault only if someone added the power to its role.
      if (rulesGiving(grant.builtinRules ?? [], grant.isClusterWide).length > 0) return [];
      const rules = rulesGiving(grant.rules, grant.isClusterWide);
      return rules.length > 0
        ? [grantFinding({ ...grant, rules }, what, 'The rules must be narrower, unless a waiver says why not.')]
        : unknownRole(grant);
    }, `It does not give anyone ${what}.`),
  }),
);
