// An expression stops at the first container that breaks it. A baseline must know the others too.
import type { Denial } from '../../kubernetes/admission/compiled-policy.ts';
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import { fieldPath, type PathStep, valueAtSteps } from '../../support/field-path.ts';

/** In a longer list every item counts as at fault, since each try is an evaluation. */
const MOST_TRIED = 20;

/** `denialsWithOnly` judges the object with one item left in a list. */
export function fieldsAtFault(
  { steps, expression }: Denial,
  subject: KubeObject,
  denialsWithOnly: (list: PathStep[], index: number) => Denial[],
): string[] {
  const depth = steps.findIndex((step) => typeof step === 'number');
  const list = steps.slice(0, depth);
  const items = depth < 0 ? undefined : valueAtSteps(subject, list);
  if (!Array.isArray(items)) return [fieldPath('', ...steps)];
  const breaks = (index: number): boolean =>
    index === steps[depth] ||
    items.length > MOST_TRIED ||
    denialsWithOnly(list, index).some((denial) => denial.expression === expression);
  return [...items.keys()].filter(breaks).map((index) => fieldPath('', ...steps.with(depth, index)));
}
