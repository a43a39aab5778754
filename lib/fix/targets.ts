// From an edit of an object, which may have been rendered, to an edit of the text that wrote the field.
import { isDeepStrictEqual } from 'node:util';
import { MADE_IN_RENDERING } from '../check/fix.ts';
import { EditRefused, type TextEdit } from '../parse/edit/edits.ts';
import type { DocumentNode } from '../parse/edit/file.ts';
import { locate } from '../snapshot/lines.ts';
import { type Origin, writerAt } from '../snapshot/origin.ts';
import type { Entry } from '../snapshot/snapshot.ts';
import { fieldPath, joinPaths, parseFieldPath, type PathStep, valueAt, valueAtSteps } from '../support/field-path.ts';
import type { SourceFile, Workspace } from './workspace.ts';

export interface EditTarget {
  file: SourceFile;
  /** The object or entry that the edits are in. */
  node: DocumentNode;
  /** Their paths start at the document's root. */
  edits: TextEdit[];
}

export const targetAt = (file: SourceFile, node: DocumentNode, edits: TextEdit[]): EditTarget => ({
  file,
  node,
  edits: edits.map((edit) => ({ ...edit, path: joinPaths(node.path, edit.path) })),
});

/** Kustomize puts the items that a patch names first, so a rendered list's order says little about its source's. */
function indexInSource(rendered: unknown[], source: unknown[], index: number): number {
  if (index >= rendered.length) return source.length;
  const name = valueAt(rendered[index], 'name');
  const found = source.findIndex((item) =>
    name === undefined ? isDeepStrictEqual(item, rendered[index]) : valueAt(item, 'name') === name,
  );
  if (found < 0) throw new EditRefused(MADE_IN_RENDERING);
  return found;
}

export function pathInSource(path: string, rendered: unknown, source: unknown): string {
  const steps = parseFieldPath(path);
  const mapped: PathStep[] = [];
  for (const [depth, step] of steps.entries()) {
    const [list, sourceList] = [valueAtSteps(rendered, steps.slice(0, depth)), valueAtSteps(source, mapped)];
    const isItem = typeof step === 'number' && Array.isArray(list);
    mapped.push(isItem ? indexInSource(list, Array.isArray(sourceList) ? sourceList : [], step) : step);
  }
  return fieldPath('', ...mapped);
}

/** The edit in the object's own document, or in the patch that wrote the field. */
export function targetInObject(edit: TextEdit, entry: Entry, origin: Origin, workspace: Workspace): EditTarget {
  const { object } = entry;
  const writer = writerAt(origin, edit.path);
  if (writer === 'file') {
    const file = workspace.open(origin.file);
    const { name, namespace } = object.metadata;
    // A fact, such as a catalog's blob, is written without a kind or a name.
    const identity = entry.fact ? undefined : { kind: object.kind, name, namespace };
    return targetAt(file, file.editable.objectAt(origin.line, identity), [edit]);
  }

  if (writer !== 'resource' && writer !== 'patch') throw new EditRefused(MADE_IN_RENDERING);
  const location = (writer === 'patch' && locate(entry, edit.path)) || origin;
  const file = workspace.open(location.file);
  const node = file.editable.objectAt(location.line);
  if (valueAt(node.value, 'kind') !== object.kind) throw new EditRefused(MADE_IN_RENDERING);
  return targetAt(file, node, [{ ...edit, path: pathInSource(edit.path, object, node.value) }]);
}
