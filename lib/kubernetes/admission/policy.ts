// ValidatingAdmissionPolicies and their bindings. The schemas are strict, since a misspelt key would weaken a rule.
import * as z from 'zod';
import { groupOf, type KubeObject, typeKeyOf } from '../api/objects.ts';

export const ADMISSION_GROUP = 'admissionregistration.k8s.io';
export const POLICY_KIND = 'ValidatingAdmissionPolicy';
export const BINDING_KIND = 'ValidatingAdmissionPolicyBinding';

const text = z.string().regex(/\S/, 'must not be empty');
const some = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).min(1, 'must not be empty');
const labels = z.record(z.string(), z.string());

const selector = z.strictObject({
  matchLabels: labels.optional(),
  matchExpressions: z
    .array(
      z
        .strictObject({
          key: text,
          operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
          values: z.array(z.string()).optional(),
        })
        .refine(({ operator, values }) => operator.endsWith('In') === Boolean(values?.length), {
          error: 'needs values with In and NotIn, and none with Exists and DoesNotExist',
        }),
    )
    .optional(),
});

const resourceRule = z.strictObject({
  apiGroups: some(z.string()),
  apiVersions: some(text),
  operations: some(z.enum(['*', 'CREATE', 'UPDATE', 'DELETE', 'CONNECT'])),
  resources: some(text),
  resourceNames: z.array(z.string()).optional(),
  scope: z.enum(['*', 'Cluster', 'Namespaced']).optional(),
});

const matchResources = z.strictObject({
  resourceRules: z.array(resourceRule).optional(),
  excludeResourceRules: z.array(resourceRule).optional(),
  namespaceSelector: selector.optional(),
  objectSelector: selector.optional(),
  matchPolicy: z.enum(['Exact', 'Equivalent']).optional(),
});

const namedExpressions = z.array(z.strictObject({ name: text, expression: text })).default([]);

const withSpec = <Spec extends z.ZodType>(spec: Spec): z.ZodType<Omit<KubeObject, 'spec'> & { spec: z.output<Spec> }> =>
  z.strictObject({
    apiVersion: z.string(),
    kind: z.string(),
    metadata: z.looseObject({
      name: z.string().regex(/^[a-z\d][a-z\d.-]*$/, 'must be a lower-case DNS name'),
      annotations: labels.optional(),
    }),
    spec,
    status: z.unknown().optional(),
  }) as never;

export const policySchema = withSpec(
  z
    .strictObject({
      paramKind: z.strictObject({ apiVersion: text, kind: text }).optional(),
      matchConstraints: matchResources.extend({ resourceRules: some(resourceRule) }),
      matchConditions: namedExpressions,
      variables: namedExpressions,
      validations: z
        .array(
          z.strictObject({
            expression: text,
            message: z.string().optional(),
            messageExpression: z.string().optional(),
            reason: z.string().optional(),
          }),
        )
        .default([]),
      auditAnnotations: z.array(z.strictObject({ key: text, valueExpression: text })).default([]),
      failurePolicy: z.enum(['Fail', 'Ignore']).default('Fail'),
    })
    .refine((spec) => spec.validations.length + spec.auditAnnotations.length > 0, 'needs validations'),
);

export const bindingSchema = withSpec(
  z.strictObject({
    policyName: text,
    paramRef: z
      .strictObject({
        name: z.string().optional(),
        namespace: z.string().optional(),
        selector: selector.optional(),
        parameterNotFoundAction: z.enum(['Allow', 'Deny']).optional(),
      })
      .refine(({ name, selector }) => Boolean(name) !== Boolean(selector), 'needs either a name or a selector')
      .optional(),
    matchResources: matchResources.optional(),
    validationActions: some(z.enum(['Deny', 'Warn', 'Audit'])),
  }),
);

export type Policy = z.output<typeof policySchema>;
export type PolicyBinding = z.output<typeof bindingSchema>;
export type MatchResources = z.output<typeof matchResources>;
export type ResourceRule = z.output<typeof resourceRule>;

export const isOfKind = (object: KubeObject, kind: string): boolean =>
  object.kind === kind && groupOf(object.apiVersion) === ADMISSION_GROUP;

/** An object that stands among the policies, with where it was read for the sake of messages. */
export interface PolicyInput {
  object: KubeObject;
  /** Such as "policies.yaml:12", for one of its fields. */
  placeOf(steps: readonly (string | number)[]): string;
}

export const isParameterOf = ({ spec: { paramKind } }: Policy, object: KubeObject): boolean =>
  paramKind !== undefined && typeKeyOf(paramKind) === typeKeyOf(object);
