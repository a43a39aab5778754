import { compliant, defineCheck, nonCompliant } from '../../lib/check/check.ts';
import { SERVICE_ACCOUNT } from '../../lib/kubernetes/api/kinds.ts';
import { identitiesIn } from '../../lib/kubernetes/rbac/rbac.ts';
import { bindingsUnderTest } from '../../lib/views/cluster/grants.ts';
import { subjects } from '../../lib/views/resources.ts';
import { HARDENING } from './common.ts';

const ACCOUNT = 'apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: default}';

export const defaultServiceAccount = defineCheck({
  id: 'hardening-default-service-account',
  ...HARDENING,
  description: 'Each ServiceAccount `default` sets `automountServiceAccountToken: false`, and no binding names one.',
  rationale: 'Every pod that names no account runs as `default`, and so gets its token and all of its rights.',
  remediation:
    'Set `automountServiceAccountToken: false` on the ServiceAccount. Bind roles to an account that belongs to the workload.',
  examples: { failing: ACCOUNT, passing: `${ACCOUNT}\nautomountServiceAccountToken: false` },
  inputs: { accounts: subjects(SERVICE_ACCOUNT), bindings: bindingsUnderTest },
  presumes: { type: SERVICE_ACCOUNT, name: 'default' },
  skipReason: 'No ServiceAccount "default" is in scope, and no binding names one.',
  *run({ accounts, bindings }) {
    for (const subject of accounts.filter(({ metadata }) => metadata.name === 'default')) {
      const place = { subject, path: 'automountServiceAccountToken' };
      yield subject.automountServiceAccountToken === false
        ? compliant(place, 'Its token is not mounted into pods.')
        : nonCompliant(place, 'Pods that name no account get its token. automountServiceAccountToken must be false.');
    }
    for (const subject of bindings) {
      for (const [index, identity] of identitiesIn(subject).entries()) {
        const namespace = /^User system:serviceaccount:([^:]+):default$/.exec(identity)?.[1];
        if (!namespace) continue;
        const { kind, name } = subject.roleRef;
        yield nonCompliant(
          { subject, path: `subjects[${index}]`, key: namespace },
          `It gives the ${kind} ${name} to the ServiceAccount ${namespace}/default. It must name another account.`,
        );
      }
    }
  },
});
