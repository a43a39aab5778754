// Renders what an application plans. Whatever fails is recorded as unseen.
import { describeObject } from '../../../kubernetes/api/objects.ts';
import type { Context } from '../context.ts';
import type { Manifest } from '../manifest.ts';
import { realPath } from '../paths.ts';
import { readFound } from '../plain-files.ts';
import { asRenderFailure, type RenderFailure } from '../render.ts';
import type { Deployed, ApplicationPart } from './application.ts';
import { deployChart } from './deploy-chart.ts';
import { deployKustomization } from './deploy-kustomization.ts';
import { pathOfPart, type Planned } from './plan.ts';
import type { Installation } from './installation.ts';

/** A local copy of a chart counts wherever it lies. */
function isOutOfScope(part: ApplicationPart, { config, isExcluded }: Context): boolean {
  const path = pathOfPart(part);
  if (path === undefined || !isExcluded(path)) return false;
  return !config.charts.some((chart) => chart.name && realPath(chart.path) === path);
}

async function deployPart(part: ApplicationPart, installation: Installation): Promise<Deployed> {
  if (part.type === 'chart') return deployChart(part, installation);
  if (part.type === 'kustomization') return deployKustomization(part, installation);
  return {
    manifests: part.files.map((file) => readFound(file, installation.context.texts)),
    uses: part.files.map(realPath),
  };
}

/** What came of the parts that could be rendered. */
export async function deploy({
  installation,
  parts,
  generate,
  failure,
}: Planned): Promise<{ deployed: Deployed[]; generated: Manifest[] }> {
  const { context, declaration } = installation;
  const subject = describeObject(declaration.object);
  const giveUp = ({ message, details, cause }: RenderFailure): never[] => {
    if (details) context.onNotice?.(`${subject} in ${installation.at().file}: ${message}:\n${details}`);
    installation.unseen.push({
      cause,
      reason: `It was not rendered: ${message}.${details ? ' The run shows why on standard error.' : ''}`,
    });
    return [];
  };
  if (failure) return { deployed: giveUp(failure), generated: [] };
  context.onProgress?.(`Rendering ${subject}`);
  const results = parts
    .filter((part) => !isOutOfScope(part, context))
    .map((part) => deployPart(part, installation).catch((error: unknown) => giveUp(asRenderFailure(error))));
  const generated = await generate?.().catch((error: unknown) => giveUp(asRenderFailure(error)));
  return { deployed: (await Promise.all(results)).flat(), generated: generated ?? [] };
}
