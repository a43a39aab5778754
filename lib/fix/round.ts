// One round makes the edits that do not get in each other's way. The others wait until the checks have run again.
import type { Edit } from '../check/fix.ts';
import type { EditableDocument } from '../parse/edit/document.ts';
import { EditRefused, type TextEdit } from '../parse/edit/edits.ts';
import { groupBy } from '../support/collections.ts';
import { fieldPath, isWithin, parseFieldPath, valueAtSteps } from '../support/field-path.ts';
import type { FixAttempt } from './findings.ts';
import { imagesPinnedBy, type Proposals } from './proposals.ts';
import type { EditTarget } from './targets.ts';
import type { SourceFile } from './workspace.ts';

/** Why each cannot be made. */
export type Refusals = Map<FixAttempt, string>;

export interface PlannedEdit extends FixAttempt {
  target: EditTarget;
  /** Equal for the findings that share an edit, as the overlays of one base do. */
  identity: string;
}

/** The fields that an edit changes or moves. An item that is appended disturbs none. */
function fieldsOf(edit: TextEdit, document: EditableDocument): string[] {
  const steps = parseFieldPath(edit.path);
  const parent = steps.slice(0, -1);
  if (edit.op === 'rename') return [edit.path, fieldPath('', ...parent, edit.to)];
  if (typeof steps.at(-1) !== 'number') return [edit.path];
  if (edit.op === 'remove') return [fieldPath('', ...parent)];
  return valueAtSteps(document.value(), steps) === undefined ? [] : [edit.path];
}

function collide(a: TextEdit, b: TextEdit, document: EditableDocument): boolean {
  if (a.op === 'suffix' && b.op === 'suffix') return false;
  const others = fieldsOf(b, document);
  const overlap = fieldsOf(a, document).some((one) =>
    others.some((other) => isWithin(one, other) || isWithin(other, one)),
  );
  return overlap && JSON.stringify(a) !== JSON.stringify(b);
}

/** Of the edits in one object. An image is copied, as into relatedImages, only once it has its digest. */
function withoutCollisions(planned: PlannedEdit[]): PlannedEdit[] {
  const pinned = planned.flatMap(({ edits }) => imagesPinnedBy(edits));
  const copiesImage = (edit: Edit): boolean =>
    edit.op === 'set' && pinned.some((image) => JSON.stringify(edit.value).includes(JSON.stringify(image)));
  const taken: TextEdit[] = [];
  // A misspelt key gets its name before another edit can take that name.
  const rank = ({ edits }: PlannedEdit): number => (edits.some(({ op }) => op === 'rename') ? 0 : 1);
  const inOrder = planned.toSorted((a, b) => rank(a) - rank(b));
  return inOrder.filter(({ edits, target: { edits: own, node } }) => {
    if (edits.some(copiesImage) || own.some((a) => taken.some((b) => collide(a, b, node.document)))) return false;
    taken.push(...own);
    return true;
  });
}

/** Finds the text that each edit goes into. */
export function planRound(
  attempts: FixAttempt[],
  proposals: Proposals,
): { planned: PlannedEdit[]; refusals: Refusals } {
  const refusals: Refusals = new Map();
  const planned = attempts.flatMap((attempt): PlannedEdit[] => {
    try {
      const target = proposals.targetOf(attempt.candidate, attempt.edits);
      const { file, node, edits } = target;
      return [
        { ...attempt, target, identity: JSON.stringify([file.name, file.editable.lineOf(node.document), edits]) },
      ];
    } catch (error) {
      if (!(error instanceof EditRefused)) throw error;
      refusals.set(attempt, error.message);
      return [];
    }
  });
  return { planned, refusals };
}

/** The files' texts with the edits that can be made now. It changes nothing. */
export function applied(planned: PlannedEdit[]): {
  texts: Map<SourceFile, string>;
  made: PlannedEdit[];
  refusals: Refusals;
} {
  const [texts, refusals] = [new Map<SourceFile, string>(), new Map<FixAttempt, string>()];
  const made: PlannedEdit[] = [];
  for (const [file, inFile] of groupBy(planned, ({ target }) => target.file)) {
    const documents = new Map<EditableDocument, string>();
    for (const [document, inDocument] of groupBy(inFile, ({ target }) => target.node.document)) {
      const chosen = [...groupBy(inDocument, ({ target }) => target.node.path).values()].flatMap(withoutCollisions);
      const result = document.apply(chosen.map(({ target }) => target.edits));
      documents.set(document, result.text);
      for (const each of chosen) {
        const refusal = result.refusals.get(each.target.edits);
        if (refusal) refusals.set(each, refusal);
        else made.push(each);
      }
    }
    texts.set(file, file.editable.with(documents));
  }
  return { texts, made, refusals };
}
