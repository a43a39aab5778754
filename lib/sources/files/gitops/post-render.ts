// Flux passes what Helm rendered through kustomize.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { KubeObject } from '../../../kubernetes/api/objects.ts';
import { isRecord } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';
import type { Context } from '../context.ts';
import type { Manifest } from '../manifest.ts';
import { manifestOf, type RenderedTemplate } from '../renderers/helm/chart.ts';
import { readOutput, runKustomize } from '../renderers/kustomize/build.ts';
import { resourceOf, throughLayer } from '../renderers/kustomize/resources.ts';
import { listAt, nodesIn, textAt } from '../source-files.ts';
import { type ChartPart, HELM_HOOK, withObjects } from './application.ts';

const objectsOf = (value: unknown): unknown[] =>
  textAt(value, 'kind')?.endsWith('List') && !valueAt(value, 'spec')
    ? listAt(value, 'items').flatMap(objectsOf)
    : [value];

export async function postRendered(
  rendered: RenderedTemplate[],
  part: ChartPart,
  context: Context,
): Promise<Manifest[]> {
  const { postRenderers = [], leavesHooks = false } = part;
  const isLeft = (value: unknown): boolean => leavesHooks && !!valueAt(value, 'metadata', 'annotations', HELM_HOOK);
  const folder = context.runner.newFolder();
  const layers = postRenderers.map(({ settings, at }) => ({ folder, settings, at }));
  const documents = rendered.flatMap(({ text, file, lines }) =>
    nodesIn(text)
      .flatMap(({ value }) => objectsOf(value))
      .filter((value) => isRecord(valueAt(value, 'metadata')) && !isLeft(value))
      .map((value) => ({ value, lines: lines(value as KubeObject), file, writer: 'template' as const })),
  );
  // What kustomize is not given must still be judged or, if it is no object, reported.
  const rest = rendered
    .map((each) => withObjects(manifestOf(each), isLeft))
    .filter(({ entries, problems }) => entries.length + problems.length > 0);
  const top = layers.at(-1);
  if (!top || documents.length === 0) return rest;

  // As JSON, since Helm takes a key that stands twice and kustomize does not.
  let text = documents.map(({ value }) => JSON.stringify(value)).join('\n---\n');
  for (const { settings } of layers) {
    writeFileSync(join(folder, 'rendered.yaml'), text);
    writeFileSync(join(folder, 'kustomization.yaml'), JSON.stringify({ resources: ['rendered.yaml'], ...settings }));
    text = await runKustomize(folder, [], context);
  }
  const resources = documents.map((document) => layers.reduce(throughLayer, resourceOf(document)));
  const manifests = readOutput({ text, resources, top }, context);
  for (const { origin, object } of manifests.flatMap(({ entries }) => entries))
    if (origin) origin.steadyName = rendered[0]?.steadyNames?.get(object.metadata.name);
  return [...manifests, ...rest];
}
