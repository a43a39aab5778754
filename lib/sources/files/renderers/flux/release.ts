// A HelmRelease, as Flux's helm-controller installs it.
import { hash } from 'node:crypto';
import * as z from 'zod';
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import { isRecord } from '../../../../support/collections.ts';
import { type ChartPart, HELM_HOOK, itemsOfAnnotation, type Planner } from '../../gitops/application.ts';
import { fields, flag, list, map, optional, parseSpec, text } from '../../gitops/fields.ts';
import type { Installation } from '../../gitops/installation.ts';
import { RenderFailure } from '../../render.ts';
import { listAt } from '../../source-files.ts';
import { imageEdits, imageFields, metadataFields, metadataPatches, patchFields } from './kustomization.ts';
import { chartBehind, chartOf } from './release-chart.ts';
import { valuesOf, valuesReference } from './release-values.ts';
import { helmChartFields, sourceReference } from './source-fields.ts';

const LONGEST_RELEASE_NAME = 53;
const WAITING = 'disableWait disableWaitForJobs serverSideApply timeout';
const APPLYING = `${WAITING} disableOpenAPIValidation disableTakeOwnership remediation strategy`;

export const helmReleaseFields = fields(
  {
    chart: optional(fields({ spec: helmChartFields }, 'metadata')),
    chartRef: optional(sourceReference),
    releaseName: text,
    targetNamespace: text,
    kubeConfig: optional(map),
    values: optional(map),
    valuesFrom: list(valuesReference),
    install: optional(
      fields(
        { crds: text, skipCRDs: flag, disableHooks: flag, disableSchemaValidation: flag },
        `${APPLYING} createNamespace replace`,
      ),
    ),
    upgrade: optional(
      fields(
        { crds: text, disableHooks: flag, preserveValues: flag },
        `${APPLYING} chartNameChangeStrategy cleanupOnFail disableSchemaValidation force`,
      ),
    ),
    rollback: optional(fields({ disableHooks: flag }, `${WAITING} cleanupOnFail force recreate`)),
    uninstall: optional(fields({ disableHooks: flag }, 'deletionPropagation disableWait keepHistory timeout')),
    test: optional(
      fields({ enable: flag, filters: list(fields({ name: z.string(), exclude: flag })) }, 'ignoreFailures timeout'),
    ),
    commonMetadata: optional(metadataFields),
    postRenderStrategy: optional(z.enum(['nohooks', 'combined', 'separate'])),
    postRenderers: list(
      fields({ kustomize: optional(fields({ patches: list(patchFields), images: list(imageFields) })) }),
    ),
  },
  'dependsOn driftDetection healthCheckExprs interval maxHistory persistentClient serviceAccountName storageNamespace ' +
    'suspend timeout waitStrategy',
);

type ReleaseSpec = z.output<typeof helmReleaseFields>;

/** The betas have two more lists of patches in a post-renderer. */
function fromBeta(spec: unknown): unknown {
  const asText = (patch: unknown): unknown => (typeof patch === 'string' ? patch : JSON.stringify(patch));
  const postRenderers = listAt(spec, 'postRenderers').map((renderer) => {
    if (!isRecord(renderer) || !isRecord(renderer.kustomize)) return renderer;
    const { patches, patchesStrategicMerge, patchesJson6902, ...rest } = renderer.kustomize;
    const all = [
      ...listAt(patches),
      ...listAt(patchesStrategicMerge).map((patch) => ({ patch: asText(patch) })),
      ...listAt(patchesJson6902).map((each) => (isRecord(each) ? { ...each, patch: asText(each.patch) } : each)),
    ];
    return { ...renderer, kustomize: { ...rest, patches: all } };
  });
  return isRecord(spec) ? { ...spec, postRenderers } : spec;
}

function releaseNameOf({ releaseName, targetNamespace }: ReleaseSpec, installation: Installation): string {
  const name = releaseName ?? (targetNamespace ? `${targetNamespace}-${installation.name}` : installation.name);
  return name.length > LONGEST_RELEASE_NAME ? `${name.slice(0, 40)}-${hash('sha256', name).slice(0, 12)}` : name;
}

const postRenderersOf = (
  { postRenderers, commonMetadata }: ReleaseSpec,
  installation: Installation,
): ChartPart['postRenderers'] => [
  ...postRenderers.flatMap(({ kustomize }, index) =>
    kustomize
      ? {
          settings: { patches: kustomize.patches, images: imageEdits(kustomize.images) },
          at: installation.at.bind(installation, 'postRenderers', index, 'kustomize'),
        }
      : [],
  ),
  ...(commonMetadata
    ? [{ settings: { patches: metadataPatches(commonMetadata) }, at: () => installation.at('commonMetadata') }]
    : []),
];

/** A hook runs if any of its events does. */
function applies({ install, upgrade, rollback, uninstall, test }: ReleaseSpec, object: KubeObject): boolean {
  const actions = Object.entries({ install, upgrade, rollback, delete: uninstall });
  const named = (isExcluded: boolean): string[] =>
    (test?.filters ?? []).flatMap(({ name, exclude = false }) => (exclude === isExcluded ? name : []));
  const { name } = object.metadata;
  const runs = (event: string): boolean =>
    event.startsWith('test')
      ? !!test?.enable && !named(true).includes(name) && (named(false).length === 0 || named(false).includes(name))
      : !actions.some(([action, settings]) => event.endsWith(action) && settings?.disableHooks);
  return itemsOfAnnotation(object, HELM_HOOK)?.some((event) => runs(event.toLowerCase())) ?? true;
}

export const plan: Planner = async (given, installation) => {
  const isBeta = installation.declaration.object.apiVersion.includes('beta');
  const spec = parseSpec(helmReleaseFields, isBeta ? fromBeta(given) : given);
  const { chartRef, install, upgrade, targetNamespace: namespace = installation.namespace } = spec;
  const isRemote = spec.kubeConfig !== undefined;
  const source = await (spec.chart
    ? chartOf(spec.chart.spec, installation)
    : chartRef && chartBehind(chartRef, installation));
  if (!source) throw new RenderFailure('it has neither spec.chart nor spec.chartRef. Add one');
  if (upgrade?.preserveValues)
    installation.unseen.push({
      cause: 'not-understood',
      reason:
        'With upgrade.preserveValues it also keeps the values of earlier releases. Remove that, or accept it in acceptUnseen.',
    });
  const skipsCrds = (install?.skipCRDs || install?.crds === 'Skip') && (upgrade?.crds ?? 'Skip') === 'Skip';
  const part: ChartPart = {
    type: 'chart',
    chart: source.chart,
    release: {
      name: releaseNameOf(spec, installation),
      namespace,
      apis: isRemote ? installation.context.target.builtInApis : undefined,
      defaults: source.defaults,
      valueFiles: [],
      values: JSON.stringify(valuesOf(spec.valuesFrom, spec.values ?? {}, installation)),
      settings: [],
      flags: [
        ...(skipsCrds ? ['--include-crds=false'] : []),
        ...(install?.disableSchemaValidation ? ['--skip-schema-validation'] : []),
      ],
    },
    postRenderers: postRenderersOf(spec, installation),
    leavesHooks: spec.postRenderStrategy === 'nohooks',
    asksCluster: true,
  };
  return { namespace, isRemote, joinsParent: !isRemote, parts: [part], applies: (object) => applies(spec, object) };
};
