// The folders and files that an ApplicationSet's git generator finds, each as its parameters.
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isRecord } from '../../../../support/collections.ts';
import { causeOf } from '../../../../support/errors.ts';
import { compilePattern } from '../../../../support/patterns.ts';
import { escapeRegExp } from '../../../../support/text.ts';
import { valuesIn } from '../../sets/generated.ts';
import { pathIn, requireKnown } from '../../gitops/source-tree.ts';
import type { Installation } from '../../gitops/installation.ts';
import type { Parameters } from '../../sets/go-templates.ts';
import { isBelow, realPath, reportedPath, statsOf } from '../../paths.ts';
import { RenderFailure } from '../../render.ts';
import type { GeneratorSpec } from './application-set-fields.ts';
import { flattened, normalized } from './generators-parameters.ts';

type Git = NonNullable<GeneratorSpec['git']>;
type PathPatterns = Git['files'];

const WILDCARD = /[*?[\\]/;

/** `any` is what a wildcard stands for. */
function pathMatcherOf(pattern: string, any: string, negations: string): (path: string) => boolean {
  const source = pattern.replace(/\\(.)|\[([^\]]+)\]|[^]/gu, (sign, escaped?: string, set?: string) => {
    if (set) return `[${negations.includes(set.charAt(0)) ? `^${set.slice(1)}` : set}]`;
    return sign === '*' ? `${any}*` : sign === '?' ? any : escapeRegExp(escaped ?? sign);
  });
  try {
    const expression = compilePattern(`^${source}$`);
    return (path) => expression.test(path);
  } catch {
    throw new RenderFailure(`${pattern} is no valid pattern of a git generator. Correct it`);
  }
}

/** As Go's path.Match. */
const folderMatcher = (pattern: string): ((path: string) => boolean) => pathMatcherOf(pattern, '[^/]', '^');

/** As `git ls-files`, where a star crosses slashes and a folder stands for all within it. */
function fileMatcher(given: string): (path: string) => boolean {
  if (/^[:/]|^\.\.(\/|$)/.test(posix.normalize(given)))
    throw new RenderFailure(`the pattern ${given} of a git generator is no path in the repository. Correct it`);
  const pattern = posix.normalize(given).replace(/\/$/, '');
  const matches = pathMatcherOf(pattern, '.', '^!');
  return (path) => pattern === '.' || path.startsWith(`${pattern}/`) || matches(path);
}

/** From the root, every file at or below a path. A link counts as a file, as it does to Git. */
function filesAt(root: string, path: string): string[] {
  const stats = statsOf(join(root, path));
  if (!stats?.isDirectory()) return stats ? [path] : [];
  try {
    return readdirSync(join(root, path), { withFileTypes: true }).flatMap((child) => {
      const below = posix.join(path, child.name);
      return child.name === '.git' ? [] : child.isDirectory() ? filesAt(root, below) : below;
    });
  } catch (error) {
    throw new RenderFailure(`${reportedPath(join(root, path))} cannot be read: ${causeOf(error)}`);
  }
}

/** The steps of a pattern before its first wildcard. */
function startOf(pattern: string): string {
  const steps = pattern.split('/');
  const first = steps.findIndex((step) => WILDCARD.test(step));
  return posix.join('.', ...(first < 0 ? steps : steps.slice(0, first)));
}

/** The folders that hold a file. Git knows no other, and Argo CD enters none whose name starts with a dot. */
function foldersOf(file: string): string[] {
  const steps = file.split('/').slice(0, -1);
  const hidden = steps.findIndex((step) => step.startsWith('.'));
  return (hidden < 0 ? steps : steps.slice(0, hidden)).map((_, index) => steps.slice(0, index + 1).join('/'));
}

function matching(paths: string[], patterns: PathPatterns, matcher: typeof fileMatcher): string[] {
  const matchers = patterns.map(({ path, exclude }) => ({ matches: matcher(path), exclude }));
  return [...new Set(paths)].sort().filter((path) => {
    const fitting = matchers.filter(({ matches }) => matches(path));
    return fitting.length > 0 && !fitting.some(({ exclude }) => exclude);
  });
}

function pathParameters(
  folder: string,
  filename: string | undefined,
  { pathParamPrefix }: Git,
  isGo: boolean,
): Parameters {
  const basename = posix.basename(folder);
  const segments = folder.split('/');
  const names = {
    basename,
    basenameNormalized: normalized(basename),
    ...(filename !== undefined && { filename, filenameNormalized: normalized(filename) }),
  };
  if (isGo) {
    const path = { path: folder, segments, ...names };
    return pathParamPrefix ? { [pathParamPrefix]: { path } } : { path };
  }
  const key = pathParamPrefix ? `${pathParamPrefix}.path` : 'path';
  return {
    [key]: folder,
    ...flattened({ [key]: names }),
    ...Object.fromEntries(segments.map((segment, index) => [`${key}[${index}]`, segment])),
  };
}

function contentsOf(root: string, path: string, installation: Installation): Parameters[] {
  const file = realPath(join(root, path));
  const text = isBelow(file, root) ? installation.context.files.text(file) : '';
  if (text === '' && statsOf(file)?.size !== 0)
    throw new RenderFailure(
      `${path}, which a git generator finds, is no file of the repository that can be read. Correct it`,
    );
  const [value = {}] = valuesIn(text, path);
  const objects = [value].flat();
  if (objects.every(isRecord)) return objects;
  throw new RenderFailure(`${path}, which a git generator finds, holds neither a map nor a list of maps. Correct it`);
}

export async function gitParameters(git: Git, installation: Installation, isGo: boolean): Promise<Parameters[]> {
  const { directories, files } = git;
  const patterns = directories.length > 0 ? directories : files;
  if (patterns.length === 0) throw new RenderFailure('a git generator has neither directories nor files. Add one');
  const tree = await installation.repository({ url: git.repoURL, revision: git.revision, submodules: true });
  const { root } = tree;
  const starts = patterns.flatMap(({ path, exclude }) => (exclude ? [] : startOf(path)));
  for (const start of starts) requireKnown(tree, pathIn(tree, start), true);
  const found = [...new Set(starts)].flatMap((start) => filesAt(root, start));
  if (directories.length > 0)
    return matching(found.flatMap(foldersOf), directories, folderMatcher).map((folder) =>
      pathParameters(folder, undefined, git, isGo),
    );
  return matching(found, files, fileMatcher).flatMap((path) =>
    contentsOf(root, path, installation).map((content) => ({
      ...(isGo ? content : flattened(content)),
      ...pathParameters(posix.dirname(path), posix.basename(path), git, isGo),
    })),
  );
}
