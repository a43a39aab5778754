// The same objects give the same findings as manifests and in a cluster, with or without the pods that they make.
import { expect } from 'chai';
import fc from 'fast-check';
import { documents, subjectOf } from './support/checks.ts';
import { useEmptyCluster } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { loadObjects } from './support/load-objects.ts';
import {
  clusterObject,
  controller,
  csv,
  object,
  observed,
  operatorGroup,
  template,
  withMetadata,
} from './support/objects.ts';
import { inNamespace, owning, supporting } from './support/operators.ts';
import { account, binding, clusterRole, group, rule } from './support/rbac.ts';

const TENANTS = 24;
const OLD = 'old.example.com/zone';
const LOOSE = 'registry.example.com/agent:latest';

const place = fc.constantFrom('ops', 'shop', 'other');
const watchVariable = fc.option(fc.constantFrom('', 'shop', 'shop,other', 'other', 'ops'), { freq: 2 });

const workload = fc.record({
  place,
  kind: fc.constantFrom('Deployment', 'StatefulSet', 'DaemonSet', 'CronJob', 'Job', 'Pod'),
  hasPod: fc.boolean(),
  spec: fc.constantFrom({}, { nodeSelector: { [OLD]: 'a' } }, { hostNetwork: true }, { serviceAccountName: 'manager' }),
  container: fc.constantFrom(
    {},
    { image: LOOSE },
    { args: [`--selector=${OLD}=a`] },
    { env: [{ name: 'AGENT_IMAGE', value: LOOSE }] },
    { envFrom: [{ configMapRef: { name: 'settings' } }] },
    { securityContext: { privileged: true } },
  ),
});

const tenant = fc.record({
  isOlms: fc.boolean(),
  targets: fc.constantFrom(['shop'], ['shop'], ['shop', 'other'], ['ops'], []),
  inPod: watchVariable,
  inSubscription: watchVariable,
  /** Its target may be the namespace of the operator before it. */
  watchesNeighbour: fc.constantFrom(false, false, false, true),
  workloads: fc.array(workload, { maxLength: 2 }),
  grant: fc.option(
    fc.record({
      place: fc.option(place, { freq: 2 }),
      isForGroup: fc.boolean(),
      rule: fc.constantFrom(rule('', 'secrets', 'get'), rule('', 'nodes/proxy', 'get'), rule('', 'pods', 'list')),
    }),
  ),
  operandIn: place,
  operand: fc.constantFrom({}, { imageName: LOOSE }, { nodeSelector: { [OLD]: 'a' } }),
  data: fc.constantFrom({ mode: 'fast' }, { AGENT_IMAGE: LOOSE }, { config: `nodeSelector:\n  ${OLD}: a\n` }),
});

const jobOf = (pods) => ({
  spec: { manualSelector: true, selector: { matchLabels: pods.metadata.labels }, template: pods },
});

function workloadOf(kind, name, spec, container) {
  const pods = template(name, { ...spec, ...(kind.endsWith('Job') && { restartPolicy: 'Never' }) }, container);
  if (kind === 'Pod') return object('v1', 'Pod', name, pods);
  if (kind === 'Job') return object('batch/v1', kind, name, jobOf(pods));
  if (kind !== 'CronJob') return controller(kind, name, spec, container);
  return object('batch/v1', kind, name, { spec: { schedule: '0 3 * * *', jobTemplate: { spec: { template: pods } } } });
}

/** What Kubernetes' controllers make of a workload, since the test's control plane runs none. */
function offspringOf(owner) {
  const { kind, metadata, spec } = owner;
  const made = (apiVersion, madeKind, rest) =>
    observed(
      withMetadata(object(apiVersion, madeKind, `${metadata.name}-x`, rest), { namespace: metadata.namespace }),
      owner,
    );
  if (kind === 'Pod') return [];
  if (!['Deployment', 'CronJob'].includes(kind)) return [made('v1', 'Pod', spec.template)];
  const child =
    kind === 'CronJob'
      ? made('batch/v1', 'Job', jobOf(spec.jobTemplate.spec.template))
      : made('apps/v1', 'ReplicaSet', { spec });
  return [child, ...offspringOf(child)];
}

