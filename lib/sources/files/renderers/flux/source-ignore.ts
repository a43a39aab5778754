// The files that Flux leaves out of a source. Unlike in Git, a file can be brought back from an ignored folder.
import { readdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type { Installation } from '../../gitops/installation.ts';
import { oncePerRun } from '../../once-per-run.ts';
import { FOREIGN_FOLDERS } from '../../walk.ts';

const FILE = '.sourceignore';
const ALWAYS = '.git/ .gitignore .gitmodules .gitattributes';
const BY_DEFAULT =
  '*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml ' +
  '.drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml';

/** Whether a file is ignored, by its path from where the patterns stand. Nothing if no pattern speaks of it. */
export type IgnorePatterns = (path: string) => boolean | undefined;

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim() && !line.startsWith('#'));

export function patternsOf(text: string): IgnorePatterns {
  const rules = linesOf(text).flatMap((line) => {
    const [, negation, body = '', slash] = /^(!?)(.*?)(\/?)\s*$/.exec(line) ?? [];
    const glob = (body.includes('/') ? body.replace(/^\//, '') : `**/${body}`).replace(/[()"|]/g, '\\$&');
    if (!glob) return [];
    const options = { dot: true, nonegate: true, nobrace: true, noextglob: true };
    return { ignores: !negation, matches: picomatch([`${glob}/**/*`, ...(slash ? [] : [glob])], options) };
  });
  return (path) => rules.findLast(({ matches }) => matches(path))?.ignores;
}

const [always, byDefault] = [ALWAYS, BY_DEFAULT].map((list) => patternsOf(list.replaceAll(' ', '\n')));

/** `inline` is the source's spec.ignore. */
export function ignoredIn(root: string, inline: string, { context, inputs }: Installation): (file: string) => boolean {
  const compiled = (text: string): IgnorePatterns => oncePerRun(context, ['ignore', text], () => patternsOf(text));
  const hasPatterns = (folder: string): boolean =>
    linesOf(context.files.text(join(folder, FILE))).length > 0 ||
    readdirSync(folder, { withFileTypes: true }).some(
      (child) => child.isDirectory() && !FOREIGN_FOLDERS.has(child.name) && hasPatterns(join(folder, child.name)),
    );
  return (file) => {
    const steps = relative(root, file).split(sep);
    const path = steps.join('/');
    let isIgnored = always?.(path);
    for (const depth of steps.keys()) {
      const own = join(root, ...steps.slice(0, depth), FILE);
      inputs.add(own);
      const text = context.files.text(own);
      if (text) isIgnored = compiled(text)(steps.slice(depth).join('/')) ?? isIgnored;
    }
    if (linesOf(inline).length > 0) return compiled(inline)(path) ?? isIgnored ?? false;
    return isIgnored ?? (!!byDefault?.(path) && !oncePerRun(context, ['has patterns', root], () => hasPatterns(root)));
  };
}
