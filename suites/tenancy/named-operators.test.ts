import { expect } from 'chai';
import { tenancyLines } from '../../cli/proposed-operators.ts';
import { parseConfig } from '../../lib/config/load.ts';
import { passesOver } from '../../lib/evaluate/passes.ts';
import { parseYaml } from '../../lib/parse/yaml.ts';
import { snapshotOfExample } from '../../test/support/bundles.ts';
import { certifyText, documents, outcomeOf } from '../../test/support/checks.ts';
import { clusterObject, deployment, object, observed, pod } from '../../test/support/objects.ts';
import { inNamespace, installedCsv } from '../../test/support/operators.ts';
import { account, binding, clusterRole, rule } from '../../test/support/rbac.ts';
import * as tenancy from './index.ts';

const TILL = { namespace: 'ops', deployment: 'till', targets: ['shop'] };

const manager = (value?) =>
  inNamespace(
    'ops',
    deployment(
      'till',
      { serviceAccountName: 'till' },
      value === undefined ? {} : { env: [{ name: 'WATCH_NAMESPACE', value }] },
    ),
  );
const crd = (kind) =>
  clusterObject('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${kind.toLowerCase()}s.example.com`, {
    spec: { group: 'example.com', scope: 'Namespaced', names: { kind, plural: `${kind.toLowerCase()}s` } },
  });
const granted = (kind, ...rules) => [
  clusterRole('till', rules),
  binding(kind, 'till', 'till', [account('till', 'ops')]),
];
const RIGHTS = [
  crd('Till'),
  crd('Monitor'),
  ...granted(
    'RoleBinding',
    rule('example.com', 'tills', 'watch'),
    rule('example.com', 'tills/status', 'patch'),
    rule('example.com', 'monitors', 'watch'),
  ),
];

describe('an operator that tenancy.operators names', () => {
  const certify = (objects, operators = [TILL], targets = {}) =>
    certifyText(Object.values(tenancy), documents(objects), { tenancy: { operators }, targets });
  const failures = (...args) =>
    Object.fromEntries(
      certify(...args)
        .checks.filter(({ status }) => status === 'failed' || status === 'error')
        .map((check) => [check.id.replace('tenancy-', ''), outcomeOf(check).failing.join()]),
    );
  const resource = (kind, namespace) => inNamespace(namespace, object('example.com/v1', kind, 'front'));

  it('passes with its own pods, and stands in the report', () => {
    const running = observed(manager());
    const objects = [
      running,
      observed(inNamespace('ops', pod('till-0')), running),
      ...RIGHTS,
      resource('Till', 'shop'),
    ];
    expect(failures(objects)).to.eql({});
    expect(certify(objects).operators).to.have.length(1);
    expect(certify(objects).operators[0]).to.deep.include({
      kind: 'Deployment',
      name: 'till',
      installMode: 'SingleNamespace',
      targetNamespaces: ['shop'],
      tenant: true,
    });
  });

  it('watches what its variable says, whatever the config claims', () => {
    for (const value of ['', 'shop,bank'])
      expect(failures([manager(value)])).to.eql({ 'install-mode': 'Deployment/ops/till' });
    expect(failures([manager('shop')], [{ ...TILL, targets: [] }])).to.eql({});
    expect(failures([manager()], [{ ...TILL, targets: [] }])).to.eql({ 'install-mode': 'Deployment/ops/till' });
  });

  it('owns the kinds whose status it writes', () =>
    expect(failures([manager(), ...RIGHTS, resource('Till', 'bank'), resource('Monitor', 'bank')])).to.eql({
      'operands-watched': 'Till/bank/front',
    }));

  it('is held to its targets and its own namespace', () => {
    const objects = [
      observed(manager()),
      clusterObject('v1', 'Namespace', 'ops'),
      inNamespace('ops', deployment('web')),
      ...granted('ClusterRoleBinding', rule('', 'secrets', 'get')),
    ];
    expect(failures(objects)).to.eql({
      'dedicated-namespace': 'Namespace/ops',
      'rbac-confined': 'Deployment/ops/till',
      'targets-exist': 'Deployment/ops/till',
    });
  });

  it("is a stranger in another operator's namespace, also from outside the run", () => {
    const spy = { namespace: 'far', deployment: 'spy', targets: ['ops'] };
    expect(failures([manager()], [TILL, spy], { namespaces: ['ops'] })).to.eql({
      'dedicated-namespace': 'Namespace/ops',
    });
  });

  it('may have the hooks of its chart beside it', () => {
    const hook = pod('test', {}, {}, { namespace: 'ops', annotations: { 'helm.sh/hook': 'test' } });
    expect(failures([manager(), hook])).to.eql({});
    expect(failures([manager(), observed(hook)])).to.eql({ 'dedicated-namespace': 'Namespace/ops' });
  });
});

describe('the operators that init proposes', () => {
  function proposed(...objects) {
    const lines = tenancyLines(passesOver(snapshotOfExample(documents(objects), []), parseConfig({})));
    return parseConfig(parseYaml(lines.join('\n')).documents[0]?.value ?? {}).tenancy.operators;
  }
  const everywhere = (...rules) => [crd('Till'), ...granted('ClusterRoleBinding', ...rules)];
  const WATCHES = rule('example.com', '*', '*');

  it('has the targets of the variable, or else of the rights', () => {
    expect(proposed(manager(), ...RIGHTS, deployment('web'))).to.eql([TILL]);
    expect(proposed(manager('shop'), ...everywhere(WATCHES))).to.eql([TILL]);
    expect(proposed(manager(), ...everywhere(WATCHES))).to.eql([{ ...TILL, targets: [] }]);
  });

  it("leaves out OLM's, one that may only list, and one that may watch everything", () => {
    const olms = observed(manager(), installedCsv('a', 'ops'));
    expect(proposed(olms, ...everywhere(WATCHES))).to.eql([]);
    expect(proposed(manager(), ...everywhere(rule('example.com', 'tills', 'list')))).to.eql([]);
    expect(proposed(manager(), ...everywhere(rule('*', '*', '*')))).to.eql([]);
  });
});
