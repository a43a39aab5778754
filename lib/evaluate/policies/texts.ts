// What the catalog and the report say about a policy's check.
import type { Check } from '../../check/check.ts';
import { oneLine } from '../../kubernetes/admission/compiled-policy.ts';
import type { Policy, ResourceRule } from '../../kubernetes/admission/policy.ts';
import { BUILTIN_TYPES, isCustomGroup } from '../../kubernetes/api/kinds.ts';
import { unique } from '../../support/collections.ts';
import { listed, quoted, shortened, suggestion } from '../../support/text.ts';

export const sentence = (text: string): string => (/[.!?)]$/.test(text) ? text : `${text}.`);

/** The API server takes a rule with a misspelt resource or the wrong group, and it then matches nothing. */
function misnamed({ apiGroups, resources }: ResourceRule): string[] {
  if (apiGroups.some(isCustomGroup)) return [];
  const known = BUILTIN_TYPES.filter(({ group }) => apiGroups.includes(group)).map(({ resource }) => resource);
  return resources
    .filter((name) => !/[*/]/.test(name) && !known.includes(name))
    .map(
      (name) => `No resource ${quoted(name)} is known in ${listed(apiGroups.map(quoted))}.${suggestion(name, known)}`,
    );
}

function skipReasonOf(allRules: ResourceRule[]): string {
  const rules = allRules.filter(({ operations }) => operations.includes('CREATE') || operations.includes('*'));
  if (rules.length === 0) return 'It does not apply to creating an object, which is what kube-certify judges.';
  const resources = unique(rules.flatMap((rule) => rule.resources));
  return [`Nothing that it matches is in scope. Its rules name ${listed(resources)}.`, ...rules.flatMap(misnamed)].join(
    ' ',
  );
}

export function textsOf({
  metadata,
  spec,
}: Policy): Pick<Check, 'description' | 'rationale' | 'remediation' | 'skipReason'> {
  const annotation = (key: string): string | undefined => oneLine(metadata.annotations?.[key] ?? '') || undefined;
  const messages = unique(spec.validations.flatMap(({ message }) => (message ? sentence(oneLine(message)) : [])));
  return {
    description:
      annotation('kube-certify/description') ??
      annotation('kubernetes.io/description') ??
      shortened([`Objects meet the ValidatingAdmissionPolicy \`${metadata.name}\`.`, ...messages].join(' '), 1000),
    rationale: annotation('kube-certify/rationale') ?? 'It is a house rule, which a cluster can enforce at admission.',
    remediation:
      annotation('kube-certify/remediation') ?? "Edit the field that the finding names, as the policy's message says.",
    skipReason: skipReasonOf(spec.matchConstraints.resourceRules),
  };
}
