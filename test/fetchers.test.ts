import { hash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { parseConfig } from '../lib/config/load.ts';
import { LOGIN } from '../scripts/local-registry.ts';
import { workspace } from './support/command.ts';
import { reply } from './support/proxies.ts';
import { frontOf, useRegistry } from './support/registry.ts';
import { chart } from './support/repository.ts';
import { archiveOf, gitIn, useSites } from './support/sites.ts';

// The fetchers load their parts by import(). Beside a static import, mocha would have two copies of each error class.
const { createContext } = await import('../lib/sources/files/context.ts');
const { fetchArtifact, fetchArtifactChart } = await import('../lib/sources/files/fetch/artifact.ts');
const { fetchChart } = await import('../lib/sources/files/fetch/chart.ts');
const { fetchFile } = await import('../lib/sources/files/fetch/file.ts');
const { fetchRepository } = await import('../lib/sources/files/fetch/repository.ts');

const BASIC = `Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`;
const digestOf = (bytes) => `sha256:${hash('sha256', bytes)}`;
const textIn = ({ folder }, name) => readFileSync(join(folder, name), 'utf8');
const demandLogin = ({ headers }, response) =>
  headers.authorization !== BASIC && !reply(response, 401, '', { 'www-authenticate': 'Basic realm="shop"' });

describe('fetching', () => {
  const start = useSites();
  const original = process.env;
  const contexts = [];
  let home;
  beforeEach(() => {
    home = workspace();
    process.env = {
      PATH: original.PATH,
      HOME: home.folder,
      XDG_CACHE_HOME: home.path('cache'),
      XDG_CONFIG_HOME: home.folder,
    };
  });
  afterEach(() => {
    process.env = original;
    for (const { runner } of contexts.splice(0)) runner.close();
  });

  const newRun = (config = {}, fetch = true) =>
    contexts[
      contexts.push(createContext({ config: parseConfig(config), folders: [], isExcluded: () => false, fetch })) - 1
    ];

  async function refusalOf(work, cause = 'fetch-failed') {
    const error = await work.then(
      () => expect.fail('It was fetched.'),
      (failure) => failure,
    );
    expect(error.cause, error.stack).to.equal(cause);
    expect(`${error.message} ${error.details}`).not.to.include(LOGIN.password);
    return error.message;
  }

  function spoilCache() {
    const blobs = home.path('cache/kube-certify/blobs');
    for (const name of readdirSync(blobs)) writeFileSync(join(blobs, name), 'spoilt');
  }

  describe('a chart from an index', () => {
    async function publish(site, versions, entry = {}) {
      const web = [];
      for (const version of versions) {
        const archive = await archiveOf(chart('web', 'web', version));
        site.write(`web-${version}.tgz`, archive);
        web.push({ version, urls: [`web-${version}.tgz`], digest: hash('sha256', archive), ...entry });
      }
      site.write('index.yaml', JSON.stringify({ entries: { web } }));
      return site;
    }
    const web = ({ url }, version, run = newRun()) => fetchChart({ repository: url, name: 'web', version }, run);
    const pathsOf = ({ requests }) => requests.splice(0).map(({ path }) => path);

    it('is asked for once, however many releases and ranges lead to it', async () => {
      const site = await publish(await start(), ['1.0.0', '1.10.0', '1.9.0', '1.11.0-rc.1', '2.0.0']);
      const run = newRun();
      const all = await Promise.all(['1.x', '^1.2', '1.10.0', '1.x'].map((version) => web(site, version, run)));
      expect(all.map(({ version }) => version)).to.eql(Array(4).fill('1.10.0'));
      expect(pathsOf(site)).to.eql(['/index.yaml', '/web-1.10.0.tgz']);
      expect(run.account.fetched).to.eql([
        { url: site.url, version: '1.10.0', digest: digestOf(readFileSync(site.path('web-1.10.0.tgz'))) },
      ]);
    });

    it('comes from the cache if the version is exact, the flag is given and the digest holds', async () => {
      const site = await publish(await start(), ['1.0.0']);
      await Promise.all([web(site, '1.0.0'), web(site, '1.0.0')]);
      pathsOf(site);
      await web(site, '1.0.0');
      await refusalOf(web(site, '1.0.0', newRun({}, false)), 'not-fetched');
      expect(pathsOf(site)).to.eql([]);
      await web(site, '1.x');
      expect(pathsOf(site)).to.eql(['/index.yaml']);
      spoilCache();
      expect(textIn(await web(site, '1.0.0'), 'values.yaml')).to.include('a0');
      expect(pathsOf(site)).to.eql(['/index.yaml', '/web-1.0.0.tgz']);
    });

    it('is fetched though the cache cannot be written', async () => {
      home.write('cache', 'a file');
      expect((await web(await publish(await start(), ['1.0.0']), '1.0.0')).version).to.equal('1.0.0');
    });

    it("is refused if it is not the index's", async () => {
      const site = await publish(await start(), ['1.0.0'], { digest: '0'.repeat(64) });
      expect(await refusalOf(web(site, '1.0.0'))).to.include('does not have the digest');
    });

    it("is asked for with Helm's login, which no other host gets", async () => {
      const storage = await publish(await start(), ['1.0.0']);
      const site = await publish(await start({}, demandLogin), ['1.0.0'], { urls: [`${storage.url}/web-1.0.0.tgz`] });
      expect(await refusalOf(web(site, '1.x'))).to.include('helm repo add');
      const entry = { name: 'shop', url: `${site.url}/`, username: LOGIN.user, password: LOGIN.password };
      home.write('helm/repositories.yaml', JSON.stringify({ repositories: [entry] }));
      await web(site, '1.x');
      expect(storage.requests).to.eql([{ path: '/web-1.0.0.tgz', authorization: undefined }]);
    });

    it('is asked for with the login in its URL, which is not reported', async () => {
      const site = await publish(await start({}, demandLogin), ['1.0.0']);
      const url = `http://${LOGIN.user}:${LOGIN.password}@${site.host}`;
      expect((await web({ url }, '1.0.0')).url).to.equal(site.url);
      await refusalOf(web({ url }, '2.0.0'));
    });

    it('is not taken from a file, or from a host outside fetch.allow', async () => {
      const other = await publish(await start(), ['1.0.0']);
      const redirecting = await start(
        {},
        ({ url }, response) => !reply(response, 302, '', { location: other.url + url }),
      );
      const naming = await publish(await start(), ['1.0.0'], { urls: [`${other.url}/web-1.0.0.tgz`] });
      for (const site of [redirecting, naming])
        expect(await refusalOf(web(site, '1.0.0', newRun({ fetch: { allow: [site.host] } })))).to.include(
          `${other.host} is not in fetch.allow`,
        );
      await refusalOf(
        web(await publish(naming, ['1.0.0'], { urls: [`file://${other.path('web-1.0.0.tgz')}`] }), '1.0.0'),
      );
      expect(other.requests).to.eql([]);
    });

    it('writes nothing outside its folder, and ignores no file', async () => {
      const site = await publish(await start(), ['1.0.0'], { digest: '' });
      const serve = async (files) => site.write('web-1.0.0.tgz', await archiveOf({ ...chart('web'), ...files }));
      for (const name of [`web/${'../'.repeat(20)}${home.path('escaped')}`, `web/${home.path('escaped')}`]) {
        await serve({ [name]: 'out' });
        expect(await refusalOf(web(site, '1.x'))).to.include('not allowed');
      }
      await serve({
        'web/link': { type: 'symlink', linkname: home.folder },
        'web/link/escaped': 'out',
        'web/.helmignore': 'pod.yaml',
      });
      const { folder } = await web(site, '1.x');
      expect([home.path('escaped'), join(folder, '.helmignore')].filter(existsSync)).to.eql([]);
    });

    it('fails plainly on what is no index or no archive', async () => {
      const site = await start({ 'index.yaml': '<html>: [' });
      expect(await refusalOf(web(site, '1.0.0'))).to.include('no index of charts');
      await publish(site, ['1.0.0'], { digest: '' });
      for (const content of ['text', gzipSync('x'.repeat(2000)), await archiveOf({ 'a/b': 'c' })]) {
        site.write('web-1.0.0.tgz', content);
        expect(await refusalOf(web(site, '1.0.0'))).to.include('its archive');
      }
    });
  });

  it('stops a download at the size limit', async () => {
    const { url } = await start({}, (_, response) => {
      const more = () => response.write(Buffer.alloc(1 << 22), (error) => error || more());
      more();
      return true;
    });
    expect(await refusalOf(fetchFile(`${url}/endless`, newRun()))).to.include('100 MiB');
  });

  describe('from a registry', () => {
    const registry = useRegistry({}, { withLogin: true });
    const fronts = [];
    const CHART = 'application/vnd.cncf.helm.chart.content.v1.tar+gzip';
    afterEach(() => fronts.splice(0).forEach(({ close }) => close()));

    async function push(name, layers) {
      const [repository, tag] = name.split(':');
      const send = (method, path, body, type = 'text/plain') =>
        fetch(new URL(path, `http://${registry.host}/v2/${repository}/`), {
          method,
          body,
          headers: { authorization: BASIC, 'content-type': type },
        });
      const blobs = [];
      for (const [mediaType, body] of [['application/json', Buffer.from('{}')], ...layers]) {
        await send(
          'PUT',
          `${(await send('POST', 'blobs/uploads/')).headers.get('location')}&digest=${digestOf(body)}`,
          body,
        );
        blobs.push({ mediaType, size: body.length, digest: digestOf(body) });
      }
      const mediaType = 'application/vnd.oci.image.manifest.v1+json';
      const manifest = JSON.stringify({ schemaVersion: 2, mediaType, config: blobs[0], layers: blobs.slice(1) });
      await send('PUT', `manifests/${tag}`, manifest, mediaType);
      return digestOf(manifest);
    }
    const logIn = (host) =>
      home.write('helm/registry/config.json', JSON.stringify({ auths: { [host]: { auth: BASIC.slice(6) } } }));

    it("resolves a reference in Flux's order, with Helm's login", async () => {
      const digests = {};
      for (const tag of ['1.0.0', '1.1.0-rc.1', '1.1.0-beta.1', '2.0.0', '20260101', 'latest'])
        digests[tag] = await push(`shop:${tag}`, [
          ['first', await archiveOf({ tag })],
          ['second', await archiveOf({ tag: 'second' })],
        ]);
      const url = `oci://${registry.host}/shop`;
      expect(await refusalOf(fetchArtifact({ url }, newRun()))).to.include('needs a login');
      logIn(registry.host);
      const run = newRun();
      for (const [reference, tag] of [
        [{}, 'latest'],
        [{ semver: '*' }, '2.0.0'],
        [{ tag: '2.0.0', semver: '1.x' }, '1.0.0'],
        [{ semver: '>=1.0.0-0', semverFilter: 'beta' }, '1.1.0-beta.1'],
        [{ semver: '1.x', digest: digests['2.0.0'] }, '2.0.0'],
        [{ mediaType: 'second' }, 'second'],
      ]) {
        const fetched = await fetchArtifact({ url, ...reference }, run);
        expect([textIn(fetched, 'tag'), fetched.digest]).to.eql([tag, digests[tag] ?? digests.latest]);
      }
      expect(await refusalOf(fetchArtifact({ url, tag: '../../other' }, run))).to.include('no tag');
    });

    it("keeps a digest and a chart's version, and asks again for any other tag", async () => {
      const digest = await push('charts/web:1.0.0_b1', [
        ['provenance', Buffer.from('x')],
        [CHART, await archiveOf(chart('web'))],
      ]);
      await push('files:1.0.0', [['files', await archiveOf({ a: 'b' })]]);
      const front = await frontOf(registry, ({ url, request, response }) =>
        fetch(url, { headers: { accept: request.headers.accept, authorization: BASIC } }).then(async (answer) =>
          response.writeHead(answer.status).end(Buffer.from(await answer.arrayBuffer())),
        ),
      );
      fronts.push(front);
      const all = async (run) => {
        const { version } = await fetchChart(
          { repository: `oci://${front.host}/charts`, name: 'web', version: '1.0.0+b1' },
          run,
        );
        expect(version).to.equal('1.0.0+b1');
        await fetchArtifactChart({ url: `oci://${front.host}/charts/web`, digest }, run);
        await fetchArtifact({ url: `oci://${front.host}/files`, tag: '1.0.0' }, run);
        return front.requests.splice(0).map(({ path }) => path);
      };
      await all(newRun());
      expect(await all(newRun())).to.eql(['/v2/files/manifests/1.0.0']);
    });
  });

  describe('a Git repository', () => {
    it('gives each kind of revision', async () => {
      const site = await start();
      const commits = ['v1.0.0', 'v1.2.0', 'v2.0.0', undefined].map((tag, index) =>
        site.commit('a.git', { n: String(index) }, tag),
      );
      gitIn(site.path('a.git'), 'branch', 'stable', commits[2]);
      const run = newRun();
      for (const [ref, index] of [
        [undefined, 3],
        ['stable', 2],
        ['v1.0.0', 0],
        ['1.*', 1],
        [commits[1].slice(0, 9), 1],
        [{ branch: 'main', tag: 'v2.0.0', semver: '<2' }, 1],
        [{ branch: 'main', name: 'refs/heads/stable' }, 2],
        [{ branch: 'main', commit: commits[0] }, 0],
      ]) {
        const fetched = await fetchRepository({ url: `${site.url}/a.git`, ref }, run);
        expect([textIn(fetched, 'n'), fetched.digest], JSON.stringify(ref)).to.eql([String(index), commits[index]]);
      }
      for (const ref of [{ branch: 'v1.0.0' }, '--upload-pack=x', 'f'.repeat(40)])
        await refusalOf(fetchRepository({ url: `${site.url}/a.git`, ref }, run));
    });

    it('keeps a commit, and takes it anew if the cache was changed', async () => {
      const site = await start();
      const wanted = { url: `${site.url}/a.git`, ref: site.commit('a.git', { n: 'one' }) };
      await fetchRepository(wanted, newRun());
      site.requests.length = 0;
      expect(textIn(await fetchRepository(wanted, newRun()), 'n')).to.equal('one');
      expect(site.requests).to.eql([]);
      spoilCache();
      expect(textIn(await fetchRepository(wanted, newRun()), 'n')).to.equal('one');
    });

    it('brings its submodules if it is asked to', async () => {
      const site = await start();
      const inner = site.commit('inner.git', { n: 'inner' });
      site.commit('a.git', { '.gitmodules': '[submodule "b"]\npath = lib/b\nurl = ../inner.git\n' });
      gitIn(site.path('a.git'), 'update-index', '--add', '--cacheinfo', `160000,${inner},lib/b`);
      site.commit('a.git', {});
      const url = `${site.url}/a.git`;
      expect(textIn(await fetchRepository({ url, submodules: true }, newRun()), 'lib/b/n')).to.equal('inner');
      expect(
        statSync(join((await fetchRepository({ url }, newRun())).folder, 'lib'), { throwIfNoEntry: false }),
      ).to.equal(undefined);
    });

    it("uses Git's login, and asks no one for another", async () => {
      const site = await start({}, demandLogin);
      site.commit('a.git', { n: 'one' });
      home.write('ask', `#!/bin/sh\ntouch ${home.path('asked')}\n`);
      chmodSync(home.path('ask'), 0o755);
      process.env.GIT_ASKPASS = home.path('ask');
      expect(await refusalOf(fetchRepository({ url: `${site.url}/a.git` }, newRun()))).to.include('needs a login');
      expect(existsSync(home.path('asked'))).to.equal(false);
      home.write('.gitconfig', '[credential]\nhelper = store\n');
      home.write('.git-credentials', `http://${LOGIN.user}:${LOGIN.password}@${site.host}\n`);
      expect(textIn(await fetchRepository({ url: `${site.url}/a.git` }, newRun()), 'n')).to.equal('one');
    });

    it('follows a redirect only to an allowed host', async () => {
      const site = await start();
      site.commit('a.git', { n: 'moved' });
      const old = await start({}, ({ url }, response) => !reply(response, 301, '', { location: site.url + url }));
      const wanted = { url: `${old.url}/a.git` };
      expect(await refusalOf(fetchRepository(wanted, newRun({ fetch: { allow: [old.host] } })))).to.include(
        'fetch.allow',
      );
      expect(site.requests).to.eql([]);
      expect(textIn(await fetchRepository(wanted, newRun()), 'n')).to.equal('moved');
    });

    it('is never one on this machine', async () => {
      const site = await start();
      site.commit('a.git', { n: 'local' });
      for (const url of [site.path('a.git'), `file://${site.path('a.git')}`])
        expect(await refusalOf(fetchRepository({ url }, newRun()))).to.include('local files');
    });
  });
});
