// kustomize takes its settings only from disk, and keeps the charts that it fetches there. To leave the user's files
// alone, it then works on a copy.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, parse, relative } from 'node:path';
import { unique } from '../../../../support/collections.ts';
import type { Context } from '../../context.ts';
import { isFolder, realPath, statsOf } from '../../paths.ts';
import { copyTree } from '../../render.ts';
import { chartsOf, type Layer } from './layers.ts';

/** Copies all that a layer uses, with its settings as they are now. Returns its folder in the copy. */
export function stage(top: Layer, { runner, layers }: Context): string {
  const scratch = runner.newFolder();
  const staged = (path: string): string => join(scratch, relative(parse(path).root, path));
  const tree = layers.treeOf(top);
  for (const { folder, settings } of tree) {
    mkdirSync(staged(folder), { recursive: true });
    writeFileSync(join(staged(folder), 'kustomization.yaml'), JSON.stringify(settings));
  }
  const charts = new Set(tree.flatMap(chartsOf).map(({ path }) => path));
  for (const path of unique(tree.flatMap((layer) => layers.referencesOf(layer)))) {
    if (statsOf(staged(path))) continue;
    mkdirSync(dirname(staged(path)), { recursive: true });
    if (isFolder(path) && !charts.has(path)) symlinkSync(staged(realPath(path)), staged(path), 'junction');
    else copyTree(path, staged(path));
  }
  return staged(top.folder);
}
