// Reads a checkout and its merge base, and renders only what the change can reach.
import { join, posix, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../config/config.ts';
import { withoutCredentials } from '../../evaluate/shown-config.ts';
import { type Since, withEarlier } from '../../snapshot/earlier.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { ChangeUnderReview } from '../../sources/files/context.ts';
import { reportedPath } from '../../sources/files/paths.ts';
import type { FileOptions } from '../../sources/files/read-files.ts';
import { Runner } from '../../sources/files/render.ts';
import { MATTERS_TO_OTHERS, mayMention } from '../../sources/files/unit-inputs.ts';
import { isNamedLikeManifest } from '../../sources/files/walk.ts';
import { unique } from '../../support/collections.ts';
import type { Selection } from '../prepare.ts';
import { EarlierCheckout } from './earlier-checkout.ts';
import { reachesEveryUnit } from './reach.ts';
import { type UnitChoice, type ChangedPaths, UnitFilter } from './unit-filter.ts';

const TAKES_DATA = /\b(valuesFrom|substituteFrom|inputsFrom)\b/;
const HOLDS_DATA = /kind["']?:\s*["']?(ConfigMap|\w*Secret)\b|(configMap|secret)Generator/;
const REMOTE = /:\/\/|github\.com|git@/;

const anyOf = (patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const foldersAbove = (path: string): string[] =>
  path === '.' ? [] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))];

function editsIn({ root, folder, files: { tracked, changed } }: EarlierCheckout, options: FileOptions): ChangedPaths {
  const isFetching = options.fetch ?? options.fetchCharts;
  const folders = new Set(changed.flatMap(foldersAbove));
  const texts = [...tracked.map((path) => join(folder, path)), ...changed.map((path) => join(root, path))];
  const always = [MATTERS_TO_OTHERS, ...(isFetching ? [REMOTE] : [])];
  // An application may take its values or variables from any unit.
  const data = mayMention(texts.filter(isNamedLikeManifest), TAKES_DATA) ? [HOLDS_DATA] : [];
  return {
    files: new Set(changed),
    folders,
    doubtsDependencies:
      options.config.charts.some(({ name }) => name) ||
      [...tracked, ...changed].some(
        (path) => posix.basename(path) === 'Chart.yaml' && folders.has(posix.dirname(path)),
      ),
    needed: anyOf([...always, ...data]),
    neededInSettings: anyOf(always),
  };
}

/** Adds to a snapshot what its objects call for, such as the answers of registries. */
export type Completion = (snapshot: Snapshot) => Snapshot | Promise<Snapshot>;

interface StateReading {
  snapshot: Snapshot;
  filter: UnitFilter;
}

/** The keys of the units that differ in their files, paths or settings, and of those that are deployed with them. */
function reachedUnits(earlier: UnitFilter, later: UnitFilter): Set<string> {
  const all = [...earlier.decisions.values(), ...later.decisions.values()];
  const differs = ({ key, isTouched }: UnitChoice): boolean =>
    isTouched || earlier.decisions.get(key)?.signature !== later.decisions.get(key)?.signature;
  const hosts = new Set(all.filter(differs).map(({ host }) => host));
  const isLopsided = ({ key }: UnitChoice): boolean =>
    earlier.decisions.get(key)?.isSkipped !== later.decisions.get(key)?.isSkipped;
  return new Set(all.filter((decision) => hosts.has(decision.host) || isLopsided(decision)).map(({ key }) => key));
}

/** The files that a config names, and that bear on every unit. */
const filesNamedBy = ({ kubernetes, policies, frameworks }: Config): string[] => [
  ...kubernetes.crds,
  ...policies,
  ...frameworks.filter((entry) => typeof entry === 'string'),
];

async function readBoth(
  ref: string,
  checkout: EarlierCheckout,
  selection: Selection,
  options: FileOptions,
  complete: Completion,
): Promise<Snapshot> {
  const { config } = options;
  const found = await checkout.config(selection);
  const earlierConfig = isDeepStrictEqual(found, config) ? undefined : found;
  const edits = editsIn(checkout, options);
  const mayHaveOtherPolicies =
    config.policies.some((path) => checkout.isChanged(path)) ||
    !isDeepStrictEqual(config.policies, (earlierConfig ?? config).policies);
  const policies = mayHaveOtherPolicies ? await checkout.policies(earlierConfig ?? config, selection) : undefined;
  const outputs = new Map<string, string>();
  const changeAt = (root: string): ChangeUnderReview => ({
    root,
    branches: checkout.branches,
    edits: (path) => checkout.isChanged(join(checkout.root, relative(root, path))),
    outputs,
  });
  let wanted = new Set<string>();
  // Units that the user names together see each other.
  let wantsAll =
    earlierConfig !== undefined ||
    config.units.length > 0 ||
    options.from.length > 1 ||
    filesNamedBy(config).some((path) => checkout.isChanged(path));

  const readEarlier = async (): Promise<StateReading> => {
    const filter = new UnitFilter(checkout.folder, edits, (key) => wantsAll || wanted.has(key));
    const { skips, onRendered } = filter;
    const own = { ...options, config: earlierConfig ?? config, skips, onRendered, change: changeAt(checkout.folder) };
    return { filter, snapshot: await complete(await checkout.readEarlier(own)) };
  };
  const readLater = async ({ decisions }: UnitFilter): Promise<StateReading> => {
    const isWanted = (key: string, signature: string): boolean =>
      wantsAll || wanted.has(key) || (decisions.get(key)?.signature ?? signature) !== signature;
    const filter = new UnitFilter(checkout.root, edits, isWanted);
    const { skips, onRendered } = filter;
    const own = { ...options, skips, onRendered, change: changeAt(checkout.root) };
    return { filter, snapshot: await complete(await checkout.readLater(own)) };
  };

  let earlier = await readEarlier();
  let later = await readLater(earlier.filter);
  for (;;) {
    const decisions = [earlier, later].flatMap(({ filter }) => [...filter.decisions.values()]);
    const since: Since = {
      ref,
      commit: checkout.commit,
      changedFiles: checkout.files.changed.map((path) => reportedPath(join(checkout.root, path))).sort(),
      changedFromRoot: checkout.files.changed.toSorted(),
      touchedUnits: unique(decisions.flatMap(({ unit, isTouched }) => (isTouched ? unit.name : []))),
      touchedInstallers: [earlier, later].flatMap(({ filter }) => filter.touchedInstallers),
      skippedUnits: later.filter.skipped.map(({ unit }) => unit.name),
      config: earlierConfig && withoutCredentials(earlierConfig),
      policies,
    };
    const snapshot = withEarlier(later.snapshot, earlier.snapshot, { since });

    // What was rendered may show that more must be.
    wanted = new Set([...wanted, ...reachedUnits(earlier.filter, later.filter)]);
    wantsAll ||= decisions.some(({ isSkipped }) => isSkipped) && reachesEveryUnit(snapshot);
    const lacksUnits = ({ filter }: StateReading): boolean =>
      filter.skipped.some(({ key }) => wantsAll || wanted.has(key));
    if (!lacksUnits(earlier) && !lacksUnits(later)) return snapshot;
    if (lacksUnits(earlier)) earlier = await readEarlier();
    if (lacksUnits(later)) later = await readLater(earlier.filter);
  }
}

export async function readSince(
  ref: string,
  selection: Selection,
  options: FileOptions,
  complete: Completion,
): Promise<Snapshot> {
  const runner = new Runner();
  try {
    return await readBoth(ref, await EarlierCheckout.at(ref, options, runner), selection, options, complete);
  } finally {
    runner.close();
  }
}
