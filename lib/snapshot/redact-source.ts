// Redacts the text of a document, where redact.ts redacts its value. Every line keeps its number.
import type { Splice } from '../parse/edit/splices.ts';
import { nameOfMember, type SyntaxNode, parseSyntax, resolved, type Scalar } from '../parse/edit/syntax.ts';
import { valueAtSteps } from '../support/field-path.ts';

export interface Masking {
  /** What stands for a value. */
  mark: string;
  /** Redacts all that stands between two values: punctuation, and comments. */
  between(text: string): string;
}

const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());

/** Each scalar below a node, with the values that it stands for in `shown`. An alias gives it a second. */
function* scalarsIn(given: SyntaxNode, shown: unknown): Generator<[Scalar, unknown]> {
  const node = resolved(given);
  if (node.type === 'scalar') yield [node, shown];
  if (!('members' in node)) return;
  const last = new Map(node.members.map((member, index) => [nameOfMember(member) ?? index, member]));
  for (const [index, member] of node.members.entries()) {
    const { key, value } = member;
    const step = nameOfMember(member) ?? index;
    const inner = last.get(step) === member ? valueAtSteps(shown, [step]) : undefined;
    // Without a blank after its colon, a value is a part of its key.
    if (key) yield* scalarsIn(key, inner !== undefined || /^[\w./<-]+$/.test(String(step)) ? step : undefined);
    const merged = value.type === 'list' ? value.members.map((item) => item.value) : [value];
    if (step === '<<') for (const source of merged) yield* scalarsIn(source, shown);
    else yield* scalarsIn(value, inner);
  }
}

function isShown({ text }: Scalar, shown: unknown): boolean {
  if (typeof shown === 'string') return shown === text;
  return typeof shown === 'number' || typeof shown === 'boolean' || /^(|~|null)$/.test(text);
}

/** Of a value of several lines, those stay that redaction left alone. */
function masked(written: string, { isBlock }: Scalar, shown: unknown, mark: string): string {
  const kept = new Set(isBlock && typeof shown === 'string' ? linesOf(shown) : []);
  return written.replace(/\S.*/g, (line) => (kept.has(line.trim()) ? line : mark));
}

/** The text of one document, with only the values that `shown` has too. Throws a YamlError if it does not parse. */
export function redactSource(text: string, shown: unknown, { mark, between }: Masking): string {
  const root = parseSyntax(text);
  const texts = new Map<Scalar, string>();
  for (const [scalar, value] of root ? scalarsIn(root, shown) : []) {
    const written = texts.get(scalar) ?? text.slice(scalar.start, scalar.end);
    texts.set(scalar, isShown(scalar, value) ? written : masked(written, scalar, value, mark));
  }
  const values = [...texts].map(([{ start, end }, text]): Splice => ({ start, end, text }));
  const ends = [0, ...values.sort((a, b) => a.start - b.start).map(({ end }) => end)];
  return ends
    .map((end, index) => between(text.slice(end, values[index]?.start)) + (values[index]?.text ?? ''))
    .join('');
}
