// Renders a chart as an application installs it.
import { existsSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { KubeObject } from '../../../kubernetes/api/objects.ts';
import { redactText } from '../../../snapshot/credentials.ts';
import { isRecord } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';
import { chartVersion } from '../renderers/helm/chart-files.ts';
import { manifestOf, type Release, renderChart, type Rendered, renderingOf } from '../renderers/helm/chart.ts';
import { fetchChart } from '../renderers/helm/fetch.ts';
import { readOutput, runKustomize } from '../renderers/kustomize/build.ts';
import { resourceOf, throughLayer } from '../renderers/kustomize/resources.ts';
import type { Manifest } from '../manifest.ts';
import { isBelow, isFolder, realPath, reportedPath } from '../paths.ts';
import { RenderFailure } from '../render.ts';
import { nodesIn } from '../source-files.ts';
import type { ChartPart, Deployed, Edits } from './application.ts';
import type { Installation } from './installation.ts';
import { mergeValues, parseValues, withoutDefaults } from '../renderers/helm/values.ts';

function valueFilesOf(part: ChartPart, chart: string): string[] {
  return part.valueFiles.flatMap((file) => {
    const path = isAbsolute(file) ? file : realPath(join(chart, file));
    if (!isAbsolute(file) && !isFolder(chart))
      throw new RenderFailure(`its values file ${file} is within a packed chart. Unpack the chart`);
    if (!isAbsolute(file) && !isBelow(path, realPath(chart)))
      throw new RenderFailure(`its values file ${file} leads out of the chart. Correct it`);
    if (existsSync(path)) return path;
    if (part.ignoresMissingFiles) return [];
    throw new RenderFailure(
      `its values file ${isAbsolute(file) ? reportedPath(file) : file} is not in the input. Add it`,
    );
  });
}

function inPlaceOfDefaults(release: Release, chart: string, { context: { files } }: Installation): Release {
  const read = (file: string): Record<string, unknown> => parseValues(files.text(file), reportedPath(file));
  const given = release.valueFiles.map(read).reduce(mergeValues, {});
  const values = mergeValues(given, parseValues(release.values ?? '', 'the release'));
  return { ...release, values: JSON.stringify(withoutDefaults(values, read(join(chart, 'values.yaml')))) };
}

/** Flux passes what Helm rendered through kustomize. */
async function postRendered(rendered: Rendered[], renderers: Edits[], { context }: Installation): Promise<Manifest[]> {
  const folder = context.runner.newFolder();
  const layers = renderers.map(({ settings, at }) => ({ folder, settings, at }));
  const documents = rendered.flatMap(({ text, file, lines }) =>
    nodesIn(text)
      .filter(({ value }) => isRecord(valueAt(value, 'metadata')))
      .map(({ value }) => ({ value, lines: lines(value as KubeObject), file, writer: 'template' as const })),
  );
  // As JSON, since Helm takes a key that stands twice and kustomize does not.
  let text = documents.map(({ value }) => JSON.stringify(value)).join('\n---\n');
  for (const { settings } of layers) {
    writeFileSync(join(folder, 'rendered.yaml'), text);
    writeFileSync(join(folder, 'kustomization.yaml'), JSON.stringify({ resources: ['rendered.yaml'], ...settings }));
    text = await runKustomize(folder, [], context);
  }
  const resources = documents.map((document) => layers.reduce(throughLayer, resourceOf(document)));
  // What kustomize was not given, since it is no object, must still be reported.
  const faulty = rendered.map(manifestOf).filter(({ problems }) => problems.length > 0);
  return [
    ...layers.slice(-1).flatMap((top) => readOutput({ text, resources, top }, context)),
    ...faulty.map((manifest) => ({ ...manifest, entries: [], originals: [] })),
  ];
}

export async function deployChart(part: ChartPart, installation: Installation): Promise<Deployed> {
  const { context } = installation;
  const remote = typeof part.chart === 'string' ? undefined : part.chart;
  const chart = typeof part.chart === 'string' ? part.chart : await fetchChart(part.chart, context);
  if (remote) {
    const version = chartVersion(chart, context.files);
    installation.notes.push(`Helm fetched the chart ${remote.name} ${version} from ${redactText(remote.repository)}.`);
  }
  const valueFiles = valueFilesOf(part, chart);
  const release = { ...part.release, valueFiles };
  const effective = part.replacesDefaults ? inPlaceOfDefaults(release, chart, installation) : release;
  const rendered = await renderChart(chart, effective, context, remote && installation.at());
  const { postRenderers = [] } = part;
  // The folder of a fetched chart is gone when the report is read.
  const values = valueFiles.map((file) =>
    remote && isBelow(file, chart) ? remote.name + file.slice(chart.length) : reportedPath(file),
  );
  return {
    manifests:
      postRenderers.length > 0 ? await postRendered(rendered, postRenderers, installation) : rendered.map(manifestOf),
    uses: [chart, ...valueFiles],
    rendering: { ...renderingOf(release, context), values },
  };
}
