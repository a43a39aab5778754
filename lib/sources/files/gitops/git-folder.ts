// What a checkout's .git folder says of its remotes and branches. It needs no Git, which an image for CI often lacks.
import { dirname, join, resolve } from 'node:path';
import { hasFields } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';
import type { Manifest } from '../manifest.ts';
import { isFolder } from '../paths.ts';
import type { SourceFiles } from '../source-files.ts';

export interface GitFolder {
  remotes: { name: string; url: string }[];
  /** The revisions that the working tree stands for. */
  branches: string[];
}

/** What two spellings of one repository's URL have in common. */
export const plainUrl = (url: string): string =>
  url
    .trim()
    .toLowerCase()
    .replace(/^(ssh:\/\/[^/]+):\d+(?=\/)|^(https?:\/\/[^/]+):(?:80|443)(?=\/)/, '$1$2')
    .replace(/^([^/:]+):(?!\/\/)\/?/, '$1/')
    .replace(/^([\w+]+:\/\/)?([^/]*@)?/, '')
    .replace(/\/*(\.git)?\/*$/, '');

/** `root` need not be a checkout. */
export function readGitFolder(root: string, files: SourceFiles): GitFolder {
  // In a worktree or a submodule, .git is a file that names the folder.
  const link = join(root, '.git');
  const own = isFolder(link) ? link : resolve(dirname(link), /^gitdir: (.+)/.exec(files.text(link))?.[1] ?? link);
  const common = resolve(own, files.text(join(own, 'commondir')).trim());
  const remotes = files
    .text(join(common, 'config'))
    .split(/^\s*(?=\[)/m)
    .flatMap((section) => {
      const name = /^\[remote "(.+)"\]/.exec(section)?.[1];
      return name ? [...section.matchAll(/^\s*url\s*=\s*"?([^"\n]+)/gm)].map(([, url = '']) => ({ name, url })) : [];
    });
  const heads = [join(own, 'HEAD'), ...remotes.map(({ name }) => join(common, 'refs/remotes', name, 'HEAD'))];
  const named = heads.flatMap((file) => /^ref: refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(files.text(file))?.[1] ?? []);
  return { remotes, branches: ['HEAD', 'main', 'master', ...named] };
}

/** The paths of the submodules, from the root. */
export const submodulesOf = (root: string, files: SourceFiles): string[] =>
  [...files.text(join(root, '.gitmodules')).matchAll(/^\s*path\s*=\s*(.+)/gm)].map(([, path = '']) => path.trim());

function repoUrlsIn(value: unknown): unknown[] {
  if (!hasFields(value)) return [];
  return [value.chart ? undefined : value.repoURL, ...Object.values(value).flatMap(repoUrlsIn)];
}

/** The plain URLs of the Git repositories that Flux's sources and Argo CD's applications and sets name. */
export const gitUrlsIn = (manifests: Manifest[]): string[] =>
  manifests
    .flatMap(({ originals = [] }) => originals)
    .flatMap(({ object: { kind, spec } }) => {
      if (kind === 'GitRepository') return valueAt(spec, 'url');
      return kind.startsWith('Application') ? repoUrlsIn(spec) : [];
    })
    .flatMap((url) => (typeof url === 'string' && !/^oci:|\{\{/.test(url) ? plainUrl(url) : []));
