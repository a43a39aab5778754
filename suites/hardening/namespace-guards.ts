// The checks that each namespace holds an object of some kind.
import { type Check, compliant, defineCheck, nonCompliant } from '../../lib/check/check.ts';
import { LIMIT_RANGE, NETWORK_POLICY, RESOURCE_QUOTA } from '../../lib/kubernetes/api/kinds.ts';
import type { KubeObject, ResourceType } from '../../lib/kubernetes/api/objects.ts';
import { usedNamespaces } from '../../lib/views/cluster/used-namespaces.ts';
import { lookup } from '../../lib/views/resources.ts';
import { HARDENING, inOwnNamespace } from './common.ts';

interface NamespaceGuard<Shape extends KubeObject> extends Pick<Check, 'id' | 'rationale' | 'remediation'> {
  type: ResourceType<Shape>;
  /** One that sets nothing guards nothing. */
  hasEffect(object: Shape): boolean;
  /** The spec of the passing example. */
  spec: string;
}

function guardCheck<Shape extends KubeObject>({ type, hasEffect, spec, ...texts }: NamespaceGuard<Shape>): Check {
  const { kind, group } = type;
  const example = `apiVersion: ${group && `${group}/`}v1\nkind: ${kind}\nmetadata: {name: all, namespace: shop}\nspec: ${spec}`;
  return defineCheck({
    ...HARDENING,
    ...texts,
    description: `Each namespace has a ${kind}, except Kubernetes' own while they hold no workload. Manifests are judged only if they hold a Namespace or a ${kind}, since it is often the cluster's owner who adds one.`,
    examples: { failing: inOwnNamespace(), passing: inOwnNamespace({ beside: example }) },
    inputs: { namespaces: usedNamespaces, guards: lookup(type) },
    skipReason: 'No namespace is in scope.',
    whyPassedOver: ({ namespaces }) => namespaces.length > 0 && `The manifests hold neither a Namespace nor a ${kind}.`,
    *run({ namespaces, guards }) {
      if (guards.all.length === 0 && !namespaces.some(({ isKnown }) => isKnown)) return;
      for (const { place } of namespaces) {
        const present = guards.inNamespace(place.subject.metadata.name);
        const guard = present.find(hasEffect);
        const actual = present.length > 0 ? `only a ${kind} that sets nothing` : `no ${kind}`;
        yield guard
          ? compliant(place, `It has the ${kind} ${guard.metadata.name}.`)
          : nonCompliant(place, `The namespace has ${actual}. It needs one.`);
      }
    },
  });
}

export const namespaceGuards = [
  guardCheck({
    id: 'hardening-network-policy',
    type: NETWORK_POLICY,
    hasEffect: () => true,
    spec: '{podSelector: {}, policyTypes: [Ingress, Egress]}',
    rationale: 'In a namespace without one, every pod accepts connections from every pod of the cluster.',
    remediation: 'Add a NetworkPolicy that denies all traffic, and further ones that allow what is needed.',
  }),
  guardCheck({
    id: 'hardening-resource-quota',
    type: RESOURCE_QUOTA,
    hasEffect: ({ spec }) => Object.keys(spec?.hard ?? {}).length > 0,
    spec: '{hard: {pods: "20"}}',
    rationale: 'Without a quota, whoever controls one namespace can use up the whole cluster.',
    remediation: 'Add a ResourceQuota with limits under `spec.hard`.',
  }),
  guardCheck({
    id: 'hardening-limit-range',
    type: LIMIT_RANGE,
    hasEffect: ({ spec }) => (spec?.limits ?? []).length > 0,
    spec: '{limits: [{type: Container, max: {memory: 1Gi}}]}',
    rationale: 'It gives limits to containers that name none, and keeps one pod from taking a whole node.',
    remediation: 'Add a LimitRange with `default` and `max` for the type `Container`.',
  }),
];
