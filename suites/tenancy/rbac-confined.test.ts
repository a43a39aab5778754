import { expect } from 'chai';
import { runCheck } from '../../test/support/checks.ts';
import { clusterObject } from '../../test/support/objects.ts';
import {
  controllerOf,
  extension,
  granted,
  inNamespace,
  installedCsv,
  installedGroup,
  subscription,
} from '../../test/support/operators.ts';
import { rbacConfined } from './rbac-confined.ts';

describe('tenancy-rbac-confined', () => {
  const RBAC = 'rbac.authorization.k8s.io/v1';
  const rule = (verb, resource, group = '') => ({ apiGroups: [group], resources: [resource], verbs: [verb] });
  const outcome = (spec, ...objects) =>
    runCheck(rbacConfined, [installedCsv('a', 'ops', spec), installedGroup('ops', 'shop'), ...objects]);
  const binding = (role, subject = { kind: 'ServiceAccount', name: 'manager', namespace: 'ops' }) =>
    clusterObject(RBAC, 'ClusterRoleBinding', 'bound', {
      roleRef: { kind: 'ClusterRole', name: role },
      subjects: [subject],
    });
  const role = (...rules) => clusterObject(RBAC, 'ClusterRole', 'role', { rules });

  for (const [given, status] of [
    [rule('patch', 'nodes'), 'failed'],
    [rule('list', 'secrets'), 'failed'],
    [rule('get', '*', '*'), 'failed'],
    [{ ...rule('get', 'nodes/proxy'), resourceNames: ['worker'] }, 'failed'],
    [rule('get', '*/exec'), 'failed'],
    [rule('get', 'nodes/metrics'), 'passed'],
    [rule('get', '*', 'apps'), 'passed'],
    [rule('create', 'tokenreviews', 'authentication.k8s.io'), 'passed'],
    [rule('create', 'subjectaccessreviews', 'authorization.k8s.io'), 'passed'],
    [{ nonResourceURLs: ['/metrics'], verbs: ['*'] }, 'passed'],
  ]) {
    it(`gives "${status}" for ${JSON.stringify(given)}`, () =>
      expect(outcome(granted('clusterPermissions', given)).status).to.equal(status));
  }

  it('follows bindings of its service accounts and of their group', () => {
    const spec = granted('permissions', rule('*', '*'));
    const group = { kind: 'Group', name: 'system:serviceaccounts:ops' };
    expect(outcome(spec).status).to.equal('passed');
    expect(outcome(spec, binding('role'), role(rule('get', 'secrets'))).findings[0].fields.rules).to.eql([
      'get on secrets',
    ]);
    expect(outcome(spec, binding('cluster-admin', group)).status).to.equal('failed');
    expect(outcome(spec, binding('role')).status).to.equal('error');
  });

  const everyone = { kind: 'Group', name: 'system:authenticated' };
  const boundIn = (namespace, subject?) => inNamespace(namespace, { ...binding('role', subject), kind: 'RoleBinding' });

  for (const [situation, bound, given, status] of [
    ['in its own namespace', boundIn('ops'), rule('*', '*'), 'passed'],
    ['in its target', boundIn('shop'), rule('*', '*'), 'passed'],
    ["in another tenant's namespace", boundIn('bank'), rule('get', 'configmaps'), 'failed'],
    ['of a namesake there', boundIn('bank', { kind: 'ServiceAccount', name: 'manager' }), rule('*', '*'), 'passed'],
    ['that reads in kube-system', boundIn('kube-system'), rule('get', 'configmaps'), 'passed'],
    ['that writes in kube-system', boundIn('kube-system'), rule('update', 'configmaps'), 'failed'],
    ['that lets everyone read elsewhere', boundIn('bank', everyone), rule('get', 'configmaps'), 'passed'],
    ['that shows everyone Secrets elsewhere', boundIn('bank', everyone), rule('get', 'secrets'), 'failed'],
    ['that shows everyone all Secrets', binding('role', everyone), rule('get', 'secrets'), 'failed'],
    ['that lets everyone ask for a project', binding('role', everyone), rule('create', 'projectrequests'), 'passed'],
  ]) {
    it(`gives "${status}" for a binding ${situation}`, () =>
      expect(outcome(granted('permissions'), bound, role(given)).status).to.equal(status));
  }

  it('follows aggregation, and cannot judge a role whose parts the input lacks', () => {
    const labels = { part: 'true' };
    const whole = { ...role(), aggregationRule: { clusterRoleSelectors: [{ matchLabels: labels }] } };
    const part = { ...role(rule('get', 'secrets')), metadata: { name: 'part', labels } };
    const statusOf = (...roles) => outcome(granted('permissions'), binding('role'), ...roles).status;
    expect([statusOf(whole, part), statusOf(whole)]).to.eql(['failed', 'error']);
  });

  it('counts the permissions of an install for all namespaces that a variable narrows', () => {
    const env = [{ name: 'WATCH_NAMESPACE', value: 'shop' }];
    const { findings } = runCheck(rbacConfined, [
      installedCsv('a', 'ops', granted('permissions', rule('get', 'secrets'))),
      installedGroup('ops'),
      subscription('ops', { installedCSV: 'a' }, { config: { env } }),
    ]);
    expect(findings.map(({ path }) => path)).to.eql(['spec.install.spec.permissions[0].rules[0]']);
  });

  it('reports a rule once though OLM has made a binding of it', () => {
    const broad = rule('get', 'secrets');
    expect(outcome(granted('clusterPermissions', broad), binding('role'), role(broad)).findings).to.have.length(1);
  });

  it("finds a ClusterExtension's service account through its Deployment", () => {
    const tenant = extension('1.0.0', {}, { config: { inline: { watchNamespace: 'shop' } } });
    const controller = controllerOf(tenant, 'manager', {}, { serviceAccountName: 'manager' });
    expect(runCheck(rbacConfined, [tenant, ...controller, binding('edit')]).status).to.equal('failed');
    expect(runCheck(rbacConfined, [tenant]).status).to.equal('error');
  });
});
