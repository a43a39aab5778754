// A snapshot on disk: a header line, one line per entry, and a last line that seals them.
import { writeAtomically } from '../support/atomic-write.ts';
import { type ByteStream, isGzipError, openBytes, splitLines } from '../support/byte-stream.ts';
import { isRecord } from '../support/collections.ts';
import { causeOf, UsageError } from '../support/errors.ts';
import { inMebibytes, LIMITS } from '../support/limits.ts';
import { FORMAT, upToDate } from './migrations.ts';
import { createSharer } from './sharing.ts';
import { digestOf, type Entry, hashOf, type Snapshot, type SnapshotHeader, type StoredHeader } from './snapshot.ts';

const MARK = { apiVersion: 'kube-certify/v1', kind: 'Snapshot' };

function* linesOf({ header, entries, digest, stored = { format: FORMAT, header } }: Snapshot): Generator<string> {
  yield `${JSON.stringify({ ...MARK, format: stored.format, ...stored.header })}\n`;
  for (const entry of entries) yield `${JSON.stringify(entry)}\n`;
  yield `${JSON.stringify({ objects: entries.length, digest })}\n`;
}

export const saveSnapshot = (snapshot: Snapshot, file: string): Promise<void> =>
  writeAtomically(file, linesOf(snapshot));

/** Also true of one that was reformatted or lost its first line, so that it is refused for what it is. */
export const startsLikeSnapshot = (start: string): boolean =>
  /^\s*\{\s*("object":\s*\{|"apiVersion":\s*"kube-certify\/\w+",\s*"(kind":\s*"Snapshot|coverage|format)")/.test(start);

export const isNamedLikeSnapshot = (file: string): boolean => /\.jsonl(\.gz)?$/.test(file);

/** The snapshot was cut short or changed. `verify` reports this as a finding; other commands refuse to go on. */
export class DamagedSnapshot extends UsageError {
  constructor(file: string, cause: string) {
    super(`The snapshot ${file} ${cause}. Take it again with "kube-certify snapshot".`);
  }
}

function headerOf({ apiVersion, kind, format, ...header }: Record<string, unknown>, name: string): StoredHeader {
  if (kind !== MARK.kind) throw new DamagedSnapshot(name, 'was edited: its first line is no snapshot header');
  if (apiVersion !== MARK.apiVersion || (typeof format === 'number' && format > FORMAT)) {
    throw new UsageError(
      `The snapshot ${name} has format ${format} of ${apiVersion}, which is newer than this version reads. Upgrade kube-certify.`,
    );
  }
  if (typeof format !== 'number' || !Number.isInteger(format) || format < 1)
    throw new DamagedSnapshot(name, 'was edited: its header names no known format');
  return { format, header: header as unknown as SnapshotHeader };
}

async function parseSnapshot({ start, chunks }: ByteStream, name: string): Promise<Snapshot> {
  const damaged = (cause: string): Error => new DamagedSnapshot(name, cause);
  // Any shorter, and it may be a header that was cut off.
  if (start.length > JSON.stringify(MARK).length && !startsLikeSnapshot(start.toString()))
    throw new UsageError(`${name} is not a kube-certify snapshot: its first line is no snapshot header.`);

  const share = createSharer();
  const entries: Entry[] = [];
  const hashes: string[] = [];
  let stored: StoredHeader | undefined;
  let seal: Record<string, unknown> | undefined;
  let lineNumber = 0;
  for await (const untrimmed of splitLines(chunks, LIMITS.snapshotLineBytes)) {
    lineNumber += 1;
    // Git and editors change line ends and add byte-order marks, and neither is an edit.
    const line = untrimmed?.trim();
    if (line === '') continue;
    if (line === undefined)
      throw damaged(`was edited: line ${lineNumber} is longer than ${inMebibytes(LIMITS.snapshotLineBytes)}`);
    let record: unknown;
    try {
      record = JSON.parse(line);
    } catch {
      throw damaged(`is truncated or was edited: line ${lineNumber} is not JSON`);
    }
    if (!isRecord(record) || seal) throw damaged(`was edited: line ${lineNumber} does not belong`);

    if (!stored) {
      stored = headerOf(record, name);
    } else if (isRecord(record.object) && isRecord(record.object.metadata)) {
      const entry = record as unknown as Entry;
      share(entry.object, entry.origin);
      entries.push(entry);
      hashes.push(hashOf(line));
    } else if ('digest' in record) {
      seal = record;
    } else {
      throw damaged(`was edited: line ${lineNumber} holds no object`);
    }
  }

  if (!stored) throw damaged('is truncated: it is empty');
  if (!seal) throw damaged('is truncated: its last line is missing');
  if (seal.objects !== entries.length)
    throw damaged(`was edited: it holds ${entries.length} objects, but was saved with ${seal.objects}`);
  const digest = digestOf(stored.header, hashes);
  if (seal.digest !== digest) throw damaged('was edited: its content does not match its digest');
  return { header: upToDate(stored.header, stored.format), entries, digest, ...(stored.format < FORMAT && { stored }) };
}

/** `file` may be a pipe or "-". Pass `opened` if it is already open, since a pipe can be read only once. */
export async function loadSnapshot(file: string, opened?: ByteStream): Promise<Snapshot> {
  const name = file === '-' ? 'on standard input' : file;
  try {
    return await parseSnapshot(opened ?? (await openBytes(file)), name);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw isGzipError(error)
      ? new DamagedSnapshot(name, `is truncated or damaged: gzip reports "${causeOf(error)}"`)
      : new UsageError(`Cannot read the snapshot ${name}: ${causeOf(error)}.`);
  }
}
