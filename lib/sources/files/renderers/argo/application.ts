// An Application, as Argo CD's repository server renders it.
import { existsSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { isRecord } from '../../../../support/collections.ts';
import type { PathStep } from '../../../../support/field-path.ts';
import type { Setting } from '../helm/chart.ts';
import type { RemoteChart } from '../helm/fetch.ts';
import { isFolder, reportedPath } from '../../paths.ts';
import { asRenderFailure, RenderFailure } from '../../render.ts';
import type { Application, Planner, ApplicationPart } from '../../gitops/application.ts';
import { flag, list, map, optional, parseSpec, scalar, text } from '../../gitops/fields.ts';
import { pathsBelow } from '../../gitops/folder-files.ts';
import type { Installation } from '../../gitops/installation.ts';
import { mergeValues } from '../helm/values.ts';

const helmSchema = z.object({
  releaseName: text,
  namespace: text,
  valueFiles: list(z.string()),
  ignoreMissingValueFiles: flag,
  values: optional(z.string()),
  valuesObject: optional(map),
  parameters: list(z.object({ name: z.string(), value: text, forceString: flag })),
  fileParameters: list(z.object({ name: z.string(), path: z.string() })),
  skipCrds: flag,
  skipSchemaValidation: flag,
  kubeVersion: text,
  apiVersions: list(z.string()),
});

const kustomizeSchema = z.object({
  namePrefix: text,
  nameSuffix: text,
  namespace: text,
  images: list(z.string()),
  replicas: list(z.object({ name: z.string(), count: scalar.transform(Number) })),
  commonLabels: optional(map),
  labelWithoutSelector: flag,
  labelIncludeTemplates: flag,
  commonAnnotations: optional(map),
  patches: list(map),
  components: list(z.string()),
});

const sourceSchema = z.object({
  repoURL: text,
  path: text,
  chart: text,
  ref: text,
  targetRevision: text,
  helm: optional(helmSchema),
  kustomize: optional(kustomizeSchema),
  directory: optional(z.object({ recurse: flag, include: text, exclude: text })),
  plugin: optional(map),
});

const specSchema = z.object({
  destination: optional(z.object({ namespace: text })),
  source: optional(sourceSchema),
  sources: list(sourceSchema),
  sourceHydrator: optional(z.object({ drySource: sourceSchema })),
});

type ApplicationSource = z.output<typeof sourceSchema>;

interface Setup {
  installation: Installation;
  namespace: string;
  /** The names by which values files refer to other sources. */
  refs: (string | undefined)[];
  /** Where the source stands in the spec. */
  steps: PathStep[];
}

const RENDERED = 'Certify the output of "argocd app manifests"';

/** A relative path is one within a chart that is not in the repository. */
function valuesPath(file: string, folder: string | undefined, { installation, refs }: Setup): string {
  if (file.includes('://'))
    throw new RenderFailure('one of its values files is a URL. Put the file into the repository');
  const [, ref, rest = file] = /^\$([^/]+)(\/.*)/.exec(file) ?? [];
  if (ref && !refs.includes(ref)) throw new RenderFailure(`none of its sources has the ref ${ref}. Add one`);
  if (rest.startsWith('/')) return installation.pathOf(rest);
  return folder ? installation.pathOf(file, folder) : posix.join('.', file);
}

function chartPart(
  chart: string | RemoteChart,
  folder: string | undefined,
  source: ApplicationSource,
  setup: Setup,
): ApplicationPart {
  const { installation } = setup;
  const helm = source.helm ?? helmSchema.parse({});
  const namespace = helm.namespace ?? setup.namespace;
  const expanded = (value = ''): string =>
    value.replace(/\$\{?ARGOCD_APP_(NAMESPACE|NAME)\b\}?/g, (_, name) =>
      name === 'NAME' ? installation.name : setup.namespace,
    );
  // Commas separate the pairs of Helm's flag, but for those of a {list}.
  const escaped = (value: string): string => (/^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,'));
  const settings: Setting[] = [
    ...helm.parameters.map(({ name, value, forceString }): Setting => {
      return { flag: forceString ? 'set-string' : 'set', pair: `${name}=${escaped(expanded(value))}` };
    }),
    ...helm.fileParameters.map(({ name, path }): Setting => {
      const file = path.startsWith('$') ? valuesPath(path, folder, setup) : installation.pathOf(path, folder);
      return { flag: 'set-file', pair: `${name}=${escaped(reportedPath(file))}` };
    }),
  ];
  const flags = [
    // Argo CD runs no test hooks.
    '--skip-tests',
    ...(helm.skipCrds ? ['--include-crds=false'] : []),
    ...(helm.skipSchemaValidation ? ['--skip-schema-validation'] : []),
    ...helm.apiVersions.map((api) => `--api-versions=${api}`),
  ];
  const values = helm.valuesObject ? JSON.stringify(helm.valuesObject) : helm.values;
  const { releaseName: name = installation.name, kubeVersion } = helm;
  return {
    type: 'chart',
    chart,
    valueFiles: helm.valueFiles.map((file) => valuesPath(expanded(file), folder, setup)),
    ignoresMissingFiles: helm.ignoreMissingValueFiles,
    release: { name, namespace, kubeVersion, valueFiles: [], values, settings, flags },
  };
}

/** An argument of `kustomize edit set image`, such as old=new:tag. It replaces the kustomization's entry. */
function imageEdit(argument: string): Record<string, unknown> {
  const [, old, name, newTag, digest] = /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(argument) ?? [];
  const fields = Object.entries({ name: old ?? name, newName: old && name, newTag, digest });
  return Object.fromEntries(fields.filter(([, value]) => value !== '*'));
}

function kustomizationPart(
  folder: string,
  { kustomize }: ApplicationSource,
  { installation, steps }: Setup,
): ApplicationPart {
  const { images, commonLabels, labelWithoutSelector, labelIncludeTemplates, ...rest } =
    kustomize ?? kustomizeSchema.parse({});
  const labels = {
    pairs: commonLabels,
    includeSelectors: !labelWithoutSelector,
    includeTemplates: labelIncludeTemplates,
  };
  const settings = { ...rest, images: images.map(imageEdit), labels: commonLabels ? [labels] : [] };
  return {
    type: 'kustomization',
    folder,
    edits: { settings, at: installation.at.bind(installation, ...steps, 'kustomize') },
  };
}

function filesPart(folder: string, { directory }: ApplicationSource, { installation }: Setup): ApplicationPart {
  const { recurse = false, include, exclude } = directory ?? {};
  // Here * also matches a slash.
  const matches = (path: string, glob: string): boolean =>
    picomatch.isMatch(relative(folder, path).replaceAll(sep, '/'), glob, { bash: true, dot: true });
  const files = pathsBelow(folder, installation, () => recurse).filter(
    (path) => !isFolder(path) && (!include || matches(path, include)) && !(exclude && matches(path, exclude)),
  );
  if (files.some((path) => path.endsWith('.jsonnet')))
    installation.unseen.push({ cause: 'other-tool', reason: `Its Jsonnet files were not rendered. ${RENDERED}.` });
  return { type: 'files', folder, files: files.filter((path) => /\.(ya?ml|json)$/.test(path)) };
}

/** Files beside the manifests override the source's settings. Argo CD Image Updater writes them. */
function withOverrides(source: ApplicationSource, folder: string, installation: Installation): ApplicationSource {
  const overrides = ['.argocd-source.yaml', `.argocd-source-${installation.name}.yaml`]
    .map((name) => installation.context.files.value(join(folder, name)))
    .filter(isRecord);
  return parseSpec(sourceSchema, overrides.reduce(mergeValues, source));
}

function partsOf(given: ApplicationSource, setup: Setup): ApplicationPart[] {
  const { installation } = setup;
  const { repoURL: url, path, chart, targetRevision: version } = given;
  if (chart) {
    const repository = url && (url.includes('://') ? url : `oci://${url}`);
    return [chartPart(installation.chartFrom(repository, chart, version), undefined, given, setup)];
  }
  if (url?.startsWith('oci://')) {
    const remote = installation.chartFrom(posix.dirname(url), posix.basename(url), version);
    return [chartPart(remote, undefined, given, setup)];
  }
  if (path === undefined && given.ref) {
    installation.notes.push(`The files of $${given.ref} are taken from this checkout.`);
    return [];
  }
  const folder = installation.folderAt({ path: path ?? '.', source: 'its source', url });
  const source = withOverrides(given, folder, installation);
  if (source.plugin) throw new RenderFailure(`a plugin of Argo CD renders it. ${RENDERED}`);
  const isChart = existsSync(join(folder, 'Chart.yaml'));
  if (source.helm || (isChart && !source.kustomize && !source.directory))
    return [chartPart(folder, folder, source, setup)];
  if (source.kustomize || (installation.context.layers.at(folder) && !source.directory))
    return [kustomizationPart(folder, source, setup)];
  return [filesPart(folder, source, setup)];
}

function planApplication(given: unknown, installation: Installation): Application {
  const { destination, source, sources, sourceHydrator } = parseSpec(specSchema, given);
  const single = source ?? sourceHydrator?.drySource;
  const all = sources.length > 0 ? sources : single ? [single] : [];
  if (all.length === 0) throw new RenderFailure('it has neither spec.source nor spec.sources. Add one');
  const setup = { installation, namespace: destination?.namespace ?? 'default', refs: all.map(({ ref }) => ref) };
  const parts = all.flatMap((each, index) => {
    if (sources.length === 0) return partsOf(each, { ...setup, steps: ['source'] });
    try {
      return partsOf(each, { ...setup, steps: ['sources', index] });
    } catch (error) {
      const { cause, message } = asRenderFailure(error);
      installation.unseen.push({ cause, reason: `spec.sources[${index}] was not rendered: ${message}.` });
      return [];
    }
  });
  return { namespace: destination?.namespace, parts };
}

export const plan: Planner = (spec, installation) => Promise.resolve(planApplication(spec, installation));
