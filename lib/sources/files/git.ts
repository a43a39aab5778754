// Reads a Git repository without the network, and without a change to its working tree or its .git folder.
import { unique } from '../../support/collections.ts';
import { asRenderFailure, type Command, RenderFailure, type Runner } from './render.ts';
import { type TreeFile, writeTree } from './write-tree.ts';

const LINK_MODE = '120000';

const commandOf = (args: string[]): Command => [
  'git',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'safe.bareRepository=all',
  ...args,
];

export const git = (args: string[], cwd: string, runner: Runner): Promise<string> =>
  runner.run([commandOf(args)], { cwd });

/** Flags that switch off the checkout's filters, which Git would run on a file in order to compare it. */
export async function withoutFilters(checkout: string, runner: Runner): Promise<string[]> {
  const keys = (await git(['config', '--list', '--name-only', '-z'], checkout, runner)).split('\0');
  return keys.flatMap((key) => {
    if (!/^filter\..*\.(clean|process|required)$/s.test(key)) return [];
    if (key.includes('=')) throw new RenderFailure('a filter with "=" in its name cannot be switched off. Rename it');
    return ['-c', `${key}=`];
  });
}

/** Nothing if the repository lacks the revision. */
export async function commitOf(checkout: string, revision: string, runner: Runner): Promise<string | undefined> {
  try {
    return (await git(['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`], checkout, runner)).trim();
  } catch (error) {
    if (asRenderFailure(error).details === undefined) throw error;
    return undefined;
  }
}

export interface TreeEntry {
  mode: string;
  /** "blob", or "commit" for a submodule. */
  type: string;
  id: string;
  path: string;
}

export async function entriesOf(checkout: string, commit: string, runner: Runner): Promise<TreeEntry[]> {
  const listing = await git(['ls-tree', '-r', '-z', '--full-tree', '--end-of-options', commit], checkout, runner);
  return [...listing.matchAll(/(\d+) (\w+) (\w+)\t([^\0]*)\0/g)].map(
    ([, mode = '', type = '', id = '', path = '']) => ({ mode, type, id, path }),
  );
}

/** Each as it is stored. `git archive` and `git checkout` would apply attributes, and run filters. */
export async function filesOf(checkout: string, entries: TreeEntry[], runner: Runner): Promise<TreeFile[]> {
  const blobs = entries.filter(({ type }) => type === 'blob');
  const ids = unique(blobs.map(({ id }) => id));
  const input = ids.map((id) => `${id}\n`).join('');
  const output = await runner.runForBytes([commandOf(['cat-file', '--batch'])], { cwd: checkout, input });
  const contents = new Map<string, Buffer>();
  let end = -1;
  for (const id of ids) {
    const start = output.indexOf('\n', end + 1) + 1;
    const [, , size] = output.toString('latin1', end + 1, start).split(' ');
    if (size === undefined) throw new RenderFailure('git lacks a file', { details: `${id} is missing` });
    end = start + Number(size);
    contents.set(id, output.subarray(start, end));
  }
  return blobs.map(({ mode, id, path }) => ({ path, content: contents.get(id) as Buffer, isLink: mode === LINK_MODE }));
}

export interface ExportedCommit {
  folder: string;
  /** The paths of its submodules, which the folder lacks. */
  submodules: string[];
}

/** Writes the whole tree of a commit into a temporary folder. */
export async function exportCommit(checkout: string, commit: string, runner: Runner): Promise<ExportedCommit> {
  const folder = runner.newFolder();
  try {
    const entries = await entriesOf(checkout, commit, runner);
    writeTree(await filesOf(checkout, entries, runner), folder);
    return { folder, submodules: entries.filter(({ type }) => type === 'commit').map(({ path }) => path) };
  } catch (error) {
    const { details } = asRenderFailure(error);
    if (details === undefined) throw error;
    throw new RenderFailure(
      `this clone lacks files of the commit ${commit.slice(0, 12)}, as a partial one does. Clone it without --filter`,
      { cause: 'not-fetched', details },
    );
  }
}
