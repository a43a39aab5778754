// Renders what an application plans. Whatever fails is recorded as unseen.
import { describeObject } from '../../../kubernetes/api/objects.ts';
import type { Manifest } from '../manifest.ts';
import { realPath } from '../paths.ts';
import { readFound } from '../plain-files.ts';
import { asRenderFailure, type RenderFailure } from '../render.ts';
import { type ApplicationPart, type Deployed, withObjects } from './application.ts';
import { deployChart } from './deploy-chart.ts';
import { deployKustomization } from './deploy-kustomization.ts';
import type { Installation } from './installation.ts';
import { pathOfPart, type PlannedApplication } from './plan.ts';

/** A local copy of a chart counts wherever it lies. */
function isOutOfScope(part: ApplicationPart, installation: Installation): boolean {
  const path = pathOfPart(part);
  if (!installation.isExcluded(path)) return false;
  return !installation.context.config.charts.some((chart) => chart.name && realPath(chart.path) === path);
}

async function deployPart(part: ApplicationPart, installation: Installation): Promise<Deployed> {
  if (part.type === 'chart') return deployChart(part, installation);
  if (part.type === 'kustomization') return deployKustomization(part, installation);
  return { manifests: part.files.map((file) => readFound(file, installation.context.texts)) };
}

/** What came of the parts that could be rendered, and what a set made. */
export async function deploy(plan: PlannedApplication): Promise<{ deployed: Deployed[]; generated: Manifest[] }> {
  const { installation, parts, generate, applies, failure } = plan;
  const { context, declaration, run } = installation;
  const giveUp = (reason: RenderFailure): never[] => {
    installation.leaveUnseen(reason);
    return [];
  };
  if (failure) return { deployed: giveUp(failure), generated: [] };
  context.onProgress?.(`Rendering ${describeObject(declaration.object)}`);
  const results = await Promise.allSettled(
    parts.filter((part) => !isOutOfScope(part, installation)).map((part) => deployPart(part, installation)),
  );
  const standIn = installation.at();
  const final = (manifest: Manifest): Manifest =>
    run.copies.relocated(applies ? withObjects(manifest, applies) : manifest, standIn);
  return {
    deployed: results.flatMap((result) =>
      result.status === 'fulfilled'
        ? { ...result.value, manifests: result.value.manifests.map(final) }
        : giveUp(asRenderFailure(result.reason)),
    ),
    generated: (await generate?.().catch((error: unknown) => giveUp(asRenderFailure(error)))) ?? [],
  };
}
