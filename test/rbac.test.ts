import { expect } from 'chai';
import { loadAll } from 'js-yaml';
import { locateProgram } from '../scripts/programs.ts';
import { subjectOf } from './support/checks.ts';
import { beforeWithPrograms, RECORDING_CONFIG, useRecordedCluster } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { kubectl } from './support/kubectl.ts';

/** What `rbac` prints, with each right as "namespace/resource.group". */
async function rbac(args, place = workspace()) {
  const result = await place.cli(['rbac', ...args]);
  const objects = loadAll(result.stdout);
  const rules = objects.flatMap(({ metadata, rules = [] }) => rules.map((rule) => ({ ...rule, ...metadata })));
  const rights = rules.flatMap(({ namespace = '', apiGroups: [group], resources }) =>
    resources.map((resource) => `${namespace}/${resource}${group && `.${group}`}`),
  );
  for (const { verbs } of rules) expect(verbs).to.eql(['list']);
  expect(rights.filter((right) => /\*|\/secrets$/.test(right))).to.eql([]);
  return { ...result, objects, rights };
}

const OURS = ['--config', 'kube-certify.yaml', '--checks', 'ours'];

const pluginReading = (type) => ({
  'kube-certify.yaml': 'plugins: [./ours.mjs]',
  'ours.mjs': `export default ({ lookup }) => ({
    id: 'ours', suite: 'team', description: 'd', remediation: 'r',
    inputs: { found: lookup(${JSON.stringify({ ...type, namespaced: true })}) },
    run: () => [],
  });`,
});

