// The files of one run.
import type { KeyObject } from 'node:crypto';
import { join } from 'node:path';
import type { Report } from '../lib/report/report.ts';
import { saveSnapshot } from '../lib/snapshot/file.ts';
import type { Snapshot } from '../lib/snapshot/snapshot.ts';
import { type Format, RESULT_FILES, writeReports } from '../reports/index.ts';
import { settingsDigestOf } from '../reports/json.ts';

export interface Outputs {
  folder: string;
  formats: Format[];
  snapshotFile?: string;
  signingKey?: KeyObject;
}

/** Returns the reports that it wrote. */
export async function writeResults(report: Report, snapshot: Snapshot, outputs: Outputs): Promise<string[]> {
  const { folder, formats, snapshotFile, signingKey } = outputs;
  if (snapshotFile) await saveSnapshot(snapshot, snapshotFile);
  const files = await writeReports(report, formats, folder, RESULT_FILES);
  if (!signingKey) return files;
  const { testResultOf, writeSignature } = await import('../lib/report/signature.ts');
  const main = join(folder, 'report.json');
  const result = testResultOf(report, settingsDigestOf(report));
  return [
    ...files,
    await writeSignature(
      signingKey,
      [main, ...files.filter((file) => file !== main), ...(snapshotFile ? [snapshotFile] : [])],
      result,
    ),
  ];
}
