// Renders the charts, kustomizations and applications of an input. A run on plain files never loads this.
import type { Entry } from '../../snapshot/snapshot.ts';
import { createContext, type RenderOptions } from './context.ts';
import { followApplications } from './gitops/follow.ts';
import { type ManifestGroup, looseGroup } from './group.ts';
import { isPackedChart } from './renderers/helm/archives.ts';
import type { HelmOptions } from './renderers/helm/options.ts';
import { RENDERERS } from './renderers/index.ts';
import { type Manifest, skippedFile } from './manifest.ts';
import { isApplication } from './originals.ts';
import { realPath, reportedPath } from './paths.ts';
import { readFound, unreadable } from './plain-files.ts';
import { spareFiles } from './unused.ts';
import type { Package } from './walk.ts';

export interface FoundInput {
  loose: Manifest[];
  charts: Package[];
  kustomizations: Package[];
  archives: string[];
  facts: Entry[];
}

export interface RenderedInput {
  groups: ManifestGroup[];
  /** The YAML and JSON files of charts and kustomizations that nothing renders. */
  spare: Manifest[];
  /** On each other file that gave no object of its own. */
  notes: Manifest[];
}

async function sortArchives(archives: string[]): Promise<{ charts: Package[]; notes: Manifest[] }> {
  const charts: Package[] = [];
  const notes: Manifest[] = [];
  for (const path of archives) {
    try {
      if (await isPackedChart(path)) charts.push({ path, isNamed: false, files: [] });
      else notes.push(skippedFile(reportedPath(path), 'It is an archive that holds no chart.'));
    } catch (error) {
      notes.push(unreadable(reportedPath(path), error));
    }
  }
  return { charts, notes };
}

/** An application often stands beside what it deploys, in a file that has nothing else but its sources. */
const declaresApplication = ({ entries, originals = [] }: Manifest): boolean =>
  originals.some(isApplication) && originals.length === entries.length;

const entriesOf = (manifests: Manifest[]): Entry[] => manifests.flatMap(({ entries }) => entries);
const usedBy = (groups: ManifestGroup[]): Set<string> => new Set(groups.flatMap(({ uses }) => uses));

export interface RenderAllOptions extends RenderOptions {
  /** Gets the groups that are left when each application has taken the place of what it deploys. */
  onRendered?: (groups: ManifestGroup[]) => void;
}

export async function renderAll(
  found: FoundInput,
  helm: HelmOptions,
  options: RenderAllOptions,
): Promise<RenderedInput> {
  const context = createContext(options);
  try {
    const archives = await sortArchives(found.archives);
    const charts = [...found.charts, ...archives.charts];
    context.target.addCrdsAmong([...entriesOf(found.loose), ...found.facts]);
    const { renderKustomizations } = await RENDERERS.kustomize.load();
    const overlays = await renderKustomizations(found.kustomizations, context);
    context.target.addCrdsAmong(entriesOf(overlays.flatMap(({ manifests }) => manifests)));
    const { renderCharts } = await RENDERERS.helm.load();
    const releases = await renderCharts(charts, usedBy(overlays), helm, context);
    // A folder can be a chart and a kustomization.
    const chartNames = new Set(releases.map(({ unit }) => unit?.name));
    for (const { unit } of overlays) if (unit && chartNames.has(unit.name)) unit.name += ' (kustomization)';

    const packages = [...overlays, ...releases];
    const spare = spareFiles(charts, found.kustomizations, usedBy(packages), context).map((file) =>
      readFound(file, options.texts),
    );
    const loose = [...found.loose, ...spare.filter(declaresApplication)];
    const groups = await followApplications([...loose.map(looseGroup), ...packages], context);
    options.onRendered?.(groups);

    const used = usedBy([...packages, ...groups]);
    const unused = spare.filter((manifest) => !declaresApplication(manifest) && !used.has(realPath(manifest.file)));
    const listed = new Set([...groups.flatMap(({ manifests }) => manifests), ...unused].map(({ file }) => file));
    const note = (reason: string) => (path: string) =>
      listed.has(reportedPath(path)) ? [] : skippedFile(reportedPath(path), reason);
    const ofKustomizations = found.kustomizations.flatMap(({ files }) => files);
    const isUsed = (path: string): boolean => used.has(realPath(path));
    const unrendered = usedBy(groups.filter(({ manifests }) => manifests.length === 0));
    const notes = [
      ...archives.notes,
      ...charts
        .filter(({ path }) => !unrendered.has(realPath(path)))
        .flatMap(({ path, files }) => (files.length > 0 ? files : path))
        .flatMap(note('Helm rendered no object from this file of a chart.')),
      ...[...loose.map(({ file }) => file), ...ofKustomizations.filter(isUsed)].flatMap(
        note('It was checked as a part of what a unit renders.'),
      ),
      ...ofKustomizations.filter((path) => !isUsed(path)).flatMap(note('No rendered kustomization uses it.')),
    ];
    return { groups, spare: unused, notes };
  } finally {
    context.runner.close();
  }
}
