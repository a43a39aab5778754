// What --fetch keeps between runs. Each file gets its name by one rename, and nothing is used before its digest is
// checked, so runs can share the folder and a killed one leaves no harm.
import { hash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { causeOf } from '../../../support/errors.ts';
import { parseObject } from '../../cluster/request-error.ts';
import { digestOf } from '../../registry/repository.ts';

export const cacheFolder = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kube-certify');

export class FetchCache {
  private isWritable = true;

  constructor(
    private readonly folder: string,
    private readonly onNotice?: (text: string) => void,
  ) {}

  /** The bytes with this digest. */
  blob(digest: string): Buffer | undefined {
    const bytes = this.read('blobs', digest.replace(/\W/g, '-'));
    return bytes && digestOf(bytes, digest.split(':')[0]) === digest ? bytes : undefined;
  }

  keepBlob(bytes: Buffer, digest = digestOf(bytes)): string {
    this.write('blobs', digest.replace(/\W/g, '-'), bytes);
    return digest;
  }

  /** The bytes that were kept under a name that never changes its meaning. */
  named(name: string): Buffer | undefined {
    const key = hash('sha256', name);
    const { of, digest } = parseObject(this.read('names', key)?.toString() ?? '') ?? {};
    return of === key && typeof digest === 'string' && digest.startsWith('sha256:') ? this.blob(digest) : undefined;
  }

  keepNamed(name: string, bytes: Buffer): void {
    const key = hash('sha256', name);
    this.write('names', key, JSON.stringify({ of: key, digest: this.keepBlob(bytes) }));
  }

  private read(part: string, name: string): Buffer | undefined {
    try {
      return readFileSync(join(this.folder, part, name));
    } catch {
      return undefined;
    }
  }

  private write(part: string, name: string, content: Buffer | string): void {
    if (!this.isWritable) return;
    const draft = join(this.folder, part, `draft-${randomUUID()}`);
    try {
      // What took a login to fetch is for this user alone.
      mkdirSync(join(this.folder, part), { recursive: true, mode: 0o700 });
      writeFileSync(draft, content);
      renameSync(draft, join(this.folder, part, name));
    } catch (error) {
      this.isWritable = false;
      this.onNotice?.(`Nothing is cached, since ${this.folder} cannot be written: ${causeOf(error)}.`);
    }
  }
}
