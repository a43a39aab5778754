// Which folder a repository's URL means, and what that repository holds at a revision.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { redactUrl } from '../../../snapshot/credentials.ts';
import { getOrCreate, lazy, unique } from '../../../support/collections.ts';
import { UsageError } from '../../../support/errors.ts';
import type { Context } from '../context.ts';
import { fetchRepository } from '../fetch/repository.ts';
import { commitOf, exportCommit } from '../git.ts';
import { oncePerRun } from '../once-per-run.ts';
import { isBelow, isFolder, realPath, reportedPath, repositoryRoot } from '../paths.ts';
import { asRenderFailure, RenderFailure } from '../render.ts';
import { Copies } from './copies.ts';
import { type GitFolder, plainUrl, readGitFolder, submodulesOf } from './git-folder.ts';
import { commitAt, isBranchOf, nameOfRevision, type GitRevision } from './revisions.ts';
import type { SourceTree } from './source-tree.ts';

export interface GitSource {
  /** Absent for the flux-system source that the input does not define. */
  url?: string;
  revision?: GitRevision;
  /** The controller also gets the submodules. */
  submodules?: boolean;
  /** What will be asked of it. */
  path?: string;
}

interface Checkout extends GitFolder {
  root: string;
  isGit: boolean;
  head: () => Promise<string | undefined>;
}

export const OWN_SOURCE = 'flux-system';

const folderName = (path: string): string => (reportedPath(path) === '.' ? 'the working folder' : reportedPath(path));

const ancestorsOf = (path: string): string[] => (dirname(path) === path ? [] : [path, ...ancestorsOf(dirname(path))]);

export class Checkouts {
  /** The Git URLs that the input names, in their plain form. */
  readonly named = new Set<string>();
  private readonly byRoot = new Map<string, Checkout>();
  private readonly homes = new Map<string, Checkout>();
  private readonly revisions = new Map<string, Promise<SourceTree>>();

  readonly copies: Copies;

  constructor(private readonly context: Context) {
    this.copies = new Copies(context.runner);
  }

  private at(root: string): Checkout {
    const { files, runner } = this.context;
    return getOrCreate(this.byRoot, root, () => {
      const isGit = existsSync(join(root, '.git'));
      const head = lazy(async () => (isGit ? commitOf(root, 'HEAD', runner) : undefined));
      return { root, isGit, head, ...readGitFolder(root, files) };
    });
  }

  private homeOf(input: string): Checkout {
    return getOrCreate(this.homes, input, () => this.at(repositoryRoot(input) ?? input));
  }

  /** The folder that `sources` in the config gives for a URL, or for a source that has none. */
  configured(url: string): string | undefined {
    const path = this.context.config.sources.find((each) => each.path && plainUrl(each.url) === plainUrl(url))?.path;
    if (path && !isFolder(path)) throw new UsageError(`sources in the config names ${path}, which is no folder.`);
    return path && realPath(path);
  }

  private ownAmong(input: string, { url, path = '.' }: GitSource, { account, folders }: Context): Checkout | undefined {
    const home = this.homeOf(input);
    if (url === undefined) return home;
    const plain = plainUrl(url);
    const known = [home, ...folders.map((folder) => this.homeOf(folder))].find(({ remotes }) =>
      remotes.some((remote) => plainUrl(remote.url) === plain),
    );
    if (known || home.remotes.length > 0 || this.named.size !== 1 || !this.named.has(plain)) return known;
    // What it plainly is not may still be fetched.
    if (this.context.fetch && !existsSync(join(home.root, path))) return undefined;
    account.notes.push(`The input is taken to be ${redactUrl(url)}, the one repository that it names.`);
    return home;
  }

  /** The paths may start at another folder than the one that was taken for the root. */
  private remedyFor(path: string, home: Checkout, input: string, url: string): RenderFailure | undefined {
    const candidates = ancestorsOf(input).filter((folder) => !home.isGit || isBelow(folder, home.root));
    const root = candidates.find((folder) => folder !== home.root && existsSync(join(folder, path)));
    if (!root) return undefined;
    const problem = `the path ${path} does not exist in ${folderName(home.root)}, but in ${folderName(root)}`;
    const entry = `{url: ${redactUrl(url)}, path: ${reportedPath(root)}}`;
    return home.isGit
      ? new RenderFailure(`${problem}. Correct it, or add ${entry} to sources in the config`, { cause: 'no-source' })
      : new RenderFailure(`${problem}. Pass --from ${reportedPath(root)}`, { cause: 'outside-input' });
  }

