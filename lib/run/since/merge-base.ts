// Finds the commit that a change starts from, or says what to run.
import { commitOf, git } from '../../sources/files/git.ts';
import { asRenderFailure, type Runner } from '../../sources/files/render.ts';
import { UsageError } from '../../support/errors.ts';
import { quoted } from '../../support/text.ts';

const IN_CI = 'In CI, check out with "fetch-depth: 0" (GitHub) or "GIT_DEPTH: 0" (GitLab).';

async function whyNot(root: string, ref: string, runner: Runner): Promise<string> {
  const isShallow = (await git(['rev-parse', '--is-shallow-repository'], root, runner)).trim() === 'true';
  if (!(await commitOf(root, 'HEAD', runner))) return 'this repository has no commit yet. Run without --since.';
  if (!(await commitOf(root, ref, runner))) {
    const [, remote, branch] = /^([\w.-]+)\/([\w./-]+)$/.exec(ref) ?? [];
    const remotes = (await git(['remote'], root, runner)).split('\n');
    const fetch = `git fetch${isShallow ? ' --unshallow' : ''}`;
    const remedy =
      remote && remotes.includes(remote)
        ? `Check its name, or run "${fetch} ${remote} ${branch}:refs/remotes/${ref}".`
        : `"git branch -a" lists the branches, and "${fetch}" gets more.`;
    return `this repository has no such branch, tag or commit. ${remedy} ${IN_CI}`;
  }
  return isShallow
    ? `this clone is shallow, and lacks the commit where HEAD left it. Run "git fetch --unshallow". ${IN_CI}`
    : 'it shares no history with HEAD. Name the branch that this one will be merged into.';
}

export async function mergeBase(root: string, ref: string, runner: Runner): Promise<string> {
  try {
    return (await git(['merge-base', '--end-of-options', ref, 'HEAD'], root, runner)).trim();
  } catch (error) {
    if (asRenderFailure(error).details === undefined)
      throw new UsageError('--since needs git, which could not be started. Install it, or use --against.');
    throw new UsageError(`Cannot compare with ${quoted(ref)}: ${await whyNot(root, ref, runner)}`);
  }
}

/** The branch that a ref names, without its remote. For a commit, those that stand at it. */
export async function branchesAt(root: string, ref: string, runner: Runner): Promise<string[]> {
  const ask = async (...args: string[]): Promise<string> => (await git(args, root, runner)).trim();
  const names =
    (await ask('rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', ref)) ||
    (await ask('for-each-ref', '--format=%(refname)', `--points-at=${ref}`));
  return [...names.matchAll(/^refs\/(?:heads|remotes\/[^/]+)\/(.+)/gm)].map(([, name = '']) => name);
}
