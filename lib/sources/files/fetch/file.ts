// A file at a URL, as a kustomization may name one. Nothing says that it stays what it is, so it is not cached.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../registry/repository.ts';
import type { Context } from '../context.ts';
import type { Client } from './client.ts';
import { type Download, fetchOnce } from './fetcher.ts';

const NAME = 'file';

async function download(url: string, client: Client): Promise<Download> {
  const content = await client.get(client.urlOf(url));
  const folder = client.runner.newFolder();
  writeFileSync(join(folder, NAME), content);
  return { folder, digest: digestOf(content) };
}

/** Returns its path. */
export async function fetchFile(url: string, context: Context): Promise<string> {
  const { folder } = await fetchOnce(
    { what: 'the content', url, key: NAME, otherwise: 'vendor it', download },
    context,
  );
  return join(folder, NAME);
}
