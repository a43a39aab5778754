// The fields that hold a path or a URL, in a kustomization and in the settings of its generators and transformers.
import { isRecord } from '../../../../support/collections.ts';
import type { PathStep } from '../../../../support/field-path.ts';
import { nodesIn } from '../../source-files.ts';

export const PLUGIN_KEYS = ['generators', 'transformers', 'validators'];
/** These may also name a folder, or a Git repository. */
export const BASE_KEYS = ['resources', 'bases', 'components', ...PLUGIN_KEYS];
const FILE_KEY =
  /^(crds|configurations|patches|patchesStrategicMerge|paths?|files|envs?|values|valuesFile|additionalValuesFiles|targetFilePath)$/i;
// Their keys are the user's own, and may be called "path".
const FREE_MAP = /^(valuesInline|valuesLocal|metadata|(common)?(Annotations|Labels)|pairs)$/i;

export interface PathField {
  text: string;
  key: string;
  steps: PathStep[];
}

/** The settings of a plugin may stand in place of its file's name. */
export const inlinePlugins = (text: string): unknown[] =>
  /\bkind["']?\s*:/.test(text) ? nodesIn(text).map(({ value }) => value) : [];

export const asDocuments = (values: unknown[]): string => values.map((value) => JSON.stringify(value)).join('\n---\n');

/** A copy of the settings, with what `replace` makes of each path. Like kustomize, it takes a key in any letter case. */
export function mapPaths(
  value: unknown,
  replace: (field: PathField) => string,
  key = '',
  steps: PathStep[] = [],
): unknown {
  if (Array.isArray(value)) return value.map((item, index) => mapPaths(item, replace, key, [...steps, index]));
  if (isRecord(value) && !FREE_MAP.test(key))
    return Object.fromEntries(
      Object.entries(value).map(([name, child]) => [
        name,
        mapPaths(child, replace, name.toLowerCase(), [...steps, name]),
      ]),
    );
  if (typeof value !== 'string' || !(BASE_KEYS.includes(key) || FILE_KEY.test(key))) return value;
  const plugins = PLUGIN_KEYS.includes(key) ? inlinePlugins(value) : [];
  if (plugins.length > 0) return asDocuments(plugins.map((plugin) => mapPaths(plugin, replace, '', steps)));
  // A generator writes KEY=PATH.
  const [prefix = ''] = (key === 'files' && /^[^=]*=/.exec(value)) || [];
  return prefix + replace({ text: value.slice(prefix.length), key, steps });
}

export function pathFieldsIn(value: unknown): PathField[] {
  const fields: PathField[] = [];
  mapPaths(value, (field) => {
    fields.push(field);
    return field.text;
  });
  return fields;
}
