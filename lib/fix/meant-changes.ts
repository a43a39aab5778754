// How an object, rendered again after an edit, differs from what its own findings asked for.
import { isDeepStrictEqual } from 'node:util';
import type { Edit } from '../check/fix.ts';
import { type TextEdit, withEdit } from '../parse/edit/edits.ts';
import { hasFields } from '../support/collections.ts';
import { type FieldChange, fieldChanges } from '../support/field-changes.ts';
import { fieldPath, parseFieldPath, type PathStep, valueAtSteps } from '../support/field-path.ts';

interface Renderings {
  before: unknown;
  after: unknown;
  /** By image. */
  digests: ReadonlyMap<string, string | undefined>;
}

const itemsAt = (value: unknown, steps: PathStep[]): unknown[] => [valueAtSteps(value, steps) ?? []].flat();

/** What an edit does to the object, if the second rendering shows it. An overlay may hide it, or it may have to wait. */
function effectsOf(edit: Edit, { before, after, digests }: Renderings): TextEdit[] {
  const { path } = edit;
  const steps = parseFieldPath(path);
  const parent = steps.slice(0, -1);
  const [was, is] = [valueAtSteps(before, steps), valueAtSteps(after, steps)];
  const isItem = typeof steps.at(-1) === 'number';
  switch (edit.op) {
    case 'pin': {
      const suffix = `@${digests.get(edit.image)}`;
      return String(is).includes(edit.image + suffix) ? [{ op: 'suffix', path, word: edit.image, suffix }] : [];
    }
    case 'set': {
      if (!isItem || was !== undefined) return isDeepStrictEqual(is, edit.value) ? [edit] : [];
      const index = itemsAt(after, parent).findLastIndex((item) => isDeepStrictEqual(item, edit.value));
      return index < 0 ? [] : [{ ...edit, path: fieldPath('', ...parent, index) }];
    }
    case 'remove':
      return (isItem ? !itemsAt(after, parent).some((item) => isDeepStrictEqual(item, was)) : is === undefined)
        ? [edit]
        : [];
    case 'rename': {
      const renamed = valueAtSteps(after, [...parent, edit.to]);
      // Under its right name, a map or a list gets the zero values of its type.
      const value = hasFields(was) ? renamed : was;
      if (is !== undefined || renamed === undefined) return [];
      return [
        { op: 'remove', path },
        { op: 'set', path: fieldPath('', ...parent, edit.to), value },
      ];
    }
  }
}

/** Items are added from the first on, and then taken out from the last on, so that each index holds. */
function rankOf({ op, path }: TextEdit): number {
  const index = parseFieldPath(path).at(-1);
  if (typeof index !== 'number') return -1;
  return op === 'remove' ? Number.MAX_SAFE_INTEGER - index : index;
}

/** The fields in which the second rendering is not the first with some of these edits. */
export function unmeantChanges(edits: Edit[], renderings: Renderings): FieldChange[] {
  const effects = new Map(
    edits.flatMap((edit) => effectsOf(edit, renderings)).map((effect) => [JSON.stringify(effect), effect]),
  );
  const meant = [...effects.values()].sort((a, b) => rankOf(a) - rankOf(b)).reduce(withEdit, renderings.before);
  return [...fieldChanges(meant, renderings.after)];
}
