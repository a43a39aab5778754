// Which fields of a live object its installer set, as opposed to the server, a controller or a person.
import { hasFields, isRecord } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';

/** A list's items go by `itemKey`. An empty map stands for a field with all below it. */
export type OwnedFields = Map<string, OwnedFields>;

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const INSTALLERS = /^(helm|helm-controller|kustomize-controller|argocd-.*|kubectl)$/;

/** The fields by which Kubernetes merges its lists. */
const MERGE_KEYS = ['mountPath', 'containerPort', 'port', 'name'];

export function itemKey(item: unknown): string | undefined {
  const key = MERGE_KEYS.find((name) => valueAt(item, name) !== undefined);
  return key && JSON.stringify(valueAt(item, key));
}

function addValue(owned: OwnedFields, value: unknown): OwnedFields {
  if (!hasFields(value)) return owned;
  for (const [name, inner] of Object.entries(value)) {
    const key = Array.isArray(value) ? (itemKey(inner) ?? '') : name;
    owned.set(key, addValue(owned.get(key) ?? new Map([['.', new Map()]]), inner));
  }
  return owned;
}

function addManaged(owned: OwnedFields, fields: unknown): OwnedFields {
  for (const [step, inner] of Object.entries(isRecord(fields) ? fields : {})) {
    const key = step.startsWith('k:') ? (itemKey(JSON.parse(step.slice(2))) ?? '') : step.replace(/^f:/, '');
    owned.set(key, addManaged(owned.get(key) ?? new Map(), inner));
  }
  return owned;
}

function lastApplied(object: unknown): unknown {
  try {
    return JSON.parse(String(valueAt(object, 'metadata', 'annotations', LAST_APPLIED)));
  } catch {
    return undefined;
  }
}

/** The sets of fields that its installers wrote by this operation. */
function installedBy(operation: 'Apply' | 'Update', object: unknown): unknown[] {
  const managers = valueAt(object, 'metadata', 'managedFields');
  return (Array.isArray(managers) ? managers : [])
    .filter((entry) => INSTALLERS.test(String(valueAt(entry, 'manager'))) && !valueAt(entry, 'subresource'))
    .flatMap((entry) => (valueAt(entry, 'operation') === operation ? [valueAt(entry, 'fieldsV1')] : []));
}

export const isAppliedOnServer = (object: unknown): boolean => installedBy('Apply', object).length > 0;

/**
 * Nothing if the object does not say. A manager that updates, as Helm 3 does, also owns the defaults that the server
 * added, so it counts only if `knowsDefaults`.
 */
export function ownedFields(object: unknown, knowsDefaults: boolean): OwnedFields | undefined {
  const isOnServer = isAppliedOnServer(object);
  const applied = !isOnServer && lastApplied(object);
  if (applied) return addValue(new Map(), applied);
  const sets = installedBy(isOnServer || !knowsDefaults ? 'Apply' : 'Update', object);
  return sets.length > 0 ? sets.reduce(addManaged, new Map()) : undefined;
}
