// Finds the label, annotation, finalizer and taint keys in an object of any kind, by the names of the fields that hold them.
import { hasFields, isRecord, remembered } from '../../support/collections.ts';
import { fieldPath, type PathStep } from '../../support/field-path.ts';
import { keysInText, promisesKeys } from './keys-in-text.ts';

export type KeyRole =
  | 'label'
  | 'annotation'
  | 'finalizer'
  | 'selector'
  | 'node selector'
  | 'topology'
  | 'toleration'
  | 'taint'
  | 'downward-API'
  | 'flag'
  | 'variable'
  | 'annotation value'
  | 'ConfigMap entry';

export interface Key {
  key: string;
  role: KeyRole;
  /** The field has Kubernetes' own name and form. Others, such as an alert's `labels`, may follow other rules. */
  isStandard: boolean;
  /** The map in which it is a key. */
  map?: Record<string, unknown>;
  /** The expression, toleration or taint whose `key` it is. */
  term?: Record<string, unknown>;
}

export interface KeyUse extends Key {
  path: string;
}

export type KeyTest = (key: Key) => boolean;

type Offer = (key: Key, ...below: PathStep[]) => void;
/** `steps` lead to the field, and end with its name. */
type Reader = (value: unknown, steps: PathStep[], offer: Offer) => void;

const itemsOf = (value: unknown): [item: unknown, ...index: PathStep[]][] =>
  Array.isArray(value) ? value.map((item, index) => [item, index]) : [[value]];

const selectorRole = (steps: PathStep[]): KeyRole =>
  steps.some((step) => /node(Selector|Affinity)|allowedTopologies/i.test(String(step))) ? 'node selector' : 'selector';

/** A key, or a list of them. */
const bareKeys =
  (role: KeyRole): Reader =>
  (value, _, offer) => {
    for (const [key, ...index] of itemsOf(value))
      if (typeof key === 'string') offer({ key, role, isStandard: true }, ...index);
  };

