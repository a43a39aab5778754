// A finding's edits as SARIF's replacements of text. They are made on the text that the report carries.
import { diffWordsWithSpace } from 'diff';
import type { Edit } from '../lib/check/fix.ts';
import { countLines } from '../lib/parse/documents.ts';
import { EditRefused, type FieldEdit } from '../lib/parse/edit/edits.ts';
import { EditableFile } from '../lib/parse/edit/file.ts';
import { columnOf, lineStartOf } from '../lib/parse/edit/layout.ts';
import type { Report, ReportObject } from '../lib/report/report.ts';
import { HIDDEN } from '../lib/snapshot/origin.ts';
import { getOrCreate, groupBy } from '../lib/support/collections.ts';
import { joinPaths } from '../lib/support/field-path.ts';
import { renderedUnits } from './repairs.ts';

// Each fix parses its document several times. Past this many characters in all, results go without fixes.
const BUDGET = 20_000_000;

type Document = NonNullable<Report['documents']>[number];

export interface TextFix {
  description: string;
  replacements: object[];
}

const needsNoRegistry = (edit: Edit): edit is FieldEdit => edit.op !== 'pin';

/** Word by word, so that nothing of the file but what changes gets into the report. */
function replacementsBetween(before: string, after: string, firstLine: number): object[] {
  const spans: { start: number; end: number; text: string }[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffWordsWithSpace(before, after)) {
    const start = offset;
    if (!added) offset += value.length;
    if (!added && !removed) continue;
    const joined = spans.at(-1)?.end === start ? spans.pop() : undefined;
    spans.push({ start: joined?.start ?? start, end: offset, text: (joined?.text ?? '') + (added ? value : '') });
  }
  // Past what is hidden, a line's columns are not those of the file.
  const isUnknown = (at: number): boolean => before.slice(lineStartOf(before, at), at).includes(HIDDEN);
  if (spans.some(({ start, end, text }) => isUnknown(start) || isUnknown(end) || text.includes(HIDDEN))) return [];
  const lineOf = (at: number): number => firstLine + countLines(before.slice(0, at));
  return spans.map(({ start, end, text }) => ({
    deletedRegion: {
      startLine: lineOf(start),
      startColumn: columnOf(before, start) + 1,
      endLine: lineOf(end),
      endColumn: columnOf(before, end) + 1,
    },
    insertedContent: { text },
  }));
}

export class TextFixes {
  private readonly files = new Map<Document, EditableFile>();
  private readonly documents: Map<string, Document[]>;
  private readonly rendered: Set<string | undefined>;
  private budget = BUDGET;

  constructor({ units = [], documents = [] }: Report) {
    this.documents = groupBy(documents, ({ file }) => file);
    this.rendered = renderedUnits(units);
  }

  /** Those that need no registry. */
  of(finding: ReportObject): TextFix[] {
    const { fix, unit } = finding;
    if (!fix || this.rendered.has(unit)) return [];
    const warning = fix.unsafe ? ' This can change how the workload behaves.' : '';
    return [
      { description: `Repair the finding.${warning}`, replacements: this.replacements(finding, fix.edits) },
      {
        description: 'Take a safe first step. The finding remains.',
        replacements: this.replacements(finding, fix.firstStep ?? []),
      },
    ].filter(({ replacements }) => replacements.length > 0);
  }

  private replacements({ location, ...identity }: ReportObject, edits: Edit[]): object[] {
    if (!location || this.budget < 0 || edits.length === 0) return [];
    const source = this.documents.get(location.file)?.findLast(({ line }) => line <= location.line);
    if (!source || !edits.every(needsNoRegistry)) return [];
    const file = getOrCreate(this.files, source, () => new EditableFile(source.text));
    const line = location.line - source.line + 1;
    if (line > countLines(source.text) + Number(!source.text.endsWith('\n'))) return [];
    try {
      const { document, path } = file.objectAt(line, identity);
      this.budget -= document.text.length;
      const { text } = document.apply([edits.map((edit) => ({ ...edit, path: joinPaths(path, edit.path) }))]);
      return replacementsBetween(document.text, text, source.line);
    } catch (error) {
      if (error instanceof EditRefused) return [];
      throw error;
    }
  }
}
