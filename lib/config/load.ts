import { existsSync } from 'node:fs';
import type { z } from 'zod';
import { type LineTree, subtreeAt } from '../parse/line-tree.ts';
import { parseYaml, YamlError } from '../parse/yaml.ts';
import { UsageError } from '../support/errors.ts';
import { fieldPath, type PathStep, replacedAt } from '../support/field-path.ts';
import { readText } from '../support/read-text.ts';
import { listed, plural } from '../support/text.ts';
import { certsuiteConfigSchema, ignoredKeysNotice, isCertsuiteConfig, isReadKey } from './certsuite.ts';
import type { Config } from './config.ts';
import { type ConfigFault, faultsOf, innermost, plainWords } from './faults.ts';
import { configSchema } from './schema.ts';

export const DEFAULT_CONFIG_FILE = 'kube-certify.yaml';
const CONFIG_FILES = [DEFAULT_CONFIG_FILE, 'kube-certify.yml', 'kube-certify.json'];

/** What a refused value was meant to be, where that is beyond doubt. Else the value itself. */
function meaningOf(value: unknown, issue: z.core.$ZodIssue, typed?: string): unknown {
  const { path } = issue;
  // The tag 1.10, the namespace 2024 and the label value yes are text, as they were typed.
  if (typeof value === 'number' || typeof value === 'boolean')
    return issue.code === 'invalid_type' && issue.expected === 'string' ? (typed ?? String(value)) : value;
  // Tools that rewrite YAML turn a date into its midnight.
  if (['expires', 'date'].includes(String(path.at(-1))) && typeof value === 'string')
    return value.replace(/[T ]00:00:00(\.0+)?(Z|\+00:00)?$/, '');
  if (value !== null) return value;
  if (path.at(-2) === 'nodeSelector') return '';
  // An empty key is no key. Not so in a list's item: a waiver with an empty name would cover every name.
  return path.at(-1) !== 'expires' && path.some((step) => typeof step === 'number') ? null : undefined;
}

/** Fills in the defaults, or throws an error that lists every fault, with those that are already `known`. */
function parseSettings<Settings>(
  schema: z.ZodType<Settings>,
  value: unknown,
  name: string,
  lines?: LineTree,
  known: ConfigFault[] = [],
): Settings {
  let result = schema.safeParse(value ?? {});
  if (result.error) {
    const corrected = result.error.issues.flatMap(innermost).reduce((config: unknown, issue) => {
      const steps = issue.path as PathStep[];
      return replacedAt(config, steps, (old) => meaningOf(old, issue, lines && subtreeAt(lines, steps).text));
    }, value);
    result = schema.safeParse(corrected, { error: plainWords });
  }
  if (result.data && known.length === 0) return result.data;

  const faults = [
    ...known,
    ...(result.error?.issues.flatMap(innermost).flatMap((issue) => faultsOf(issue, schema)) ?? []),
  ]
    .map((fault) => ({ ...fault, line: fault.line ?? (lines && subtreeAt(lines, fault.steps).line) }))
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0))
    .map(
      ({ line, steps, message }) =>
        `  ${line ? `line ${line}: ` : ''}${fieldPath('', ...steps) || 'the file'}: ${message}`,
    );
  throw new UsageError([`${name} has ${plural(faults.length, 'fault')}:`, ...faults].join('\n'));
}

const configSchemaFor = (value: unknown): z.ZodType<Config> =>
  isCertsuiteConfig(value) ? certsuiteConfigSchema : configSchema;

export const parseConfig = (value: unknown, name = 'The config', lines?: LineTree): Config =>
  parseSettings(configSchemaFor(value), value, name, lines);

export function findConfigFile(named?: string): string | undefined {
  const found = named === undefined ? CONFIG_FILES.filter((file) => existsSync(file)) : [named];
  if (found.length > 1) throw new UsageError(`${listed(found)} could each be the config. Name one with --config.`);
  return found[0];
}

/** A YAML file of settings. `noun` says what it is, and `schemaFor` gets its content and its name for messages. */
export function loadSettings<Settings>(
  file: string,
  noun: string,
  schemaFor: (value: unknown, name: string) => z.ZodType<Settings>,
): Settings {
  const name = `The ${noun} ${file}`;
  try {
    const { documents, duplicates } = parseYaml(readText(file, `the ${noun}`));
    const [document, second] = documents;
    if (second) throw new YamlError(`a ${noun} is one YAML document, and a second starts here`, second.lines.line);
    // Only paths that may be printed: certsuite's other keys hold passwords.
    const repeated = duplicates
      .filter(({ steps }) => noun !== 'config' || steps.length === 1 || isReadKey(String(steps[0])))
      .map(({ steps, line }) => ({ steps, line, message: 'stands twice, and would hide the first. Join the two' }));
    return parseSettings(schemaFor(document?.value, name), document?.value, name, document?.lines, repeated);
  } catch (error) {
    throw error instanceof YamlError
      ? new UsageError(`${name} cannot be read at line ${error.line}: ${error.message}.`)
      : error;
  }
}

export const loadConfig = (file: string, onNotice?: (notice: string) => void): Config =>
  loadSettings(file, 'config', (value, name) => {
    const notice = ignoredKeysNotice(value, name);
    if (notice) onNotice?.(notice);
    return configSchemaFor(value);
  });