describe('rbac without a cluster', () => {
  it('grants only what the selected checks list, only in their namespaces', async () => {
    const { rights, objects } = await rbac(['-n', 'no,123', '--checks', 'images-digest-pinned', '--user', 'ada']);
    expect(objects.map(({ kind }) => kind)).to.eql(['Role', 'RoleBinding', 'Role', 'RoleBinding']);
    expect(rights).to.include.members(['no/pods', '123/deployments.apps']).but.not.include('no/configmaps');
    expect(objects[1].subjects).to.eql([{ apiGroup: 'rbac.authorization.k8s.io', kind: 'User', name: 'ada' }]);
  });

  it("names Kubernetes' own kinds one by one, and says what it cannot know", async () => {
    const { rights, stdout, stderr } = await rbac(['-A', '--checks', 'all']);
    expect(rights).to.include.members(['/configmaps', '/nodes']);
    expect(stdout).to.match(/^# Left out: custom kinds/m);
    expect(stderr).to.include('Left out: custom kinds');
  });

  it('grants nothing in an excluded namespace', async () => {
    const place = workspace({ 'kube-certify.yaml': 'targets: {namespaces: [a, b], excludeNamespaces: [b]}' });
    const { objects } = await rbac(['--checks', 'images-digest-pinned'], place);
    expect(objects.map(({ metadata }) => metadata.namespace)).to.eql(['a', 'a']);
  });

  it("counts a plugin's checks", async () => {
    const place = workspace(pluginReading({ group: 'example.com', kind: 'Widget', resource: 'widgets' }));
    expect((await rbac(OURS, place)).rights).to.eql(['default/widgets.example.com']);
  });

  it("keeps users' roles apart, whatever their names hold", async () => {
    const users = ['https://id.example.com/#a', 'https://id.example.com/%a', 'a\n---\nkind: b'];
    const printed = await Promise.all(users.map((user) => rbac(['--checks', 'images', '--user', user])));
    expect(printed.map(({ objects }) => objects.at(-1).subjects[0].name)).to.eql(users);
    const names = printed.map(({ objects }) => objects[0].metadata.name);
    expect(new Set(names).size).to.equal(users.length);
    expect(names.join()).not.to.match(/[/%\n]/);
  });

  for (const args of [
    ['--service-account', 'alone'],
    ['--service-account', 'a:b', '--user', 'c'],
    ['--user', ''],
    ['--kubeconfig', 'gone'],
  ]) {
    it(`refuses ${args.join(' ')}`, async () => expect(await rbac(args)).to.include({ status: 2, stdout: '' }));
  }

  it('prints nothing if the configured cluster cannot be asked, unless --offline says not to ask', async () => {
    const place = workspace({ '.kube/config': '[' });
    const { status, stdout, stderr } = await rbac([], place);
    expect([status, stdout]).to.eql([2, '']);
    expect(stderr).to.include('--offline');
    expect((await rbac(['--offline'], place)).status).to.equal(0);
  });
});

describe('on a cluster, the printed rights', () => {
  beforeWithPrograms(() => locateProgram('kubectl'));
  const plane = useRecordedCluster();
  const admin = (args) => ['--kubeconfig', plane.kubeconfig, ...args];
  const place = () => workspace({ 'kube-certify.yaml': JSON.stringify(RECORDING_CONFIG) });

  let applied;
  const apply = (objects) => {
    applied = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects });
    kubectl(plane, ['apply', '-f', '-'], applied);
  };
  afterEach(() => {
    if (applied) kubectl(plane, ['delete', '-f', '-'], applied);
    applied = undefined;
  });

  for (const scope of [['-A'], ['-n', 'ns1,ns3,own-ops,selector-ops']]) {
    for (const profile of ['default', 'telco']) {
      it(`suffice for ${profile} with ${scope.join(' ')}, and none is spare`, async () => {
        const selection = admin([...scope, '--profile', profile]);
        const { objects, stdout, rights } = await rbac([...selection, '--user', 'auditor'], place());
        expect(stdout).not.to.include('Left out');
        apply(objects);
        const { cli, read, run } = place();
        const least = await run([...selection, '--as', 'auditor']);
        expect(least.report.checks).to.eql((await run(selection)).report.checks);

        await cli(['snapshot', ...selection, '--as', 'auditor', '--output', 'saved.jsonl']);
        const { reads, served } = JSON.parse(read('saved.jsonl').split('\n')[0]).coverage;
        expect(reads.filter(({ error }) => error)).to.eql([]);
        const resources = served
          .filter(({ kind, group }) => reads.some(({ type }) => type === [kind, group].filter(Boolean).join('.')))
          .map(({ resource, group }) => [resource, group].filter(Boolean).join('.'));
        expect(resources).to.include.members(rights.map((right) => right.split('/')[1]));
      });
    }
  }

  it('say so when whoever prints them cannot read everything', async () => {
    const { stdout } = await rbac(['--kubeconfig', plane.tenantKubeconfig, '-n', 'ns1'], place());
    expect(stdout).to.match(/^# Left out: .*permission to list/m);
  });

  it('never let a plugin take unread Secrets for none', async () => {
    const secrets = workspace(pluginReading({ group: '', kind: 'Secret', resource: 'secrets' }));
    expect((await rbac(admin(OURS), secrets)).rights).to.eql([]);
    const { report } = await secrets.run(admin(OURS));
    expect(report.checks[0].status).to.equal('error');
    expect(report.checks[0].reason).to.include('secrets are never read');
  });

  for (const namespace of ['ns1', 'ns3', 'own-ops']) {
    it(`of ${namespace} alone give the administrator's verdicts or name what is missing, also on replay`, async () => {
      const selection = admin(['-n', namespace, '--checks', 'all']);
      const { objects } = await rbac([...selection, '--user', 'owner'], place());
      apply(objects.filter(({ metadata }) => metadata.namespace));
      const { cli, run } = place();
      const full = (await run([...selection, '--all-objects'])).report.checks;
      const { checks } = (await run([...selection, '--all-objects', '--as', 'owner'])).report;

      const judged = ({ objects }) =>
        objects
          .filter(({ status }) => status !== 'unknown')
          .map((found) => [found.status, subjectOf(found), found.path].join());
      const isExplained = (check, clean) => {
        // On a cluster without storage these skip, while someone who cannot tell passes the workloads that claim none.
        if (clean.status === 'skipped' && check.objects[0]?.reason === 'It claims no persistent volume.')
          return check.status === 'passed';
        const namesPermission = check.status === 'error' && /permission to list/.test(check.reason);
        const agrees = judged(check).every((verdict) => judged(clean).includes(verdict));
        return agrees && (check.status === clean.status || namesPermission);
      };
      const unexplained = checks.filter((check, index) => !isExplained(check, full[index]));
      expect(unexplained.map(({ id, status, reason }) => [id, status, reason])).to.eql([]);
      const statusOf = (wanted) => checks.find(({ id }) => id === wanted).status;
      expect(statusOf('images-digest-pinned')).not.to.equal('error');
      expect(statusOf('placement-schedulable')).to.equal('error');

      await cli(['snapshot', ...selection, '--as', 'owner', '--output', 'saved.jsonl']);
      const replay = await run(['--from', 'saved.jsonl', '--checks', 'all', '--all-objects']);
      expect(replay.report.checks).to.eql(checks);
    });
  }
});
