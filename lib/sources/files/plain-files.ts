// Files and pipes that are read as they are.
import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { withoutToolOutput } from '../../parse/tool-output.ts';
import { isNamedLikeSnapshot, loadSnapshot, startsLikeSnapshot } from '../../snapshot/file.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { type ByteStream, collectBytes, isGzipError, openBytes } from '../../support/byte-stream.ts';
import { causeOf } from '../../support/errors.ts';
import { interruptibly } from '../../support/interrupt.ts';
import { inMebibytes, LIMITS } from '../../support/limits.ts';
import { decodeText } from '../../support/read-text.ts';
import { readCatalogFile } from './renderers/olm/catalogs.ts';
import { markAutomated } from './automation.ts';
import { keepDocumentTexts } from './document-texts.ts';
import type { Input } from './inputs.ts';
import { faultyFile, type Manifest, readManifest, skippedFile, warningOn } from './manifest.ts';
import { toolOf } from './other-tools/sources.ts';
import { reportedPath } from './paths.ts';
import { looksLikeKubernetes } from './recognize.ts';

/** Text to read in place of a file or of standard input, by the name that reports give it. */
export type Texts = ReadonlyMap<string, string>;

// Files of other tools that often hold templates or comments, which a parser refuses.
const SETTINGS_FILE =
  /^(.*[-_.])?values([-_.].*)?\.ya?ml$|^Chart\.yaml$|^([jt]sconfig.*|devcontainer|settings|launch|tasks|extensions)\.json$/;
// A shorter one is parsed before anyone misses the prompt.
const LONG_TEXT = 2 ** 20;
const DUMP_LISTS = ['NodeList', 'EventList', 'ReplicationControllerList'];
const DUMP_FILE = /^replication-controllers\.(json|yaml)$/;
const DUMP_CAVEAT =
  'A cluster-info dump holds only Nodes, Pods, Services, Events, Deployments, DaemonSets, ReplicaSets and ' +
  'ReplicationControllers. Checks take every other kind for absent; "kube-certify snapshot" saves all that they need.';

export const unreadable = (name: string, error: unknown): Manifest =>
  faultyFile(
    name,
    `${name} cannot be read: ${isGzipError(error) ? 'its gzip data is cut short or damaged' : causeOf(error)}.`,
  );

const tooLarge = (name: string): Manifest =>
  faultyFile(
    name,
    `${name} is larger than the limit of ${inMebibytes(LIMITS.fileBytes)}. Split it, or use "kube-certify snapshot".`,
  );

function readPlain(text: string, name: string): Manifest {
  const manifest = readCatalogFile(text, name) ?? readManifest(text, name);
  markAutomated(manifest.entries, () => text);
  keepDocumentTexts(manifest.entries, text);
  const tool = toolOf(text, manifest)?.kind;
  return tool ? { ...manifest, tool } : manifest;
}

/** Bytes that are no text, and a program's error message, may stand where a manifest was meant to. */
const isOfAnotherTool = (path: string, text: string): boolean =>
  SETTINGS_FILE.test(basename(path))
    ? !(/^\W{0,4}kind"?:/m.test(text) && /^["']?(apiVersion|metadata)["']?:/m.test(text))
    : !looksLikeKubernetes(text) && !text.includes('\0') && !withoutToolOutput(text).failure;

/** A file that was met in a folder. */
export function readFound(path: string, texts?: Texts): Manifest {
  const name = reportedPath(path);
  let text: string;
  try {
    if (statSync(path).size > LIMITS.fileBytes) return tooLarge(name);
    text = texts?.get(name) ?? decodeText(readFileSync(path));
  } catch (error) {
    return unreadable(name, error);
  }
  if (startsLikeSnapshot(text)) return skippedFile(name, 'It is a snapshot, which is read only as the one --from.');
  const manifest = readPlain(text, name);
  const isForeign = manifest.entries.length === 0 && manifest.problems.length > 0 && isOfAnotherTool(path, text);
  return isForeign && !manifest.tool ? skippedFile(name, 'It holds no Kubernetes object.') : manifest;
}

function namedManifest(text: string, { name, type }: Input): Manifest {
  if (type === 'pipe' && !/\S/.test(text)) return faultyFile(name, `${name} is empty. Did the program before it fail?`);
  const manifest = readPlain(text, name);
  const warned = (message: string): Manifest => ({
    ...manifest,
    problems: [...manifest.problems, ...warningOn(name, message).problems],
  });
  if (manifest.entries.length + manifest.problems.length === 0) return warned(`${name} holds no Kubernetes object.`);
  return DUMP_LISTS.every((kind) => text.includes(kind)) ? warned(DUMP_CAVEAT) : manifest;
}

/** A file or pipe that --from names. A snapshot is only recognised, and comes back as the means to load it. */
export async function readNamed(input: Input, texts?: Texts): Promise<Manifest | (() => Promise<Snapshot>)> {
  const { path, name, type } = input;
  const given = texts?.get(name);
  if (given !== undefined) return namedManifest(given, input);
  let stream: ByteStream;
  let text: string;
  try {
    stream = await openBytes(path);
    const start = stream.start.toString();
    // Its name counts too, as it may be cut short. But jq also writes objects one to a line.
    const holdsObjects = /"(metadata|items)"|"apiVersion":\s*"(?!kube-certify)[^"]+"/.test(start);
    if (startsLikeSnapshot(start) || (isNamedLikeSnapshot(path) && !holdsObjects))
      return () => loadSnapshot(path, stream);
    const isTooLarge = type === 'file' && statSync(path).size > LIMITS.fileBytes;
    const bytes = await collectBytes(stream.chunks, isTooLarge ? 0 : LIMITS.fileBytes);
    if (!bytes) return tooLarge(name);
    text = decodeText(bytes);
  } catch (error) {
    return type === 'file' && isNamedLikeSnapshot(path) ? () => loadSnapshot(path) : unreadable(name, error);
  }
  return text.length > LONG_TEXT ? interruptibly(() => namedManifest(text, input)) : namedManifest(text, input);
}

/** A warning if the files are those of `kubectl cluster-info dump`. */
export function dumpWarnings(files: string[]): Manifest[] {
  const dump = files.find((path) => DUMP_FILE.test(basename(path)));
  return dump ? [warningOn(reportedPath(dump), DUMP_CAVEAT)] : [];
}
