// Charts from a repository that has an index.yaml.
import { join } from 'node:path';
import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import { compareText, isRecord } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';
import { RequestError } from '../../cluster/request-error.ts';
import { onwardUrl } from '../../registry/endpoint.ts';
import { digestOf } from '../../registry/repository.ts';
import { listAt, SourceFiles, textAt } from '../source-files.ts';
import { accessIn, type Client } from './client.ts';
import type { Download } from './fetcher.ts';
import { helmAccess } from './helm-logins.ts';
import { pull } from './pull.ts';
import { isExactVersion, pickVersion } from './versions.ts';

async function getFrom(repository: URL, file: URL, client: Client): Promise<Buffer> {
  const own = file.origin === repository.origin ? accessIn(repository) : {};
  try {
    return await client.get(file, { ...own, ...helmAccess(repository, file) });
  } catch (error) {
    if (!(error instanceof RequestError && [401, 403].includes(error.status ?? 0))) throw error;
    throw new RequestError(`${error.message}. Store a login with "helm repo add"`);
  }
}

/** Helm keeps the repository's query, which may hold a token. */
function fileOf(repository: URL, address: string): URL {
  const base = new URL(repository);
  base.pathname = base.pathname.replace(/\/*$/, '/');
  const url = onwardUrl(address, base, repository);
  return URL.canParse(address) ? url : Object.assign(url, { search: repository.search || url.search });
}

async function entriesOf(repository: URL, client: Client): Promise<unknown> {
  const text = (await getFrom(repository, fileOf(repository, 'index.yaml'), client)).toString();
  try {
    // An index is far larger than any manifest, and the version 1.10 in it is no number.
    const entries = valueAt(load(text, { schema: FAILSAFE_SCHEMA, json: true }), 'entries');
    if (isRecord(entries)) return entries;
  } catch {
    // The parser's message would quote the page.
  }
  throw new RequestError('its index.yaml is no index of charts');
}

async function unpacked(archive: Buffer, client: Client): Promise<Download> {
  const folder = await client.unpacked(archive, 'chart');
  const version = textAt(new SourceFiles().value(join(folder, 'Chart.yaml')), 'version');
  return { folder, version, digest: digestOf(archive) };
}

export async function pullFromIndex(
  address: string,
  name: string,
  wanted: string | undefined,
  client: Client,
): Promise<Download> {
  const { cache } = client;
  const repository = client.urlOf(address);
  const nameAt = (version?: string): string => `${address.replace(/\/+$/, '')} ${name} ${version}`;
  const kept = isExactVersion(wanted) && cache.named(nameAt(wanted));
  if (kept) return unpacked(kept, client);

  const entries = listAt(await client.once(`index ${repository.href}`, () => entriesOf(repository, client)), name);
  // Of versions that differ only in their build, Flux takes the newest.
  const newestFirst = entries.toSorted((a, b) => compareText(textAt(b, 'created'), textAt(a, 'created')));
  const version = pickVersion(
    newestFirst.flatMap((entry) => textAt(entry, 'version') ?? []),
    wanted,
  );
  const entry = entries.find((each) => version && textAt(each, 'version') === version);
  const [file] = listAt(entry, 'urls');
  if (typeof file !== 'string')
    throw new RequestError(
      entries.length > 0 ? `it has no version that fits ${wanted ?? '*'}` : 'it has no such chart',
    );
  const [, url, tag] = /^(oci:\/\/.+?)(?::([\w.+-]+))?$/.exec(file) ?? [];
  if (url) return pull({ url, tag: tag ?? version }, 'chart', client);

  const listed = /[\da-f]{64}$/.exec(textAt(entry, 'digest') ?? '')?.[0];
  const archive = await client.once(`archive ${nameAt(version)}`, async () => {
    const known = cache.named(nameAt(version));
    if (known && digestOf(known) === `sha256:${listed}`) return known;
    const fresh = await getFrom(repository, fileOf(repository, file), client);
    if (listed && digestOf(fresh) !== `sha256:${listed}`)
      throw new RequestError('the archive does not have the digest that the index gives it');
    await client.unpacked(fresh, 'chart');
    cache.keepNamed(nameAt(version), fresh);
    return fresh;
  });
  // The index may spell 1.0.0 as v1.0.0.
  if (isExactVersion(wanted) && wanted !== version) cache.keepNamed(nameAt(wanted), archive);
  return unpacked(archive, client);
}
