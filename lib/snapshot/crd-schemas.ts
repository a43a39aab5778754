// What a snapshot keeps of a CRD's schemas, which are most of its size.
import { createHash } from 'node:crypto';
import { CRD } from '../kubernetes/api/kinds.ts';
import { isA, type KubeObject } from '../kubernetes/api/objects.ts';
import { type CrdSchema, innerSchemas } from '../kubernetes/validation/crd-schema.ts';
import { isRecord } from '../support/collections.ts';
import { redact, type Redaction, redactField } from './redact.ts';

const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);

/**
 * All that validates a resource. Of that, only a default can be a credential. A digest stands for the prose whose
 * change OLM v1 refuses: an example, and a description within the values of a map.
 */
function slimmed(
  schema: CrdSchema & { description?: unknown; example?: unknown },
  name: string,
  isInMap = false,
): CrdSchema {
  if (typeof schema.description === 'string' && isInMap) schema.description = digestOf(schema.description);
  else if (typeof schema.description === 'string') delete schema.description;
  if (schema.example !== undefined) schema.example = digestOf(redactField(name, schema.example));
  if (schema.default !== undefined) schema.default = redactField(name, schema.default);
  for (const [inner, keyword, property] of innerSchemas(schema))
    slimmed(inner, String(property ?? name), isInMap || keyword === 'additionalProperties');
  return schema;
}

/** Checks on a cluster ask only for the top-level property names. */
const outlined = ({ properties }: CrdSchema): CrdSchema => ({
  properties: Object.fromEntries(Object.keys(isRecord(properties) ? properties : {}).map((name) => [name, {}])),
});

/** Redacts an object, but spares a CRD's schemas: a pattern or a rule on a field "password" is no password. */
export function redactAroundSchemas(object: KubeObject, keepsSchemas: boolean): Redaction[] {
  const holders = isA(object, CRD) ? object.spec.versions.flatMap(({ schema }) => schema ?? []) : [];
  const detached = (holders as { openAPIV3Schema?: CrdSchema }[]).flatMap((holder) => {
    const schema = holder.openAPIV3Schema;
    if (!isRecord(schema)) return [];
    holder.openAPIV3Schema = {};
    return { holder, schema };
  });
  const redactions = redact(object);
  for (const { holder, schema } of detached)
    holder.openAPIV3Schema = keepsSchemas ? slimmed(schema, '') : outlined(schema);
  return redactions;
}
