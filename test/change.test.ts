import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { checkout, gitIn, pathWith } from './support/checkout.ts';
import { documents } from './support/checks.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { clusterObject, deployment, object } from './support/objects.ts';
import { application, chart, configMap, fluxKustomization, helmIn, locateRenderers } from './support/repository.ts';

const PRIVILEGED = { securityContext: { privileged: true } };
const web = (container = {}) => deployment('web', {}, { image: 'reg.example/web:1.0', ...container });
const overlay = (more = '') => `resources: [../base]\n${more}`;
const SHOP = {
  'base/web.yaml': web(),
  'base/kustomization.yaml': 'resources: [web.yaml]',
  'prod/kustomization.yaml': overlay(),
  'staging/kustomization.yaml': overlay(),
  ...chart('till'),
};

describe('--since', () => {
  let renderers;
  beforeWithPrograms(() => (renderers = locateRenderers()));

  /** `rendered` has the last name of each folder that helm or kustomize was run on, in either state. */
  async function since(place, args = ['--from', '.'], ref = 'main') {
    const spies = workspace({ log: '' });
    for (const program of renderers) {
      const script = `#!/bin/sh\nfor last; do :; done\necho "\${last##*/}" >> ${spies.path('log')}\nexec ${program} "$@"`;
      chmodSync(spies.write(program.replace(/.*\//, ''), script), 0o755);
    }
    const result = await place.run([...args, '--since', ref], { env: { PATH: pathWith([spies.path('log')]) } });
    const { change, checks = [] } = result.report ?? {};
    const fresh = checks.flatMap(({ id, mandatory, objects }) =>
      objects.flatMap(({ fingerprint, unit }) =>
        mandatory && change.findings.new.includes(fingerprint) ? `${id} ${unit}` : [],
      ),
    );
    return { ...result, change, fresh, rendered: spies.read('log').split('\n').filter(Boolean).sort() };
  }
  const after = (files, edits, args?) => {
    const place = checkout(files);
    place.edit(edits);
    return since(place, args);
  };

  it('renders only the overlay that changed, and passes it with its old findings', async () => {
    const run = await after(SHOP, { 'prod/kustomization.yaml': overlay('replicas: [{name: web, count: 3}]') });
    expect([run.status, run.report.verdict, run.rendered]).to.eql([0, 'not-certified', ['prod', 'prod']]);
    expect(run.change.units).to.eql({ changed: ['prod'], unchanged: 2 });
    expect(run.change.objects).to.have.length(1);
    expect(run.change.objects[0]).to.deep.include({ unit: 'prod', change: 'modified', paths: ['spec.replicas'] });
    expect(run.stdout).to.include('+ spec.replicas: 3').and.include('CHANGE CERTIFIED');
  });

  it('renders nothing for a change that touches nothing deployed', async () => {
    const { status, rendered, change } = await after(SHOP, { 'README.md': 'The shop' });
    expect([status, rendered, change.units.unchanged]).to.eql([0, [], 3]);
  });

  it('starts at the merge base, writes nothing into the checkout, and can be verified', async () => {
    const place = checkout(SHOP);
    place.git('branch', 'topic');
    place.commit({ 'base/web.yaml': web(PRIVILEGED) });
    place.git('switch', 'topic');
    place.commit({ 'base/web.yaml': web(PRIVILEGED), 'note.txt': '' });
    // Git refreshes its index for a file that was only touched, unless it is asked with care.
    utimesSync(place.path('till/values.yaml'), 1, 1);
    const listing = () =>
      readdirSync(place.folder, { recursive: true })
        .filter((name) => !/^(out|\.cache|\.config)/.test(name))
        .map((name) => [name, statSync(join(place.folder, name)).mtimeMs]);
    const before = listing();
    const { status, fresh, change } = await since(place, ['--from', '.', '--save-snapshot', 'out/s.jsonl']);
    expect([status, fresh]).to.eql([1, ['pod-security-baseline prod', 'pod-security-baseline staging']]);
    expect(change.units.changed).to.eql(['prod', 'staging']);
    expect(listing()).to.eql(before);
    expect((await place.cli(['verify', 'out/report.json', '--from', 'out/s.jsonl'])).status).to.equal(0);
  });

  it('renders every unit for a plain manifest only if that bears on the change', async () => {
    const service = (app) => object('v1', 'Service', 'front', { spec: { selector: { app }, ports: [{ port: 80 }] } });
    const edits = { 'prod/kustomization.yaml': overlay('replicas: [{name: web, count: 3}]') };
    expect((await after({ ...SHOP, 'plain.yaml': service('other') }, edits)).rendered).not.to.include('till');
    expect((await after({ ...SHOP, 'plain.yaml': service('web') }, edits)).rendered).to.include('till');
  });

  it('does not take a new overlay for the one that it replaces', async () => {
    const { status } = await after(SHOP, { staging: null, 'edge/kustomization.yaml': overlay() });
    expect(status).to.equal(1);
  });

  it("runs none of the checkout's filters", async () => {
    const place = checkout({ 'web.yaml': web(), '.gitattributes': '*.yaml filter=x', ran: '' });
    place.git('config', 'filter.x.clean', `echo yes > ${place.path('ran')}; cat`);
    place.git('config', 'filter.x.required', 'true');
    // Git looks into a file that is no older than its index.
    utimesSync(place.path('.git/index'), 1, 1);
    expect([(await since(place)).status, place.read('ran')]).to.eql([0, '']);
  });

  it('keeps the findings of a unit that only moves to another folder', async () => {
    const app = fluxKustomization('web', { path: 'base' });
    expect((await after({ ...SHOP, 'a/web.yaml': app }, { a: null, 'b/web.yaml': app })).status).to.equal(0);
  });

  it('counts the findings of a file that an application begins to deploy', async () => {
    const files = { 'flux.yaml': fluxKustomization('web', { path: 'web' }), 'web/till.yaml': deployment('till') };
    const { fresh } = await after(
      { ...files, 'web/web.yaml': web(), '.sourceignore': 'web.yaml' },
      { '.sourceignore': null },
    );
    expect(fresh).to.eql(['images-digest-pinned web']);
  });

  it('takes the working tree for the branch that it will be merged into', async () => {
    const source = { path: 'till', targetRevision: 'prod', helm: { valueFiles: ['prod.yaml'] } };
    const place = checkout({ ...chart('till'), 'till/prod.yaml': 'a: a1', 'app.yaml': application('live', source) });
    place.git('branch', 'prod');
    place.edit({ 'till/prod.yaml': 'a: a2' });
    for (const ref of ['prod', place.git('rev-parse', 'prod')])
      expect((await since(place, undefined, ref)).change.objects.map(({ unit }) => unit)).to.eql(['live']);
  });

  it('follows a remote base into the checkout', async () => {
    const place = checkout({ ...SHOP, 'edge/kustomization.yaml': 'resources: ["https://git.test/shop.git//base"]' });
    place.git('remote', 'add', 'origin', 'https://git.test/shop');
    place.edit({ 'base/web.yaml': web(PRIVILEGED) });
    expect((await since(place)).fresh).to.include('pod-security-baseline edge');
  });

  it('runs a program once on what is the same in both states', async () => {
    const files = {
      'cluster/kustomization.yaml': 'resources: [apps.yaml]',
      'cluster/apps.yaml': fluxKustomization('prod', { path: 'prod' }),
    };
    const { rendered, fresh } = await after(
      { ...SHOP, ...files },
      { 'base/web.yaml': web(PRIVILEGED), 'kube-certify.yaml': 'variables: {A: b}' },
    );
    expect(rendered.filter((name) => ['cluster', 'till'].includes(name))).to.eql(['cluster', 'till']);
    expect(fresh).to.have.length(2);
  });

  it("renders Argo CD's settings, and the applications in a chart's local dependency", async () => {
    const data = { 'kustomize.buildOptions': '--load-restrictor LoadRestrictionsNone' };
    const files = {
      'kube-certify.yaml': 'charts: [{name: apps, path: testdata/apps}]',
      'root/Chart.yaml': 'apiVersion: v2\nname: root\nversion: 1.0.0\ndependencies: [{name: apps, version: 1.0.0}]',
      'testdata/apps/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0',
      'testdata/apps/templates/app.yaml': application('live', { path: 'testdata/live' }),
      'testdata/live/kustomization.yaml': 'resources: [../web.yaml]',
      'testdata/web.yaml': web(),
      'argo/kustomization.yaml': 'resources: [settings.yaml]',
      'argo/settings.yaml': configMap('argocd-cm', data),
    };
    const { fresh } = await after(files, { 'testdata/web.yaml': web(PRIVILEGED) });
    expect(fresh).to.eql(['pod-security-baseline root/live']);
  });

  it('judges each state by its own policies', async () => {
    const admission = (kind, spec) => clusterObject('admissionregistration.k8s.io/v1', kind, 'names', { spec });
    const rule = { apiGroups: ['apps'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['deployments'] };
    const policy = (length) => [
      admission('ValidatingAdmissionPolicy', {
        matchConstraints: { resourceRules: [rule] },
        validations: [{ expression: `size(object.metadata.name) > ${length}`, message: 'Too short' }],
      }),
      admission('ValidatingAdmissionPolicyBinding', { policyName: 'names', validationActions: ['Deny'] }),
    ];
    const place = checkout({
      'kube-certify.yaml': 'policies: [policy.yaml]',
      'policy.yaml': policy(3),
      'apps.yaml': [web(), deployment('till')],
    });
    place.edit({ 'policy.yaml': `# Names\n${documents(policy(3))}` });
    expect((await since(place, ['--from', 'apps.yaml'])).status).to.equal(0);
    place.edit({ 'policy.yaml': policy(4) });
    const { status, fresh } = await since(place, ['--from', 'apps.yaml', '--save-snapshot', 'out/saved.jsonl']);
    expect([status, fresh.length]).to.eql([1, 2]);
    expect((await place.cli(['verify', 'out/report.json', '--from', 'out/saved.jsonl'])).status).to.equal(0);
  });

  it('shows CI systems only what is new', async () => {
    const place = checkout({ 'web.yaml': web(), 'till.yaml': deployment('till'), 'tools/main.jsonnet': '{}' });
    const shown = async () => {
      await since(place, [
        '--from',
        '.',
        '--checks',
        'pod-security-baseline || images-digest-pinned',
        '--format',
        'junit,sarif,gitlab',
      ]);
      return [
        / failures="\d+" errors="\d+"/.exec(place.read('out/junit.xml'))[0],
        JSON.parse(place.read('out/report.sarif')).runs[0].results.map(({ ruleId }) => ruleId),
        JSON.parse(place.read('out/gl-code-quality-report.json')).map((issue) => issue.check_name),
      ];
    };
    expect(await shown()).to.eql([' failures="0" errors="0"', [], []]);
    place.edit({ 'till.yaml': deployment('till', {}, PRIVILEGED) });
    expect(await shown()).to.eql([' failures="1" errors="0"', ['pod-security-baseline'], ['pod-security-baseline']]);
  });

  it('works from outside the checkout, and with absolute paths', async () => {
    const place = checkout({ ...SHOP, 'ours.yaml': 'a: a1' });
    place.edit({ 'ours.yaml': 'a: a2' });
    const { change } = await since(workspace(), ['--from', place.path('till'), '--values', place.path('ours.yaml')]);
    expect(change.objects[0].fields[0]).to.include({ before: 'web:a1-b0-c0', after: 'web:a2-b0-c0' });
  });

  describe('knows as inputs of a chart', () => {
    const needing = (repository) => ({
      ...chart('till'),
      'till/Chart.yaml': `apiVersion: v2\nname: till\nversion: 1.0.0\ndependencies: [{name: lib, version: 1.0.0, repository: "${repository}"}]`,
    });
    const library = (folder) => ({
      [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: lib\nversion: 1.0.0',
      [`${folder}/templates/web.yaml`]: web(),
    });

    it('what its links lead to', async () => {
      const place = checkout({ ...chart('till'), 'shared/web.tpl': web() });
      symlinkSync('../../shared/web.tpl', place.path('till/templates/web.yaml'));
      place.commit();
      place.edit({ 'shared/web.tpl': web(PRIVILEGED) });
      expect((await since(place)).fresh).to.eql(['pod-security-baseline till']);
    });

    it("an application's file parameter", async () => {
      const helm = { fileParameters: [{ name: 'a', path: '../a.txt' }] };
      const files = { ...chart('till'), 'app.yaml': application('live', { path: 'till', helm }), 'a.txt': 'a1' };
      expect((await after(files, { 'a.txt': 'a2' })).change.objects).to.have.length(1);
    });

    it('a chart that it depends on by path', async () => {
      const files = { ...needing('file://../lib'), ...library('lib') };
      const { fresh } = await after(files, { 'lib/templates/web.yaml': web(PRIVILEGED) }, ['--from', 'till']);
      expect(fresh).to.eql(['pod-security-baseline till']);
    });

    it('the chart beside it that the checkout publishes, unless the change edits that one', async () => {
      const place = checkout({ ...needing('https://shop.github.io/charts'), ...library('lib') });
      const statusWith = async (remote, edits) => {
        place.git('config', 'remote.origin.url', remote);
        place.git('reset', '--hard');
        place.edit(edits);
        return (await since(place)).status;
      };
      const values = { 'till/values.yaml': 'a: a1\nb: b0\nc: c0' };
      const release = { 'lib/Chart.yaml': 'apiVersion: v2\nname: lib\nversion: 1.0.1' };
      expect(await statusWith('git@github.com:Shop/charts.git', values)).to.equal(0);
      expect(await statusWith('git@github.com:Shop/charts.git', release)).to.equal(0);
      expect(await statusWith('git@github.com:Shop/charts.git', { ...values, ...release })).to.equal(3);
      expect(await statusWith('git@github.com:other/charts.git', values)).to.equal(3);
    });

    it('a built dependency, which Git ignores', async () => {
      const place = checkout({ ...needing('https://charts.test'), '.gitignore': 'out/\n*.tgz' });
      helmIn(
        place,
        'package',
        workspace({ ...library('.'), './templates/web.yaml': documents([web()]) }).folder,
        '-d',
        'till/charts',
      );
      place.edit({ 'till/values.yaml': 'a: a1\nb: b0\nc: c0' });
      const { status, change } = await since(place, ['--from', 'till']);
      expect([status, change.objects.map(({ kind }) => kind)]).to.eql([0, ['Pod']]);
    });
  });

  it('compares a submodule with its earlier commit', async () => {
    const base = checkout({ 'web.yaml': web(), 'kustomization.yaml': 'resources: [web.yaml]' });
    const place = checkout({ 'prod/kustomization.yaml': overlay() });
    place.git('-c', 'protocol.file.allow=always', 'submodule', 'add', base.folder, 'base');
    place.commit();
    place.edit({ 'base/web.yaml': web(PRIVILEGED) });
    gitIn({ folder: place.path('base') }, 'commit', '--all', '--message=Edit');
    expect((await since(place)).fresh).to.eql(['pod-security-baseline prod']);
  });

  describe('with a config', () => {
    const waiver = 'waivers: [{check: images-digest-pinned, reason: Later}]';

    it('says that a change adds a waiver, and counts every unit as changed', async () => {
      const { status, change, stdout } = await after(SHOP, { 'kube-certify.yaml': waiver });
      expect([status, change.units.unchanged, change.findings.waived.length]).to.eql([0, 0, 3]);
      expect(stdout).to.include('The change edits the config and its waivers');
    });

    it('fails what a deleted config waived', async () => {
      expect((await after({ ...SHOP, 'kube-certify.yaml': waiver }, { 'kube-certify.yaml': null })).status).to.equal(1);
    });

    it('renders the earlier state with the earlier values', async () => {
      const config = (value) => ({ 'kube-certify.yaml': `charts: [{path: till, set: [a=${value}]}]` });
      const { change } = await after({ ...chart('till'), ...config('a1') }, config('a2'));
      expect(change.objects[0].fields[0]).to.include({ before: 'web:a1-b0-c0', after: 'web:a2-b0-c0' });
    });
  });

  describe('with something unseen', () => {
    const source = (tag) =>
      object('source.toolkit.fluxcd.io/v1', 'OCIRepository', 'cache', {
        spec: { url: 'oci://charts.test/cache', ref: { tag } },
      });
    const release = (password) =>
      object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'cache', {
        spec: {
          chartRef: { kind: 'OCIRepository', name: 'cache' },
          values: { password },
          valuesFrom: [{ kind: 'ConfigMap', name: 'cache' }],
        },
      });
    const FILES = {
      'web.yaml': web(),
      'release.yaml': release('hunter-1'),
      'source.yaml': source('1.0.0'),
      'values.yaml': configMap('cache', { 'values.yaml': 'replicas: 1' }),
      'broken.yaml': 'apiVersion: v1\nkind: Pod\nmetadata: [',
      'tools/helmfile.yaml': 'releases: [{name: db, chart: vendor/db, values: [db.yaml]}]',
      'tools/db.yaml': 'a: 1',
    };

    it('passes a change beside it', async () => {
      const { status, report } = await after(FILES, { 'web.yaml': web({ args: ['--fast'] }) });
      expect([status, report.coverage.unseen.length]).to.eql([0, 3]);
    });

    for (const [what, edits] of Object.entries({
      'a redacted value of a release': { 'release.yaml': release('hunter-2') },
      "the version in a release's source": { 'source.yaml': source('2.0.0') },
      "a ConfigMap with a release's values": { 'values.yaml': configMap('cache', { 'values.yaml': 'replicas: 2' }) },
      'a file that still does not parse': { 'broken.yaml': 'apiVersion: v1\nkind: Job\nmetadata: [' },
      "a file of another tool's project": { 'tools/db.yaml': 'a: 2' },
    }))
      it(`is incomplete if it edits ${what}`, async () => {
        const { status, change } = await after(FILES, edits);
        expect([status, change.unseen.length]).to.eql([3, 1]);
      });

    it('is incomplete if it edits a file that an application, a set or another tool would read', async () => {
      const sources = (file) => [
        { repoURL: 'https://charts.test', chart: 'db', targetRevision: '1.0.0', helm: { valueFiles: [file] } },
        { repoURL: 'https://git.test/shop.git', ref: 'values' },
      ];
      const set = (name, generator, spec) =>
        object('argoproj.io/v1alpha1', 'ApplicationSet', name, {
          spec: { generators: [generator], template: { metadata: { name: '{{name}}' }, spec } },
        });
      const git = { git: { repoURL: 'https://git.test/shop.git', files: [{ path: 'teams/**/config.json' }] } };
      const flux = (kind, name, spec) => object('fluxcd.controlplane.io/v1', kind, name, { spec });
      const provider = (tag) =>
        flux('ResourceSetInputProvider', 'pulls', { type: 'GitHubPullRequest', defaultValues: { tag } });
      const place = checkout({
        'apps.yaml': [
          application('db', undefined, { sources: sources('$values/db/values.yaml') }),
          set('addons', { clusters: {} }, { sources: sources('$values/env/{{ name }}/values.yaml') }),
          set('teams', { matrix: { generators: [{ clusters: {} }, git] } }, { source: { path: '{{path}}' } }),
          flux('ResourceSet', 'previews', { inputsFrom: [{ name: 'pulls' }], resources: [web()] }),
        ],
        'provider.yaml': provider('a'),
        'tools/helmfile.yaml': 'releases: [{name: db, chart: vendor/db, values: [../shared/db.yaml]}]',
      });
      for (const [edits, names] of [
        [{ 'db/values.yaml': 'a: 1', 'teams/a/b/config.json': '{}' }, ['db', 'teams']],
        [
          { 'env/prod/values.yaml': 'a: 1', 'shared/db.yaml': 'a: 1', 'provider.yaml': provider('b') },
          ['addons', 'previews', 'tools'],
        ],
        [{ 'env/prod/other.yaml': 'a: 1', 'mkdocs.yml': 'a: 1' }, []],
      ]) {
        place.commit();
        place.edit(edits);
        const { change, report } = await since(place);
        expect(change.unseen.map((index) => report.coverage.unseen[index].name)).to.have.members(names);
      }
    });

    it("is incomplete if it edits an application's Jsonnet, or deletes a file of one that does not render", async () => {
      const files = {
        ...SHOP,
        'apps.yaml': [application('tools', { path: 'tools' }), application('live', { path: 'prod' })],
        'tools/main.jsonnet': '{}',
        'prod/kustomization.yaml': 'resources: [../base, "https://files.test/a.yaml"]',
      };
      const edits = { 'tools/main.jsonnet': '{a: 1}', 'base/web.yaml': null };
      const { change, report } = await after(files, edits, ['--from', 'apps.yaml']);
      expect(change.unseen.map((index) => report.coverage.unseen[index].name)).to.have.members(['tools', 'live']);
    });

    it('is incomplete if it edits a file of a unit that still does not render', async () => {
      const files = { ...SHOP, 'prod/kustomization.yaml': overlay('components: [../gone]') };
      expect((await after(files, { 'till/values.yaml': 'a: a1\nb: b0\nc: c0' })).status).to.equal(0);
      expect((await after(files, { 'base/web.yaml': web({ args: ['--fast'] }) })).status).to.equal(3);
    });
  });

  it('renders only the application whose variables changed', async () => {
    const app = (name, TAG) => fluxKustomization(name, { path: name, postBuild: { substitute: { TAG } } });
    const files = {
      'flux.yaml': [app('web', 'v1'), app('till', 'v1')],
      'web/web.yaml': web({ image: 'reg.example/web:${TAG}' }),
      'till/till.yaml': deployment('till'),
    };
    const place = checkout(files);
    place.edit({ 'flux.yaml': [app('web', 'latest'), app('till', 'v1')] });
    const { fresh, change, rendered } = await since(place);
    expect([fresh, change.units]).to.eql([['images-no-floating-tag web'], { changed: ['web'], unchanged: 1 }]);
    expect(rendered).to.eql(['web']);
  });

  describe('says what to run', () => {
    const complaint = async (place, ref, args?) => {
      const { status, stderr } = await since(place, args, ref);
      expect(status, stderr).to.equal(2);
      return stderr;
    };

    it('for a shallow clone and for an unknown ref', async () => {
      const origin = checkout({ 'web.yaml': web() });
      origin.git('switch', '--create', 'topic');
      origin.commit();
      const clone = workspace();
      gitIn(clone, 'clone', '--depth=1', `file://${origin.folder}`, '.');
      const fetch = 'git fetch --unshallow origin main:refs/remotes/origin/main';
      expect(await complaint(clone, 'origin/main')).to.include(fetch);
      gitIn(clone, 'fetch', '--depth=1', 'origin', 'main:refs/remotes/origin/main');
      expect(await complaint(clone, 'origin/main')).to.include('this clone is shallow');
      gitIn(clone, ...fetch.split(' ').slice(1));
      expect((await since(clone, undefined, 'origin/main')).status).to.equal(0);
    });

    it('for input that has no earlier state', async () => {
      expect(await complaint(workspace({ 'a.yaml': '' }), 'main')).to.include('needs a Git checkout');
      const place = checkout({ 'web.yaml': web() });
      place.write('out/web.yaml', readFileSync(place.path('web.yaml')));
      expect(await complaint(place, 'main', ['--from', 'out'])).to.include('Git has no file in out');
      expect(await complaint(place, 'main', ['--from', '-'])).to.include('pipe');
      expect(await complaint(place, 'main', [])).to.include('--from .');
    });
  });
});
