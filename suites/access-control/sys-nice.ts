import { compliant, defineCheck, nonCompliant, unknown } from '../../lib/check/check.ts';
import { NODE } from '../../lib/kubernetes/api/kinds.ts';
import { type KubeObject, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { grantOf } from '../../lib/kubernetes/pods/privileges.ts';
import { valueAt } from '../../lib/support/field-path.ts';
import { lookup } from '../../lib/views/resources.ts';
import { containersByWorkload } from '../../lib/views/workloads/containers.ts';
import { manifests, pod, waivingCapability } from '../examples.ts';
import { isMeshProxy } from '../pod-rules.ts';
import { TELCO } from '../scenarios.ts';

// 5.14.0-284.rt14.el9, 5.14.0-427.el9.x86_64+rt and 6.8.1-1015-realtime, but not 6.6.31-0-virt.
const REALTIME_KERNEL = /(?<![a-z])(rt|realtime)(?![a-z])/i;

const onRealtimeNode = (container?: string): string =>
  manifests(
    `
    apiVersion: v1
    kind: Node
    metadata: {name: edge-1}
    status: {nodeInfo: {kernelVersion: 5.14.0-427.el9.x86_64+rt}}`,
    pod({ spec: 'nodeName: edge-1', container }),
  );

const isRealtime = (node: KubeObject): boolean =>
  REALTIME_KERNEL.test(String(valueAt(node.status, 'nodeInfo', 'kernelVersion')));

export const sysNice = defineCheck({
  id: 'access-control-sys-nice-realtime-capability',
  suite: 'access-control',
  ...TELCO,
  certsuite: {
    comparison: 'mixed',
    difference:
      'A container without a security context fails, where certsuite crashes. Sidecars are judged too. A privileged container passes, since it has the capability, and a kernel such as `6.6-virt` is not taken for a real-time one.',
  },
  description: 'Every long-running container on a node with a real-time kernel has the capability `SYS_NICE`.',
  rationale:
    'Without it a process cannot switch its threads to a real-time scheduling policy. It then takes room on a scarce node and gains nothing from its kernel.',
  remediation: 'Add `SYS_NICE` to `securityContext.capabilities.add`, or keep the workload off real-time nodes.',
  examples: {
    config: waivingCapability('It runs real-time threads'),
    failing: onRealtimeNode(),
    passing: onRealtimeNode('securityContext: {capabilities: {add: [SYS_NICE]}}'),
  },
  inputs: { containersByWorkload, nodes: lookup(NODE, { optional: true }) },
  skipReason: 'No pod in scope is on a node.',
  whyPassedOver: ({ nodes }) => !nodes.all.some(isRealtime) && 'No Node has a real-time kernel.',
  *run({ containersByWorkload, nodes }) {
    const unread = nodes.unread();
    const realtime = new Set(nodes.all.filter(isRealtime).map(nameOf));
    if (realtime.size === 0 && !unread) return;

    for (const [workload, containers] of containersByWorkload) {
      const homes = [workload, ...workload.pods].flatMap(({ spec }) => spec?.nodeName || []);
      if (homes.length === 0) continue;
      const node = homes.find((name) => realtime.has(name));
      for (const container of containers) {
        if (!['regular', 'sidecar'].includes(container.role) || isMeshProxy(container.spec)) continue;
        const place = container.at('securityContext.capabilities.add');
        if (grantOf(container.spec, 'SYS_NICE')) yield compliant(container.at(), 'The container has SYS_NICE.');
        else if (unread)
          yield unknown(place, `The container lacks SYS_NICE, and its node's kernel is not known: ${unread}.`);
        else if (!node) yield compliant(container.at(), 'The container runs on no node with a real-time kernel.');
        else {
          const reason = `The container runs on ${node}, which has a real-time kernel, and lacks SYS_NICE. It must add it.`;
          yield nonCompliant(place, reason, { node: [node] });
        }
      }
    }
  },
});
