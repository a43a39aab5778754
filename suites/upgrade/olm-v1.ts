import { defineCheck } from '../../lib/check/check.ts';
import { preflightFaults } from '../../lib/kubernetes/validation/updates/olm-v1-preflight.ts';
import { crdUpdates } from '../../lib/views/upgrade/crd-updates.ts';
import { bundle } from '../bundle/examples.ts';
import { crdResults, sizedCrd } from '../crd-changes.ts';

const withSize = (keywords: string): string =>
  bundle({
    spec: 'customresourcedefinitions: {owned: [{name: widgets.example.com, kind: Widget, version: v1}]}',
    manifests: { 'crd.yaml': sizedCrd(keywords) },
  });

export const olmV1 = defineCheck({
  id: 'upgrade-olm-v1',
  suite: 'upgrade',
  tags: [],
  mandatoryIn: [],
  advisory: true,
  description:
    "The CRDs of a bundle pass OLM v1's upgrade check. It allows new optional fields, fewer required ones, more values of an enum, wider bounds and other descriptions. It refuses any other change of a schema, and the same differences between served versions without a conversion webhook.",
  rationale:
    'OLM v1 does not upgrade to such a bundle, even where the change is harmless, until each user turns the check off.',
  remediation:
    'Take the change back, or make it in a new version with a conversion webhook. Otherwise tell users to set `spec.install.preflight.crdUpgradeSafety.enforcement: None`.',
  examples: {
    earlier: withSize('maximum: 10'),
    failing: withSize('maximum: 10, default: 1'),
    passing: withSize('maximum: 20'),
  },
  inputs: { crdUpdates },
  skipReason: 'There is no earlier state, or no CRD of a bundle replaces one of it.',
  run: ({ crdUpdates }) =>
    crdUpdates
      .filter(({ isInBundle }) => isInBundle)
      .flatMap((update) => crdResults(update, preflightFaults, 'OLM v1 would upgrade it.')),
});
