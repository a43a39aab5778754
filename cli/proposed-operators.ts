// The entries of tenancy.operators that `init` proposes: Deployments that may watch a custom kind, and are not OLM's.
import type { Pass } from '../lib/evaluate/passes.ts';
import { DEPLOYMENT } from '../lib/kubernetes/api/kinds.ts';
import type { KubeObject } from '../lib/kubernetes/api/objects.ts';
import { CLUSTER_EXTENSION, CSV } from '../lib/kubernetes/olm/olm.ts';
import { unique, uniqueSorted } from '../lib/support/collections.ts';
import { listed } from '../lib/support/text.ts';
import { namedOperator } from '../lib/views/operators/named.ts';
import { presumedWatch } from '../lib/views/operators/operators.ts';
import { type ReconciledKinds, reconciledKindsView } from '../lib/views/operators/reconciled-kinds.ts';
import { subjects } from '../lib/views/resources.ts';
import { yaml } from './starter-drafts.ts';

const inputs = { deployments: subjects(DEPLOYMENT), reconciledKinds: reconciledKindsView() };

const isOlms = ({ metadata }: KubeObject): boolean =>
  (metadata.ownerReferences ?? []).some(({ kind }) => kind === CSV.kind || kind === CLUSTER_EXTENSION.kind);

function entryOf(deployment: KubeObject, reconciledKinds: ReconciledKinds): string[] {
  const kinds = uniqueSorted(reconciledKinds.of(deployment).map(({ kind }) => kind));
  if (kinds.length === 0) return [];
  const { namespace = '', name } = deployment.metadata;
  const granted = reconciledKinds.watchedIn(deployment);
  const watch = presumedWatch(namedOperator(deployment, granted.includes(undefined) ? [] : granted.map(String)));
  return [
    [
      `    # It may watch ${listed(kinds, 'and', 4)}.`,
      `    - { namespace: ${yaml(namespace)}, deployment: ${yaml(name)}, targets: ${yaml(watch.targets)} }`,
    ].join('\n'),
  ];
}

/** Nothing if there is none to propose. */
export function tenancyLines(passes: Pass[]): string[] {
  const entries = passes.flatMap((pass) => {
    const { deployments, reconciledKinds } = pass.inputs.valuesOf(inputs);
    return deployments.filter((each) => !isOlms(each)).flatMap((each) => entryOf(each, reconciledKinds));
  });
  if (entries.length === 0) return [];
  return [
    'tenancy:',
    '  # Operators that OLM did not install, with the namespaces that they watch. No targets means all.',
    '  operators:',
    ...unique(entries).flatMap((entry) => entry.split('\n')),
  ];
}
