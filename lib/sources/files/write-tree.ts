// Writes the files of a commit or an archive into a new folder. Nothing is written outside it, and no link leads out.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { causeOf } from '../../support/errors.ts';
import { quoted } from '../../support/text.ts';
import { isBelow, realPath } from './paths.ts';
import { RenderFailure } from './render.ts';

export interface TreeFile {
  /** With forward slashes. */
  path: string;
  /** Of a link, where it leads. */
  content: Buffer;
  isLink?: boolean;
}

// Readers report a link that leads nowhere, and would not miss one that was left out.
const NOWHERE = 'a link that led out of its repository';

function placeOf({ path }: TreeFile, folder: string): string {
  const place = resolve(folder, path);
  if (place !== folder && isBelow(place, folder)) return place;
  throw new RenderFailure(`it holds the path ${quoted(path)}, which is not allowed`);
}

/** `folder` is a real path. */
export function writeTree(files: TreeFile[], folder: string): void {
  // Git would take the settings in a .git folder for the user's.
  const placed = files
    .filter(({ path }) => !/(^|[\\/])\.git([\\/]|$)/i.test(path))
    .map((file) => ({ ...file, place: placeOf(file, folder) }));
  const links = placed.filter(({ isLink }) => isLink);
  try {
    // The links come last, so that nothing is written through one.
    for (const parent of new Set(placed.map(({ place }) => dirname(place)))) mkdirSync(parent, { recursive: true });
    for (const { place, content, isLink } of placed) if (!isLink) writeFileSync(place, content);
    for (const { place, content } of links) symlinkSync(content.toString(), place);
    const leadsOut = ({ place, content }: (typeof links)[number]): boolean =>
      [realPath(place), resolve(dirname(place), content.toString())].some((target) => !isBelow(target, folder));
    for (const { place } of links.filter(leadsOut)) {
      rmSync(place);
      symlinkSync(NOWHERE, place);
    }
  } catch (error) {
    throw new RenderFailure(`its files cannot be written: ${causeOf(error).replaceAll(folder, '')}`);
  }
}
