// YAML as Kubernetes reads it, with the line of every field. js-yaml parses; this builds the values from its events.
import { type Event, EVENT_ID, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { isRecord } from '../support/collections.ts';
import type { PathStep } from '../support/field-path.ts';
import { inMebibytes, LIMITS } from '../support/limits.ts';
import type { LineTree } from './line-tree.ts';
import { resolvePlainScalar } from './scalars.ts';
import { readEvents, TOO_DEEP, YamlError } from './yaml-events.ts';

export { YamlError };

export interface YamlNode {
  value: unknown;
  lines: LineTree;
}

export interface ParsedYaml {
  /** Without the empty ones. */
  documents: YamlNode[];
  /** Keys that stand twice in one map. The last value wins, as it does when Helm installs. */
  duplicates: { steps: PathStep[]; line: number }[];
}

/** What the pieces of one file have in common when they are parsed one by one. */
export class Aliases {
  readonly anchors = new Map<string, YamlNode>();
  private expandedBytes = 0;

  /** A copy, because objects are changed in place as they enter the snapshot. */
  expand(name: string, line: number, depth: number): YamlNode {
    const target = this.anchors.get(name);
    // The name stays out of the message: it may be an unquoted password.
    if (!target) throw new YamlError('an alias has no anchor before it. If the * is text, put it in quotes', line);
    const copy = (value: unknown, level: number, key = ''): unknown => {
      this.expandedBytes += 8 + key.length + (typeof value === 'string' ? value.length : 0);
      if (this.expandedBytes > LIMITS.aliasedBytes)
        throw new YamlError(`its aliases expand past the limit of ${inMebibytes(LIMITS.aliasedBytes)}`, line);
      if (level > LIMITS.nesting) throw new YamlError(TOO_DEEP, line);
      if (Array.isArray(value)) return value.map((item) => copy(item, level + 1));
      return isRecord(value)
        ? Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copy(field, level + 1, key)]))
        : value;
    };
    return { value: copy(target.value, depth), lines: { ...target.lines, line } };
  }
}

