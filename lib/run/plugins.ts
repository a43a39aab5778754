// Loads a team's own checks. Nothing has type-checked them, so their metadata and results are held to shape here.
import { accessSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import type { Check, Result } from '../check/check.ts';
import * as pluginApi from '../check/plugin-api.ts';
import type { Config } from '../config/config.ts';
import { wordsOf } from '../config/expression.ts';
import { PLUGIN_TAG, PROFILES } from '../config/profiles.ts';
import type { KubeObject } from '../kubernetes/api/objects.ts';
import { isRecord } from '../support/collections.ts';
import { causeOf, messageOf, UsageError } from '../support/errors.ts';
import { fieldPath, valueAt } from '../support/field-path.ts';
import { describeValue, listed, suggestion } from '../support/text.ts';
import type { View } from '../views/view.ts';

type AllSettings = Config['pluginSettings'];

const word = z.string().regex(/^[A-Za-z0-9][\w./-]*$/, 'must be one word of letters, digits, "-", "_", "." and "/"');
const sentence = z.string().regex(/\S/, 'must not be empty');
const fields = z.record(z.string(), z.array(z.string())).optional();

const isKind = (input: unknown): boolean => isRecord(input) && typeof input.resource === 'string';

function describeInput(input: unknown): string {
  if (input === undefined || input === null) return String(input);
  return isKind(input) ? 'a kind' : describeValue(input);
}

const viewHint = (input: unknown): string =>
  isKind(input)
    ? 'Pass it to subjects() or lookup()'
    : `Use subjects(kind), lookup(kind), or one of ${listed(Object.keys(pluginApi.views).map((name) => `views.${name}`))}`;

const definitionSchema = z.strictObject({
  id: word,
  suite: word,
  description: sentence,
  rationale: z.string().default(''),
  remediation: sentence,
  tags: z.array(word).default([]),
  mandatoryIn: z.array(z.enum([...PROFILES.keys()])).default([...PROFILES.keys()]),
  examples: z.strictObject({ failing: sentence, passing: sentence, config: sentence.optional() }).optional(),
  inputs: z.record(
    z.string(),
    z.custom<View<unknown>>((view) => isRecord(view) && typeof view.compute === 'function', {
      error: ({ input }) => `is ${describeInput(input)}, which is not a view. ${viewHint(input)}`,
    }),
  ),
  skipReason: sentence.default('Nothing that it applies to is in scope.'),
  settings: z.record(z.string(), z.unknown()).optional(),
  run: z.custom<pluginApi.CheckDefinition['run']>((run) => typeof run === 'function', 'must be a function'),
});

const resultSchema = z.object({
  status: z.enum(['compliant', 'non-compliant', 'unknown']),
  place: z.looseObject({
    subject: z.custom<KubeObject>((subject) => isRecord(subject) && isRecord(subject.metadata), 'must be an object'),
    container: z.string().optional(),
    path: z.string().optional(),
    fields,
  }),
  reason: sentence,
  fields,
});

const faultsIn = (error: z.ZodError): string =>
  error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; ');

/** A check that declares its settings takes no others, and each in the type of its default. */
function settingsOf(id: string, defaults: pluginApi.Settings | undefined, all: AllSettings): pluginApi.Settings {
  const given = (valueAt(all, id) ?? {}) as pluginApi.Settings;
  for (const [name, value] of defaults ? Object.entries(given) : []) {
    const [key, known, usual] = [fieldPath('pluginSettings', id, name), Object.keys(defaults ?? {}), defaults?.[name]];
    if (!known.includes(name))
      throw new UsageError(`The config's ${key} is no setting of that check.${suggestion(name, known)}`);
    if (usual !== undefined && usual !== null && describeInput(value) !== describeValue(usual))
      throw new UsageError(`The config's ${key} is ${describeInput(value)}, but must be ${describeValue(usual)}.`);
  }
  return { ...defaults, ...given };
}

function checkOf(definition: unknown, file: string, allSettings: AllSettings): Check {
  const { data, error } = definitionSchema.safeParse(definition);
  if (!data) throw new UsageError(`The plugin ${file} exports a check that is not valid. ${faultsIn(error)}.`);
  const { settings: defaults, ...metadata } = data;
  const settings = settingsOf(data.id, defaults, allSettings);
  return {
    ...metadata,
    tags: [...data.tags.filter((tag) => tag !== PLUGIN_TAG), PLUGIN_TAG],
    *run(inputs, context): Iterable<Result> {
      const results: unknown = data.run(inputs, { ...context, settings });
      if (results instanceof Promise) results.catch(() => {});
      if (!(Symbol.iterator in Object(results))) throw new Error('run must yield or return results, and not be async');
      for (const result of results as unknown[]) {
        const parsed = resultSchema.safeParse(result);
        if (!parsed.success) throw new Error(`it gave a result that is not valid (${faultsIn(parsed.error)})`);
        yield parsed.data;
      }
    },
  };
}

async function definitionsIn(file: string): Promise<unknown[]> {
  try {
    accessSync(file);
  } catch (error) {
    throw new UsageError(`Cannot read the plugin ${file}: ${causeOf(error)}.`);
  }
  try {
    const { default: exported } = (await import(pathToFileURL(file).href)) as { default?: unknown };
    return [(typeof exported === 'function' ? await exported(pluginApi) : exported) ?? []].flat();
  } catch (error) {
    throw new UsageError(`The plugin ${file} failed to load: ${messageOf(error)}`);
  }
}

/** The checks in these modules, to go after the built-in ones. Each default-exports a check, a list, or a function for them. */
export async function loadPlugins(
  files: readonly string[],
  builtinChecks: readonly Check[],
  settings?: AllSettings,
): Promise<Check[]> {
  const taken = new Set(builtinChecks.flatMap(wordsOf));
  const loaded: Check[] = [];
  for (const file of new Set(files)) {
    const definitions = await definitionsIn(file);
    if (definitions.length === 0) throw new UsageError(`The plugin ${file} has no check as its default export.`);
    for (const check of definitions.map((definition) => checkOf(definition, file, settings))) {
      if (taken.has(check.id))
        throw new UsageError(`The plugin ${file} defines "${check.id}", which already names a check, suite or tag.`);
      taken.add(check.id);
      loaded.push(check);
    }
  }
  const ids = loaded.map(({ id }) => id);
  const stray = Object.keys(settings ?? {}).find((id) => !ids.includes(id));
  if (stray !== undefined)
    throw new UsageError(
      `The config's pluginSettings names "${stray}", which is no check of a plugin.${suggestion(stray, ids)}`,
    );
  return loaded;
}
