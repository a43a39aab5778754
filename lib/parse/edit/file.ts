// A file's text as documents that can be edited, and the objects and fields that stand on a line of it.
import { getOrCreate, groupBy, isRecord, lazy } from '../../support/collections.ts';
import { fieldPath, type PathStep, valueAt, valueAtSteps } from '../../support/field-path.ts';
import { countLines } from '../documents.ts';
import { YamlError } from '../yaml.ts';
import { EditableDocument } from './document.ts';
import { EditRefused, wordPattern } from './edits.ts';
import { nameOfMember, type SyntaxNode, resolved, type Span } from './syntax.ts';

/** A value in a document. */
export interface DocumentNode {
  document: EditableDocument;
  path: string;
  value: unknown;
}

export interface ObjectIdentity {
  kind: string;
  name: string;
  namespace?: string;
}

// Before a line of "---", between JSON values as jq writes them, and around a byte-order mark that starts a line.
const BEFORE_BOUNDARY = /\n(?=---(?!\S)|\uFEFF)|\}\r?\n(?=\{)|\uFEFF(?<=(?:^|\n).)(?!$)/g;

function piecesOf(text: string): string[] {
  const starts = [0, ...Array.from(text.matchAll(BEFORE_BOUNDARY), (match) => match.index + match[0].length)];
  return starts.map((start, index) => text.slice(start, starts[index + 1]));
}

/** The paths of a document's objects: the document itself, or the items of its Lists. */
function objectPaths(value: unknown, steps: PathStep[] = []): PathStep[][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => objectPaths(item, [...steps, index]));
  if (!isRecord(value)) return [];
  return Array.isArray(value.items) && !value.spec ? objectPaths(value.items, [...steps, 'items']) : [steps];
}

const writtenName = (object: unknown): string =>
  String(valueAt(object, 'metadata', 'name') ?? valueAt(object, 'metadata', 'generateName') ?? '');

/** The paths of the scalars whose members reach into the span. */
function scalarsIn(node: SyntaxNode, span: Span, steps: PathStep[] = []): PathStep[][] {
  if (!('members' in node)) return resolved(node).type === 'scalar' ? [steps] : [];
  return node.members.flatMap((member, index) =>
    member.start <= span.end && span.start <= member.end
      ? scalarsIn(member.value, span, [...steps, nameOfMember(member) ?? index])
      : [],
  );
}

export class EditableFile {
  /** Byte-order marks stand between the documents. */
  private readonly pieces: (EditableDocument | string)[];
  readonly documents: EditableDocument[] = [];
  private readonly lines = new Map<EditableDocument, number>();
  private readonly objectsByName = new Map<EditableDocument, Map<string, PathStep[][]>>();

  constructor(readonly text: string) {
    let line = 1;
    this.pieces = piecesOf(text).map((piece) => {
      if (piece === '\uFEFF') return piece;
      const document = new EditableDocument(piece);
      this.documents.push(document);
      this.lines.set(document, line);
      line += countLines(piece);
      return document;
    });
  }

  /** The whole text, with other texts for some of its documents. */
  with(texts: Map<EditableDocument, string>): string {
    return this.pieces.map((piece) => (typeof piece === 'string' ? piece : (texts.get(piece) ?? piece.text))).join('');
  }

  /** The line on which a document starts. */
  lineOf(document: EditableDocument): number {
    return this.lines.get(document) ?? 1;
  }

  documentAt(line: number): EditableDocument {
    let [low, high] = [0, this.documents.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.lineOf(this.documents[middle] as EditableDocument) <= line) low = middle;
      else high = middle - 1;
    }
    return this.documents[low] ?? new EditableDocument('');
  }

  /** The object that a line belongs to. Without an identity, the line alone must tell. */
  objectAt(line: number, identity?: ObjectIdentity): DocumentNode {
    const { document, fields } = this.lookAt(line);
    const named = this.objectsIn(document, identity);
    const holds = (steps: PathStep[]): boolean =>
      fields().some((field) => steps.every((step, index) => field[index] === step));
    const [steps, second] = named.length > 1 ? named.filter(holds) : named;
    if (!steps || second) throw new EditRefused('The object cannot be told apart in the text of its file.');
    return nodeAt(document, steps);
  }

  /** The first document that is more than comments. */
  firstObject(): DocumentNode {
    const first = this.documents.find(({ text }) => /^(?!---)[^\s#]/m.test(text));
    return this.objectAt(first ? this.lineOf(first) : 1);
  }

  /** The texts, numbers and booleans on a line. With `word`, only the texts that hold it. */
  fieldsAt(line: number, word?: string): DocumentNode[] {
    const { document, fields } = this.lookAt(line);
    const nodes = fields().map((steps) => nodeAt(document, steps));
    return word === undefined ? nodes : nodes.filter(({ value }) => wordPattern(word).test(String(value)));
  }

  private objectsIn(document: EditableDocument, identity?: ObjectIdentity): PathStep[][] {
    const root = document.value();
    if (!identity) return objectPaths(root);
    const byName = getOrCreate(this.objectsByName, document, () =>
      groupBy(objectPaths(root), (steps) => writtenName(valueAtSteps(root, steps))),
    );
    // A List's items may leave out their kind, and any object its namespace.
    const mayHave =
      (value: string | undefined, ...keys: string[]) =>
      (steps: PathStep[]): boolean =>
        (valueAtSteps(root, [...steps, ...keys]) ?? value) === value;
    const named = (byName.get(identity.name) ?? []).filter(mayHave(identity.kind, 'kind'));
    // A bundle's objects are judged in another namespace than they name.
    const placed = named.filter(mayHave(identity.namespace, 'metadata', 'namespace'));
    return placed.length > 0 ? placed : named;
  }

  private lookAt(line: number): { document: EditableDocument; fields: () => PathStep[][] } {
    const document = this.documentAt(line);
    const first = this.lineOf(document);
    let root: SyntaxNode | undefined;
    try {
      document.value();
      root = document.syntax();
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      throw new EditRefused(`Its text cannot be edited as one YAML or JSON document: ${error.message}.`);
    }
    const fields = (): PathStep[][] => {
      const lines = document.text.split('\n', line - first + 1);
      const end = lines.join('\n').length;
      return root ? scalarsIn(root, { start: end - (lines.at(-1)?.length ?? 0), end }) : [];
    };
    return { document, fields: lazy(fields) };
  }
}

const nodeAt = (document: EditableDocument, steps: PathStep[]): DocumentNode => ({
  document,
  path: fieldPath('', ...steps),
  value: valueAtSteps(document.value(), steps),
});
