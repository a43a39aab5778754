// What an operator of OLM v1 asks for. Its two kinds keep that in different fields.
import type { Place } from '../../lib/check/check.ts';
import { isA } from '../../lib/kubernetes/api/objects.ts';
import { CLUSTER_EXTENSION, type ClusterExtension, type EarlyOperator } from '../../lib/kubernetes/olm/olm.ts';

export type Extension = ClusterExtension | EarlyOperator;

export interface VersionRequest {
  packageName?: string;
  version?: string;
  at(field: 'packageName' | 'version'): Place;
}

// Not a type guard: the two kinds' shapes are too alike for one to narrow.
export const isClusterExtension = (extension: Extension): boolean => isA(extension, CLUSTER_EXTENSION);

export function requestOf(extension: Extension): VersionRequest {
  const [path, { packageName, version } = {}] = isClusterExtension(extension)
    ? ['spec.source.catalog', (extension as ClusterExtension).spec.source?.catalog]
    : ['spec', (extension as EarlyOperator).spec];
  const fields = { requested: version === undefined ? [] : [version] };
  return { packageName, version, at: (field) => ({ subject: extension, path: `${path}.${field}`, fields }) };
}
