import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { object } from './support/objects.ts';
import { useRegistry } from './support/registry.ts';
import { application, chart, helmIn, helmRelease, locateRenderers, readIn, repository } from './support/repository.ts';

describe('a chart repository', () => {
  const served = repository({ ...chart('one'), ...chart('two', 'web', '2.0.0'), 'two/big.yaml': 'b: big' });
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    if (existsSync(served.path(url))) response.end(readFileSync(served.path(url)));
    else response.writeHead(404).end();
  });
  let place;

  beforeWithPrograms(async () => {
    locateRenderers();
    helmIn(served, 'package', 'one', 'two');
    helmIn(served, 'repo', 'index', '.');
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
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
      'umbrella/Chart.yaml': `apiVersion: v2\nname: all\nversion: 1.0.0\ndependencies: [{name: web, version: 1.0.0, repository: "${url}"}]`,
      'overlay/kustomization.yaml': `helmCharts: [{name: web, version: 2.0.0, repo: "${url}", releaseName: kustomized}]`,
    });
  });
  after(() => server.close());

  it('is not asked without --fetch-charts', async () => {
    const { unseen, report } = await readIn(place);
    expect(requests).to.eql([]);
    for (const name of ['flux', 'absent', 'argo', 'web']) expect(unseen[name], name).to.include('--fetch-charts');
    expect(report.problems[0].message).to.include('Run "helm dependency build umbrella", or pass --fetch-charts');
  });

  it('gives releases, dependencies and helmCharts their charts, and the repository stays as it was', async () => {
    const { pods, unseen, units, entries } = await readIn(place, { fetch: true });
    expect(pods).to.have.members([
      'flux: shop/flux web:ours-b0-c0',
      'argo: argo/argo web:a0-big-c0',
      'umbrella: default/release-name web:a0-b0-c0',
      'overlay: default/kustomized web:a0-b0-c0',
    ]);
    expect(units.flux.note).to.include('Helm fetched the chart web 1.0.0');
    expect(units.argo.rendering.values).to.eql(['web/big.yaml']);
    expect(unseen.absent).to.include('Helm could not fetch the chart db');
    expect(entries('Pod').map(({ origin }) => origin.file)).to.have.members([
      'apps.yaml',
      'apps.yaml',
      'umbrella/Chart.yaml',
      'overlay/kustomization.yaml',
    ]);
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
