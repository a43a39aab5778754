import { compliant, defineCheck, faultsOr, nonCompliant } from '../../lib/check/check.ts';
import { quoted } from '../../lib/support/text.ts';
import { events } from '../../lib/views/objects/events.ts';
import { exampleEvent, NO_EVENTS, placeOf, titleOf } from './event-checks.ts';
import { RENAMED_PRODUCT, termFields, termFinder } from './wording.ts';

export const retiredTerms = defineCheck({
  id: 'events-retired-terms',
  suite: 'events',
  tags: ['core', 'rename'],
  mandatoryIn: ['default'],
  description:
    "No event's message, reason or action holds one of `wording.retiredTerms`, in any letter case or inside a word. Text that matches `wording.allow`, and the name of the event's object, also as `namespace/name`, may keep it.",
  rationale:
    'Events are what people read in `kubectl describe` when something is wrong. A name that is in no manual any more sends them searching for another product, and no compiler or API server notices it.',
  remediation:
    'Change the text in the controller that the finding names. If the name is kept on purpose, such as that of a variable or an API group, add it to `wording.allow`.',
  examples: {
    config: RENAMED_PRODUCT,
    failing: exampleEvent({ message: 'Skylark applied the package to SKYLARK_ROOT' }),
    passing: exampleEvent({ message: 'Tuner applied the package to SKYLARK_ROOT' }),
  },
  requires: ['wording.retiredTerms'],
  inputs: { events },
  skipReason: NO_EVENTS,
  *run({ events }, { config }) {
    const findTerms = termFinder(config.wording);
    for (const event of events) {
      const faults = findTerms([...event.messages, event.reason, event.action], event.subject).map((use) =>
        nonCompliant(
          placeOf(event, use.from),
          `${titleOf(event)} says ${quoted(use.texts[0] ?? '')}. "${use.from}" is now called "${use.to}".`,
          termFields(use),
        ),
      );
      yield* faultsOr(faults, compliant(placeOf(event), `${titleOf(event)} holds no retired term.`));
    }
  },
});
