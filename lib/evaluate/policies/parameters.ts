// The parameters with which a binding has its policy evaluated.
import { asAdmitted } from '../../kubernetes/admission/as-admitted.ts';
import type { PolicyBinding } from '../../kubernetes/admission/policy.ts';
import { CRD, SECRET } from '../../kubernetes/api/kinds.ts';
import { groupKindOf, isA, type KubeObject } from '../../kubernetes/api/objects.ts';
import { releasesFor } from '../../kubernetes/api/releases.ts';
import { Unknown } from '../../kubernetes/cel/unknown.ts';
import { celValue } from '../../kubernetes/cel/values.ts';
import { formatSelector, matchesSelector } from '../../kubernetes/labels/selectors.ts';
import { withUnknownCredentials, withUnknowns } from '../../snapshot/unknowns.ts';
import { lazy } from '../../support/collections.ts';
import type { BoundPolicy } from './policy-set.ts';

/** CEL values, one for each evaluation. An Unknown in place of the list if the binding's are missing. */
export type ParametersFor = (binding: PolicyBinding | undefined, namespace: string | undefined) => unknown[] | Unknown;

export function parametersOf({ policy, parameters }: BoundPolicy, given: KubeObject[]): ParametersFor {
  const { paramKind } = policy.spec;
  if (!paramKind) return () => [null];
  const { group, kind } = groupKindOf(paramKind);
  const crd = given
    .filter((object) => isA(object, CRD))
    .find(({ spec }) => spec.group === group && spec.names.kind === kind);
  const all = parameters.map((object) => {
    const marked = isA(object, SECRET) ? withUnknowns : withUnknownCredentials;
    return { ...object.metadata, value: lazy(() => celValue(marked(asAdmitted(object, releasesFor(), crd)))) };
  });
  const missing = (which: string): Unknown =>
    new Unknown(`its parameters, and no ${kind}${which} is among the policies. Add it with --policy`);

  return (binding, objectNamespace) => {
    const reference = binding ? binding.spec.paramRef : {};
    if (!reference) return [null];
    const { name, selector = {}, namespace = objectNamespace } = reference;
    const values = all
      .filter((each) => (name ? each.name === name : matchesSelector(selector, each.labels)))
      // One that names no namespace is cluster-scoped, or goes wherever it is applied.
      .filter((each) => !each.namespace || each.namespace === namespace || !binding)
      .map(({ value }) => value());
    if (values.length > 0) return values;
    if (!binding) return [missing('')];
    const place = namespace && crd?.spec.scope !== 'Cluster' ? ` in namespace ${namespace}` : '';
    return missing(`${name ? ` named ${name}` : ` with the labels {${formatSelector(selector)}}`}${place}`);
  };
}
