import { expect } from 'chai';
import { runCheck } from '../../test/support/checks.ts';
import { clusterObject, object, observed, pod } from '../../test/support/objects.ts';
import { account, binding } from '../../test/support/rbac.ts';
import * as suite from './index.ts';

const checks = Object.values(suite).flat();
const run = (name, objects, config = {}) =>
  runCheck(
    checks.find(({ id }) => id === `hardening-${name}`),
    objects,
    config,
  );
const namespace = (name, labels = {}) => clusterObject('v1', 'Namespace', name, { metadata: { labels } });
const secured = (own, ofPod = {}) => pod('web', { securityContext: ofPod }, { securityContext: own });
const withEnv = (...env) => pod('web', {}, { env });
const MAIN = 'spec.containers[0]';

describe('the hardening suite', () => {
  const unconfined = { seccompProfile: { type: 'Unconfined' } };
  const confined = { seccompProfile: { type: 'RuntimeDefault' } };
  for (const [name, what, subject, paths] of [
    [
      'privileged',
      'an init container',
      pod('web', { initContainers: [{ name: 'i', image: 'i', securityContext: { privileged: true } }] }),
      ['spec.initContainers[0].securityContext.privileged'],
    ],
    [
      'privilege-escalation',
      "a mesh's proxy",
      pod('web', {}, { name: 'istio-proxy' }),
      [`${MAIN}.securityContext.allowPrivilegeEscalation`],
    ],
    [
      'net-raw',
      'adding it again',
      secured({ capabilities: { drop: ['ALL'], add: ['CHOWN', 'NET_RAW'] } }),
      [`${MAIN}.securityContext.capabilities.add[1]`],
    ],
    ['net-raw', 'adding another', secured({ capabilities: { drop: ['ALL'], add: ['CHOWN'] } }), []],
    [
      'capabilities',
      'each added one',
      secured({ capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE', 'CHOWN'] } }),
      [`${MAIN}.securityContext.capabilities.add[1]`],
    ],
    ['capabilities', 'any spelling', secured({ capabilities: { drop: ['all'], add: ['cap_net_bind_service'] } }), []],
    ['seccomp', "the pod's setting", secured({}, unconfined), ['spec.securityContext.seccompProfile.type']],
    [
      'host-process',
      "the pod's setting",
      secured({}, { windowsOptions: { hostProcess: true } }),
      ['spec.securityContext.windowsOptions.hostProcess'],
    ],
    [
      'seccomp',
      'a container that overrides a good pod',
      secured(unconfined, confined),
      [`${MAIN}.securityContext.seccompProfile.type`],
    ],
    ['seccomp', 'a container that overrides a bad pod', secured(confined, unconfined), []],
    ['security-context', 'empty ones', secured({}, {}), [`${MAIN}.securityContext`]],
    [
      'security-modules',
      'an SELinux type, and no other setting',
      secured({ privileged: true, seLinuxOptions: { type: 'spc_t' } }),
      [`${MAIN}.securityContext.seLinuxOptions.type`],
    ],
    [
      'resource-limits',
      'a limit of 0',
      pod('web', {}, { resources: { limits: { cpu: '0', memory: '1Gi' } } }),
      [`${MAIN}.resources.limits.cpu`],
    ],
    ['resource-limits', "the pod's limits", pod('web', { resources: { limits: { cpu: '1', memory: '1Gi' } } }), []],
    [
      'secret-variables',
      'one key',
      withEnv(
        { name: 'A', valueFrom: { configMapKeyRef: { name: 'c', key: 'k' } } },
        { name: 'B', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } },
      ),
      [`${MAIN}.env[1].valueFrom.secretKeyRef`],
    ],
    [
      'credential-variables',
      'a password in a URL',
      withEnv({ name: 'DATABASE_URL', value: 'postgres://web:correct-horse@db/shop' }),
      [`${MAIN}.env[0].value`],
    ],
    [
      'credential-config-maps',
      'each entry',
      object('v1', 'ConfigMap', 'c', { data: { colour: 'red', 'app.ini': 'password=correct-horse' } }),
      ['data["app.ini"]'],
    ],
    [
      'default-service-account',
      'a binding',
      binding('RoleBinding', 'b', 'view', [account('web'), account('default')]),
      ['subjects[1]'],
    ],
  ]) {
    it(`hardening-${name} judges ${what}`, () => {
      const outcome = run(name, [subject]);
      expect([outcome.status, outcome.findings.map(({ path }) => path)]).to.eql([
        paths.length > 0 ? 'failed' : 'passed',
        paths,
      ]);
      expect(JSON.stringify(outcome.objects)).not.to.include('correct-horse');
    });
  }

  it('asks no Linux setting of a Windows pod', () => {
    for (const name of ['privilege-escalation', 'net-raw', 'capabilities', 'seccomp'])
      expect(run(name, [pod('web', { os: { name: 'windows' } })]).status).to.equal('skipped');
  });

  it("wants a NetworkPolicy in each namespace but Kubernetes' own empty ones", () => {
    const policy = object('networking.k8s.io/v1', 'NetworkPolicy', 'p', { spec: { podSelector: {} } });
    const namespaces = ['shop', 'empty', 'kube-public', 'kube-system'].map((name) => namespace(name));
    const { failing, passing } = run('network-policy', [
      ...namespaces,
      policy,
      pod('dns', {}, {}, { namespace: 'kube-system' }),
    ]);
    expect([failing, passing]).to.eql([['Namespace/empty', 'Namespace/kube-system'], ['Namespace/shop']]);
  });

  it('concludes that a policy is missing from an observed workload, and not from a lone manifest', () =>
    expect([pod('web'), observed(pod('web'))].map((one) => run('network-policy', [one]).status)).to.eql([
      'skipped',
      'failed',
    ]));

  it('does not count a quota that sets nothing', () =>
    expect(run('resource-quota', [namespace('shop'), object('v1', 'ResourceQuota', 'q', { spec: {} })]).failing).to.eql(
      ['Namespace/shop'],
    ));

  it('does not pass the Pod Security level of a namespace that it cannot see', () => {
    const enforcing = namespace('shop', { 'pod-security.kubernetes.io/enforce': 'restricted' });
    const { passing, unjudged } = run('pod-security-enforced', [
      enforcing,
      pod('a'),
      pod('b', {}, {}, { namespace: 'other' }),
    ]);
    expect([passing, unjudged]).to.eql([['Namespace/shop'], ['Namespace/other']]);
  });

  it('does not call the namespace default empty when the scope leaves it out', () => {
    const objects = [pod('a'), pod('b', {}, {}, { namespace: 'default' })];
    expect(run('default-namespace', objects, { targets: { excludeNamespaces: ['default'] } }).status).to.equal(
      'skipped',
    );
    expect(run('default-namespace', objects).failing).to.eql(['Pod/default/b']);
  });
});
