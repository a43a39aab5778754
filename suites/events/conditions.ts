// What the checks on status conditions share. A custom resource's status can have any shape, so no field is trusted.
import { isCustomGroup } from '../../lib/kubernetes/api/kinds.ts';
import { groupOf, isObserved, type KubeObject } from '../../lib/kubernetes/api/objects.ts';
import { isRecord } from '../../lib/support/collections.ts';
import { fieldPath, type PathStep } from '../../lib/support/field-path.ts';

export const NO_CONDITIONS = 'No object in scope was read from a cluster and has status conditions.';

export interface PlacedCondition {
  /** Empty in a list without types, such as a CSV's history. */
  type: string;
  fields: Record<string, unknown>;
  /** The path of its list, and its place there. */
  list: string;
  index: number;
}

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export const pathOf = ({ list, index }: PlacedCondition, field: string): string => fieldPath(list, index, field);

const entriesOf = (entries: unknown[], list: string): PlacedCondition[] =>
  entries.flatMap((fields, index) => (isRecord(fields) ? { type: textOf(fields.type), fields, list, index } : []));

/** Lists further down, such as the one that a route has for each gateway. Only their form shows what they are. */
function nestedConditions(value: unknown, steps: PathStep[]): PlacedCondition[] {
  if (Array.isArray(value) && steps.at(-1) === 'conditions') {
    const entries = entriesOf(value, fieldPath('status', ...steps));
    return steps.length > 1 && entries.some(({ type, fields }) => type && 'status' in fields) ? entries : [];
  }
  const children = Array.isArray(value) ? [...value.entries()] : isRecord(value) ? Object.entries(value) : [];
  return children.flatMap(([step, child]) => nestedConditions(child, [...steps, step]));
}

/** The observed objects that have conditions, each with all of them. */
export function* withConditions(objects: KubeObject[]): Iterable<[KubeObject, PlacedCondition[]]> {
  for (const object of objects) {
    const { status, apiVersion } = object;
    if (!isRecord(status) || !isObserved(object)) continue;
    const own = Array.isArray(status.conditions) ? entriesOf(status.conditions, 'status.conditions') : [];
    const conditions = isCustomGroup(groupOf(apiVersion)) ? [...own, ...nestedConditions(status, [])] : own;
    if (conditions.length > 0) yield [object, conditions];
  }
}

export const exampleConditions = (...conditions: string[]): string => `
  apiVersion: tuner.example.com/v1
  kind: Tuning
  metadata: {name: kernel, uid: 83718d83, generation: 2}
  status:
    conditions:${conditions.map((condition) => `\n      - {${condition}}`).join('')}`;
