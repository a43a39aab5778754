// A checkout as it was at a commit, in a temporary folder. Git only gives the files that have changed since: the others
// are copied, so that they are the same on both sides whatever filters and sparse patterns the checkout has.
import { copyFileSync, existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { entriesOf, filesOf, git, withoutFilters } from '../../sources/files/git.ts';
import { isFolder } from '../../sources/files/paths.ts';
import type { Runner } from '../../sources/files/render.ts';
import { textIn } from '../../sources/files/unit-inputs.ts';
import { type TreeFile, writeTree } from '../../sources/files/write-tree.ts';
import { unique } from '../../support/collections.ts';

/** Paths start at the checkout's root. */
export interface TreeFiles {
  /** All that the commit has. */
  tracked: string[];
  /** Edited, added or removed since, committed or not. */
  changed: string[];
}

const OWN_OUTPUT = /(^|\/)(kube-certify-results\/|report\.json$)/;
const DEPENDENCY_LISTS = ['Chart.yaml', 'Chart.lock', 'requirements.yaml', 'requirements.lock'];

const pathsIn = (listing: string): string[] => listing.split('\0').filter(Boolean);

const withoutCr = (content: Buffer): string => content.toString('latin1').replaceAll('\r\n', '\n');

function isAsBefore({ path, content, isLink }: TreeFile, root: string): boolean {
  const file = join(root, path);
  const stats = isFolder(dirname(file)) ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  if (isLink) return stats?.isSymbolicLink() === true && readlinkSync(file) === content.toString();
  return stats?.isFile() === true && withoutCr(readFileSync(file)) === withoutCr(content);
}

function copyInto(folder: string, root: string, paths: string[]): void {
  const present = paths.filter((path) => lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile());
  for (const parent of unique(present.map(dirname))) mkdirSync(join(folder, parent), { recursive: true });
  for (const path of present) copyFileSync(join(root, path), join(folder, path));
}

/** What "helm dependency build" got is in no commit. It is the same for both while the chart asks for the same. */
function builtDependencies(ignored: string[], root: string, folder: string): string[] {
  const dependenciesIn = (file: string): string | undefined =>
    textIn(file)?.replace(/^(?!dependencies:)\w+:.*\n?/gm, '');
  return ignored.filter((path) =>
    DEPENDENCY_LISTS.map((name) => posix.join(path, '../..', name)).every((list) => {
      const before = dependenciesIn(join(folder, list));
      const isIgnoredLock = before === undefined && list.endsWith('.lock');
      return isIgnoredLock || (before === dependenciesIn(join(root, list)) && !before?.includes('file://'));
    }),
  );
}

export async function writeEarlierTree(
  root: string,
  commit: string,
  folder: string,
  runner: Runner,
): Promise<TreeFiles> {
  const flags = await withoutFilters(root, runner);
  const ask = (...args: string[]): Promise<string> => git([...flags, ...args], root, runner);
  const others = ['ls-files', '-z', '--others', '--exclude-standard'];
  const [entries, edited, untracked, gitFolder] = await Promise.all([
    entriesOf(root, commit, runner),
    // Unlike "git diff" and "git status", this never writes the index. It also names files that were only touched.
    ask('diff-index', '-z', '--name-only', '--no-renames', '--ignore-submodules', commit, '--').then(pathsIn),
    ask(...others).then(pathsIn),
    ask('rev-parse', '--absolute-git-dir'),
  ]);
  const suspects = new Set([...edited, ...untracked.filter((path) => !OWN_OUTPUT.test(path))]);
  const isStored = ({ path, mode }: (typeof entries)[number]): boolean => suspects.has(path) || mode === '120000';
  const stored = await filesOf(root, entries.filter(isStored), runner);
  const tracked = entries.filter(({ type }) => type === 'blob').map(({ path }) => path);

  mkdirSync(folder, { recursive: true });
  const same = entries.filter((entry) => entry.type === 'blob' && !isStored(entry)).map(({ path }) => path);
  copyInto(folder, root, same);
  writeTree(stored, folder);
  // So that an application's URL and revision mean there what they mean in the checkout.
  writeFileSync(join(folder, '.git'), `gitdir: ${gitFolder}`);
  if (tracked.some((path) => posix.basename(path) === 'Chart.yaml')) {
    const ignored = pathsIn(await ask(...others, '--ignored', '--', ':(glob)**/charts/*.tgz'));
    copyInto(folder, root, builtDependencies(ignored, root, folder));
  }

  for (const file of stored) if (isAsBefore(file, root)) suspects.delete(file.path);
  const files: TreeFiles = { tracked, changed: [...suspects] };
  for (const { type, id, path } of entries) {
    if (type !== 'commit' || !existsSync(join(root, path, '.git'))) continue;
    const inner = await writeEarlierTree(join(root, path), id, join(folder, path), runner);
    for (const list of ['tracked', 'changed'] as const)
      files[list] = files[list].concat(inner[list].map((file) => `${path}/${file}`));
  }
  return files;
}
