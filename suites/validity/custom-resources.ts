import { defineCheck, type Result } from '../../lib/check/check.ts';
import { CRD } from '../../lib/kubernetes/api/kinds.ts';
import { isA } from '../../lib/kubernetes/api/objects.ts';
import type { Releases } from '../../lib/kubernetes/api/releases.ts';
import { ruleFaults } from '../../lib/kubernetes/validation/crd-rule-faults.ts';
import { versionFaults } from '../../lib/kubernetes/validation/crd-versions.ts';
import { asValidated, type CustomVersion, judgeCustom } from '../../lib/kubernetes/validation/custom-resources.ts';
import type { Fault } from '../../lib/kubernetes/validation/faults.ts';
import { releases } from '../../lib/views/cluster/releases.ts';
import { customVersions } from '../../lib/views/validity/custom-versions.ts';
import { type Declared, declaredObjects } from '../../lib/views/validity/declared.ts';
import { crdWith, manifests } from '../examples.ts';
import { resultsOn, VALIDITY } from './findings.ts';

function crdResults(declared: Declared, releases: Releases): Result[] {
  const { object } = declared;
  const verdict = isA(object, CRD) ? declared.verdict() : undefined;
  if (!isA(object, CRD) || !verdict) return [];
  const inSchemas = object.spec.versions.flatMap((_, index) => versionFaults(object, index, releases));
  const onePerField = new Map([...inSchemas, ...verdict.faults].map((fault) => [fault.path, fault]));
  return resultsOn(declared, [...onePerField.values()], verdict.unknown.length === 0 && 'It is a valid CRD.');
}

function resourceFaults(declared: Declared, version: CustomVersion, releases: Releases): Fault[] {
  const { unknown, faults } = declared.besideTypeFaults(judgeCustom(declared.written(), version, releases));
  // The server evaluates a CRD's rules only on a resource that fits the schema.
  const fits = unknown.length + faults.length + declared.typeFaults.length === 0;
  return fits ? ruleFaults(asValidated(declared.written(), version), version.schema) : [...unknown, ...faults];
}

const widget = (size: number): string =>
  manifests(
    crdWith('name: v1, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, minimum: 1}}}}'),
    `
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: small}
    size: ${size}`,
  );

export const customResources = defineCheck({
  id: 'validity-custom-resources',
  ...VALIDITY,
  description:
    'A custom resource fits the schema of its CRD once the defaults are applied, has no unknown field, and meets the CEL rules of the schema. The CRD may stand anywhere in the input, or in `kubernetes.crds`; without it the resource is not examined. A CRD is itself valid, with a structural schema and with CEL rules that compile and stay within the estimated cost.',
  rationale:
    'The API server refuses a resource that breaks its schema, and drops the fields that the schema lacks, so the operator never sees them. An invalid CRD stops the install before anything else exists.',
  remediation:
    'Correct the field that the finding names. If the target has another release of the CRD, give that one to `--crds`.',
  examples: { failing: widget(0), passing: widget(1) },
  inputs: { declaredObjects, customVersions, releases },
  skipReason: 'No manifest of a CRD is in scope, and no custom resource whose CRD is known. Give CRDs with --crds.',
  *run({ declaredObjects, customVersions, releases }) {
    for (const declared of declaredObjects) yield* crdResults(declared, releases);
    for (const [declared, versions] of customVersions) {
      // Of several releases of a CRD, the target may have any.
      const [fewest] = versions
        .map((version) => resourceFaults(declared, version, releases))
        .sort((a, b) => a.length - b.length);
      if (fewest) yield* resultsOn(declared, fewest, 'It fits the schema of its CRD.');
    }
  },
});
