import { defineCheck } from '../../lib/check/check.ts';
import { drops, grantOf } from '../../lib/kubernetes/pods/privileges.ts';
import { pod } from '../examples.ts';
import { eachContainer } from '../pod-rules.ts';
import { dropping, HARDENING, ON_LINUX } from './common.ts';

export const netRaw = defineCheck({
  id: 'hardening-net-raw',
  ...HARDENING,
  description: 'Every Linux container drops `NET_RAW` or `ALL`, and does not add `NET_RAW` again.',
  rationale:
    "Most runtimes grant it by default. It lets a container forge packets, and so pose as the node's other pods.",
  remediation: 'Add `ALL` or `NET_RAW` to `securityContext.capabilities.drop`, and take `NET_RAW` out of `add`.',
  examples: { failing: pod(), passing: dropping('NET_RAW') },
  ...eachContainer({
    ...ON_LINUX,
    compliantReason: 'The container drops NET_RAW.',
    faultsOf(container) {
      // Being privileged is another check's fault.
      const { capabilities } = container.securityContext ?? {};
      const grant = grantOf({ ...container, securityContext: { capabilities } }, 'NET_RAW');
      if (grant) return [{ field: grant.field, reason: `The container ${grant.how}. It must not have NET_RAW.` }];
      if (drops(container, 'NET_RAW')) return [];
      const reason = "The container keeps the runtime's default capabilities. It must drop NET_RAW.";
      return [{ field: 'securityContext.capabilities.drop', reason, isOmission: true }];
    },
  }),
});
