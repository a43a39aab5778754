import { expect } from 'chai';
import * as z from 'zod';
import { applicationFields } from '../lib/sources/files/renderers/argo/application-fields.ts';
import { applicationSetSchema, generatorSchema } from '../lib/sources/files/renderers/argo/application-set-fields.ts';
import { kustomizationFields } from '../lib/sources/files/renderers/flux/kustomization.ts';
import { helmReleaseFields } from '../lib/sources/files/renderers/flux/release.ts';
import { providerSchema, resourceSetSchema } from '../lib/sources/files/renderers/flux/resource-set-inputs.ts';
import * as sources from '../lib/sources/files/renderers/flux/source-fields.ts';
import { readPackageFile } from '../lib/support/package-files.ts';

// The names of the fields below spec in each CRD.
const CRDS = JSON.parse(readPackageFile('test/fixtures/gitops-fields.json'));

/** Each table, with the fields that it has for another version, or for another place where it is used. */
const TABLES = {
  Kustomization: [kustomizationFields, /^validation$/],
  HelmRelease: [helmReleaseFields, /^chart\.spec\.suspend$/],
  GitRepository: [sources.gitRepositoryFields, /^(accessFrom|gitImplementation)$/],
  OCIRepository: [sources.ociRepositoryFields],
  HelmRepository: [sources.helmRepositoryFields],
  HelmChart: [sources.helmChartFields, /^sourceRef\.namespace$/],
  ArtifactGenerator: [sources.artifactGeneratorFields],
  ApplicationSet: [applicationSetSchema],
  generator: [generatorSchema],
  ResourceSet: [resourceSetSchema],
  ResourceSetInputProvider: [providerSchema],
  Application: [applicationFields, /^sourceHydrator\.drySource\.(chart|name|ref|tagPrefix)$/],
};

/** A field that is taken whole, whatever it holds, ends a path. */
function pathsOf(schema, path = []) {
  const inner = schema.anyOf?.[0] ?? schema.items;
  if (inner) return pathsOf(inner, path);
  if (!schema.properties) return [path.join('.')];
  expect(schema.additionalProperties, `${path.join('.')} is open`).to.equal(false);
  return Object.entries(schema.properties).flatMap(([key, child]) => pathsOf(child, [...path, key]));
}

describe('the table of fields', () => {
  for (const [kind, [table, extra]] of Object.entries(TABLES))
    it(`of a ${kind} is that of ${CRDS[kind].of}`, () => {
      const ours = pathsOf(z.toJSONSchema(table, { io: 'input' }));
      const covers = (own, real) => real === own || real.startsWith(`${own}.`);
      expect(CRDS[kind].fields.filter((real) => !ours.some((own) => covers(own, real)))).to.eql([]);
      expect(ours.filter((own) => !extra?.test(own) && !CRDS[kind].fields.some((real) => covers(own, real)))).to.eql(
        [],
      );
    });
});
