import type { V1PolicyRule } from '@kubernetes/client-node';
import { compliant, defineCheck, nonCompliant, type Place, type Result } from '../../lib/check/check.ts';
import { exceeds } from '../../lib/kubernetes/rbac/authorizer.ts';
import { admits, describeRule } from '../../lib/kubernetes/rbac/rbac.ts';
import { groupBy, unique } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import { type Holding, type Rights, rights } from '../../lib/views/upgrade/rights.ts';

const NAMED_GAINS = 12;
const ACCOUNT = /^User system:serviceaccount:([^:]*):(.*)/;

/** The holder, and the groups that it is sure to be in. */
function withGroups(holder: string): string[] {
  const namespace = ACCOUNT.exec(holder)?.[1];
  if (namespace === undefined) return [holder];
  return [
    holder,
    ...[`serviceaccounts:${namespace}`, 'serviceaccounts', 'authenticated'].map((g) => `Group system:${g}`),
  ];
}

const allowsUrl = ({ verbs, nonResourceURLs = [] }: V1PolicyRule, verb: string, url: string): boolean =>
  admits(verbs, verb) &&
  nonResourceURLs.some((own) => own === url || (own.endsWith('*') && url.startsWith(own.slice(0, -1))));

/** What the rule allows and none of the others does, in words. */
function gainsOf(rule: V1PolicyRule, others: V1PolicyRule[], isClusterWide: boolean): string[] {
  const { verbs, apiGroups = [], resources = [], resourceNames = [], nonResourceURLs = [] } = rule;
  const named = resourceNames.length > 0 ? ` named ${listed(resourceNames)}` : '';
  const onResources = apiGroups.flatMap((group) =>
    resources.map((resource) => {
      const one = { ...rule, nonResourceURLs: [], apiGroups: [group], resources: [resource] };
      return { ...one, verbs: verbs.filter((verb) => exceeds({ ...one, verbs: [verb] }, others)) };
    }),
  );
  const onUrls = (isClusterWide ? nonResourceURLs : []).map((url) => ({
    nonResourceURLs: [url],
    verbs: verbs.filter((verb) => !others.some((other) => allowsUrl(other, verb, url))),
  }));
  return [...onResources, ...onUrls].flatMap((gain) => (gain.verbs.length > 0 ? describeRule(gain) + named : []));
}

const shortList = (gains: string[]): string =>
  [
    ...gains.slice(0, NAMED_GAINS),
    ...(gains.length > NAMED_GAINS ? [`and ${gains.length - NAMED_GAINS} more`] : []),
  ].join('; ');

/** A gain is reported at the rule if the subject held the role before, and else where it is given the role. */
function resultsOn(holding: Holding, held: Holding[], { placesOfRules, isUnderTest }: Rights): Result[] {
  const { holder, namespace, role, rules } = holding;
  const who = holder.replace(ACCOUNT, 'ServiceAccount $1/$2');
  const where = holder.startsWith('Whoever')
    ? ''
    : namespace
      ? ` in the namespace ${namespace}`
      : ' in the whole cluster';
  const hadRole = role !== undefined && held.some((earlier) => earlier.role === role);
  const finding = (place: Place, gain: string): Result =>
    nonCompliant({ ...place, key: `${who} ${gain}` }, `${who} gains ${gain}${where}.`);
  const isOwn = isUnderTest(holding.place.subject);
  if (!rules && !hadRole) return isOwn ? [finding(holding.place, `the ${role}, which the input does not hold,`)] : [];

  const known = held.flatMap((earlier) => earlier.rules ?? []);
  const gains = (rules ?? []).flatMap((rule) =>
    gainsOf(rule, known, !namespace).map((gain) => ({
      gain,
      place: (hadRole && placesOfRules.get(rule)) || holding.place,
    })),
  );
  if (gains.length === 0) return isOwn ? [compliant({ ...holding.place, key: who }, `${who} gains no right.`)] : [];
  return [...groupBy(gains, ({ place }) => place)]
    .filter(([place]) => isOwn || isUnderTest(place.subject))
    .map(([place, all]) => finding(place, shortList(unique(all.map(({ gain }) => gain)))));
}

const reader = (verbs: string): string => `
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: reader, namespace: shop}
  rules:
    - {apiGroups: [""], resources: [pods], verbs: [${verbs}]}
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: reader, namespace: shop}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects:
    - {kind: ServiceAccount, name: web, namespace: shop}`;

export const noNewRights = defineCheck({
  id: 'upgrade-rights',
  suite: 'upgrade',
  tags: [],
  mandatoryIn: [],
  advisory: true,
  description:
    'No subject gains a right, through a binding, a role, an aggregated role or the permissions of a ClusterServiceVersion.',
  rationale:
    'A new version of a chart or an operator can ask for more than the last, in one line among thousands. Whoever approves the change should see that.',
  remediation: 'Take the right out, or confirm in the review that the subject needs it.',
  examples: { earlier: reader('get, list'), failing: reader('get, list, delete'), passing: reader('get') },
  inputs: { rights },
  skipReason: 'There is no earlier state, or nothing in scope grants a right.',
  *run({ rights }) {
    if (!rights) return;
    const byHolder = groupBy(rights.before, ({ holder }) => holder);
    for (const holding of rights.after) {
      const held = withGroups(holding.holder)
        .flatMap((holder) => byHolder.get(holder) ?? [])
        .filter(({ namespace }) => !namespace || namespace === holding.namespace);
      yield* resultsOn(holding, held, rights);
    }
  },
});
