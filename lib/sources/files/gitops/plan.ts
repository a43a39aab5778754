// From an installer to what it deploys.
import { valueAt } from '../../../support/field-path.ts';
import { realPath } from '../paths.ts';
import { asRenderFailure, RenderFailure } from '../render.ts';
import { plannerOf } from '../renderers/index.ts';
import { type Application, type ApplicationPart, isEncrypted } from './application.ts';
import { layerOf } from './deploy-kustomization.ts';
import type { Installation } from './installation.ts';

export interface PlannedApplication extends Application {
  installation: Installation;
  /** The real paths in a working tree that it will be rendered from. */
  uses: string[];
  /** Why it has no parts. */
  failure?: RenderFailure;
}

export const pathOfPart = (part: ApplicationPart): string => (part.type === 'chart' ? part.chart : part.folder);

function usedBy(part: ApplicationPart, installation: Installation): string[] {
  if (part.type === 'kustomization') return installation.context.layers.usedBy(layerOf(part, installation));
  return part.type === 'files' ? part.files.map(realPath) : [part.chart, ...part.release.valueFiles];
}

export async function planOf(installation: Installation): Promise<PlannedApplication> {
  const { object } = installation.declaration;
  try {
    const spec = valueAt(object, 'spec');
    if (isEncrypted(JSON.stringify(spec ?? {})))
      throw new RenderFailure('its spec holds encrypted values. Certify a decrypted copy', { cause: 'in-secret' });
    const renderer = await plannerOf(object)?.();
    if (!renderer) throw new RenderFailure('no renderer follows its kind', { cause: 'other-tool' });
    const application = await renderer.plan(spec, installation);
    const uses = application.parts.flatMap((part) => usedBy(part, installation));
    return { ...application, installation, uses: installation.run.copies.inWorkingTree(uses) };
  } catch (error) {
    return { parts: [], installation, uses: [], failure: asRenderFailure(error) };
  }
}
