// The fields of an Application.
import * as z from 'zod';
import { fields, flag, list, map, optional, patchTarget, scalar, text } from '../../gitops/fields.ts';

export const helmFields = fields({
  releaseName: text,
  namespace: text,
  valueFiles: list(z.string()),
  ignoreMissingValueFiles: flag,
  values: optional(z.string()),
  valuesObject: optional(map),
  parameters: list(fields({ name: z.string(), value: text, forceString: flag })),
  fileParameters: list(fields({ name: z.string(), path: z.string() })),
  skipCrds: flag,
  skipSchemaValidation: flag,
  skipTests: flag,
  kubeVersion: text,
  apiVersions: list(z.string()),
  // These two only make the block count.
  passCredentials: flag,
  version: text,
});

const texts = optional(z.record(z.string(), scalar));

export const kustomizeFields = fields({
  namePrefix: text,
  nameSuffix: text,
  namespace: text,
  images: list(z.string()),
  replicas: list(fields({ name: z.string(), count: scalar.transform(Number) })),
  commonLabels: texts,
  forceCommonLabels: flag,
  labelWithoutSelector: flag,
  labelIncludeTemplates: flag,
  commonAnnotations: texts,
  forceCommonAnnotations: flag,
  commonAnnotationsEnvsubst: flag,
  patches: list(fields({ patch: text, path: text, options: optional(map), target: optional(patchTarget) })),
  components: list(z.string()),
  ignoreMissingComponents: flag,
  kubeVersion: text,
  apiVersions: list(z.string()),
  version: text,
});

export const sourceFields = fields(
  {
    repoURL: z.string(),
    path: text,
    chart: text,
    ref: text,
    targetRevision: text,
    tagPrefix: text,
    helm: optional(helmFields),
    kustomize: optional(kustomizeFields),
    directory: optional(
      fields({ recurse: flag, include: text, exclude: text, disableExtensionFilter: flag, jsonnet: optional(map) }),
    ),
    plugin: optional(map),
  },
  'name',
);

export type ApplicationSource = z.output<typeof sourceFields>;

export const applicationFields = fields(
  {
    project: text,
    destination: optional(fields({ namespace: text }, 'name server')),
    source: optional(sourceFields),
    sources: list(sourceFields),
    sourceHydrator: optional(fields({ drySource: sourceFields }, 'hydrateTo syncSource')),
  },
  'ignoreDifferences info revisionHistoryLimit syncPolicy',
);
