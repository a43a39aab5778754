import { compliant, defineCheck, nonCompliant, unknown } from '../../lib/check/check.ts';
import { NAMESPACE } from '../../lib/kubernetes/api/kinds.ts';
import { namespaceNamed } from '../../lib/kubernetes/api/objects.ts';
import { fieldPath } from '../../lib/support/field-path.ts';
import { quoted } from '../../lib/support/text.ts';
import { workloadNamespaces } from '../../lib/views/cluster/namespaces.ts';
import { lookup } from '../../lib/views/resources.ts';
import { HARDENING, inOwnNamespace } from './common.ts';

const LABEL = 'pod-security.kubernetes.io/enforce';

export const podSecurityEnforced = defineCheck({
  id: 'hardening-pod-security-enforced',
  ...HARDENING,
  description:
    'Each namespace with workloads enforces the Pod Security level `baseline` or `restricted`. Manifests are judged only if they hold a Namespace.',
  rationale: 'Without it, whoever may create a pod there may create a privileged one, and take over a node.',
  remediation: `Label the Namespace \`${LABEL}: restricted\` or \`baseline\`. Waive one that another policy engine or the API server's own default covers.`,
  examples: {
    failing: inOwnNamespace({ labels: `${LABEL}: privileged` }),
    passing: inOwnNamespace({ labels: `${LABEL}: baseline` }),
  },
  inputs: { names: workloadNamespaces, namespaces: lookup(NAMESPACE, { metadataOnly: true }) },
  skipReason: 'No workload is in scope.',
  whyPassedOver: ({ names }) => names.length > 0 && 'The manifests hold no Namespace.',
  *run({ names, namespaces }) {
    for (const name of namespaces.all.length > 0 ? names : []) {
      const subject = namespaces.named(name);
      if (!subject) {
        yield unknown(namespaceNamed(name), 'The input holds other Namespaces, but not this one. Add its manifest.');
        continue;
      }
      const place = { subject, path: fieldPath('metadata.labels', LABEL) };
      const level = subject.metadata.labels?.[LABEL];
      const actual = level === undefined ? 'not set' : quoted(level);
      yield level === 'baseline' || level === 'restricted'
        ? compliant(place, `It enforces the ${level} level.`)
        : nonCompliant(place, `The label ${LABEL} is ${actual}. It must be baseline or restricted.`);
    }
  },
});
