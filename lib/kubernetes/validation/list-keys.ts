// What server-side apply refuses and a plain request accepts: a list in which two items have one key.
import { hasFields, isRecord } from '../../support/collections.ts';
import { type PathStep, valueAt } from '../../support/field-path.ts';
import { listed } from '../../support/text.ts';
import type { Schema } from '../api/schemas.ts';
import { type Fault, isStandIn, pathOf, shown } from './faults.ts';

/** By type and list, the fields of an item's key with their defaults. Validation refuses repeats in the other lists. */
const KEYS: Record<string, Record<string, Record<string, unknown>>> = {
  'core.v1.Container': { env: { name: '' }, ports: { containerPort: 0, protocol: 'TCP' } },
  'core.v1.PodSpec': { imagePullSecrets: { name: '' }, hostAliases: { ip: '' } },
  'core.v1.ServiceAccount': { secrets: { name: '' } },
  'discovery.v1.Endpoint': { addresses: {} },
  'storage.v1.CSIDriverSpec': { volumeLifecycleModes: {} },
  'flowcontrol.v1.ResourcePolicyRule': { verbs: {}, apiGroups: {}, resources: {}, namespaces: {} },
  'flowcontrol.v1.NonResourcePolicyRule': { verbs: {}, nonResourceURLs: {} },
  'meta.v1.ObjectMeta': { finalizers: {}, ownerReferences: { uid: '' } },
  'admissionregistration.v1.ValidatingAdmissionPolicySpec': { variables: { name: '' } },
};

function* repeatsAmong(items: unknown[], key: Record<string, unknown>, steps: PathStep[]): Generator<Fault> {
  const names = Object.keys(key);
  const firsts = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    const values = names.length > 0 ? names.map((name) => valueAt(item, name) ?? key[name]) : [item];
    const identity = JSON.stringify(values);
    const first = firsts.get(identity);
    if (first === undefined) firsts.set(identity, index);
    else if (!values.some(isStandIn))
      yield {
        path: pathOf([...steps, index]),
        reason: `${steps.at(-1)} has the ${listed(names) || 'value'} ${values.map(shown).join(', ')} twice.`,
      };
  }
}

export function* repeatedListKeys(value: unknown, schema: Schema, steps: PathStep[] = []): Generator<Fault> {
  if (schema.type === 'list' && Array.isArray(value))
    for (const [index, item] of value.entries()) yield* repeatedListKeys(item, schema.items, [...steps, index]);
  if (schema.type !== 'struct' || !isRecord(value)) return;
  for (const [name, inner] of Object.entries(value)) {
    const field = hasFields(inner) && name !== 'status' && schema.fields.get(name);
    if (!field) continue;
    const key = KEYS[schema.name]?.[name];
    if (key && Array.isArray(inner)) yield* repeatsAmong(inner, key, [...steps, name]);
    else yield* repeatedListKeys(inner, field.schema, [...steps, name]);
  }
}
