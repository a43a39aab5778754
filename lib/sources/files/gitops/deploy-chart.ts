// Renders a chart as an application installs it.
import { describeObject, type KubeObject, typeKeyOf } from '../../../kubernetes/api/objects.ts';
import { valueAt } from '../../../support/field-path.ts';
import { listed } from '../../../support/text.ts';
import type { Manifest } from '../manifest.ts';
import { manifestOf, type Release, renderChart, renderingOf } from '../renderers/helm/chart.ts';
import { LOOKUP, podTemplatesWith, UPGRADE } from '../renderers/helm/cluster-questions.ts';
import { prepareChart } from '../renderers/helm/prepare.ts';
import { nameValues } from '../renderers/helm/value-names.ts';
import { asRenderFailure } from '../render.ts';
import { bearsOnPods, type ChartPart, type Deployed, withObjects } from './application.ts';
import type { Installation } from './installation.ts';
import { postRendered } from './post-render.ts';

const REMEDY = 'Certify the output of "helm get manifest", and accept it in acceptUnseen.';

async function render(part: ChartPart, release: Release, installation: Installation): Promise<Manifest[]> {
  const { chart, postRenderers = [] } = part;
  const { context, run } = installation;
  const isFetched = run.copies.isFetched(chart);
  const rendered = await renderChart(chart, release, context, isFetched ? installation.at() : undefined);
  const manifests = postRenderers.length > 0 ? await postRendered(rendered, part, context) : rendered.map(manifestOf);
  if (isFetched) await nameValues(manifests, chart, rendered.map(({ text }) => text).join(''), context);
  return manifests;
}

const identityOf = (object: KubeObject): string =>
  `${typeKeyOf(object)}/${object.metadata.namespace}/${object.metadata.name}`;

const objectsIn = (manifests: Manifest[]): KubeObject[] =>
  manifests.flatMap(({ entries }) => entries.map(({ object }) => object));

/** Annotations often hold the checksum of something random. */
const podsOf = (object: KubeObject): string =>
  JSON.stringify(valueAt(object, 'spec') ?? {}, (key, value: unknown) => (key === 'annotations' ? undefined : value));

/** What an upgrade adds to the objects of the install. */
async function addedByUpgrade(installed: Manifest[], part: ChartPart, installation: Installation): Promise<Manifest[]> {
  const unseen = (problem: string): never[] => {
    installation.unseen.push({
      cause: 'not-understood',
      reason: `Only its install was judged, and ${problem}. ${REMEDY}`,
    });
    return [];
  };
  const flags = [...(part.release.flags ?? []), '--is-upgrade'];
  const upgraded = await render(part, { ...part.release, flags }, installation).catch((error: unknown) =>
    unseen(`for an upgrade ${asRenderFailure(error).message}`),
  );
  const before = new Map(objectsIn(installed).map((object) => [identityOf(object), podsOf(object)]));
  const changed = objectsIn(upgraded).filter((object) => {
    const [earlier, later] = [before.get(identityOf(object)), podsOf(object)];
    return earlier !== undefined && earlier !== later && bearsOnPods(object, later);
  });
  if (changed.length > 0) unseen(`an upgrade changes ${listed(changed.map(describeObject), 'and', 3)}`);
  return upgraded
    .map((manifest) => ({ ...withObjects(manifest, (object) => !before.has(identityOf(object))), problems: [] }))
    .filter(({ entries }) => entries.length > 0);
}

export async function deployChart(part: ChartPart, installation: Installation): Promise<Deployed> {
  const { context } = installation;
  const { chart, release } = part;
  const manifests = await render(part, release, installation);
  if (part.asksCluster) {
    const complete = await prepareChart(chart, context);
    const asking = await podTemplatesWith(LOOKUP, complete, context);
    const reason = `What "lookup" finds in the cluster may change the pods of ${listed(asking, 'and', 3)}. ${REMEDY}`;
    if (asking.length > 0) installation.unseen.push({ cause: 'not-understood', reason });
    if ((await podTemplatesWith(UPGRADE, complete, context)).length > 0)
      manifests.push(...(await addedByUpgrade(manifests, part, installation)));
  }
  return { manifests, rendering: renderingOf(release, context) };
}
