// From an installer to what it deploys.
import { valueAt } from '../../../support/field-path.ts';
import { realPath } from '../paths.ts';
import { asRenderFailure, type RenderFailure } from '../render.ts';
import { plannerOf } from '../renderers/index.ts';
import type { Application, ApplicationPart } from './application.ts';
import { layerOf } from './deploy-kustomization.ts';
import type { Installation } from './installation.ts';

export interface Planned extends Application {
  installation: Installation;
  /** The real paths that it will be rendered from. */
  uses: string[];
  /** Why it has no parts. */
  failure?: RenderFailure;
}

export const pathOfPart = (part: ApplicationPart): string | undefined =>
  part.type !== 'chart' ? part.folder : typeof part.chart === 'string' ? part.chart : undefined;

function usedBy(part: ApplicationPart, installation: Installation): string[] {
  if (part.type === 'kustomization') return installation.context.layers.usedBy(layerOf(part, installation));
  return part.type === 'files' ? part.files.map(realPath) : [pathOfPart(part) ?? []].flat();
}

export async function planOf(installation: Installation): Promise<Planned> {
  const { object } = installation.declaration;
  try {
    const renderer = await plannerOf(object)?.();
    const application = (await renderer?.plan(valueAt(object, 'spec'), installation)) ?? { parts: [] };
    return { ...application, installation, uses: application.parts.flatMap((part) => usedBy(part, installation)) };
  } catch (error) {
    return { parts: [], installation, uses: [], failure: asRenderFailure(error) };
  }
}
