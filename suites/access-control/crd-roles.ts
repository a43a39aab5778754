import type { V1PolicyRule } from '@kubernetes/client-node';
import { compliant, defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { CLUSTER_ROLE, type Crd, ROLE, ROLE_BINDING } from '../../lib/kubernetes/api/kinds.ts';
import { isObserved, type KubeObject, namespaceNamed, resourceName } from '../../lib/kubernetes/api/objects.ts';
import { ownedCrds } from '../../lib/kubernetes/olm/olm.ts';
import { getOrCreate, groupBy, unique } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import { workloadNamespaces } from '../../lib/views/cluster/namespaces.ts';
import { crdsUnderTest } from '../../lib/views/objects/crds.ts';
import { csvs } from '../../lib/views/operators/operators.ts';
import { lookup } from '../../lib/views/resources.ts';
import { crdWith, manifests } from '../examples.ts';
import { EXTENDED } from '../scenarios.ts';

/** A Role, a bound ClusterRole or the permissions in a CSV. */
interface GrantedResource {
  subject: KubeObject;
  path: string;
  rules: V1PolicyRule[];
}

/** Returns the results for a grant: none if it has nothing to do with the CRDs. */
function grantJudge(crds: Crd[]): (grant: GrantedResource) => Result[] {
  const own = new Set(
    crds.flatMap(({ spec: { group, names } }) => [`${group}/${names.plural}`, `${group}/*`, `*/${names.plural}`]),
  );
  const targetsOf = ({ apiGroups = [], resources = [] }: V1PolicyRule): { name: string; isOwn: boolean }[] =>
    apiGroups.flatMap((group) =>
      resources.map((resource) => ({
        name: resourceName({ group, resource }),
        isOwn: own.has(`${group}/${resource.split('/')[0]}`),
      })),
    );

  return ({ subject, path, rules }) => {
    const targets = rules.flatMap(targetsOf);
    if (!targets.some(({ name, isOwn }) => isOwn || name === '*.*')) return [];
    const others = unique(targets.filter(({ isOwn }) => !isOwn).map(({ name }) => name));
    if (others.length === 0) return [compliant({ subject, path }, 'The role grants CRDs under test and nothing else.')];
    const reason = `The role grants CRDs under test, and also ${listed(others)}. They need a role that grants nothing else.`;
    return [nonCompliant({ subject, path }, reason, { resources: others })];
  };
}

const withRole = (rules: string): string =>
  manifests(
    crdWith('name: v1, schema: {openAPIV3Schema: {type: object}}'),
    `
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: widget-editor}
    rules:
      - {apiGroups: [example.com], resources: [widgets], verbs: [get, update]}
      ${rules}`,
  );

export const crdRoles = defineCheck({
  id: 'access-control-crd-roles',
  suite: 'access-control',
  ...EXTENDED,
  certsuite: {
    comparison: 'stricter',
    difference:
      'A namespace without a role for the CRDs fails, where certsuite skips. Wildcards match, and a ClusterRole that a RoleBinding brings into the namespace is judged like a Role, unless Kubernetes aggregates or ships it.',
  },
  description:
    'Each namespace under test has a role for the namespaced CRDs under test, unless OLM makes it for an operator that owns them. A role that grants those CRDs grants nothing else.',
  rationale:
    "A role of its own lets an administrator hand out an application's API alone. In a mixed role, whoever may edit a custom resource also gets the Secrets or pods that stand beside it.",
  remediation:
    'Move the rules for the custom resources into a Role of their own, and bind both roles where both are needed.',
  examples: {
    failing: withRole('- {apiGroups: [""], resources: [secrets], verbs: [get]}'),
    passing: withRole('- {apiGroups: [example.com], resources: [widgets/status], verbs: [get]}'),
  },
  inputs: {
    crds: crdsUnderTest,
    namespaces: workloadNamespaces,
    csvs,
    roles: lookup(ROLE, { optional: true }),
    bindings: lookup(ROLE_BINDING, { optional: true }),
    clusterRoles: lookup(CLUSTER_ROLE, { optional: true }),
  },
  skipReason: 'No CRD is under test.',
  whyPassedOver: ({ crds }) => crds.length > 0 && 'No role of a namespace under test is in the input.',
  *run({ crds, namespaces, csvs, roles, bindings, clusterRoles }, { config }) {
    if (crds.length === 0) return;
    const judge = grantJudge(crds);
    // OLM makes roles of their own for the CRDs that a CSV owns.
    const provided = new Set(csvs.flatMap(ownedCrds).map(({ name }) => name));
    const needsRole = crds.some(({ metadata, spec }) => spec.scope !== 'Cluster' && !provided.has(metadata.name));
    // OLM has made Roles of the permissions of an installed CSV.
    const bundles = groupBy(
      csvs.filter((csv) => !isObserved(csv)),
      ({ metadata }) => metadata.namespace,
    );
    const ofClusterRoles = new Map<KubeObject, Result[]>();
    const judgeRole = (subject: KubeObject & { rules?: V1PolicyRule[] }): Result[] =>
      judge({ subject, path: 'rules', rules: subject.rules ?? [] });

    const underTest = new Set([...config.targets.namespaces, ...namespaces]);
    for (const namespace of unique([...underTest, ...roles.all.map(({ metadata }) => metadata.namespace ?? '')])) {
      const local = [
        ...roles.inNamespace(namespace).flatMap(judgeRole),
        ...(bundles.get(namespace) ?? []).flatMap((subject) =>
          (subject.spec.install?.spec?.permissions ?? []).flatMap(({ rules }, index) =>
            judge({ subject, path: `spec.install.spec.permissions[${index}].rules`, rules }),
          ),
        ),
      ];
      yield* local;

      const boundNames = bindings
        .inNamespace(namespace)
        .flatMap(({ roleRef }) => (roleRef.kind === 'ClusterRole' ? roleRef.name : []));
      const bound = boundNames
        .flatMap((name) => clusterRoles.named(name) ?? [])
        .filter(
          ({ aggregationRule, metadata }) => !aggregationRule && !metadata.labels?.['kubernetes.io/bootstrapping'],
        )
        .flatMap((role) => getOrCreate(ofClusterRoles, role, () => judgeRole(role)));

      const unread = roles.unread(namespace) ?? bindings.unread(namespace) ?? (boundNames[0] && clusterRoles.unread());
      if (unread) yield unknown(namespaceNamed(namespace), `Its roles are not all known: ${unread}.`);
      else if (needsRole && underTest.has(namespace) && local.length + bound.length === 0)
        yield nonCompliant(
          namespaceNamed(namespace),
          'No role in the namespace grants a CRD under test. It needs one that grants them alone.',
        );
    }
    yield* [...ofClusterRoles.values()].flat();

    const unlisted = underTest.size === 0 && (roles.unread() ?? bindings.unread());
    if (unlisted) yield* crds.map((crd) => unknown(crd, `The roles that grant it are not known: ${unlisted}.`));
  },
});
