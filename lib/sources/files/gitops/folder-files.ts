// The manifests of a folder that an application deploys without a kustomization.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compareText } from '../../../support/collections.ts';
import { causeOf } from '../../../support/errors.ts';
import { isBelow, isFolder, realPath, reportedPath } from '../paths.ts';
import { RenderFailure } from '../render.ts';
import { FOREIGN_FOLDERS } from '../walk.ts';
import type { Installation } from './installation.ts';

/** Every file below a folder, and the folders that `enters` refuses. Links to folders are not followed. */
export function pathsBelow(folder: string, installation: Installation, enters: (folder: string) => boolean): string[] {
  let children;
  try {
    children = readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    throw new RenderFailure(`${reportedPath(folder)} cannot be read: ${causeOf(error)}`);
  }
  return children.flatMap((child) => {
    const path = join(folder, child.name);
    if (FOREIGN_FOLDERS.has(child.name) || installation.context.isExcluded(path)) return [];
    if (child.isDirectory()) return enters(path) ? pathsBelow(path, installation, enters) : path;
    if (child.isSymbolicLink() && !isBelow(realPath(path), installation.root))
      throw new RenderFailure(`the link ${reportedPath(path)} leads out of the repository. Remove it`);
    return isFolder(path) ? [] : path;
  });
}
