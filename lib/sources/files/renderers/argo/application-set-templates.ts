// The two template languages of an ApplicationSet.
import { isRecord } from '../../../../support/collections.ts';
import { type Evaluate, goTemplates, type Parameters } from '../../sets/go-templates.ts';
import { FROM_JSON, SPRIG } from '../../sets/go-functions.ts';
import type { Dialect } from '../../sets/go-translation.ts';
import { asRenderFailure, RenderFailure, type Runner } from '../../render.ts';
import type { ApplicationSetSpec } from './application-set-fields.ts';

const ARGO: Dialect = {
  delimiters: ['{{', '}}'],
  functions: [...SPRIG, 'toYaml'],
  replacements: {
    ...FROM_JSON,
    normalize: ['include "normalize"'],
    slugify: ['list', '| include "argo.slugify"'],
    fromYaml: ['include "yamlMap"', '| fromYaml'],
    fromYamlArray: ['include "yamlList"', '| fromYamlArray'],
  },
  missingKey: 'default',
};

export interface Templates {
  /** Parameters are nested, rather than flat text. */
  isGo: boolean;
  evaluate: Evaluate;
  /** Leaves a text as it is if it needs a parameter that is still to come. */
  evaluateEarly: Evaluate;
}

const fastTemplate: Evaluate = async (text, parameters) => {
  if (!/\{\{.*\}\}/.test(text)) return text;
  return text.replace(/\{\{(?:([^]*?)\}\})?/g, (whole, tag?: string) => {
    if (tag === undefined) throw new RenderFailure('a {{ in its template is not closed. Correct it');
    const value = parameters[tag.trim()];
    return typeof value === 'string' ? value : whole;
  });
};

/** Spares a run of Helm where a text plainly starts with a key that is not there. */
function startsWithMissingKey(text: string, parameters: Parameters): boolean {
  const key = /^[^{]*\{\{-?\s*\.(\w+)/.exec(text)?.[1];
  return key !== undefined && !Object.hasOwn(parameters, key);
}

export function templatesOf({ goTemplate, goTemplateOptions }: ApplicationSetSpec, runner: Runner): Templates {
  if (!goTemplate) return { isGo: false, evaluate: fastTemplate, evaluateEarly: fastTemplate };
  const missingKey = /zero|error/.exec(goTemplateOptions.at(-1) ?? '')?.[0] as 'zero' | 'error' | undefined;
  const strict = (): Evaluate => goTemplates({ ...ARGO, missingKey: 'error' }, runner);
  const together = strict();
  return {
    isGo: true,
    evaluate: goTemplates({ ...ARGO, missingKey: missingKey ?? 'default' }, runner),
    // Any other failure comes again when the text has its turn.
    evaluateEarly: async (text, parameters) =>
      startsWithMissingKey(text, parameters)
        ? text
        : together(text, parameters)
            .catch(() => strict()(text, parameters))
            .catch((error: unknown) => (asRenderFailure(error), text)),
  };
}

/** Evaluates every text and every key by itself. Like Argo CD, it drops the keys whose value is null. */
export async function evaluateDeeply(
  value: unknown,
  evaluate: (text: string, path: string[]) => Promise<string>,
  path: string[] = [],
): Promise<unknown> {
  if (typeof value === 'string') return evaluate(value, path);
  if (Array.isArray(value)) return Promise.all(value.map((item) => evaluateDeeply(item, evaluate, path)));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([, child]) => child !== null && child !== undefined);
  return Object.fromEntries(
    await Promise.all(
      entries.map(([key, child]) => Promise.all([evaluate(key, []), evaluateDeeply(child, evaluate, [...path, key])])),
    ),
  );
}
