// Sorts what was read into policies, each with its bindings and parameters, and refuses what the API server would.
import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { faultsOf, plainWords } from '../../config/faults.ts';
import { CompiledPolicy, PolicyError } from '../../kubernetes/admission/compiled-policy.ts';
import {
  type PolicyBinding,
  BINDING_KIND,
  bindingSchema,
  isOfKind,
  isParameterOf,
  type Policy,
  POLICY_KIND,
  type PolicyInput,
  policySchema,
} from '../../kubernetes/admission/policy.ts';
import { CRD, NAMESPACE } from '../../kubernetes/api/kinds.ts';
import { describeObject, groupOf, isA, type KubeObject, nameOf } from '../../kubernetes/api/objects.ts';
import { UsageError } from '../../support/errors.ts';
import { fieldPath } from '../../support/field-path.ts';
import { plural, shortened, suggestion } from '../../support/text.ts';

export interface BoundPolicy {
  policy: Policy;
  compiled: CompiledPolicy;
  bindings: PolicyBinding[];
  /** The objects of its paramKind. */
  parameters: KubeObject[];
}

export interface PolicySet {
  policies: BoundPolicy[];
  /** All that the policies depend on, and nothing else that stood beside them. */
  objects: KubeObject[];
}

const withoutNulls = (object: KubeObject): unknown =>
  JSON.parse(JSON.stringify(object), (_, value: unknown) => value ?? undefined);

function parsed<Shape>(schema: z.ZodType<Shape>, { object, placeOf }: PolicyInput): Shape {
  const { data, error } = schema.safeParse(withoutNulls(object), { error: plainWords });
  if (data) return data;
  const faults = (error?.issues ?? [])
    .flatMap((issue) => faultsOf(issue, schema))
    .map(({ steps, message }) => `  ${placeOf(steps)}: ${fieldPath('', ...steps)} ${message}`);
  throw new UsageError([`${describeObject(object)} has ${plural(faults.length, 'fault')}:`, ...faults].join('\n'));
}

function compiled(policy: Policy, { placeOf }: PolicyInput): CompiledPolicy {
  try {
    return new CompiledPolicy(policy.spec);
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    const { steps, text, fault } = error;
    const before = text.slice(0, fault.offset).split('\n');
    const [line, column] = [before.length, (before.at(-1)?.length ?? 0) + 1];
    const start = Math.max(0, column - 60);
    throw new UsageError(
      [
        `${placeOf(steps)}: The policy ${nameOf(policy)} has a fault in ${fieldPath('', ...steps)}, at line ${line}, column ${column} of the expression: ${fault.message}`,
        `  ${shortened(text.split('\n')[line - 1]?.slice(start) ?? '', 100)}`,
        `  ${'^'.padStart(column - start)}`,
      ].join('\n'),
    );
  }
}

/** Each object once. Two that differ under one name are a fault, since a cluster can hold only one. */
function distinct(inputs: PolicyInput[]): PolicyInput[] {
  const named = new Map<string, PolicyInput>();
  for (const input of inputs) {
    const name = describeObject(input.object);
    const first = named.get(name) ?? input;
    if (!isDeepStrictEqual(first.object, input.object))
      throw new UsageError(`${name} stands at ${first.placeOf([])}, and otherwise at ${input.placeOf([])}. Keep one.`);
    named.set(name, first);
  }
  return [...named.values()];
}

export function policySetOf(inputs: PolicyInput[]): PolicySet {
  const where = (isWanted: (object: KubeObject) => boolean): PolicyInput[] =>
    distinct(inputs.filter(({ object }) => isWanted(object)));
  const policyInputs = where((object) => isOfKind(object, POLICY_KIND));
  const bindingInputs = where((object) => isOfKind(object, BINDING_KIND));
  const names = policyInputs.map(({ object }) => nameOf(object));
  const bindings = bindingInputs.map((input) => {
    const binding = parsed(bindingSchema, input);
    const { policyName } = binding.spec;
    if (names.includes(policyName)) return binding;
    throw new UsageError(
      `${input.placeOf(['spec', 'policyName'])}: The binding ${nameOf(binding)} names the policy ${policyName}, which is not among the policies.${suggestion(policyName, names)}`,
    );
  });
  const policies = policyInputs.map((input): BoundPolicy => {
    const policy = parsed(policySchema, input);
    return {
      policy,
      compiled: compiled(policy, input),
      bindings: bindings.filter(({ spec }) => spec.policyName === nameOf(policy)),
      parameters: where((object) => isParameterOf(policy, object)).map(({ object }) => object),
    };
  });

  const groups = new Set(
    policies.flatMap(({ policy: { spec } }) => [
      groupOf(spec.paramKind?.apiVersion ?? ''),
      ...spec.matchConstraints.resourceRules.flatMap(({ apiGroups }) => apiGroups),
    ]),
  );
  const isContext = (object: KubeObject): boolean =>
    isA(object, NAMESPACE) ||
    (isA(object, CRD) && (groups.has('*') || groups.has(object.spec.group))) ||
    policies.some(({ policy }) => isParameterOf(policy, object));
  return { policies, objects: [...policyInputs, ...bindingInputs, ...where(isContext)].map(({ object }) => object) };
}
