// A CustomResourceDefinition around its schemas, which ../structural-schema.ts judges.
import type * as k8s from '@kubernetes/client-node';
import { type RuleTable, rulesFor, type ValueRule } from '../type-rules.ts';
import {
  all,
  demandedIf,
  dnsSubdomain,
  each,
  forbiddenIf,
  letterFirstLabel,
  matching,
  neededIf,
  oneOf,
} from '../value-rules.ts';
import { reviewVersions, WEBHOOK_CLIENT, WEBHOOK_SERVICE } from './admission.ts';

const kindName: ValueRule<string> = (kind, at) =>
  letterFirstLabel(kind.toLowerCase(), at) && 'may hold only letters, digits and "-", and must start with a letter';

const APPROVAL = 'api-approved.kubernetes.io';

export const CRD_RULES: RuleTable = {
  'apiextensions.CustomResourceDefinition': rulesFor<k8s.V1CustomResourceDefinition>({
    required: ['spec'],
    relations({ metadata: { name, annotations } = {}, spec: { group, names } = {} }) {
      const expected = `${names?.plural}.${group}`;
      // A group or plural that is itself at fault is the one slip.
      const isComparable = group?.includes('.') && names?.plural && !dnsSubdomain(expected);
      const isProtected = /(^|\.)(k8s|kubernetes)\.io$/.test(group ?? '');
      return [
        demandedIf(
          isComparable && name !== expected,
          'metadata.name',
          name,
          `must be ${expected}, from its plural and group`,
        ),
        [
          'metadata.annotations',
          isProtected && !annotations?.[APPROVAL] && `lack ${APPROVAL}, which a group below k8s.io needs`,
        ],
      ];
    },
  }),
  'apiextensions.CustomResourceDefinitionSpec': rulesFor<k8s.V1CustomResourceDefinitionSpec>({
    required: ['group', 'names', 'scope', 'versions'],
    values: {
      group: all(dnsSubdomain, matching(/\./, 'must hold a dot, as example.com does')),
      scope: oneOf('Namespaced', 'Cluster'),
      preserveUnknownFields: () => 'must be false. Set x-kubernetes-preserve-unknown-fields in the schema instead',
    },
    unique: { versions: ['name'] },
    relations({ versions = [] }) {
      const stored = new Set(versions.filter(({ storage }) => storage).map(({ name }) => name)).size;
      return [
        ['versions', versions.length > 0 && stored !== 1 && `have ${stored} with storage: true, but need exactly one`],
      ];
    },
  }),
  'apiextensions.CustomResourceDefinitionNames': rulesFor<k8s.V1CustomResourceDefinitionNames>({
    required: ['plural', 'kind'],
    values: {
      ...each(letterFirstLabel, 'plural', 'singular', 'shortNames', 'categories'),
      ...each(kindName, 'kind', 'listKind'),
    },
    relations: ({ kind, listKind }) => [
      demandedIf(kind && kind === listKind, 'listKind', listKind, 'must differ from the kind'),
    ],
  }),
  'apiextensions.CustomResourceDefinitionVersion': rulesFor<k8s.V1CustomResourceDefinitionVersion>({
    required: ['name'],
    values: { name: letterFirstLabel },
    relations: ({ schema, deprecated, deprecationWarning }) => [
      neededIf(true, 'schema.openAPIV3Schema', schema?.openAPIV3Schema, 'each version'),
      forbiddenIf(!deprecated, 'deprecationWarning', deprecationWarning, 'a version that is not deprecated'),
    ],
  }),
  'apiextensions.CustomResourceColumnDefinition': rulesFor<k8s.V1CustomResourceColumnDefinition>({
    required: ['name', 'type', 'jsonPath'],
    values: {
      type: oneOf('integer', 'number', 'string', 'boolean', 'date'),
      format: oneOf('int32', 'int64', 'float', 'double', 'byte', 'date', 'date-time', 'password'),
      jsonPath: matching(/^\./, 'must start with "."'),
    },
  }),
  'apiextensions.CustomResourceSubresourceScale': rulesFor<k8s.V1CustomResourceSubresourceScale>({
    required: ['specReplicasPath', 'statusReplicasPath'],
    values: {
      specReplicasPath: matching(/^\.spec\./, 'must start with ".spec."'),
      statusReplicasPath: matching(/^\.status\./, 'must start with ".status."'),
      labelSelectorPath: matching(/^(\.(spec|status)\.|$)/, 'must start with ".spec." or ".status."'),
    },
  }),
  'apiextensions.CustomResourceConversion': rulesFor<k8s.V1CustomResourceConversion>({
    required: ['strategy'],
    values: { strategy: oneOf('None', 'Webhook') },
    relations: ({ strategy, webhook }) => [
      neededIf(strategy === 'Webhook', 'webhook.clientConfig', webhook?.clientConfig, 'the strategy Webhook'),
      neededIf(
        strategy === 'Webhook' && webhook,
        'webhook.conversionReviewVersions',
        webhook?.conversionReviewVersions,
        'the strategy Webhook',
      ),
      forbiddenIf(
        strategy === 'None',
        'webhook',
        webhook?.clientConfig ?? webhook?.conversionReviewVersions,
        'the strategy None',
      ),
      reviewVersions('webhook.conversionReviewVersions', webhook?.conversionReviewVersions),
    ],
  }),
  'apiextensions.ValidationRule': rulesFor<k8s.V1ValidationRule>({
    required: ['rule'],
    values: {
      message: (text) => /[\n\r]/.test(text.trim()) && 'must be one line',
      reason: oneOf('FieldValueRequired', 'FieldValueForbidden', 'FieldValueInvalid', 'FieldValueDuplicate'),
    },
    relations: ({ rule = '', message }) => [
      neededIf(/[\n\r]/.test(rule.trim()), 'message', message, 'a rule of several lines'),
    ],
  }),
  'apiextensions.WebhookClientConfig': WEBHOOK_CLIENT,
  'apiextensions.ServiceReference': WEBHOOK_SERVICE,
  'apiextensions.CustomResourceValidation': rulesFor<k8s.V1CustomResourceValidation>({ unjudged: ['openAPIV3Schema'] }),
};