  private async exported(
    { root, isGit, remotes }: Checkout,
    { url = '', revision = '' }: GitSource,
  ): Promise<SourceTree> {
    const { runner } = this.context;
    const name = nameOfRevision(revision);
    const own = remotes.filter((remote) => plainUrl(remote.url) === plainUrl(url));
    const names = unique([...own, ...remotes].map((remote) => remote.name));
    const commit = isGit ? await commitAt(revision, root, names, runner) : undefined;
    if (!commit) {
      const problem = isGit ? `lacks the revision ${name}` : `is no Git checkout, and so lacks the revision ${name}`;
      const remedy = isGit ? 'run "git fetch --all --tags" in a full clone' : 'use a clone';
      throw new RenderFailure(`${folderName(root)} ${problem}. Pass --fetch, or ${remedy}`, { cause: 'not-fetched' });
    }
    const { folder } = await exportCommit(root, commit, runner);
    this.copies.add(folder, { path: root, revision: name });
    return { root: folder, name: `${folderName(root)} at ${name}`, revision: () => Promise.resolve(commit) };
  }

  /** From a checkout in the input, or a folder that the config names. */
  async local(source: GitSource, input: string, context: Context): Promise<SourceTree | undefined> {
    const { url = OWN_SOURCE, revision = '' } = source;
    const configured = this.configured(url);
    const checkout = configured ? this.at(configured) : this.ownAmong(input, source, context);
    if (!checkout) return undefined;
    const { root, isGit, branches, head } = checkout;
    const mergedInto = context.change?.root === root ? context.change.branches : [];
    if (isBranchOf(revision, [...branches, ...mergedInto])) {
      const tree = { root, name: folderName(root), revision: head };
      if (configured) return tree;
      const remedyFor: SourceTree['remedyFor'] = (path) => this.remedyFor(path, checkout, input, url);
      return { ...tree, remedyFor, bounds: isGit ? undefined : context.folders };
    }
    try {
      const key = JSON.stringify([root, revision]);
      const tree = await getOrCreate(this.revisions, key, () => this.exported(checkout, source));
      context.account.notes.push(`The revision ${nameOfRevision(revision)} is the commit ${await tree.revision?.()}.`);
      return tree;
    } catch (error) {
      if (context.fetch && asRenderFailure(error).cause === 'not-fetched') return undefined;
      throw error;
    }
  }

  private withSubmodules(tree: SourceTree, areWanted = false): SourceTree {
    const paths = submodulesOf(tree.root, this.context.files).map((path) => join(tree.root, path));
    if (!areWanted) return { ...tree, ignores: (file) => paths.some((path) => isBelow(file, path)) };
    const lacking = paths
      .filter((path) => !isFolder(path) || readdirSync(path).length === 0)
      .map((path) => {
        const problem = `the submodule ${reportedPath(path)} of ${tree.name} is not checked out`;
        const remedy = 'Check that revision out, and run "git submodule update --init --recursive"';
        return { path, failure: new RenderFailure(`${problem}. ${remedy}`, { cause: 'no-source' }) };
      });
    return { ...tree, lacking };
  }

  /** `input` is the folder that the application was found in. `context` is that of its unit. */
  async treeOf(source: GitSource, input: string, context: Context): Promise<SourceTree> {
    const { url = OWN_SOURCE, revision = '', submodules } = source;
    const local = await this.local(source, input, context);
    if (local) return this.withSubmodules(local, submodules);
    const name = `${redactUrl(url)} at ${nameOfRevision(revision)}`;
    if (typeof revision !== 'string' && revision.tagPrefix && context.fetch)
      throw new RenderFailure(`${name} cannot be fetched by a tagPrefix. Name a clone under sources in the config`, {
        cause: 'no-source',
      });
    const { folder, digest } = await fetchRepository({ url, ref: revision || undefined, submodules }, context);
    return { root: folder, name, revision: () => Promise.resolve(digest) };
  }
}

export const checkoutsOf = (context: Context): Checkouts =>
  oncePerRun(context, ['checkouts'], () => new Checkouts(context));
