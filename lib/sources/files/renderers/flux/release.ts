// A HelmRelease, as Flux's helm-controller installs it.
import { hash } from 'node:crypto';
import { posix } from 'node:path';
import * as z from 'zod';
import { valueAt } from '../../../../support/field-path.ts';
import type { Release, Setting } from '../helm/chart.ts';
import { RenderFailure } from '../../render.ts';
import { textAt } from '../../source-files.ts';
import type { Application, Planner, ChartPart } from '../../gitops/application.ts';
import { flag, list, map, optional, parseSpec, text } from '../../gitops/fields.ts';
import { imageEdits, metadataPatches } from './kustomization.ts';
import { dataReference, inRepository, type SourceReference, sourceReference } from './source.ts';
import type { Installation } from '../../gitops/installation.ts';
import { mergeValues, parseValues, type Values } from '../helm/values.ts';

const LONGEST_RELEASE_NAME = 53;

const chartSchema = z.object({
  chart: z.string(),
  version: text,
  sourceRef: sourceReference,
  valuesFiles: list(z.string()),
  ignoreMissingValuesFiles: flag,
});

const specSchema = z.object({
  chart: optional(z.object({ spec: chartSchema })),
  chartRef: optional(sourceReference),
  releaseName: text,
  targetNamespace: text,
  kubeConfig: optional(map),
  values: optional(map),
  valuesFrom: list(dataReference.extend({ valuesKey: text, targetPath: text, literal: flag })),
  install: optional(z.object({ crds: text, skipCRDs: flag, disableSchemaValidation: flag })),
  test: optional(z.object({ enable: flag })),
  commonMetadata: optional(map),
  postRenderers: list(
    z.object({
      kustomize: z.object({
        patches: list(map),
        patchesStrategicMerge: list(map),
        patchesJson6902: list(map),
        images: list(map),
      }),
    }),
  ),
});

type ReleaseSpec = z.output<typeof specSchema>;
type Chart = Pick<ChartPart, 'chart' | 'valueFiles' | 'ignoresMissingFiles' | 'replacesDefaults'>;

function chartOf(spec: z.output<typeof chartSchema>, installation: Installation): Chart {
  const { chart, version, sourceRef, valuesFiles } = spec;
  const options = { ignoresMissingFiles: spec.ignoreMissingValuesFiles, replacesDefaults: valuesFiles.length > 0 };
  if (sourceRef.kind === 'HelmRepository') {
    const repository = textAt(installation.findNamed(sourceRef), 'spec', 'url');
    const valueFiles = valuesFiles.map((file) => posix.join('.', file));
    return { ...options, chart: installation.chartFrom(repository, chart, version), valueFiles };
  }
  return {
    ...options,
    chart: installation.copyOfChart(chart) ?? installation.sourceAt(inRepository(chart, sourceRef, installation)),
    valueFiles: valuesFiles.map((file) => installation.pathOf(inRepository(file, sourceRef, installation).path)),
  };
}

function chartBehind(reference: SourceReference, installation: Installation): Chart {
  if (reference.kind === 'ExternalArtifact')
    return {
      chart:
        installation.copyOfChart(reference.name) ?? installation.sourceAt(inRepository('.', reference, installation)),
      valueFiles: [],
    };
  const source = installation.findNamed(reference);
  if (source?.kind === 'HelmChart') {
    const spec = parseSpec(chartSchema, valueAt(source, 'spec'));
    return chartOf({ ...spec, sourceRef: { ...spec.sourceRef, namespace: reference.namespace } }, installation);
  }
  const [, repository, name = reference.name] = /^(.+)\/([^/]+)\/?$/.exec(textAt(source, 'spec', 'url') ?? '') ?? [];
  const [digest, range, tag] = ['digest', 'semver', 'tag'].map((key) => textAt(source, 'spec', 'ref', key));
  const copy = installation.copyOfChart(name, range ?? tag) ?? installation.copyOfChart(reference.name, range ?? tag);
  const chart = digest ? `${name}@${digest}` : name;
  const wanted = digest ? undefined : (range ?? tag);
  return {
    chart: copy ?? installation.chartFrom(repository, installation.context.fetch ? chart : name, wanted),
    valueFiles: [],
  };
}

