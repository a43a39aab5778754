// Kustomizations, rendered by `kustomize build` or `kubectl kustomize`.
import { relative } from 'node:path';
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import { isRecord } from '../../../../support/collections.ts';
import { valueAt } from '../../../../support/field-path.ts';
import { markAutomated } from '../../automation.ts';
import type { Context } from '../../context.ts';
import { type Manifest, readManifest } from '../../manifest.ts';
import { contentDigest, oncePerChange } from '../../once-per-run.ts';
import { realPath, reportedPath } from '../../paths.ts';
import { asRenderFailure, MissingPart, RenderFailure } from '../../render.ts';
import { nodesIn } from '../../source-files.ts';
import { changesOf, writtenAt } from './changes.ts';
import type { Layer } from './layers.ts';
import { type WholeTree, wholeTreeOf } from './remote.ts';
import { type Resource, resourceFinder } from './resources.ts';
import { stage } from './stage.ts';
import { traceFields } from './trace.ts';

export const runKustomize = (folder: string, flags: string[], { runner }: Context): Promise<string> =>
  runner.run([
    ['kustomize', 'build', ...flags, folder],
    ['kubectl', 'kustomize', ...flags, folder],
  ]);

// Before 5.8.1, kustomize asks Helm for its version with a flag that Helm 4 lacks, and takes no version but 3.
const WANTS_HELM_3 = /unknown shorthand flag: 'c'|requires helm V3 but/;

const needsPlugin = (layer: Layer): RenderFailure =>
  new MissingPart(
    { kind: 'KustomizePlugin', name: reportedPath(layer.folder), location: layer.at() },
    new RenderFailure(
      'it needs a plugin of kustomize, and none is run. Certify the output of "kustomize build", and accept it in acceptUnseen',
      { cause: 'other-tool' },
    ),
  );

/** All that kustomize reads for a layer, with paths that start at it. */
function contentsOf(top: Layer, tree: WholeTree, { layers }: Context): unknown[] {
  const own = [...tree.layers].map((layer) => [
    relative(top.folder, layer.folder),
    layer.settings,
    layers
      .referencesOf(layer)
      .map((path) => [relative(top.folder, realPath(path)), !layers.at(path) && contentDigest(path)]),
  ]);
  return [own, [...tree.charts].map(([path, chart]) => relative(top.folder, path) + contentDigest(chart)).sort()];
}

/** Takes a layer that is on disk, or a changed copy of one. */
export async function build(layer: Layer, context: Context, flags: string[] = []): Promise<string> {
  const { layers, files, target } = context;
  const tree = await wholeTreeOf(layer, context);
  const usesHelm = tree.charts.size > 0;
  const helmFlags = (): string[] => [
    '--enable-helm',
    `--helm-kube-version=${target.fullVersion}`,
    ...target.apis.split(',').map((api) => `--helm-api-versions=${api}`),
  ];
  const allFlags = [...flags, ...(usesHelm ? helmFlags() : [])];
  const isChanged = layers.at(layer.folder) !== layer || layers.usedBy(layer).some((path) => files.isEdited(path));
  const run = async (): Promise<string> => {
    const folder = usesHelm || tree.hasRemotes || isChanged ? await stage(layer, tree, context) : layer.folder;
    return runKustomize(folder, allFlags, context);
  };
  try {
    return await oncePerChange(context, () => [allFlags, contentsOf(layer, tree, context)], run);
  } catch (error) {
    const { details = '' } = asRenderFailure(error);
    if (details.includes('external plugins disabled')) throw needsPlugin(layer);
    if (!WANTS_HELM_3.test(details)) throw error;
    throw new RenderFailure(
      'this kustomize, or the one in kubectl, cannot run Helm 4 for its helmCharts. Install kustomize 5.8.1 or later, or Helm 3',
    );
  }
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
    markAutomated(manifest.entries, (file) => files.text(file));
    return manifest;
  });
}
