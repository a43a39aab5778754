// Takes credentials out of an object before it enters a snapshot, because snapshots get shared.
// Whatever a check reads must stay: keys, selectors, images, and the wording of events and conditions.
import { isCustomGroup } from '../kubernetes/api/kinds.ts';
import { groupOf, type KubeObject } from '../kubernetes/api/objects.ts';
import { imagesInSetting, isPlainlyImage, promisesImage } from '../kubernetes/images/image-settings.ts';
import { hasFields, isRecord, remembered } from '../support/collections.ts';
import { fieldPath, type PathStep } from '../support/field-path.ts';
import {
  awaitsPassword,
  describesCredential,
  isHarmless,
  isSecretField,
  isSecretSetting,
  isSlipOf,
  REDACTED,
  redactMessage,
  redactText,
  redactUrl,
} from './credentials.ts';
import { showsCredential } from './likely-credentials.ts';

export { REDACTED };

/** A value that was taken out, or changed to hold REDACTED. */
export interface Redaction {
  path: string;
  /** It was recognised as one. The data of Secrets and ConfigMaps is taken out whatever it holds. */
  isCredential: boolean;
}

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const DATA_FIELDS = ['data', 'stringData', 'binaryData'];
const MEANT_AS_DATA = ['data', 'stringdata', 'binarydata', 'spec'];
const SECRET_FIELDS = new Set([...DATA_FIELDS, 'apiVersion', 'kind', 'metadata', 'type', 'immutable', 'sops']);
// Env variables, HTTP headers and parameters are pairs of a name and a value.
const PAIR_NAMES = ['name', 'key', 'Name', 'Key', 'ParameterKey'];
const PAIR_VALUES = new Set(['value', 'default', 'Value', 'val', 'stringValue', 'ParameterValue']);
const LONGEST_IMAGE_LIST = 20_000;
// A longer entry of a ConfigMap is a dashboard or a bundle. It is taken out without a search for credentials.
const LONGEST_SEARCHED = 50_000;
const SHORTEST_ASSIGNMENT = 5;
const LONGEST_REMEMBERED = 2000;

// Names, ids and times. Most texts of a pod are such, and passing over them is what makes this quick.
const PLAIN_FIELD =
  /^(name|namespace|uid|resourceVersion|kind|apiVersion|type|status|mountPath|imageID|containerID)$|(Time|Timestamp|At)$/;
// All below these is label keys or quantities, though a key may end in "token" and a quota counts "secrets".
const KEY_FIELD =
  /^\w*(selectors?|label(Key)?s?|annotationKeys?|Expressions|topologyKeys?|tolerations|taints?|finalizers?)$|^(limits|requests|allocatedResources|hard|used|capacity|allocatable|ownerReferences)$/i;
const ADDRESS_FIELD = /(url|uri|repo|repository|mirror|server|endpoint)s?$|^(resources|bases|components)$/i;
const MESSAGE_FIELD = /^(message|note|reason|action|image)$/;
// These end in the name of a container, which may well be "token".
const PER_CONTAINER_ANNOTATION = /^container\.[\w.]+\.kubernetes\.io\//;

// A component may well be called "auth". These parts of it hold no credential for being inside it.
const STRUCTURE_FIELD =
  /(image|securityContext|containers?|volumes|volumeMounts|template|spec|metadata|resources|affinity|probe|ports|args|command|env|ref|from)$/i;

/** "among-secrets" is for what stands, at any depth, in a map under a name such as `credentials`. */
type Treatment = 'keys' | 'plain' | 'message' | 'secret' | 'among-secrets' | 'text';

function treatmentOf(key: string): Treatment {
  if (key.length < 100 && KEY_FIELD.test(key)) return 'keys';
  if (PLAIN_FIELD.test(key) || PER_CONTAINER_ANNOTATION.test(key)) return 'plain';
  if (MESSAGE_FIELD.test(key)) return 'message';
  if (PAIR_NAMES.includes(key)) return 'text';
  return (/[a-z]/.test(key) ? isSecretField : isSecretSetting)(key) ? 'secret' : 'text';
}

