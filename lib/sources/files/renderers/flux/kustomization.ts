// A Kustomization, as Flux's kustomize-controller builds it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { valueAt } from '../../../../support/field-path.ts';
import { quoted } from '../../../../support/text.ts';
import type { KustomizationPart, Planner } from '../../gitops/application.ts';
import { checkedLayers } from '../../gitops/deploy-kustomization.ts';
import { fields, flag, list, map, optional, parseSpec, patchTarget, scalar, text } from '../../gitops/fields.ts';
import type { Installation } from '../../gitops/installation.ts';
import { pathsBelow, requireKnown, type SourceTree } from '../../gitops/source-tree.ts';
import { isFolder, reportedPath } from '../../paths.ts';
import { RenderFailure } from '../../render.ts';
import { textAt } from '../../source-files.ts';
import { DATA_REFERENCE, dataOf } from './data.ts';
import { sourceReference } from './source-fields.ts';
import { sourceTreeOf } from './source.ts';
import type { Variables } from './variables.ts';

export const patchFields = fields({ patch: z.string(), target: optional(patchTarget) });
export const imageFields = fields({ name: z.string(), newName: text, newTag: text, digest: text });
export const metadataFields = fields({ labels: optional(map), annotations: optional(map) });

const postBuildFields = fields({
  substitute: optional(z.record(z.string(), scalar)),
  substituteFrom: list(fields(DATA_REFERENCE)),
  substituteStrategy: optional(z.enum(['WithVariables', 'Always'])),
});

export const kustomizationFields = fields(
  {
    sourceRef: sourceReference,
    path: text,
    targetNamespace: text,
    namePrefix: text,
    nameSuffix: text,
    patches: list(patchFields),
    images: list(imageFields),
    components: list(z.string()),
    ignoreMissingComponents: flag,
    buildMetadata: list(z.string()),
    commonMetadata: optional(metadataFields),
    postBuild: optional(postBuildFields),
    kubeConfig: optional(map),
  },
  // What is encrypted is unseen where it may change a pod, with or without `decryption`. Only betas have `validation`.
  'decryption deletionPolicy dependsOn force healthCheckExprs healthChecks ignore interval prune retryInterval ' +
    'serviceAccountName suspend timeout wait validation',
);

const isManifest = (value: unknown): boolean =>
  value === null || !!(textAt(value, 'kind') && (valueAt(value, 'metadata', 'name') ?? valueAt(value, 'items')));

/** Without a kustomization, Flux makes one of every YAML file and kustomization below the folder. */
function resourcesBelow(folder: string, tree: SourceTree, installation: Installation): string[] {
  const { layers, files } = installation.context;
  const isKustomization = (path: string): boolean => {
    const file = layers.at(path)?.file;
    return file !== undefined && !tree.ignores?.(file);
  };
  requireKnown(tree, folder, true);
  const paths = pathsBelow(folder, tree, (path) => !isKustomization(path)).filter(
    (path) => !installation.isExcluded(path) && (isFolder(path) || /\.ya?ml$/.test(path)),
  );
  const other = paths.find((path) => files.nodes(path).some(({ value }) => !isManifest(value)));
  if (other)
    throw new RenderFailure(`Flux stops at ${reportedPath(other)}, which is no manifest. Name it in .sourceignore`);
  return paths;
}

function variablesOf(postBuild: z.output<typeof postBuildFields>, installation: Installation): Variables {
  const { substitute = {}, substituteFrom, substituteStrategy } = postBuild;
  const variables: Variables = { values: {}, unread: [], isAlways: substituteStrategy === 'Always' };
  const set = (values: Record<string, string>, isStandIn = false): void => {
    for (const [name, value] of Object.entries(values)) variables.values[name] = { value, isStandIn };
    const invalid = Object.keys(values).find((name) => !/^[A-Za-z_]\w*$/.test(name));
    if (invalid !== undefined) throw new RenderFailure(`Flux takes no variable named ${quoted(invalid)}. Rename it`);
  };
  for (const reference of substituteFrom) {
    const { data = {}, unread } = dataOf(reference, installation);
    if (unread) {
      variables.unread.push({ name: `the ${reference.kind} ${reference.name}`, cause: unread });
      for (const variable of Object.values(variables.values)) variable.isOpen = true;
    }
    set(data);
    if (reference.kind === 'Secret' || unread === 'in-secret') set(installation.context.config.variables, true);
  }
  set(substitute);
  return variables;
}

/** `commonMetadata` as a patch of every object. */
export const metadataPatches = (metadata: z.output<typeof metadataFields> | undefined): Record<string, unknown>[] =>
  metadata
    ? [
        {
          target: { name: '.*' },
          patch: JSON.stringify({ apiVersion: 'v1', kind: 'Any', metadata: { ...metadata, name: 'any' } }),
        },
      ]
    : [];

/** A new tag and a new digest replace both the tag and the digest that the kustomization has for the image. */
export const imageEdits = (images: z.output<typeof imageFields>[]): Record<string, unknown>[] =>
  images.map(({ name, newName, newTag, digest }) => ({
    name,
    ...(newName && { newName }),
    ...((newTag || digest) && { newTag, digest }),
  }));

export const plan: Planner = async (given, installation) => {
  const spec = parseSpec(kustomizationFields, given);
  const { targetNamespace: namespace, namePrefix, nameSuffix, buildMetadata, postBuild, path = './' } = spec;
  const tree = await sourceTreeOf(spec.sourceRef, path, installation);
  const folder = installation.folderAt(tree, path);
  const settings = {
    namespace,
    namePrefix,
    nameSuffix,
    buildMetadata,
    patches: [...spec.patches, ...metadataPatches(spec.commonMetadata)],
    images: imageEdits(spec.images),
    components: spec.components.filter((each) => !spec.ignoreMissingComponents || existsSync(join(folder, each))),
  };
  const file = installation.context.layers.at(folder)?.file;
  const part: KustomizationPart = {
    type: 'kustomization',
    folder,
    resources: file && !tree.ignores?.(file) ? undefined : resourcesBelow(folder, tree, installation),
    edits: {
      settings,
      at: (first = 'path', ...rest) => installation.at(first === 'namespace' ? 'targetNamespace' : first, ...rest),
    },
    flags: ['--load-restrictor=LoadRestrictionsNone'],
    variables: postBuild && variablesOf(postBuild, installation),
  };
  const [chart] = checkedLayers(part, tree, installation).flatMap((layer) =>
    installation.context.layers.chartsIn(layer),
  );
  if (chart) throw new RenderFailure(`Flux stops at helmCharts in ${chart.location.file}. Use a HelmRelease`);
  return { namespace, isRemote: spec.kubeConfig !== undefined, parts: [part] };
};
