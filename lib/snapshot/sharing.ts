// Replicas and copied CSVs are nearly equal. Letting them share their equal parts is what fits a large cluster in memory.
import type { KubeObject } from '../kubernetes/api/objects.ts';
import { hasFields } from '../support/collections.ts';
import type { Origin } from './origin.ts';

/**
 * Whether `value` equals `model`. If not, each of its parts that does equal the model's is swapped for that.
 * The order of keys counts, because digests and line numbers depend on it.
 */
function shareParts(value: unknown, model: unknown): boolean {
  if (value === model) return true;
  if (!hasFields(value) || !hasFields(model) || Array.isArray(value) !== Array.isArray(model)) return false;
  return Array.isArray(value) ? shareItems(value, model as unknown as unknown[]) : shareFields(value, model);
}

function shareItems(items: unknown[], model: unknown[]): boolean {
  let isEqual = items.length === model.length;
  for (let index = Math.min(items.length, model.length) - 1; index >= 0; index--) {
    if (shareParts(items[index], model[index])) items[index] = model[index];
    else isEqual = false;
  }
  return isEqual;
}

function shareFields(fields: Record<string, unknown>, model: Record<string, unknown>): boolean {
  const modelKeys = Object.keys(model);
  let isEqual = true;
  let index = 0;
  for (const key in fields) {
    const isInPlace = key === modelKeys[index++];
    const part = isInPlace || Object.hasOwn(model, key) ? model[key] : undefined;
    const isShared = shareParts(fields[key], part);
    if (isShared) fields[key] = part;
    isEqual &&= isShared && isInPlace;
  }
  return isEqual && index === modelKeys.length;
}

/** Returns a function that makes each object share with its last sibling, or else with the object before it. */
export function createSharer(): (object: KubeObject, origin?: Origin) => void {
  const lastOfFamily = new Map<string, KubeObject>();
  let last: KubeObject | undefined;
  let lastOffsets: number[] = [];
  return (object, origin) => {
    const family = `${object.kind}/${object.metadata.ownerReferences?.[0]?.uid ?? object.metadata.name}`;
    shareParts(object, lastOfFamily.get(family) ?? last);
    lastOfFamily.set(family, (last = object));
    if (!Array.isArray(origin?.offsets)) return;
    if (shareParts(origin.offsets, lastOffsets)) origin.offsets = lastOffsets;
    lastOffsets = origin.offsets;
  };
}