/** Why a key that YAML allows cannot be what its author meant. Taking it would hide the field from every check. */
function keyFault(key: unknown): string | undefined {
  if (typeof key !== 'string')
    return typeof key === 'object' && key ? 'a map or list stands where a key should' : undefined;
  if (/^[\u00a0\u2000-\u200b\u3000]/.test(key))
    return 'a no-break or other special space stands before a key. Indent with plain spaces';
  if (/^\/[/*].*\s"/.test(key)) return 'JSON and YAML have no // or /* comments';
  return /^[“”‘’„]/.test(key) ? 'a key stands in typographic quotes. Use straight ones' : undefined;
}

/** Sets a key as data even if it is "__proto__". */
function setField(map: Record<string, unknown>, key: string, value: unknown): void {
  if (key === '__proto__')
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  else map[key] = value;
}

class ValueBuilder {
  readonly duplicates: ParsedYaml['duplicates'] = [];
  private readonly steps: PathStep[] = [];
  private next = 0;
  private lineEnd: number;

  constructor(
    private readonly source: string,
    private readonly events: Event[],
    private line: number,
    private readonly aliases: Aliases,
  ) {
    this.lineEnd = source.indexOf('\n');
  }

  *documents(): Generator<YamlNode> {
    while (this.next < this.events.length) {
      // Past the event that opens the document.
      this.next += 1;
      while (!this.takeEnd()) yield this.node();
    }
  }

  /** Moves past the end of the current document, map or list, if that comes next. */
  private takeEnd(): boolean {
    if (this.events[this.next]?.type !== EVENT_ID.POP) return false;
    this.next += 1;
    return true;
  }

  /** Events come in the order of the text, so the line only ever moves forward. */
  private lineAt(offset: number): number {
    while (this.lineEnd >= 0 && this.lineEnd < offset) {
      this.lineEnd = this.source.indexOf('\n', this.lineEnd + 1);
      this.line += 1;
    }
    return this.line;
  }

  private node(): YamlNode {
    const event = this.events[this.next++] as Exclude<Event, { type: typeof EVENT_ID.POP | typeof EVENT_ID.DOCUMENT }>;
    const anchor = event.anchorStart < 0 ? undefined : this.source.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS)
      return this.aliases.expand(anchor ?? '', this.lineAt(event.anchorStart), this.steps.length);

    let node: YamlNode;
    if (event.type === EVENT_ID.SCALAR) node = this.scalar(event);
    else
      node = event.type === EVENT_ID.MAPPING ? this.map(this.lineAt(event.start)) : this.list(this.lineAt(event.start));
    if (anchor) this.aliases.anchors.set(anchor, node);
    return node;
  }

  private nodeAt(step: PathStep): YamlNode {
    this.steps.push(step);
    const node = this.node();
    this.steps.pop();
    return node;
  }

  private scalar(event: ScalarEvent): YamlNode {
    const line = this.lineAt(event.valueStart);
    const text = getScalarValue(this.source, event);
    const tag = event.tagStart < 0 ? undefined : this.source.slice(event.tagStart, event.tagEnd);
    if (tag === '!!binary') return { value: Buffer.from(text, 'base64').toString(), lines: { line } };
    const isTyped = tag ? /^!!(int|float|bool|null)$/.test(tag) : event.style === SCALAR_STYLE.PLAIN;
    const value = isTyped ? resolvePlainScalar(text) : text;
    return { value, lines: value === text ? { line } : { line, text } };
  }

  private list(line: number): YamlNode {
    const items: unknown[] = [];
    const children = new Map<string, LineTree>();
    while (!this.takeEnd()) {
      const { value, lines } = this.nodeAt(items.length);
      children.set(String(items.length), lines);
      items.push(value);
    }
    return { value: items, lines: { line, children } };
  }

  private map(line: number): YamlNode {
    const map: Record<string, unknown> = {};
    const children = new Map<string, LineTree>();
    const merged = new Set<string>();
    while (!this.takeEnd()) {
      const isPlain = (this.events[this.next] as ScalarEvent).style === SCALAR_STYLE.PLAIN;
      const { value: keyValue, lines: keyLines } = this.node();
      const fault = isPlain || typeof keyValue !== 'string' ? keyFault(keyValue) : undefined;
      if (fault) throw new YamlError(fault, keyLines.line);
      const key = String(keyValue);
      const { value, lines } = this.nodeAt(key);
      if (key !== '<<' || !isPlain) {
        // A key may replace a merged one once.
        if (children.has(key) && !merged.has(key))
          this.duplicates.push({ steps: [...this.steps, key], line: keyLines.line });
        merged.delete(key);
        setField(map, key, value);
        children.set(key, lines.line === keyLines.line ? lines : { ...lines, line: keyLines.line });
        continue;
      }
      // Kubernetes' parser applies a merge where it stands, over the keys before it. Of several maps the first wins.
      const sources = Array.isArray(value)
        ? value.map((item, index) => [item, lines.children?.get(String(index))] as const)
        : [[value, lines] as const];
      for (const [source, sourceLines] of sources.reverse()) {
        if (!isRecord(source)) throw new YamlError('"<<" merges only maps', keyLines.line);
        for (const [name, field] of Object.entries(source)) {
          setField(map, name, field);
          children.set(name, sourceLines?.children?.get(name) ?? keyLines);
          merged.add(name);
        }
      }
    }
    return { value: map, lines: { line, children } };
  }
}

export function parseYaml(text: string, firstLine = 1, aliases = new Aliases()): ParsedYaml {
  // YAML 1.1, and so kubectl, also ends a line at these three. Editors do not, and neither does our count at "\r".
  const broken = text.replace(/\r\n?/g, '\n').replace(/[\u0085\u2028\u2029]/g, '\r');
  const { source, events } = readEvents(broken, firstLine);
  const builder = new ValueBuilder(source, events, firstLine, aliases);
  return { documents: [...builder.documents()].filter(({ value }) => value !== null), duplicates: builder.duplicates };
}
