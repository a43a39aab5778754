// File-based catalogs: their files as facts, and which files make one catalog.
import { basename, dirname } from 'node:path';
import { BLOB_SCHEMAS, BROKEN_BLOB, CATALOG_GROUP } from '../../../../kubernetes/olm/catalog.ts';
import { YamlError, type YamlNode } from '../../../../parse/yaml.ts';
import type { Entry } from '../../../../snapshot/snapshot.ts';
import { groupBy, hasFields, isRecord } from '../../../../support/collections.ts';
import { valueAt } from '../../../../support/field-path.ts';
import { listed } from '../../../../support/text.ts';
import type { UnitManifest } from '../../assemble.ts';
import { documentsIn, factOf } from '../../facts.ts';
import { type Manifest, readManifest, skippedFile } from '../../manifest.ts';

const MENTIONS_BLOB = /schema["']?\s*:\s*["']?olm\.(package|channel|bundle|deprecations)\b/;

const schemaOf = (value: unknown): unknown => valueAt(value, 'schema');
const isBlob = (value: unknown): value is Record<string, unknown> =>
  BLOB_SCHEMAS.some((schema) => schema === schemaOf(value));
const isObject = (value: unknown): boolean => !schemaOf(value) && Boolean(valueAt(value, 'kind'));

/** Checks read only the value of olm.package. Others hold whole manifests and icons, most of a catalog's size. */
function withoutBulk(property: unknown): unknown {
  if (!isRecord(property) || property.type === 'olm.package') return property;
  return isRecord(property.value) ? { ...property, value: {} } : property;
}

function blobFault(value: unknown): string | undefined {
  const schema = schemaOf(value);
  if (!isRecord(value) || typeof schema !== 'string' || schema === '') return 'has no schema';
  const twins = [...groupBy(Object.keys(value), (key) => key.toLowerCase()).values()].find((keys) => keys.length > 1);
  return twins && `has the keys ${listed(twins)}, which differ only in case`;
}

function factsOf(document: YamlNode | YamlError, file: string): Entry[] {
  const broken = (fault: string, line: number): Entry =>
    factOf({ group: CATALOG_GROUP, kind: BROKEN_BLOB }, basename(file), { fault }, file, { line });
  if (document instanceof YamlError) return [broken(`cannot be read: ${document.message}`, document.line)];
  const { value, lines } = document;
  const fault = blobFault(value);
  const faults = fault ? [broken(fault, lines.line)] : [];
  if (!isBlob(value)) return faults;

  const { schema, name, package: owner, defaultChannel, entries, image, relatedImages } = value;
  const properties = Array.isArray(value.properties) ? value.properties.map(withoutBulk) : value.properties;
  // Every package has a channel "stable".
  const parts = schema === 'olm.channel' ? [owner, name] : [name ?? owner];
  const title = parts.filter((part) => !hasFields(part)).join('/');
  const fields = { name, package: owner, defaultChannel, entries, image, relatedImages, properties };
  return [...faults, factOf({ group: CATALOG_GROUP, kind: String(schema) }, title, fields, file, lines)];
}

/** A bundle that a basic template names by its image, and that opm fills in. */
const isStub = (value: unknown): boolean =>
  isBlob(value) && value.schema === 'olm.bundle' && 'image' in value && !('package' in value || 'properties' in value);

/** Nothing unless the text holds a blob of a catalog. Kubernetes objects beside the blobs are kept. */
export function readCatalogFile(text: string, file: string): Manifest | undefined {
  if (!MENTIONS_BLOB.test(text)) return undefined;
  const facts: Entry[] = [];
  let [stubs, isOnlyBlobs] = [0, true];
  for (const document of documentsIn(text)) {
    const value = document instanceof YamlError ? undefined : document.value;
    isOnlyBlobs &&= Boolean(schemaOf(value));
    stubs += Number(isStub(value));
    if (!isObject(value)) facts.push(...factsOf(document, file));
  }
  if (facts.every(({ object }) => object.kind === BROKEN_BLOB)) return undefined;

  const rest = isOnlyBlobs ? undefined : readManifest(text, file);
  if (stubs > 0 && stubs === facts.filter(({ object }) => object.kind === 'olm.bundle').length)
    return rest ?? skippedFile(file, 'It is a catalog template. Check what "opm alpha render-template" makes of it.');
  return { file, entries: [...facts, ...(rest?.entries ?? [])], problems: rest?.problems ?? [] };
}

const isCatalogFact = ({ fact, object }: Entry): boolean =>
  Boolean(fact) && object.apiVersion.startsWith(CATALOG_GROUP);

const packagesIn = ({ entries }: Manifest, kind?: string): unknown[] =>
  entries
    .filter((entry) => isCatalogFact(entry) && (!kind || entry.object.kind === kind))
    .flatMap(({ object }) => valueAt(object, object.kind === 'olm.package' ? 'name' : 'package') ?? []);

function sharedDepth(a: string, b: string): number {
  const [left, right] = [a.split('/'), b.split('/')];
  const depth = left.findIndex((step, index) => step !== right[index]);
  return depth < 0 ? left.length : depth;
}

/**
 * Nothing marks a catalog's root, and a repository often holds one catalog for each cluster version. So each folder
 * that declares a package is a unit, and a file that declares none joins the nearest that declares its package.
 */
export function packageCatalogs(manifests: UnitManifest[]): UnitManifest[] {
  const folderOf = ({ file }: Manifest): string => (file === 'stdin' ? file : dirname(file));
  const homes = groupBy(
    manifests.flatMap((manifest) => packagesIn(manifest, 'olm.package').map((name) => ({ name, manifest }))),
    ({ name }) => name,
  );
  return manifests.map((manifest) => {
    if (!manifest.entries.some(isCatalogFact)) return manifest;
    const own = folderOf(manifest);
    const [name] = [...packagesIn(manifest, 'olm.package'), ...packagesIn(manifest)];
    const folders = (homes.get(name) ?? []).map((home) => folderOf(home.manifest));
    // A folder that is named after its package stands in a catalog, and its neighbours stand in the same one.
    const usual = folders.find((folder) => basename(folder) === name && dirname(folder) === dirname(own));
    const [nearest = own] = folders.sort((a, b) => sharedDepth(own, b) - sharedDepth(own, a) || a.length - b.length);
    return { ...manifest, unit: { name: usual ?? nearest, kind: 'catalog' } };
  });
}
