import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { commitOf, exportCommit } from '../lib/sources/files/git.ts';
import { Runner } from '../lib/sources/files/render.ts';
import { locateProgram } from '../scripts/programs.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { chart, locateRenderers, podText, read, readIn, repository } from './support/repository.ts';
import { archiveOf, gitIn, useSites } from './support/sites.ts';

describe('without --fetch', () => {
  const start = useSites();
  let site;
  let runner;
  beforeWithPrograms(locateRenderers);
  beforeEach(async () => {
    site = await start();
    runner = new Runner();
  });
  afterEach(() => {
    runner.close();
    expect(site.sockets.length, 'connections').to.equal(0);
  });

  const failureOf = (work) =>
    work.then(
      () => expect.fail('It succeeded.'),
      (error) => error,
    );

  describe('a program that is handed an address', () => {
    it('cannot reach it as kustomize', async () => {
      // To Go, 0.0.0.0 is a remote host, and it still leads to the site.
      const remote = `https://${site.host.replace('127.0.0.1', '0.0.0.0')}`;
      for (const url of [
        `${site.url}/pod.yaml`,
        `${remote}/pod.yaml`,
        `${site.url}/a.git//b`,
        `ssh://git@${site.host}/a/b`,
      ]) {
        const { folder } = workspace({ 'kustomization.yaml': JSON.stringify({ resources: [url] }) });
        const { message } = await failureOf(runner.run([[locateProgram('kustomize'), 'build', folder]]));
        expect(message, url).to.include('would have to fetch');
      }
    });

    it('cannot reach it as Helm', async () => {
      const { folder } = repository(chart('web'));
      for (const flag of [`--values=${site.url}/values.yaml`, `--set-file=a=${site.url}/a`, `--repo=${site.url}`]) {
        const command = [locateProgram('helm'), 'template', flag, flag.startsWith('--repo') ? 'db' : './web'];
        expect((await failureOf(runner.run([command], { cwd: folder }))).message, flag).to.include(
          'would have to fetch',
        );
      }
    });
  });

  it('a kustomization that names a URL is unseen, at that line', async () => {
    const url = `https://${site.host}/far.yaml`;
    const plugin = JSON.stringify({
      apiVersion: 'builtin',
      kind: 'PatchTransformer',
      metadata: { name: 'a' },
      path: url,
    });
    const { report } = await read({
      'resource/kustomization.yaml': `namespace: shop\nresources:\n- ${url}\n`,
      'inline/kustomization.yaml': JSON.stringify({ transformers: [plugin] }),
      'gathered/kustomization.yaml': 'transformers: [plugins]',
      'gathered/plugins/kustomization.yaml': 'resources: [patch.yaml]',
      'gathered/plugins/patch.yaml': plugin,
      'schema/kustomization.yaml': `openapi: {path: "${url}"}`,
      'generator/kustomization.yaml': 'generators: [chart.yaml]',
      'generator/chart.yaml': `{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: a}, name: web, repo: "https://${site.host}"}`,
    });
    const unseen = report.coverage.unseen.map(({ unit, cause, location }) => `${unit} ${cause} ${location.line}`);
    expect(unseen).to.have.members([
      'resource not-fetched 3',
      ...['inline', 'gathered', 'schema', 'generator'].map((unit) => `${unit} not-fetched 1`),
    ]);
  });

  it('a URL that is only data is left alone', async () => {
    const { entries } = await read({
      'pod.yaml': podText('web'),
      'kustomization.yaml': `resources: [pod.yaml]\ncommonAnnotations: {path: "${site.url}/docs"}\n`,
    });
    expect(entries('Pod')[0].object.metadata.annotations).to.eql({ path: `${site.url}/docs` });
  });

  it('a chart is rendered without a schema that refers to a URL, and is still held to its others', async () => {
    const remote = JSON.stringify({ properties: { a: { $ref: `https://${site.host}/a.json` } } });
    const packed = await archiveOf({ ...chart('db', 'db'), 'db/values.schema.json': remote });
    const place = repository({
      ...chart('web'),
      ...chart('strict'),
      'strict/values.schema.json': '{"required": ["d"]}',
    });
    for (const folder of ['web', 'strict']) place.write(`${folder}/charts/db-1.0.0.tgz`, packed);
    const { pods, units, report } = await readIn(place);
    expect(pods).to.have.members(['web: default/release-name web:a0-b0-c0', 'web: default/release-name db:a0-b0-c0']);
    expect(units.web.note).to.include('values.schema.json');
    expect(report.problems.map(({ message }) => message).join()).to.include('strict cannot be rendered');
  });

  describe('a commit', () => {
    const stateOf = (folder) =>
      readdirSync(folder, { recursive: true }).map(
        (name) => `${name} ${statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs}`,
      );

    it('is exported as it is stored, with no link that leads out, and the checkout stays as it was', async () => {
      const checkout = site.path('shop');
      mkdirSync(checkout);
      site.write('outside', 'secret');
      symlinkSync('a/ä b.yaml', join(checkout, 'near'));
      symlinkSync(site.path('outside'), join(checkout, 'far'));
      site.commit('shop', { 'a/ä b.yaml': 'old', empty: '', '.gitattributes': '* export-ignore' }, 'v1');
      site.commit('shop', { 'a/ä b.yaml': 'new' });
      const before = stateOf(checkout);
      const { folder } = await exportCommit(checkout, await commitOf(checkout, 'v1', runner), runner);
      expect(['a/ä b.yaml', 'near', 'empty'].map((name) => readFileSync(join(folder, name), 'utf8'))).to.eql([
        'old',
        'old',
        '',
      ]);
      expect(() => readFileSync(join(folder, 'far'))).to.throw('ENOENT');
      expect(await commitOf(checkout, '--all', runner)).to.equal(undefined);
      expect(stateOf(checkout)).to.eql(before);
    });

    it('is not completed from the server of a partial clone', async () => {
      const old = site.commit('shop.git', { 'a.yaml': 'old' });
      site.commit('shop.git', { 'a.yaml': 'new' });
      gitIn(site.path('shop.git'), 'config', 'uploadpack.allowFilter', 'true');
      const { folder } = workspace();
      gitIn(folder, 'clone', '--filter=blob:none', `file://${site.path('shop.git')}`, '.');
      gitIn(folder, 'remote', 'set-url', 'origin', `${site.url}/shop.git`);
      expect((await failureOf(exportCommit(folder, old, runner))).cause).to.equal('not-fetched');
    });
  });
});