function settingOf(path: string, value: string, isLiteral?: boolean): Setting {
  const unquoted = isLiteral ? value.replace(/[\\,[\]{}]/g, '\\$&') : /^(["'])(.*)\1$/s.exec(value)?.[2];
  return { flag: unquoted === undefined ? 'set' : 'set-string', pair: `${path}=${unquoted ?? value}`, isHidden: true };
}

function valuesOf(spec: ReleaseSpec, installation: Installation): Pick<Release, 'values' | 'settings'> {
  let values: Values = {};
  const settings: Setting[] = [];
  for (const reference of spec.valuesFrom) {
    const { kind, name, valuesKey = 'values.yaml', targetPath } = reference;
    const given = valueAt(installation.configMap(reference), 'data', valuesKey);
    if (typeof given === 'string') {
      if (targetPath) settings.push(settingOf(targetPath, given, reference.literal));
      else values = mergeValues(values, parseValues(given, `the ${kind} ${name}`));
    } else if (reference.optional) {
      installation.notes.push(`The optional ${kind} ${name} is taken to be absent.`);
    } else {
      const cause =
        kind === 'Secret'
          ? 'since Secrets are never read. If they change no pod, say so in acceptUnseen'
          : `since the input does not tell which one that is, or it lacks the key ${valuesKey}. Add it beside the release`;
      installation.unseen.push({
        cause: kind === 'Secret' ? 'in-secret' : 'no-source',
        reason: `It was rendered without the values in the ${kind} ${name}, ${cause}.`,
      });
    }
  }
  return { values: JSON.stringify(mergeValues(values, spec.values ?? {})), settings };
}

function releaseNameOf({ releaseName, targetNamespace }: ReleaseSpec, installation: Installation): string {
  const name = releaseName ?? (targetNamespace ? `${targetNamespace}-${installation.name}` : installation.name);
  return name.length > LONGEST_RELEASE_NAME ? `${name.slice(0, 40)}-${hash('sha256', name).slice(0, 12)}` : name;
}

function postRenderersOf(
  { postRenderers, commonMetadata }: ReleaseSpec,
  installation: Installation,
): ChartPart['postRenderers'] {
  const asText = (patch: unknown): string => (typeof patch === 'string' ? patch : JSON.stringify(patch));
  return [
    ...postRenderers.map(({ kustomize }, index) => ({
      settings: {
        patches: [
          ...kustomize.patches,
          ...kustomize.patchesStrategicMerge.map((patch) => ({ patch: asText(patch) })),
          ...kustomize.patchesJson6902.map(({ target, patch }) => ({ target, patch: asText(patch) })),
        ],
        images: imageEdits(kustomize.images),
      },
      at: installation.at.bind(installation, 'postRenderers', index, 'kustomize'),
    })),
    ...(commonMetadata
      ? [{ settings: { patches: metadataPatches(commonMetadata) }, at: () => installation.at('commonMetadata') }]
      : []),
  ];
}

function planRelease(given: unknown, installation: Installation): Application {
  const spec = parseSpec(specSchema, given);
  const { chartRef, install, targetNamespace: namespace = installation.namespace } = spec;
  const chart = spec.chart ? chartOf(spec.chart.spec, installation) : chartRef && chartBehind(chartRef, installation);
  if (!chart) throw new RenderFailure('it has neither spec.chart nor spec.chartRef. Add one');
  const flags = [
    ...(spec.test?.enable ? [] : ['--skip-tests']),
    ...(install?.skipCRDs || install?.crds === 'Skip' ? ['--include-crds=false'] : []),
    ...(install?.disableSchemaValidation ? ['--skip-schema-validation'] : []),
  ];
  const release = {
    name: releaseNameOf(spec, installation),
    namespace,
    valueFiles: [],
    flags,
    ...valuesOf(spec, installation),
  };
  return {
    namespace,
    joinsParent: !spec.kubeConfig,
    parts: [{ type: 'chart', ...chart, release, postRenderers: postRenderersOf(spec, installation) }],
  };
}

export const plan: Planner = (spec, installation) => Promise.resolve(planRelease(spec, installation));
