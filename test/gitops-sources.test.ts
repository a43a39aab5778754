import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { object } from './support/objects.ts';
import {
  application,
  chart,
  fluxKustomization,
  fluxSource,
  helmRelease,
  locateRenderers,
  podText,
  read,
  readIn,
  repository,
  write,
} from './support/repository.ts';

const SHOP = 'https://git.test/shop.git';
const REMOTE = { '.git/config': '[core]\n[remote "origin"]\n\turl = git@git.test:shop.git\n' };
const from = (name, kind = 'GitRepository') => ({ sourceRef: { kind, name } });
const deployed = ({ pods }) => pods.filter((pod) => !pod.startsWith('undefined'));

describe('whose repository an application means', () => {
  beforeWithPrograms(locateRenderers);

  it("is told by the checkout's remotes, or by sources in the config", async () => {
    const result = await read(
      {
        ...REMOTE,
        'deploy/pod.yaml': podText('ours'),
        'vendor/deploy/pod.yaml': podText('copied'),
        'apps.yaml': [
          application('ours', { path: 'deploy' }),
          application('theirs', { repoURL: 'https://git.test/vendor/shop.git', path: 'deploy' }),
          application('copy', { repoURL: 'https://git.test/copy', path: 'deploy' }),
          application('pinned', { repoURL: 'https://git.test/copy', path: 'deploy', targetRevision: 'v1' }),
          fluxKustomization('own', { path: 'deploy' }),
          fluxKustomization('undefined-source', { path: 'deploy', ...from('other') }),
          fluxKustomization('bucket', { path: 'deploy', ...from('files', 'Bucket') }),
          fluxKustomization('artifact', from('flux-system', 'OCIRepository')),
        ],
      },
      { config: { sources: ['git@git.test:copy.git', 'files'].map((url) => ({ url, path: 'vendor' })) } },
    );
    expect(result.pods).to.have.members([
      'ours: ours/ours web:1',
      'copy: copy/copied web:1',
      'own: default/ours web:1',
      'bucket: default/copied web:1',
    ]);
    expect(result.causes).to.eql({
      theirs: 'not-fetched',
      pinned: 'not-fetched',
      'undefined-source': 'no-source',
      artifact: 'no-source',
    });
  });

  it("is told in a worktree too, which also stands for the remote's default branch", async () => {
    const { pods, unseen } = await read(
      {
        'main/.git/config': REMOTE['.git/config'],
        'main/.git/refs/remotes/origin/HEAD': 'ref: refs/remotes/origin/trunk\n',
        'main/.git/worktrees/tree/commondir': '../..\n',
        'tree/.git': 'gitdir: ../main/.git/worktrees/tree\n',
        'tree/deploy/pod.yaml': podText('web'),
        'tree/apps.yaml': [
          application('ours', { path: 'deploy', targetRevision: 'trunk' }),
          application('theirs', { repoURL: 'https://git.test/other', path: 'deploy' }),
        ],
      },
      { from: ['tree'] },
    );
    expect([pods, Object.keys(unseen)]).to.eql([['tree/ours: ours/web web:1'], ['theirs']]);
  });

  it('is guessed without remotes only if the input names one', async () => {
    const files = { 'deploy/pod.yaml': podText('web'), 'a.yaml': application('a', { path: 'deploy' }) };
    expect((await read(files)).units.a.note).to.include('the one repository that it names');
    const two = await read({ ...files, 'b.yaml': fluxSource('GitRepository', 'b', { url: 'https://git.test/b' }) });
    expect(two.unseen).to.have.keys('a');
  });

  it("follows paths from the checkout's root, and never out of it", async () => {
    const paths = { good: 'apps', short: 'own', up: '../outside', link: 'link' };
    const place = repository({
      'outside/pod.yaml': podText('outside'),
      'repo/.git/config': '',
      'repo/apps/pod.yaml': podText('app'),
      'repo/in/own/pod.yaml': podText('own'),
      'repo/in/flux.yaml': Object.entries(paths).map(([name, path]) => fluxKustomization(name, { path })),
    });
    symlinkSync(place.path('outside'), place.path('repo/link'));
    const result = await readIn(place, { from: ['repo/in'] });
    expect(deployed(result)).to.eql(['repo/in/good: default/app web:1']);
    expect(result.unseen).to.have.keys('short', 'up', 'link');
    expect(result.unseen.short).to.include('add {url: flux-system, path: repo/in} to sources');
    const config = { sources: [{ url: 'flux-system', path: 'repo/in' }] };
    expect((await readIn(place, { from: ['repo/in'], config })).pods).to.eql(['repo/in/short: default/own web:1']);
  });

  it('names the folder to give outside Git', async () => {
    const files = { 'apps/pod.yaml': podText('app'), 'clusters/prod/a.yaml': fluxKustomization('a', { path: 'apps' }) };
    const { unseen, causes } = await read(files, { from: ['clusters/prod'] });
    expect([unseen.a.endsWith('Pass --from ..'), causes.a]).to.eql([true, 'outside-input']);
  });

  it('misses a submodule that is not checked out, if the controller would get it', async () => {
    const { unseen } = await read({
      ...REMOTE,
      '.gitmodules': '[submodule "x"]\n\tpath = deploy/vendor\n',
      'deploy/pod.yaml': podText('web'),
      'apps.yaml': [
        application('flat', { path: 'deploy' }),
        application('deep', { path: 'deploy', directory: { recurse: true } }),
        fluxKustomization('without', { path: 'deploy' }),
        fluxKustomization('with', { path: 'deploy', ...from('all') }),
        fluxSource('GitRepository', 'all', { url: SHOP, recurseSubmodules: true }),
      ],
    });
    expect(unseen).to.have.keys('deep', 'with');
  });
});

