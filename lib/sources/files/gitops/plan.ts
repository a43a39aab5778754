// From an installer to what it deploys.
import { typeKey, typeKeyOf } from '../../../kubernetes/api/objects.ts';
import { ARGO_APPLICATION, FLUX_HELM_RELEASE, FLUX_KUSTOMIZATION } from '../../../kubernetes/pods/installers.ts';
import { valueAt } from '../../../support/field-path.ts';
import { realPath } from '../paths.ts';
import { asRenderFailure, type RenderFailure } from '../render.ts';
import type { Application, Part } from './application.ts';
import { planApplication } from '../renderers/argo/application.ts';
import { layerOf } from './deploy-kustomization.ts';
import { planKustomization } from '../renderers/flux/kustomization.ts';
import { planRelease } from '../renderers/flux/release.ts';
import type { Site } from './site.ts';

const PLANNERS = new Map([
  [typeKey(FLUX_KUSTOMIZATION), planKustomization],
  [typeKey(FLUX_HELM_RELEASE), planRelease],
  [typeKey(ARGO_APPLICATION), planApplication],
]);

export interface Plan extends Application {
  site: Site;
  /** The real paths that it will be rendered from. */
  uses: string[];
  /** Why it has no parts. */
  failure?: RenderFailure;
}

export const pathOfPart = (part: Part): string | undefined =>
  part.type !== 'chart' ? part.folder : typeof part.chart === 'string' ? part.chart : undefined;

function usedBy(part: Part, site: Site): string[] {
  if (part.type === 'kustomization') return site.context.layers.usedBy(layerOf(part, site));
  return part.type === 'files' ? part.files.map(realPath) : [pathOfPart(part) ?? []].flat();
}

/** It reads files, and runs no program. */
export function planOf(site: Site): Plan {
  const { object } = site.installer;
  try {
    const application = PLANNERS.get(typeKeyOf(object))?.(valueAt(object, 'spec'), site) ?? { parts: [] };
    return { ...application, site, uses: application.parts.flatMap((part) => usedBy(part, site)) };
  } catch (error) {
    return { parts: [], site, uses: [], failure: asRenderFailure(error) };
  }
}
