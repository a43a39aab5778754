import type { RbacV1Subject, V1PolicyRule } from '@kubernetes/client-node';
import { getOrCreate } from '../../support/collections.ts';
import { type KubeObject, resourceName } from '../api/objects.ts';

export interface Binding extends KubeObject {
  subjects?: RbacV1Subject[];
  roleRef: { kind: string; name: string };
}

/** Whether a list in a policy rule holds one of the values, or the wildcard. */
export const admits = (list: string[] | undefined, ...values: string[]): boolean =>
  (list ?? []).some((item) => item === '*' || values.includes(item));

/** "get, list on secrets", "* on deployments.apps" or "get on /metrics" */
export function describeRule({ verbs, apiGroups = [], resources = [], nonResourceURLs = [] }: V1PolicyRule): string {
  const names = apiGroups.flatMap((group) => resources.map((resource) => resourceName({ group, resource })));
  return `${verbs.join(', ')} on ${[...names, ...nonResourceURLs].join(', ')}`;
}

const userOf = (namespace: string | undefined, name: string): string =>
  `User system:serviceaccount:${namespace}:${name}`;

/** The subjects through which a binding can reach a service account, besides being authenticated at all. */
export const identitiesOf = (namespace: string | undefined, name: string): string[] => [
  userOf(namespace, name),
  `Group system:serviceaccounts:${namespace}`,
];

/** The groups that every service account is in. */
export const EVERY_ACCOUNT = ['Group system:serviceaccounts', 'Group system:authenticated'];

/** A binding's subjects, written as `identitiesOf` writes them. */
export const identitiesIn = (binding: Binding): string[] =>
  (binding.subjects ?? []).map(({ kind, name, namespace }) =>
    kind === 'ServiceAccount' ? userOf(namespace || binding.metadata.namespace, name) : `${kind} ${name}`,
  );

export function bindingsByIdentity(bindings: Binding[]): Map<string, Binding[]> {
  const byIdentity = new Map<string, Binding[]>();
  for (const binding of bindings)
    for (const identity of identitiesIn(binding)) getOrCreate(byIdentity, identity, () => []).push(binding);
  return byIdentity;
}

/** The namespaces whose service accounts a binding names, one by one or as that namespace's group. */
export const accountNamespacesOf = (binding: Binding): string[] =>
  identitiesIn(binding).flatMap(
    (identity) => /^(?:User system:serviceaccount|Group system:serviceaccounts):([^:]+)/.exec(identity)?.[1] ?? [],
  );
