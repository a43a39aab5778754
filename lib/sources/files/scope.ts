// Of all that was found and rendered, what is judged, what is unseen and what nothing deploys.
import { dirname } from 'node:path';
import type { Config } from '../../config/config.ts';
import type { Source } from '../../snapshot/snapshot.ts';
import type { Unseen } from '../../snapshot/unseen.ts';
import type { UnitManifest } from './assemble.ts';
import { type Exclusion, exclusionOf } from './exclude.ts';
import { type ManifestGroup, looseGroup } from './group.ts';
import type { Input } from './inputs.ts';
import type { Manifest } from './manifest.ts';
import { withoutSwitchedOff } from './not-deployed.ts';
import { otherProjects } from './other-tools/projects.ts';
import { markBuiltImages, type SkaffoldConfig, skaffoldConfigs } from './other-tools/skaffold.ts';
import { isBelow, realPath, reportedPath } from './paths.ts';
import { SourceFiles } from './source-files.ts';
import { accountForUnused, isPatch, readByTemplates } from './unused.ts';
import { Walk } from './walk.ts';

export interface ScopeRules {
  walk: Walk;
  isExcluded: Exclusion;
  files: SourceFiles;
  skaffold: SkaffoldConfig[];
  /** Whether a flag, the config or another tool asks for a path. */
  isWanted: (path: string) => boolean;
}

export interface Scoped {
  groups: ManifestGroup[];
  /** On the files that are in no group. */
  notes: UnitManifest[];
  unseen: Unseen[];
  notDeployed: NonNullable<Extract<Source, { type: 'files' }>['notDeployed']>;
  /** The files that `notDeployed` counts. */
  leftOut: Set<string>;
}

/** Walks the folders among the inputs. */
export function scopeRulesOf(inputs: Input[], config: Config): ScopeRules {
  const folders = inputs.filter(({ type }) => type === 'folder');
  const starts = folders.flatMap(({ path, real }) => [path, real]);
  const isExcluded = exclusionOf(config.inputs.exclude, starts);
  const isIncluded = exclusionOf(config.inputs.include, starts);
  const named = new Set(inputs.map(({ real }) => real));
  const configured = [...config.charts.map(({ path }) => path), ...config.units.flatMap(({ paths }) => paths)].map(
    realPath,
  );
  const files = new SourceFiles();

  // What the config names counts whole. Fixtures that lie deeper within it stay fixtures.
  const isConfigured = (path: string, fixtures: string): boolean =>
    configured.some((each) => isBelow(realPath(path), each) && isBelow(each, realPath(fixtures)));
  const walkWith = (isDeployed: (path: string) => boolean): Walk =>
    new Walk(
      named,
      isExcluded,
      (path, fixtures) => isIncluded(path) || isConfigured(path, fixtures) || isDeployed(path),
    ).add(folders.map(({ path }) => path));
  const first = walkWith(() => false);
  const skaffold = skaffoldConfigs(first.inScope, files);
  const bySkaffold = (path: string): boolean => skaffold.some(({ deploys }) => deploys(path));
  return {
    walk: first.fixtures.some(({ files }) => files.some(bySkaffold)) ? walkWith(bySkaffold) : first,
    isExcluded,
    files,
    skaffold,
    isWanted: (path) =>
      isIncluded(path) || bySkaffold(path) || named.has(realPath(path)) || configured.includes(realPath(path)),
  };
}

/** Takes the sources of other tools from among the files that no unit uses. */
export function withoutOtherTools(
  groups: ManifestGroup[],
  spare: Manifest[],
  { walk, files }: ScopeRules,
): { groups: ManifestGroup[]; spare: Manifest[]; notes: Manifest[]; unseen: Unseen[] } {
  const used = new Set([
    ...groups.flatMap(({ uses }) => uses),
    ...walk.charts.flatMap((chart) => readByTemplates(chart, files)).map(realPath),
  ]);
  // An application that deploys such sources has said so itself.
  const reported = new Set(groups.flatMap(({ leftToOthers = [] }) => leftToOthers));
  const isUsed = (file: string): boolean => used.has(realPath(file)) || reported.has(dirname(realPath(file)));
  const loose = groups.flatMap(({ unit, manifests }) => (unit ? [] : manifests));
  const { notes, unseen } = otherProjects(walk.inScope, [...loose, ...spare], files, isUsed);
  const sources = new Set(notes.map(({ file }) => file));
  const isKept = ({ file }: Manifest): boolean => !sources.has(file);
  return {
    groups: groups.filter(({ unit, manifests }) => unit ?? manifests.every(isKept)),
    spare: spare.filter(isKept),
    notes,
    unseen,
  };
}

/** `unused` has the files of packages that no unit uses. */
export function onlyDeployed(all: ManifestGroup[], unused: Manifest[], rules: ScopeRules): Scoped {
  const { walk, skaffold, isWanted } = rules;
  const wanted = new Set(unused.filter((manifest) => isWanted(manifest.file) && !isPatch(manifest)));
  const { groups, ...rest } = withoutSwitchedOff(
    { groups: [...all, ...[...wanted].map(looseGroup)], unused: unused.filter((manifest) => !wanted.has(manifest)) },
    { ...rules, kustomizations: walk.kustomizations },
  );
  const leftovers = accountForUnused(rest.unused);

  const judged = new Set(groups.flatMap(({ manifests }) => manifests).map(({ file }) => file));
  const used = new Set(groups.flatMap(({ uses }) => uses));
  const leftOut = new Set<string>();
  const isLeftOut = (file: string): boolean =>
    !judged.has(file) && !used.has(realPath(file)) && leftOut.size < leftOut.add(file).size;
  return {
    groups,
    notes: [...leftovers.manifests, ...rest.warnings],
    unseen: [...leftovers.unseen, ...markBuiltImages(skaffold, groups, rules.files)],
    notDeployed: [...walk.fixtures, ...rest.notDeployed]
      .map(({ path, files, reason }) => ({
        path: reportedPath(path),
        files: files.map(reportedPath).filter(isLeftOut).length,
        reason,
      }))
      .filter(({ files }) => files > 0),
    leftOut,
  };
}
