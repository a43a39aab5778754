// Unpacks fetched archives.
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { messageOf } from '../../../support/errors.ts';
import { inMebibytes } from '../../../support/limits.ts';
import { RenderFailure } from '../render.ts';
import type { TreeFile } from '../write-tree.ts';
import { FETCH_LIMITS } from './limits.ts';

/** The regular files of a .tgz. Neither Helm nor Flux follows a link in one. */
export async function filesInArchive(archive: Buffer): Promise<TreeFile[]> {
  const files: TreeFile[] = [];
  try {
    const entries = extract();
    entries.end(await promisify(gunzip)(archive, { maxOutputLength: FETCH_LIMITS.unpackedBytes }));
    for await (const entry of entries) {
      const chunks: Buffer[] = [];
      for await (const chunk of entry) chunks.push(chunk as Buffer);
      const { name, type } = entry.header;
      if (type === 'file') files.push({ path: name, content: Buffer.concat(chunks) });
      if (files.length > FETCH_LIMITS.files) throw new Error(`it holds more than ${FETCH_LIMITS.files} files`);
    }
  } catch (error) {
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    const reason = isTooLarge ? `it holds more than ${inMebibytes(FETCH_LIMITS.unpackedBytes)}` : messageOf(error);
    throw new RenderFailure(`its archive cannot be unpacked: ${reason}`);
  }
  return files;
}

/** As Helm reads a packed chart: from below its one folder, and with no file ignored. */
export async function filesOfChart(archive: Buffer): Promise<TreeFile[]> {
  const files = (await filesInArchive(archive))
    .map((file) => ({ ...file, path: file.path.replaceAll('\\', '/').replace(/^(\.\/)?[^/]*\/?/, '') }))
    .filter(({ path }) => path !== '' && path !== '.helmignore');
  if (files.some(({ path }) => path === 'Chart.yaml')) return files;
  throw new RenderFailure('its archive holds no chart');
}
