// From the policies that a user named, or that a report carries, to checks. Import it lazily, since it loads CEL.
import type { Check } from '../check/check.ts';
import type { PolicyInput } from '../kubernetes/admission/policy.ts';
import { describeObject, type KubeObject } from '../kubernetes/api/objects.ts';
import type { ListRight } from '../snapshot/snapshot.ts';
import type { ConnectionOptions } from '../sources/cluster/connection.ts';
import { readPolicyFiles } from '../sources/files/policies.ts';
import { policyChecks } from '../evaluate/policies/policy-check.ts';
import { policySetOf } from '../evaluate/policies/policy-set.ts';

export interface LoadedPolicies {
  checks: Check[];
  /** What the report carries. */
  objects: KubeObject[];
  /** What was listed to get the cluster's policies. */
  grants: ListRight[];
  /** For the policies of an earlier state. */
  compile: (objects: KubeObject[]) => Check[];
}

function loaded(inputs: PolicyInput[], grants: ListRight[] = []): LoadedPolicies {
  const set = policySetOf(inputs);
  return { checks: policyChecks(set), objects: set.objects, grants, compile: checksOfReport };
}

/** With `cluster`, also that cluster's policies. An object in a file takes the place of the cluster's of that name. */
export async function loadPolicies(
  paths: string[],
  cluster?: ConnectionOptions & { namespaces: string[]; allNamespaces?: boolean; onNotice?: (notice: string) => void },
): Promise<LoadedPolicies> {
  const inFiles = readPolicyFiles(paths, { mustHoldPolicy: !cluster });
  if (!cluster) return loaded(inFiles);
  const { readClusterPolicies } = await import('../sources/cluster/policies.ts');
  const { inputs, grants } = await readClusterPolicies(cluster, inFiles);
  const replaced = new Set(inFiles.map(({ object }) => describeObject(object)));
  return loaded([...inputs.filter(({ object }) => !replaced.has(describeObject(object))), ...inFiles], grants);
}

/** The checks of the objects in a report's `policies`. They are data, so repeating a run needs no trust. */
export const checksOfReport = (objects: KubeObject[]): Check[] =>
  loaded(objects.map((object, index) => ({ object, placeOf: () => `policies[${index}] of the report` }))).checks;
