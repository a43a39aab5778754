import { compliant, defineCheck, nonCompliant, unknown } from '../../lib/check/check.ts';
import { listed } from '../../lib/support/text.ts';
import { watchingOperators } from '../../lib/views/operators/installs.ts';
import { installedWatch } from '../../lib/views/operators/operators.ts';
import { csv, manifests, operatorGroup } from '../examples.ts';
import { modePlace, openModes } from './modes.ts';
import { describeMode, modeUnknown } from './wording.ts';

export const installModeAllowed = defineCheck({
  id: 'operator-install-mode-allowed',
  suite: 'operator',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'An operator runs in one of `operators.allowedInstallModes`. A bundle without an OperatorGroup supports one of them.',
  rationale:
    "The install mode decides how far an operator's permissions reach. On a shared cluster, one that watches all namespaces can read and change every tenant's objects.",
  remediation:
    "Name the namespaces to watch in the OperatorGroup's `targetNamespaces`, or in a ClusterExtension's `spec.config.inline.watchNamespace`. In a bundle, support an allowed mode in `spec.installModes`.",
  examples: {
    config: 'operators: {allowedInstallModes: [SingleNamespace, MultiNamespace]}',
    failing: manifests(csv({ modes: ['AllNamespaces'] }), operatorGroup()),
    passing: manifests(csv(), operatorGroup('shop')),
  },
  requires: ['operators.allowedInstallModes'],
  inputs: { operators: watchingOperators },
  skipReason: 'No operator with an install mode is in scope.',
  *run({ operators }, { config }) {
    const allowed = config.operators.allowedInstallModes;
    const expected = `It must be ${listed(allowed, 'or')}.`;
    for (const operator of operators) {
      // A variable that narrows what it watches takes away none of the rights of its install.
      const installed = installedWatch(operator);
      const watch = installed.mode && !allowed.includes(installed.mode) ? installed : operator.watch;
      const place = modePlace({ ...operator, watch });
      const possible = openModes(operator);
      if (watch.unknown) yield unknown(place, modeUnknown(watch));
      else if (watch.mode) {
        yield allowed.includes(watch.mode)
          ? compliant(place, `It runs in ${describeMode(watch)}, which is allowed.`)
          : nonCompliant(place, `It runs in ${describeMode(watch)}. ${expected}`);
      } else if (possible) {
        const declared = { ...place, path: 'spec.installModes' };
        const supports = `It supports ${listed(possible) || 'no mode'}`;
        yield possible.some((mode) => allowed.includes(mode))
          ? compliant(declared, `${supports}, so it can be installed in an allowed mode.`, { supportedModes: possible })
          : nonCompliant(declared, `${supports}. It must support ${listed(allowed, 'or')}.`, {
              supportedModes: possible,
            });
      }
    }
  },
});
