// Requests and limits, and the quotas and ranges that bound them.
import type * as k8s from '@kubernetes/client-node';
import { fieldPath } from '../../../support/field-path.ts';
import { ONE, parseQuantity } from '../../api/quantity.ts';
import { mustBeOneOf, shown } from '../faults.ts';
import { type Relation, type RuleTable, rulesFor, type ValueRule } from '../type-rules.ts';
import {
  all,
  demandedIf,
  each,
  exceeds,
  forbiddenIf,
  neededIf,
  notNegativeQuantity,
  oneOf,
  qualifiedName,
  unknownName,
} from '../value-rules.ts';
import { podAround } from './pods.ts';

type Amounts = Record<string, string>;

const COMPUTE = ['cpu', 'memory', 'ephemeral-storage'];
const COUNTED = [
  'pods',
  'services',
  'services.nodeports',
  'services.loadbalancers',
  'replicationcontrollers',
  'resourcequotas',
  'secrets',
  'configmaps',
  'persistentvolumeclaims',
];
const QUOTAS = [
  ...COMPUTE,
  ...COMPUTE.flatMap((name) => [`requests.${name}`, `limits.${name}`]),
  'requests.storage',
  ...COUNTED,
];

const isHugePages = (name: string): boolean => name.startsWith('hugepages-');
const isExtended = (name: string): boolean => name.includes('/') && !name.includes('kubernetes.io/');

/** A name without a domain must be one of Kubernetes' own. */
const resourceName = (standard: string[], hugePages: RegExp): ValueRule<string> =>
  all(
    qualifiedName,
    (name) =>
      !name.includes('/') &&
      !standard.includes(name) &&
      !hugePages.test(name) &&
      mustBeOneOf(name, [...standard, 'a name with a domain']),
  );

export const containerResource = resourceName(COMPUTE, /^hugepages-/);

const wholeAmounts = (field: string, amounts: Amounts, isCounted: (name: string) => boolean): Relation[] =>
  Object.entries(amounts).map(([name, amount]) =>
    demandedIf(
      isCounted(name) && (parseQuantity(amount) ?? 0n) % ONE !== 0n,
      fieldPath(field, name),
      amount,
      'must be a whole number',
    ),
  );

function requestFault(name: string, request: string, limit: string | undefined): string | false {
  if (!isExtended(name) && !isHugePages(name))
    return (
      !exceeds('0', limit) &&
      exceeds(request, limit) &&
      `is requested as ${shown(request)}, which is above its limit of ${shown(limit)}`
    );
  if (limit === undefined) return 'is requested without a limit, but cannot be overcommitted. Set the same limit';
  return (
    (exceeds(request, limit) || exceeds(limit, request)) &&
    `is requested as ${shown(request)}, but must equal its limit of ${shown(limit)}`
  );
}

interface LimitRangeItem extends Partial<
  Record<'min' | 'max' | 'default' | 'defaultRequest' | 'maxLimitRequestRatio', Amounts>
> {
  type?: string;
}

const ASCENDING = ['min', 'defaultRequest', 'default', 'max'] as const;
const LIMIT_FIELDS = [...ASCENDING, 'maxLimitRequestRatio'] as const;

const limitedResource: ValueRule<string> = (name, at) =>
  (at.value.type === 'Pod' || at.value.type === 'Container'
    ? containerResource
    : resourceName([...QUOTAS, 'storage'], /^(requests\.)?hugepages-/))(name, at);

function limitRelations(item: LimitRangeItem): Relation[] {
  const order = ASCENDING.flatMap((lower, index) =>
    Object.entries(item[lower] ?? {}).flatMap(([name, amount]) =>
      ASCENDING.slice(index + 1).map((upper) =>
        demandedIf(
          exceeds(amount, item[upper]?.[name]),
          fieldPath(lower, name),
          amount,
          `must not be above the ${upper} of ${shown(item[upper]?.[name])}`,
        ),
      ),
    ),
  );
  const hasEntries = (amounts?: Amounts): true | undefined => Object.keys(amounts ?? {}).length > 0 || undefined;
  return [
    forbiddenIf(item.type === 'Pod', 'default', hasEntries(item.default), 'the type Pod'),
    forbiddenIf(item.type === 'Pod', 'defaultRequest', hasEntries(item.defaultRequest), 'the type Pod'),
    neededIf(item.type === 'PersistentVolumeClaim', 'max', item.max ?? item.min, 'a range for claims without min'),
    ...order,
    ...Object.entries(item.maxLimitRequestRatio ?? {}).map(([name, ratio]) =>
      demandedIf(exceeds('1', ratio), fieldPath('maxLimitRequestRatio', name), ratio, 'must be at least 1'),
    ),
  ];
}

