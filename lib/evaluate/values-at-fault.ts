// Digests of the values that a finding is about, so that a baseline can tell when one has changed.
import type { Result } from '../check/check.ts';
import { repositoryOf } from '../report/known.ts';
import { hashOf } from '../snapshot/snapshot.ts';
import { hasFields, isRecord, unique } from '../support/collections.ts';
import { parseFieldPath, type PathStep, valueAt, valueAtSteps } from '../support/field-path.ts';

// A finding on one of these is about what it lacks, whatever else it holds.
const COLLECTION = /^(metadata|labels|annotations|matchLabels|selector|limits|requests|securityContext|spec)$/;

/** A container, a volume or a variable is known by its name, wherever it stands in its list. */
const namedSteps = (subject: unknown, steps: PathStep[]): unknown[] =>
  steps.map((step, index) =>
    typeof step === 'number' ? valueAt(valueAtSteps(subject, steps.slice(0, index + 1)), 'name') : step,
  );

function plainValuesOf(value: unknown, key: PathStep | undefined): unknown[] {
  if (!hasFields(value)) return value === undefined ? [] : [key === 'image' ? repositoryOf(String(value)) : value];
  const isOneSetting = isRecord(value) && !COLLECTION.test(String(key)) && !('image' in value);
  return isOneSetting && !Object.values(value).some(hasFields) ? Object.entries(value) : [];
}

export function valuesAtFault({ place, paths, fields }: Result): string[] {
  const { subject, path } = place;
  // The finding names its image itself, and another tag of that is no worse.
  if (!paths && (fields?.image ?? place.fields?.image)) return [];
  const values = (paths ?? (path ? [path] : [])).map(parseFieldPath).flatMap((steps) => {
    if (steps[0] === 'status') return [];
    const plain = plainValuesOf(valueAtSteps(subject, steps), steps.at(-1));
    if (!paths) return plain;
    const field = namedSteps(subject, steps);
    return [[field], ...plain.map((value) => [field, value])];
  });
  return unique(values.map((value) => hashOf(JSON.stringify(value)).slice(0, 12)));
}
