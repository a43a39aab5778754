import { expect } from 'chai';
import { clusterObject, csv, object, observed } from '../../test/support/objects.ts';
import { runUpgrade } from '../../test/support/upgrades.ts';
import { noNewRights } from './rights.ts';

const RBAC = 'rbac.authorization.k8s.io/v1';
const rule = (verbs, more = {}) => ({ apiGroups: [''], resources: ['pods'], verbs, ...more });
const role = (...rules) => object(RBAC, 'Role', 'reader', { rules });
const clusterRole = (rules, metadata = {}) => clusterObject(RBAC, 'ClusterRole', 'reader', { metadata, rules });
const till = { kind: 'ServiceAccount', name: 'till', namespace: 'shop' };
const binding = (kind = 'Role', name = 'reader', subjects = [till]) =>
  object(RBAC, 'RoleBinding', 'readers', { roleRef: { kind, name }, subjects });
const clusterBinding = clusterObject(RBAC, 'ClusterRoleBinding', 'readers', {
  roleRef: { kind: 'ClusterRole', name: 'reader' },
  subjects: [till],
});

const gains = (before, after) =>
  runUpgrade(noNewRights, before, after).findings.map(({ kind, path, reason }) => `${kind} ${path}: ${reason}`);

describe('upgrade-rights', () => {
  it('reports a wider rule at the rule, and a new subject at the binding', () => {
    const subjects = [till, { kind: 'Group', name: 'staff' }];
    expect(
      gains([role(rule(['get'])), binding()], [role(rule(['get', 'delete'])), binding('Role', 'reader', subjects)]),
    ).to.eql([
      'Role rules[0]: ServiceAccount shop/till gains delete on pods in the namespace shop.',
      'RoleBinding subjects[1]: Group staff gains get, delete on pods in the namespace shop.',
    ]);
  });

  it('passes what a wildcard, a group or a wider binding gave already', () => {
    const after = [role(rule(['get'], { resourceNames: ['web'] })), binding()];
    const everyone = [{ kind: 'Group', name: 'system:serviceaccounts:shop' }];
    for (const before of [
      [role(rule(['*'])), binding()],
      [role(rule(['get'])), binding('Role', 'reader', everyone)],
      [clusterRole([rule(['get'])]), clusterBinding],
    ])
      expect(runUpgrade(noNewRights, before, after).status).to.equal('passed');
  });

  it('finds a rule that loses its names, a binding that leaves its namespace, and a URL', () => {
    const named = role(rule(['get'], { resourceNames: ['web'] }));
    expect(gains([named, binding()], [role(rule(['get'])), binding()])).to.have.length(1);
    const wide = clusterRole([rule(['get']), { nonResourceURLs: ['/metrics'], verbs: ['get'] }]);
    expect(gains([wide, binding('ClusterRole')], [wide, clusterBinding])).to.eql([
      'ClusterRoleBinding subjects[0]: ServiceAccount shop/till gains get on pods; get on /metrics in the whole cluster.',
    ]);
  });

  it("knows Kubernetes' own roles, and names one that the input lacks", () => {
    expect(gains([binding('ClusterRole', 'edit')], [binding('ClusterRole', 'view')])).to.eql([]);
    expect(gains([binding('ClusterRole', 'view')], [binding('ClusterRole', 'edit')])[0]).to.include('create');
    expect(gains([binding('Role', 'theirs')], [binding('Role', 'theirs')])).to.eql([]);
    expect(gains([], [binding('Role', 'theirs')])[0]).to.include('the Role shop/theirs, which the input does not hold');
  });

  it('counts holders whom the input does not name', () => {
    const labels = { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' };
    expect(gains([], [clusterRole([rule(['delete'])], { labels })])).to.eql([
      'ClusterRole rules: Whoever holds the ClusterRole view gains delete on pods.',
    ]);
    expect(gains([observed(role(rule(['get'])))], [role(rule(['list']))])[0]).to.include(
      'Whoever holds the Role shop/reader',
    );
    expect(gains([role(rule(['get']))], [role(rule(['list']))]), 'a role that nobody holds').to.eql([]);
  });

  it('compares the permissions of two versions of an operator', () => {
    const version = (name, verbs) =>
      csv(name, { install: { spec: { clusterPermissions: [{ serviceAccountName: 'op', rules: [rule(verbs)] }] } } });
    expect(gains([version('op.v1', ['get'])], [version('op.v2', ['get'])])).to.eql([]);
    expect(gains([version('op.v1', ['get'])], [version('op.v2', ['get', 'watch'])])[0]).to.include(
      'gains watch on pods',
    );
  });
});
