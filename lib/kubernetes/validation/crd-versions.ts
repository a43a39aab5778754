// The versions of a CRD, as far as their schemas can be relied on.
import { getOrCreate, isRecord, oncePer } from '../../support/collections.ts';
import type { PathStep } from '../../support/field-path.ts';
import type { Crd } from '../api/kinds.ts';
import type { Releases } from '../api/releases.ts';
import { schemaRuleFaults } from './compiled-cel.ts';
import type { CrdSchema } from './crd-schema.ts';
import type { CustomVersion } from './custom-resources.ts';
import type { Fault } from './faults.ts';
import { structuralFaults } from './structural-schema.ts';

/** A snapshot of a cluster, or of version 0.1.0, has only the names of a schema's top-level properties. */
const isOutline = ({ properties, ...rest }: CrdSchema): boolean =>
  isRecord(properties) &&
  [rest, ...Object.values(properties)].every((part) => isRecord(part) && Object.keys(part).length === 0);

export function schemaAt({ apiVersion, spec }: Crd, index: number): CrdSchema | undefined {
  const schema = spec.versions[index]?.schema?.openAPIV3Schema as CrdSchema | undefined;
  return apiVersion.endsWith('/v1') && isRecord(schema) && !isOutline(schema) ? schema : undefined;
}

// Every resource of a kind asks, in every unit.
const judgedOf = oncePer<Crd, Map<string, Fault[]>>(() => new Map());

export const stepsToSchema = (index: number): PathStep[] => ['spec', 'versions', index, 'schema', 'openAPIV3Schema'];

export function structureFaults(crd: Crd, index: number, releases: Releases): Fault[] {
  return getOrCreate(judgedOf(crd), `${index}/${releases.first}/${releases.last}`, () => {
    const schema = schemaAt(crd, index);
    return schema ? structuralFaults(schema, stepsToSchema(index), releases) : [];
  });
}

/** The faults in the schema of a CRD's version, or if its structure is sound, in its CEL rules. */
export function versionFaults(crd: Crd, index: number, releases: Releases): Fault[] {
  const [schema, faults] = [schemaAt(crd, index), structureFaults(crd, index, releases)];
  return schema && faults.length === 0 ? schemaRuleFaults(schema, stepsToSchema(index), releases) : faults;
}

export const versionOf = (apiVersion: string): string => apiVersion.slice(apiVersion.indexOf('/') + 1);

export const servedVersions = ({ spec }: Crd): string[] =>
  spec.versions.flatMap(({ name, served }) => (served ? name : []));

/** Nothing if the CRD does not serve the version, or has no valid schema for it. */
export function customVersion(crd: Crd, apiVersion: string, releases: Releases): CustomVersion | undefined {
  const { versions, preserveUnknownFields = false } = crd.spec;
  const index = versions.findIndex(({ name, served }) => served && name === versionOf(apiVersion));
  const schema = schemaAt(crd, index);
  if (!schema || structureFaults(crd, index, releases).length > 0) return undefined;
  return {
    schema,
    dropsStatus: versions[index]?.subresources?.status !== undefined,
    keepsUnknownFields: preserveUnknownFields,
  };
}
