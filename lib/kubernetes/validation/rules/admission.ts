// Admission webhooks and policies, and the APIs that a server aggregates.
import type * as k8s from '@kubernetes/client-node';
import { expressionFaults } from '../compiled-cel.ts';
import { type Relation, type RuleTable, rulesFor, type ValueRule, type WrittenValue } from '../type-rules.ts';
import {
  all,
  between,
  demandedIf,
  dnsSubdomain,
  matching,
  neededIf,
  oneOf,
  portNumber,
  qualifiedName,
} from '../value-rules.ts';
import { NEEDS_SPEC } from './workloads.ts';

const webhookUrl: ValueRule<string> = (url) =>
  !/^https:\/\/[^/?#@]+(\/[^?#]*)?[?#]?$/i.test(url) && 'must be an https URL without a user, query or fragment';

export const WEBHOOK_CLIENT = rulesFor<k8s.AdmissionregistrationV1WebhookClientConfig>({
  exactlyOne: ['url', 'service'],
  values: { url: webhookUrl },
});

export const WEBHOOK_SERVICE = rulesFor<k8s.AdmissionregistrationV1ServiceReference>({
  required: ['name', 'namespace'],
  values: {
    port: portNumber,
    path: (path) =>
      !/^\/?$/.test(path) &&
      (!path.startsWith('/') || path.slice(1).replace(/\/$/, '').split('/').some(dnsSubdomain)) &&
      'must start with "/" and hold only lower-case DNS names between its slashes',
  },
});

export const reviewVersions = (field: string, versions: string[] = []): Relation => [
  field,
  versions.length > 0 &&
    !versions.some((version) => version === 'v1' || version === 'v1beta1') &&
    'must hold v1 or v1beta1',
];

const webhook = rulesFor<k8s.V1MutatingWebhook>({
  required: ['name', 'clientConfig', 'sideEffects', 'admissionReviewVersions'],
  values: {
    name: all(
      dnsSubdomain,
      (name: string) => name.split('.').length < 3 && 'must have at least three parts, as check.example.com does',
    ),
    sideEffects: oneOf('None', 'NoneOnDryRun'),
    timeoutSeconds: between(1, 30),
    admissionReviewVersions: (version) =>
      !/^[a-z]([-a-z0-9]*[a-z0-9])?$/.test(version) && 'must be a version such as v1',
  },
  unique: { admissionReviewVersions: [], matchConditions: ['name'] },
  relations: ({ admissionReviewVersions, matchConditions }, { releases }) => [
    reviewVersions('admissionReviewVersions', admissionReviewVersions),
    ...expressionFaults({ matchConditions }, releases),
  ],
});

const configuration = rulesFor<k8s.V1MutatingWebhookConfiguration>({ unique: { webhooks: ['name'] } });

const rule = rulesFor<k8s.V1RuleWithOperations>({
  required: ['operations', 'apiGroups', 'apiVersions', 'resources'],
  values: {
    apiVersions: (version) => version === '' && 'must not be empty',
    resources: (name) => name === '' && 'must not be empty',
  },
  relations: (lists) =>
    (['operations', 'apiGroups', 'apiVersions'] as const).map((name) => [
      name,
      lists[name]?.includes('*') && lists[name].length > 1 && 'hold "*", which goes with nothing else',
    ]),
});

const needsResourceRules = (match?: WrittenValue<k8s.V1MatchResources>): Relation =>
  neededIf(match, 'matchConstraints.resourceRules', match?.resourceRules, 'a policy');

const mutatesNoDeletion = (field: string, match?: WrittenValue<k8s.V1MatchResources>): Relation[] =>
  (match?.resourceRules ?? []).map(({ operations }, index) => [
    `${field}.resourceRules[${index}].operations`,
    operations?.includes('DELETE') && 'hold DELETE, which leaves nothing to mutate',
  ]);

export const ADMISSION_RULES: RuleTable = {
  'admissionregistration.MutatingWebhookConfiguration': configuration,
  'admissionregistration.ValidatingWebhookConfiguration': configuration,
  'admissionregistration.MutatingWebhook': webhook,
  'admissionregistration.ValidatingWebhook': webhook,
  'admissionregistration.WebhookClientConfig': WEBHOOK_CLIENT,
  'admissionregistration.ServiceReference': WEBHOOK_SERVICE,
  'admissionregistration.RuleWithOperations': rule,
  'admissionregistration.NamedRuleWithOperations': rule,
  'admissionregistration.MatchCondition': rulesFor<k8s.V1MatchCondition>({
    required: ['name', 'expression'],
    values: { name: qualifiedName },
  }),
  'admissionregistration.ValidatingAdmissionPolicy': NEEDS_SPEC,
  'admissionregistration.ValidatingAdmissionPolicySpec': rulesFor<k8s.V1ValidatingAdmissionPolicySpec>({
    required: ['matchConstraints'],
    unique: { matchConditions: ['name'], auditAnnotations: ['key'] },
    relations(spec, { releases }) {
      const { matchConstraints, validations, auditAnnotations = [] } = spec;
      return [
        needsResourceRules(matchConstraints),
        neededIf(auditAnnotations.length === 0, 'validations', validations, 'a policy without auditAnnotations'),
        ...expressionFaults(spec, releases),
      ];
    },
  }),
  'admissionregistration.MutatingAdmissionPolicy': NEEDS_SPEC,
  'admissionregistration.MutatingAdmissionPolicySpec': rulesFor<k8s.V1beta1MutatingAdmissionPolicySpec>({
    required: ['matchConstraints', 'mutations', 'reinvocationPolicy'],
    unique: { matchConditions: ['name'] },
    relations(spec, { releases }) {
      const { matchConstraints } = spec;
      return [
        needsResourceRules(matchConstraints),
        ...mutatesNoDeletion('matchConstraints', matchConstraints),
        ...expressionFaults(spec, releases),
      ];
    },
  }),
  'admissionregistration.Mutation': rulesFor<k8s.V1beta1Mutation>({
    required: ['patchType'],
    atMostOne: ['applyConfiguration', 'jsonPatch'],
    relations: ({ patchType, applyConfiguration, jsonPatch }) => [
      neededIf(patchType === 'ApplyConfiguration', 'applyConfiguration', applyConfiguration, `the type ${patchType}`),
      neededIf(patchType === 'JSONPatch', 'jsonPatch', jsonPatch, `the type ${patchType}`),
    ],
  }),
  'admissionregistration.ApplyConfiguration': rulesFor<k8s.V1beta1ApplyConfiguration>({ required: ['expression'] }),
  'admissionregistration.JSONPatch': rulesFor<k8s.V1beta1JSONPatch>({ required: ['expression'] }),
  'admissionregistration.MutatingAdmissionPolicyBinding': NEEDS_SPEC,
  'admissionregistration.MutatingAdmissionPolicyBindingSpec': rulesFor<k8s.V1beta1MutatingAdmissionPolicyBindingSpec>({
    required: ['policyName'],
    values: { policyName: dnsSubdomain },
    relations: ({ matchResources }) => mutatesNoDeletion('matchResources', matchResources),
  }),
  'admissionregistration.Validation': rulesFor<k8s.V1Validation>({
    required: ['expression'],
    values: { reason: oneOf('Unauthorized', 'Forbidden', 'Invalid', 'RequestEntityTooLarge') },
  }),
  'admissionregistration.Variable': rulesFor<k8s.V1Variable>({
    required: ['name', 'expression'],
    values: { name: matching(/^[a-z_]\w*$/i, 'must be a name of CEL, of letters, digits and "_"') },
  }),
  'admissionregistration.AuditAnnotation': rulesFor<k8s.V1AuditAnnotation>({ required: ['key', 'valueExpression'] }),
  'admissionregistration.ParamKind': rulesFor<k8s.V1ParamKind>({ required: ['apiVersion', 'kind'] }),
  'admissionregistration.ValidatingAdmissionPolicyBinding': NEEDS_SPEC,
  'admissionregistration.ValidatingAdmissionPolicyBindingSpec': rulesFor<k8s.V1ValidatingAdmissionPolicyBindingSpec>({
    required: ['policyName', 'validationActions'],
    values: { policyName: dnsSubdomain },
    unique: { validationActions: [] },
    relations: ({ validationActions: actions = [] }) => [
      ['validationActions', actions.includes('Deny') && actions.includes('Warn') && 'hold both Deny and Warn'],
    ],
  }),
  'admissionregistration.ParamRef': rulesFor<k8s.V1ParamRef>({
    exactlyOne: ['name', 'selector'],
    required: ['parameterNotFoundAction'],
    values: { parameterNotFoundAction: oneOf('Allow', 'Deny') },
  }),
  'apiregistration.APIService': rulesFor<k8s.V1APIService>({
    required: ['spec'],
    relations({ metadata: { name } = {}, spec: { version, group = '' } = {} }) {
      return [
        demandedIf(
          version && name !== `${version}.${group}`,
          'metadata.name',
          name,
          `must be ${version}.${group}, from its version and group`,
        ),
      ];
    },
  }),
  'apiregistration.APIServiceSpec': rulesFor<k8s.V1APIServiceSpec>({
    required: ['version', 'groupPriorityMinimum', 'versionPriority'],
    values: { groupPriorityMinimum: between(1, 20000), versionPriority: between(1, 1000) },
  }),
  'apiregistration.ServiceReference': rulesFor<k8s.ApiregistrationV1ServiceReference>({
    required: ['name', 'namespace'],
    values: { port: portNumber },
  }),
};
