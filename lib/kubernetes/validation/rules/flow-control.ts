// FlowSchemas and priority levels.
import type * as k8s from '@kubernetes/client-node';
import { type RuleTable, rulesFor, type ValueRule } from '../type-rules.ts';
import { between, dnsLabel, dnsSubdomain, each, neededIf, notNegative, oneOf, union } from '../value-rules.ts';
import { NEEDS_SPEC } from './workloads.ts';

const orAny =
  (rule: ValueRule<string>): ValueRule<string> =>
  (text, at) =>
    text !== '*' && rule(text, at);

const verb = oneOf('*', 'get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'deletecollection', 'proxy');

export const FLOW_CONTROL_RULES: RuleTable = {
  'flowcontrol.FlowSchema': NEEDS_SPEC,
  'flowcontrol.FlowSchemaSpec': rulesFor<k8s.V1FlowSchemaSpec>({
    required: ['priorityLevelConfiguration'],
    values: { matchingPrecedence: between(1, 10000) },
  }),
  'flowcontrol.PriorityLevelConfigurationReference': rulesFor<k8s.V1PriorityLevelConfigurationReference>({
    required: ['name'],
    values: { name: dnsSubdomain },
  }),
  'flowcontrol.FlowDistinguisherMethod': rulesFor<k8s.V1FlowDistinguisherMethod>({
    required: ['type'],
    values: { type: oneOf('ByUser', 'ByNamespace') },
  }),
  'flowcontrol.PolicyRulesWithSubjects': rulesFor<k8s.V1PolicyRulesWithSubjects>({
    required: ['subjects'],
    relations: ({ resourceRules, nonResourceRules }) => [
      neededIf(!nonResourceRules?.length, 'resourceRules', resourceRules, 'a rule without nonResourceRules'),
    ],
  }),
  'flowcontrol.Subject': union('kind', { ServiceAccount: 'serviceAccount', User: 'user', Group: 'group' }),
  'flowcontrol.ServiceAccountSubject': rulesFor<k8s.V1ServiceAccountSubject>({
    required: ['name', 'namespace'],
    values: { name: orAny(dnsSubdomain), namespace: dnsLabel },
  }),
  'flowcontrol.ResourcePolicyRule': rulesFor<k8s.V1ResourcePolicyRule>({
    required: ['verbs', 'apiGroups', 'resources'],
    values: { verbs: verb, namespaces: orAny(dnsLabel) },
    relations: ({ clusterScope, namespaces }) => [
      neededIf(!clusterScope, 'namespaces', namespaces, 'a rule without clusterScope'),
    ],
  }),
  'flowcontrol.NonResourcePolicyRule': rulesFor<k8s.V1NonResourcePolicyRule>({
    required: ['verbs', 'nonResourceURLs'],
    values: { verbs: verb },
  }),
  'flowcontrol.PriorityLevelConfiguration': NEEDS_SPEC,
  'flowcontrol.PriorityLevelConfigurationSpec': rulesFor<k8s.V1PriorityLevelConfigurationSpec>({
    required: ['type'],
    values: { type: oneOf('Limited', 'Exempt') },
    relations: ({ type, limited }) => [neededIf(type === 'Limited', 'limited', limited, 'the type Limited')],
  }),
  'flowcontrol.LimitedPriorityLevelConfiguration': rulesFor<k8s.V1LimitedPriorityLevelConfiguration>({
    required: ['limitResponse'],
    values: {
      ...each(notNegative, 'nominalConcurrencyShares', 'borrowingLimitPercent'),
      lendablePercent: between(0, 100),
    },
  }),
  'flowcontrol.LimitResponse': rulesFor<k8s.V1LimitResponse>({
    required: ['type'],
    values: { type: oneOf('Queue', 'Reject') },
  }),
};