/** `made` is what a cluster holds besides the `declared` objects. */
function objectsOf(given, index) {
  const at = (name) => name && `${name}-${index}`;
  const ops = at('ops');
  const kind = `Widget${index}`;
  const targets = given.watchesNeighbour && index > 0 ? [`ops-${index - 1}`] : given.targets.map(at);
  const watching = (value) =>
    value === null ? [] : [{ name: 'WATCH_NAMESPACE', value: value.split(',').map(at).join() }];
  const manager = inNamespace(
    ops,
    controller('Deployment', 'manager', { serviceAccountName: 'manager' }, { env: watching(given.inPod) }),
  );
  const bound = (name, namespace, subject, ...rules) => [
    clusterRole(at(name), rules),
    inNamespace(namespace, binding(namespace ? 'RoleBinding' : 'ClusterRoleBinding', at(name), at(name), [subject])),
  ];
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const crd = clusterObject('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${plural}.example.com`, {
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });

  const bundle = csv(`${at('widget')}.v1.0.0`, {
    version: '1.0.0',
    ...owning(kind),
    ...supporting('OwnNamespace', 'SingleNamespace', 'MultiNamespace', 'AllNamespaces'),
    install: { strategy: 'deployment', spec: { deployments: [{ name: 'manager', spec: manager.spec }] } },
  });
  const subscription = object('operators.coreos.com/v1alpha1', 'Subscription', 'widget', {
    spec: { name: at('widget'), config: { env: watching(given.inSubscription) } },
    status: { installedCSV: bundle.metadata.name },
  });
  const operator = given.isOlms
    ? [bundle, subscription, operatorGroup({ targetNamespaces: targets })].map((each) => inNamespace(ops, each))
    : [manager, ...bound('own', undefined, account('manager', ops), rule('example.com', plural, 'watch'))];

  const workloads = given.workloads.map((each, number) =>
    inNamespace(at(each.place), workloadOf(each.kind, `web${number}`, each.spec, each.container)),
  );
  const { grant } = given;
  const holder = grant?.isForGroup ? group(`system:serviceaccounts:${ops}`) : account('manager', ops);
  const namespaces = ['ops', 'shop', 'other'].map(at);
  return {
    namespaces,
    entries: given.isOlms ? [] : [{ namespace: ops, deployment: 'manager', targets }],
    declared: [
      ...namespaces.flatMap((name) => [
        clusterObject('v1', 'Namespace', name),
        inNamespace(name, object('v1', 'ConfigMap', 'settings', { data: given.data })),
        ...['manager', 'default'].map((each) => inNamespace(name, object('v1', 'ServiceAccount', each))),
      ]),
      crd,
      inNamespace(at(given.operandIn), object('example.com/v1', kind, 'blue', { spec: given.operand })),
      ...operator,
      ...workloads,
      ...(grant ? bound('extra', at(grant.place) ?? undefined, holder, grant.rule) : []),
    ],
    made: workloads.filter((_, number) => given.workloads[number].hasPod).flatMap(offspringOf),
  };
}

describe('the same objects as files and in a cluster', () => {
  const plane = useEmptyCluster();
  const tenants = fc.sample(tenant, { seed: 25, numRuns: TENANTS }).map(objectsOf);
  const all = (part) => tenants.flatMap((each) => each[part]);
  let reports;

  before(async function () {
    this.timeout(300_000);
    await loadObjects(plane, [...all('declared').map((each) => observed(each)), ...all('made')]);
    const { run } = workspace({
      'all.yaml': documents(all('declared').map((each) => ({ ...each, status: undefined }))),
      'kube-certify.yaml': JSON.stringify({
        profile: 'hardened',
        targets: { namespaces: all('namespaces') },
        tenancy: { operators: all('entries') },
        labels: { retiredDomains: [{ from: 'old.example.com', to: 'example.io' }] },
        operators: { allowedInstallModes: ['SingleNamespace'] },
      }),
    });
    const flags = ['--format', 'json', '--all-objects'];
    const files = await run(['--from', 'all.yaml', ...flags]);
    const cluster = await run(['--kubeconfig', plane.kubeconfig, ...flags]);
    reports = [files, cluster].map(({ report, stderr }) => report ?? expect.fail(stderr));
  });

  const findingsOf = ({ objects }) =>
    objects
      .filter(({ status }) => status !== 'compliant')
      .map((each) => [each.status, subjectOf(each), each.container, each.path].join(' '))
      .sort();

  it('give the same findings, unless a check says that it needs one or the other', () => {
    const [files, cluster] = reports;
    const differences = files.checks.flatMap((inFiles, index) => {
      const sides = [inFiles, cluster.checks[index]];
      if (sides.some(({ status, reason }) => status === 'skipped' && /manifest|cluster|installed/.test(reason)))
        return [];
      const [first, second] = sides.map(findingsOf);
      return [
        ...first.filter((each) => !second.includes(each)).map((each) => `${inFiles.id} in files: ${each}`),
        ...second.filter((each) => !first.includes(each)).map((each) => `${inFiles.id} in the cluster: ${each}`),
      ];
    });
    expect(differences).to.eql([]);
  });

  it('show the same operators', () => expect(reports[0].operators).to.eql(reports[1].operators));

  it('both pass and fail the checks that this is for', () => {
    const mixed = reports[0].checks.filter(({ counts }) => counts.compliant > 0 && counts.nonCompliant > 0);
    expect(mixed.map(({ id }) => id)).to.include.members([
      'tenancy-dedicated-namespace',
      'tenancy-install-mode',
      'tenancy-operands-watched',
      'tenancy-rbac-confined',
      'labels-retired-domain',
      'images-digest-pinned',
    ]);
  });
});
