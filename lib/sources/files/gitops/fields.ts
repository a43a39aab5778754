// The fields of an installer's CRD, as closed tables. What a table lacks makes the application unseen.
import * as z from 'zod';
import { fieldPath, type PathStep } from '../../../support/field-path.ts';
import { listed } from '../../../support/text.ts';
import { RenderFailure } from '../render.ts';

// In a manifest, null is the same as absent.
export const optional = <Value extends z.ZodType>(value: Value): z.ZodType<z.output<Value> | undefined> =>
  value.nullish().transform((given) => given ?? undefined);
export const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
export const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
/** To the controllers, an empty text is the same as none. */
export const text = optional(scalar.transform((given) => given || undefined));
export const flag = optional(z.boolean());
export const map = z.record(z.string(), z.unknown());

/** `noEffect` names the fields that change nothing of what is deployed, whatever they hold. */
export const fields = <Applied extends z.ZodRawShape>(applied: Applied, noEffect = ''): z.ZodObject<Applied> =>
  z.strictObject({
    ...Object.fromEntries((noEffect.match(/\S+/g) ?? []).map((name) => [name, z.unknown().optional()])),
    ...applied,
  }) as unknown as z.ZodObject<Applied>;

/** Which objects a patch of kustomize's changes. */
export const patchTarget = fields({
  group: text,
  version: text,
  kind: text,
  namespace: text,
  name: text,
  labelSelector: text,
  annotationSelector: text,
});

/** `prefix` is where the value stands, as the reason is to name it. */
export function parseSpec<Schema extends z.ZodType>(schema: Schema, spec: unknown, prefix = 'spec'): z.output<Schema> {
  const { data, error } = schema.safeParse(spec);
  if (!error) return data;
  const pathOf = (steps: PropertyKey[] = []): string => prefix + fieldPath('_', ...(steps as PathStep[])).slice(1);
  const unknown = error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys' ? issue.keys.map((key) => pathOf([...issue.path, key])) : [],
  );
  if (unknown.length === 0)
    throw new RenderFailure(`${pathOf(error.issues[0]?.path)} is missing or has the wrong type. Correct it`);
  throw new RenderFailure(
    `kube-certify does not know what ${listed(unknown)} would change. Correct the spelling, or certify what the controller renders`,
    { cause: 'not-understood' },
  );
}
