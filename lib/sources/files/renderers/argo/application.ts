// An Application, as Argo CD's repository server renders it.
import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type * as z from 'zod';
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import { hasFields, isRecord } from '../../../../support/collections.ts';
import type { PathStep } from '../../../../support/field-path.ts';
import { listed } from '../../../../support/text.ts';
import {
  type ApplicationPart,
  type FilesPart,
  HELM_HOOK,
  itemsOfAnnotation,
  type Planner,
} from '../../gitops/application.ts';
import { parseSpec } from '../../gitops/fields.ts';
import type { Installation } from '../../gitops/installation.ts';
import { pathsBelow, requireKnown } from '../../gitops/source-tree.ts';
import { isFolder } from '../../paths.ts';
import { asRenderFailure, RenderFailure } from '../../render.ts';
import { mergeValues } from '../helm/values.ts';
import { applicationFields, type ApplicationSource, sourceFields } from './application-fields.ts';
import { helmPart } from './helm-source.ts';
import { kustomizePart } from './kustomize-source.ts';
import { expanderOf, filesOf, RENDERED, type SourceInUse } from './source.ts';

const TOOLS = ['helm', 'kustomize', 'directory', 'plugin'] as const;
// These alone leave a kustomize block empty.
const MODIFIERS = /^(force|label|commonAnnotationsEnvsubst)/;
const PHASES = /^(PreSync|Sync|PostSync|SyncFail|PreDelete|PostDelete)$/;

function filesPart({ installation, source, tree, folder }: SourceInUse): FilesPart {
  const { recurse = false, include, exclude, disableExtensionFilter } = source.directory ?? {};
  requireKnown(tree, folder, recurse);
  // Here * also matches a slash.
  const matches = (path: string, glob: string): boolean =>
    picomatch.isMatch(relative(folder, path).replaceAll(sep, '/'), glob, { bash: true, dot: true });
  const files = pathsBelow(folder, tree, () => recurse).filter(
    (path) =>
      (disableExtensionFilter || /\.(ya?ml|json|jsonnet)$/.test(path)) &&
      (!include || matches(path, include)) &&
      !(exclude && matches(path, exclude)) &&
      !isFolder(path) &&
      !installation.isExcluded(path) &&
      !installation.context.files.text(path).includes('+argocd:skip-file-rendering'),
  );
  const isJsonnet = (path: string): boolean => path.endsWith('.jsonnet');
  if (files.some(isJsonnet))
    installation.unseen.push({ cause: 'other-tool', reason: `Its Jsonnet files were not rendered. ${RENDERED}.` });
  return { type: 'files', folder, files: files.filter((path) => !isJsonnet(path)) };
}

const isSet = (value: unknown): boolean => (hasFields(value) ? Object.values(value).some(isSet) : !!value);

/** Argo CD removes a block that says nothing, but for a plugin's. */
function withoutEmptyBlocks(source: ApplicationSource): ApplicationSource {
  const kept = <Block extends object>(block?: Block): Block | undefined =>
    Object.entries(block ?? {}).some(([key, value]) =>
      key === 'valuesObject' ? Object.keys(value ?? {}).length > 0 : !MODIFIERS.test(key) && isSet(value),
    )
      ? block
      : undefined;
  return { ...source, helm: kept(source.helm), kustomize: kept(source.kustomize), directory: kept(source.directory) };
}

/** Files beside the manifests override the source's settings. Argo CD Image Updater writes them. */
function withOverrides(source: ApplicationSource, folder: string, installation: Installation): ApplicationSource {
  const files = ['.argocd-source.yaml', `.argocd-source-${installation.name}.yaml`].map((name) => join(folder, name));
  for (const file of files) installation.inputs.add(file);
  const overrides = files.map((file) => installation.context.files.value(file)).filter(isRecord);
  if (overrides.length === 0) return source;
  const { helm, kustomize, directory, plugin } = parseSpec(
    sourceFields,
    overrides.reduce(mergeValues, source),
    'its override',
  );
  return { ...source, helm, kustomize, directory, plugin };
}

async function partOf(
  given: ApplicationSource,
  steps: PathStep[],
  { project, destination, sources }: z.output<typeof applicationFields>,
  installation: Installation,
): Promise<ApplicationPart[]> {
  if (given.ref && !given.path && !given.chart) return [];
  const { tree, chart } = await filesOf(given, installation);
  const folder = chart ? tree.root : installation.folderAt(tree, given.path ?? '.');
  const source = withOverrides(withoutEmptyBlocks(given), folder, installation);
  const named = TOOLS.filter((tool) => source[tool]);
  if (named.length > 1) throw new RenderFailure(`Argo CD stops at a source with ${listed(named)}. Keep one`);
  const isKustomization = installation.context.layers.at(folder) !== undefined;
  const tool =
    named[0] ?? (isKustomization ? 'kustomize' : existsSync(join(folder, 'Chart.yaml')) ? 'helm' : 'directory');
  if (tool === 'plugin')
    throw new RenderFailure(`a plugin of Argo CD renders it. ${RENDERED}`, { cause: 'other-tool' });
  const namespace = destination?.namespace;
  const expanded = await expanderOf(source, tree, { name: installation.name, namespace, project });
  const use = {
    installation,
    source,
    sources,
    steps,
    namespace: namespace ?? 'default',
    tree,
    folder,
    chart,
    expanded,
  };
  return [await { helm: helmPart, kustomize: kustomizePart, directory: filesPart }[tool](use)];
}

/** Argo CD's own annotation wins over Helm's, of which it runs no test and no rollback. */
function applies(object: KubeObject): boolean {
  const own = itemsOfAnnotation(object, 'argocd.argoproj.io/hook');
  if (own?.some((phase) => PHASES.test(phase))) return true;
  if (own?.includes('Skip')) return false;
  const events = itemsOfAnnotation(object, HELM_HOOK);
  return events ? events.some((event) => /-(install|upgrade|delete)$/.test(event)) : !own;
}

export const plan: Planner = async (given, installation) => {
  const spec = parseSpec(applicationFields, given);
  const { source, sources, sourceHydrator } = spec;
  const application = { namespace: spec.destination?.namespace, applies };
  if (sourceHydrator)
    return {
      ...application,
      parts: await partOf(sourceHydrator.drySource, ['sourceHydrator', 'drySource'], spec, installation),
    };
  if (sources.length === 0) {
    if (!source) throw new RenderFailure('it has neither spec.source nor spec.sources. Add one');
    return { ...application, parts: await partOf(source, ['source'], spec, installation) };
  }
  const parts: ApplicationPart[] = [];
  for (const [index, each] of sources.entries()) {
    try {
      parts.push(...(await partOf(each, ['sources', index], spec, installation)));
    } catch (error) {
      installation.leaveUnseen(asRenderFailure(error), `spec.sources[${index}]`);
    }
  }
  return { ...application, parts };
};
