// An ApplicationSet, as the Applications that Argo CD's controller makes of it.
import { dnsSubdomainFault } from '../../../../kubernetes/labels/label-syntax.ts';
import { groupBy, hasFields, isRecord } from '../../../../support/collections.ts';
import { valueAt } from '../../../../support/field-path.ts';
import { listed, quoted } from '../../../../support/text.ts';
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
  const refused = [...byName].flatMap(([name, { length }]) => (length > 1 || dnsSubdomainFault(name) ? name : []));
  if (refused.length > 0)
    installation.leaveUnseen(
      new RenderFailure(
        `Argo CD makes no Application whose name repeats or is not valid, and so none named ${listed(refused.map(quoted), 'or', 4)}. Correct spec.template.metadata.name`,
      ),
      'A part of it',
    );
  return [...byName].flatMap(([name, [application]]) => {
    if (refused.includes(name)) return [];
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
