// A source that Argo CD renders with kustomize.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt } from '../../../../support/field-path.ts';
import type { KustomizationPart } from '../../gitops/application.ts';
import { checkedLayers } from '../../gitops/deploy-kustomization.ts';
import type { Installation } from '../../gitops/installation.ts';
import { isBelow, isFolder } from '../../paths.ts';
import { RenderFailure } from '../../render.ts';
import { textAt } from '../../source-files.ts';
import { type Layer } from '../kustomize/layers.ts';
import { kustomizeFields } from './application-fields.ts';
import { RENDERED, type SourceInUse } from './source.ts';

/** An argument of `kustomize edit set image`, such as old=new:tag. It replaces the kustomization's entry. */
function imageEdit(argument: string): Record<string, unknown> {
  const [, old, name, newTag, digest] = /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(argument) ?? [];
  const fields = Object.entries({ name: old ?? name, newName: old && name, newTag, digest });
  return Object.fromEntries(fields.filter(([, value]) => value !== '*'));
}

/** Nothing if the input lacks Argo CD's settings. */
function buildOptionsOf(version: string | undefined, installation: Installation): string | undefined {
  const named = (namespace: string): unknown =>
    installation.findNamed({ kind: 'ConfigMap', name: 'argocd-cm', namespace });
  const settings = named(installation.namespace) ?? named('argocd');
  const key = `kustomize.buildOptions${version ? `.${version}` : ''}`;
  return settings ? (textAt(settings, 'data', key) ?? '') : undefined;
}

const haveCharts = (layers: Layer[], { context }: Installation): boolean =>
  layers.some((layer) => context.layers.chartsIn(layer).length > 0);

/** Of the build options, only these two are taken. Plugins would run code from the input. */
function flagsFor(layers: Layer[], version: string | undefined, installation: Installation): string[] {
  const hasCharts = haveCharts(layers, installation);
  const readsOutside = layers.some((layer) =>
    installation.context.layers.referencesOf(layer).some((path) => !isFolder(path) && !isBelow(path, layer.folder)),
  );
  const options = hasCharts || readsOutside ? buildOptionsOf(version, installation) : undefined;
  if (hasCharts && options !== undefined && !/--enable-helm(?!=false)/.test(options))
    throw new RenderFailure(
      'Argo CD stops at its helmCharts. Add --enable-helm to kustomize.buildOptions in argocd-cm',
    );
  if (/--load[-_]restrictor[= ]+(LoadRestrictionsNone|none)\b/.test(options ?? ''))
    return ['--load-restrictor=LoadRestrictionsNone'];
  return [];
}

export function kustomizePart({ installation, source, steps, tree, folder, expanded }: SourceInUse): KustomizationPart {
  const given = source.kustomize ?? kustomizeFields.parse({});
  const { namePrefix, nameSuffix, namespace, replicas, patches, labelWithoutSelector, labelIncludeTemplates } = given;
  const own = installation.context.layers.at(folder)?.settings;
  const added = (key: 'commonLabels' | 'commonAnnotations', expands = false, isForced = false): object | undefined => {
    const pairs = Object.entries(given[key] ?? {});
    const taken = isForced ? undefined : pairs.find(([name]) => valueAt(own, key, name) !== undefined);
    if (taken) throw new RenderFailure(`the kustomization has ${taken[0]} in ${key} too. Set forceC${key.slice(1)}`);
    return given[key] && Object.fromEntries(pairs.map(([name, value]) => [name, expands ? expanded(value) : value]));
  };
  const labels = added('commonLabels', true, given.forceCommonLabels || labelWithoutSelector);
  const settings = {
    namePrefix,
    nameSuffix,
    namespace,
    replicas,
    patches,
    images: given.images.map(expanded).map(imageEdit),
    components: given.components.filter((path) => !given.ignoreMissingComponents || existsSync(join(folder, path))),
    commonAnnotations: added('commonAnnotations', given.commonAnnotationsEnvsubst, given.forceCommonAnnotations),
    ...(labels && labelWithoutSelector
      ? { labels: [{ pairs: labels, includeTemplates: labelIncludeTemplates }] }
      : { commonLabels: labels }),
  };
  const at = installation.at.bind(installation, ...steps, 'kustomize');
  const part: KustomizationPart = { type: 'kustomization', folder, edits: { settings, at } };
  const layers = checkedLayers(part, tree, installation);
  if ((given.kubeVersion || given.apiVersions.length > 0) && haveCharts(layers, installation))
    installation.unseen.push({
      cause: 'not-understood',
      reason: `Its helmCharts were rendered without its kubeVersion and apiVersions. ${RENDERED}.`,
    });
  return { ...part, flags: flagsFor(layers, given.version, installation) };
}
