// Evaluates Go templates with Helm, which has Go's own engine and Sprig.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getOrCreate } from '../../../support/collections.ts';
import { asRenderFailure, RenderFailure, type Runner } from '../render.ts';
import { HELPERS } from './go-functions.ts';
import { type Dialect, translate } from './go-translation.ts';

export type Parameters = Record<string, unknown>;
export type Evaluate = (template: string, parameters: Parameters) => Promise<string>;

interface TemplateJob {
  template: string;
  parameters: Parameters;
}

// Helm deletes "<no value>" from its output, and parses that as YAML. Base64 passes both.
const MAIN = `{{- $work := .Files.Get "work.json" | mustFromJson -}}
results:
{{- range $work.jobs }}
- ={{ include .template (index $work.parameters (int .parameters)) | b64enc }}
{{- end }}
`;

async function runHelm(jobs: TemplateJob[], runner: Runner): Promise<string[]> {
  const templates = new Map<string, string>();
  const parameters = new Map<Parameters, number>();
  const work = jobs.map((job) => ({
    template: getOrCreate(templates, job.template, () => `t${templates.size}`),
    parameters: getOrCreate(parameters, job.parameters, () => parameters.size),
  }));
  const chart = runner.newFolder();
  mkdirSync(join(chart, 'templates'));
  const files = {
    'Chart.yaml': 'apiVersion: v2\nname: set\nversion: 0.0.0\n',
    'work.json': JSON.stringify({ jobs: work, parameters: [...parameters.keys()] }),
    'templates/results.yaml': MAIN,
    'templates/_helpers.tpl': HELPERS,
    'templates/_set.tpl': [...templates].map(([text, name]) => `{{define "${name}"}}${text}{{""}}{{end}}`).join('\n'),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(chart, name), text);
  const output = await runner.run([['helm', 'template', chart]]).catch((error: unknown) => {
    const { details } = asRenderFailure(error);
    if (!details) throw error;
    throw new RenderFailure('its template fails, as it does on a key that the parameters lack. Correct it', {
      details,
    });
  });
  return [...output.matchAll(/^- =(.*)$/gm)].map(([, text = '']) => Buffer.from(text, 'base64').toString());
}

/** All that is asked for at once is evaluated by one run of Helm, and fails together. */
export function goTemplates(dialect: Dialect, runner: Runner): Evaluate {
  const translated = new Map<string, string>();
  let batch: { jobs: TemplateJob[]; results: Promise<string[]> } | undefined;
  async function runLater(jobs: TemplateJob[]): Promise<string[]> {
    await new Promise(setImmediate);
    batch = undefined;
    return runHelm(jobs, runner);
  }
  return async (text, parameters) => {
    if (!text.includes(dialect.delimiters[0])) return text;
    const template = getOrCreate(translated, text, () => translate(text, dialect));
    const jobs = batch?.jobs ?? [];
    const { results } = (batch ??= { jobs, results: runLater(jobs) });
    const index = jobs.push({ template, parameters }) - 1;
    return (await results)[index] ?? '';
  };
}
