import { rmSync } from 'node:fs';
import { mkdir, open, rename, unlink } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { causeOf, UsageError } from './errors.ts';

const BATCH_LENGTH = 1 << 18;

function* batched(chunks: Iterable<string>): Generator<string> {
  let batch = '';
  for (const chunk of chunks) {
    batch += chunk;
    if (batch.length < BATCH_LENGTH) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}

export interface FileContent {
  file: string;
  chunks: Iterable<string>;
}

const draftOf = (file: string): string => `${file}.${process.pid}.tmp`;

async function attempt(verb: string, file: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    throw error instanceof Error && 'syscall' in error
      ? new UsageError(`Cannot ${verb} ${file}: ${causeOf(error)}.`)
      : error;
  }
}

const remove = (file: string): Promise<void> =>
  unlink(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });

async function writeDraft({ file, chunks }: FileContent): Promise<void> {
  // Opened first, or a text that fails at once would leave a draft that is made after the clean-up.
  const output = (await open(draftOf(file), 'w')).createWriteStream();
  await (file.endsWith('.gz') ? pipeline(batched(chunks), createGzip(), output) : pipeline(batched(chunks), output));
}

/**
 * Streams texts into files that belong together, and removes the `outdated` ones. Whatever fails, no file is cut short
 * and no old one stands beside a new one. A name that ends in .gz is gzipped.
 */
export async function writeTogether(contents: FileContent[], outdated: string[] = []): Promise<void> {
  const files = contents.map(({ file }) => file);
  const discard = (): void => files.forEach((file) => rmSync(draftOf(file), { force: true }));
  for (const file of files)
    await attempt('write', file, async () => void (await mkdir(dirname(file), { recursive: true })));
  process.on('exit', discard);
  try {
    for (const content of contents) await attempt('write', content.file, () => writeDraft(content));
    for (const file of [...outdated, ...files.slice(1)]) await attempt('replace', file, () => remove(file));
    for (const file of files) await attempt('write', file, () => rename(draftOf(file), file));
  } finally {
    process.off('exit', discard);
    discard();
  }
}

export const writeAtomically = (file: string, chunks: Iterable<string>): Promise<void> =>
  writeTogether([{ file, chunks }]);
