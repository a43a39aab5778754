// The tools that render. Each is loaded when it is needed, so a run on plain files loads none.
import { type KubeObject, typeKey, typeKeyOf } from '../../../kubernetes/api/objects.ts';
import {
  ARGO_APPLICATION,
  ARGO_APPLICATION_SET,
  FLUX_HELM_RELEASE,
  FLUX_KUSTOMIZATION,
  FLUX_RESOURCE_SET,
  type Installer,
} from '../../../kubernetes/pods/installers.ts';
import type { Planner } from '../gitops/application.ts';

interface Tool {
  /** What makes units of the folders that the walk found. */
  load?: () => Promise<unknown>;
  /** The kinds that it follows. */
  installers?: { type: Installer; load: () => Promise<{ plan: Planner }> }[];
}

export const RENDERERS = {
  helm: { load: () => import('./helm/releases.ts') },
  kustomize: { load: () => import('./kustomize/overlays.ts') },
  flux: {
    installers: [
      { type: FLUX_KUSTOMIZATION, load: () => import('./flux/kustomization.ts') },
      { type: FLUX_HELM_RELEASE, load: () => import('./flux/release.ts') },
      { type: FLUX_RESOURCE_SET, load: () => import('./flux/resource-set.ts') },
    ],
  },
  argo: {
    installers: [
      { type: ARGO_APPLICATION, load: () => import('./argo/application.ts') },
      { type: ARGO_APPLICATION_SET, load: () => import('./argo/application-set.ts') },
    ],
  },
  olm: { load: () => import('./olm/bundles.ts') },
} satisfies Record<string, Tool>;

const tools: Tool[] = Object.values(RENDERERS);
const planners = new Map(
  tools.flatMap(({ installers = [] }) => installers.map(({ type, load }) => [typeKey(type), load])),
);

/** Nothing for an object that is no installer, or one that no renderer follows. */
export const plannerOf = (object: KubeObject): (() => Promise<{ plan: Planner }>) | undefined =>
  planners.get(typeKeyOf(object));
