// Finds a rendered field in its Helm template. Where that is in doubt, it settles for the field above, or line 1.
import { parseDocuments } from '../../../../parse/documents.ts';
import type { LineTree } from '../../../../parse/line-tree.ts';
import { YamlError } from '../../../../parse/yaml.ts';
import { hasFields, isRecord } from '../../../../support/collections.ts';
import type { SourceLines } from '../../manifest.ts';
import { textAt } from '../../source-files.ts';

const ACTION = '\u{E000}';

/** The template as plain YAML, line for line: an action within a line becomes a word, and one alone goes. */
const outlineOf = (template: string): string =>
  template
    .replace(/\r\n?/g, '\n')
    .replace(/\{\{[^]*?(\}\}|$)/g, (action) => ACTION + action.replace(/[^\n]/g, ''))
    .replace(new RegExp(`^[ \t${ACTION}]+$`, 'gmu'), '');

/** For each item of a list, its position in the outline. Where items were added or left out, only their names tell. */
function positionsOf(items: unknown[], outlined: unknown[]): number[] {
  const names = outlined.map((item) => textAt(item, 'name') ?? '');
  const fits = (name: string, index: number): boolean =>
    name === '' || name.includes(ACTION) || name === textAt(items[index], 'name');
  if (items.length === outlined.length && names.every(fits)) return items.map((_, index) => index);
  const literal = items.map((item) => names.indexOf(textAt(item, 'name') ?? '\0'));
  const computed = names.flatMap((name, index) => (name.includes(ACTION) ? index : []));
  const [only = -1] = computed.length === 1 && literal.filter((index) => index < 0).length === 1 ? computed : [];
  return literal.map((index) => (index < 0 ? only : names.lastIndexOf(names[index] ?? '') === index ? index : -1));
}

/** The part of the outline's tree that surely made `value`. */
function matching(value: unknown, outline: unknown, { line, children }: LineTree, doubtful: Set<number>): LineTree {
  if (!children || !hasFields(value) || Array.isArray(value) !== Array.isArray(outline)) return { line };
  const pairs = Array.isArray(value)
    ? positionsOf(value, outline as unknown[]).map((position, index) => [String(index), String(position)])
    : [...children.keys()].map((key) => [key, key]);
  const sure = pairs.flatMap(([key = '', own = '']): [string, LineTree][] => {
    const child = children.get(own);
    if (!child || doubtful.has(child.line)) return [];
    return [[key, matching(value[key], (outline as Record<string, unknown>)[own], child, doubtful)]];
  });
  return { line, children: new Map(sure) };
}

export function templateLines(template: string): SourceLines {
  const outlines = [...parseDocuments(outlineOf(template))];
  const parsed = outlines.flatMap((outline) => (outline instanceof YamlError ? [] : [outline]));
  // A key that stands twice belongs to two branches of an "if".
  const doubtful = new Set(parsed.flatMap(({ duplicates }) => duplicates.map(({ line }) => line)));
  const documents = parsed.length === outlines.length ? parsed.flatMap(({ documents }) => documents) : [];
  return (object) => {
    const [only, rival] = documents.filter(
      ({ value }) => isRecord(value) && (value.kind === object.kind || String(value.kind).includes(ACTION)),
    );
    return only && !rival ? matching(object, only.value, only.lines, doubtful) : { line: 1 };
  };
}
