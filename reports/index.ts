// The report formats. A renderer yields text piece by piece, so that no report has to fit in one string.
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Report } from '../lib/report/report.ts';
import { type FileContent, writeTogether } from '../lib/support/atomic-write.ts';
import { unique } from '../lib/support/collections.ts';
import { UsageError } from '../lib/support/errors.ts';
import { listed, suggestion } from '../lib/support/text.ts';

interface Renderer {
  render(report: Report): Iterable<string>;
  /** Further files of the format, by name. */
  companions?(report: Report): FileContent[];
}

// Each is loaded when it is asked for, because start-up is most of a small run.
const FORMATS = {
  json: { file: 'report.json', load: () => import('./json.ts') },
  html: { file: 'report.html', load: () => import('./html.ts') },
  junit: { file: 'junit.xml', load: () => import('./junit.ts') },
  sarif: { file: 'report.sarif', load: () => import('./sarif.ts') },
  markdown: { file: 'report.md', load: () => import('./markdown.ts') },
  csv: { file: 'findings.csv', load: () => import('./csv.ts') },
  claim: { file: 'claim.json', load: () => import('./claim.ts') },
  policyreport: { file: 'policy-report.yaml', load: () => import('./policy-report.ts') },
  gitlab: { file: 'gl-code-quality-report.json', load: () => import('./gitlab.ts') },
  oscal: { file: 'assessment-results.json', load: () => import('./oscal.ts') },
} satisfies Record<string, { file: string; load(): Promise<Renderer> }>;

export type Format = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

export const FLEET_FILES = ['fleet.json', 'fleet.html', 'fleet.sigstore.json'];

/** What an earlier run may have left in a folder. It would pass for this run's. */
export const RESULT_FILES = [
  ...FORMAT_NAMES.map((format) => FORMATS[format].file),
  'controls.csv',
  'report.sigstore.json',
  ...FLEET_FILES,
];

// What each of them has near its start. Other tools write files of the same names.
const OUR_STARTS = [
  /^\{\s*"apiVersion": "kube-certify\//,
  /^## kube-certify: /,
  /^ {4}kube-certify\/verdict: /m,
  /^\[\n(\]\n$|\{"description":.*"fingerprint":"[\da-f]{32}[^"]*","severity":"\w+","location":\{"path":)/,
  /"title":"Results of kube-certify"/,
  /<testsuites name="kube-certify" /,
  /kube-certify<\/title>/,
  /"(driver":\{"name|certSuite)":"kube-certify/,
  /^"(Status","Check|Framework","Control)",/,
  /^\{"mediaType":\s*"application\/vnd\.dev\.sigstore\.bundle/,
];

async function isOurs(file: string): Promise<boolean> {
  const start = await text(createReadStream(file, { end: 1 << 17 })).catch(() => '');
  return OUR_STARTS.some((pattern) => pattern.test(start));
}

export function formatsNamed(names: string[]): Format[] {
  return unique(names).map((name) => {
    const format = FORMAT_NAMES.find((known) => known === name.toLowerCase());
    if (format) return format;
    throw new UsageError(
      `There is no format "${name}".${suggestion(name, FORMAT_NAMES)} The formats are ${listed(FORMAT_NAMES)}.`,
    );
  });
}

export const renderPieces = async (report: Report, format: Format): Promise<Iterable<string>> =>
  (await FORMATS[format].load()).render(report);

export async function contentsOf(report: Report, format: Format): Promise<FileContent[]> {
  const renderer: Renderer = await FORMATS[format].load();
  return [{ file: FORMATS[format].file, chunks: renderer.render(report) }, ...(renderer.companions?.(report) ?? [])];
}

/** Writes the files into the folder, and returns their paths. Those of `replaced` that are ours are removed. */
export async function writeInto(folder: string, contents: FileContent[], replaced: string[] = []): Promise<string[]> {
  const placed = contents.map(({ file, chunks }) => ({ file: join(folder, file), chunks }));
  const outdated: string[] = [];
  for (const name of replaced.filter((name) => !contents.some(({ file }) => file === name)))
    if (await isOurs(join(folder, name))) outdated.push(join(folder, name));
  await writeTogether(placed, outdated);
  return placed.map(({ file }) => file);
}

export async function writeReports(
  report: Report,
  formats: Format[],
  folder: string,
  replaced?: string[],
): Promise<string[]> {
  const contents = await Promise.all(formats.map((format) => contentsOf(report, format)));
  return writeInto(folder, contents.flat(), replaced);
}