/** A list of terms with a `key`. Custom kinds also write them as text: "a=b,!c" or "a=b:NoSchedule". */
function offerTerms(value: unknown, role: KeyRole, isStandard: boolean, offer: Offer): void {
  for (const [term, ...index] of itemsOf(value)) {
    if (typeof term === 'string')
      for (const key of new Set(term.split(/[\s,=!<>()'"]+|:(?=[A-Z])/)))
        offer({ key, role, isStandard: false }, ...index);
    else if (index.length > 0 && isRecord(term) && typeof term.key === 'string')
      offer({ key: term.key, role, isStandard, term }, ...index, 'key');
  }
}

const metadataMap =
  (role: KeyRole): Reader =>
  (map, steps, offer) => {
    if (!isRecord(map)) return offerTerms(map, role, false, offer);
    const isStandard = /(metadata\.(labels|annotations)|deployments\.\d+\.label)$/i.test(steps.join('.'));
    for (const key of Object.keys(map)) offer({ key, role, isStandard, map }, key);
  };

const selector: Reader = (map, steps, offer) => {
  const role = selectorRole(steps);
  const name = String(steps.at(-1));
  if (!isRecord(map)) return offerTerms(map, role, name.endsWith('Expressions'), offer);
  const isOwnSelector = steps.join('.') === 'spec.selector';
  for (const [key, value] of Object.entries(map)) {
    const isStandard =
      name === 'matchLabels' || name === 'nodeSelector' || (isOwnSelector && typeof value === 'string');
    if (!hasFields(value)) offer({ key, role, isStandard, map }, key);
  }
};

const downwardApi: Reader = (value, _, offer) => {
  const key = typeof value === 'string' && /^metadata\.(?:labels|annotations)\['(.*)'\]$/.exec(value)?.[1];
  if (key) offer({ key, role: 'downward-API', isStandard: true });
};

// The first that fits. Custom kinds extend the names at the front: podLabels, startupTaints, serviceMonitorSelector.
const READERS: [RegExp, Reader][] = [
  [/^(mis)?matchLabelKeys$/, bareKeys('selector')],
  [/^match(Labels|(Label)?Expressions)$|^requirements$|selectors?$/i, selector],
  [/label(Key)?s?$/i, metadataMap('label')],
  [/annotation(Key)?s?$/i, metadataMap('annotation')],
  [/finalizers?$/i, bareKeys('finalizer')],
  [/topologyKeys?$/i, bareKeys('topology')],
  [/tolerations$/i, (value, _, offer) => offerTerms(value, 'toleration', true, offer)],
  [/taints?$/i, (value, _, offer) => offerTerms(value, 'taint', true, offer)],
  [/^fieldPath$/, downwardApi],
];

function offerText(name: unknown, text: unknown, role: KeyRole, offer: Offer, ...below: PathStep[]): void {
  if (typeof text !== 'string') return;
  for (const key of keysInText(String(name), text)) offer({ key, role, isStandard: false }, ...below);
}

/** The words of a command, a list of names with values, or a map. */
const settings =
  (role: KeyRole): Reader =>
  (value, _, offer) => {
    if (isRecord(value)) {
      for (const name in value) offerText(name, value[name], role, offer, name);
      return;
    }
    let flag = '';
    for (const [item, ...index] of itemsOf(value)) {
      if (isRecord(item)) offerText(item.name, item.value, role, offer, ...index, 'value');
      else offerText(flag, item, role, offer, ...index);
      flag = typeof item === 'string' && /^-[\w.-]+$/.test(item) ? item : '';
    }
  };

/** Most annotations are prose or records, so only one that is named or written like a selector is searched. */
const annotationsWithValues: Reader = (map, steps, offer) => {
  metadataMap('annotation')(map, steps, offer);
  for (const [key, value] of Object.entries(isRecord(map) ? map : {})) {
    const name = key.slice(key.indexOf('/') + 1);
    if (promisesKeys(name) || /^[\w./!-]+=(?:[\w./!=:-]|, ?)*$/.test(String(value)))
      offerText(name, value, 'annotation value', offer, key);
  }
};

const TEXT_READERS: [RegExp, Reader][] = [
  [/annotations$/i, annotationsWithValues],
  [/(args|arguments|flags|command)$/i, settings('flag')],
  [/env(ironment|s|Vars?|Variables)?$/i, settings('variable')],
];

const readerAmong = (readers: [RegExp, Reader][]): ((name: string) => Reader | undefined) =>
  remembered((name) => readers.find(([pattern]) => pattern.test(name))?.[1]);

const READER_OF = { fields: readerAmong(READERS), 'fields and text': readerAmong([...TEXT_READERS, ...READERS]) };

/** Text is the value of a flag, a variable or an annotation. */
export type KeyPlaces = keyof typeof READER_OF;

/**
 * The keys that pass the test, outside the status, which nobody edits.
 * `clean` is an object in which none passed: the parts that it shares with this one are not walked again.
 */
export function findKeys(root: object, isWanted: KeyTest, clean?: object, places: KeyPlaces = 'fields'): KeyUse[] {
  const readerOf = READER_OF[places];
  const found: KeyUse[] = [];
  const steps: PathStep[] = [];
  const offer: Offer = (key, ...below) => {
    if (isWanted(key)) found.push({ ...key, path: fieldPath('', ...steps, ...below) });
  };

  function walk(parent: Record<PathStep, unknown>, cleanParent: unknown, wasRead: boolean): void {
    const twin = hasFields(cleanParent) ? cleanParent : undefined;
    if (Array.isArray(parent)) {
      for (let index = 0; index < parent.length; index++) visit(index, parent[index], twin?.[index]);
      return;
    }
    for (const name in parent) {
      const value = parent[name];
      // A CRD's schema describes fields of these names, and sets none.
      if (name === 'openAPIV3Schema' || (name === 'status' && parent === root)) continue;
      const read = wasRead && !hasFields(value) ? undefined : readerOf(name);
      if (read || hasFields(value)) visit(name, value, twin?.[name], read);
    }
  }

  function visit(step: PathStep, value: unknown, cleanValue: unknown, read?: Reader): void {
    if (value === cleanValue) return;
    steps.push(step);
    read?.(value, steps, offer);
    if (hasFields(value)) walk(value, cleanValue, read !== undefined);
    steps.pop();
  }

  walk(root as Record<PathStep, unknown>, clean, false);
  return found;
}
