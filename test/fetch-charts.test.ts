import { existsSync } from 'node:fs';
import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { object } from './support/objects.ts';
import { useRegistry } from './support/registry.ts';
import { application, chart, helmIn, helmRelease, locateRenderers, readIn, repository } from './support/repository.ts';
import { useSites } from './support/sites.ts';

describe('a chart repository', () => {
  const start = useSites();
  let site;
  let place;
  beforeWithPrograms(locateRenderers);

  beforeEach(async () => {
    site = await start({ ...chart('one'), ...chart('two', 'web', '2.0.0'), 'two/big.yaml': 'b: big' });
    helmIn(site, 'package', 'one', 'two');
    helmIn(site, 'repo', 'index', '.');
    const { url } = site;
    const from = (name, version) => ({ chart: name, version, sourceRef: { kind: 'HelmRepository', name: 'vendor' } });
    place = repository({
      'apps.yaml': [
        object('source.toolkit.fluxcd.io/v1', 'HelmRepository', 'vendor', { spec: { url } }),
        helmRelease('flux', { values: { a: 'ours' } }, from('web', '1.x')),
        helmRelease('absent', {}, from('db')),
        application('argo', {
          repoURL: url,
          chart: 'web',
          targetRevision: '2.0.0',
          helm: { valueFiles: ['big.yaml'] },
        }),
      ],
      'umbrella/Chart.yaml': `apiVersion: v2\nname: all\nversion: 1.0.0\ndependencies: [{name: web, version: "*", repository: "${url}"}]`,
      'umbrella/Chart.lock': `dependencies: [{name: web, version: 1.0.0, repository: "${url}"}]`,
      'umbrella/.helmignore': 'pod.yaml\n*.tgz\n',
      'overlay/kustomization.yaml': `helmCharts: [{name: web, version: 2.0.0, repo: "${url}", releaseName: kustomized}]`,
    });
  });

  it('is not asked without --fetch', async () => {
    const { report } = await readIn(place);
    expect(site.requests).to.eql([]);
    expect(report.coverage.unseen.map(({ name, cause }) => `${name} ${cause}`)).to.have.members(
      ['flux', 'absent', 'argo', 'web', 'web'].map((name) => `${name} not-fetched`),
    );
  });

  it('gives releases, dependencies and helmCharts their charts, and the repository stays as it was', async () => {
    const { pods, unseen, units, entries, report } = await readIn(place, { fetch: true });
    expect(pods).to.have.members([
      'flux: shop/flux web:ours-b0-c0',
      'argo: argo/argo web:a0-big-c0',
      'umbrella: default/release-name web:a0-b0-c0',
      'overlay: default/kustomized web:a0-b0-c0',
    ]);
    expect(site.requests.map(({ path }) => path)).to.have.members(['/index.yaml', '/web-1.0.0.tgz', '/web-2.0.0.tgz']);
    const versionOf = (name) => units[name].rendering.fetched.map(({ version }) => version).join();
    expect(['flux', 'argo', 'umbrella', 'overlay'].map(versionOf)).to.eql(['1.0.0', '2.0.0', '1.0.0', '2.0.0']);
    expect(unseen).to.have.keys('absent');
    expect(entries('Pod').map(({ origin }) => origin.file)).to.have.members([
      'apps.yaml',
      'apps.yaml',
      'umbrella/Chart.yaml',
      'overlay/kustomization.yaml',
    ]);
    const { objects } = report.checks.find(({ id }) => id === 'images-digest-pinned');
    expect(objects.find(({ unit }) => unit === 'flux').reason).to.include('from the values a, b and c');
    expect(JSON.stringify(report)).not.to.match(/unit-\w{6}/);
    expect(['overlay/charts', 'umbrella/charts'].map(place.path).filter(existsSync)).to.eql([]);
  });
});

describe('a registry of charts', () => {
  const registry = useRegistry({});
  beforeWithPrograms(locateRenderers);

  it('gives an OCIRepository and an Application their chart', async () => {
    const place = repository(chart('web'));
    helmIn(place, 'package', 'web');
    helmIn(place, 'push', 'web-1.0.0.tgz', `oci://${registry.host}/charts`, '--plain-http');
    const spec = { url: `oci://${registry.host}/charts/web`, ref: { semver: '1.x' } };
    const apps = [
      object('source.toolkit.fluxcd.io/v1', 'OCIRepository', 'vendor', { spec }),
      helmRelease('flux', { chart: undefined, chartRef: { kind: 'OCIRepository', name: 'vendor' } }),
      application('argo', { repoURL: `${registry.host}/charts`, chart: 'web', targetRevision: '1.0.0' }),
    ];
    const { pods } = await readIn(repository({ 'apps.yaml': apps }), { fetch: true });
    expect(pods).to.have.members(['flux: shop/flux web:a0-b0-c0', 'argo: argo/argo web:a0-b0-c0']);
  });
});
