// The files that one `fix` edits: their text as it was and as it is now, and the way back to the disk.
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { ENCRYPTED } from '../check/fix.ts';
import { EditRefused } from '../parse/edit/edits.ts';
import { EditableFile } from '../parse/edit/file.ts';
import { isBelow } from '../sources/files/paths.ts';
import { KUSTOMIZATION_NAMES } from '../sources/files/walk.ts';
import { getOrCreate } from '../support/collections.ts';
import { causeOf, UsageError } from '../support/errors.ts';
import { decodeText } from '../support/read-text.ts';
import { replaceFile } from './replace-file.ts';

/** How reports name standard input. */
export const STDIN = 'stdin';

export interface FileChange {
  file: string;
  before: string;
  after: string;
}

export class SourceFile {
  editable: EditableFile;

  /** `real` is absent for standard input. */
  constructor(
    readonly name: string,
    readonly before: string,
    readonly real?: string,
  ) {
    this.editable = new EditableFile(before);
  }

  replace(onDisk: string, text: string): void {
    const { real } = this;
    if (!real || text === onDisk) return;
    try {
      if (readFileSync(real, 'utf8') !== onDisk) throw new Error('something else changed it in the meantime');
      replaceFile(real, text);
    } catch (error) {
      throw new UsageError(`Cannot write ${this.name}: ${causeOf(error)}. It is as it was.`);
    }
  }
}

/** A kustomization's file stands for its folder. */
const rootOf = (path: string): string =>
  realpathSync(KUSTOMIZATION_NAMES.includes(basename(path)) ? dirname(path) : path);

/** Any other encoding could not be written back byte for byte. */
function textOf(bytes: Buffer, name: string): string {
  if (!isUtf8(bytes)) throw new EditRefused(`${name} is not plain text in UTF-8. Save it so, and run fix again.`);
  const text = bytes.toString();
  // SOPS signs the whole file, also the documents and values that it leaves readable.
  if (/\bmac"?: *["']?ENC\[/.test(text)) throw new EditRefused(ENCRYPTED);
  return text;
}

export class Workspace {
  /** By real path, since two names may lead to one file. */
  private readonly files = new Map<string, SourceFile>();
  private readonly byName = new Map<string, SourceFile>();

  constructor(
    private readonly from: string[],
    private readonly stdin?: Buffer,
  ) {}

  /** Throws an EditRefused for a file that may not or cannot be edited. */
  open(name: string): SourceFile {
    return getOrCreate(this.byName, name, () => {
      const { stdin, files } = this;
      if (stdin && name === STDIN) return getOrCreate(files, '-', () => new SourceFile(name, textOf(stdin, name)));
      try {
        const real = this.realPathOf(name);
        return getOrCreate(files, real, () => new SourceFile(name, textOf(readFileSync(real), name), real));
      } catch (error) {
        throw error instanceof EditRefused ? error : new EditRefused(`${name} cannot be edited: ${causeOf(error)}.`);
      }
    });
  }

  changes(): FileChange[] {
    return [...this.files.values()].flatMap(({ name, before, editable: { text } }) =>
      text === before ? [] : { file: name, before, after: text },
    );
  }

  /** What to read in place of the disk and of standard input, with some further edits. */
  texts(edited: ReadonlyMap<SourceFile, string> = new Map()): Map<string, string> {
    const texts = new Map(this.stdin && [[STDIN, decodeText(this.stdin)]]);
    for (const [name, file] of this.byName) {
      const text = edited.get(file) ?? file.editable.text;
      if (text !== file.before) texts.set(name, text);
    }
    return texts;
  }

  /** Edits that belong together may be in several files, so it writes all of them or none. */
  save(): void {
    const written: SourceFile[] = [];
    try {
      for (const file of this.files.values()) {
        file.replace(file.before, file.editable.text);
        written.push(file);
      }
    } catch (error) {
      for (const file of written) file.replace(file.editable.text, file.before);
      throw error;
    }
  }

  private realPathOf(name: string): string {
    if (!statSync(name).isFile()) throw new EditRefused(`${name} is no regular file. Pipe it into "fix --from -".`);
    const real = realpathSync(name);
    if (!this.from.some((path) => path !== '-' && isBelow(real, rootOf(path))))
      throw new EditRefused(`${name} lies outside what --from names, and fix writes nowhere else.`);
    accessSync(real, constants.W_OK);
    return real;
  }
}
