// Reads a saved report.
import { statSync } from 'node:fs';
import * as z from 'zod';
import { isRecord, sumOf } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { fieldPath, type PathStep } from '../support/field-path.ts';
import { inMebibytes, LIMITS } from '../support/limits.ts';
import { VERSION } from '../support/package-files.ts';
import { readText } from '../support/read-text.ts';
import { listed, shortened } from '../support/text.ts';
import { upToDate } from './migrations.ts';
import { reportSchema } from './schema.ts';
import { evidenceOf, runVerdictOf } from './verdict.ts';

export const reportFileSchema = reportSchema.extend({
  settingsDigest: z.string().describe('The digest of tool, selection and config.'),
});

export type ReportFile = z.output<typeof reportFileSchema>;

/** It is a report, but not as it was written. `verify` reports this as a finding; other commands refuse to go on. */
export class DamagedReport extends UsageError {}

const NAME_ONE = 'Name the report.json that a run wrote.';
const STRING_OR_KEY = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

/** A person reads the first of two equal keys, and a program the last. */
function repeatedKeyIn(text: string, value: unknown): string | undefined {
  const surplus = new Map<string, number>();
  const count = (json: string, step: number): void => {
    for (const [, key = '', colon] of json.matchAll(STRING_OR_KEY))
      if (colon) surplus.set(key, (surplus.get(key) ?? 0) + step);
  };
  count(text, 1);
  count(JSON.stringify(value), -1);
  const isLonger = sumOf([...surplus.values()], Number) > 0;
  return isLonger ? [...surplus].find(([, more]) => more > 0)?.[0] : undefined;
}

function fieldsIn(file: string): Record<string, unknown> {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LIMITS.fileBytes)
    throw new UsageError(`The report ${file} is larger than the limit of ${inMebibytes(LIMITS.fileBytes)}.`);
  const text = readText(file, 'the report');
  let value: unknown;
  let repeated: string | undefined;
  try {
    value = JSON.parse(text);
    repeated = repeatedKeyIn(text, value);
  } catch {
    throw new DamagedReport(
      `The report ${file} is damaged, or is none: it is not one whole JSON document. ${NAME_ONE}`,
    );
  }
  if (repeated)
    throw new DamagedReport(`The report ${file} is damaged: it has the key ${shortened(repeated, 60)} twice.`);
  return isRecord(value) ? value : {};
}

/** The report, up to date and with the verdict that its checks give, and as it stands in the file. */
export async function loadReport(file: string): Promise<{ report: ReportFile; asSaved: ReportFile }> {
  const fields = fieldsIn(file);
  const { apiVersion, kind } = fields;
  if (kind !== 'Report' || !String(apiVersion).startsWith('kube-certify/')) {
    throw new UsageError(`${file} is not a kube-certify report: it lacks the apiVersion and kind of one. ${NAME_ONE}`);
  }
  if (apiVersion !== reportSchema.shape.apiVersion.value)
    throw new UsageError(`The report ${file} has the newer format ${String(apiVersion)}. Upgrade kube-certify.`);

  const { data, error } = reportFileSchema.safeParse(fields);
  const asSaved = fields as ReportFile;
  if (data) {
    const report = upToDate({ ...asSaved, config: data.config });
    return { report: { ...report, verdict: runVerdictOf(evidenceOf(report)) }, asSaved };
  }
  const faults = error.issues.map(({ path, message }) => `${fieldPath('', ...(path as PathStep[]))} (${message})`);
  const writer = reportSchema.shape.tool.safeParse(fields.tool).data?.version ?? VERSION;
  const hint = writer === VERSION ? '' : ` Or it needs kube-certify ${writer}, which wrote it; this is ${VERSION}.`;
  throw new DamagedReport(`The report ${file} is damaged at ${listed(faults, 'and', 4)}.${hint}`);
}
