// What stands in a repository and is switched off: the files that a deployed kustomization leaves unused, and all
// that only they deploy.
import { dirname, join, relative } from 'node:path';
import { groupBy, unique } from '../../support/collections.ts';
import { listed } from '../../support/text.ts';
import type { ManifestGroup } from './group.ts';
import { type Manifest, warningOn } from './manifest.ts';
import { realPath, reportedPath } from './paths.ts';
import type { SourceFiles } from './source-files.ts';
import { KUSTOMIZATION_NAMES, type NotDeployed, type Package } from './walk.ts';

interface WalkedFolder {
  groups: ManifestGroup[];
  /** The files of packages that no unit uses. */
  unused: Manifest[];
}

interface FolderLayout {
  kustomizations: Package[];
  files: SourceFiles;
  /** Whether the user asks for a real path. */
  isWanted: (path: string) => boolean;
}

const topOf = (group: ManifestGroup): ManifestGroup => (group.parent ? topOf(group.parent) : group);
const usesOf = (groups: ManifestGroup[]): Set<string> => new Set(groups.flatMap(({ uses }) => uses));

/** By real path, the folder of the kustomization that has it among its files, or has it commented out. */
function ownersOf({ kustomizations, files }: FolderLayout): Map<string, string> {
  return new Map(
    kustomizations.flatMap(({ path, files: own }) => {
      const text = KUSTOMIZATION_NAMES.map((name) => files.text(join(path, name))).join('\n');
      const commented = [...text.matchAll(/^\s*#+ *- +["']?((?:\.\/)?\w[\w./-]*)/gm)].map(([, name = '']) =>
        join(path, name),
      );
      const folder = realPath(path);
      return [...own, ...commented].map((file): [string, string] => [realPath(file), folder]);
    }),
  );
}

/** The groups at the top that a deployed kustomization leaves out. */
function switchedOff(
  families: Map<ManifestGroup, ManifestGroup[]>,
  owners: Map<string, string>,
  { isWanted }: FolderLayout,
): ManifestGroup[] {
  const deployedBy = (tops: ManifestGroup[]): Set<string> =>
    usesOf(tops.flatMap((top) => families.get(top)?.filter(({ parent }) => parent) ?? []));
  const tops = [...families.keys()];
  const everything = deployedBy(tops);
  const doubtful = new Set(
    tops.filter((top) => {
      const owner = owners.get(top.path);
      if (!owner || !everything.has(owner) || everything.has(top.path) || top.isAskedFor) return false;
      // An application often stands beside the kustomization that it deploys.
      const own = deployedBy([top]);
      return !own.has(owner) && ![top.path, ...own].some(isWanted);
    }),
  );
  const certain = deployedBy(tops.filter((top) => !doubtful.has(top)));
  return [...doubtful].filter(({ path }) => certain.has(owners.get(path) ?? ''));
}

/**
 * An application may have been followed before another took the place of what declares it. It goes if that other is
 * switched off, or deploys all the same files in its own way.
 */
function superseded(families: Map<ManifestGroup, ManifestGroup[]>, gone: Set<ManifestGroup>): ManifestGroup[] {
  const uses = [...families.values()]
    .flat()
    .flatMap((group) => (group.parent ? group.uses.map((path) => ({ path, group })) : []));
  const users = groupBy(uses, ({ path }) => path);
  const dropped = new Set<ManifestGroup>();
  for (const [top, family] of families) {
    if (family.includes(top)) continue;
    const othersOf = (path: string): ManifestGroup[] =>
      (users.get(path) ?? []).flatMap(({ group }) => (topOf(group) === top || dropped.has(group) ? [] : group));
    const isKeptByOther = (path: string): boolean => othersOf(path).some((group) => !gone.has(group));
    const isSuperseded = isKeptByOther(top.path)
      ? [...usesOf(family)].every(isKeptByOther)
      : othersOf(top.path).length > 0 && !usesOf(family).has(top.path);
    if (isSuperseded) for (const group of family) dropped.add(group);
  }
  return [...dropped];
}

/** The controller would not find what only a switched-off application deploys. */
function withDoubts(group: ManifestGroup, gone: Set<ManifestGroup>): ManifestGroup {
  if (!group.consulted?.some((other) => gone.has(other))) return group;
  const reason = 'It was rendered with a ConfigMap or a source that nothing deploys. List that in its kustomization.';
  const { kind, name } = group.unit ?? {};
  return Object.assign(group, {
    unseen: { cause: 'unused-file', kind, name, unit: name, reason },
  } satisfies Partial<ManifestGroup>);
}

/** `notDeployed` may list files that something else uses too. */
export function withoutSwitchedOff(
  { groups, unused }: WalkedFolder,
  layout: FolderLayout,
): WalkedFolder & { notDeployed: NotDeployed[]; warnings: Manifest[] } {
  const deployed = usesOf(groups.filter(({ parent }) => parent));
  if (deployed.size === 0) return { groups, unused, notDeployed: [], warnings: [] };
  const owners = ownersOf(layout);
  const families = groupBy(groups, topOf);
  const off = switchedOff(families, owners, layout);
  const gone = new Set(off.flatMap((top) => families.get(top) ?? []));
  const repeats = new Set(superseded(families, gone));

  const isIdle = ({ file, entries, problems, tool }: Manifest): boolean =>
    !tool && entries.length + problems.length > 0 && deployed.has(owners.get(realPath(file)) ?? '');
  const idle = [
    ...off.map((top) => ({
      path: top.path,
      files: unique((families.get(top) ?? []).flatMap(({ manifests }) => manifests).map(({ file }) => file)),
    })),
    ...unused.filter(isIdle).map(({ file }) => ({ path: realPath(file), files: [file] })),
  ];
  const ownerOf = ({ path }: { path: string }): string => owners.get(path) ?? dirname(path);
  const kustomization = (folder: string): string => `The kustomization in ${reportedPath(folder)}`;
  return {
    groups: groups.flatMap((group) => (gone.has(group) || repeats.has(group) ? [] : withDoubts(group, gone))),
    unused: unused.filter((manifest) => !isIdle(manifest)),
    notDeployed: idle.map((each) => ({ ...each, reason: `${kustomization(ownerOf(each))} leaves it unused.` })),
    warnings: [...groupBy(idle, ownerOf)].map(([folder, all]) => {
      const names = listed(all.map(({ path }) => relative(folder, path)).sort(), 'and', 4);
      const message = `${kustomization(folder)} leaves ${names} unused. What is not deployed is not judged; inputs.include brings it in.`;
      return warningOn(all[0]?.files[0] ?? reportedPath(folder), message);
    }),
  };
}
