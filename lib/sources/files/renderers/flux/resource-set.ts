// A ResourceSet, as the objects that the Flux Operator makes of it.
import { groupOf, type KubeObject } from '../../../../kubernetes/api/objects.ts';
import { groupBy, isRecord } from '../../../../support/collections.ts';
import { type PathStep, valueAt } from '../../../../support/field-path.ts';
import type { Planner } from '../../gitops/application.ts';
import { parseSpec } from '../../gitops/fields.ts';
import { generatedManifest, valuesIn } from '../../sets/generated.ts';
import type { Installation } from '../../gitops/installation.ts';
import { goTemplates, type Parameters } from '../../sets/go-templates.ts';
import { FROM_JSON, SLIM_SPRIG } from '../../sets/go-functions.ts';
import type { Dialect } from '../../sets/go-translation.ts';
import type { Manifest } from '../../manifest.ts';
import { RenderFailure } from '../../render.ts';
import { listAt, textAt } from '../../source-files.ts';
import { inputsOf, resourceSetSchema, type ResourceSetSpec, UNKNOWN_ID } from './resource-set-inputs.ts';

const TO_YAML: [string, string] = ['toYaml', '| printf "%s\\n"'];
const FLUX_OPERATOR: Dialect = {
  delimiters: ['<<', '>>'],
  functions: SLIM_SPRIG,
  replacements: { ...FROM_JSON, slugify: ['include "flux.slugify"'], toYaml: TO_YAML, mustToYaml: TO_YAML },
  parameters: 'inputs',
  missingKey: 'error',
};

interface Made {
  object: unknown;
  /** Where the set's spec has its template. */
  steps: PathStep[];
}

const annotationOf = (object: unknown, name: string): string | undefined =>
  textAt(object, 'metadata', 'annotations', `fluxcd.controlplane.io/${name}`);

const identityOf = ({ object }: Made): string =>
  [
    groupOf(textAt(object, 'apiVersion') ?? ''),
    textAt(object, 'kind'),
    textAt(object, 'metadata', 'namespace'),
    textAt(object, 'metadata', 'name'),
  ].join('/');

async function render(spec: ResourceSetSpec, inputs: Parameters[], { context }: Installation): Promise<Made[]> {
  const evaluate = goTemplates(FLUX_OPERATOR, context.runner);
  const stages = [{ ...spec, at: [] }, ...spec.steps.map((step, index) => ({ ...step, at: ['steps', index] }))];
  const templates = stages.flatMap(({ resources, resourcesTemplate = '', at }) => [
    // A resource is a template as YAML text, so what its strings yield is parsed again.
    ...resources.map((resource, index) => ({
      text: JSON.stringify(resource).includes('<<')
        ? evaluate('<< toYaml inputs >>', resource)
        : JSON.stringify(resource),
      steps: [...at, 'resources', index],
      // The operator does not look at the annotation of a resource without inputs.
      mayBeDisabled: inputs.length > 0,
    })),
    { text: resourcesTemplate, steps: [...at, 'resourcesTemplate'], mayBeDisabled: true },
  ]);
  const made = templates.flatMap(({ text, steps, mayBeDisabled }) =>
    (inputs.length > 0 ? inputs : [{}]).map(async (input) => {
      const rendered = await evaluate(await text, input);
      if (rendered.includes(UNKNOWN_ID))
        throw new RenderFailure(
          "its template uses a provider's id, which only the cluster knows. Certify what the controller renders",
          {
            cause: 'not-understood',
          },
        );
      return valuesIn(rendered, 'what its template yields')
        .flatMap((value) =>
          textAt(value, 'kind')?.endsWith('List') && valueAt(value, 'items') ? listAt(value, 'items') : [value],
        )
        .filter((object) => !mayBeDisabled || annotationOf(object, 'reconcile') !== 'disabled')
        .map((object) => ({ object, steps }));
    }),
  );
  const all = (await Promise.all(made)).flat();
  // Without inputs, the operator applies two resources of one name in turn.
  return inputs.length > 0 ? [...groupBy(all, identityOf).values()].flatMap((equal) => equal.slice(0, 1)) : all;
}

/** The operator fills in the data of a ConfigMap that names another. One that cannot be had must not pass for empty. */
function withCopiedData(object: Parameters, installation: Installation): Parameters | undefined {
  const from = annotationOf(object, 'copyFrom') ?? annotationOf(object, 'convertKubeConfigFrom');
  // A Secret's type asks for keys that only the copy will have.
  if (object.kind === 'Secret' && from) return { ...object, type: undefined };
  if (object.kind !== 'ConfigMap' || !from) return object;
  const [namespace, name = ''] = from.split('/');
  const source = annotationOf(object, 'copyFrom') && installation.findNamed({ kind: 'ConfigMap', name, namespace });
  if (source) return { ...object, data: valueAt(source, 'data') };
  const message = `it copies the data of ${from} into a ConfigMap, and nothing in the input deploys that to its cluster, or several things do. Add it beside the set`;
  return void installation.leaveUnseen(new RenderFailure(message, { cause: 'no-source' }), 'A part of it');
}

function withCommonMetadata(object: Parameters, { commonMetadata }: ResourceSetSpec): Parameters {
  const metadata = object.metadata as KubeObject['metadata'] | undefined;
  const merged = (['labels', 'annotations'] as const).flatMap((key) =>
    commonMetadata?.[key] ? [[key, { ...metadata?.[key], ...commonMetadata[key] }]] : [],
  );
  return metadata ? { ...object, metadata: { ...metadata, ...Object.fromEntries(merged) } } : object;
}

export const plan: Planner = async (given, installation) => {
  const spec = parseSpec(resourceSetSchema, given);
  const inputs = inputsOf(spec, installation);
  // Asking now makes the set wait for the applications that bring what it copies.
  for (const [, namespace, name = ''] of JSON.stringify(spec).matchAll(/copyFrom\W+([a-z\d-]+)\/([a-z\d.-]+)/g))
    installation.lookUp({ kind: 'ConfigMap', namespace, name });
  const generate = async (): Promise<Manifest[]> =>
    (await render(spec, inputs, installation)).flatMap(({ object, steps }) => {
      if (!isRecord(object)) throw new RenderFailure('its template yields something that is no object. Correct it');
      const complete = withCopiedData(object, installation);
      return complete ? generatedManifest(withCommonMetadata(complete, spec), installation, steps) : [];
    });
  // Providers that yield nothing leave the set empty.
  return spec.inputsFrom.length > 0 && inputs.length === 0 ? { parts: [] } : { parts: [], generate };
};
