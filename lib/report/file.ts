// Reads a saved report as a stream, since it may be larger than a string can be.
import { createReadStream } from 'node:fs';
import { Tokenizer, TokenParser } from '@streamparser/json';
import * as z from 'zod';
import { causeOf, UsageError } from '../support/errors.ts';
import { fieldPath, type PathStep } from '../support/field-path.ts';
import { VERSION } from '../support/package-files.ts';
import { listed, quoted } from '../support/text.ts';
import { upToDate } from './migrations.ts';
import { reportSchema } from './schema.ts';
import { evidenceOf, runVerdictOf } from './verdict.ts';

export const reportFileSchema = reportSchema.extend({
  settingsDigest: z.string().describe('The digest of tool, selection and config.'),
});

export type ReportFile = z.output<typeof reportFileSchema>;

/** It is a report, but not as it was written. `verify` reports this as a finding; other commands refuse to go on. */
export class DamagedReport extends UsageError {}

const DEEPEST_NESTING = 100;

/** The file's top-level fields as far as they could be read, and what stopped the reading. */
async function parseJson(file: string): Promise<{ fields: Record<string, unknown>; fault?: string }> {
  const [tokenizer, parser] = [new Tokenizer(), new TokenParser()];
  tokenizer.onToken = (token) => parser.write(token);
  const keysByDepth: Set<string>[] = [];
  let fields: Record<string, unknown> = {};
  let fault: string | undefined;
  parser.onValue = ({ key, parent, stack }) => {
    if (stack.length > DEEPEST_NESTING) throw new RangeError();
    if (stack.length === 1) fields = parent as Record<string, unknown>;
    keysByDepth.length = stack.length + 1;
    if (typeof key !== 'string') return;
    // A person reads the first of two equal keys, and a program the last.
    const keys = (keysByDepth[stack.length] ??= new Set());
    if (keys.has(key)) fault ??= `it has the key ${quoted(key)} twice`;
    keys.add(key);
  };
  try {
    for await (const bytes of createReadStream(file)) tokenizer.write(bytes as Buffer);
    if (!parser.isEnded) return { fields, fault: 'it is cut short' };
    tokenizer.end();
    return { fields, fault };
  } catch (error) {
    if (error instanceof Error && 'syscall' in error)
      throw new UsageError(`Cannot read the report ${file}: ${causeOf(error)}.`);
    return { fields, fault: 'it is not valid JSON' };
  }
}

/** The report, up to date and with the verdict that its checks give, and as it stands in the file. */
export async function loadReport(file: string): Promise<{ report: ReportFile; asSaved: ReportFile }> {
  const { fields, fault } = await parseJson(file);
  const { apiVersion, kind } = fields;
  if (kind !== 'Report' || !String(apiVersion).startsWith('kube-certify/')) {
    const cause = kind === 'Snapshot' ? 'it is a snapshot' : (fault ?? 'it lacks the apiVersion and kind of one');
    throw new UsageError(`${file} is not a kube-certify report: ${cause}. Name the report.json that a run wrote.`);
  }
  if (apiVersion !== reportSchema.shape.apiVersion.value)
    throw new UsageError(`The report ${file} has the newer format ${String(apiVersion)}. Upgrade kube-certify.`);
  if (fault) throw new DamagedReport(`The report ${file} is damaged: ${fault}.`);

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
