// Which of the charts that were found are units, and with which values.
import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { Config } from '../../../../config/config.ts';
import { DEFAULT_RELEASE_NAME, type Unit } from '../../../../snapshot/units.ts';
import { UsageError } from '../../../../support/errors.ts';
import { defaultNamespace } from '../../assemble.ts';
import type { Context } from '../../context.ts';
import { unpackedChart } from './chart-copy.ts';
import type { ManifestGroup } from '../../group.ts';
import { renderAsUnit } from '../../packages.ts';
import { isBelow, realPath, reportedPath } from '../../paths.ts';
import { readFound } from '../../plain-files.ts';
import { asRenderFailure } from '../../render.ts';
import { textAt } from '../../source-files.ts';
import { isNamedLikeManifest, type Package } from '../../walk.ts';
import { chartFile } from './chart-files.ts';
import { manifestOf, type Release, renderChart, renderingOf } from './chart.ts';
import { type HelmOptions, requireOneChart } from './options.ts';

type ChartSettings = Partial<Config['charts'][number]>;

const entriesFor = ({ path }: Package, { charts }: Config): ChartSettings[] =>
  charts.filter((entry) => realPath(entry.path) === realPath(path));

function checkEntry({ path, name, release, namespace, values, set }: Config['charts'][number]): void {
  if (!existsSync(chartFile(path))) throw new UsageError(`charts in the config names ${path}, which is no Helm chart.`);
  if (name && (release || namespace || values.length + set.length > 0))
    throw new UsageError(
      `charts in the config has the name ${name} beside a release, a namespace or values. A name marks a local copy, ` +
        'which takes those from the HelmRelease or Application. To name a release, write "release".',
    );
}

/** What tells apart the units of a chart that stands several times in the config. */
function labelsOf(entries: ChartSettings[]): string[] {
  const candidates: ((entry: ChartSettings) => string | undefined)[] = [
    ({ release }) => release,
    ({ namespace }) => namespace,
    ({ values }) => values?.map((file) => parse(file).name).at(-1),
  ];
  const labels = candidates
    .map((labelOf) => entries.flatMap((entry) => labelOf(entry) ?? []))
    .find((each) => new Set(each).size === entries.length);
  return labels ?? entries.map((_, index) => String(index + 1));
}

function renderAs(chart: Package, unit: Unit, release: Release, context: Context): Promise<ManifestGroup> {
  return renderAsUnit(
    chart,
    {
      unit,
      file: chartFile(chart.path),
      uses: [chart.path, ...release.valueFiles].map(realPath),
      settings: release,
      async render(own) {
        const rendered = await renderChart(chart.path, release, own);
        context.onProgress?.(`Rendering ${unit.name}`);
        return rendered.map(manifestOf);
      },
    },
    context,
  );
}

async function releasesOf(chart: Package, flags: HelmOptions, context: Context): Promise<ManifestGroup[]> {
  const { config } = context;
  const { values = [], set = [] } = flags;
  const configured = entriesFor(chart, config).filter(({ name }) => !name);
  const entries = configured.length > 0 ? configured : [{}];
  const labels = labelsOf(entries);
  const groups = entries.map((entry, index) => {
    const release: Release = {
      name: entry.release ?? (chart.isNamed ? config.targets.release : undefined) ?? DEFAULT_RELEASE_NAME,
      namespace: entry.namespace ?? defaultNamespace(config.targets.namespaces),
      valueFiles: [...(entry.values ?? []), ...values],
      settings: [...(entry.set ?? []), ...set].map((pair) => ({ flag: 'set', pair })),
    };
    const name = reportedPath(chart.path) + (entries.length > 1 ? ` (${labels[index]})` : '');
    const unit: Unit = { name, kind: 'chart', rendering: renderingOf(release, context) };
    if (!entry.namespace) unit.allNamespaces = true;
    return renderAs(chart, unit, release, context);
  });
  const isAskedFor = configured.length + values.length + set.length > 0;
  return (await Promise.all(groups)).map((group) => ({ ...group, isAskedFor }));
}

/** An archive that cannot be unpacked is reported when it is rendered. */
async function isLibrary(chart: string, context: Context): Promise<boolean> {
  const folder = await unpackedChart(chart, context).catch(asRenderFailure);
  return typeof folder === 'string' && textAt(context.files.value(join(folder, 'Chart.yaml')), 'type') === 'library';
}

/** `vendored` has the real paths of the charts that kustomizations render. */
export async function renderCharts(
  found: Package[],
  vendored: Set<string>,
  flags: HelmOptions,
  context: Context,
): Promise<ManifestGroup[]> {
  const { config, target } = context;
  config.charts.forEach(checkEntry);
  const libraries = await Promise.all(found.map(({ path }) => isLibrary(path, context)));
  const charts = found.filter((chart, index) => {
    if (libraries[index]) return false;
    const entries = entriesFor(chart, config);
    const isCopy = entries.length > 0 || vendored.has(realPath(chart.path));
    return chart.isNamed || !isCopy || entries.some(({ name }) => !name);
  });
  requireOneChart(flags, charts.length);

  for (const { path, files: own } of found) {
    const crds = own.filter((file) => isBelow(file, join(path, 'crds')) && isNamedLikeManifest(file));
    target.addCrdsAmong(crds.flatMap((file) => readFound(file).entries));
  }
  return (await Promise.all(charts.map((chart) => releasesOf(chart, flags, context)))).flat();
}
