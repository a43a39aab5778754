// Where in a file an object and its fields stand.
import { fieldPath, parseFieldPath } from '../support/field-path.ts';

export interface Location {
  file: string;
  line: number;
  /** The Git revision that holds the file, if it is not the working tree's. */
  revision?: string;
}

/** What stands at a location. Only in a file, a resource and a patch is it the field's own text. */
export type Writer =
  /** The object as it was read. */
  | 'file'
  /** The object before kustomize or a GitOps application changed it. Its name and the order of its lists may differ. */
  | 'resource'
  | 'patch'
  /** An entry of `images`, in a kustomization or a GitOps application. */
  | 'images'
  /** A Helm template, or the archive or release that stands for one. */
  | 'template'
  /** Something else made the value, such as a variable or a replacement, and the location is only near it. */
  | 'unknown';

export interface FieldOrigin extends Location {
  writer: Writer;
}

export interface Origin extends Location {
  /** For the object and every value in it, depth first, how many lines below `line` it stands. */
  offsets: number[];
  /** Absent means 'file'. */
  writer?: Writer;
  /** By path, the fields of a rendered object that its own file does not hold as they are. */
  changed?: Record<string, FieldOrigin>;
  /** By path, the values of a fetched chart that made a field. One that ends in ".*" holds the fields below it too. */
  chartValues?: Record<string, string[]>;
  /** The object's name without the part that its template makes up anew each time. */
  steadyName?: string;
  /** The lines among those that wrote the object which a comment hands over to another tool. */
  automated?: Location[];
  /** The text of its document, as far as it may be shown. Of the items of a List, only the first has it. */
  document?: DocumentText;
}

/** In a document's text, what stands for a comment or a redacted value, whatever its length. */
export const HIDDEN = '…';

export interface DocumentText {
  /** The line on which it starts. */
  line: number;
  text: string;
}

/** What changed a field in rendering or, if the field is absent, added the one that would hold it. */
export function changeAt({ changed }: Origin, path: string): FieldOrigin | undefined {
  if (!changed) return undefined;
  const steps = parseFieldPath(path);
  const paths = steps.map((_, index) => fieldPath('', ...steps.slice(0, index + 1)));
  const nearest = paths.findLast((candidate) => Object.hasOwn(changed, candidate));
  return nearest === undefined ? undefined : changed[nearest];
}

export const writerAt = (origin: Origin, path: string): Writer =>
  changeAt(origin, path)?.writer ?? origin.writer ?? 'file';
