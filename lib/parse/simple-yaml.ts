// Most manifests use only indented maps and lists with one value to a line. This reads those several times faster than
// js-yaml does, and gives up at anything else. Its test holds it to the full parser.
import { remembered } from '../support/collections.ts';
import type { LineTree } from './line-tree.ts';
import { resolvePlainScalar } from './scalars.ts';
import type { YamlNode } from './yaml.ts';

// The text is given an end mark, since V8 throws away code that reads past a string's end.
const END = 0;
const NEWLINE = 10;
const SPACE = 32;
const HASH = 35;
const DASH = 45;
const DEEPEST_COLUMN = 100;
const LONGEST_KEY = 400;

const UNUSUAL_CHARACTER = /[^\n -~\u00a1-\u2027]/;
const KEY = /[A-Za-z\d][\w./-]*:(?=[ \n])/y;
const ENCLOSED = /("[^"\\\n]*"|'[^'\n]*'|\{\}|\[\])(?= *\n| +#)/y;
// It ends at the line's end or at a comment, and holds no ": ".
const PLAIN = /(?![?:,[\]{}#&*!|>'"%@`]|-[ \n])[^ :\n]+(?:(?::(?![ \n])| +(?![ #\n]))[^ :\n]*){0,200}(?= *\n| +#)/y;

// Made once, because taking a stack trace costs more than parsing a document.
const NOT_SIMPLE = new Error('not simple YAML');

const keyFor = remembered((text) => String(resolvePlainScalar(text)));

class SimpleParser {
  /** Of the next thing to read. The column is -1 at the end. */
  private at = 0;
  private column = 0;
  /** The lines of the value that was read last. */
  private lines: LineTree = { line: 0 };

  constructor(
    private readonly text: string,
    private line: number,
  ) {}

  document(): YamlNode {
    this.moveTo(this.text.startsWith('---\n') ? '---'.length : 0);
    const value = this.block();
    if (this.column >= 0) throw NOT_SIMPLE;
    return { value, lines: this.lines };
  }

  /** Moves past blanks, comments and empty lines. `lineStart` is that of the line that `at` is in. */
  private skipBlanks(lineStart: number): void {
    const { text } = this;
    let { at } = this;
    for (let code = text.charCodeAt(at); code <= HASH; code = text.charCodeAt(at)) {
      if (code === SPACE) at++;
      else if (code !== NEWLINE && code !== HASH) break;
      else {
        lineStart = at = code === NEWLINE ? at + 1 : text.indexOf('\n', at) + 1;
        this.line++;
      }
    }
    this.at = at;
    this.column = text.charCodeAt(at) === END ? -1 : at - lineStart;
  }

  private moveTo(offset: number): void {
    const lineStart = this.at - this.column;
    this.at = offset;
    this.skipBlanks(lineStart);
  }

  private isAtItem(): boolean {
    return this.text.charCodeAt(this.at) === DASH && this.text.charCodeAt(this.at + 1) <= SPACE;
  }

  private isAt(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  private block(): unknown {
    if (this.column < 0 || this.column > DEEPEST_COLUMN) throw NOT_SIMPLE;
    return this.isAtItem() ? this.list() : this.map();
  }

  private list(): unknown[] {
    const { column, line } = this;
    const items: unknown[] = [];
    const children = new Map<string, LineTree>();
    while (this.column === column && this.isAtItem()) {
      const dashLine = this.line;
      this.moveTo(this.at + 1);
      if (this.column <= column) throw NOT_SIMPLE;
      items.push(this.line > dashLine || this.isAtItem() || this.isAt(KEY) ? this.block() : this.scalar());
      children.set(String(children.size), this.lines);
    }
    if (this.column > column) throw NOT_SIMPLE;
    this.lines = { line, children };
    return items;
  }

  private map(): Record<string, unknown> {
    const { column, line } = this;
    const map: Record<string, unknown> = {};
    const children = new Map<string, LineTree>();
    while (this.column === column) {
      if (!this.isAt(KEY) || KEY.lastIndex - this.at > LONGEST_KEY) throw NOT_SIMPLE;
      const key = keyFor(this.text.slice(this.at, KEY.lastIndex - 1));
      if (children.has(key)) throw NOT_SIMPLE;
      const keyLine = this.line;
      this.moveTo(KEY.lastIndex);
      if (this.line === keyLine) map[key] = this.scalar();
      else if (this.column > column || (this.column === column && this.isAtItem())) map[key] = this.block();
      else [map[key], this.lines] = [null, { line, text: '' }];
      this.lines.line = keyLine;
      children.set(key, this.lines);
    }
    if (this.column > column) throw NOT_SIMPLE;
    this.lines = { line, children };
    return map;
  }

  private scalar(): unknown {
    const { line } = this;
    let value: unknown;
    if (this.isAt(PLAIN)) {
      const text = this.text.slice(this.at, (this.at = PLAIN.lastIndex));
      value = resolvePlainScalar(text);
      this.lines = value === text ? { line } : { line, text };
    } else if (this.isAt(ENCLOSED)) {
      const opener = this.text[this.at];
      value = opener === '{' ? {} : opener === '[' ? [] : this.text.slice(this.at + 1, ENCLOSED.lastIndex - 1);
      this.lines = typeof value === 'string' ? { line } : { line, children: new Map() };
      this.at = ENCLOSED.lastIndex;
    } else {
      throw NOT_SIMPLE;
    }
    this.skipBlanks(0);
    return value;
  }
}

/** The one document in `text`, or nothing if it takes the full parser. */
export function parseSimpleYaml(text: string, firstLine: number): YamlNode | undefined {
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  try {
    return new SimpleParser(`${text}\n\0`, firstLine).document();
  } catch (error) {
    if (error === NOT_SIMPLE) return undefined;
    throw error;
  }
}
