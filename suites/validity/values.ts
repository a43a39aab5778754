import { defineCheck, type Result } from '../../lib/check/check.ts';
import { CRD } from '../../lib/kubernetes/api/kinds.ts';
import { isA } from '../../lib/kubernetes/api/objects.ts';
import type { Releases } from '../../lib/kubernetes/api/releases.ts';
import { releases } from '../../lib/views/cluster/releases.ts';
import { type Declared, declaredObjects } from '../../lib/views/validity/declared.ts';
import { pod } from '../examples.ts';
import { deploymentVerdicts } from './csv-deployments.ts';
import { resultsOn, VALIDITY } from './findings.ts';

function deploymentResults(declared: Declared, releases: Releases): Result[] {
  const verdicts = deploymentVerdicts(declared.written(), releases);
  const faults = verdicts.flatMap((verdict) => declared.besideTypeFaults(verdict).faults);
  return resultsOn(declared, faults, verdicts.length > 0 && 'Its deployments break none of the rules that we know.');
}

export const values = defineCheck({
  id: 'validity-values',
  ...VALIDITY,
  description:
    "The API server would accept the values in a manifest of one of Kubernetes' own kinds, and in a CSV's deployments: required fields, enumerations, names, ranges, quantities, schedules, duplicates, and rules across fields, such as a mount without its volume or a request above its limit. The expressions of an admission policy or webhook compile. Labels, selectors and placement are left to their own checks.",
  rationale:
    'No schema holds these rules, so a chart renders and a schema validator passes. The API server refuses the object only when it is applied, often half-way through a release.',
  remediation: 'Correct the field that the finding names. Its reason says what the API server expects there.',
  examples: {
    failing: pod({ container: 'resources: {requests: {memory: 1Gi}, limits: {memory: 512Mi}}' }),
    passing: pod({ container: 'resources: {requests: {memory: 512Mi}, limits: {memory: 1Gi}}' }),
  },
  inputs: { declaredObjects, releases },
  skipReason: "No manifest of one of Kubernetes' own kinds is in scope. An object from a cluster was already admitted.",
  run: ({ declaredObjects, releases }) =>
    declaredObjects.flatMap((declared) => {
      // validity-custom-resources judges a CRD.
      if (isA(declared.object, CRD)) return [];
      const verdict = declared.verdict();
      if (!verdict) return deploymentResults(declared, releases);
      const praise = verdict.unknown.length === 0 && 'Its values break none of the rules that we know.';
      return resultsOn(declared, [...verdict.faults, ...declared.dataFaults], praise);
    }),
});
