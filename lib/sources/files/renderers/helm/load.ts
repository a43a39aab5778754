// The files of a chart, as Helm loads them.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { causeOf } from '../../../../support/errors.ts';
import { FETCH_LIMITS } from '../../fetch/limits.ts';
import { filesOfChart } from '../../fetch/unpack.ts';
import { isFolder, reportedPath, statsOf } from '../../paths.ts';
import { RenderFailure } from '../../render.ts';
import type { TreeFile } from '../../write-tree.ts';

const AS_IN_GO = {
  dot: true,
  nobrace: true,
  noextglob: true,
  noglobstar: true,
  nonegate: true,
  literalBrackets: false,
};

/** In Helm, a rule with "!" ignores all that it does not match. */
export function helmIgnore(text: string): (path: string, isDirectory: boolean) => boolean {
  const rules = [...text.split('\n'), 'templates/.?*'].flatMap((line) => {
    const [, negation, glob = '', slash] = /^(!?)(.*?)(\/?)$/.exec(line.trim()) ?? [];
    if (glob === '' || glob.startsWith('#')) return [];
    const matches = picomatch(glob.replace(/^\/(?=.)/, '').replace(/[()|]/g, '\\$&'), AS_IN_GO);
    return (path: string, isDirectory: boolean): boolean =>
      ((isDirectory || !slash) && matches(glob.includes('/') ? path : posix.basename(path))) !== Boolean(negation);
  });
  return (path, isDirectory) => rules.some((ignores) => ignores(path, isDirectory));
}

function filesInFolder(chart: string): TreeFile[] {
  const rules = join(chart, '.helmignore');
  const isIgnored = helmIgnore(statsOf(rules) ? readFileSync(rules, 'utf8') : '');
  const below = (folder: string): TreeFile[] =>
    readdirSync(join(chart, folder)).flatMap((name) => {
      const path = posix.join(folder, name);
      const stats = statSync(join(chart, path));
      if (name === '.git' || path === '.helmignore' || isIgnored(path, stats.isDirectory())) return [];
      if (stats.isDirectory()) return below(path);
      return stats.isFile() ? { path, content: readFileSync(join(chart, path)) } : [];
    });
  return below('');
}

export const placedIn = (folder: string, files: TreeFile[]): TreeFile[] =>
  files.map(({ path, content }) => ({ path: `${folder}/${path}`, content }));

const PACKED_SUBCHART = /^(charts\/[^/]+\/)*charts\/[^/._][^/]*\.tgz$/;

/** A packed subchart becomes a folder of the archive's name. */
async function withOpenSubcharts(own: TreeFile[]): Promise<TreeFile[]> {
  const files = new Set(own);
  let bytes = 0;
  for (const file of files) {
    if (!PACKED_SUBCHART.test(file.path)) continue;
    files.delete(file);
    for (const inner of placedIn(`${file.path}.d`, await filesOfChart(file.content))) {
      files.add(inner);
      bytes += inner.content.length + inner.path.length;
    }
    if (bytes > FETCH_LIMITS.unpackedBytes || files.size > FETCH_LIMITS.files)
      throw new RenderFailure('its packed subcharts are larger than the limit');
  }
  return [...files];
}

/** `chart` is a folder or an archive. What its .helmignore names is left out, and so is that file. */
export async function loadChart(chart: string): Promise<TreeFile[]> {
  try {
    return await withOpenSubcharts(isFolder(chart) ? filesInFolder(chart) : await filesOfChart(readFileSync(chart)));
  } catch (error) {
    if (error instanceof RenderFailure) throw error;
    throw new RenderFailure(`a file of ${reportedPath(chart)} cannot be read: ${causeOf(error)}`);
  }
}
