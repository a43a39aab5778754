// From the text of one file to snapshot entries.
import { describeObject, isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import { type Parsed, parseDocuments } from '../../parse/documents.ts';
import { type LineTree, subtreeAt } from '../../parse/line-tree.ts';
import { withoutToolOutput } from '../../parse/tool-output.ts';
import { YamlError, type YamlNode } from '../../parse/yaml.ts';
import { admit } from '../../snapshot/admit.ts';
import { originOf } from '../../snapshot/lines.ts';
import { createSharer } from '../../snapshot/sharing.ts';
import type { Entry, Problem } from '../../snapshot/snapshot.ts';
import { extended, isRecord } from '../../support/collections.ts';
import { fieldPath, parseFieldPath, valueAt } from '../../support/field-path.ts';
import { LIMITS } from '../../support/limits.ts';
import { listed, quoted } from '../../support/text.ts';
import { bearsOnRendering, type Original } from './originals.ts';
import { declarationFault, recognize } from './recognize.ts';

const MOST_PROBLEMS = 50;

/** What one file gave. Its objects may still lack their namespace, which depends on CRDs in other files. */
export interface Manifest {
  file: string;
  entries: Entry[];
  problems: Problem[];
  /** Why the file, or a part of it, was left out. */
  skipped?: string;
  originals?: Original[];
  /** The tool whose source it is, unless a renderer takes it as it stands. */
  tool?: string;
}

export const skippedFile = (file: string, skipped: string): Manifest => ({ file, entries: [], problems: [], skipped });

const withProblem =
  (severity: Problem['severity']) =>
  (file: string, message: string): Manifest => ({
    file,
    entries: [],
    problems: [{ severity, message, location: { file, line: 1 } }],
  });

export const faultyFile = withProblem('error');
export const warningOn = withProblem('warning');

/** For rendered text, whose own lines the user never sees: the lines in the file that it was rendered from. */
export type SourceLines = (object: KubeObject) => LineTree;

class ManifestReader {
  readonly entries: Entry[] = [];
  readonly problems: Problem[] = [];
  readonly originals: Original[] = [];
  /** The lines of the documents that are no Kubernetes objects. */
  readonly others: number[] = [];
  private readonly counts = { error: 0, warning: 0 };
  private readonly share = createSharer();

  constructor(
    private readonly file: string,
    private readonly sourceLines?: SourceLines,
  ) {}

  private report(severity: Problem['severity'], message: string, line: number): void {
    const count = ++this.counts[severity];
    if (count > MOST_PROBLEMS + 1) return;
    const last = severity === 'error' ? 'The rest of the file was not read.' : 'Further ones are not listed.';
    this.problems.push({
      severity,
      message: count > MOST_PROBLEMS ? `${this.file} has more than ${MOST_PROBLEMS} ${severity}s. ${last}` : message,
      location: { file: this.file, line: this.sourceLines ? 1 : line },
    });
  }

  read(stream: Iterable<Parsed | YamlError>, itemType?: object): void {
    for (const parsed of stream) {
      if (this.counts.error > MOST_PROBLEMS || this.entries.length > LIMITS.objects) return;
      if (parsed instanceof YamlError) {
        this.report('error', `${this.file} cannot be read: ${parsed.message}.`, parsed.line);
        continue;
      }
      this.duplicates(parsed);
      const before = this.entries.length;
      for (const document of parsed.documents) this.document(document, itemType, parsed.items);
      const first = this.entries[before];
      if (first && parsed.duplicates.length > 0)
        first.repeatedKeys = parsed.duplicates.map(({ steps }) => fieldPath('', ...steps));
    }
  }

  private duplicates({ duplicates }: Parsed): void {
    const [kind, metadata] = ['kind', 'metadata'].map((name) =>
      duplicates.find(({ steps }) => steps.length === 1 && steps[0] === name),
    );
    if (kind && metadata)
      return this.report('error', 'A second object starts without "---" before it, and hides the first.', kind.line);
    for (const { steps, line } of duplicates)
      this.report('warning', `${fieldPath('', ...steps)} stands twice. Only its last value counts.`, line);
  }

  /** `itemType` is set within a List, whose items may leave out what it says. */
  private document({ value, lines }: YamlNode, itemType?: object, longItems?: Parsed['items']): void {
    if (Array.isArray(value)) {
      value.forEach((item, index) => this.document({ value: item, lines: subtreeAt(lines, [index]) }, itemType));
      return this.read(longItems ?? [], itemType);
    }
    if (value === null) return;
    if (!isRecord(value)) return void this.others.push(lines.line);

    const document: Record<string, unknown> = extended(itemType, value);
    const { apiVersion, kind, items } = document;
    const isNamedList = typeof kind === 'string' && kind.endsWith('List');
    const isList = valueAt(document, 'metadata', 'name')
      ? isNamedList && Array.isArray(items) && !document.spec
      : (isNamedList && !document.spec) || Array.isArray(items);
    if (!isList && !longItems) return this.object(document, lines);

    this.strays(document, lines, 'A list keeps them under "items"', 'items');
    if (valueAt(document, 'metadata', 'continue'))
      this.report('error', 'This list is only one page of a longer one.', lines.line);
    if (items && !Array.isArray(items)) return this.report('error', "This list's items are not a list.", lines.line);
    const typed = isNamedList && kind !== 'List' ? { apiVersion, kind: kind.slice(0, -'List'.length) } : {};
    this.document({ value: items ?? [], lines: subtreeAt(lines, ['items']) }, typed, longItems);
  }

  /** Reports the objects that stand in a wrapper where they are not read. */
  private strays(wrapper: Record<string, unknown>, lines: LineTree, remedy: string, readKey?: string): void {
    for (const [key, value] of Object.entries(wrapper)) {
      if (key === readKey || !Array.isArray(value)) continue;
      if (value.some((item) => isRecord(item) && recognize(item) !== 'other'))
        this.report(
          'error',
          `The objects under ${quoted(key)} were not checked. ${remedy}.`,
          subtreeAt(lines, [key]).line,
        );
    }
  }

  private object(document: Record<string, unknown>, lines: LineTree): void {
    const verdict = recognize(document);
    if (verdict === 'other') {
      // A tool's settings may hold objects as patches. A Template's are meant for a cluster.
      if (document.kind === 'Template') this.strays(document, lines, 'Render it with "oc process --local"');
      return void this.others.push(lines.line);
    }
    if (verdict !== 'object')
      return this.report('error', `A Kubernetes object in ${this.file} was not checked: ${verdict.fault}.`, lines.line);

    const raw = document as unknown as KubeObject;
    const original = bearsOnRendering(raw) && structuredClone(raw);
    const entry = admit(raw, { keepsSchemas: true });
    if (original) this.originals.push({ entry, object: { ...original, metadata: entry.object.metadata } });
    const { object } = entry;
    const tree = this.sourceLines?.(object) ?? lines;
    entry.origin = originOf(object, this.file, tree);
    for (const fault of entry.faults ?? []) fault.line = subtreeAt(tree, parseFieldPath(fault.path)).line;
    if (isObserved(object)) this.share(object, entry.origin);
    this.entries.push(entry);
    const fault = declarationFault(object);
    if (fault)
      this.report('error', `${describeObject(object).trim()} ${fault}${fault.endsWith('?') ? '' : '.'}`, lines.line);
  }
}

export function readManifest(raw: string, file: string, sourceLines?: SourceLines): Manifest {
  const reader = new ManifestReader(file, sourceLines);
  const { text, failure } = withoutToolOutput(raw);
  if (failure) reader.read([failure]);
  reader.read(parseDocuments(text));

  const { entries, problems, others, originals } = reader;
  if (entries.length === 0 && problems.every(({ severity }) => severity === 'warning'))
    return skippedFile(file, 'It holds no Kubernetes object.');
  const manifest = { file, entries, problems, ...(originals.length > 0 && { originals }) };
  if (others.length === 0) return manifest;
  const where = sourceLines ? '' : ` (line ${listed(others.map(String))})`;
  return { ...manifest, skipped: `A part of it is no Kubernetes object${where}. The rest was read.` };
}
