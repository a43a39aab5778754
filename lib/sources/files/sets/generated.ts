// What ApplicationSets and ResourceSets share: parameters in, objects out.
import * as z from 'zod';
import { parseDocuments } from '../../../parse/documents.ts';
import type { LineTree } from '../../../parse/line-tree.ts';
import { YamlError } from '../../../parse/yaml.ts';
import { hasFields } from '../../../support/collections.ts';
import type { PathStep } from '../../../support/field-path.ts';
import { type Manifest, readManifest } from '../manifest.ts';
import { RenderFailure } from '../render.ts';
import { fields, list, optional } from '../gitops/fields.ts';
import type { Installation } from '../gitops/installation.ts';

export const stringMap = optional(z.record(z.string(), z.string()));

export const labelSelector = fields({
  matchLabels: stringMap,
  matchExpressions: list(
    fields({
      key: z.string(),
      operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
      values: list(z.string()),
    }).refine(({ operator, values }) => operator.endsWith('In') === values.length > 0),
  ),
});

/** The documents of a text. `what` names it, if it does not parse. */
export const valuesIn = (text: string, what: string): unknown[] =>
  [...parseDocuments(text.replace(/\r\n?/g, '\n'))].flatMap((parsed) => {
    if (parsed instanceof YamlError || parsed.items)
      throw new RenderFailure(`${what} cannot be read as YAML. Correct it`);
    return parsed.documents.flatMap(({ value }) => (value === null ? [] : [value]));
  });

/** Puts each field of an object down to the field of the set's spec at `steps` that has its path, or is nearest to it. */
export function generatedManifest(object: object, installation: Installation, steps: PathStep[]): Manifest {
  function linesOf(value: unknown, path: PathStep[]): LineTree {
    const { line } = installation.at(...path);
    if (!hasFields(value)) return { line };
    const children = Object.entries(value).map(([key, child]): [string, LineTree] => [
      key,
      linesOf(child, [...path, Array.isArray(value) ? Number(key) : key]),
    ]);
    return { line, children: new Map(children) };
  }
  const manifest = readManifest(JSON.stringify(object), installation.at().file, () => linesOf(object, steps));
  for (const { origin } of manifest.entries) if (origin) origin.writer = 'template';
  return manifest;
}
