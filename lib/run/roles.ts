// Writes grants as Roles and bindings.
import { dump } from 'js-yaml';
import { type ListRight, hashOf } from '../snapshot/snapshot.ts';
import { compareText, groupBy, uniqueSorted } from '../support/collections.ts';
import { printable } from '../support/text.ts';
import type { NeededRights } from './permissions.ts';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

export type Grantee = { kind: 'User'; name: string } | { kind: 'ServiceAccount'; namespace: string; name: string };

/** One name per grantee, so that applying one's roles never replaces another's. */
function roleName(grantee: Grantee): string {
  if (grantee.kind === 'ServiceAccount') return `kube-certify:serviceaccount:${grantee.namespace}:${grantee.name}`;
  // A user's name may be a URL, and a role's may hold no "/" or "%".
  const plain = grantee.name.replace(/[^\w.@:-]/g, '-').slice(0, 100);
  return `kube-certify:user:${plain}${plain === grantee.name ? '' : `-${hashOf(grantee.name).slice(0, 8)}`}`;
}

const rulesOf = (grants: ListRight[]): object[] =>
  [...groupBy(grants, ({ type }) => type.group)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([group, ofGroup]) => ({
      apiGroups: [group],
      resources: uniqueSorted(ofGroup.map(({ type }) => type.resource)),
      verbs: ['list'],
    }));

function roleAndBinding(namespace: string | undefined, grants: ListRight[], grantee: Grantee): object[] {
  const [apiVersion, kind, name] = [`${RBAC_GROUP}/v1`, namespace ? 'Role' : 'ClusterRole', roleName(grantee)];
  const metadata = { name, ...(namespace && { namespace }) };
  const subjects = [grantee.kind === 'User' ? { apiGroup: RBAC_GROUP, ...grantee } : grantee];
  return [
    { apiVersion, kind, metadata, rules: rulesOf(grants) },
    { apiVersion, kind: `${kind}Binding`, metadata, roleRef: { apiGroup: RBAC_GROUP, kind, name }, subjects },
  ];
}

export function renderRoles({ grants, leftOut }: NeededRights, grantee: Grantee, heading: string): string {
  const comments = [heading, ...leftOut.map((what) => `Left out: ${what}.`)].map((line) => `# ${printable(line)}\n`);
  const documents = [...groupBy(grants, ({ namespace }) => namespace)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([namespace, inPlace]) => roleAndBinding(namespace, inPlace, grantee))
    .map((object) => `---\n${dump(object, { noRefs: true, lineWidth: -1 })}`);
  return [...comments, ...documents].join('');
}
