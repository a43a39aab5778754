import { compliant, defineCheck, nonCompliant, type Result } from '../../lib/check/check.ts';
import { quoted } from '../../lib/support/text.ts';
import { everyObject } from '../../lib/views/objects/objects.ts';
import { exampleConditions, NO_CONDITIONS, pathOf, textOf, withConditions } from './conditions.ts';
import { RENAMED_PRODUCT, termFields, termFinder } from './wording.ts';

export const conditionTerms = defineCheck({
  id: 'events-condition-terms',
  suite: 'events',
  tags: ['core', 'rename'],
  mandatoryIn: ['default'],
  description:
    "No status condition's type, reason or message holds one of `wording.retiredTerms`. Text that matches `wording.allow`, and the object's own name, also as `namespace/name`, may keep it.",
  rationale:
    'Conditions do not expire as events do. Many controllers write one only when its status or reason changes, so the old text stays on every existing object long after the code has the new one.',
  remediation:
    'Change the text in the controller, and have it update a condition when the message differs too. Remove conditions of a retired type from the list: setting the new type leaves the old one there.',
  examples: {
    config: RENAMED_PRODUCT,
    failing: exampleConditions('type: Ready, status: "True", reason: Complete, message: Skylark is complete'),
    passing: exampleConditions('type: Ready, status: "True", reason: Complete, message: Tuning is complete'),
  },
  requires: ['wording.retiredTerms'],
  inputs: { objects: everyObject },
  skipReason: NO_CONDITIONS,
  *run({ objects }, { config }) {
    const findTerms = termFinder(config.wording);
    for (const [subject, conditions] of withConditions(objects)) {
      // A history repeats its entries, and one finding is enough for each text.
      const faults = new Map<string, Result>();
      for (const condition of conditions) {
        const { type, fields } = condition;
        for (const field of ['type', 'reason', 'message']) {
          const text = textOf(fields[field]);
          for (const use of findTerms([text], subject)) {
            const place = { subject, path: pathOf(condition, field), key: `${type} ${use.from}` };
            const which = type && field !== 'type' ? `the condition ${type}` : 'a condition';
            const reason = `The ${field} of ${which} is ${quoted(text)}. "${use.from}" is now called "${use.to}".`;
            faults.set(reason, nonCompliant(place, reason, { ...termFields(use), type: type ? [type] : [] }));
          }
        }
      }
      yield* faults.size > 0 ? faults.values() : [compliant(subject, 'Its conditions hold no retired term.')];
    }
  },
});