const OPPOSED_SCOPES = [
  ['BestEffort', 'NotBestEffort'],
  ['Terminating', 'NotTerminating'],
];

/** Whether a quota with this scope may limit the resource. */
function fitsScope(name: string, scope: string): boolean {
  if (!QUOTAS.includes(name) || name === 'pods' || !/BestEffort|Terminating|PriorityClass|CrossNamespace/.test(scope))
    return true;
  return scope !== 'BestEffort' && /(cpu|memory)$/.test(name);
}

export const RESOURCE_RULES: RuleTable = {
  'core.ResourceRequirements': rulesFor<k8s.V1ResourceRequirements>({
    keys: each(containerResource, 'requests', 'limits'),
    values: each(notNegativeQuantity, 'requests', 'limits'),
    unique: { claims: ['name', 'request'] },
    relations({ requests = {}, limits = {} }) {
      const names = Object.keys({ ...requests, ...limits });
      return [
        ...wholeAmounts('limits', limits, isExtended),
        ...Object.entries(requests).map(([name, request]): Relation => [
          fieldPath('requests', name),
          requestFault(name, request, limits[name]),
        ]),
        [
          '',
          names.some(isHugePages) &&
            !names.some((name) => name === 'cpu' || name === 'memory') &&
            'ask for huge pages, and so need cpu or memory too',
        ],
      ];
    },
  }),
  'core.ResourceClaim': rulesFor<k8s.CoreV1ResourceClaim>({
    required: ['name'],
    values: {
      name: (name, at) =>
        unknownName(name, podAround(at).resourceClaims?.map((claim) => claim.name) ?? [], 'resource claim'),
    },
  }),
  'node.Overhead': rulesFor<k8s.V1Overhead>({
    keys: { podFixed: containerResource },
    values: { podFixed: notNegativeQuantity },
  }),
  'core.ResourceQuotaSpec': rulesFor<k8s.V1ResourceQuotaSpec>({
    keys: { hard: resourceName(QUOTAS, /^(requests\.)?hugepages-/) },
    values: { hard: notNegativeQuantity },
    relations({ hard = {}, scopes = [], scopeSelector }) {
      const selected = [...scopes, ...(scopeSelector?.matchExpressions ?? []).map(({ scopeName = '' }) => scopeName)];
      const clash = OPPOSED_SCOPES.find((pair) => pair.every((scope) => scopes.includes(scope)));
      return [
        ...wholeAmounts(
          'hard',
          hard,
          (name) => COUNTED.includes(name) || (isExtended(name) && !name.startsWith('requests.')),
        ),
        ['scopes', clash && `hold both ${clash.join(' and ')}`],
        ...selected.flatMap((scope) =>
          Object.keys(hard).map((name) =>
            forbiddenIf(!fitsScope(name, scope), fieldPath('hard', name), true, `the scope ${scope}`),
          ),
        ),
      ];
    },
  }),
  'core.ScopedResourceSelectorRequirement': rulesFor<k8s.V1ScopedResourceSelectorRequirement>({
    required: ['scopeName', 'operator'],
    relations: ({ scopeName = '', operator = '', values }) => [
      demandedIf(
        /^((Not)?(BestEffort|Terminating)|CrossNamespacePodAffinity)$/.test(scopeName) && operator !== 'Exists',
        'operator',
        operator,
        `must be Exists for the scope ${scopeName}`,
      ),
      neededIf(/^(Not)?In$/.test(operator), 'values', values, `the operator ${operator}`),
      forbiddenIf(/^(Exists|DoesNotExist)$/.test(operator), 'values', values, `the operator ${operator}`),
    ],
  }),
  'core.LimitRangeSpec': rulesFor<k8s.V1LimitRangeSpec>({ unique: { limits: ['type'] } }),
  'core.LimitRangeItem': rulesFor<LimitRangeItem>({
    required: ['type'],
    values: {
      type: (type, at) =>
        (type.includes('/') ? qualifiedName : oneOf('Pod', 'Container', 'PersistentVolumeClaim'))(type, at),
    },
    keys: each(limitedResource, ...LIMIT_FIELDS),
    relations: limitRelations,
  }),
};
