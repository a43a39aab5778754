// Makes a unit of each operator bundle among the loose files.
import { dirname, join } from 'node:path';
import { isA } from '../../../../kubernetes/api/objects.ts';
import { CSV } from '../../../../kubernetes/olm/olm.ts';
import type { LineTree } from '../../../../parse/line-tree.ts';
import { admit } from '../../../../snapshot/admit.ts';
import { inNamespace, originOf } from '../../../../snapshot/lines.ts';
import type { Origin } from '../../../../snapshot/origin.ts';
import type { Entry } from '../../../../snapshot/snapshot.ts';
import { groupBy, hasFields, unique } from '../../../../support/collections.ts';
import { LIMITS } from '../../../../support/limits.ts';
import { readText } from '../../../../support/read-text.ts';
import { defaultNamespace, type UnitManifest } from '../../assemble.ts';
import { bundleFacts } from './bundle-facts.ts';
import { type BundleFolder, bundleFolders, childrenOf, isDeclaredCsv } from './bundle-folders.ts';
import { packageCatalogs } from './catalogs.ts';
import { type Manifest, readManifest, skippedFile } from '../../manifest.ts';
import { reportedPath } from '../../paths.ts';
import { isNamedLikeManifest } from '../../walk.ts';

/** The lines of an object's fields, as the parser gave them. */
function lineTreeOf(object: object, { line, offsets }: Origin): LineTree {
  let position = 0;
  const visit = (value: unknown): LineTree => ({
    line: line + (offsets[position++] ?? 0),
    children: new Map(hasFields(value) ? Object.keys(value).map((key) => [key, visit(value[key])]) : []),
  });
  return visit(object);
}

/** OLM gives a bundle's CSV its own apiVersion, whatever the file says. Only then has it a CSV's fields. */
function asOlmReadsIt(entry: Entry): Entry {
  const { object, origin } = entry;
  if (!origin || !isDeclaredCsv(object) || isA(object, CSV)) return entry;
  const csv = admit(structuredClone({ ...object, apiVersion: `${CSV.group}/v1alpha1` }));
  const faults = [...(entry.faults ?? []), ...(csv.faults ?? [])];
  return {
    ...csv,
    ...(faults.length > 0 && { faults }),
    origin: originOf(csv.object, origin.file, lineTreeOf(object, origin)),
  };
}

/** OLM loads every file among the manifests. The walk reads only YAML and JSON files, and a linked one only once. */
function passedOver({ manifests }: BundleFolder, found: Manifest[]): Manifest[] {
  const known = new Set(found.map(({ file }) => file));
  return childrenOf(manifests)
    .filter(({ file, isLink }) => !known.has(file) && (isLink || !isNamedLikeManifest(file)))
    .filter(({ isFile, bytes }) => isFile && bytes <= LIMITS.objectBytes)
    .map(({ file }) => readManifest(readText(file, 'the manifest'), file))
    .map((manifest) => (manifest.entries.length > 0 ? manifest : { ...manifest, problems: [] }));
}

/** OLM installs all of a bundle into one namespace, whatever its files say. Most CSVs say "placeholder". */
function installed(files: Manifest[], namespaces: string[]): Manifest[] {
  const csv = files.flatMap(({ entries }) => entries).find(({ object }) => isDeclaredCsv(object));
  const own = csv?.object.metadata.namespace || defaultNamespace(namespaces);
  const namespace = namespaces.includes(own) ? own : (namespaces[0] ?? own);
  const place = (entry: Entry): Entry =>
    entry.object.kind.startsWith('Cluster') && !isA(entry.object, CSV) ? entry : inNamespace(entry, namespace);
  return files.map((manifest) => ({ ...manifest, entries: manifest.entries.map(asOlmReadsIt).map(place) }));
}

/** Its manifests and its metadata. `filesIn` gives the loose files of a folder. */
function bundleUnit(
  folder: BundleFolder,
  filesIn: (folder: string) => Manifest[],
  namespaces: string[],
): UnitManifest[] {
  const found = filesIn(folder.manifests);
  const shipped = installed([...found, ...passedOver(folder, found)], namespaces);
  const facts = groupBy(bundleFacts(folder, shipped), ({ origin }) => origin?.file ?? folder.root);
  // A file of metadata/ that does not parse stays a problem of the run, whichever checks are selected.
  const read = new Map(
    [...shipped, ...filesIn(join(folder.root, 'metadata'))].map((manifest) => [manifest.file, manifest]),
  );
  const unit = { name: folder.root, kind: 'bundle' };
  return unique([...shipped.map(({ file }) => file), ...facts.keys()]).map((file) => {
    const { entries = [], problems = [], skipped } = read.get(file) ?? {};
    const own = facts.get(file);
    return { file, entries: [...entries, ...(own ?? [])], problems, ...(!own && skipped && { skipped }), unit };
  });
}

/** Gives the files of each bundle and catalog their unit. All others stay loose. */
export function installBundles(manifests: Manifest[], namespaces: string[]): UnitManifest[] {
  const filesByFolder = groupBy(manifests, ({ file }) => dirname(file));
  const folders = bundleFolders(manifests);
  const bundled = folders.flatMap((folder) =>
    bundleUnit(folder, (path) => filesByFolder.get(reportedPath(path)) ?? [], namespaces),
  );
  const taken = new Set(bundled.map(({ file }) => file));
  const roots = new Set(folders.map(({ root }) => root));
  const loose = manifests
    .filter(({ file }) => !taken.has(file))
    .map((manifest) => {
      const [above, test] = `./${manifest.file}`.split('/tests/scorecard/');
      return test && roots.has(reportedPath(above ?? '.'))
        ? skippedFile(manifest.file, "It belongs to a bundle's scorecard tests, which OLM does not install.")
        : manifest;
    });
  return [...packageCatalogs(loose), ...bundled];
}
