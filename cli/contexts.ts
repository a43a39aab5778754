// A run on several clusters: a folder for each context, and the fleet's report above them.
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import { type Certification, certifySnapshot } from '../lib/evaluate/certify.ts';
import { needsOfPlan } from '../lib/evaluate/plan.ts';
import { readSource, type SourceOptions } from '../lib/run/take-snapshot.ts';
import { BUILTIN_TYPES } from '../lib/kubernetes/api/kinds.ts';
import type { Verdict } from '../lib/report/report.ts';
import { assembleSnapshot, hashOf, type Snapshot } from '../lib/snapshot/snapshot.ts';
import { contextNames } from '../lib/sources/cluster/kubeconfig.ts';
import { groupBy, unique } from '../lib/support/collections.ts';
import { UsageError } from '../lib/support/errors.ts';
import { listed, quoted, suggestion } from '../lib/support/text.ts';
import { RESULT_FILES, writeInto } from '../reports/index.ts';
import { reportOnFleet } from './fleet.ts';
import { type Outputs, writeResults } from './results.ts';
import { withProgress } from './terminal.ts';

// Each cluster's snapshot is in memory while it is judged.
const AT_ONCE = 3;

function contextsOf(named: string[] | 'all', source: SourceOptions): string[] {
  const known = contextNames(source);
  if (known.length === 0)
    throw new UsageError('No context is configured. Name a kubeconfig with --kubeconfig or KUBECONFIG.');
  if (named === 'all') return known;
  const unknown = named.find((name) => !known.includes(name));
  if (unknown === undefined) return unique(named);
  const hint = suggestion(unknown, known) || ` It has ${listed(known)}.`;
  throw new UsageError(`The kubeconfig has no context ${quoted(unknown)}.${hint}`);
}

/** A context may be called arn:aws:eks:…/prod. Some file systems do not tell letter cases apart. */
export function foldersOf(contexts: string[]): Map<string, string> {
  const safe = (context: string): string => context.replace(/[^\w.@-]+|^\./g, '_').slice(-100);
  const twins = groupBy([...contexts, ...RESULT_FILES], (name) => safe(name).toLowerCase());
  return new Map(
    contexts.map((context) => {
      const name = safe(context);
      return [context, twins.get(name.toLowerCase())?.length === 1 ? name : `${name}-${hashOf(context).slice(0, 8)}`];
    }),
  );
}

/** Its report makes every check an error, and replaces the last one, which may have been a certificate. */
function unreachedSnapshot(context: string, message: string, { plan }: Certification): Snapshot {
  const types = [...BUILTIN_TYPES, ...needsOfPlan(plan).flatMap(({ type }) => (typeof type === 'string' ? [] : type))];
  const unavailable = unique(types.map(({ group }) => group)).map((group) => ({
    group,
    error: 'the cluster could not be read',
  }));
  return assembleSnapshot(
    {
      takenAt: new Date().toISOString(),
      source: { type: 'cluster', context, server: '' },
      namespaces: [],
      coverage: { served: [], unavailable, reads: [] },
      problems: [{ severity: 'error', message }],
    },
    [],
  );
}

export async function runOnContexts(
  named: string[] | 'all',
  shared: Certification,
  source: SourceOptions,
  outputs: Outputs,
  prepareFor?: (context: string) => Promise<Certification>,
): Promise<Verdict> {
  const folders = foldersOf(contextsOf(named, source));
  await writeInto(outputs.folder, [], RESULT_FILES);

  async function runOn(context: string, folder: string): Promise<string> {
    let certification = shared;
    const read = async (): Promise<Snapshot> => {
      certification = (await prepareFor?.(context)) ?? shared;
      return readSource(certification, { ...source, context });
    };
    const snapshot = await read().catch((error: unknown) => {
      if (error instanceof UsageError) return unreachedSnapshot(context, error.message, certification);
      throw error;
    });
    const snapshotFile = outputs.snapshotFile && join(folder, basename(outputs.snapshotFile));
    await writeResults(certifySnapshot(snapshot, certification), snapshot, { ...outputs, folder, snapshotFile });
    return join(folder, 'report.json');
  }

  const reports = await withProgress((onProgress) =>
    pLimit(AT_ONCE).map(folders, ([context, name], index) => {
      onProgress?.(`Reading ${context} (${index + 1} of ${folders.size})`);
      return runOn(context, join(outputs.folder, name));
    }),
  );
  return reportOnFleet(reports, outputs);
}
