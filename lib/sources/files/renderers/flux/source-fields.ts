// The fields of Flux's sources.
import * as z from 'zod';
import { fields, flag, list, optional, text } from '../../gitops/fields.ts';

const ACCESS = 'interval provider secretRef suspend timeout';

export const sourceReference = fields({ kind: z.string(), name: z.string(), namespace: text }, 'apiVersion');
export type SourceReference = z.output<typeof sourceReference>;

export const gitRepositoryFields = fields(
  {
    url: z.string(),
    ref: optional(fields({ branch: text, commit: text, name: text, semver: text, tag: text })),
    ignore: text,
    include: list(fields({ repository: fields({ name: z.string() }), fromPath: text, toPath: text })),
    recurseSubmodules: flag,
    sparseCheckout: list(z.string()),
  },
  // Versions before v1 also have the last two.
  `${ACCESS} proxySecretRef serviceAccountName verify accessFrom gitImplementation`,
);

export const ociRepositoryFields = fields(
  {
    url: z.string(),
    ref: optional(fields({ digest: text, semver: text, semverFilter: text, tag: text })),
    ignore: text,
    insecure: flag,
    layerSelector: optional(fields({ mediaType: text }, 'operation')),
  },
  `${ACCESS} certSecretRef proxySecretRef serviceAccountName verify`,
);

export const helmRepositoryFields = fields(
  { url: z.string(), insecure: flag },
  `${ACCESS} accessFrom certSecretRef passCredentials type`,
);

/** Also those of a HelmRelease's chart.spec. */
export const helmChartFields = fields(
  {
    chart: z.string(),
    version: text,
    sourceRef: sourceReference,
    valuesFiles: list(z.string()),
    ignoreMissingValuesFiles: flag,
  },
  'interval reconcileStrategy suspend verify',
);

export const artifactGeneratorFields = fields(
  {
    sources: list(fields({ alias: z.string(), kind: z.string(), name: z.string(), namespace: text })),
    artifacts: list(
      fields(
        {
          name: z.string(),
          copy: list(fields({ from: z.string(), to: z.string(), exclude: list(z.string()), strategy: text })),
        },
        'originRevision revision',
      ),
    ),
    pathPattern: text,
  },
  'commonMetadata',
);
