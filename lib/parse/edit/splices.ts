// From an edit of a field to the least change of a document's text that makes it.
import { parseFieldPath, type PathStep } from '../../support/field-path.ts';
import { resolvePlainScalar } from '../scalars.ts';
import { EditRefused, type TextEdit, wordPattern, wrapped } from './edits.ts';
import { columnOf, isFilled, Layout, lineEndOf, lineStartOf } from './layout.ts';
import {
  type Collection,
  type SyntaxMember,
  memberAt,
  nameOfMember,
  type SyntaxNode,
  resolved,
  type Span,
} from './syntax.ts';

export interface Splice extends Span {
  text: string;
}

interface FoundNode {
  member: SyntaxMember;
  parent: Collection;
}

const insertion = (offset: number, text: string): Splice => ({ start: offset, end: offset, text });
const deletion = (start: number, end: number): Splice => ({ start, end, text: '' });

export function spliced(text: string, splices: Splice[]): string {
  const sorted = splices.toSorted((a, b) => a.start - b.start);
  const parts = sorted.map((splice, index) => text.slice(sorted[index - 1]?.end ?? 0, splice.start) + splice.text);
  return parts.join('') + text.slice(sorted.at(-1)?.end ?? 0);
}

export class Splicer {
  private readonly layout: Layout;

  constructor(
    private readonly text: string,
    private readonly root: SyntaxNode,
  ) {
    this.layout = new Layout(text, root);
  }

  splicesFor(edit: TextEdit): Splice[] {
    const { found, rest } = this.follow(parseFieldPath(edit.path));
    if (edit.op === 'set') return [this.set(found, rest, edit.value, edit.after)];
    if (!found || rest.length > 0) throw new EditRefused(`The file does not hold ${edit.path}.`);
    if (edit.op === 'remove') return [this.remove(found)];
    if (edit.op === 'suffix') return this.suffix(resolved(found.member.value), edit.word, edit.suffix);
    if (memberAt(found.parent, edit.to)) throw new EditRefused(`The key ${edit.to} is already there.`);
    if (!found.member.key) throw new EditRefused(`${edit.path} is no key.`);
    return [this.replace(found.member.key, edit.to)];
  }

  /** The last member on the path that exists, and the steps beyond it. */
  private follow(steps: PathStep[]): { found?: FoundNode; rest: PathStep[] } {
    let found: FoundNode | undefined;
    for (const [index, step] of steps.entries()) {
      const inner = memberAt(found?.member.value ?? this.root, step);
      if (!inner) return { found, rest: steps.slice(index) };
      found = inner;
    }
    return { found, rest: [] };
  }

  private textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The blanks before a member that starts its line. */
  private marginOf({ start }: SyntaxMember): string | undefined {
    return /^[ \t]*$/.exec(this.text.slice(lineStartOf(this.text, start), start))?.[0];
  }

  /** A value on one line. Text gets the quotes that `like` has. */
  private quotedLike(like: SyntaxNode | undefined, value: unknown): string {
    const quote = like?.type === 'scalar' && typeof value === 'string' ? this.textOf(like)[0] : undefined;
    if (quote === "'" && /^[ -~]*$/.test(String(value))) return `'${String(value).replaceAll("'", "''")}'`;
    return quote === '"' ? JSON.stringify(value) : this.layout.inline(value);
  }

  private replace(node: SyntaxNode, value: unknown): Splice {
    return { start: node.start, end: node.end, text: this.quotedLike(node, value) };
  }

  private set(found: FoundNode | undefined, rest: PathStep[], value: unknown, after?: string): Splice {
    const node = resolved(found?.member.value ?? this.root);
    const [step, ...deeper] = rest;
    if ('members' in node && step !== undefined && (node.type === 'list') === (typeof step === 'number'))
      return this.add(node, step, wrapped(deeper, value), after);
    const isNull = node.type === 'scalar' && resolvePlainScalar(this.textOf(node)) === null;
    if (!found || (step !== undefined && !isNull)) throw new EditRefused('A field on its path has the wrong type.');

    const whole = wrapped(rest, value);
    // What stood on lines of its own may be indented too little for a value of one line.
    if ('members' in node ? !node.isFlow : node.type === 'scalar' && node.isBlock) {
      const { key, start, end } = found.member;
      return { start: key?.end ?? start, end, text: `${key ? ':' : '-'} ${this.layout.inline(whole)}` };
    }
    if (node.start < node.end) return this.replace(node, whole);
    if (found.parent.isFlow || !isFilled(whole)) return insertion(node.start, ` ${this.layout.inline(whole)}`);
    return this.linesAfter(found.member, this.layout.nested(whole));
  }

  private linesAfter({ start, end }: SyntaxMember, lines: string[]): Splice {
    return insertion(lineEndOf(this.text, end), this.layout.following(lines, columnOf(this.text, start)));
  }

  private add(parent: Collection, step: PathStep, value: unknown, after?: string): Splice {
    const { layout } = this;
    const model = parent.members.find((member) => after !== undefined && nameOfMember(member) === after);
    const previous = model ?? parent.members.at(-1);
    if (previous && !parent.isFlow && (isFilled(value) || parent.type === 'list'))
      return this.linesAfter(previous, layout.block(wrapped([step], value)));

    const margin = previous && this.marginOf(previous);
    const key = parent.type === 'map' ? `${this.quotedLike(model?.key, step)}:${layout.gap}` : '';
    const member = key + (isFilled(value) ? layout.inline(value, margin) : this.quotedLike(model?.value, value));
    if (!previous) return insertion(parent.start + 1, member);
    if (!parent.isFlow) return this.linesAfter(previous, [member]);
    return insertion(previous.end, `,${margin === undefined ? layout.gap : layout.lineEnd + margin}${member}`);
  }

  private remove({ member, parent }: FoundNode): Splice {
    const { members, isFlow } = parent;
    const index = members.indexOf(member);
    const [previous, next] = [members[index - 1], members[index + 1]];
    if (!previous && !next) {
      if (isFlow) return deletion(parent.start + 1, parent.end - 1);
      // A block list may stand in its key's column, where brackets may not.
      return { start: member.start, end: member.end, text: parent.type === 'map' ? '{}' : '  []' };
    }
    if (isFlow || this.marginOf(member) === undefined)
      return next ? deletion(member.start, next.start) : deletion(previous?.end ?? member.start, member.end);
    const [start, end] = [lineStartOf(this.text, member.start), lineEndOf(this.text, member.end)];
    return next
      ? deletion(start, this.text.indexOf('\n', end) + 1)
      : deletion(start - (this.text[start - 2] === '\r' ? 2 : 1), end);
  }

  private suffix(node: SyntaxNode, word: string, suffix: string): Splice[] {
    const pattern = wordPattern(word);
    const count = node.type === 'scalar' ? [...node.text.matchAll(pattern)].length : 0;
    if (node.type !== 'scalar' || count === 0) throw new EditRefused(`The field's text does not hold ${word}.`);
    // In a script, "nginx" may be the program as well as the image.
    if (count > 1 && !/[/:]/.test(word)) throw new EditRefused(`The field's text holds "${word}" more than once.`);
    const written = [...this.textOf(node).matchAll(pattern)];
    if (written.length === count)
      return written.map(({ index }) => insertion(node.start + index + word.length, suffix));
    // It is written with escapes, such as JSON's \/.
    return [
      this.replace(
        node,
        node.text.replace(pattern, () => word + suffix),
      ),
    ];
  }
}
