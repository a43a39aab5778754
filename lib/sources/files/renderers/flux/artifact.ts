// Puts an artifact together from the files of sources, in a temporary folder.
import { copyFileSync, existsSync, lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { causeOf } from '../../../../support/errors.ts';
import type { Installation } from '../../gitops/installation.ts';
import type { SourceTree } from '../../gitops/source-tree.ts';
import { oncePerRun } from '../../once-per-run.ts';
import { isBelow } from '../../paths.ts';
import { RenderFailure } from '../../render.ts';
import { FOREIGN_FOLDERS } from '../../walk.ts';

/** A file, or the content of a folder, and the path that it gets. */
export interface ArtifactCopy {
  tree: SourceTree;
  /** A real path. */
  from: string;
  to: string;
  skips?: (file: string) => boolean;
}

/** `key` holds all that decides which files the copies take. A later copy overwrites an earlier one. */
export function artifactOf(
  name: string,
  copies: ArtifactCopy[],
  key: unknown,
  { context, run }: Installation,
): SourceTree {
  const write = (root: string, { tree, from, to, skips }: ArtifactCopy): void => {
    const visit = (path: string): void => {
      const [stats, copy] = [lstatSync(path), join(root, join('/', to), relative(from, path)).replace(/\/$/, '')];
      if (stats.isDirectory()) {
        if (!existsSync(copy) || copy === root) run.copies.add(copy, { path });
        for (const child of readdirSync(path)) if (!FOREIGN_FOLDERS.has(child)) visit(join(path, child));
      } else if (stats.isFile() && !tree.ignores?.(path) && !skips?.(path)) {
        mkdirSync(dirname(copy), { recursive: true });
        copyFileSync(path, copy);
        run.copies.add(copy, { path });
      }
    };
    visit(from);
  };
  const places = copies.map(({ tree, from, to }) => [tree.name, tree.key, from, to]);
  const root = oncePerRun(context, ['artifact', key, places], () => {
    const folder = context.runner.newFolder();
    try {
      for (const copy of copies) write(folder, copy);
    } catch (error) {
      throw new RenderFailure(`the files of ${name} cannot be put together: ${causeOf(error)}`);
    }
    return folder;
  });
  const lacking = copies.flatMap(({ tree, from, to }) =>
    (tree.lacking ?? [])
      .filter(({ path }) => isBelow(path, from))
      .map(({ path, failure }) => ({ path: join(root, to, relative(from, path)), failure })),
  );
  return { root, name, lacking };
}
