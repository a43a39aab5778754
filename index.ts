// The library's public entry. docs/extending.md describes it.
import { certifySnapshot } from './lib/evaluate/certify.ts';
import { prepare, type Selection } from './lib/run/prepare.ts';
import { readSource, type SourceOptions } from './lib/run/take-snapshot.ts';
import type { FixOptions, FixResult } from './lib/fix/fix.ts';
import type { Report } from './lib/report/report.ts';
import type { Snapshot } from './lib/snapshot/snapshot.ts';
import { type Format, formatsNamed, renderPieces, writeReports as writeFormats } from './reports/index.ts';
import { checks } from './suites/index.ts';

export type { Config, ConfigInput } from './lib/config/config.ts';
export type { Place, Result } from './lib/check/check.ts';
export * from './lib/check/plugin-api.ts';
export type { CheckReport, FrameworkReport, Report, ReportObject, Verdict } from './lib/report/report.ts';
export type { KubeObject } from './lib/kubernetes/api/objects.ts';
export { saveSnapshot } from './lib/snapshot/file.ts';
export { UsageError } from './lib/support/errors.ts';
export type { FixOptions, FixResult, Format, Selection, Snapshot, SourceOptions };

/** Reads what the selected checks need: from the paths in `from`, which may name a saved snapshot, or from a cluster. */
export async function takeSnapshot(options: Selection & SourceOptions = {}): Promise<Snapshot> {
  return readSource(await prepare(checks, options), options);
}

/** Runs the selected checks. Give it the selection that the snapshot was taken with. */
export async function certify(snapshot: Snapshot, selection: Selection = {}): Promise<Report> {
  return certifySnapshot(snapshot, await prepare(checks, selection));
}

/** Repairs findings in the files that `from` names. Only with `write` does it change them. */
export async function fix(options: Selection & FixOptions): Promise<FixResult> {
  const { fixFiles } = await import('./lib/fix/fix.ts');
  return fixFiles(await prepare(checks, options), options);
}

/** A report as one string. `writeReports` streams, and takes reports of any size. */
export async function renderReport(report: Report, format: Format): Promise<string> {
  const [known = format] = formatsNamed([format]);
  return [...(await renderPieces(report, known))].join('');
}

/** Writes each format into the folder under its usual name, and returns the files. */
export async function writeReports(report: Report, formats: Format[], folder: string): Promise<string[]> {
  return writeFormats(report, formatsNamed(formats), folder);
}
