// --fetch through the command, as it meets real servers: over HTTPS, beside another run, and killed half-way.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { locateProgram } from '../scripts/programs.ts';
import { issue } from './support/certificates.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { application, chart, helmIn, locateRenderers, repository } from './support/repository.ts';
import { useSites } from './support/sites.ts';

const FETCH = ['--from', 'deploy', '--fetch'];

describe('a run with --fetch', () => {
  const start = useSites();
  let place;
  let PATH;
  beforeWithPrograms(() => (PATH = [...locateRenderers().map(dirname), process.env.PATH].join(delimiter)));

  beforeEach(() => {
    place = repository({});
    issue(place.folder, 'ca');
    issue(place.folder, 'server', { issuer: 'ca', extensions: ['subjectAltName=IP:127.0.0.1'] });
    issue(place.folder, 'client', { issuer: 'ca', extensions: ['extendedKeyUsage=clientAuth'] });
  });

  async function chartSite({ intercept, ...more } = {}) {
    const tls = { cert: place.read('server.crt'), key: place.read('server.key'), ...more };
    const site = await start(chart('web'), intercept, tls);
    helmIn(site, 'package', 'web');
    helmIn(site, 'repo', 'index', '.');
    deploy({ repoURL: site.url, chart: 'web', targetRevision: '1.0.0' });
    return site;
  }
  const deploy = (source) => place.write('deploy/app.yaml', JSON.stringify(application('web', source)));

  // Not helmIn, which would keep this process from answering.
  const addRepository = ({ url }, ...flags) =>
    promisify(execFile)(locateProgram('helm'), ['repo', 'add', 'vendor', url, ...flags], {
      env: { HOME: place.folder },
    });

  /** "fetched", or why not. */
  async function outcome(env = {}) {
    const { stdout, stderr } = await place.cli(['run', ...FETCH, '-o', 'out'], { env: { PATH, ...env } });
    const { coverage, units = [] } = JSON.parse(place.read('out/report.json'));
    return units[0]?.rendering.fetched?.length === 1 ? 'fetched' : (coverage.unseen[0]?.reason ?? stdout + stderr);
  }

  it('takes a chart only from a server whose certificate is trusted', async () => {
    await chartSite();
    expect(await outcome()).to.include('certificate');
    expect(await outcome({ SSL_CERT_FILE: place.path('ca.crt') })).to.equal('fetched');
  });

  it('trusts what `helm repo add` was told to trust', async () => {
    await addRepository(await chartSite(), '--insecure-skip-tls-verify');
    expect(await outcome()).to.equal('fetched');
  });

  it("shows Helm's client certificate, also for a dependency that names the repository by its alias", async () => {
    const site = await chartSite({ ca: place.read('ca.crt'), requestCert: true });
    expect(await outcome({ SSL_CERT_FILE: place.path('ca.crt') })).not.to.equal('fetched');
    const files = { ca: 'ca.crt', cert: 'client.crt', key: 'client.key' };
    await addRepository(site, ...Object.entries(files).map(([flag, name]) => `--${flag}-file=${place.path(name)}`));
    const dependencies = [{ name: 'web', version: '1.x', repository: '@vendor' }];
    place.write('deploy/app.yaml', '');
    place.write('deploy/Chart.yaml', JSON.stringify({ apiVersion: 'v2', name: 'all', version: '1.0.0', dependencies }));
    expect(await outcome()).to.equal('fetched');
  });

  it("takes a Git repository with Git's own trust", async () => {
    const site = await chartSite();
    site.commit('apps.git', chart('web'));
    deploy({ repoURL: `${site.url}/apps.git`, path: 'web', targetRevision: 'main' });
    expect(await outcome()).to.include('certificate');
    place.write('.gitconfig', `[http]\nsslCAInfo = ${place.path('ca.crt')}\n`);
    expect(await outcome()).to.equal('fetched');
  });

  it('is not harmed by one that was killed in a download, or by one beside it', async () => {
    let victim;
    const site = await chartSite({
      intercept: ({ url }, response) =>
        victim && url.endsWith('.tgz') && (response.write('half', () => victim.kill('SIGKILL')), true),
    });
    const env = { PATH, SSL_CERT_FILE: place.path('ca.crt'), TMPDIR: place.folder };
    victim = place.start(['run', ...FETCH], env);
    expect((await once(victim, 'close'))[1]).to.equal('SIGKILL');
    victim = undefined;

    const [beside, result] = await Promise.all([place.cli(['run', ...FETCH], { env }), outcome(env)]);
    expect([beside.stdout, result].join()).to.match(/nothing is unseen[^]*,fetched$/);
    site.requests.length = 0;
    expect([await outcome(env), site.requests]).to.eql(['fetched', []]);
  });
});
