// The files of one revision of a Git repository.
import { posix } from 'node:path';
import { sumOf } from '../../../support/collections.ts';
import { inMebibytes } from '../../../support/limits.ts';
import { RequestError } from '../../cluster/request-error.ts';
import { commitOf, entriesOf, filesOf, git } from '../git.ts';
import { asRenderFailure } from '../render.ts';
import { type TreeFile, writeTree } from '../write-tree.ts';
import type { Client } from './client.ts';
import type { Download } from './fetcher.ts';
import { askRemote, newBareRepository, remoteOf } from './git-remote.ts';
import { FETCH_LIMITS } from './limits.ts';
import { highestTag, highestVersion, isVersionRange } from './versions.ts';

/** Flux's form, in which the first field that is set decides. */
export interface GitReference {
  commit?: string;
  /** Such as refs/pull/1/head. */
  name?: string;
  semver?: string;
  tag?: string;
  branch?: string;
}

export interface RemoteRepository {
  url: string;
  /** A text is a commit, a tag, a branch or a range of tags, as in Argo CD. Without any, it is the server's HEAD. */
  ref?: GitReference | string;
  submodules?: boolean;
}

const isCommit = (text: string): boolean => /^([\da-f]{40}|[\da-f]{64})$/i.test(text);

/** Each ref of the server, with the commit that it leads to. */
async function refsOf(url: string, client: Client): Promise<Map<string, string>> {
  const listing = await askRemote(
    (remote) => ['ls-remote', '--', remote],
    url,
    await newBareRepository(client),
    client,
  );
  // The line of an annotated tag is followed by one with its commit.
  return new Map([...listing.matchAll(/^(\w+)\t(\S+?)(?:\^\{\})?$/gm)].map(([, id = '', name = '']) => [name, id]));
}

function nameIn(refs: Map<string, string>, ref: GitReference | string): string | undefined {
  const inRange = (range: string): string => {
    const tags = [...refs.keys()].flatMap((name) => /^refs\/tags\/(.*)/.exec(name)?.[1] ?? []);
    return `refs/tags/${(typeof ref === 'string' ? highestVersion : highestTag)(tags, range) ?? ''}`;
  };
  const candidates =
    typeof ref === 'string'
      ? [ref, `refs/tags/${ref}`, `refs/heads/${ref}`, isVersionRange(ref) && inRange(ref)]
      : [
          ref.name ||
            (ref.semver && inRange(ref.semver)) ||
            (ref.tag && `refs/tags/${ref.tag}`) ||
            (ref.branch && `refs/heads/${ref.branch}`) ||
            'HEAD',
        ];
  return candidates.find((name): name is string => !!name && refs.has(name));
}

/** A repository with all branches and tags, for a commit that cannot be asked for by itself. */
const wholeHistory = (url: string, client: Client): Promise<string> =>
  client.once(`history ${url}`, async () => {
    const bare = await newBareRepository(client);
    const refs = ['refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*'];
    await askRemote((remote) => ['fetch', '--quiet', '--', remote, ...refs], url, bare, client);
    return bare;
  });

