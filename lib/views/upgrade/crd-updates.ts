// The CRDs under test beside those that they replace.
import { isDeepStrictEqual } from 'node:util';
import { CRD, type Crd } from '../../kubernetes/api/kinds.ts';
import { isA } from '../../kubernetes/api/objects.ts';
import type { Releases } from '../../kubernetes/api/releases.ts';
import { schemaAt, structureFaults } from '../../kubernetes/validation/crd-versions.ts';
import { releases } from '../cluster/releases.ts';
import { defineView, type View } from '../view.ts';
import { updates } from './updates.ts';

export interface CrdUpdate {
  /** What findings are about. */
  subject: Crd;
  old: Crd;
  now: Crd;
  isChanged: boolean;
  isInBundle: boolean;
  /** Why their schemas cannot be compared. */
  obstacle?: string;
}

const hasSoundSchemas = (crd: Crd, releases: Releases): boolean =>
  crd.spec.versions.every((_, index) => schemaAt(crd, index) && structureFaults(crd, index, releases).length === 0);

function obstacleOf(old: Crd, now: Crd, releases: Releases): string | undefined {
  if (!hasSoundSchemas(now, releases)) return 'A version has no valid schema, so the change cannot be judged.';
  if (hasSoundSchemas(old, releases)) return undefined;
  return 'The earlier state lacks a valid schema of a version. A snapshot of a cluster keeps only its outline.';
}

export const crdUpdates: View<CrdUpdate[]> = defineView({
  uses: { updates, releases },
  compute: ({ updates, releases }) =>
    updates.flatMap(({ before: { object: old }, after: { object: now, entry, unit } }) => {
      if (!isA(old, CRD) || !isA(now, CRD)) return [];
      const isChanged = !isDeepStrictEqual(old.spec, now.spec);
      const obstacle = isChanged ? obstacleOf(old, now, releases) : undefined;
      return { subject: entry.object as Crd, old, now, isChanged, isInBundle: unit?.kind === 'bundle', obstacle };
    }),
});
