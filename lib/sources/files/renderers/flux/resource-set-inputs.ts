// The fields of a ResourceSet, and the inputs for which its resources are rendered.
import * as z from 'zod';
import type { KubeObject } from '../../../../kubernetes/api/objects.ts';
import { INPUT_PROVIDER } from '../../../../kubernetes/pods/installers.ts';
import { matchesSelector } from '../../../../kubernetes/labels/selectors.ts';
import { compareText, sumOf } from '../../../../support/collections.ts';
import { LIMITS } from '../../../../support/limits.ts';
import { fields, flag, list, map, optional, parseSpec } from '../../gitops/fields.ts';
import { labelSelector, stringMap } from '../../sets/generated.ts';
import type { Installation } from '../../gitops/installation.ts';
import type { Parameters } from '../../sets/go-templates.ts';
import { RenderFailure } from '../../render.ts';
import { textAt } from '../../source-files.ts';

/** Stands for a provider's id, which comes from its UID. As a map, no function takes it for text. */
export const UNKNOWN_ID = 'kube-certify-unknown-id';

const templates = { resources: list(map), resourcesTemplate: optional(z.string()) };

export const resourceSetSchema = fields(
  {
    ...templates,
    steps: list(fields(templates, 'name timeout')),
    inputs: list(map),
    inputsFrom: list(fields({ name: optional(z.string()), selector: optional(labelSelector) }, 'apiVersion kind')),
    inputStrategy: optional(fields({ name: optional(z.enum(['Flatten', 'Permute'])), includeEmptyProviders: flag })),
    commonMetadata: optional(fields({ labels: stringMap, annotations: stringMap })),
  },
  'dependsOn serviceAccountName wait',
);

/** A static provider asks no server, so all that says how to ask has no effect. */
export const providerSchema = fields(
  { type: z.string(), defaultValues: optional(map) },
  'url serviceAccountName secretRef certSecretRef insecure filter skip schedule selectors',
);

export type ResourceSetSpec = z.output<typeof resourceSetSchema>;

interface Provider {
  name: string;
  inputs: Parameters[];
}

function providersOf({ inputsFrom }: ResourceSetSpec, installation: Installation): KubeObject[] {
  const found = inputsFrom.flatMap(({ name, selector }, index) => {
    const providers = installation
      .findAll(INPUT_PROVIDER)
      .filter(({ metadata }) =>
        name ? metadata.name === name : selector && matchesSelector(selector, metadata.labels),
      );
    if (providers.length > 0) return providers;
    throw new RenderFailure(`the input holds no ${INPUT_PROVIDER} for spec.inputsFrom[${index}]. Add it`, {
      cause: 'no-source',
    });
  });
  return [...new Set(found)].sort((a, b) => compareText(a.metadata.name, b.metadata.name));
}

function exportedBy({ metadata, spec }: KubeObject): Parameters {
  if (textAt(spec, 'type') !== 'Static')
    throw new RenderFailure(
      `its provider ${metadata.name} asks a server. Certify the output of "flux-operator build resourceset", and accept the set in acceptUnseen`,
      { cause: 'not-understood' },
    );
  return { ...parseSpec(providerSchema, spec, `${metadata.name}.spec`).defaultValues, id: { [UNKNOWN_ID]: true } };
}

function adler32(text: string): number {
  const bytes = [...Buffer.from(text)];
  const high = bytes.length + sumOf([...bytes.entries()], ([index, byte]) => byte * (bytes.length - index));
  return (high % 65521) * 65536 + ((1 + sumOf(bytes, Number)) % 65521);
}

/** Every choice of one input from each provider, under the provider's name. */
function permutations(providers: Provider[]): Parameters[] {
  let all: { id: string[]; inputs: Parameters }[] = [{ id: [], inputs: {} }];
  for (const { name, inputs } of providers) {
    const key = name.replace(/[-.]+/g, '_');
    if (all.length * inputs.length > LIMITS.units)
      throw new RenderFailure(
        `its inputs have more than the limit of ${LIMITS.units} permutations. Certify it in parts`,
      );
    all = all.flatMap((each) =>
      inputs.map((input, index) => ({ id: [...each.id, `${key}=${index}`], inputs: { ...each.inputs, [key]: input } })),
    );
  }
  return providers.length === 0 ? [] : all.map(({ id, inputs }) => ({ ...inputs, id: String(adler32(id.join('/'))) }));
}

export function inputsOf(spec: ResourceSetSpec, installation: Installation): Parameters[] {
  const from = ({ apiVersion, kind, metadata: { name } }: KubeObject, inputs: Parameters[]): Provider => ({
    name,
    inputs: inputs.map((input) => ({
      ...input,
      provider: { apiVersion, kind, name, namespace: installation.namespace },
    })),
  });
  const providers = [
    from(installation.declaration.object, spec.inputs),
    ...providersOf(spec, installation).map((provider) => from(provider, [exportedBy(provider)])),
  ];
  const { name, includeEmptyProviders } = spec.inputStrategy ?? {};
  if (name !== 'Permute') return providers.flatMap(({ inputs }) => inputs);
  return permutations(providers.filter(({ inputs }) => includeEmptyProviders === true || inputs.length > 0));
}
