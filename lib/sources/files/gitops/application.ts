// What a GitOps application deploys, in terms that are the same for Flux and Argo CD.
import * as z from 'zod';
import type { Location } from '../../../snapshot/origin.ts';
import type { Unit } from '../../../snapshot/units.ts';
import { fieldPath, type PathStep } from '../../../support/field-path.ts';
import type { Release } from '../renderers/helm/chart.ts';
import type { RemoteChart } from '../renderers/helm/fetch.ts';
import type { Manifest } from '../manifest.ts';
import { RenderFailure } from '../render.ts';

/** What an application changes in a kustomization, in kustomize's own words. */
export interface Edits {
  settings: Record<string, unknown>;
  /** Where the application says so. */
  at: (...steps: PathStep[]) => Location;
}

export interface Variables {
  values: Record<string, string>;
  /** The ConfigMaps and Secrets that hold more of them, and that could not be read. */
  unread: string[];
  /** The names that no ConfigMap or Secret can override. */
  fixed: string[];
}

export interface ChartPart {
  type: 'chart';
  /** A real path, or where Helm is to fetch it. */
  chart: string | RemoteChart;
  release: Release;
  /** Values files, which come before those of the release. A relative path is one within the chart. */
  valueFiles: string[];
  ignoresMissingFiles?: boolean;
  /** The files take the place of the chart's values.yaml. */
  replacesDefaults?: boolean;
  postRenderers?: Edits[];
}

export interface KustomizationPart {
  type: 'kustomization';
  folder: string;
  /** For a folder without a kustomization. */
  resources?: string[];
  edits: Edits;
  flags?: string[];
  variables?: Variables;
}

export interface FilesPart {
  type: 'files';
  folder: string;
  files: string[];
}

export type Part = ChartPart | KustomizationPart | FilesPart;

export interface Application {
  parts: Part[];
  /** Where objects go that name no namespace. */
  namespace?: string;
  /** It goes to the cluster of the unit that declares it, as a part of that. */
  joinsParent?: boolean;
}

/** What came of one part. */
export interface Deployed {
  manifests: Manifest[];
  /** The real paths that it was rendered from. */
  uses: string[];
  rendering?: Unit['rendering'];
}

// In a manifest, null is the same as absent.
export const optional = <Value extends z.ZodType>(value: Value): z.ZodType<z.output<Value> | undefined> =>
  value.nullish().transform((given) => given ?? undefined);
export const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
export const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const text = optional(scalar);
export const flag = optional(z.boolean());
export const map = z.record(z.string(), z.unknown());

export function parseSpec<Schema extends z.ZodType>(schema: Schema, spec: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(spec);
  if (!error) return data;
  const path = fieldPath('spec', ...((error.issues[0]?.path ?? []) as PathStep[]));
  throw new RenderFailure(`${path} is missing or has the wrong type. Correct it`);
}
