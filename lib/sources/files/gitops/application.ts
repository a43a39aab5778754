// What a GitOps application deploys, in terms that are the same for Flux and Argo CD.
import type { Location } from '../../../snapshot/origin.ts';
import type { Unit } from '../../../snapshot/units.ts';
import { type PathStep } from '../../../support/field-path.ts';
import type { Release } from '../renderers/helm/chart.ts';
import type { RemoteChart } from '../renderers/helm/fetch.ts';
import type { Manifest } from '../manifest.ts';
import type { Installation } from './installation.ts';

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

export type ApplicationPart = ChartPart | KustomizationPart | FilesPart;

export interface Application {
  parts: ApplicationPart[];
  /** Where objects go that name no namespace. */
  namespace?: string;
  /** It goes to the cluster of the unit that declares it, as a part of that. */
  joinsParent?: boolean;
  /** The objects that a set makes. They are judged, and followed, as if they stood beside it. */
  generate?: () => Promise<Manifest[]>;
}

/** It may be called several times for one object, so it runs no renderer. It throws a RenderFailure. */
export type Planner = (spec: unknown, installation: Installation) => Promise<Application>;

/** What came of one part. */
export interface Deployed {
  manifests: Manifest[];
  /** The real paths that it was rendered from. */
  uses: string[];
  rendering?: Unit['rendering'];
}
