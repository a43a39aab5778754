// Where each node of one YAML or JSON document stands in its text.
import { COLLECTION_STYLE, type Event, EVENT_ID, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { readEvents } from '../yaml-events.ts';

export interface Span {
  start: number;
  end: number;
}

/** Its span holds its quotes. That of a block scalar is its content, and an absent value's is empty. */
export interface Scalar extends Span {
  type: 'scalar';
  text: string;
  isBlock: boolean;
}

/** A key with its value, or an item with its dash. */
export interface SyntaxMember extends Span {
  key?: SyntaxNode;
  value: SyntaxNode;
}

export interface Collection extends Span {
  type: 'map' | 'list';
  isFlow: boolean;
  members: SyntaxMember[];
}

export type SyntaxNode = Scalar | Collection | (Span & { type: 'alias'; target?: SyntaxNode });

type NodeEvent = Exclude<Event, { type: typeof EVENT_ID.POP | typeof EVENT_ID.DOCUMENT }>;

/** The parser reads a text into which blanks and quotes were put. This takes its offsets back to the original. */
function offsetsInto(text: string, source: string): (offset: number) => number {
  if (source === text) return (offset) => offset;
  const offsets = new Uint32Array(source.length + 1);
  for (let from = 0, to = 0; from <= source.length; from++) {
    offsets[from] = to;
    if (source[from] === text[to] || (source[from] === ' ' && text[to] === '\t')) to++;
  }
  return (offset) => offsets[offset] ?? text.length;
}

class SyntaxBuilder {
  private readonly anchors = new Map<string, SyntaxNode>();
  private readonly original: (offset: number) => number;
  private next = 1;
  /** The end of what was last read. */
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly source: string,
    private readonly events: Event[],
  ) {
    this.original = offsetsInto(text, source);
  }

  /** Moves over blanks, comments and the characters in `also`, and past `mark` if that comes next. */
  private pass(mark: string, also = ''): number {
    const blanks = new RegExp(`(?:[\\s${also}]|#.*)*`, 'y');
    blanks.lastIndex = this.at;
    const found = this.at + (blanks.exec(this.text)?.[0].length ?? 0);
    if (this.text[found] === mark) this.at = found + 1;
    return found;
  }

  node(): SyntaxNode {
    const event = this.events[this.next++] as NodeEvent;
    const anchor = event.anchorStart < 0 ? undefined : this.source.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      this.at = this.original(event.anchorEnd);
      const start = this.original(event.anchorStart) - 1;
      return { type: 'alias', start, end: this.at, target: this.anchors.get(anchor ?? '') };
    }
    const node = event.type === EVENT_ID.SCALAR ? this.scalar(event) : this.collection(event);
    if (anchor) this.anchors.set(anchor, node);
    return node;
  }

  private scalar(event: ScalarEvent): Scalar {
    const { style, valueStart, valueEnd } = event;
    const isBlock = style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK;
    if (valueStart < 0) return { type: 'scalar', text: '', isBlock, start: this.at, end: this.at };
    const quote = isBlock || style === SCALAR_STYLE.PLAIN ? 0 : 1;
    const start = this.original(valueStart - quote);
    const content = this.text.slice(start, this.original(valueEnd + quote));
    this.at = start + (isBlock ? content.trimEnd() : content).length;
    return { type: 'scalar', text: getScalarValue(this.source, event), isBlock, start, end: this.at };
  }

  private collection(event: Extract<Event, { start: number }>): Collection {
    const type = event.type === EVENT_ID.MAPPING ? 'map' : 'list';
    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    const start = this.original(event.start);
    const [opener, closer] = type === 'map' ? ['{', '}'] : ['[', ']'];
    // In [a: 1] a map has no brackets of its own.
    const hasBrackets = isFlow && this.text[start] === opener;
    this.at = hasBrackets ? start + 1 : start;

    const members: SyntaxMember[] = [];
    while (this.events[this.next]?.type !== EVENT_ID.POP) {
      const memberStart = isFlow || type === 'map' ? this.pass('?', ',') : this.pass('-');
      const key = type === 'map' ? this.node() : undefined;
      if (key) this.pass(':');
      members.push({ start: memberStart, key, value: this.node(), end: this.at });
    }
    this.next += 1;
    if (hasBrackets) this.pass(closer, ',');
    return { type, isFlow, members, start, end: this.at };
  }
}

/** Nothing if the text holds no document. Throws a YamlError if it is no YAML. */
export function parseSyntax(text: string): SyntaxNode | undefined {
  const { source, events } = readEvents(text, 1);
  return events.length > 2 ? new SyntaxBuilder(text, source, events).node() : undefined;
}

export const resolved = (node: SyntaxNode): SyntaxNode => (node.type === 'alias' && node.target ? node.target : node);

export const nameOfMember = ({ key }: SyntaxMember): string | undefined =>
  key?.type === 'scalar' ? key.text : undefined;

/** A member and the collection that holds it, which for a key that "<<" merges in is another map. */
export function memberAt(
  node: SyntaxNode,
  step: string | number,
): { member: SyntaxMember; parent: Collection } | undefined {
  const parent = resolved(node);
  if (parent.type !== 'map' && parent.type !== 'list') return undefined;
  if (parent.type === 'list') {
    const member = typeof step === 'number' ? parent.members[step] : undefined;
    return member && { member, parent };
  }
  for (const member of parent.members.toReversed()) {
    if (nameOfMember(member) === String(step)) return { member, parent };
    if (nameOfMember(member) !== '<<') continue;
    const merged = resolved(member.value);
    const sources = merged.type === 'list' ? merged.members.map(({ value }) => value) : [merged];
    const found = sources.map((source) => memberAt(source, step)).find(Boolean);
    if (found) return found;
  }
  return undefined;
}