describe('another revision', () => {
  beforeWithPrograms(locateRenderers);

  it('is read from Git, and its locations name it', async () => {
    const place = repository({});
    const env = { PATH: process.env.PATH, HOME: place.folder };
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b.test', ...args], { cwd: place.folder, env })
        .toString()
        .trim();
    const commit = (tag, name = tag) => {
      write(place, { 'deploy/pod.yaml': podText('web', `web:${name}`) });
      git('add', '.');
      git('commit', '-m', name);
      git('tag', tag);
    };
    git('init', '-q', '-b', 'topic');
    git('remote', 'add', 'origin', SHOP);
    ['v1.0.0', 'v1.10.0', 'v2.0.0'].forEach((tag) => commit(tag));
    commit('web/1.5.0', 'prefixed');
    git('branch', 'prod', 'v2.0.0');
    git('update-ref', 'refs/remotes/origin/prod', 'v1.0.0');
    const argo = { range: '1.x', pushed: 'prod', current: 'topic', absent: 'v3', parent: 'HEAD~' };
    const flux = { tag: { tag: 'v2.0.0' }, commit: { branch: 'main', commit: git('rev-parse', 'v1.0.0') } };
    write(place, {
      'deploy/pod.yaml': podText('web', 'web:edited'),
      'apps.yaml': [
        ...Object.entries(argo).map(([name, targetRevision]) => application(name, { path: 'deploy', targetRevision })),
        application('prefix', { path: 'deploy', targetRevision: '1.x', tagPrefix: 'web/' }),
        ...Object.entries(flux).flatMap(([name, ref]) => [
          fluxSource('GitRepository', name, { url: SHOP, ref }),
          fluxKustomization(name, { path: 'deploy', ...from(name) }),
        ]),
      ],
    });
    const status = git('status', '--short');
    const { pods, unseen, report } = await readIn(place);
    expect(pods.map((pod) => pod.replace(/ .* web:/, ''))).to.have.members([
      'range:v1.10.0',
      'pushed:v1.0.0',
      'current:edited',
      'prefix:prefixed',
      'tag:v2.0.0',
      'commit:v1.0.0',
    ]);
    expect(unseen).to.have.keys('absent', 'parent');
    const found = report.checks.flatMap(({ objects }) => objects).find(({ unit }) => unit === 'tag');
    expect(found.location).to.include({ file: 'deploy/pod.yaml', revision: 'v2.0.0' });
    expect(JSON.stringify(report)).not.to.match(/unit-\w{6}/);
    expect(git('status', '--short')).to.equal(status);
  });
});

