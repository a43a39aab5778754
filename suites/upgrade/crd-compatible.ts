import { defineCheck } from '../../lib/check/check.ts';
import { breakingChanges } from '../../lib/kubernetes/validation/updates/crd-narrowing.ts';
import { crdUpdates } from '../../lib/views/upgrade/crd-updates.ts';
import { crdResults, sizedCrd } from '../crd-changes.ts';

export const crdCompatible = defineCheck({
  id: 'upgrade-crd-compatible',
  suite: 'upgrade',
  tags: [],
  mandatoryIn: [],
  description:
    'A CRD keeps its scope and its stored versions. No served version loses a field, changes a type, requires more or allows less, also by a new CEL rule, pattern or format.',
  rationale:
    'The API server accepts most such changes. Then it drops the values of a removed field, and refuses manifests that were valid the day before.',
  remediation:
    'Keep the served version as it was, and make the change in a new version. Waive a changed rule or pattern that you know to allow more.',
  examples: { earlier: sizedCrd('maximum: 10'), failing: sizedCrd('maximum: 5'), passing: sizedCrd('maximum: 20') },
  inputs: { crdUpdates },
  skipReason: 'There is no earlier state, or no CRD replaces one of it.',
  run: ({ crdUpdates }) =>
    crdUpdates.flatMap((update) => crdResults(update, breakingChanges, 'It still takes all that it took.')),
});
