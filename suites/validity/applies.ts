import { compliant, defineCheck, type Examples, faultsOr, type Result } from '../../lib/check/check.ts';
import { CRD } from '../../lib/kubernetes/api/kinds.ts';
import { isA, type KubeObject } from '../../lib/kubernetes/api/objects.ts';
import type { Releases } from '../../lib/kubernetes/api/releases.ts';
import { schemaOf } from '../../lib/kubernetes/api/schemas.ts';
import { isHelmRelease, serverSideApplierOf } from '../../lib/kubernetes/validation/appliers.ts';
import type { Fault } from '../../lib/kubernetes/validation/faults.ts';
import { repeatedListKeys } from '../../lib/kubernetes/validation/list-keys.ts';
import { releases } from '../../lib/views/cluster/releases.ts';
import { type InstalledObject, installedObjects } from '../../lib/views/validity/installed.ts';
import { pod } from '../examples.ts';
import { finding, VALIDITY } from './findings.ts';

const hookOf = ({ metadata }: KubeObject): string => metadata.annotations?.['helm.sh/hook'] ?? '';

function listFaults(object: KubeObject, tool: string | false, releases: Releases): Fault[] {
  // An install does not run a chart's tests.
  const schema = tool && !/^test(-success)?$/.test(hookOf(object)) && schemaOf(object, releases);
  return [...(schema ? repeatedListKeys(object, schema) : [])].map(({ path, reason }) => ({
    path,
    reason: `${reason} ${tool} applies on the server, which refuses that.`,
  }));
}

/** Flux passes what a chart's templates give through kustomize's parser. */
function keyFaults({ installer, declared: { object, entry } }: InstalledObject): Fault[] {
  const isParsed = isHelmRelease(installer) && !hookOf(object) && !isA(object, CRD);
  return (isParsed ? (entry.repeatedKeys ?? []) : []).map((path) => ({
    path,
    reason: `${path} stands twice in what the chart renders. Flux refuses to install such a chart.`,
  }));
}

const resultsOf = (object: KubeObject, faults: Fault[]): Result[] =>
  faultsOr(
    faults.map((fault) => finding(object, fault)),
    compliant(object, 'It repeats no key that its installer would refuse.'),
  );

/** A chart, or what "helm template" made of one. */
const isOfChart = ({ unitKind, declared: { object } }: InstalledObject): boolean =>
  unitKind ? unitKind === 'chart' : object.metadata.labels?.['app.kubernetes.io/managed-by'] === 'Helm';

const examplesWith = (metadata: string): Examples => {
  const withVariables = (second: string): string =>
    pod({ metadata, container: `env: [{name: MODE}, {name: ${second}}]` });
  return { failing: withVariables('MODE'), passing: withVariables('ZONE') };
};

const REMEDY =
  'Remove one of the two. Where a chart adds your values to its own list, use the value that the chart has for that setting.';

export const applies = defineCheck({
  id: 'validity-applies',
  ...VALIDITY,
  description:
    'What Flux deploys, or Argo CD with `ServerSideApply=true`, has no list with one key twice, such as a variable or a port. A chart that Flux installs repeats no YAML key.',
  rationale: 'kubectl accepts such a manifest, and so does a plain dry run. The installer refuses it after the merge.',
  remediation: REMEDY,
  examples: examplesWith('annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}'),
  inputs: { installedObjects, releases },
  passesAnything: true,
  skipReason: 'Nothing in scope is deployed by Flux, or by Argo CD with server-side apply.',
  *run({ installedObjects, releases }) {
    for (const installed of installedObjects) {
      const { object } = installed.declared;
      const [tool, inText] = [serverSideApplierOf(object, installed.installer), keyFaults(installed)];
      if (tool || inText.length > 0) yield* resultsOf(object, [...listFaults(object, tool, releases), ...inText]);
    }
  },
});

export const appliesHelm = defineCheck({
  id: 'validity-applies-helm',
  ...VALIDITY,
  mandatoryIn: [],
  description: 'What a chart renders has no list with one key twice, such as a variable or a port.',
  rationale: 'Helm 3 installs such a chart. Helm 4 applies on the server by default, which refuses it.',
  remediation: REMEDY,
  examples: examplesWith('labels: {app.kubernetes.io/managed-by: Helm}'),
  inputs: { installedObjects, releases },
  passesAnything: true,
  skipReason: 'No chart is in scope on its own.',
  run: ({ installedObjects, releases }) =>
    installedObjects
      .filter(isOfChart)
      .flatMap(({ declared: { object } }) => resultsOf(object, listFaults(object, 'Helm 4', releases))),
});
