// Rewrites a Go template of another program as one that Helm evaluates to the same text.
import { escapeRegExp } from '../../../support/text.ts';
import { RenderFailure } from '../render.ts';
import type { Replacements } from './go-functions.ts';

export interface Dialect {
  delimiters: [left: string, right: string];
  /** The functions that mean the same to Helm. */
  functions: string[];
  replacements: Replacements;
  /** The function that returns the parameters, if there is one. */
  parameters?: string;
  /** Go's option for a key that a map lacks. Helm's is "zero". */
  missingKey: 'default' | 'zero' | 'error';
}

const KEYWORDS = new Set(['if', 'else', 'end', 'range', 'with', 'break', 'continue', 'true', 'false', 'nil']);
const LITERAL = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|${'`[^`]*`'}|/\*[^]*?\*/`;
const NAME = String.raw`[\p{L}_][\p{L}\d_]*`;
const TOKEN = new RegExp(String.raw`${LITERAL}|\d[\w.]*|\$[\p{L}\d_]*|\.?${NAME}|\s+|[^]`, 'gu');
/** These list a map in an order that changes from run to run. */
const UNORDERED = ['keys', 'values'];
/** A cluster's labels are a map of strings to Argo CD, so what `index` does not find there is empty. */
const INDEXED_LABELS = /^index\s+\$?\.metadata\.(labels|annotations)\s/;

const notExact = (what: string): RenderFailure =>
  new RenderFailure(
    `its template ${what}, which kube-certify cannot evaluate as the controller would. Certify what the controller renders`,
    { cause: 'not-understood' },
  );

function fieldOf(receiver: string, key: string, { missingKey }: Dialect): string {
  if (missingKey !== 'error')
    return receiver === '.' ? `.${key}` : missingKey === 'zero' ? `${receiver}.${key}` : `(${receiver}).${key}`;
  // The parts that `split` returns are in a map of another type.
  const map = /^_\d+$/.test(key) ? `(toJson ${receiver} | mustFromJson)` : receiver;
  return `(index (values (pick ${map} "${key}")) 0)`;
}

/** Takes tokens up to the parenthesis that ends the pipeline. */
function pipelineOf(tokens: string[], dialect: Dialect, isSorted: boolean): string {
  const { functions, replacements, parameters } = dialect;
  const output: string[] = [];
  let after = '';
  const endCommand = (): void => {
    if (after) output.push(` ${after} `);
    after = '';
  };
  for (let token; (token = tokens.shift()) !== undefined && token !== ')';) {
    if (token === '|') endCommand();
    if (token === '(') output.push(`(${pipelineOf(tokens, dialect, isSorted)})`);
    else if (/^\.[\p{L}_]/u.test(token)) {
      const receiver = /^[$(.]/.test(output.at(-1) ?? '') ? output.pop() : undefined;
      output.push(fieldOf(receiver ?? '.', token.slice(1), dialect));
    } else if (!/^[\p{L}_]/u.test(token) || KEYWORDS.has(token)) output.push(token);
    else if (token === parameters) output.push('$');
    else if (Object.hasOwn(replacements, token)) {
      const [before = '', rest = ''] = replacements[token] ?? [];
      output.push(before);
      after = rest;
    } else if (functions.includes(token) && (isSorted || !UNORDERED.includes(token))) {
      if (INDEXED_LABELS.test(token + tokens.join(''))) after = '| default ""';
      output.push(token);
    } else throw notExact(`uses ${token}`);
  }
  endCommand();
  return output.join('');
}

export function translate(template: string, dialect: Dialect): string {
  const [left = '', right = ''] = dialect.delimiters.map(escapeRegExp);
  const action = String.raw`${left}(-\s)?((?:${LITERAL}|[^"'${'`'}])*?)(\s-)?${right}`;
  return template.replace(
    new RegExp(String.raw`${action}|${left}|\{`, 'g'),
    (whole, trimsLeft = '', body: string | undefined, trimsRight = '') => {
      if (whole === '{') return '{{"{"}}';
      if (body === undefined) throw new RenderFailure(`a ${whole} in its template is not closed. Correct it`);
      const tokens = [...(body.match(TOKEN) ?? [])];
      const pipeline = pipelineOf(tokens, dialect, body.includes('sortAlpha'));
      if (tokens.length > 0) throw new RenderFailure('its template has a ")" too many. Correct it');
      return `{{${trimsLeft}${pipeline}${trimsRight}}}`;
    },
  );
}
