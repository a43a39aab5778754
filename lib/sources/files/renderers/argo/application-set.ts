// An ApplicationSet, as the Applications that Argo CD's controller makes of it.
import { dnsSubdomainFault } from '../../../../kubernetes/labels/label-syntax.ts';
import { groupBy, hasFields, isRecord } from '../../../../support/collections.ts';
import { valueAt } from '../../../../support/field-path.ts';
import { quoted } from '../../../../support/text.ts';
import type { Planner } from '../../gitops/application.ts';
import { parseSpec } from '../../gitops/fields.ts';
import { generatedManifest, valuesIn } from '../../sets/generated.ts';
import type { Installation } from '../../gitops/installation.ts';
import type { Parameters } from '../../sets/go-templates.ts';
import type { Manifest } from '../../manifest.ts';
import { asRenderFailure, RenderFailure } from '../../render.ts';
import { textAt } from '../../source-files.ts';
import { applicationSetSchema, type ApplicationSetSpec } from './application-set-fields.ts';
import { evaluateDeeply, type Templates, templatesOf } from './application-set-templates.ts';
import { runGenerator } from './generators.ts';

const UNFILLED_ADDRESS = /"repoURL":"[^"]*(\{\{|<no value>)/;

const isEmpty = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0);

/** A generator's template, whose empty fields come from the set's. Argo CD holds valuesObject as one value. */
function filledIn(own: unknown, base: unknown, key?: string): unknown {
  if (isEmpty(own)) return base ?? own;
  if (!isRecord(own) || !isRecord(base) || key === 'valuesObject') return own;
  return Object.fromEntries(
    Object.keys({ ...base, ...own }).map((name) => [name, filledIn(own[name], base[name], name)]),
  );
}

/** Maps merge, lists are replaced, and null deletes. */
function patched(value: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  if (Object.keys(patch).some((key) => /^\$(patch|retainKeys|setElementOrder|deleteFromPrimitiveList)/.test(key)))
    throw new RenderFailure('its templatePatch has a directive such as $patch. Certify what the controller renders', {
      cause: 'not-understood',
    });
  const old = isRecord(value) ? value : {};
  const changes = Object.entries(patch).map(([key, change]) => [key, patched(old[key], change)]);
  return Object.fromEntries(
    Object.entries({ ...old, ...Object.fromEntries(changes) }).filter(([, each]) => each !== null),
  );
}

async function applicationOf(
  template: unknown,
  parameters: Parameters,
  { templatePatch = '' }: ApplicationSetSpec,
  { evaluate }: Templates,
): Promise<unknown> {
  const [application, patchText] = await Promise.all([
    Object.keys(parameters).length > 0 ? evaluateDeeply(template, (text) => evaluate(text, parameters)) : template,
    evaluate(templatePatch, parameters),
  ]);
  const [patch = {}] = valuesIn(patchText, 'its templatePatch');
  if (!isRecord(patch)) throw new RenderFailure('its templatePatch yields no map. Correct it');
  return patched(patched(application, patch), { spec: { project: valueAt(application, 'spec', 'project') } });
}

/** Why Argo CD deploys nothing for the Applications of one name. */
function faultOf(name: string, applications: unknown[]): string | undefined {
  if (applications.length > 1 || dnsSubdomainFault(name))
    return 'the name repeats or is not valid. Correct spec.template.metadata.name';
  return UNFILLED_ADDRESS.test(JSON.stringify(applications))
    ? 'its repoURL needs a parameter that its generator does not give. Correct the generator, or the clusters in the config'
    : undefined;
}

async function generate(spec: ApplicationSetSpec, installation: Installation): Promise<Manifest[]> {
  async function applicationsOf(generator: unknown, index: number): Promise<unknown[]> {
    // What fails for one generator leaves the others alone.
    const templates = templatesOf(spec, installation.context.runner);
    const results = await runGenerator(generator, { installation, templates, path: `spec.generators[${index}]` });
    return Promise.all(
      results.flatMap(({ sets, template }) =>
        sets.map((set) => applicationOf(filledIn(template, spec.template), set, spec, templates)),
      ),
    );
  }
  const outcomes = await Promise.all(
    spec.generators.map((each, index) => applicationsOf(each, index).catch(asRenderFailure)),
  );
  for (const outcome of outcomes)
    if (outcome instanceof RenderFailure) installation.leaveUnseen(outcome, 'A part of it');

  const byName = groupBy(outcomes.filter(Array.isArray).flat(), (each) => textAt(each, 'metadata', 'name') ?? '');
  const faulty = groupBy(byName, ([name, all]) => faultOf(name, all));
  for (const [fault, { length, 0: first }] of faulty) {
    if (!fault || !first) continue;
    const more = length > 1 ? ` (and ${length - 1} more)` : '';
    installation.leaveUnseen(new RenderFailure(fault), `Its Application ${quoted(first[0])}${more}`);
  }
  return (faulty.get(undefined) ?? []).map(([, [application]]) => {
    const metadata = valueAt(application, 'metadata');
    const object = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { ...(hasFields(metadata) && metadata), namespace: installation.namespace },
      spec: valueAt(application, 'spec'),
    };
    return generatedManifest(object, installation, ['template']);
  });
}

export const plan: Planner = async (given, installation) => {
  const spec = parseSpec(applicationSetSchema, given);
  return { parts: [], generate: () => generate(spec, installation) };
};
