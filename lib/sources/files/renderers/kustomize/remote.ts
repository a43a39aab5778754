// What a kustomization names by URL. kustomize has no network, so this fetches it, and the stage holds it.
import { join, resolve } from 'node:path';
import type { Location } from '../../../../snapshot/origin.ts';
import { quoted } from '../../../../support/text.ts';
import type { Context } from '../../context.ts';
import { fetchChart, isFetchable } from '../../fetch/chart.ts';
import { fetchFile } from '../../fetch/file.ts';
import { withoutLogin } from '../../fetch/hosts.ts';
import { FETCH_LIMITS } from '../../fetch/limits.ts';
import { fetchRepository } from '../../fetch/repository.ts';
import { checkoutsOf } from '../../gitops/checkouts.ts';
import { isBelow, isFolder, realPath, statsOf } from '../../paths.ts';
import { allInOrder, asRenderFailure, MissingPart, RenderFailure } from '../../render.ts';
import type { Layer, LayerChart } from './layers.ts';
import { BASE_KEYS, type PathField } from './path-fields.ts';

const SERVER = /^(?:git::)?((?:ssh|https?|file):\/\/[^/]*\/|[a-z][a-z\d-]*@[^/:]+[/:]|github\.com[/:])(.*)/i;
// Where the repository's name ends and the path within it starts, in kustomize's order.
const SPLITS = [/^(.*?_git\/[^/]*)(.*)/, /^(.*?)\/\/(.*)/, /^(.*?\.git)(.*)/, /^([^/]+\/[^/]+)(.*)/];

interface BaseAddress {
  url: string;
  ref?: string;
  submodules: boolean;
  /** Within the repository. */
  path: string;
}

/** As kustomize reads the URL of a base. */
export function parseBase(text: string): BaseAddress | undefined {
  const [address = '', query] = text.split('?');
  const [, server, rest = ''] = SERVER.exec(address) ?? [];
  const [, name, path = ''] = SPLITS.map((split) => split.exec(rest)).find(Boolean) ?? [];
  if (!server || !name) return undefined;
  const options = new URLSearchParams(query);
  return {
    url: server.replace(/^github\.com.$/i, 'https://github.com/').replace(/^([^/]*)\/$/, '$1:') + name,
    ref: options.get('ref') || options.get('version') || undefined,
    submodules: !/^(0|f|false)$/i.test(options.get('submodules') ?? ''),
    path,
  };
}

const isWebAddress = (text: string): boolean => /^https?:\/\/\S+$/i.test(text);

export const isRemote = ({ text, key }: PathField, { folder }: Layer): boolean =>
  isWebAddress(text) || (BASE_KEYS.includes(key) && !!parseBase(text) && !statsOf(resolve(folder, text))?.isFile());

/** A checkout in the input or under `sources` in the config comes first. */
async function folderOfRepository(repository: BaseAddress, context: Context): Promise<string> {
  const { url, ref: revision, submodules, path } = repository;
  const [input = realPath('.')] = context.folders;
  const local = await checkoutsOf(context).local({ url, revision, submodules, path }, input, context);
  return local ? local.root : (await fetchRepository({ url, ref: revision, submodules }, context)).folder;
}

async function fetchBase(repository: BaseAddress, context: Context): Promise<string> {
  const { path } = repository;
  const folder = await folderOfRepository(repository, context);
  const base = realPath(join(folder, path));
  const layer = isBelow(base, folder) ? context.layers.at(base) : undefined;
  const what = `the path ${quoted(path)} of ${withoutLogin(repository.url)}`;
  if (!layer) throw new RenderFailure(`${what} holds no kustomization. Correct it`);
  const uses = context.layers.usedBy(layer);
  if (uses.some((used) => !isBelow(used, folder)))
    throw new RenderFailure(`${what} builds on a file outside its repository`);
  if (!context.runner.folderOf(folder)) context.account.uses.push(...uses);
  return base;
}

/** kustomize tries a web address both as a file and as a repository. Most say which they are. */
async function fetchField({ text, key }: PathField, context: Context): Promise<string> {
  const base =
    BASE_KEYS.includes(key) && !(isWebAddress(text) && /\.(ya?ml|json)(\?|$)/i.test(text)) && parseBase(text);
  if (!base) return fetchFile(text, context);
  try {
    return await fetchBase(base, context);
  } catch (error) {
    const failure = asRenderFailure(error);
    if (base.ref || !isWebAddress(text)) throw failure;
    return fetchFile(text, context).catch(() => Promise.reject(failure));
  }
}

async function folderOfChart(
  { name, version, repo = '', releaseName, path }: LayerChart,
  context: Context,
): Promise<string> {
  // kustomize hands it to Helm unchecked, where a flag could start a program.
  if (releaseName?.startsWith('-'))
    throw new RenderFailure(`${quoted(releaseName)} is no name for a release. Correct it`);
  if (isFolder(path)) return path;
  if (isFetchable(repo))
    return (await fetchChart({ repository: repo, name, version, otherwise: 'vendor it' }, context)).folder;
  throw new RenderFailure(`helmCharts names the chart ${name}, which is not vendored and has no repo. Vendor it`, {
    cause: 'no-source',
  });
}

const blaming = (part: MissingPart['part'], work: Promise<string>): Promise<string> =>
  work.catch((error: unknown) => Promise.reject(new MissingPart(part, asRenderFailure(error))));

export interface WholeTree {
  /** With those of the remote bases. */
  layers: Set<Layer>;
  /** By the path at which kustomize looks for it, the folder of each chart. */
  charts: Map<string, string>;
  hasRemotes: boolean;
}

/** Fetches all that a layer needs. Throws a MissingPart for the first thing that cannot be had. */
export async function wholeTreeOf(top: Layer, context: Context): Promise<WholeTree> {
  const { layers } = context;
  const tree: WholeTree = { layers: new Set(), charts: new Map(), hasRemotes: false };

  async function addChart(chart: LayerChart, location: Location): Promise<void> {
    const part = { kind: 'HelmChart', name: chart.name, location };
    tree.charts.set(chart.path, await blaming(part, folderOfChart(chart, context)));
  }

  async function addRemote(field: PathField, location: Location, depth: number): Promise<void> {
    if (depth >= FETCH_LIMITS.depth)
      throw new RenderFailure(`its remote bases are nested more than ${FETCH_LIMITS.depth} deep`);
    const part = { kind: 'RemoteResource', name: withoutLogin(field.text), location };
    const path = await blaming(part, fetchField(field, context));
    tree.hasRemotes = true;
    layers.fetched.set(field.text, path);
    const base = layers.at(path);
    if (base) await add(base, depth + 1, location);
  }

  /** `entry` is the line of the input that brought in a fetched base. */
  async function add(base: Layer, depth: number, entry?: Location): Promise<void> {
    const fresh = layers.treeOf(base).filter((layer) => !tree.layers.has(layer));
    const work = fresh.flatMap((layer) => {
      tree.layers.add(layer);
      const charts = layers.chartsIn(layer).filter(({ name }) => name);
      const remotes = layers.pathFieldsOf(layer).filter((field) => isRemote(field, layer));
      return [
        ...charts.map((chart) => addChart(chart, entry ?? chart.location)),
        ...remotes.map((field) => addRemote(field, entry ?? layer.at(...field.steps), depth)),
      ];
    });
    await allInOrder(work);
  }

  await add(top, 0);
  return tree;
}
