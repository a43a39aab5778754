// A policy on pods admits a Deployment, and the cluster then denies its pods. Manifests have no pods to show that.
import { POLICY_SUITE } from '../../config/profiles.ts';
import { builtinType, POD } from '../../kubernetes/api/kinds.ts';
import { groupKindOf, isObserved } from '../../kubernetes/api/objects.ts';
import { uniqueSorted } from '../../support/collections.ts';
import { listed } from '../../support/text.ts';
import type { PassCoverage } from '../coverage.ts';
import type { Plan } from '../plan.ts';

/** A warning for each such policy. */
export function unjudgedTemplates(accounts: PassCoverage[], plan: Plan): string[] {
  return plan.checks.flatMap(({ check, needs, skipped }) => {
    const named = new Set(needs.map(({ type }) => type));
    if (skipped || check.suite !== POLICY_SUITE || !named.has(POD)) return [];
    const missed = accounts
      .flatMap(({ workloads }) => workloads.inScope)
      .flatMap(({ object }) => (isObserved(object) ? [] : (builtinType(groupKindOf(object)) ?? [])))
      .filter((type) => !named.has(type));
    const resources = listed(uniqueSorted(missed.map(({ resource }) => resource)));
    const message = `${check.id} names pods but not ${resources}, so their pod templates were not judged, and a cluster may still deny their pods. Add these resources to its rules and expressions.`;
    return missed.length > 0 ? [message] : [];
  });
}
