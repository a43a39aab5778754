// What the API server refuses in a pod's tolerations, node selector and node affinity.
import type { V1NodeSelectorTerm, V1PodSpec, V1Toleration } from '@kubernetes/client-node';
import { fieldPath } from '../../support/field-path.ts';
import { listed, plural, quoted } from '../../support/text.ts';
import type { Releases } from '../api/releases.ts';
import { dnsSubdomainFault, labelKeyFault, labelValueFault } from '../labels/label-syntax.ts';
import type { Requirement } from '../labels/selectors.ts';
import { REQUIRED_AFFINITY } from './scheduling.ts';
import { TAINT_EFFECTS } from './toleration-text.ts';

export interface FieldFault {
  /** Below the pod spec. */
  path: string;
  /** The label or taint key that it concerns. */
  key?: string;
  reason: string;
}

type PlacementSpec = Pick<V1PodSpec, 'tolerations' | 'nodeSelector' | 'affinity'>;

/** By field below `base`: why it is refused, or anything falsy. */
const faultsAt = (
  base: string,
  key: string | undefined,
  reasons: [string, string | false | undefined][],
): FieldFault[] => reasons.flatMap(([field, reason]) => (reason ? { path: base + field, key, reason } : []));

function syntax(what: string, text: string, faultOf: (text: string) => string | undefined): string | undefined {
  const fault = faultOf(text);
  return fault && `The ${what} ${quoted(text)} ${fault}.`;
}

const oneOf = (what: string, text: string, allowed: string[]): string | false =>
  !allowed.includes(text) && `The ${what} is ${quoted(text)}, but must be ${listed(allowed, 'or')}.`;

function faultsOfToleration(toleration: V1Toleration, index: number, { last }: Releases): FieldFault[] {
  const { key, value = '', effect, tolerationSeconds: seconds } = toleration;
  const operator = toleration.operator || 'Equal';
  const comparisons = last >= 35 ? ['Gt', 'Lt'] : [];
  const hasSeconds = seconds !== undefined;
  return faultsAt(`tolerations[${index}]`, key, [
    ['.key', key && syntax('key', key, labelKeyFault)],
    ['.operator', oneOf('operator', operator, ['Equal', 'Exists', ...comparisons])],
    [
      '.operator',
      !key &&
        ['Equal', ...comparisons].includes(operator) &&
        `The toleration has no key, so its operator must be Exists, not ${operator}.`,
    ],
    ['.value', operator === 'Equal' && syntax('value', value, labelValueFault)],
    ['.value', operator === 'Exists' && value && `The value is ${quoted(value)}, but the operator Exists takes none.`],
    [
      '.value',
      comparisons.includes(operator) &&
        !/^(0|-?[1-9]\d{0,18})$/.test(value) &&
        `The value is ${quoted(value)}, but the operator ${operator} takes a whole number.`,
    ],
    ['.effect', effect && oneOf('effect', effect, TAINT_EFFECTS)],
    [
      '.tolerationSeconds',
      hasSeconds &&
        effect !== 'NoExecute' &&
        `tolerationSeconds needs the effect NoExecute, but the effect is ${effect || 'not set'}.`,
    ],
    [
      '.tolerationSeconds',
      hasSeconds && !Number.isInteger(seconds) && `tolerationSeconds is ${seconds}, but must be a whole number.`,
    ],
  ]);
}

export const tolerationFaults = ({ tolerations = [] }: PlacementSpec, releases: Releases): FieldFault[] =>
  tolerations.flatMap((toleration, index) => faultsOfToleration(toleration, index, releases));

type Arity = 'no value' | 'one value' | 'at least one value';

const LABEL_OPERATORS = new Map<string, Arity>([
  ['In', 'at least one value'],
  ['NotIn', 'at least one value'],
  ['Exists', 'no value'],
  ['DoesNotExist', 'no value'],
  ['Gt', 'one value'],
  ['Lt', 'one value'],
]);
const FIELD_OPERATORS = new Map<string, Arity>([
  ['In', 'one value'],
  ['NotIn', 'one value'],
]);

interface RequirementRules {
  operators: Map<string, Arity>;
  keyFault(key: string): string | undefined;
  valueFault(value: string): string | undefined;
}

const ON_LABELS: RequirementRules = {
  operators: LABEL_OPERATORS,
  keyFault: labelKeyFault,
  valueFault: labelValueFault,
};
const ON_FIELDS: RequirementRules = {
  operators: FIELD_OPERATORS,
  keyFault: (key) => (key === 'metadata.name' ? undefined : 'must be metadata.name'),
  valueFault: dnsSubdomainFault,
};

function faultsOfRequirement(
  { key, operator, values = [] }: Requirement,
  path: string,
  rules: RequirementRules,
): FieldFault[] {
  const arity = rules.operators.get(operator);
  const { length } = values;
  const fits = { 'no value': length === 0, 'one value': length === 1, 'at least one value': length > 0 };
  return faultsAt(path, key, [
    ['.key', syntax('key', key, rules.keyFault)],
    ['.operator', oneOf('operator', operator, [...rules.operators.keys()])],
    [
      '.values',
      arity && !fits[arity] && `The operator ${operator} has ${plural(length, 'value')}, but takes ${arity}.`,
    ],
    ...values.map((value, index): [string, string | undefined] => [
      `.values[${index}]`,
      syntax('value', value, rules.valueFault),
    ]),
  ]);
}

const faultsOfTerm = (
  { matchExpressions = [], matchFields = [] }: V1NodeSelectorTerm,
  path: string,
  onLabels: RequirementRules,
): FieldFault[] => [
  ...matchExpressions.flatMap((each, index) =>
    faultsOfRequirement(each, `${path}.matchExpressions[${index}]`, onLabels),
  ),
  ...matchFields.flatMap((each, index) => faultsOfRequirement(each, `${path}.matchFields[${index}]`, ON_FIELDS)),
];

export function selectorFaults({ nodeSelector = {}, affinity }: PlacementSpec): FieldFault[] {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const preferences = affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const termsPath = `${REQUIRED_AFFINITY}.nodeSelectorTerms`;
  return [
    ...Object.entries(nodeSelector).flatMap(([key, value]) =>
      faultsAt(fieldPath('nodeSelector', key), key, [
        ['', syntax('key', key, labelKeyFault)],
        ['', syntax('value', value, labelValueFault)],
      ]),
    ),
    ...faultsAt(termsPath, undefined, [
      ['', terms?.length === 0 && 'The required node affinity has no term, but needs at least one.'],
    ]),
    ...(terms ?? []).flatMap((term, index) => faultsOfTerm(term, `${termsPath}[${index}]`, ON_LABELS)),
    ...preferences.flatMap(({ weight, preference }, index) => {
      const path = `affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[${index}]`;
      const isInRange = Number.isInteger(weight) && weight >= 1 && weight <= 100;
      return [
        ...faultsAt(path, undefined, [
          ['.weight', !isInRange && `The weight is ${weight}, but must be a whole number from 1 to 100.`],
        ]),
        // The API server does not look at the values of a preference.
        ...faultsOfTerm(preference, `${path}.preference`, { ...ON_LABELS, valueFault: () => undefined }),
      ];
    }),
  ];
}
