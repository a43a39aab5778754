// An object as the API server hands it to a policy when it is created.
import type { Crd } from '../api/kinds.ts';
import { isObserved, type KubeObject, typeKeyOf } from '../api/objects.ts';
import type { Releases } from '../api/releases.ts';
import { namedStruct, schemaOf } from '../api/schemas.ts';
import { type CelFields, Unknown } from '../cel/unknown.ts';
import { type CrdSchema, withDefaults } from '../validation/crd-schema.ts';
import { decoded } from './decoded.ts';
import { ON_CREATE } from './on-create.ts';

const SET_BY_SERVER = {
  // The server draws it at random, so any will do.
  uid: '00000000-0000-4000-8000-000000000000',
  creationTimestamp: new Unknown('the time at which it is created'),
  generation: new Unknown('metadata.generation, which only some kinds have', false),
  managedFields: new Unknown('metadata.managedFields, which a snapshot leaves out'),
};

export const versionOf = ({ apiVersion }: { apiVersion: string }): string =>
  apiVersion.slice(apiVersion.indexOf('/') + 1);

/** A custom resource gets its defaults only if its `crd` is known. */
export function asAdmitted(object: KubeObject, releases: Releases, crd?: Crd): CelFields {
  const schema = schemaOf(object, releases);
  const version = crd?.spec.versions.find(({ name }) => name === versionOf(object));
  const { status, ...withoutStatus } = object;
  const dropsStatus = status !== undefined && (schema ? object.kind !== 'Node' : version?.subresources?.status);
  const given = dropsStatus ? withoutStatus : object;

  let admitted: CelFields;
  if (schema) {
    admitted = decoded(given, schema, isObserved(object)) as CelFields;
  } else {
    admitted = { ...(withDefaults(given, version?.schema?.openAPIV3Schema as CrdSchema | undefined) as CelFields) };
    admitted.metadata = decoded(object.metadata, namedStruct('meta.v1.ObjectMeta', releases), false);
  }
  const metadata = admitted.metadata as CelFields;
  delete metadata.resourceVersion;
  // A snapshot names an object by its prefix if it has no other name.
  if (metadata.name === metadata.generateName) metadata.name = new Unknown('the name that the API server generates');
  admitted.metadata = { ...SET_BY_SERVER, ...metadata };
  if (schema) ON_CREATE[typeKeyOf(object)]?.(admitted as never, isObserved(object));
  return admitted;
}
