// The sets of parameters that an ApplicationSet's generators yield.
import { matchesSelector, requirementsOf } from '../../../../kubernetes/labels/selectors.ts';
import { isRecord } from '../../../../support/collections.ts';
import { LIMITS } from '../../../../support/limits.ts';
import { parseSpec } from '../../gitops/fields.ts';
import { valuesIn } from '../../sets/generated.ts';
import type { Installation } from '../../gitops/installation.ts';
import type { Parameters } from '../../sets/go-templates.ts';
import { RenderFailure } from '../../render.ts';
import { ASKING_GENERATORS, generatorSchema, type GeneratorSpec } from './application-set-fields.ts';
import { evaluateDeeply, type Templates } from './application-set-templates.ts';
import { gitParameters } from './generators-git.ts';
import { flattened, normalized, overridden } from './generators-parameters.ts';

interface Generation {
  installation: Installation;
  templates: Templates;
  /** Where the generator stands in the set. */
  path: string;
}

type GeneratorKind = 'list' | 'git' | 'clusters' | 'matrix' | 'merge';
type SpecOf<Name extends GeneratorKind> = NonNullable<GeneratorSpec[Name]>;

const OWN_CLUSTER = { name: 'in-cluster', server: 'https://kubernetes.default.svc' };
const CLUSTER_LABEL = { 'argocd.argoproj.io/secret-type': 'cluster' };

const fault = ({ path }: Generation, text: string): RenderFailure => new RenderFailure(`${path} ${text}. Correct it`);

async function list({ elements, elementsYaml = '' }: SpecOf<'list'>, generation: Generation): Promise<Parameters[]> {
  const [more = []] = valuesIn(elementsYaml, `${generation.path}.elementsYaml`);
  if (!Array.isArray(more) || !more.every(isRecord)) throw fault(generation, 'has no list of maps in elementsYaml');
  if (generation.templates.isGo) return [...elements, ...more];
  const isFlat = ({ values = {}, ...rest }: Parameters): boolean =>
    isRecord(values) && [...Object.values(rest), ...Object.values(values)].every((value) => typeof value === 'string');
  if (!elements.every(isFlat)) throw fault(generation, 'has an element with more than text, which needs goTemplate');
  return [...elements.map(flattened), ...more];
}

async function withValues(
  parameters: Parameters,
  given: Record<string, string> = {},
  { templates: { isGo, evaluate } }: Generation,
): Promise<Parameters> {
  const entries = Object.entries(given).map(async ([key, text]) => [key, await evaluate(text, parameters)]);
  const values = { values: Object.fromEntries(await Promise.all(entries)) };
  return entries.length === 0 ? parameters : { ...parameters, ...(isGo ? values : flattened(values)) };
}

async function git(spec: SpecOf<'git'>, generation: Generation): Promise<Parameters[]> {
  const sets = await gitParameters(spec, generation.installation, generation.templates.isGo);
  return Promise.all(sets.map((set) => withValues(set, spec.values, generation)));
}

async function clusters(spec: SpecOf<'clusters'>, generation: Generation): Promise<Parameters[]> {
  const { selector = { matchExpressions: [] }, values, flatList } = spec;
  const known = generation.installation.context.config.clusters;
  if (known.length === 0)
    throw new RenderFailure(
      `${generation.path} takes the clusters that Argo CD knows. List them under clusters in the config`,
      {
        cause: 'needs-clusters',
      },
    );
  const sets: Parameters[] = known.flatMap(({ name, server, project = '', annotations, ...cluster }) => {
    const labels = { ...cluster.labels, ...CLUSTER_LABEL };
    const metadata = { labels, ...(Object.keys(annotations).length > 0 && { annotations }) };
    const set = { name, nameNormalized: normalized(name), server, project, metadata };
    return matchesSelector(selector, labels) ? [generation.templates.isGo ? set : flattened(set)] : [];
  });
  if (requirementsOf(selector).length === 0 && !known.some(({ server }) => server === OWN_CLUSTER.server))
    sets.push({ ...OWN_CLUSTER, nameNormalized: OWN_CLUSTER.name, project: '' });
  const complete = await Promise.all(sets.map((set) => withValues(set, values, generation)));
  return flatList ? [{ clusters: complete }] : complete;
}

