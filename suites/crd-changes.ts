// What the checks on a change of a CRD share.
import { compliant, faultsOr, nonCompliant, type Result, unknown } from '../lib/check/check.ts';
import type { Crd } from '../lib/kubernetes/api/kinds.ts';
import type { Fault } from '../lib/kubernetes/validation/faults.ts';
import type { CrdUpdate } from '../lib/views/upgrade/crd-updates.ts';
import { crdWith } from './examples.ts';

export function crdResults(
  { subject, old, now, isChanged, obstacle }: CrdUpdate,
  faultsOf: (old: Crd, now: Crd) => Fault[],
  praise: string,
): Result[] {
  if (obstacle) return [unknown(subject, obstacle)];
  const faults = isChanged ? faultsOf(old, now) : [];
  return faultsOr(
    faults.map(({ path, reason }) => nonCompliant({ subject, path, key: reason }, reason)),
    compliant(subject, praise),
  );
}

/** For examples: a CRD whose one field has these keywords. */
export const sizedCrd = (keywords: string): string =>
  crdWith(`name: v1, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, ${keywords}}}}}`);
