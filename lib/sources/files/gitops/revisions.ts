// From the revision that a source asks for to a commit of a checkout.
import type { GitReference } from '../fetch/clone.ts';
import { highestVersion, isVersionRange } from '../fetch/versions.ts';
import { commitOf, git } from '../git.ts';
import type { Runner } from '../render.ts';

/** A text is Argo CD's targetRevision. With `tagPrefix`, `semver` is a range of what follows that in a tag. */
export type GitRevision = string | (GitReference & { tagPrefix?: string });

export function nameOfRevision(revision: GitRevision): string {
  if (typeof revision === 'string') return revision || 'HEAD';
  const { commit, name, semver, tag, branch, tagPrefix = '' } = revision;
  return tagPrefix + (commit || name || semver || tag || branch || 'HEAD');
}

/** What it may be: a commit, a branch, the whole name of a ref, or a range of tags. */
function meaningsOf(revision: GitRevision): { commit?: string; branch?: string; ref?: string; range?: string } {
  const text = nameOfRevision(revision);
  if (text.startsWith('refs/')) return { branch: /^refs\/heads\/(.+)/.exec(text)?.[1], ref: text };
  const commit = /^[\da-f]{7,64}$/i.test(text) ? text : undefined;
  if (typeof revision === 'string')
    return { commit, branch: text, ref: `refs/tags/${text}`, range: isVersionRange(text) ? text : undefined };
  if (revision.commit) return { commit };
  if (revision.semver) return { range: revision.semver };
  return revision.tag ? { ref: `refs/tags/${text}` } : { branch: text };
}

export const isBranchOf = (revision: GitRevision, branches: string[]): boolean =>
  branches.includes(meaningsOf(revision).branch ?? '');

/** A remote's branch comes before a local one, since the controller sees only what was pushed. */
export async function commitAt(
  revision: GitRevision,
  root: string,
  remotes: string[],
  runner: Runner,
): Promise<string | undefined> {
  const { commit, branch, ref, range } = meaningsOf(revision);
  const refs = (await git(['for-each-ref', '--format=%(refname)'], root, runner)).split('\n');
  const prefix = `refs/tags/${(typeof revision !== 'string' && revision.tagPrefix) || ''}`;
  const versions = refs.flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
  const highest = range && highestVersion(versions, range);
  const branches = branch ? [...remotes.map((name) => `refs/remotes/${name}/${branch}`), `refs/heads/${branch}`] : [];
  const found = [...branches, ref, highest && prefix + highest].find((name) => name && refs.includes(name)) ?? commit;
  return found && commitOf(root, found, runner);
}
