// OLM v1's check of a CRD before an upgrade. It knows some changes of a schema to be safe, and refuses all others.
import { isDeepStrictEqual } from 'node:util';
import { isRecord, unique } from '../../../support/collections.ts';
import type { PathStep } from '../../../support/field-path.ts';
import type { Crd } from '../../api/kinds.ts';
import { type CrdSchema, innerSchemas } from '../crd-schema.ts';
import { type Fault, pathOf, shown } from '../faults.ts';
import {
  convertsByWebhook,
  fieldAt,
  schemaPairs,
  schemasOf,
  scopeFaults,
  storedVersionFaults,
  type VersionSchema,
} from './crd-versions.ts';

type Keywords = Record<string, unknown>;

const isWithin = (some: unknown, all: unknown): boolean =>
  [some ?? []].flat().every((item) => [all ?? []].flat().some((other) => isDeepStrictEqual(item, other)));
const isRaised = (old: unknown, now: unknown): boolean => now === undefined || Number(now) >= Number(old);
const isLowered = (old: unknown, now: unknown): boolean => now === undefined || Number(now) <= Number(old);

/** By keyword, whether its change is safe. The schemas below properties and items are compared on their own. */
const SAFE: Record<string, (old: unknown, now: unknown) => boolean> = {
  description: () => true,
  properties: () => true,
  items: () => true,
  required: (old, now) => isWithin(now, old),
  enum: (old, now) => old !== undefined && isWithin(old, now),
  ...Object.fromEntries(['maximum', 'maxLength', 'maxItems', 'maxProperties'].map((keyword) => [keyword, isRaised])),
  ...Object.fromEntries(['minimum', 'minLength', 'minItems', 'minProperties'].map((keyword) => [keyword, isLowered])),
};

/** Go tells an empty value of these from none. */
const POINTERS = /^(default|example|additionalProperties|m(in|ax).*|optionalOldSelf)$/;

function decoded(schema: CrdSchema): CrdSchema {
  const isEmpty = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0);
  return JSON.parse(
    JSON.stringify(schema, (key, value) =>
      /^\D/.test(key) && isEmpty(value) && !POINTERS.test(key) ? undefined : value,
    ),
  );
}

function changeOf(keyword: string, old: unknown, now: unknown): string {
  if (keyword === 'additionalProperties' && isRecord(old) && isRecord(now))
    return "changes the schema of its map's values";
  if (keyword === 'example' || [old, now].flat().some(isRecord)) return `changes its ${keyword}`;
  return `changes its ${keyword} from ${shown(old)} to ${shown(now)}`;
}

interface Refusal {
  steps: PathStep[];
  keyword?: string;
  change: string;
  /** OLM names each field below a removed one too. */
  isImplied?: boolean;
}

function* refusals(
  old: CrdSchema,
  now: CrdSchema | undefined,
  steps: PathStep[],
  isImplied = false,
): Generator<Refusal> {
  if (!now) yield { steps, change: 'is removed', isImplied };
  else
    for (const keyword of unique([...Object.keys(old), ...Object.keys(now)])) {
      const [before, after] = [(old as Keywords)[keyword], (now as Keywords)[keyword]];
      if (!SAFE[keyword]?.(before, after) && !isDeepStrictEqual(before, after))
        yield { steps, keyword, change: changeOf(keyword, before, after) };
    }
  const successors = new Map(innerSchemas(now ?? {}).map(([inner, ...below]) => [below.join(), inner]));
  for (const [inner, ...below] of innerSchemas(old))
    yield* refusals(inner, successors.get(below.join()), [...steps, ...below], !now);
}

const refusalsBetween = (old: VersionSchema, now: VersionSchema): Refusal[] => [
  ...refusals(decoded(old.schema), decoded(now.schema), now.steps),
];

const faultOf = (context: string, { steps, keyword, change }: Refusal): Fault => ({
  path: pathOf(keyword ? [...steps, keyword] : steps),
  reason: `${context}, ${fieldAt(steps)} ${change}, which OLM v1 refuses.`,
});

/** Kubernetes' order: alpha, beta, then stable, each by its numbers. Any other name comes first. */
function rankOf({ name }: VersionSchema): number {
  const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(name) ?? [];
  return major ? (stage === 'alpha' ? 1 : stage ? 2 : 3) * 1e8 + Number(major) * 1e4 + Number(minor) : 0;
}

/** What OLM holds against each served version as a successor of each earlier one. */
function amongServed(crd: Crd): (Fault & Pick<Refusal, 'isImplied'>)[] {
  const served = schemasOf(crd)
    .filter(({ isServed }) => isServed)
    .sort((a, b) => rankOf(a) - rankOf(b));
  return served.flatMap((later, index) =>
    served.slice(0, index).flatMap((earlier) =>
      refusalsBetween(earlier, later).map((refusal) => ({
        ...faultOf(`From ${earlier.name} to ${later.name} without a conversion webhook`, refusal),
        isImplied: refusal.isImplied,
      })),
    ),
  );
}

function newAmongServed(old: Crd, now: Crd): Fault[] {
  const known = new Set(amongServed(old).map(({ reason }) => reason));
  const faults = amongServed(now).filter(({ reason }) => !known.has(reason));
  const plain = faults.filter(({ isImplied }) => !isImplied);
  return plain.length > 0 ? plain : faults;
}

export const preflightFaults = (old: Crd, now: Crd): Fault[] => [
  ...scopeFaults(old, now),
  ...storedVersionFaults(old, now),
  ...schemaPairs(old, now).flatMap(([before, after]) =>
    refusalsBetween(before, after).flatMap((refusal) =>
      refusal.isImplied ? [] : faultOf(`In ${after.name}`, refusal),
    ),
  ),
  ...(convertsByWebhook(now) ? [] : newAmongServed(old, now)),
];
