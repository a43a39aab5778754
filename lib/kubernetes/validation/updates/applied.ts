import { isRecord } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';

const namedIn = (list: unknown, name: unknown): unknown =>
  name !== undefined && Array.isArray(list) ? list.find((item) => valueAt(item, 'name') === name) : undefined;

/** What applying a manifest makes of the `stored` object: it keeps all that the `earlier` manifest did not set. */
export function applied(manifest: unknown, earlier: unknown, stored: unknown): unknown {
  if (Array.isArray(manifest))
    return manifest.map((item) => {
      const name = valueAt(item, 'name');
      return applied(item, namedIn(earlier, name), namedIn(stored, name));
    });
  if (!isRecord(manifest) || !isRecord(stored)) return manifest;
  return Object.fromEntries([
    ...Object.entries(stored).filter(([key]) => valueAt(earlier, key) === undefined),
    ...Object.entries(manifest).map(([key, value]) => [
      key,
      applied(value, valueAt(earlier, key), valueAt(stored, key)),
    ]),
  ]);
}
