// What a bundle holds beside its objects: its metadata, its size, and the files that OLM cannot load.
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import {
  BUNDLE,
  BUNDLE_FILE,
  bundleAnnotation,
  type BundleFile,
  MOST_PACKED_BYTES,
} from '../../../../kubernetes/olm/bundle.ts';
import { YamlError } from '../../../../parse/yaml.ts';
import type { Entry } from '../../../../snapshot/snapshot.ts';
import { isRecord, sumOf } from '../../../../support/collections.ts';
import { valueAt } from '../../../../support/field-path.ts';
import { LIMITS } from '../../../../support/limits.ts';
import { readText } from '../../../../support/read-text.ts';
import { type BundleFolder, type Child, childrenOf, isDeclaredCsv } from './bundle-folders.ts';
import { documentsIn, factOf } from '../../facts.ts';
import type { Manifest } from '../../manifest.ts';
import { isNamedLikeManifest } from '../../walk.ts';

type LoadFault = Pick<BundleFile, 'fault' | 'isUnread'>;

const unread = (cause: string): LoadFault => ({ fault: `cannot be read: ${cause}`, isUnread: true });

function metadataIn({ file, bytes }: Child): Entry | undefined {
  const name = `metadata/${basename(file)}`;
  if (bytes > LIMITS.objectBytes) return factOf(BUNDLE_FILE, name, unread('it is too large'), file);
  const [document] = documentsIn(readText(file, "the bundle's metadata"));
  if (document instanceof YamlError)
    return factOf(BUNDLE_FILE, name, unread(document.message), file, { line: document.line });
  const { annotations, dependencies, properties } = isRecord(document?.value) ? document.value : {};
  if (!(annotations ?? dependencies ?? properties)) return undefined;
  return factOf(BUNDLE_FILE, name, { annotations, dependencies, properties }, file, document?.lines);
}

/** OLM gzips each file and encodes it in base64, which can make a small file larger. */
function packedBytesOf(files: Child[]): number | undefined {
  const inBase64 = (bytes: number): number => Math.ceil(bytes / 3) * 4;
  if (sumOf(files, ({ bytes }) => inBase64(bytes + 100)) < MOST_PACKED_BYTES * 0.99) return undefined;
  return sumOf(files, ({ file, bytes }) =>
    inBase64(bytes > LIMITS.fileBytes ? bytes : gzipSync(readFileSync(file)).length),
  );
}

function loadFault({ file, isFile }: Child, manifest: Manifest | undefined): LoadFault | undefined {
  if (!isFile) return { fault: 'is a folder or a broken link, and OLM refuses those among the manifests' };
  if (basename(file).startsWith('.')) return { fault: 'is a hidden file, and OLM refuses those among the manifests' };
  if (manifest?.problems.some(({ severity }) => severity === 'error')) return unread("the report's problems say why");
  if (manifest?.entries.length !== 0) return undefined;
  return { fault: 'holds no Kubernetes object, and OLM loads every file among the manifests' };
}

/** `files` are those of its manifests that the run reads. */
export function bundleFacts({ root, manifests }: BundleFolder, files: Manifest[]): Entry[] {
  const isFlat = root === manifests;
  const shipped = childrenOf(manifests);
  const beside = isFlat ? [] : childrenOf(join(root, 'metadata')).filter(({ isFile }) => isFile);
  const metadata = beside.filter(({ file }) => isNamedLikeManifest(file)).flatMap((child) => metadataIn(child) ?? []);
  const manifestOf = new Map(files.map((manifest) => [manifest.file, manifest]));

  const annotations = metadata.find(({ object }) => 'annotations' in object);
  const csv = files.flatMap(({ entries }) => entries).find(({ object }) => isDeclaredCsv(object));
  const home = (annotations ?? csv)?.origin?.file ?? [...beside, ...shipped][0]?.file ?? root;
  const packageName = valueAt(annotations?.object, 'annotations', bundleAnnotation('package'));
  const faults = new Map(shipped.map((child) => [child, loadFault(child, manifestOf.get(child.file))]));
  const isPartial = [...faults].some(([{ file }, fault]) => (fault ? fault.isUnread : !manifestOf.has(file)));
  const summary = {
    isFlat: isFlat || undefined,
    isPartial: isPartial || undefined,
    packedBytes: packedBytesOf([...shipped.filter(({ isFile }) => isFile), ...beside]),
  };
  return [
    factOf(
      BUNDLE,
      typeof packageName === 'string' && packageName ? packageName : basename(resolve(root)),
      summary,
      home,
    ),
    ...metadata,
    ...[...faults].flatMap(([child, fault]) => {
      const name = `${isFlat ? '' : 'manifests/'}${basename(child.file)}`;
      return fault ? factOf(BUNDLE_FILE, name, fault, child.isFile ? child.file : home) : [];
    }),
  ];
}
