// The versions of a CRD before and after an update.
import { type PathStep, valueAt } from '../../../support/field-path.ts';
import type { Crd } from '../../api/kinds.ts';
import { isObserved } from '../../api/objects.ts';
import type { CrdSchema } from '../crd-schema.ts';
import { schemaAt, stepsToSchema } from '../crd-versions.ts';
import type { Fault } from '../faults.ts';

export function storedVersionFaults(old: Crd, now: Crd): Fault[] {
  const recorded = isObserved(old) && valueAt(old.status, 'storedVersions');
  const stored = Array.isArray(recorded) ? recorded : old.spec.versions.flatMap((v) => (v.storage ? v.name : []));
  return stored
    .filter((name) => !now.spec.versions.some((version) => version.name === name))
    .map((name) => ({
      path: 'spec.versions',
      reason: `The version ${name} is removed, but objects are stored in it. Keep it until they are migrated, and it has left status.storedVersions.`,
    }));
}

export const scopeFaults = ({ spec: old }: Crd, { spec: now }: Crd): Fault[] =>
  old.scope === now.scope
    ? []
    : [{ path: 'spec.scope', reason: `The scope changes from ${old.scope} to ${now.scope}, but must stay.` }];

export const convertsByWebhook = ({ spec }: Crd): boolean => valueAt(spec, 'conversion', 'strategy') === 'Webhook';

export interface VersionSchema {
  name: string;
  isServed: boolean;
  schema: CrdSchema;
  /** From the CRD to the schema. */
  steps: PathStep[];
}

/** To the server, a keyword without a value is absent. */
const withoutNulls = (schema: CrdSchema): CrdSchema =>
  JSON.parse(JSON.stringify(schema, (_, value) => value ?? undefined)) as CrdSchema;

export const schemasOf = (crd: Crd): VersionSchema[] =>
  crd.spec.versions.flatMap(({ name, served }, index) => {
    const schema = schemaAt(crd, index);
    return schema ? { name, isServed: Boolean(served), schema: withoutNulls(schema), steps: stepsToSchema(index) } : [];
  });

/** The versions that both have. */
export function schemaPairs(old: Crd, now: Crd): [old: VersionSchema, now: VersionSchema][] {
  const earlier = schemasOf(old);
  return schemasOf(now).flatMap((version) =>
    earlier.filter(({ name }) => name === version.name).map((each): [VersionSchema, VersionSchema] => [each, version]),
  );
}

/** What a resource calls the field whose schema is at these steps: spec.ports[*].name. */
export function fieldAt(steps: PathStep[]): string {
  let field = '';
  for (let index = steps.indexOf('openAPIV3Schema') + 1; index < steps.length; index++) {
    const step = steps[index];
    field +=
      step === 'properties'
        ? `.${steps[++index]}`
        : step === 'items'
          ? '[*]'
          : step === 'additionalProperties'
            ? '.*'
            : '';
  }
  return field.slice(1) || 'the resource';
}
