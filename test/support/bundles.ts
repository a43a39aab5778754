// Bundles and catalogs for tests. A bundle is known by its folders, so its files are written to disk.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { snapshotOfManifests } from '../../lib/sources/files/assemble.ts';
import { installBundles } from '../../lib/sources/files/renderers/olm/bundles.ts';
import { readCatalogFile } from '../../lib/sources/files/renderers/olm/catalogs.ts';
import { readManifest } from '../../lib/sources/files/manifest.ts';
import { isNamedLikeManifest } from '../../lib/sources/files/walk.ts';
import { packageFile } from '../../lib/support/package-files.ts';

const read = (text, file) => readCatalogFile(text, file) ?? readManifest(text, file);

/** A file's content is text, a document, or a list of documents. */
export const textOf = (content) =>
  typeof content === 'string'
    ? content
    : [content]
        .flat()
        .map((value) => JSON.stringify(value, null, 1))
        .join('\n---\n');

export function snapshotOfFiles(files, namespaces = []) {
  const [before, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), 'bundle-'))];
  process.chdir(folder);
  try {
    const manifests = Object.entries(files).flatMap(([file, content]) => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, textOf(content));
      return isNamedLikeManifest(file) ? read(textOf(content), file) : [];
    });
    return snapshotOfManifests(installBundles(manifests, namespaces), namespaces);
  } finally {
    process.chdir(before);
    rmSync(folder, { recursive: true });
  }
}

/** One file, or several that each start with a comment "# File: PATH". */
export function snapshotOfExample(text, namespaces) {
  if (!text.startsWith('# File: '))
    return snapshotOfManifests(installBundles([read(text, 'objects.yaml')], namespaces), namespaces);
  const parts = text.split(/^(?:---\n)?# File: /m).slice(1);
  return snapshotOfFiles(Object.fromEntries(parts.map((part) => part.split(/\n(.*)/s, 2))), namespaces);
}

const firstRowOf = (table) =>
  JSON.parse(readFileSync(packageFile(`test/fixtures/truth/${table}.jsonl`), 'utf8').split('\n', 1)[0]);

/** The files of a bundle that every validator accepts. `edit` may change them, and gets the CSV and the CRD as well. */
export function bundleFiles(edit) {
  const { files } = firstRowOf('bundles');
  const csv = files['manifests/csv.yaml'];
  edit?.({
    files,
    csv,
    spec: csv.spec,
    crd: files['manifests/crd.yaml'],
    annotations: files['metadata/annotations.yaml'].annotations,
  });
  return files;
}

/** The blobs of a valid catalog: the package "widget", its channel "stable", and three bundles that replace each other. */
export function catalogBlobs(edit) {
  const blobs = firstRowOf('catalogs').files['widget/catalog.json'];
  edit?.({ blobs, pkg: blobs[0], channel: blobs[1], bundle: blobs[2] });
  return blobs;
}

/** The same files in another folder. */
export const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([file, content]) => [`${folder}/${file}`, content]));
