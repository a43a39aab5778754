// What a search looks in: all that a row says, and the ways in which kubectl names an object.
import type { ShownFinding } from '../edits.ts';
import { labelOfObject, type Mark } from '../marks.ts';
import { locationOf } from '../wording.ts';

export const searchWords = (search = ''): string[] => search.toLowerCase().match(/\S+/g) ?? [];

export const holdsAll = (text: string, words: string[]): boolean => words.every((word) => text.includes(word));

/** A word in here matches each of the check's results. */
export const checkText = ({ id, description, reason, tags, mandatory }: ShownFinding['check']): string =>
  [id, description, reason, ...tags, mandatory ? 'mandatory' : 'advisory'].join(' ').toLowerCase();

const SHORT_NAMES = new Map(
  Object.entries({
    ClusterServiceVersion: 'csv',
    ConfigMap: 'cm',
    CronJob: 'cj',
    CustomResourceDefinition: 'crd',
    DaemonSet: 'ds',
    Deployment: 'deploy',
    HelmRelease: 'hr',
    HorizontalPodAutoscaler: 'hpa',
    Ingress: 'ing',
    Namespace: 'ns',
    NetworkPolicy: 'netpol',
    Node: 'no',
    PersistentVolume: 'pv',
    PersistentVolumeClaim: 'pvc',
    Pod: 'po',
    PodDisruptionBudget: 'pdb',
    ReplicaSet: 'rs',
    Service: 'svc',
    ServiceAccount: 'sa',
    StatefulSet: 'sts',
    Subscription: 'sub',
  }),
);

function namesOf({ apiVersion, kind, namespace, name }: ShownFinding['object']): string[] {
  const group = apiVersion.replace(/\/?[^/]*$/, '');
  const spellings = [kind, `${kind}s`, SHORT_NAMES.get(kind) ?? kind];
  return [
    ...spellings.map((spelling) => `${spelling}/${name}`),
    `${kind}.${group}/${name}`,
    `${kind}/${namespace ?? ''}/${name}`,
  ];
}

const objectTexts = new WeakMap<ShownFinding['object'], string>();

export function objectText(object: ShownFinding['object'], mark: Mark): string {
  const known = objectTexts.get(object);
  if (known) return known;
  const { status, container, unit, path, reason, fields, waiver } = object;
  const parts = [labelOfObject(mark), status, container, unit, path, locationOf(object), reason];
  const text = [...namesOf(object), ...parts, ...Object.values(waiver ?? {}), ...Object.entries(fields).flat(2)]
    .join(' ')
    .toLowerCase();
  objectTexts.set(object, text);
  return text;
}
