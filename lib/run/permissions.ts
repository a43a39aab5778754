// What a check, or a whole run, must be allowed to list.
import type { Check } from '../check/check.ts';
import type { Config } from '../config/config.ts';
import { BUILTIN_TYPES } from '../kubernetes/api/kinds.ts';
import { resourceName } from '../kubernetes/api/objects.ts';
import { expandNeed, isGroupInSet, type KindSet, type Need, placesToList } from '../snapshot/needs.ts';
import type { ListRight, Survey } from '../snapshot/snapshot.ts';
import { unique, uniqueSorted } from '../support/collections.ts';
import { listed } from '../support/text.ts';
import { needsOf } from '../views/view.ts';

const KIND_SETS: Record<KindSet, string> = {
  'every-kind': 'every kind but Secrets',
  'custom-kinds': 'every custom kind',
  'owner-kinds': "the kinds of its subjects' owners",
};

function describe({ type, everywhere, namespaces }: Need): string {
  if (typeof type === 'string') return KIND_SETS[type];
  if (everywhere || !type.namespaced) return `${resourceName(type)} (cluster-wide)`;
  return namespaces ? `${resourceName(type)} (in ${listed(namespaces)})` : resourceName(type);
}

/** What a check must be allowed to list, and what only sharpens its verdict. */
export function permissionsOf(check: Check): { required: string[]; optional: string[] } {
  const needs = needsOf(check.inputs);
  const required = uniqueSorted(needs.filter(({ role }) => role !== 'optional').map(describe));
  return { required, optional: uniqueSorted(needs.map(describe)).filter((text) => !required.includes(text)) };
}

export interface NeededRights {
  grants: ListRight[];
  /** What a run may ask for beyond the grants, and why that could not be known. */
  leftOut: string[];
}

function leftOutOf(needs: Need[], survey?: Survey): string[] {
  const sets = unique(needs.flatMap(({ type }) => (typeof type === 'string' ? [type] : [])));
  const wantsOwners = sets.includes('owner-kinds');
  if (!survey) {
    return [
      ...(sets.some((set) => set !== 'owner-kinds') ? ['custom kinds that no check names'] : []),
      ...(wantsOwners ? ['other kinds that own the objects under test'] : []),
    ].map((what) => `${what}, since only a cluster can name them`);
  }
  const undiscovered = survey.unavailable.filter(({ group }) => sets.some((set) => isGroupInSet(group, set)));
  const unread = survey.reads.filter(({ error }) => error);
  return [
    ...undiscovered.map(({ group, error }) => `the kinds of ${group}: ${error}`),
    ...(wantsOwners && unread.length > 0
      ? [`the kinds that own objects which could not be read, as when ${unread[0]?.error}`]
      : []),
  ];
}

/** The lists that a run would ask for. Without a survey, of Kubernetes' own kinds and those that checks name. */
export function accessFor(allNeeds: Need[], config: Config, survey?: Survey): NeededRights {
  const needs = allNeeds.filter((need) => need.when?.(config) !== false);
  const named = unique(needs.flatMap(({ type }) => (typeof type === 'string' ? [] : [type])));
  const known = survey
    ? [...survey.served, ...named.filter((type) => survey.unavailable.some(({ group }) => group === type.group))]
    : [...BUILTIN_TYPES, ...named];
  const grants = needs
    .flatMap((need) => expandNeed(need, known, config))
    .flatMap((need) => placesToList(need, config).map((namespace) => ({ type: need.type, namespace })));
  return { grants: [...grants, ...(survey?.owners ?? [])], leftOut: leftOutOf(needs, survey) };
}
