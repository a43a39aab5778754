// From the API server's objections to results.
import { compliant, nonCompliant, type Place, type Result, unknown } from '../../lib/check/check.ts';
import type { KubeObject } from '../../lib/kubernetes/api/objects.ts';
import { valueBelow } from '../../lib/kubernetes/validation/faults.ts';
import type { UnknownField } from '../../lib/kubernetes/validation/unknown-fields.ts';
import { parseFieldPath } from '../../lib/support/field-path.ts';
import type { Declared } from '../../lib/views/validity/declared.ts';

export const VALIDITY = { suite: 'validity', tags: ['core'], mandatoryIn: ['default'] };

function placeOf(subject: KubeObject, path: string): Place {
  const [containerPath] = /^.*\b(?:initC|c)ontainers\[\d+\]/.exec(path) ?? [];
  const name = containerPath && valueBelow(subject, [...parseFieldPath(containerPath), 'name']);
  return { subject, path: path || undefined, container: name && typeof name === 'string' ? name : undefined };
}

export const finding = (subject: KubeObject, { path, reason, spelling, isUndecided }: UnknownField): Result => ({
  ...(isUndecided ? unknown : nonCompliant)(placeOf(subject, path), reason),
  // The field has had no effect so far.
  ...(spelling && { fix: { unsafe: true, edits: [{ op: 'rename', path, to: spelling }] } }),
});

/** The findings, or else that all is well, unless a part of the object could not be judged. */
export function resultsOn({ object, typeFaults }: Declared, faults: UnknownField[], praise: string | false): Result[] {
  if (faults.length > 0) return faults.map((fault) => finding(object, fault));
  return praise && typeFaults.length === 0 ? [compliant(object, praise)] : [];
}
