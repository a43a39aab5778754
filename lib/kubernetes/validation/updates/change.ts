// An object before and after an update, and the words in which rules compare the two.
import { isDeepStrictEqual } from 'node:util';
import { hasFields, unique } from '../../../support/collections.ts';
import { parseFieldPath, type PathStep, valueAtSteps } from '../../../support/field-path.ts';
import { parseQuantity } from '../../api/quantity.ts';
import type { Releases } from '../../api/releases.ts';
import type { Schema } from '../../api/schemas.ts';
import { Unknown } from '../../cel/unknown.ts';
import { type Fault, fieldName, isRedacted, isStandIn, pathOf, shown } from '../faults.ts';

const schemaBelow = (schema: Schema | undefined, step: PathStep): Schema | undefined =>
  schema?.type === 'struct'
    ? schema.fields.get(String(step))?.schema
    : schema && 'items' in schema
      ? schema.items
      : undefined;

const isNothing = (value: unknown, schema?: Schema): boolean =>
  value === undefined ||
  value === null ||
  (schema?.type !== 'struct' && hasFields(value) && Object.keys(value).length === 0);

function isSame(old: unknown, now: unknown, schema?: Schema): boolean {
  if (old instanceof Unknown || now instanceof Unknown) return true;
  if (isNothing(old, schema) && isNothing(now, schema)) return true;
  const quantity = schema?.type === 'quantity' ? parseQuantity(old as string) : undefined;
  return quantity === undefined ? isDeepStrictEqual(old, now) : quantity === parseQuantity(now as string);
}

function wording(old: unknown, now: unknown): string {
  if (isNothing(old)) return 'is added';
  if (isNothing(now)) return 'is removed';
  const isShown = [old, now].every((value) => !isRedacted(value) && [value].flat().every((item) => !hasFields(item)));
  return isShown ? `changes from ${shown(old)} to ${shown(now)}` : 'changes';
}

/** Both sides are as the API server holds them, with their defaults. */
export class ObjectChange<Model = unknown> {
  constructor(
    readonly old: Model,
    readonly now: Model,
    private readonly schema: Schema,
    readonly releases: Releases,
    /** The old object's status, if it comes from a cluster. */
    readonly status: unknown,
  ) {}

  /** A fault at `path`. `rule` ends its sentence. */
  fault(path: string, rule: string): Fault {
    return this.faultAt(parseFieldPath(path), rule);
  }

  /** A fault for each difference at or below `path`. `mutable` matches the paths that may differ. */
  immutable(path: string, mutable?: RegExp, rule = `${path} cannot be updated`): Fault[] {
    const steps = parseFieldPath(path);
    const schema = steps.reduce<Schema | undefined>(schemaBelow, this.schema);
    return [...this.differences(steps, schema, mutable)].map((each) => this.faultAt(each, rule));
  }

  /** For a field that may be given a value once. */
  immutableOnceSet(path: string): Fault[] {
    const [old] = this.valuesAt(parseFieldPath(path));
    return isNothing(old) ? [] : this.immutable(path);
  }

  private valuesAt(steps: PathStep[]): unknown[] {
    return [valueAtSteps(this.old, steps), valueAtSteps(this.now, steps)];
  }

  private faultAt(steps: PathStep[], rule: string): Fault {
    const [old, now] = this.valuesAt(steps);
    const path = pathOf(steps);
    // A variable or an encrypted value may stand for the value that is there.
    if ([old, now].some((value) => value instanceof Unknown || (isStandIn(value) && !isRedacted(value))))
      return {
        path,
        reason: `${fieldName(steps)} may change, which only the cluster knows, and ${rule}.`,
        isUndecided: true,
      };
    return { path, reason: `${fieldName(steps)} ${wording(old, now)}, but ${rule}.` };
  }

  private *differences(steps: PathStep[], schema: Schema | undefined, mutable?: RegExp): Generator<PathStep[]> {
    const [old, now] = this.valuesAt(steps);
    if (isSame(old, now, schema) || mutable?.test(pathOf(steps))) return;
    const isList = Array.isArray(old) && Array.isArray(now);
    // A map that comes or goes may hold only what is mutable.
    const isMap = [old, now].every((value) => isNothing(value) || (hasFields(value) && !Array.isArray(value)));
    const keys = unique([old, now].flatMap((value) => (hasFields(value) ? Object.keys(value) : [])));
    const canDescend = isList ? old.length === now.length : isMap && keys.length > 0 && (mutable ?? (old && now));
    if (!canDescend) return yield steps;
    for (const key of keys)
      yield* this.differences([...steps, isList ? Number(key) : key], schemaBelow(schema, key), mutable);
  }
}

export type UpdateRule = (change: ObjectChange<never>) => Fault[];
