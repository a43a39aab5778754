// Kustomizations, rendered by `kustomize build` or `kubectl kustomize`.
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import { isRecord } from '../../../../support/collections.ts';
import { valueAt } from '../../../../support/field-path.ts';
import type { Context } from '../../context.ts';
import { type Manifest, readManifest } from '../../manifest.ts';
import { isFolder } from '../../paths.ts';
import { RenderFailure } from '../../render.ts';
import { nodesIn } from '../../source-files.ts';
import { changesOf, writtenAt } from './changes.ts';
import { chartsOf, type Layer, type LayerChart, pathsAt } from './layers.ts';
import { type Resource, resourceFinder } from './resources.ts';
import { stage } from './stage.ts';
import { traceFields } from './trace.ts';

export class MissingChart extends RenderFailure {
  constructor(readonly chart: LayerChart) {
    super(`helmCharts names the chart ${chart.name}, which is not vendored. Vendor it, or pass --fetch-charts`, {
      cause: 'not-fetched',
    });
  }
}

export const runKustomize = (folder: string, flags: string[], { runner }: Context): Promise<string> =>
  runner.run([
    ['kustomize', 'build', ...flags, folder],
    ['kubectl', 'kustomize', ...flags, folder],
  ]);

/** With Helm enabled, such a generator would fetch its chart unasked. */
const hasOtherChartGenerator = (top: Layer, { layers, files }: Context): boolean =>
  layers.treeOf(top).some((layer) => {
    const texts = [JSON.stringify(layer.settings), ...pathsAt(layer, 'generators').map((path) => files.text(path))];
    return texts.some((text) => /HelmChartInflationGenerator/i.test(text));
  });

/** Takes a layer that is on disk, or a changed copy of one. */
export async function build(layer: Layer, context: Context, flags: string[] = []): Promise<string> {
  const { layers, target, fetch } = context;
  const charts = layers.treeOf(layer).flatMap(chartsOf);
  const missing = charts.find(({ name, path }) => name && !isFolder(path));
  if (missing && !fetch) throw new MissingChart(missing);
  const helmFlags = (): string[] => [
    '--enable-helm',
    `--helm-kube-version=${target.fullVersion}`,
    ...target.apis.split(',').map((api) => `--helm-api-versions=${api}`),
  ];
  const usesHelm = charts.length > 0 && (fetch || !hasOtherChartGenerator(layer, context));
  const folder = usesHelm || layers.at(layer.folder) !== layer ? stage(layer, context) : layer.folder;
  return runKustomize(folder, [...flags, ...(usesHelm ? helmFlags() : [])], context);
}

interface Output {
  text: string;
  resources: Resource[];
  /** Takes the blame for an object that none of the resources explains. */
  top: Layer;
  /** Changes the text of one object before it is read. */
  rewrite?: (text: string, object: KubeObject) => string;
}

/** One manifest for each object, named after the file that it comes from. */
export function readOutput({ text, resources, top, rewrite }: Output, { files }: Context): Manifest[] {
  const find = resourceFinder(resources);
  return text.split(/^---\r?\n/m).map((built) => {
    const value = nodesIn(built)[0]?.value;
    if (!isRecord(valueAt(value, 'metadata'))) return readManifest(built, top.at().file, () => ({ line: 1 }));
    const object = value as KubeObject;
    const { document = writtenAt(top.at('resources'), {}), names = [], layers = [top] } = find(object) ?? {};
    const subject = { object, names: [...names, object.metadata.name] };
    const final = rewrite?.(built, object) ?? built;
    const rendered = final === built ? object : (nodesIn(final)[0]?.value ?? {});
    const { lines, changed } = traceFields(
      rendered,
      // One line stands for the whole of what a chart or a generator makes.
      document.lines.children ? document : { ...document, value: rendered },
      layers.flatMap((layer) => changesOf(layer, subject, files)),
    );
    const manifest = readManifest(final, document.file, () => lines);
    for (const { origin } of manifest.entries)
      if (origin) Object.assign(origin, { writer: document.writer }, Object.keys(changed).length > 0 && { changed });
    return manifest;
  });
}
