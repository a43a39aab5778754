import { compliant, defineCheck, faultsOr, nonCompliant } from '../../lib/check/check.ts';
import { quoted } from '../../lib/support/text.ts';
import { customResources } from '../../lib/views/objects/objects.ts';
import { type PlacedCondition, exampleConditions, pathOf, textOf, withConditions } from './conditions.ts';

const STATUSES: unknown[] = ['True', 'False', 'Unknown'];

function* faultsOf(conditions: PlacedCondition[]): Iterable<[PlacedCondition, field: string, text: string]> {
  const seen = new Set<string>();
  for (const condition of conditions) {
    const { type, list, fields } = condition;
    if (seen.has(`${list} ${type}`)) yield [condition, 'type', 'is in its list more than once. Types must be unique'];
    seen.add(`${list} ${type}`);
    if (!STATUSES.includes(fields.status)) {
      const actual = fields.status === undefined ? 'no status' : `the status ${JSON.stringify(fields.status)}`;
      yield [condition, 'status', `has ${actual}. It needs the text "True", "False" or "Unknown"`];
    }
    const reason = textOf(fields.reason);
    if (/\s/.test(reason)) yield [condition, 'reason', `has the reason ${quoted(reason)}. It needs one without blanks`];
  }
}

export const conditionFormat = defineCheck({
  id: 'events-condition-format',
  suite: 'events',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    "In a custom resource's conditions, each type stands once, the status is `True`, `False` or `Unknown`, and the reason has no blanks. Lists without types, such as a CSV's history, are left out.",
  rationale:
    '`kubectl wait`, health checks and other controllers look a condition up by its type and compare its status. With two of one type they may read the stale one, and with another word as the status they wait for ever.',
  remediation:
    'Have the controller replace a condition by its type, as `meta.SetStatusCondition` does, and put sentences into the message. With `metav1.Condition` and `+listType=map` in the CRD, the API server enforces this.',
  examples: {
    failing: exampleConditions(
      'type: Ready, status: "False", reason: Not ready',
      'type: Ready, status: "True", reason: Complete',
    ),
    passing: exampleConditions('type: Ready, status: "True", reason: Complete'),
  },
  inputs: { customResources },
  skipReason: 'No custom resource in scope was read from a cluster and has conditions with types.',
  *run({ customResources }) {
    for (const [subject, conditions] of withConditions(customResources)) {
      const typed = conditions.filter(({ type }) => type);
      if (typed.length === 0) continue;
      const faults = [...faultsOf(typed)].map(([condition, field, text]) => {
        const { type } = condition;
        const place = { subject, path: pathOf(condition, field), key: type };
        return nonCompliant(place, `The condition ${type} ${text}.`, { type: [type] });
      });
      yield* faultsOr(faults, compliant(subject, 'Its conditions are well-formed.'));
    }
  },
});
