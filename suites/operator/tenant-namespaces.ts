import { defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { type KubeObject, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { namespaces } from '../../lib/views/cluster/namespaces.ts';
import { operatorsByNamespace, watchingOperators } from '../../lib/views/operators/installs.ts';
import { isTenantNamespace, type Operator } from '../../lib/views/operators/operators.ts';
import { strangersIn } from '../../lib/views/operators/residents.ts';
import { csv, manifests, operatorGroup } from '../examples.ts';
import { judgeDedication } from '../tenancy/dedicated-namespace.ts';
import { judgeTenantMode } from '../tenancy/install-mode.ts';
import { openModes } from './modes.ts';

/** What keeps an operator from being a tenant operator, as a result on its namespace. */
function modeFaults(subject: KubeObject, operator: Operator): Result[] {
  const name = nameOf(operator.object);
  const noMode = nonCompliant(
    operator.object,
    'It has no install mode, for want of one OperatorGroup that selects a namespace.',
  );
  const [{ status, place, reason } = noMode] = judgeTenantMode(operator);
  if (status === 'compliant') return [];
  const onNamespace = {
    subject,
    writtenIn: place.writtenIn,
    key: name,
    fields: { ...place.fields, operators: [name] },
  };
  return [
    (status === 'unknown' ? unknown : nonCompliant)(onNamespace, `The operator ${name} is installed here. ${reason}`),
  ];
}

export const tenantNamespaces = defineCheck({
  id: 'operator-single-or-multi-namespaced-allowed-in-tenant-namespaces',
  suite: 'operator',
  tags: ['certsuite', 'extended'],
  mandatoryIn: ['extended'],
  description:
    'A tenant namespace with an operator under test passes both `tenancy-install-mode` and `tenancy-dedicated-namespace`: its operators watch only chosen other namespaces, and it holds nothing but their controllers.',
  rationale:
    "A tenant's operator stays apart from its operands and from other tenants only if it has a namespace to itself and watches no further than it must.",
  remediation:
    "List only other namespaces in the OperatorGroup's `targetNamespaces`, and move everything but the operators' controllers out of the namespace.",
  certsuite: {
    comparison: 'mixed',
    difference:
      "certsuite sees only pods that match its pod labels, so it misses unlabelled strays; here every running pod counts. OLM's catalog pods, finished pods and tenant operators that are not under test are no fault here, since they break no isolation.",
  },
  examples: {
    failing: manifests(csv({ modes: ['AllNamespaces'] }), operatorGroup()),
    passing: manifests(csv({ modes: ['MultiNamespace'] }), operatorGroup('shop', 'blog')),
  },
  inputs: { underTest: watchingOperators, operatorsByNamespace, strangersIn, namespaces },
  skipReason: 'No installed operator is in a tenant namespace.',
  *run({ underTest, operatorsByNamespace, strangersIn, namespaces }, { config }) {
    const homes = new Set(underTest.map(({ namespace }) => namespace));
    for (const [name, all] of operatorsByNamespace) {
      const installed = all.filter((operator) => !openModes(operator));
      if (installed.length === 0 || !homes.has(name) || !isTenantNamespace(name, config)) continue;
      const subject = namespaces.named(name);
      const faults = installed.flatMap((operator) => modeFaults(subject, operator));
      const dedication = judgeDedication(subject, installed, strangersIn(name));
      yield* faults.length > 0 && dedication.status === 'compliant' ? faults : [...faults, dedication];
    }
  },
});
