// No control passes on manifests and fails in the cluster that runs them.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { certify, takeSnapshot } from '../index.ts';
import { startControllers } from '../scripts/control-plane.ts';
import { documents } from './support/checks.ts';
import { beforeWithPrograms, useEmptyCluster } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { loadObjects } from './support/load-objects.ts';
import { clusterObject, deployment, object, withMetadata } from './support/objects.ts';
import { account, binding, role, rule } from './support/rbac.ts';

const amounts = { cpu: '100m', memory: '64Mi' };
const hardened = (spec) =>
  deployment(
    'web',
    { securityContext: { runAsNonRoot: true, runAsUser: 10001, seccompProfile: { type: 'RuntimeDefault' } }, ...spec },
    {
      resources: { requests: amounts, limits: amounts },
      securityContext: {
        allowPrivilegeEscalation: false,
        readOnlyRootFilesystem: true,
        capabilities: { drop: ['ALL'] },
      },
    },
  );
const serviceAccount = (name) => object('v1', 'ServiceAccount', name, { automountServiceAccountToken: false });
const own = [hardened({ serviceAccountName: 'web' }), serviceAccount('web')];
const guards = [
  object('networking.k8s.io/v1', 'NetworkPolicy', 'deny', {
    spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'] },
  }),
  object('v1', 'ResourceQuota', 'most', { spec: { hard: { 'limits.cpu': '4', 'limits.memory': '4Gi' } } }),
  object('v1', 'LimitRange', 'usual', { spec: { limits: [{ type: 'Container', default: amounts }] } }),
];
const reader = (resource) => [
  role('reader', [rule('', resource, 'get')]),
  binding('RoleBinding', 'reader', 'reader', [account('web')], 'Role'),
];

/** By namespace: its manifests, and the labels of its Namespace if they declare that too. */
const RELEASES = {
  plain: [[deployment('web')]],
  hardened: [[hardened()]],
  account: [own],
  unguarded: [own, {}],
  guarded: [[...own, ...guards]],
  whole: [[...own, ...guards, serviceAccount('default')], { 'pod-security.kubernetes.io/enforce': 'restricted' }],
  modest: [[...own, ...reader('configmaps')]],
  curious: [[...own, ...reader('secrets')]],
};

const namespaceOf = (name) => clusterObject('v1', 'Namespace', name, { metadata: { labels: RELEASES[name][1] } });
const objectsOf = (namespace) => RELEASES[namespace][0].map((each) => withMetadata(each, { namespace }));

describe('controls on manifests and in a cluster', function () {
  this.timeout(300_000);
  const plane = useEmptyCluster();
  const names = Object.keys(RELEASES);
  beforeWithPrograms(async () => {
    await loadObjects(plane, [...names.map(namespaceOf), ...names.flatMap(objectsOf)]);
    startControllers(plane);
    const count = async (path) => (await plane.request('GET', `/api/v1/${path}`)).body.items.length;
    for (const name of names)
      for (const list of ['pods', 'serviceaccounts?fieldSelector=metadata.name=default'])
        while ((await count(`namespaces/${name}/${list}`)) === 0) await sleep(200);
  });

  async function statusesIn(options) {
    const [{ controls }] = (await certify(await takeSnapshot(options), options)).frameworks;
    return controls;
  }

  for (const profile of ['cis', 'nsa']) {
    it(`never pass on the first and fail in the second, in ${profile}`, async () => {
      const outcomes = [];
      for (const name of names) {
        const declared = [...(RELEASES[name][1] ? [namespaceOf(name)] : []), ...objectsOf(name)];
        const from = [workspace().write('all.yaml', documents(declared))];
        const selection = { profile, namespaces: [name] };
        const inFiles = await statusesIn({ ...selection, from });
        const inCluster = await statusesIn({ ...selection, kubeconfig: plane.kubeconfig });
        outcomes.push(...inFiles.map(({ id, status }, index) => `${name} ${id}: ${status} ${inCluster[index].status}`));
      }
      const having = (statuses) => outcomes.filter((text) => text.endsWith(`: ${statuses}`));
      expect([...having('passed failed'), ...having('not-applicable failed')]).to.eql([]);
      for (const statuses of ['passed passed', 'failed failed']) expect(having(statuses), statuses).not.to.eql([]);
    });
  }
});
