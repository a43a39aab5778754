import { compliant, defineCheck, faultsOr, nonCompliant, unknown } from '../../lib/check/check.ts';
import type { Key, KeyRole } from '../../lib/kubernetes/labels/key-uses.ts';
import { keySearch, keysInData } from '../../lib/views/objects/keys.ts';
import { pod } from '../examples.ts';
import { KeyMigration } from '../key-edits.ts';
import { keyReplacer, MOVED_DOMAIN } from './retired-keys.ts';

const IN_TEXT: KeyRole[] = ['flag', 'variable', 'annotation value', 'ConfigMap entry'];
const RECREATE = 'A selector or claim template that cannot change holds it, so the workload must be recreated.';

export const retiredDomain = defineCheck({
  id: 'labels-retired-domain',
  suite: 'labels',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'No key of any object has a prefix in `labels.retiredDomains` or below one: not in labels, annotations, finalizers, templates, selectors, affinities, topology keys, tolerations, taints or downward-API paths, and not in flags, variables, the data of ConfigMaps or annotations that hold selectors. An address, an image or an API version is no key.',
  rationale:
    'Kubernetes accepts any key, so nothing fails when a project moves to a new domain. A selector on the old key just stops matching, a toleration stops tolerating, and a finalizer that no controller knows blocks deletion for ever.',
  remediation:
    'Replace the key with the one in the finding. Add the new labels and taints first, then move what selects or tolerates them, and remove the old ones last.',
  examples: {
    config: MOVED_DOMAIN,
    failing: pod({ spec: 'nodeSelector: {fabric.corp.example.com/rack: r1}' }),
    passing: pod({ spec: 'nodeSelector: {fabric.example.io/rack: r1}' }),
  },
  requires: ['labels.retiredDomains'],
  inputs: { search: keySearch, keysInData },
  skipReason: 'No object is in scope.',
  *run({ search, keysInData }, { config }) {
    const replacementOf = keyReplacer(config.labels.retiredDomains);
    const isRetired = (key: Key): boolean => replacementOf(key) !== undefined;
    for (const { object, uses: inObject } of search(isRetired, 'fields and text')) {
      const inData = keysInData(object);
      const uses = [...inObject, ...(inData ?? []).filter(isRetired)];
      const migration = new KeyMigration(object, uses);
      const faults = uses.map((use) => {
        const { key, role, path } = use;
        const replacement = replacementOf(use) ?? '';
        const reason = `The ${IN_TEXT.includes(role) ? `key ${key} in this ${role}` : `${role} key ${key}`} is in a retired domain. Its replacement is ${replacement}.`;
        return {
          ...nonCompliant(
            { subject: object, path, key },
            migration.isImmutable(use) ? `${reason} ${RECREATE}` : reason,
            {
              key: [key],
              replacement: [replacement],
            },
          ),
          fix: migration.fixOf(use, replacement),
        };
      });
      yield* faultsOr(
        faults,
        inData
          ? compliant(object, 'It has no key in a retired domain.')
          : unknown(object, 'The snapshot does not say which keys its data names. Take a new one.'),
      );
    }
  },
});
