// Finds the values that a CRD's x-kubernetes-validations speak of. CEL is loaded only if there is one.
import { isRecord } from '../../support/collections.ts';
import { type PathStep, valueAt } from '../../support/field-path.ts';
import { onDemand } from '../../support/on-demand.ts';
import type * as Rules from '../cel/crd-rules.ts';
import { type CrdSchema, schemaOfField } from './crd-schema.ts';
import type { Fault } from './faults.ts';

const rules = onDemand<typeof Rules>('crd-rules');

/** The server knows which old item an item replaces only in a list of the type map. */
function oldItemsOf(old: unknown, { 'x-kubernetes-list-map-keys': keys }: CrdSchema): (item: unknown) => unknown {
  if (!keys || !Array.isArray(old)) return () => undefined;
  const keyOf = (item: unknown): string => JSON.stringify(keys.map((key) => valueAt(item, key)));
  const byKey = new Map(old.map((item) => [keyOf(item), item]));
  return (item) => byKey.get(keyOf(item));
}

function* ruledValues(
  value: unknown,
  old: unknown,
  schema: CrdSchema | undefined,
  steps: PathStep[],
): Generator<Rules.RuledValue> {
  if (!schema || value === null) return;
  if (schema['x-kubernetes-validations']?.length) yield { value, old: old ?? undefined, schema, steps };
  if (Array.isArray(value)) {
    const oldItem = oldItemsOf(old, schema);
    for (const [index, item] of value.entries())
      yield* ruledValues(item, oldItem(item), schema.items, [...steps, index]);
  } else if (isRecord(value))
    for (const [name, field] of Object.entries(value))
      yield* ruledValues(field, valueAt(old, name), schemaOfField(schema, name), [...steps, name]);
}

const faultsOf = (values: Rules.RuledValue[]): Fault[] => (values.length > 0 ? rules().brokenRules(values) : []);

/** For a new resource that has its defaults and fits its schema. A rule that needs what we lack gives no fault. */
export const ruleFaults = (resource: unknown, schema: CrdSchema): Fault[] =>
  faultsOf([...ruledValues(resource, undefined, schema, [])]);

/** What the transition rules say against an update. Both resources have their defaults. */
export const transitionFaults = (resource: unknown, old: unknown, schema: CrdSchema): Fault[] =>
  faultsOf([...ruledValues(resource, old, schema, [])].filter((value) => value.old !== undefined));

/** Whether a rule of the schema `now` is sure to hold for all that the schema `old` took. */
export const holdsForOldValues = (rule: string, old: CrdSchema, now: CrdSchema): boolean =>
  rules().holdsForOldValues(rule, old, now);
