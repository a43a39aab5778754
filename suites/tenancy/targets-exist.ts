import {
  compliant,
  defineCheck,
  faultsOr,
  nonCompliant,
  type Place,
  type Result,
  unknown,
} from '../../lib/check/check.ts';
import { DEPLOYMENT } from '../../lib/kubernetes/api/kinds.ts';
import { isA, isObserved } from '../../lib/kubernetes/api/objects.ts';
import { OPERATOR_GROUP } from '../../lib/kubernetes/olm/olm.ts';
import { namespaces } from '../../lib/views/cluster/namespaces.ts';
import { watchingOperators } from '../../lib/views/operators/installs.ts';
import { subjects } from '../../lib/views/resources.ts';
import { manifests, operatorGroup } from '../examples.ts';

const targeting = (target: string): string =>
  manifests(
    operatorGroup(target).replace('namespace: operators', '$&, uid: 7b2e91c4'),
    'apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}',
  );

export const targetsExist = defineCheck({
  id: 'tenancy-targets-exist',
  suite: 'tenancy',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    "Every namespace in an installed OperatorGroup's `targetNamespaces` exists. So does each that an installed operator watches by `tenancy.operators` or `WATCH_NAMESPACE`.",
  rationale:
    'OLM reports success even when a target is misspelt or deleted. The intended namespace goes unwatched, and whoever later creates one of that name gets the operator and its permissions there.',
  remediation:
    'Correct or remove the name in `spec.targetNamespaces`, the variable or the config, or create the namespace.',
  examples: { failing: targeting('shopp'), passing: targeting('shop') },
  inputs: { groups: subjects(OPERATOR_GROUP), operators: watchingOperators, namespaces },
  skipReason: 'No installed OperatorGroup or operator is in scope.',
  *run({ groups, operators, namespaces }) {
    function absence(name: string, at: Place): Result[] {
      // An empty name stands for all namespaces.
      if (name === '' || namespaces.exists(name)) return [];
      const place = { ...at, key: name };
      return [
        namespaces.unread
          ? unknown(place, `Whether the namespace ${name} exists is not known: ${namespaces.unread}.`)
          : nonCompliant(place, `It targets the namespace ${name}, which does not exist.`, {
              missingNamespaces: [name],
            }),
      ];
    }
    const verdict = (targets: string[]): string =>
      targets.length > 0 ? 'Every namespace that it names exists.' : 'It names no namespace.';

    for (const subject of groups.filter(isObserved)) {
      const targets = subject.spec?.targetNamespaces ?? [];
      const faults = targets.flatMap((name, index) =>
        absence(name, { subject, path: `spec.targetNamespaces[${index}]` }),
      );
      yield* faultsOr(faults, compliant(subject, verdict(targets)));
    }
    for (const { object: subject, watch } of operators) {
      if (!isObserved(subject) || !(isA(subject, DEPLOYMENT) || watch.override)) continue;
      const faults = watch.targets.flatMap((name) => absence(name, { subject }));
      yield* faultsOr(faults, compliant(subject, verdict(watch.targets)));
    }
  },
});
