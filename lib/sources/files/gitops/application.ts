// What a GitOps application deploys, in terms that are the same for Flux and Argo CD.
import type { KubeObject } from '../../../kubernetes/api/objects.ts';
import { installerOf } from '../../../kubernetes/pods/installers.ts';
import type { Location } from '../../../snapshot/origin.ts';
import type { Unit } from '../../../snapshot/units.ts';
import type { PathStep } from '../../../support/field-path.ts';
import type { Manifest } from '../manifest.ts';
import type { Variables } from '../renderers/flux/variables.ts';
import type { Release } from '../renderers/helm/chart.ts';
import type { Installation } from './installation.ts';

/** What an application changes in a kustomization, in kustomize's own words. */
export interface KustomizeEdits {
  settings: Record<string, unknown>;
  /** Where the application says so. */
  at: (...steps: PathStep[]) => Location;
}

export interface ChartPart {
  type: 'chart';
  /** The real path of a folder or an archive. */
  chart: string;
  release: Release;
  postRenderers?: KustomizeEdits[];
  /** The post-renderers do not get the hooks. */
  leavesHooks?: boolean;
  /** Helm runs in the cluster, where a release is upgraded and `lookup` finds things. */
  asksCluster?: boolean;
}

export interface KustomizationPart {
  type: 'kustomization';
  folder: string;
  /** For a folder without a kustomization. */
  resources?: string[];
  edits: KustomizeEdits;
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
  /** It goes to another cluster. */
  isRemote?: boolean;
  /** False of a hook that the controller never runs. */
  applies?: (object: KubeObject) => boolean;
  /** The objects that a set makes. They are judged, and followed, as if they stood beside it. */
  generate?: () => Promise<Manifest[]>;
}

/** It may be called several times for one object, so it runs no renderer. It throws a RenderFailure. */
export type Planner = (spec: unknown, installation: Installation) => Promise<Application>;

/** What came of one part. */
export interface Deployed {
  manifests: Manifest[];
  rendering?: Unit['rendering'];
}

export const isEncrypted = (text: string): boolean => text.includes('ENC[AES256_GCM,');

/** `text` is the object as YAML or JSON. */
export const bearsOnPods = (object: KubeObject, text: string): boolean =>
  installerOf(object) !== undefined ||
  (!/^(ConfigMap|Secret)$/.test(object.kind) && /\b(containers|image)"?:/.test(text));

/** The items of an annotation that is a list with commas. */
export const itemsOfAnnotation = ({ metadata }: KubeObject, key: string): string[] | undefined =>
  metadata.annotations?.[key]?.split(',').map((item) => item.trim());

export const HELM_HOOK = 'helm.sh/hook';

export function withObjects(manifest: Manifest, keeps: (object: KubeObject) => boolean): Manifest {
  const entries = manifest.entries.filter(({ object }) => keeps(object));
  return { ...manifest, entries, originals: manifest.originals?.filter(({ entry }) => keeps(entry.object)) };
}
