// The files that a controller gets from one source: a checkout, another revision of it, or something fetched.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compareText } from '../../../support/collections.ts';
import { causeOf } from '../../../support/errors.ts';
import { isBelow, isFolder, realPath, reportedPath } from '../paths.ts';
import { RenderFailure } from '../render.ts';
import { FOREIGN_FOLDERS } from '../walk.ts';

export interface SourceTree {
  /** A real path. */
  root: string;
  /** What messages call it, with its revision. */
  name: string;
  /** Whether the controller does not get a file that is there. */
  ignores?: (path: string) => boolean;
  /** All that decides what `ignores` answers. */
  key?: unknown;
  /** The folders that the controller gets and that could not be had, such as a submodule. */
  lacking?: { path: string; failure: RenderFailure }[];
  /** Outside Git, the folders that --from names. Nothing else is read. */
  bounds?: string[];
  /** The commit, the digest or the version. */
  revision?: () => Promise<string | undefined>;
  /** What to do about a path that is not there, if there is more to say than "Correct it". */
  remedyFor?: (path: string) => RenderFailure | undefined;
}

/** Throws unless all that is at `path` is known, and with `below` also all that is below it. */
export function requireKnown({ lacking = [] }: SourceTree, path: string, below = false): void {
  const unknown = lacking.find((each) => isBelow(path, each.path) || (below && isBelow(each.path, path)));
  if (unknown) throw unknown.failure;
}

/** The real path of a file or folder that need not exist. It never leads out of the source. */
export function pathIn(tree: SourceTree, path: string, from = tree.root): string {
  const real = realPath(join(from, path));
  if (!isBelow(real, tree.root)) throw new RenderFailure(`the path ${path} leads out of ${tree.name}. Correct it`);
  if (tree.bounds?.every((folder) => !isBelow(real, folder)))
    throw new RenderFailure(`the path ${path} is outside the input. Pass --from ${reportedPath(tree.root)}`, {
      cause: 'outside-input',
    });
  requireKnown(tree, real);
  return real;
}

export const isIn = (tree: SourceTree, real: string): boolean =>
  existsSync(real) && (isFolder(real) || !tree.ignores?.(real));

export function existingIn(tree: SourceTree, path: string, from = tree.root): string {
  const real = pathIn(tree, path, from);
  if (isIn(tree, real)) return real;
  throw tree.remedyFor?.(path) ?? new RenderFailure(`the path ${path} does not exist in ${tree.name}. Correct it`);
}

/** Every file below a folder, and the folders that `enters` refuses. Links to folders are not followed. */
export function pathsBelow(folder: string, tree: SourceTree, enters: (folder: string) => boolean): string[] {
  let children;
  try {
    children = readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    throw new RenderFailure(`${reportedPath(folder)} cannot be read: ${causeOf(error)}`);
  }
  return children.flatMap((child) => {
    const path = join(folder, child.name);
    if (FOREIGN_FOLDERS.has(child.name)) return [];
    if (child.isDirectory()) return enters(path) ? pathsBelow(path, tree, enters) : path;
    if (tree.ignores?.(path)) return [];
    if (child.isSymbolicLink() && !isBelow(realPath(path), tree.root))
      throw new RenderFailure(`the link ${reportedPath(path)} leads out of the repository. Remove it`);
    return isFolder(path) ? [] : path;
  });
}
