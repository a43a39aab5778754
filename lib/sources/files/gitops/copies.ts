// Other revisions, artifacts and all that is fetched are rendered in temporary folders, which no report may name.
import { dirname, join, relative, resolve } from 'node:path';
import type { Location, Origin } from '../../../snapshot/origin.ts';
import type { Manifest } from '../manifest.ts';
import { reportedPath } from '../paths.ts';
import type { Runner } from '../render.ts';

interface CopiedFrom {
  path: string;
  revision?: string;
}

const TEMPORARY_PATH = /(?<![^\s"=])[^\s"=]*kube-certify-\w{6}\/unit-\w{6}(?:\/[^\s",]*[^\s",.])?/g;

export class Copies {
  private readonly sources = new Map<string, CopiedFrom>();

  constructor(private readonly runner: Runner) {}

  /** Of a file, or of a folder with all that is below it. */
  add(copy: string, source: CopiedFrom): void {
    this.sources.set(copy, source);
  }

  /** Nothing for what was fetched. */
  private sourceOf(path: string, revision?: string): CopiedFrom | undefined {
    if (!this.runner.folderOf(path)) return { path, revision };
    for (let above = path; this.runner.folderOf(above); above = dirname(above)) {
      const source = this.sources.get(above);
      if (source) return this.sourceOf(join(source.path, relative(above, path)), source.revision);
    }
    return undefined;
  }

  isFetched(path: string): boolean {
    return this.sourceOf(path) === undefined;
  }

  /** Those that are in a working tree, or are copies of what is, by their own paths. */
  inWorkingTree(paths: string[]): string[] {
    return paths.flatMap((path) => {
      const source = this.sourceOf(path);
      return source && !source.revision ? source.path : [];
    });
  }

  /** A text in which each temporary path is that of its source, or else the one within what was fetched. */
  described(text: string): string {
    if (!text.includes('kube-certify-')) return text;
    return text.replace(TEMPORARY_PATH, (path) => {
      const [real, source] = [resolve(path), this.sourceOf(resolve(path))];
      if (source) return reportedPath(source.path) + (source.revision ? ` at ${source.revision}` : '');
      return relative(this.runner.folderOf(real) ?? real, real) || 'the root';
    });
  }

  private located<At extends Location>(location: At): At | undefined {
    const source = this.sourceOf(resolve(location.file));
    if (!source) return undefined;
    return { ...location, file: reportedPath(source.path), ...(source.revision && { revision: source.revision }) };
  }

  private originOf(origin: Origin, standIn: Location): Origin {
    const moved = this.located(origin) ?? { ...standIn, offsets: [], writer: 'template' as const };
    const changed = Object.entries(origin.changed ?? {}).map(([path, field]) => [
      path,
      this.located(field) ?? { ...standIn, writer: 'template' },
    ]);
    const automated = moved.automated?.flatMap((line) => this.located(line) ?? []);
    return {
      ...moved,
      ...(origin.changed && { changed: Object.fromEntries(changed) as Origin['changed'] }),
      ...(automated && { automated }),
    };
  }

  /** Makes its locations those of the sources. What was fetched is put down to `standIn`, the application. */
  relocated(manifest: Manifest, standIn: Location): Manifest {
    for (const entry of manifest.entries) {
      if (!entry.origin) continue;
      if (entry.faults && this.isFetched(resolve(entry.origin.file)))
        for (const fault of entry.faults) fault.line = standIn.line;
      entry.origin = this.originOf(entry.origin, standIn);
    }
    const problems = manifest.problems.map((problem) => ({
      ...problem,
      message: this.described(problem.message),
      location: problem.location && (this.located(problem.location) ?? standIn),
    }));
    const [file] = this.inWorkingTree([resolve(manifest.file)]);
    return {
      ...manifest,
      problems,
      ...(file ? { file: reportedPath(file) } : { file: standIn.file, skipped: undefined }),
    };
  }
}
