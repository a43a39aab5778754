import { compliant, defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { describeObject, type KubeObject, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { groupBy, uniqueSorted } from '../../lib/support/collections.ts';
import { listed, plural } from '../../lib/support/text.ts';
import { namespaces } from '../../lib/views/cluster/namespaces.ts';
import { operatorsByNamespace } from '../../lib/views/operators/installs.ts';
import { type Operator, servesTenant } from '../../lib/views/operators/operators.ts';
import { type Offence, type Resident, strangersIn } from '../../lib/views/operators/residents.ts';
import { csv, manifests, operatorGroup, pod } from '../examples.ts';

const OFFENCES: Record<Offence, (count: number) => string> = {
  foreignOperators: (count) => `${plural(count, 'operator')} from elsewhere watching it`,
  operandPods: (count) => plural(count, 'operand pod'),
  workloadPods: (count) => plural(count, 'unrelated pod'),
  declaredWorkloads: (count) => plural(count, 'unrelated workload'),
};

const operatorNames = (operators: Operator[]): string[] => operators.map(({ object }) => nameOf(object));

/** Whether a namespace holds nothing but its operators' controllers. */
export function judgeDedication(subject: KubeObject, operators: Operator[], strangers: Resident[]): Result {
  const byOffence = groupBy(strangers, ({ offence }) => offence);
  const namesOf = (offence: Resident['offence']): string[] =>
    (byOffence.get(offence) ?? []).map(({ object }) => nameOf(object));
  const fields = {
    operators: operatorNames(operators),
    targetNamespaces: uniqueSorted(operators.flatMap(({ watch }) => watch.targets)),
    foreignOperators: [],
    operandPods: [],
    workloadPods: [],
    ...Object.fromEntries([...byOffence.keys()].map((offence) => [offence, namesOf(offence)])),
  };
  const home = `It is the home of ${listed(fields.operators)}`;

  const offenders = strangers.filter(({ offence }) => offence !== 'unjudged');
  if (offenders.length > 0) {
    const found = (Object.keys(OFFENCES) as Offence[])
      .filter((offence) => byOffence.has(offence))
      .map((offence) => `${OFFENCES[offence](namesOf(offence).length)} (${listed(namesOf(offence), 'and', 4)})`);
    // A new offender must be a new finding to a baseline, and a replaced pod must not.
    const key = uniqueSorted(offenders.map(({ note }) => note)).join();
    return nonCompliant(
      { subject, writtenIn: offenders[0]?.object, key, fields },
      `${home} and should hold only operator controllers, but has ${listed(found)}.`,
    );
  }
  const [doubtful] = strangers;
  return doubtful
    ? unknown(
        subject,
        `Whether ${describeObject(doubtful.object)} belongs here is not known: ${doubtful.note}.`,
        fields,
      )
    : compliant(subject, `${home}, and holds only operator controllers.`, fields);
}

export const dedicatedNamespace = defineCheck({
  id: 'tenancy-dedicated-namespace',
  suite: 'tenancy',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    "A namespace with a tenant operator (one that watches chosen namespaces, and not its own) holds only its operators' controllers: no operands and no other workloads, with or without a pod. No operator from elsewhere watches it, unless that is cluster-wide. OLM's catalog pods, and pods and Jobs that have finished, are fine.",
  rationale:
    "Whoever can run a pod in the operator's namespace can use its service account, and so gains its rights in every namespace that it watches. Another operator that watches the namespace can do the same.",
  remediation:
    "Move operands and other workloads to a watched namespace. Take this namespace out of the `targetNamespaces` of each foreign operator's OperatorGroup.",
  examples: {
    failing: manifests(csv(), operatorGroup('shop'), pod({ metadata: 'namespace: operators' })),
    passing: manifests(csv(), operatorGroup('shop'), pod({ metadata: 'namespace: shop' })),
  },
  inputs: { operatorsByNamespace, strangersIn, namespaces },
  skipReason: 'No namespace in scope has a tenant operator.',
  *run({ operatorsByNamespace, strangersIn, namespaces }) {
    for (const [name, operators] of operatorsByNamespace) {
      const subject = namespaces.named(name);
      const unread = operators.find(({ watch }) => watch.unknown)?.watch.unknown;
      if (operators.some(servesTenant)) yield judgeDedication(subject, operators, strangersIn(name));
      else if (unread) yield unknown(subject, `Whether it has a tenant operator is not known: ${unread}.`);
    }
  },
});