const isAddress = (key: string, value: string): boolean => ADDRESS_FIELD.test(key) && /^[\w:+.-]+:\/\/.*$/.test(value);

/** A patch that stands as text may be one of a Secret, or name a credential only in the path of an operation. */
const isSecretPatch = (key: string, text: string): boolean =>
  /^patch(esStrategicMerge)?$/.test(key) &&
  (/\b(stringData|data)["']?:|\/(stringData|data)\b/.test(text) ||
    [...text.matchAll(/\bpath["']?: *["']?\/[^\s"',]*?([^\s"',/]+)(?![^\s"',])/g)].some(([, name = '']) =>
      isSecretField(name),
    ));

const isSecretVariable = (key: string): boolean => isSecretSetting(key) && !PAIR_NAMES.includes(key);

const isSecretKind = remembered((kind) => isSlipOf(kind.trim(), 'secret'));

const isMeantAsData = (key: string): boolean => MEANT_AS_DATA.some((meant) => isSlipOf(key, meant));

/** One lookup for all that a field's name says, since every field of every object is asked. */
const traitsOf = remembered((key) => ({
  treatment: treatmentOf(key),
  isEnvMap: /env(ironment|s|Vars?|Variables)?$/i.test(key),
  isPairValue: PAIR_VALUES.has(key) || (key !== 'values' && isSlipOf(key, 'value')),
}));

const isMisspeltName = remembered((key) => isSlipOf(key, 'name'));

function pairNameIn(fields: Record<string, unknown>): string | undefined {
  let first: string | undefined;
  for (const key of PAIR_NAMES) {
    const name = fields[key];
    if (typeof name !== 'string') continue;
    if (isSecretSetting(name)) return name;
    first ??= name;
  }
  if (first !== undefined) return first;
  const name = fields[Object.keys(fields).find(isMisspeltName) ?? 'name'];
  return typeof name === 'string' ? name : undefined;
}

const isStrayIn = (variable: Record<string, unknown>, key: string): boolean =>
  !PAIR_NAMES.includes(key) &&
  typeof variable.name === 'string' &&
  isSecretSetting(variable.name) &&
  !hasFields(variable[key]);

/** Beside a name or a path, `key` picks an entry of a Secret. */
const isAboutSecret = (key: string, fields: Record<string, unknown>): boolean =>
  key === 'key'
    ? Object.keys(fields).some((other) => /^(path|value)$|(name|secret)$/i.test(other))
    : STRUCTURE_FIELD.test(key) || describesCredential(key);

/** Annotations often hold JSON, up to whole copies of their object. It must stay JSON, since checks parse some. */
function redactJson(text: string): string | undefined {
  try {
    const value: unknown = JSON.parse(text);
    const before = JSON.stringify(value);
    const after = JSON.stringify(new Redactor(true).value(value, '', 'text'));
    return after === before ? text : after;
  } catch {
    return undefined;
  }
}

const redactString = (text: string): string =>
  (/^\s*[{[]/.test(text) ? redactJson(text) : undefined) ?? redactText(text);
// Replicas and copied CSVs repeat the same texts.
const redactRepeated = remembered(redactString);
const redactRepeatedMessage = remembered(redactMessage);

const redactNamed = (name: string, value: string): string =>
  isHarmless(name, value) ? redactMessage(value) : REDACTED;

/** A word of a command line. Unlike in a script, a flag's value runs to the end of the word, blanks and all. */
function redactWord(word: string, previous: unknown, line: unknown[], index: number): string | undefined {
  if (/^-p[^$]/.test(word) && line.slice(0, 3).some((each) => /^(?:\S*\/)?(?:mysql\w*|mariadb)$/.test(String(each))))
    return `-p${REDACTED}`;
  if (word.startsWith('-')) {
    const [, flag = '', value = ''] = /^(--?[\w.-]+)=(.*)$/s.exec(word) ?? [];
    return isSecretSetting(flag) ? `${flag}=${redactNamed(flag, value)}` : undefined;
  }
  if (typeof previous !== 'string' || !/^--?[\w.-]+$/.test(previous)) return undefined;
  if (previous === '-u' || previous === '--user') return word.replace(/:(?!\d+$).+/s, `:${REDACTED}`);
  const isPassword = /^-[ap]$/.test(previous) && awaitsPassword(line.slice(Math.max(0, index - 20), index).join(' '));
  return isPassword || isSecretSetting(previous) ? redactNamed(previous, word) : undefined;
}

/** Whether an entry of a ConfigMap holds nothing but images, which a container may get as a variable. */
function holdsOnlyImages(key: string, value: string): boolean {
  if (value.length > LONGEST_IMAGE_LIST || redactMessage(value) !== value) return false;
  if (isSecretSetting(key) && !promisesImage(key)) return false;
  if (isPlainlyImage(value.trim())) return true;
  const images = isSecretSetting(key) && !isHarmless(key, value) ? [] : imagesInSetting(key, value);
  const rest = images.reduce((text, image) => text.replaceAll(image, ''), value);
  // What is left of a list or a map of images is its punctuation and its keys.
  return images.length > 0 && !/\w/.test(rest.replace(/"[\w.-]{1,64}" *:|[\w.-]{1,64}=(?![^\s,;])/g, ''));
}

/** Changes lists and maps in place, and notes where. */
class Redactor {
  readonly redactions: Redaction[] = [];
  private readonly steps: PathStep[] = [];

  /** Kubernetes' own kinds have no maps of credentials, but a CRD's schema has maps under every name. */
  constructor(private readonly isFreeForm: boolean) {}

  note(isCredential: boolean, ...steps: PathStep[]): void {
    this.redactions.push({ path: fieldPath('', ...this.steps, ...steps), isCredential });
  }

  value(value: unknown, key: string, treatment: Treatment): unknown {
    if (treatment === 'keys') return value;
    if (typeof value === 'string') {
      if (treatment === 'secret' || treatment === 'among-secrets') return redactNamed(key, value);
      if (treatment === 'plain' || value.length < SHORTEST_ASSIGNMENT) return value;
      if (key.startsWith('patch') && isSecretPatch(key, value)) return REDACTED;
      if (value.includes('@') && isAddress(key, value)) return redactUrl(value);
      if (value.length >= LONGEST_REMEMBERED) return (treatment === 'message' ? redactMessage : redactString)(value);
      return treatment === 'message' ? redactRepeatedMessage(value) : redactRepeated(value);
    }
    if (typeof value === 'number') return treatment === 'secret' ? REDACTED : value;
    if (Array.isArray(value)) this.list(value, key, treatment);
    else if (isRecord(value)) this.map(value, key, treatment);
    return value;
  }

  private valueAt(step: PathStep, value: unknown, key: string, treatment: Treatment): unknown {
    if (!hasFields(value)) return this.value(value, key, treatment);
    this.steps.push(step);
    const kept = this.value(value, key, treatment);
    this.steps.pop();
    return kept;
  }

  private list(items: unknown[], key: string, treatment: Treatment): void {
    let previous: unknown;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      const word = typeof item === 'string' ? redactWord(item, previous, items, index) : undefined;
      const kept = word !== undefined && word !== item ? word : this.valueAt(index, item, key, treatment);
      if (kept !== item) this.note(true, index);
      items[index] = kept;
      previous = item;
    }
  }

  private map(fields: Record<string, unknown>, parentKey: string, parentTreatment: Treatment): void {
    // Also where a custom resource embeds one.
    if (typeof fields.kind === 'string') this.data(fields, fields.kind);
    const isAmongSecrets = this.isFreeForm && (parentTreatment === 'secret' || parentTreatment === 'among-secrets');
    const holdsVariables = traitsOf(parentKey).isEnvMap;
    for (const key in fields) {
      const field = fields[key];
      let owner = key;
      const traits = traitsOf(key);
      let { treatment } = traits;
      // Whatever text stands beside a variable's name was meant as its value.
      if (traits.isPairValue || (holdsVariables && isStrayIn(fields, key))) {
        const pairName = pairNameIn(fields);
        owner = pairName ?? parentKey;
        if (pairName === undefined ? parentTreatment === 'secret' : isSecretSetting(pairName)) treatment = 'secret';
      } else if (parentKey === 'secretGenerator' && key === 'literals') {
        treatment = 'secret';
      } else if (parentKey === 'stringData' || (treatment === 'text' && holdsVariables && isSecretVariable(key))) {
        treatment = 'secret';
      }
      if (isAmongSecrets && treatment === 'text' && !isAboutSecret(key, fields)) treatment = 'among-secrets';
      const kept = this.valueAt(key, field, owner, treatment);
      if (kept === field) continue;
      fields[key] = kept;
      this.note(true, key);
    }
  }

  private data(fields: Record<string, unknown>, kind: string): void {
    const isConfigMap = kind.toLowerCase() === 'configmap';
    if (!isConfigMap && !isSecretKind(kind)) return;
    // Data in the wrong place leaves its key behind, so that the slip can be reported.
    if (!String(fields.apiVersion).includes('.')) {
      const isCore = fields.apiVersion !== undefined && isRecord(fields.metadata);
      this.misplacedData(fields, (key) =>
        isCore && !isConfigMap ? !SECRET_FIELDS.has(key) : isMeantAsData(key) && !DATA_FIELDS.includes(key),
      );
      if (isRecord(fields.metadata)) this.misplacedData(fields.metadata, isMeantAsData, 'metadata');
    }
    for (const key of DATA_FIELDS.filter((name) => name in fields)) {
      const data = fields[key];
      const images = isConfigMap && key === 'data' && isRecord(data) ? this.imagesAmong(data) : [];
      if (images.length > 0) {
        fields[key] = Object.fromEntries(images);
        continue;
      }
      Reflect.deleteProperty(fields, key);
      this.note(false, key);
    }
  }

  private misplacedData(fields: Record<string, unknown>, isMisplaced: (key: string) => boolean, ...at: string[]): void {
    for (const key of Object.keys(fields).filter(isMisplaced)) {
      fields[key] = REDACTED;
      this.note(false, ...at, key);
    }
  }

  private imagesAmong(data: Record<string, unknown>): [string, unknown][] {
    return Object.entries(data).filter(([key, value]) => {
      const text = typeof value === 'string' ? value : '';
      if (holdsOnlyImages(key, text)) return true;
      const isNamedSecret = treatmentOf(key) === 'secret' && !isHarmless(key, text);
      const searched = text.length < LONGEST_SEARCHED ? text : '';
      this.note(showsCredential(key, isNamedSecret ? REDACTED : redactString(searched)), 'data', key);
      return false;
    });
  }
}

/** The value as it may stand in a field of this name. */
export const redactField = (name: string, value: unknown): unknown =>
  new Redactor(true).value(value, name, treatmentOf(name));

/** Changes the object in place. */
export function redact(object: KubeObject): Redaction[] {
  const redactor = new Redactor(isCustomGroup(groupOf(object.apiVersion)));
  const { annotations = {} } = object.metadata;
  if (isRecord(annotations) && LAST_APPLIED in annotations) Reflect.deleteProperty(annotations, LAST_APPLIED);
  // Tools copy a Secret's data into its annotations.
  for (const key of isSecretKind(object.kind) && isRecord(annotations) ? Object.keys(annotations) : []) {
    annotations[key] = REDACTED;
    redactor.note(false, 'metadata', 'annotations', key);
  }
  redactor.value(object, '', 'text');
  return redactor.redactions;
}

/** A copy of any parsed document, such as a list of objects or a kustomization, as it may be shown. */
export function redactDocument(document: unknown): unknown {
  if (Array.isArray(document)) return document.map(redactDocument);
  if (!isRecord(document)) return redactField('', document);
  const { apiVersion, kind, metadata, items } = document;
  if (Array.isArray(items))
    return { ...(redactDocument({ ...document, items: null }) as object), items: redactDocument(items) };
  // Not structuredClone, which would keep what YAML aliases share in one place.
  const copy: unknown = JSON.parse(JSON.stringify(document));
  if (typeof apiVersion === 'string' && typeof kind === 'string' && isRecord(metadata)) redact(copy as KubeObject);
  return redactField('', copy);
}
