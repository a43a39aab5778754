import { compliant, defineCheck, faultsOr, nonCompliant } from '../../lib/check/check.ts';
import type { Key } from '../../lib/kubernetes/labels/key-uses.ts';
import { quoted } from '../../lib/support/text.ts';
import { keySearch } from '../../lib/views/objects/keys.ts';
import { pod } from '../examples.ts';
import { keyReplacer, MOVED_DOMAIN } from './retired-keys.ts';

export const migrationOrphans = defineCheck({
  id: 'labels-migration-orphans',
  suite: 'labels',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'An object or template that has a label in one of `labels.retiredDomains` has the replacement of that label too, with the same value.',
  rationale:
    'A controller that selects by the new key does not see an object that has only the old one. It never updates it or cleans it up, and may create a second one beside it.',
  remediation:
    'Add the new label with the same value before you roll out the controller that selects by it, or delete the object if nothing needs it.',
  examples: {
    config: `${MOVED_DOMAIN}\nwaivers: [{check: labels-retired-domain, reason: The old keys go in the next step}]`,
    failing: pod({ metadata: 'labels: {fabric.corp.example.com/engine: nfd}' }),
    passing: pod({ metadata: 'labels: {fabric.corp.example.com/engine: nfd, fabric.example.io/engine: nfd}' }),
  },
  requires: ['labels.retiredDomains'],
  inputs: { search: keySearch },
  skipReason: 'No object is in scope.',
  *run({ search }, { config }) {
    const replacementOf = keyReplacer(config.labels.retiredDomains);
    function isOrphan(label: Key): boolean {
      const replacement = label.role === 'label' && label.isStandard && replacementOf(label);
      return Boolean(replacement && label.map?.[replacement] !== label.map?.[label.key]);
    }

    for (const { object, uses } of search(isOrphan)) {
      const faults = uses.map((use) => {
        const { key, path, map = {} } = use;
        const replacement = replacementOf(use) ?? '';
        return nonCompliant(
          { subject: object, path, key },
          Object.hasOwn(map, replacement)
            ? `The retired label ${key} is ${quoted(String(map[key]))}, but ${replacement} is ${quoted(String(map[replacement]))}, so a selector finds other objects once it moves to the new key.`
            : `The retired label ${key} stands without ${replacement}, so a selector on the new key misses it.`,
          { key: [key], replacement: [replacement] },
        );
      });
      yield* faultsOr(
        faults,
        compliant(object, 'Each retired label that it has stands beside its replacement, with the same value.'),
      );
    }
  },
});
