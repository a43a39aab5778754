import { compliant, defineCheck, nonCompliant, type Result } from '../../lib/check/check.ts';
import { parseExtensionRange } from '../../lib/kubernetes/olm/extension-range.ts';
import { SUBSCRIPTION, type Subscription } from '../../lib/kubernetes/olm/olm.ts';
import { parseVersion } from '../../lib/kubernetes/olm/version.ts';
import { quoted } from '../../lib/support/text.ts';
import { extensions } from '../../lib/views/operators/operators.ts';
import { subjects } from '../../lib/views/resources.ts';
import { extension } from './examples.ts';
import { type Extension, isClusterExtension, requestOf } from './request.ts';

function judgeExtension(extension: Extension): Result {
  const { version, at } = requestOf(extension);
  const expected = 'It should ask for one exact version, such as 1.2.3.';
  if (!version) return nonCompliant(at('version'), `It names no version, so it follows the latest. ${expected}`);
  return (isClusterExtension(extension) ? parseExtensionRange(version)?.isExact : parseVersion(version))
    ? compliant(at('version'), `It asks for exactly ${version}.`)
    : nonCompliant(at('version'), `It asks for ${quoted(version)}. ${expected}`);
}

function judgeSubscription(subscription: Subscription): Result {
  const approval = subscription.spec.installPlanApproval || 'Automatic';
  const place = { subject: subscription, path: 'spec.installPlanApproval', fields: { requested: [approval] } };
  if (approval !== 'Manual')
    return nonCompliant(
      place,
      `Its install plan approval is ${approval}, so it upgrades by itself. It should be Manual.`,
    );
  const { startingCSV } = subscription.spec;
  const installed = subscription.status?.installedCSV;
  return startingCSV && installed && installed !== startingCSV
    ? nonCompliant(
        {
          subject: subscription,
          path: 'spec.startingCSV',
          fields: { requested: [startingCSV], installed: [installed] },
        },
        `It asks for ${startingCSV}, but has installed ${installed}. A new install would not give what runs now.`,
      )
    : compliant(place, 'Each upgrade waits for approval.');
}

export const versionPinned = defineCheck({
  id: 'operator-version-pinned',
  suite: 'operator',
  tags: ['core'],
  mandatoryIn: [],
  description:
    'A ClusterExtension or Operator asks for one exact version, and a Subscription has `installPlanApproval: Manual` and has not moved past its `startingCSV`.',
  rationale:
    'Otherwise the operator upgrades whenever its catalog does, and what runs is no longer what was certified. `startingCSV` does not hold a Subscription back: it only says where to begin.',
  remediation:
    'Ask for an exact version such as `1.2.3`. In a Subscription, set `spec.installPlanApproval: Manual`, and change `spec.startingCSV` with each upgrade that you approve.',
  examples: { failing: extension('~1.2'), passing: extension('1.2.3') },
  inputs: { extensions, subscriptions: subjects(SUBSCRIPTION) },
  skipReason: 'No Subscription, ClusterExtension or Operator is in scope.',
  run: ({ extensions, subscriptions }) => [...extensions.map(judgeExtension), ...subscriptions.map(judgeSubscription)],
});
