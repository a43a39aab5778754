// Writes new values in the style of the document that they go into.
import { hasFields } from '../../support/collections.ts';
import { resolvePlainScalar } from '../scalars.ts';
import type { Collection, SyntaxNode } from './syntax.ts';

export const lineStartOf = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;

/** Before the line's "\r\n" or "\n". */
export function lineEndOf(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  if (end < 0) return text.length;
  return end > offset && text[end - 1] === '\r' ? end - 1 : end;
}

export const columnOf = (text: string, offset: number): number => offset - lineStartOf(text, offset);

/** Other parsers take more for a number or a date than Kubernetes' does, so such text gets quotes too. */
const mayBePlain = (text: string): boolean =>
  /^[\w/][\w./@:+-]*$/.test(text) && !/:$|^[\d.:_TZ+-]+$/.test(text) && resolvePlainScalar(text) === text;

export const isFilled = (value: unknown): value is object => hasFields(value) && Object.keys(value).length > 0;

/** How far the first block map or list that stands under a key is indented from that key. */
function firstIndent(text: string, node: SyntaxNode, type: Collection['type']): number | undefined {
  if (!('members' in node) || node.isFlow) return undefined;
  for (const { key, start, value } of node.members) {
    const isExample = key && value.type === type && !value.isFlow;
    const indent = isExample ? columnOf(text, value.start) - columnOf(text, start) : firstIndent(text, value, type);
    if (indent !== undefined) return indent;
  }
  return undefined;
}

export class Layout {
  readonly isJson: boolean;
  readonly lineEnd: string;
  private readonly mapIndent: number;
  private readonly listIndent: number;
  /** One level of a JSON document. Empty if it has no lines. */
  private readonly jsonIndent: string;
  /** What follows a colon or comma within a line. */
  readonly gap: string;

  constructor(text: string, root: SyntaxNode) {
    const opening = text.slice(root.start, root.start + 200);
    this.isJson = /^[\s[]*\{\s*"/.test(opening);
    this.lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    this.mapIndent = firstIndent(text, root, 'map') ?? 2;
    this.listIndent = firstIndent(text, root, 'list') ?? 0;
    this.jsonIndent = /^.\r?\n([ \t]*)/.exec(opening)?.[1] ?? '';
    this.gap = this.isJson && /^[^:]*:\S/.test(opening) ? '' : ' ';
  }

  /** On one line, or with `margin` as the lines of a JSON document. */
  inline(value: unknown, margin?: string): string {
    if (this.isJson && margin !== undefined)
      return JSON.stringify(value, null, this.jsonIndent).replaceAll('\n', this.lineEnd + margin);
    if (!hasFields(value))
      return typeof value === 'string' && !this.isJson && mayBePlain(value) ? value : JSON.stringify(value);
    const separator = `,${this.gap}`;
    if (Array.isArray(value)) return `[${value.map((item) => this.inline(item)).join(separator)}]`;
    const pairs = Object.entries(value).map(([key, field]) => `${this.inline(key)}:${this.gap}${this.inline(field)}`);
    return `{${pairs.join(separator)}}`;
  }

  /** The lines of a map or list in block style, or the one line of any other value. */
  block(value: unknown): string[] {
    if (!isFilled(value)) return [this.inline(value)];
    if (Array.isArray(value))
      return value.flatMap((item) => this.block(item).map((line, index) => (index === 0 ? '- ' : '  ') + line));
    return Object.entries(value).flatMap(([key, field]) =>
      isFilled(field) ? [`${this.inline(key)}:`, ...this.nested(field)] : `${this.inline(key)}: ${this.inline(field)}`,
    );
  }

  /** The lines of a map or list that stands under a key. */
  nested(value: object): string[] {
    const margin = ' '.repeat(Array.isArray(value) ? this.listIndent : this.mapIndent);
    return this.block(value).map((line) => margin + line);
  }

  /** What to put at the end of a line so that these lines follow it. */
  following(lines: string[], column: number): string {
    return lines.map((line) => this.lineEnd + ' '.repeat(column) + line).join('');
  }
}
