// Makes a check of each policy.
import { type Check, compliant, defineCheck, nonCompliant, type Result, unknown } from '../../check/check.ts';
import { POLICY_SUITE, PROFILES } from '../../config/profiles.ts';
import { type Denial, oneLine } from '../../kubernetes/admission/compiled-policy.ts';
import { matchedVersion, matches, NAME_LABEL, namesType } from '../../kubernetes/admission/matching.ts';
import { NAMESPACE } from '../../kubernetes/api/kinds.ts';
import { type KubeObject, nameOf } from '../../kubernetes/api/objects.ts';
import { TOO_COSTLY } from '../../kubernetes/cel/expression.ts';
import { Unknown } from '../../kubernetes/cel/unknown.ts';
import { requirementsOf } from '../../kubernetes/labels/selectors.ts';
import { WORKLOAD_TIERS } from '../../kubernetes/pods/pod-templates.ts';
import type { Need } from '../../snapshot/needs.ts';
import { unique } from '../../support/collections.ts';
import { fieldPath } from '../../support/field-path.ts';
import { needsOfRules } from '../../views/admission/needs.ts';
import { type AdmissionRequest, requestsByKind } from '../../views/admission/requests.ts';
import { defineView } from '../../views/view.ts';
import { allWorkloads } from '../../views/workloads/workloads.ts';
import { fieldsAtFault } from './fields-at-fault.ts';
import { type ParametersFor, parametersOf } from './parameters.ts';
import type { BoundPolicy, PolicySet } from './policy-set.ts';
import { sentence, textsOf } from './texts.ts';

/** After so many objects have hit the cost limit, the policy is not tried on the rest. */
const MOST_OVERRUNS = 3;

interface Judgement {
  applies: boolean;
  /** By expression and message, with the bindings that led to each. */
  denials: Map<string, Denial & { bindings: string[]; paths: string[] }>;
  unknown?: Unknown;
  ignored?: string;
}

function judge(
  { policy, compiled, bindings }: BoundPolicy,
  request: AdmissionRequest,
  parametersFor: ParametersFor,
): Judgement {
  const judgement: Judgement = { applies: false, denials: new Map() };
  const constraints = policy.spec.matchConstraints;
  const version = matchedVersion(constraints.resourceRules, constraints, request);
  const byPolicy = version !== undefined && matches(constraints, request);
  if (!byPolicy) return judgement;

  for (const binding of bindings.length > 0 ? bindings : [undefined]) {
    const byBinding = matches(binding?.spec.matchResources ?? {}, request);
    if (!byBinding) continue;
    const parameters = parametersFor(binding, request.subject.metadata.namespace);
    for (const params of parameters instanceof Unknown ? [parameters] : parameters) {
      const decision = compiled.decide(request.inputsAs(version), params);
      if (!decision) continue;
      judgement.applies = true;
      judgement.ignored ??= decision.ignored;
      judgement.unknown ??= parameters instanceof Unknown ? parameters : decision.unknown;
      // Where it may not apply, an object that it admits is admitted either way.
      const doubt = [byPolicy, byBinding, decision.doubt, parameters].find((match) => match instanceof Unknown);
      if (doubt && decision.denials.length > 0) judgement.unknown ??= doubt;
      for (const denial of doubt ? [] : decision.denials) {
        const key = `${denial.expression}\0${denial.message}`;
        const earlier = judgement.denials.get(key)?.bindings ?? [];
        const paths = fieldsAtFault(
          denial,
          request.subject,
          (list, index) => compiled.decide(request.inputsWithOnly(version, list, index), params)?.denials ?? [],
        );
        judgement.denials.set(key, {
          ...denial,
          paths,
          bindings: binding ? unique([...earlier, nameOf(binding)]) : [],
        });
      }
    }
  }
  return judgement;
}

function* resultsOf(subject: KubeObject, judgement: Judgement): Generator<Result> {
  const { applies, denials, ignored } = judgement;
  for (const { message, expression, steps, bindings, paths } of denials.values()) {
    const place = { subject, path: fieldPath('', ...steps) || undefined, key: oneLine(expression) };
    yield { ...nonCompliant(place, sentence(message), bindings.length > 0 ? { bindings } : undefined), paths };
  }
  if (judgement.unknown) yield unknown(subject, `The policy's verdict depends on ${judgement.unknown.what}.`);
  else if (applies && denials.size === 0)
    yield compliant(subject, `The policy admits it${ignored ? `, because it ignores an error: ${ignored}` : ''}.`);
}

function needsOf({ policy, compiled, bindings }: BoundPolicy, given: KubeObject[]): Need[] {
  const constraints = policy.spec.matchConstraints;
  const selectsNamespaces = [constraints, ...bindings.map(({ spec }) => spec.matchResources)].some((match) =>
    requirementsOf(match?.namespaceSelector ?? {}).some(({ key }) => key !== NAME_LABEL),
  );
  const readsNamespaces = selectsNamespaces || compiled.uses.has('namespaceObject');
  return [
    ...needsOfRules(constraints.resourceRules, given),
    ...(readsNamespaces ? [{ type: NAMESPACE, role: 'optional' } as const] : []),
  ];
}

export function policyChecks({ policies, objects }: PolicySet): Check[] {
  const kinds = requestsByKind(objects);
  return policies.map((bound) => {
    const { policy, bindings } = bound;
    const isNamed = (type: Parameters<typeof namesType>[1]): boolean =>
      policy.spec.matchConstraints.resourceRules.some((rule) => namesType(rule, type));
    const advisory = bindings.length > 0 && !bindings.some(({ spec }) => spec.validationActions.includes('Deny'));
    const parametersFor = parametersOf(bound, objects);
    const requests = defineView({
      needs: needsOf(bound, objects),
      uses: { kinds },
      compute: ({ kinds }) => kinds.filter(({ type }) => isNamed(type)).flatMap((kind) => kind.requests()),
    });
    return defineCheck({
      id: `${POLICY_SUITE}-${nameOf(policy)}`,
      suite: POLICY_SUITE,
      ...textsOf(policy),
      tags: [],
      mandatoryIn: advisory ? [] : [...PROFILES.keys()],
      advisory,
      alsoJudges: WORKLOAD_TIERS.flat().some(isNamed) ? [allWorkloads] : [],
      inputs: { requests },
      *run({ requests }) {
        let overruns = 0;
        for (const request of requests) {
          const judgement: Judgement =
            overruns < MOST_OVERRUNS
              ? judge(bound, request, parametersFor)
              : { applies: true, denials: new Map(), unknown: TOO_COSTLY };
          if (judgement.unknown === TOO_COSTLY) overruns += 1;
          yield* resultsOf(request.subject, judgement);
        }
      },
    });
  });
}
