// Finds a rendered field in its Helm template. Where that is in doubt, it settles for the field above, or line 1.
import { parseDocuments } from '../../../../parse/documents.ts';
import type { LineTree } from '../../../../parse/line-tree.ts';
import { YamlError } from '../../../../parse/yaml.ts';
import { isRecord } from '../../../../support/collections.ts';
import type { SourceLines } from '../../manifest.ts';

const ACTION = '\u{E000}';

/** The template as plain YAML, line for line: an action within a line becomes a word, and one alone goes. */
const outlineOf = (template: string): string =>
  template
    .replace(/\r\n?/g, '\n')
    .replace(/\{\{[^]*?(\}\}|$)/g, (action) => ACTION + action.replace(/[^\n]/g, ''))
    .replace(new RegExp(`^[ \t${ACTION}]+$`, 'gmu'), '');

/** The part of the outline's tree that surely made `value`. */
function matching(value: unknown, tree: LineTree, doubtful: Set<number>): LineTree {
  const { line, children } = tree;
  // Only if no item was added or left out do the positions in a list agree.
  if (!children || (Array.isArray(value) ? value.length !== children.size : !isRecord(value))) return { line };
  const fields = value as Record<string, unknown>;
  const sure = [...children].filter(([, child]) => !doubtful.has(child.line));
  return { line, children: new Map(sure.map(([key, child]) => [key, matching(fields[key], child, doubtful)])) };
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
    return only && !rival ? matching(object, only.lines, doubtful) : { line: 1 };
  };
}
