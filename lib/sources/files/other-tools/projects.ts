// The sources of a tool that kube-certify does not run are unseen, once for each project.
import { basename, dirname, join } from 'node:path';
import { hashOf } from '../../../snapshot/snapshot.ts';
import type { Unseen } from '../../../snapshot/unseen.ts';
import { groupBy, unique } from '../../../support/collections.ts';
import { type Manifest, skippedFile } from '../manifest.ts';
import { isBelow, reportedPath } from '../paths.ts';
import type { SourceFiles } from '../source-files.ts';
import { OTHER_TOOLS, type OtherTool } from './sources.ts';

/** By the topmost folders that hold some of the files, all those within each. */
export function projectsOf(files: string[]): Map<string, string[]> {
  const folders = new Set(files.map((file) => dirname(file)));
  function topmost(file: string): string {
    let top = dirname(file);
    for (let folder = top; folder !== dirname(folder) && basename(folder) !== '..';) {
      folder = dirname(folder);
      if (folders.has(folder)) top = folder;
    }
    return top;
  }
  const depth = (file: string): number => file.split('/').length;
  return groupBy(
    files.toSorted((a, b) => depth(a) - depth(b)),
    topmost,
  );
}

/** A source's text, with that of the files outside its folder that it names. */
const textsOf = (file: string, files: SourceFiles): string[] => {
  const text = files.text(file);
  const outside = text.match(/(?<![\w./-])(\.\.\/)+[\w./-]+/g) ?? [];
  return [text, ...outside.map((path) => files.text(join(dirname(file), path)))];
};

export const unseenProject = (
  { kind, reason }: OtherTool,
  [name, sources]: [string, string[]],
  files: SourceFiles,
): Unseen => ({
  cause: 'other-tool',
  kind,
  name,
  location: { file: sources[0] ?? name, line: 1 },
  reason,
  digest: hashOf(JSON.stringify(sources.flatMap((file) => textsOf(file, files)))),
});

const hasErrors = ({ problems }: Manifest): boolean => problems.some(({ severity }) => severity === 'error');

/** Returns a note for each source, which takes the place of its manifest. A file that a unit uses is no source. */
export function otherProjects(
  paths: string[],
  manifests: Manifest[],
  files: SourceFiles,
  isUsed: (file: string) => boolean,
): { unseen: Unseen[]; notes: Manifest[] } {
  const found = OTHER_TOOLS.map((tool) => {
    const sources = [
      ...manifests.flatMap((manifest) => (manifest.tool === tool.kind ? manifest.file : [])),
      ...paths.filter((path) => tool.names?.test(path)).map(reportedPath),
    ].filter((file) => !isUsed(file));
    const projects = [...projectsOf(sources)];
    const isTemplate = (manifest: Manifest): boolean =>
      hasErrors(manifest) &&
      projects.some(([folder]) => isBelow(manifest.file, folder)) &&
      (tool.fillsIn?.(files.text(manifest.file)) ?? false);
    return {
      unseen: projects.map(([folder, own]) => {
        // Its values files decide what it deploys too.
        const values = manifests.filter(({ file, entries }) => entries.length === 0 && isBelow(file, folder));
        return unseenProject(tool, [folder, unique([...own, ...values.map(({ file }) => file)])], files);
      }),
      notes: [...sources, ...manifests.filter(isTemplate).map(({ file }) => file)].map((file) =>
        skippedFile(file, `It is a source of an unseen project (${tool.kind}).`),
      ),
    };
  });
  return { unseen: found.flatMap(({ unseen }) => unseen), notes: found.flatMap(({ notes }) => notes) };
}
