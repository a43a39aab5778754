// A unified diff that shows no credential. Its context ends where one stands.
import { formatPatch, FILE_HEADERS_ONLY, structuredPatch, type StructuredPatchHunk } from 'diff';
import type { EditableDocument } from '../parse/edit/document.ts';
import { EditableFile } from '../parse/edit/file.ts';
import { YamlError } from '../parse/yaml.ts';
import { REDACTED, redactText } from '../snapshot/credentials.ts';
import { redactSource } from '../snapshot/redact-source.ts';
import { redactDocument } from '../snapshot/redact.ts';
import { getOrCreate } from '../support/collections.ts';
import type { FileChange } from './workspace.ts';

const CONTEXT = 3;

export interface Diff {
  text: string;
  /** What `git apply` makes of it. It takes a hunk with no context after it only with --unidiff-zero. */
  applies: 'yes' | 'with --unidiff-zero' | 'no';
}

/** A comment may be a setting that was switched off, or the data of a Secret. */
function withoutTellingComments(text: string): string {
  const comments = (text.match(/(?<=#).*/g) ?? []).join('\n');
  const isTelling =
    redactText(comments) !== comments || /^\W*(string)?data:|\b(password|token) (is|was) /im.test(comments);
  return isTelling ? text.replace(/#.*/g, `# ${REDACTED}`) : text;
}

function redactedDocument(document: EditableDocument): string {
  const { text } = document;
  try {
    return redactSource(text, redactDocument(document.value()), { mark: REDACTED, between: withoutTellingComments });
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    return text.replace(/^(?!---\s*$).*\S.*/gm, REDACTED);
  }
}

/** Returns a function that gives a line as it may be shown, by its index. */
function redactedLines(text: string): (index: number) => string {
  const file = new EditableFile(text);
  const lines = new Map<EditableDocument, string[]>();
  return (index) => {
    const document = file.documentAt(index + 1);
    const own = getOrCreate(lines, document, () => redactedDocument(document).split('\n'));
    return own[index + 1 - file.lineOf(document)] ?? '';
  };
}

interface Line {
  /** With its sign, and the note that it has no line end. */
  texts: string[];
  isChanged: boolean;
  isRedacted: boolean;
  oldStart: number;
  newStart: number;
}

function linesOf(
  { oldStart, newStart, lines }: StructuredPatchHunk,
  shown: Record<'before' | 'after', (index: number) => string>,
): Line[] {
  return lines.flatMap((line, index): Line[] => {
    const [sign, text] = [line.charAt(0), line.slice(1)];
    if (sign === '\\') return [];
    const redacted = sign === '+' ? shown.after(newStart - 1) : shown.before(oldStart - 1);
    const isRedacted = redacted !== text.replace(/^\uFEFF/, '');
    const note = lines.slice(index + 1, index + 2).filter((next) => next.startsWith('\\'));
    const texts = [isRedacted ? sign + redacted : line, ...note];
    const result = { texts, isChanged: sign !== ' ', isRedacted, oldStart, newStart };
    if (sign !== '+') oldStart++;
    if (sign !== '-') newStart++;
    return [result];
  });
}

/** Cuts a hunk at each line of context that may not be shown, and drops the parts that change nothing. */
function partsOf(lines: Line[]): Line[][] {
  const parts: Line[][] = [[]];
  for (const line of lines) {
    if (line.isRedacted && !line.isChanged) parts.push([]);
    else parts.at(-1)?.push(line);
  }
  return parts.flatMap((part, index) => {
    const first = part.findIndex(({ isChanged }) => isChanged);
    if (first < 0) return [];
    // With more context before a change than after it, `patch` looks for it at the end of the file.
    const after =
      index < parts.length - 1 ? part.length - 1 - part.findLastIndex(({ isChanged }) => isChanged) : CONTEXT;
    return [part.slice(Math.max(0, first - Math.max(after, 1)))];
  });
}

function hunkOf(lines: Line[]): StructuredPatchHunk {
  const [{ oldStart, newStart }] = lines as [Line];
  const without = (sign: string): number => lines.filter(({ texts: [text] }) => !text?.startsWith(sign)).length;
  return {
    oldStart,
    oldLines: without('+'),
    newStart,
    newLines: without('-'),
    lines: lines.flatMap(({ texts }) => texts),
  };
}

export function diffOf({ file, before, after }: FileChange): Diff {
  const patch = structuredPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, { context: CONTEXT });
  const shown = { before: redactedLines(before), after: redactedLines(after) };
  const whole = patch.hunks.map((hunk) => linesOf(hunk, shown));
  const parts = whole.flatMap(partsOf);
  const ends = new Set(whole.map((lines) => lines.at(-1)));
  const lacksContext = parts.some((part) => part.at(-1)?.isChanged && !ends.has(part.at(-1)));
  return {
    text: formatPatch({ ...patch, hunks: parts.map(hunkOf) }, FILE_HEADERS_ONLY),
    applies: parts.flat().some(({ isRedacted }) => isRedacted) ? 'no' : lacksContext ? 'with --unidiff-zero' : 'yes',
  };
}
