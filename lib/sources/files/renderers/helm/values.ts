// Helm values, where a controller puts them together before Helm sees them.
import { isRecord } from '../../../../support/collections.ts';
import { parseYaml, YamlError } from '../../../../parse/yaml.ts';
import { RenderFailure } from '../../render.ts';

export type Values = Record<string, unknown>;

/** `source` says where the text is from, as in "the ConfigMap web". */
export function parseValues(text: string, source: string): Values {
  try {
    const values = parseYaml(text).documents[0]?.value ?? {};
    if (isRecord(values)) return values;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
  }
  throw new RenderFailure(`the values in ${source} are no YAML map. Correct them`);
}

/** Maps are merged, and any other value replaces the one before. */
export const mergeValues = (before: Values, after: Values): Values =>
  Object.fromEntries([
    ...Object.entries(before),
    ...Object.entries(after).map(([key, value]) => {
      const earlier = before[key];
      return [key, isRecord(earlier) && isRecord(value) ? mergeValues(earlier, value) : value];
    }),
  ]) as Values;
