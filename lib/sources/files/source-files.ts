// The files that Helm and kustomize render from, read to learn what they refer to and where a field is written.
import { parseDocuments } from '../../parse/documents.ts';
import { YamlError, type YamlNode } from '../../parse/yaml.ts';
import { getOrCreate } from '../../support/collections.ts';
import { UsageError } from '../../support/errors.ts';
import { valueAt } from '../../support/field-path.ts';
import { readText } from '../../support/read-text.ts';
import { realPath, statsOf } from './paths.ts';

/** Leaves out what does not parse, which the program that renders it then explains. */
export const nodesIn = (text: string): YamlNode[] =>
  [...parseDocuments(text)].flatMap((parsed) => (parsed instanceof YamlError ? [] : parsed.documents));

export function listAt(value: unknown, ...keys: string[]): unknown[] {
  const list = valueAt(value, ...keys);
  return Array.isArray(list) ? list : [];
}

export function textAt(value: unknown, ...keys: string[]): string | undefined {
  const text = valueAt(value, ...keys);
  return (typeof text === 'string' && text !== '') || typeof text === 'number' ? String(text) : undefined;
}

/** Reads each file once, however many overlays build on it. One that cannot be read counts as empty. */
export class SourceFiles {
  private readonly texts = new Map<string, string>();
  private readonly parsed = new Map<string, YamlNode[]>();
  private readonly edited: Map<string, string>;

  /** `edited` has the texts that stand in for what the disk holds, by any path to their files. */
  constructor(edited: ReadonlyMap<string, string> = new Map()) {
    this.edited = new Map([...edited].map(([path, text]) => [realPath(path), text.replace(/^\uFEFF/, '')]));
  }

  isEdited(path: string): boolean {
    return this.edited.size > 0 && this.edited.has(realPath(path));
  }

  text(path: string): string {
    return getOrCreate(this.texts, path, () => {
      try {
        if (!statsOf(path)?.isFile()) return '';
        const edited = this.isEdited(path) ? this.edited.get(realPath(path)) : undefined;
        return (edited ?? readText(path, 'the file')).replace(/\r\n?/g, '\n');
      } catch (error) {
        if (error instanceof UsageError) return '';
        throw error;
      }
    });
  }

  nodes(path: string): YamlNode[] {
    return getOrCreate(this.parsed, path, () => nodesIn(this.text(path)));
  }

  /** The value of its first document. */
  value(path: string): unknown {
    return this.nodes(path)[0]?.value;
  }
}