describe("one of Flux's sources", () => {
  beforeWithPrograms(locateRenderers);

  it('leaves out what is ignored, and by default the files of CI', async () => {
    const files = { 'app/pod.yaml': podText('web'), 'app/.github/ci.yaml': 'on: push' };
    const app = fluxKustomization('app', { path: 'app' });
    expect((await read({ ...files, 'flux.yaml': app })).unseen).to.eql({});
    const { unseen } = await read({ ...files, 'flux.yaml': app, 'far/.sourceignore': '*.md' });
    expect(unseen.app).to.include('Flux stops at app/.github/ci.yaml');
  });

  it('gives neither kustomize nor Helm a file that it ignores', async () => {
    const result = await read({
      ...chart('web'),
      'web/templates/debug.yaml': podText('debug'),
      'plain/pod.yaml': podText('web'),
      'plain/debug.yaml': podText('debug'),
      'built/debug.yaml': podText('debug'),
      'built/kustomization.yaml': 'resources: [debug.yaml]',
      'flux.yaml': [
        fluxSource('GitRepository', 'flux-system', { url: SHOP, ignore: 'debug.yaml' }),
        ...['plain', 'built'].map((path) => fluxKustomization(path, { path, targetNamespace: 'x' })),
        helmRelease('till'),
      ],
    });
    expect(result.pods.filter((pod) => / (x|shop)\//.test(pod))).to.have.members([
      'plain: x/web web:1',
      'till: shop/till web:a0-b0-c0',
    ]);
    expect(result.unseen.built).to.include('built/debug.yaml, which its source leaves out');
    expect(result.entries('Pod').find(({ unit }) => unit === 'till').origin.file).to.equal('web/templates/pod.yaml');
  });

  it('holds only the folders of a sparse checkout', async () => {
    const result = await read({
      'apps/in/pod.yaml': podText('in'),
      'apps/out/pod.yaml': podText('out'),
      'flux.yaml': [
        fluxSource('GitRepository', 'flux-system', { url: SHOP, sparseCheckout: ['apps/in'] }),
        fluxKustomization('apps', { path: 'apps' }),
      ],
    });
    expect(deployed(result)).to.eql(['apps: default/in web:1']);
  });

  it('includes other repositories, and is unseen only where one is lacking', async () => {
    const include = [
      { repository: { name: 'known' }, fromPath: 'pods', toPath: 'a/known' },
      { repository: { name: 'unknown' }, toPath: 'b/unknown' },
    ];
    const { pods, unseen } = await read(
      {
        ...REMOTE,
        'a/pod.yaml': podText('own'),
        'b/none.txt': '',
        'other/pods/pod.yaml': podText('included'),
        'flux.yaml': [
          fluxSource('GitRepository', 'flux-system', { url: SHOP, include }),
          ...['known', 'unknown'].map((name) => fluxSource('GitRepository', name, { url: `https://git.test/${name}` })),
          ...['a', 'b'].map((path) => fluxKustomization(path, { path })),
        ],
      },
      { config: { sources: [{ url: 'https://git.test/known', path: 'other' }] } },
    );
    expect([pods, Object.keys(unseen)]).to.eql([['a: default/included web:1', 'a: default/own web:1'], ['b']]);
  });

  it('is made by an ArtifactGenerator', async () => {
    const copy = [
      { from: '@repo/teams/till/**', to: '@artifact/till/', exclude: ['old.yaml'] },
      { from: '@repo/prod.yaml', to: '@artifact/till/pod.yaml' },
    ];
    const generator = object('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'all', {
      spec: {
        sources: [{ alias: 'repo', kind: 'GitRepository', name: 'flux-system' }],
        artifacts: [
          { name: 'apps', copy },
          { name: 'merged', copy: [{ ...copy[1], strategy: 'Merge' }] },
        ],
      },
    });
    const result = await read({
      'teams/till/pod.yaml': podText('web'),
      'teams/till/old.yaml': podText('old'),
      'prod.yaml': podText('web', 'web:prod'),
      'flux.yaml': [
        generator,
        ...['apps', 'merged'].map((name) => fluxKustomization(name, from(name, 'ExternalArtifact'))),
      ],
    });
    expect([deployed(result), result.causes]).to.eql([['apps: default/web web:prod'], { merged: 'not-understood' }]);
    expect(result.entries('Pod').find(({ unit }) => unit).origin.file).to.equal('prod.yaml');
  });

  it('takes the copy of a chart that the real tool would take, or none', async () => {
    const versions = ['1.2.0', '1.10.0', '2.0.0-rc.1'];
    const ranges = { highest: '1.x', any: undefined, exact: '1.2.0', ahead: '3.x' };
    const refs = { filtered: { semver: '>=1.0.0-0', semverFilter: '^1.2' }, tag: { tag: '2.0.0-rc.1' }, latest: {} };
    const { entries, unseen } = await read(
      {
        ...Object.assign({}, ...versions.map((version) => chart(version, 'web', version))),
        'apps.yaml': [
          fluxSource('HelmRepository', 'vendor', { url: 'https://charts.test' }),
          ...Object.entries(ranges).map(([name, version]) =>
            helmRelease(name, {}, { chart: 'web', version, ...from('vendor', 'HelmRepository') }),
          ),
          ...Object.entries({ ...refs, digest: { tag: '1.2.0', digest: 'sha256:0' } }).flatMap(([name, ref]) => [
            fluxSource('OCIRepository', name, { url: 'oci://registry.test/web', ref }),
            helmRelease(name, { chart: undefined, chartRef: { kind: 'OCIRepository', name } }),
          ]),
        ],
      },
      { config: { charts: versions.map((path) => ({ name: 'web', path })) } },
    );
    expect(Object.fromEntries(entries('Pod').map(({ unit, origin }) => [unit, origin.file.split('/')[0]]))).to.eql({
      highest: '1.10.0',
      any: '1.10.0',
      exact: '1.2.0',
      filtered: '1.2.0',
      tag: '2.0.0-rc.1',
    });
    expect(unseen).to.have.keys('ahead', 'latest', 'digest');
  });
});
