// The account of a run: every file and object is judged, out of scope by the user's choice, or unseen.
import { parseConfig } from '../config/load.ts';
import type { KubeObject } from '../kubernetes/api/objects.ts';
import type { Coverage } from '../report/report.ts';
import { locate } from '../snapshot/lines.ts';
import { hashOf, type SnapshotHeader } from '../snapshot/snapshot.ts';
import type { Unseen } from '../snapshot/unseen.ts';
import { getOrCreate, groupBy, sumOf, unique } from '../support/collections.ts';
import { customVersions } from '../views/validity/custom-versions.ts';
import { unseenPods } from '../views/workloads/unseen.ts';
import { allWorkloads, type Workload, workloads } from '../views/workloads/workloads.ts';
import type { Pass } from './passes.ts';
import { type Plan, readsView } from './plan.ts';

/** Where the objects of one pass ended. */
export interface PassCoverage {
  pass: Pass;
  judged: KubeObject[];
  outOfScope: KubeObject[];
  unseen: Map<KubeObject, Unseen[]>;
  /** The workloads that the scope holds, and those that it leaves out. */
  workloads: { inScope: Workload[]; leftOut: Workload[] };
}

function workloadsOf(pass: Pass, isNarrowed: boolean): PassCoverage['workloads'] {
  const currentIn = (inputs: Pass['inputs']): Workload[] =>
    inputs.valuesOf({ workloads }).workloads.filter(({ revision }) => revision === undefined);
  const inScope = currentIn(pass.inputs);
  if (!isNarrowed) return { inScope, leftOut: [] };
  const everywhere = pass.inputsUnder({ ...pass.config, targets: parseConfig({}).targets });
  const picked = groupBy(inScope, ({ object }) => object);
  const isPicked = ({ object, templatePath }: Workload): boolean =>
    picked.get(object)?.some((other) => other.templatePath === templatePath) ?? false;
  return { inScope, leftOut: currentIn(everywhere).filter((workload) => !isPicked(workload)) };
}

export function accountOf(pass: Pass): PassCoverage {
  const { inputs, store, config, objects } = pass;
  const excluded = new Set(objects.filter((object) => !inputs.scope.includes(object)));
  const found = workloadsOf(pass, excluded.size > 0 || config.targets.podSelectors.length > 0);
  // Pods go where their workload goes, whatever their own labels say.
  for (const { object, pods } of found.leftOut) for (const member of [object, ...pods]) excluded.add(member);
  for (const { object, pods } of found.inScope) for (const member of [object, ...pods]) excluded.delete(member);

  const unseen: PassCoverage['unseen'] = new Map();
  for (const { cause, place, reason } of inputs.valuesOf({ unseenPods }).unseenPods) {
    const { subject, path } = place;
    if (!pass.owns(subject)) continue;
    // An installer may stand outside the namespace that it installs into.
    excluded.delete(subject);
    const { namespace, name } = subject.metadata;
    const location = locate(store.entryOf(subject), path);
    getOrCreate(unseen, subject, () => []).push({
      cause,
      kind: subject.kind,
      namespace,
      name,
      unit: pass.unit?.name,
      location,
      reason,
      digest: hashOf(JSON.stringify(subject)),
    });
  }
  return {
    pass,
    judged: objects.filter((object) => !excluded.has(object) && !unseen.has(object)),
    outOfScope: objects.filter((object) => excluded.has(object)),
    unseen,
    workloads: found,
  };
}

function fileCounts(
  { source }: SnapshotHeader,
  unseenFiles: Set<string | undefined>,
): { judged: number; outOfScope: number } {
  if (source.type !== 'files') return { judged: 0, outOfScope: 0 };
  const looked = unique([...source.files, ...source.skipped.map(({ file }) => file)]);
  return {
    judged: looked.filter((file) => !unseenFiles.has(file)).length,
    outOfScope: (source.excluded?.length ?? 0) + sumOf(source.notDeployed ?? [], ({ files }) => files),
  };
}

/** The declared custom resources that were not validated, by kind. */
function withoutSchemas(accounts: PassCoverage[], plan: Plan): Coverage['withoutSchema'] {
  if (!readsView(plan, customVersions)) return undefined;
  const objects = accounts.flatMap(({ pass }) =>
    [...pass.inputs.valuesOf({ customVersions }).customVersions].flatMap(([{ object }, versions]) =>
      versions.length > 0 ? [] : object,
    ),
  );
  const kinds = [...groupBy(objects, ({ apiVersion, kind }) => `${apiVersion} ${kind}`).values()].flatMap((all) =>
    all.slice(0, 1).map(({ apiVersion, kind }) => ({ apiVersion, kind, count: all.length })),
  );
  return kinds.length > 0 ? kinds : undefined;
}

export function coverageOf(
  header: SnapshotHeader,
  accounts: PassCoverage[],
  plan: Plan,
  unseen: Coverage['unseen'],
): Coverage {
  const ofObjects = new Set(
    accounts.flatMap((account) => [...account.unseen.values()].flat().map(({ location }) => location)),
  );
  const unseenFiles = unseen.flatMap(({ location }) => (location && !ofObjects.has(location) ? location.file : []));
  const files = fileCounts(header, new Set(unseenFiles));
  const inScope = sumOf(
    accounts,
    ({ workloads, unseen }) => workloads.inScope.filter(({ object }) => !unseen.has(object)).length,
  );
  // A selection without a check on workloads leaves them out as a selector would.
  const judgedWorkloads = readsView(plan, allWorkloads) ? inScope : 0;
  return {
    objects: sumOf(accounts, ({ judged }) => judged.length),
    workloads: judgedWorkloads,
    files: files.judged,
    outOfScope: {
      objects: sumOf(accounts, ({ outOfScope }) => outOfScope.length),
      workloads: sumOf(accounts, ({ workloads }) => workloads.leftOut.length) + inScope - judgedWorkloads,
      files: files.outOfScope,
    },
    unseen,
    withoutSchema: withoutSchemas(accounts, plan),
  };
}
