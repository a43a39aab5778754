// kustomize takes its settings only from disk, and has no network. To leave the user's files alone, it works on a copy
// that has the changed settings and all that was fetched.
import { hash } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, parse, posix, relative } from 'node:path';
import { unique } from '../../../../support/collections.ts';
import type { Context } from '../../context.ts';
import { isFolder, realPath, statsOf } from '../../paths.ts';
import { copyTree } from '../../render.ts';
import { withoutRemoteSchemas } from '../helm/prepare.ts';
import type { Layer } from './layers.ts';
import { asDocuments, mapPaths, type PathField, pathFieldsIn } from './path-fields.ts';
import { isRemote, type WholeTree } from './remote.ts';

/** A generator takes the file's own name for its key. */
const localNameOf = (url: string): string =>
  `fetched-${hash('sha256', url).slice(0, 16)}/${posix
    .basename(url)
    .replace(/^\.+$|[^\w.-]/g, '-')
    .slice(0, 200)}`;

/** Copies all that a layer uses, with its settings as they are now. Returns its folder in the copy. */
export async function stage(top: Layer, tree: WholeTree, context: Context): Promise<string> {
  const { runner, layers, files } = context;
  const scratch = runner.newFolder();
  const staged = (path: string): string => join(scratch, relative(parse(path).root, path));
  const place = (path: string, fill: (copy: string) => void): void => {
    if (statsOf(staged(path))) return;
    mkdirSync(dirname(staged(path)), { recursive: true });
    fill(staged(path));
  };
  const bring = (source: string, path: string): void =>
    place(path, (copy) => {
      if (isFolder(source)) symlinkSync(staged(realPath(source)), copy, 'junction');
      else if (files.isEdited(source)) writeFileSync(copy, files.text(source));
      else copyTree(source, copy);
    });

  for (const [path, source] of tree.charts) {
    const chart = await withoutRemoteSchemas(source, context);
    place(path, (copy) => copyTree(chart, copy));
  }
  for (const layer of tree.layers) {
    const localized = (value: unknown): unknown =>
      mapPaths(value, (field: PathField) => (isRemote(field, layer) ? localNameOf(field.text) : field.text));
    mkdirSync(staged(layer.folder), { recursive: true });
    writeFileSync(join(staged(layer.folder), 'kustomization.yaml'), JSON.stringify(localized(layer.settings)));
    for (const file of layers.pluginFilesOf(layer)) {
      const plugins = files.nodes(file).map(({ value }) => value);
      if (pathFieldsIn(plugins).some((field) => isRemote(field, layer)))
        place(file, (copy) => writeFileSync(copy, asDocuments(plugins.map(localized))));
    }
  }
  for (const path of unique([...tree.layers].flatMap((layer) => layers.referencesOf(layer)))) bring(path, path);
  for (const layer of tree.layers)
    for (const { text } of layers.pathFieldsOf(layer)) {
      const source = layers.fetched.get(text);
      if (source) bring(source, join(layer.folder, localNameOf(text)));
    }
  return staged(top.folder);
}
