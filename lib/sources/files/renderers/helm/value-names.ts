// Tells which of a chart's values made a field, for a chart whose templates the user cannot edit. It names one only
// where the template says so plainly.
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import type { LineTree } from '../../../../parse/line-tree.ts';
import { getOrCreate, groupBy, hasFields, remembered, unique } from '../../../../support/collections.ts';
import { fieldPath } from '../../../../support/field-path.ts';
import type { Context } from '../../context.ts';
import type { Manifest } from '../../manifest.ts';
import { nodesIn, textAt } from '../../source-files.ts';
import { templateFile } from './chart-files.ts';
import { prepareChart } from './prepare.ts';
import { templateLines } from './template-lines.ts';

const ACTION = /\{\{-?\s*([^]*?)\s*-?\}\}/g;
const FIELD = /(?<![\w)"])(\$?\w*)(\.[\w.]*)/g;
const WHOLE = /^(?:toYaml|toJson) \(?(\S+?)\)?(?: \||$)|^(\S+) \| (?:toYaml|toJson)/;

interface Block {
  /** The value that "." stands for within it. */
  dot?: string;
  /** The one value that turns it on. */
  condition?: string;
}

function valuesIn(expression: string, blocks: Block[]): string[] {
  const dot = blocks.at(-1)?.dot;
  return [...expression.replace(/"(?:[^"\\]|\\.)*"/g, '""').matchAll(FIELD)].flatMap(([, variable, path = '']) => {
    if (path.startsWith('.Values.')) return path.slice('.Values.'.length);
    return dot && !variable ? (dot + path).replace(/\.$/, '') : [];
  });
}

function enter(action: string, blocks: Block[]): boolean {
  const [, keyword, argument = ''] = /^(if|with|range|define|block|else|end)\b\s*([^]*)/.exec(action) ?? [];
  if (keyword === 'else' || keyword === 'end') blocks.pop();
  if (!keyword || keyword === 'end') return Boolean(keyword);
  const [only] = /^\S+$/.test(argument) ? valuesIn(argument, blocks) : [];
  const outer = blocks.at(-1)?.dot;
  if (keyword === 'with') blocks.push({ dot: only });
  else if (keyword === 'if') blocks.push({ dot: outer, condition: only });
  else blocks.push({ dot: keyword === 'else' && !argument.startsWith('with') ? outer : undefined });
  return true;
}

const lastKeyIn = (text: string): string | undefined => [...text.matchAll(/([\w.-]+)["']?:\s/g)].at(-1)?.[1];

/** By "LINE KEY", the values that fill a field of the template. One that is written out whole ends in ".*". */
function valuesByField(template: string): Map<string, string[]> {
  const found = new Map<string, string[]>();
  const blocks: Block[] = [];
  // Each action goes onto its first line, and comments go out.
  const lines = template
    .replace(
      ACTION,
      (whole, action: string) =>
        (action.startsWith('/*') ? '' : `{{${action.replace(/\s+/g, ' ')}}}`) + whole.replace(/[^\n]/g, ''),
    )
    .split('\n');
  /** The last key, if nothing follows it on its line. */
  let open: { field: string; indent: number } | undefined;
  let condition: string | undefined;
  lines.forEach((text, index) => {
    const plain = text
      .replace(ACTION, '')
      .replace(/^\s*#.*/, '')
      .trim();
    const fieldBefore = (end: number): string =>
      `${index + 1} ${lastKeyIn(`${text} `.slice(0, end).replace(ACTION, '_'))}`;
    if (plain) {
      open = plain.endsWith(':') ? { field: fieldBefore(Infinity), indent: text.search(/[^\s-]/) } : undefined;
      // As in "if .Values.hostNetwork", with "hostNetwork: true" below it.
      if (condition && /^[\w-]+: (true|false)$/.test(plain)) found.set(fieldBefore(Infinity), [condition]);
      condition = undefined;
    }
    for (const { 1: action = '', index: start } of text.matchAll(ACTION)) {
      if (enter(action, blocks)) {
        condition = action.startsWith('if') ? blocks.at(-1)?.condition : undefined;
        continue;
      }
      if (!plain && open && Number(/indent (\d+)/.exec(action)?.[1]) < open.indent) open = undefined;
      const field = plain ? fieldBefore(start) : open?.field;
      if (!field || /^\$\w+ :?=/.test(action)) continue;
      const whole = WHOLE.exec(action)?.slice(1).join('');
      const names = whole ? valuesIn(whole, blocks).map((name) => `${name}.*`) : valuesIn(action, blocks);
      if (names.length > 0) getOrCreate(found, field, () => []).push(...names);
    }
  });
  return found;
}

/** A field that the template leaves out for lack of its value is among them, since that value would add it. */
function fieldsOf(
  value: unknown,
  { children }: LineTree,
  path: string,
  values: Map<string, string[]>,
): [string, string[]][] {
  return [...(children ?? [])].flatMap(([key, child]): [string, string[]][] => {
    const field = fieldPath(path, Array.isArray(value) ? Number(key) : key);
    if (child.children) return fieldsOf(hasFields(value) ? value[key] : undefined, child, field, values);
    const names = values.get(`${child.line} ${key}`);
    return names ? [[field, unique(names)]] : [];
  });
}

/** Notes the values in the origin of each object. `output` is what Helm printed for the chart. */
export async function nameValues(
  manifests: Manifest[],
  chart: string,
  output: string,
  context: Context,
): Promise<void> {
  const { files } = context;
  const folder = await prepareChart(chart, context);
  const read = remembered((source) => {
    const file = templateFile(folder, source, files);
    const template = file && /[\\/]templates[\\/]/.test(file) ? files.text(file) : '';
    return { linesOf: templateLines(template), values: valuesByField(template) };
  });
  const keyOf = (object: unknown): string => `${textAt(object, 'kind')}/${textAt(object, 'metadata', 'name')}`;
  const documents = groupBy(
    output.split(/^(?=---\r?\n# Source: )/m).flatMap((part) => {
      const source = /^---\r?\n# Source: [^/]*\/(.*)/.exec(part)?.[1] ?? '';
      return nodesIn(part).map(({ value }) => ({ value, source }));
    }),
    ({ value }) => keyOf(value),
  );
  for (const { object, origin } of manifests.flatMap(({ entries }) => entries)) {
    const [document, rival] = documents.get(keyOf(object)) ?? [];
    if (!origin || !document || rival) continue;
    const { linesOf, values } = read(document.source);
    // A subchart's values stand under its name, but for the global ones.
    const prefix = [...document.source.matchAll(/(?<=^|\/)charts\/([^/]+)(?=\/)/g)]
      .map(([, name]) => `${name}.`)
      .join('');
    const fields = fieldsOf(document.value, linesOf(document.value as KubeObject), '', values)
      .filter(([path]) => !path.startsWith('metadata.'))
      .map(([path, names]): [string, string[]] => [
        path,
        names.map((name) => (name.startsWith('global.') ? name : prefix + name)),
      ]);
    if (fields.length > 0) origin.chartValues = Object.fromEntries(fields);
  }
}