async function childOf(given: unknown, index: number, parent: Generation): Promise<Parameters[]> {
  const generation = { ...parent, path: `${parent.path}.generators[${index}]` };
  if (generation.path.split('generators').length > 4) throw fault(parent, 'is nested more deeply than Argo CD allows');
  const [only, other] = await runGenerator(given, generation);
  if (!only || other) throw fault(generation, 'must hold exactly one generator');
  return only.sets;
}

/** A matrix's second generator is a template too, but for its selector. */
async function interpolated(generator: Parameters, parameters: Parameters, templates: Templates): Promise<unknown> {
  if (Object.keys(parameters).length === 0) return generator;
  return evaluateDeeply(generator, async (text, path) => {
    if (path[0] === 'selector') return text;
    const isValue = /^((matrix|merge)\.generators\.)?(git|clusters)\.values\./.test(path.join('.'));
    return (isValue ? templates.evaluateEarly : templates.evaluate)(text, parameters);
  });
}

async function matrix({ generators }: SpecOf<'matrix'>, generation: Generation): Promise<Parameters[]> {
  const [first, second, third] = generators;
  if (!second || third) throw fault(generation, 'must have exactly two generators');
  const { templates } = generation;
  function combined(a: Parameters, b: Parameters): Parameters {
    if (templates.isGo) return overridden(b, a);
    const [flatA, flatB] = [flattened(a), flattened(b)];
    const clash = Object.keys(flatA).find((key) => Object.hasOwn(flatB, key) && flatA[key] !== flatB[key]);
    if (clash) throw fault(generation, `has two generators that disagree on ${clash}`);
    return { ...flatA, ...flatB };
  }
  let size = 0;
  const rows = (await childOf(first, 0, generation)).map(async (a) => {
    const sets = await childOf(await interpolated(second, a, templates), 1, generation);
    if ((size += sets.length) > LIMITS.units)
      throw fault(generation, `yields more than the limit of ${LIMITS.units} units`);
    return sets.map((b) => combined(a, b));
  });
  return (await Promise.all(rows)).flat();
}

async function merge({ generators, mergeKeys }: SpecOf<'merge'>, generation: Generation): Promise<Parameters[]> {
  const children = await Promise.all(generators.map((child, index) => childOf(child, index, generation)));
  const [base, ...later] = children.map((sets) => {
    const byKey = new Map(sets.map((set) => [JSON.stringify(mergeKeys.map((key) => set[key])), set]));
    if (byKey.size < sets.length) throw fault(generation, 'has a generator whose mergeKeys repeat');
    return byKey;
  });
  if (!base || later.length === 0) throw fault(generation, 'must have at least two generators');
  return [...base].map(([key, set]) => later.reduce((all, other) => overridden(all, other.get(key) ?? {}), set));
}

const GENERATORS: { [Name in GeneratorKind]: (spec: SpecOf<Name>, generation: Generation) => Promise<Parameters[]> } = {
  list,
  git,
  clusters,
  matrix,
  merge,
};

/** One item of `generators` may hold several kinds, each with a template of its own. */
export async function runGenerator(
  given: unknown,
  generation: Generation,
): Promise<{ sets: Parameters[]; template?: Parameters }[]> {
  const spec = parseSpec(generatorSchema, given, generation.path);
  const asking = ASKING_GENERATORS.find((kind) => spec[kind]);
  if (asking)
    throw new RenderFailure(
      `${generation.path}.${asking} asks a server. Add the output of "argocd appset generate -o yaml" to the input, and accept the set in acceptUnseen`,
      { cause: 'not-understood' },
    );
  const kinds = (Object.keys(GENERATORS) as GeneratorKind[]).filter((kind) => spec[kind]);
  if (kinds.length === 0) throw fault(generation, 'holds no generator');
  async function run<Name extends GeneratorKind>(kind: Name): Promise<{ sets: Parameters[]; template?: Parameters }> {
    const own = spec[kind] as SpecOf<Name>;
    const sets = await GENERATORS[kind](own, { ...generation, path: `${generation.path}.${kind}` });
    return { sets: sets.filter((set) => matchesSelector(spec.selector ?? {}, flattened(set))), template: own.template };
  }
  return Promise.all(kinds.map(run));
}
