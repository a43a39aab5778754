import { expect } from 'chai';
import { checks } from '../../suites/index.ts';
import { documents } from '../../test/support/checks.ts';
import { workspace } from '../../test/support/command.ts';
import { deployment, object } from '../../test/support/objects.ts';
import { binding, group } from '../../test/support/rbac.ts';
import { certifySnapshot } from './certify.ts';
import { prepare } from '../run/prepare.ts';
import { readSource } from '../run/take-snapshot.ts';

async function certify(objects, selection, files = {}) {
  const { folder } = workspace({ 'objects.yaml': documents(objects), ...files });
  const certification = await prepare(checks, selection);
  return certifySnapshot(await readSource(certification, { from: [folder] }), certification);
}

const statusesIn = ({ frameworks }) => Object.fromEntries(frameworks[0].controls.map(({ id, status }) => [id, status]));
const cis = async (objects, config = {}, selection = {}, files = {}) =>
  statusesIn(await certify(objects, { profile: 'cis', config, ...selection }, files));

const hardened = (spec = {}, context = {}, container = {}) =>
  deployment(
    'web',
    {
      serviceAccountName: 'web',
      automountServiceAccountToken: false,
      securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
      ...spec,
    },
    { securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] }, ...context }, ...container },
  );
const failedOf = (statuses) => Object.keys(statuses).filter((id) => statuses[id] === 'failed');

describe("a framework's controls", () => {
  for (const [id, workload] of [
    ['5.1.5', hardened({ serviceAccountName: 'default' })],
    ['5.1.6', hardened({ automountServiceAccountToken: true })],
    ['5.2.2', hardened({}, { privileged: true })],
    ['5.2.3', hardened({ hostPID: true })],
    ['5.2.4', hardened({ hostIPC: true })],
    ['5.2.5', hardened({ hostNetwork: true })],
    ['5.2.6', hardened({}, { allowPrivilegeEscalation: true })],
    ['5.2.7', hardened({}, { runAsUser: 0 })],
    ['5.2.9', hardened({}, { capabilities: { drop: ['NET_RAW'] } })],
    ['5.2.10', hardened({}, { windowsOptions: { hostProcess: true } })],
    ['5.2.11', hardened({ volumes: [{ name: 'v', hostPath: { path: '/' } }] })],
    ['5.2.12', hardened({}, {}, { ports: [{ containerPort: 80, hostPort: 80 }] })],
    ['5.4.1', hardened({}, {}, { envFrom: [{ secretRef: { name: 's' } }] })],
    ['5.6.2', hardened({}, { seccompProfile: { type: 'Unconfined' } })],
  ]) {
    it(`${id} of CIS fails alone for its cause`, async () => expect(failedOf(await cis([workload]))).to.eql([id]));
  }

  it('tell what does not exist from what manifests cannot show', async () =>
    expect(await cis([hardened()])).to.include({
      '5.1.1': 'not-applicable',
      '5.2.1': 'not-assessed',
      '5.3.2': 'not-assessed',
      '5.3.1': 'manual',
      '5.6.4': 'passed',
    }));

  it('are not assessed when the selection or checks.skip leaves out one of their checks', async () => {
    expect(await cis([hardened()], {}, { checks: 'access-control' })).to.include({
      '5.1.5': 'not-assessed',
      '5.2.2': 'not-assessed',
      '5.2.3': 'passed',
    });
    expect(await cis([hardened()], { checks: { skip: ['hardening-privileged'] } })).to.include({
      '5.2.2': 'not-assessed',
    });
  });

  it('on the whole cluster do not turn green under a namespace filter', async () => {
    const objects = [
      hardened(),
      binding('RoleBinding', 'b', 'view'),
      binding('ClusterRoleBinding', 'ops', 'cluster-admin', [group('ops')]),
    ];
    expect(await cis(objects, {}, { namespaces: ['shop'] })).to.include({ '5.1.1': 'not-assessed', '5.2.2': 'passed' });
  });

  it('are waived, not passed, when a waiver saves them', async () =>
    expect(
      await cis([hardened({ hostPID: true })], { waivers: [{ check: '*-host-pid', reason: 'An agent.' }] }),
    ).to.include({ '5.2.3': 'waived' }));

  it('do not pass beside something unseen, and a failure still stands', async () => {
    const expected = { '5.2.3': 'failed', '5.2.4': 'error', '5.1.1': 'error' };
    const release = object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'vendor', {
      spec: { chart: { spec: { chart: 'vendor' } } },
    });
    expect(
      await cis([hardened({ hostPID: true })], {}, {}, { 'broken.yaml': 'apiVersion: v1\nkind: Pod\nspec: [' }),
    ).to.include(expected);
    expect(await cis([hardened({ hostPID: true }), release])).to.include(expected);
  });
});

describe('a framework of your own', () => {
  const fileWith = (controls, id = 'ours') =>
    workspace().write('ours.yaml', `id: ${id}\ntitle: Ours\ncontrols:\n${controls}\n`);
  const using = (...frameworks) => certify([hardened({}, { privileged: true })], { config: { frameworks } });

  it('makes its checks mandatory, keeps its ids as they were typed, and travels in the report', async () => {
    const report = await using(
      fileWith('- {id: 1.10, title: A, checks: [hardening-privileged]}\n- {id: 2, title: B}'),
      'nsa',
    );
    expect(statusesIn(report)).to.eql({ '1.10': 'failed', 2: 'manual' });
    expect(report.checks.find(({ id }) => id === 'hardening-privileged').mandatory).to.equal(true);
    expect(report.config.frameworks.map((entry) => entry.id ?? entry)).to.eql(['ours', 'nsa']);
  });

  for (const [what, framework, message] of [
    [
      'a misspelt check',
      () => fileWith('- {id: A, title: A, checks: [hardening-priviledged]}'),
      /control A .*"hardening-privileged"/,
    ],
    [
      'a misspelt key, which would make a control manual',
      () => fileWith('- {id: A, title: A, check: [rbac]}'),
      /line 4: .*Did you mean "checks"/,
    ],
    [
      'the same in the config',
      () => ({ id: 'x', title: 'X', controls: [{ id: 'A', title: 'A', check: [] }] }),
      /controls\[0]\.check: .*"checks"/,
    ],
    ['a control twice', () => fileWith('- {id: A, title: A}\n- {id: A, title: B}'), /line 5: .*twice/],
    ['the id of one of ours', () => fileWith('- {id: A, title: A}', 'CIS'), /Give yours another/],
    ['a missing file', () => 'cis-1.12', /no such file.*cis or nsa/],
  ]) {
    it(`is refused for ${what}`, async () => expect(await using(framework()).catch(String)).to.match(message));
  }
});