async function resolve(
  url: string,
  ref: GitReference | string,
  client: Client,
): Promise<{ commit: string; version?: string }> {
  const pinned = typeof ref === 'string' ? ref : ref.commit || undefined;
  if (pinned && isCommit(pinned)) return { commit: pinned.toLowerCase() };
  const refs = await client.once(`refs ${url}`, () => refsOf(url, client));
  const name = nameIn(refs, pinned ?? ref);
  if (name) return { commit: refs.get(name) as string, version: name.replace(/^refs\/(heads|tags)\//, '') };
  const isAbbreviated = pinned && /^[\da-f]{7,}$/i.test(pinned);
  const commit = isAbbreviated && (await commitOf(await wholeHistory(url, client), pinned, client.runner));
  if (commit) return { commit };
  throw new RequestError('it has no such revision');
}

/** A pack with one commit and its files. */
async function fetchPack(url: string, commit: string, client: Client): Promise<Buffer> {
  let bare = await newBareRepository(client, commit);
  try {
    await askRemote((remote) => ['fetch', '--quiet', '--depth=1', '--', remote, commit], url, bare, client);
  } catch (error) {
    // Old servers give only what a ref names, or nothing less than the whole history.
    if (!/unadvertised object|not support shallow/.test(asRenderFailure(error).details ?? '')) throw error;
    bare = await wholeHistory(url, client);
  }
  if (!(await commitOf(bare, commit, client.runner))) throw new RequestError('it has no such revision');
  const objects = await git(['rev-list', '--objects', '--no-walk', commit], bare, client.runner);
  return client.runner.runForBytes([['git', '--git-dir=.', 'pack-objects', '--quiet', '--stdout']], {
    cwd: bare,
    input: objects,
  });
}

/** Git computes the id of each object as it takes in a pack, so no other content can pass for the commit. */
async function repositoryWith(url: string, commit: string, client: Client): Promise<string> {
  const { cache, runner } = client;
  const name = `${url} ${commit}`;
  const kept = cache.named(name);
  const pack = kept ?? (await fetchPack(url, commit, client));
  const bare = await newBareRepository(client, commit);
  await runner.run([['git', '--git-dir=.', 'index-pack', '--stdin']], { cwd: bare, input: pack });
  if (!kept) cache.keepNamed(name, pack);
  return bare;
}

/** By path, the URL of each submodule. A relative one starts from the repository's own. */
async function submodulesOf(url: string, bare: string, commit: string, client: Client): Promise<Map<string, string>> {
  const listing = await git(['config', '--null', '--list', `--blob=${commit}:.gitmodules`], bare, client.runner);
  const settings = new Map(listing.split('\0').map((line) => line.split('\n') as [string, string]));
  const absolute = (address: string): string => {
    if (!/^\.\.?\//.test(address)) return address;
    const [, server = '', path = ''] = /^(\w+:\/\/[^/]*|[^:]*:)(.*)/.exec(url) ?? [];
    return server + posix.join(path, address);
  };
  return new Map(
    [...settings]
      .filter(([key]) => key.endsWith('.path'))
      .map(([key, path]) => [path, absolute(settings.get(key.replace(/path$/, 'url')) ?? '')]),
  );
}

function withinLimits(files: TreeFile[]): TreeFile[] {
  const { files: most, unpackedBytes } = FETCH_LIMITS;
  if (files.length <= most && sumOf(files, ({ content }) => content.length) <= unpackedBytes) return files;
  throw new RequestError(`it holds more than ${most} files or ${inMebibytes(unpackedBytes)}`);
}

/** `levels` is how deep to go into submodules. */
async function filesAt(url: string, commit: string, levels: number | undefined, client: Client): Promise<TreeFile[]> {
  client.guard.check(remoteOf(url).url);
  const bare = await client.once(`commit ${url} ${commit}`, () => repositoryWith(url, commit, client));
  const entries = await entriesOf(bare, commit, client.runner);
  let files = withinLimits(await filesOf(bare, entries, client.runner));
  const links = entries.filter(({ type }) => type === 'commit');
  if (levels === undefined || links.length === 0) return files;
  if (levels === 0) throw new RequestError(`its submodules are nested more than ${FETCH_LIMITS.depth} deep`);
  const addresses = await submodulesOf(url, bare, commit, client);
  for (const { path, id } of links) {
    const inner = await filesAt(client.mirrorOf(addresses.get(path) ?? ''), id, levels - 1, client);
    files = withinLimits(files.concat(inner.map((file) => ({ ...file, path: `${path}/${file.path}` }))));
  }
  return files;
}

export async function clone({ url, ref, submodules }: RemoteRepository, client: Client): Promise<Download> {
  const { commit, version } = await resolve(url, ref || 'HEAD', client);
  const folder = await client.once(`tree ${url} ${commit} ${!!submodules}`, async () => {
    const files = await filesAt(url, commit, submodules ? FETCH_LIMITS.depth : undefined, client);
    const tree = client.runner.newFolder();
    writeTree(files, tree);
    return tree;
  });
  return { folder, version, digest: commit };
}
