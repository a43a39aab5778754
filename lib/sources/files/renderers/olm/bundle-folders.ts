// Tells which folders of the input are operator bundles.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { CRD } from '../../../../kubernetes/api/kinds.ts';
import { isA, isObserved, type KubeObject } from '../../../../kubernetes/api/objects.ts';
import { ANNOTATIONS_FILE, BUNDLE_KINDS } from '../../../../kubernetes/olm/bundle.ts';
import { CSV, OPERATOR_GROUP } from '../../../../kubernetes/olm/olm.ts';
import { compareText, groupBy } from '../../../../support/collections.ts';
import type { Manifest } from '../../manifest.ts';
import { reportedPath } from '../../paths.ts';
import { KUSTOMIZATION_NAMES } from '../../walk.ts';

export interface BundleFolder {
  root: string;
  /** The same as `root` in the older layout, which has no metadata/. */
  manifests: string;
}

export interface Child {
  file: string;
  isFile: boolean;
  isLink: boolean;
  bytes: number;
}

/** The walk reports what cannot be looked at. */
function unlessUnreadable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** All that a folder holds, or nothing if it is no folder. */
export const childrenOf = (folder: string): Child[] =>
  (unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .sort((a, b) => compareText(a.name, b.name))
    .map((child) => {
      const file = reportedPath(join(folder, child.name));
      const stats = unlessUnreadable(() => statSync(file));
      return { file, isFile: Boolean(stats?.isFile()), isLink: child.isSymbolicLink(), bytes: stats?.size ?? 0 };
    });

const CSV_FILE = /\.(clusterserviceversion|csv)\.(ya?ml|json)$/i;

/** OLM knows a bundle's CSV by its kind alone. */
export const isDeclaredCsv = (object: KubeObject): boolean => object.kind === CSV.kind && !isObserved(object);

const objectsIn = (files: Manifest[]): KubeObject[] =>
  files.flatMap(({ entries }) => entries.map(({ object }) => object));

/** Nothing but its content marks the older layout, so it must be beyond doubt. */
function isFlatBundle(folder: string, files: Manifest[]): boolean {
  if (!objectsIn(files.filter(({ file }) => CSV_FILE.test(file))).some(isDeclaredCsv)) return false;
  const objects = objectsIn(files);
  const withObjects = new Set(files.filter(({ entries }) => entries.length > 0).map(({ file }) => file));
  const isHidden = ({ file }: Child): boolean => basename(file).startsWith('.');
  // An earlier run may have left its reports there.
  const saysNothing = (child: Child): boolean =>
    child.isFile
      ? isHidden(child)
      : basename(child.file) === 'kube-certify-results' || childrenOf(child.file).every(isHidden);
  return (
    childrenOf(folder).every((child) => withObjects.has(child.file) || saysNothing(child)) &&
    objects.every(({ kind }) => BUNDLE_KINDS.has(kind)) &&
    objects.some((object) => isA(object, CRD))
  );
}

function bundleAround(folder: string, files: Manifest[]): BundleFolder | undefined {
  if (basename(resolve(folder)) !== 'manifests')
    return isFlatBundle(folder, files) ? { root: folder, manifests: folder } : undefined;
  const root = reportedPath(join(folder, '..'));
  const objects = objectsIn(files);
  // A CSV beside an OperatorGroup is meant for kubectl apply, and one beside a kustomization is what a bundle is made from.
  const isSource =
    objects.some((object) => isA(object, OPERATOR_GROUP)) ||
    KUSTOMIZATION_NAMES.some((name) => existsSync(join(folder, name)));
  const annotations = unlessUnreadable(() => readFileSync(join(root, ANNOTATIONS_FILE), 'utf8'));
  // Bundles of other media types have no CSV.
  const isBundle = objects.some(isDeclaredCsv)
    ? annotations !== undefined || !isSource
    : annotations?.includes('registry+v1');
  return isBundle ? { root, manifests: folder } : undefined;
}

export function bundleFolders(manifests: Manifest[]): BundleFolder[] {
  const filesByFolder = groupBy(
    manifests.filter(({ file }) => file !== 'stdin' && !file.startsWith('/')),
    ({ file }) => dirname(file),
  );
  // A manifests/ that is empty, or holds only folders, has no file to be found by.
  for (const { file } of manifests) {
    if (!`/${file}`.endsWith(`/${ANNOTATIONS_FILE}`)) continue;
    const folder = reportedPath(join(file, '../../manifests'));
    if (!filesByFolder.has(folder) && existsSync(folder)) filesByFolder.set(folder, []);
  }
  return [...filesByFolder].flatMap(([folder, files]) => bundleAround(folder, files) ?? []);
}
