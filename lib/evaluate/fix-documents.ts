// The texts that a renderer needs to give a report's edits as lines and columns.
import type { CheckReport } from '../report/report.ts';
import type { DocumentText } from '../snapshot/origin.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { countLines } from '../parse/documents.ts';
import { compareText, groupBy } from '../support/collections.ts';

/** The documents in which a finding has an edit that needs no registry. */
export function documentsWithFixes(
  { entries }: Snapshot,
  checks: CheckReport[],
): (DocumentText & { file: string })[] | undefined {
  const locations = checks.flatMap(({ objects }) =>
    objects.flatMap(({ fix, location }) => (location && fix?.edits.every(({ op }) => op !== 'pin') ? location : [])),
  );
  const byFile = groupBy(locations, ({ file }) => file);
  const documents = new Map<string, DocumentText & { file: string }>();
  for (const { origin } of entries) {
    const inFile = origin && byFile.get(origin.file);
    if (!inFile || !origin.document) continue;
    const { file, document } = origin;
    const last = document.line + countLines(document.text.trimEnd());
    if (inFile.some(({ line }) => document.line <= line && line <= last))
      documents.set(`${document.line}:${file}`, { file, ...document });
  }
  const sorted = [...documents.values()].sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
  return sorted.length > 0 ? sorted : undefined;
}
