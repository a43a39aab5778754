import { compliant, defineCheck, nonCompliant, unknown } from '../../lib/check/check.ts';
import { isObserved, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { listed } from '../../lib/support/text.ts';
import { operands } from '../../lib/views/operators/operands.ts';
import type { Operator } from '../../lib/views/operators/operators.ts';
import { csv, manifests, operatorGroup } from '../examples.ts';
import { OWNS_WIDGETS } from '../operator/examples.ts';

const widgetIn = (namespace: string): string =>
  manifests(
    csv({ spec: OWNS_WIDGETS }),
    operatorGroup('shop'),
    `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: blue, namespace: ${namespace}}`,
  );

const reach = ({ object, namespace, watch }: Operator): string =>
  `${nameOf(object)} in ${namespace} watches ${listed(watch.targets, 'and', 4) || 'nothing'}`;

export const operandsWatched = defineCheck({
  id: 'tenancy-operands-watched',
  suite: 'tenancy',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'A custom resource whose kind an operator owns lies in a namespace that one of the owning operators watches. A CSV lists the kinds that it owns, and for one of `tenancy.operators` its rights tell.',
  rationale:
    'A CRD is valid across the cluster, so the API server accepts the resource anywhere. Outside the watched namespaces nothing reconciles it, and no error says so.',
  remediation:
    "Move the resource to a watched namespace, or add its namespace to the `targetNamespaces` of the operator's OperatorGroup.",
  examples: { failing: widgetIn('blog'), passing: widgetIn('shop') },
  inputs: { operands },
  skipReason: 'No custom resource of an installed operator is in scope.',
  *run({ operands }) {
    for (const { object, owners, watcher, unread } of operands) {
      const place = { subject: object, path: 'metadata.namespace' };
      const fields = { operators: owners.map((owner) => nameOf(owner.object)) };
      // A bundle does not say yet what it will watch.
      const isOpen = owners.some((owner) => !owner.watch.mode && !isObserved(owner.object));
      if (watcher) yield compliant(place, `${watcher} watches its namespace.`, { operators: [watcher] });
      else if (unread) yield unknown(place, `Whether an operator watches it is not known: ${unread}.`, fields);
      else if (owners.length === 0)
        yield unknown(
          place,
          'The snapshot holds only copies of the CSV that owns its kind, and none in its namespace.',
        );
      else if (!isOpen) {
        const actual = listed(owners.map(reach), 'and', 4);
        yield nonCompliant(
          place,
          `No operator that owns its kind watches ${object.metadata.namespace}: ${actual}.`,
          fields,
        );
      }
    }
  },
});
