// Repeats the run that a report describes, and names where the two part.
import { certifySnapshot } from '../lib/evaluate/certify.ts';
import { planChecks } from '../lib/evaluate/plan.ts';
import { loadPlugins } from '../lib/run/plugins.ts';
import { DamagedReport, loadReport, type ReportFile } from '../lib/report/file.ts';
import type { CheckReport, Report, ReportObject } from '../lib/report/report.ts';
import { DamagedSnapshot, loadSnapshot } from '../lib/snapshot/file.ts';
import { isRecord, unique } from '../lib/support/collections.ts';
import { UsageError } from '../lib/support/errors.ts';
import { fieldPath } from '../lib/support/field-path.ts';
import { VERSION } from '../lib/support/package-files.ts';
import { listed, shortened } from '../lib/support/text.ts';
import { settingsDigestOf } from '../reports/json.ts';
import { subjectOf } from '../reports/wording.ts';
import { checks } from '../suites/index.ts';

const asJson = (value: unknown): string => (value === undefined ? 'nothing' : shortened(JSON.stringify(value), 150));

function* valueDifferences(saved: unknown, repeated: unknown, path: string): Generator<string> {
  if (Array.isArray(saved) && Array.isArray(repeated)) {
    for (let index = 0; index < Math.max(saved.length, repeated.length); index += 1)
      yield* valueDifferences(saved[index], repeated[index], fieldPath(path, index));
  } else if (isRecord(saved) && isRecord(repeated)) {
    for (const key of unique([...Object.keys(repeated), ...Object.keys(saved)]))
      if (saved[key] !== repeated[key]) yield* valueDifferences(saved[key], repeated[key], fieldPath(path, key));
  } else if (saved !== repeated) {
    yield `${path}: the report has ${asJson(saved)}, the repeated run ${asJson(repeated)}.`;
  }
}

interface Matching<Item> {
  keyOf(item: Item): string;
  titleOf(item: Item): string;
  differences(saved: Item, repeated: Item): Iterable<string>;
}

/** Matches members by key, so that one that was taken out is one difference and does not shift all after it. */
function* memberDifferences<Item>(saved: Item[], repeated: Item[], members: Matching<Item>): Generator<string> {
  const { keyOf, titleOf, differences } = members;
  const unmatched = new Map(repeated.map((item) => [keyOf(item), item]));
  const matched: Item[] = [];
  for (const item of saved) {
    const counterpart = unmatched.get(keyOf(item));
    if (counterpart) matched.push(counterpart);
    unmatched.delete(keyOf(item));
    if (!counterpart) yield `${titleOf(item)}: it was added to the report.`;
    else for (const difference of differences(item, counterpart)) yield `${titleOf(counterpart)}: ${difference}`;
  }
  for (const item of unmatched.values()) yield `${titleOf(item)}: it is missing from the report.`;
  if (unmatched.size > 0) return;
  // By name: the findings on one object can follow the order of keys in the config, which jq and others change.
  const moved = matched.find((item, index) => titleOf(item) !== titleOf(repeated[index] ?? item));
  if (moved) yield `${titleOf(moved)}: it was moved within the report.`;
}

const OBJECTS: Matching<ReportObject> = {
  keyOf: ({ fingerprint }) => fingerprint,
  titleOf: (object) => `${subjectOf(object)} (${object.status})`,
  differences: (saved, repeated) => valueDifferences(saved, repeated, ''),
};

const CHECKS: Matching<CheckReport> = {
  keyOf: ({ id }) => id,
  titleOf: ({ id }) => id,
  *differences({ objects: savedObjects, ...saved }, { objects: repeatedObjects, ...repeated }) {
    yield* valueDifferences(saved, repeated, '');
    yield* memberDifferences(savedObjects, repeatedObjects, OBJECTS);
  },
};

function* reportDifferences(saved: Report, repeated: Report): Generator<string> {
  // The settings are under their own digest.
  const apart = { tool: undefined, config: undefined, settingsDigest: undefined, checks: undefined };
  yield* valueDifferences({ ...saved, ...apart }, { ...repeated, ...apart }, '');
  yield* memberDifferences(saved.checks, repeated.checks, CHECKS);
}

async function* differencesOf(
  { report, asSaved }: Awaited<ReturnType<typeof loadReport>>,
  snapshotFile: string,
  plugins: string[],
): AsyncGenerator<string> {
  const { config, selection, tool } = report;
  if (tool.version !== VERSION) {
    const version = shortened(tool.version, 40);
    throw new UsageError(
      `The report says that kube-certify ${version} wrote it, and this is ${VERSION}. Versions judge differently, so verify it with ${version}.`,
    );
  }
  const snapshot = await loadSnapshot(snapshotFile);
  const hasOtherSettings = settingsDigestOf(asSaved) !== report.settingsDigest;
  if (hasOtherSettings)
    yield "The report's config, selection, policies or tool was edited: they do not match settingsDigest.";
  const hasOtherSnapshot = snapshot.digest !== report.snapshot.digest;
  if (hasOtherSnapshot) {
    yield (
      `The report names the snapshot ${report.snapshot.digest}, but ${snapshotFile} is ${snapshot.digest}. ` +
      'No two reads are alike: "run --save-snapshot" makes both from one.'
    );
  }
  if (hasOtherSettings || hasOtherSnapshot) return;

  // The report comes from the audited party, so what it names is never loaded.
  if (plugins.length === 0 && config.plugins.length > 0) {
    throw new UsageError(
      `The run used the plugins ${listed(config.plugins)}. A plugin is code: read each, then name your copy with --plugin.`,
    );
  }
  const { policies } = asSaved;
  const compilePolicies = policies && (await import('../lib/run/policies.ts')).checksOfReport;
  const policyChecks = compilePolicies?.(policies ?? []) ?? [];
  const pluginChecks = await loadPlugins(plugins, [...checks, ...policyChecks], config.pluginSettings);
  const catalog = [...checks, ...policyChecks, ...pluginChecks];
  const plan = planChecks(catalog, config, selection.checks);
  const { allObjects } = selection;
  const repeated = certifySnapshot(snapshot, { catalog, config, plan, policies, compilePolicies, allObjects });
  yield* reportDifferences(asSaved, repeated);
}

/** The first `most` differences. The report is absent if it is too damaged to read. */
export async function verify(
  reportFile: string,
  snapshotFile: string,
  plugins: string[],
  most: number,
): Promise<{ report?: ReportFile; differences: string[] }> {
  const differences: string[] = [];
  try {
    const loaded = await loadReport(reportFile);
    for await (const difference of differencesOf(loaded, snapshotFile, plugins))
      if (differences.push(difference) === most) break;
    return { report: loaded.report, differences };
  } catch (error) {
    if (error instanceof DamagedReport || error instanceof DamagedSnapshot) return { differences: [error.message] };
    throw error;
  }
}
