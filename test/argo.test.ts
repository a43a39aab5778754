import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { object } from './support/objects.ts';
import { application, chart, hookedChart, locateRenderers, podText, read } from './support/repository.ts';

describe('an Argo CD Application', () => {
  beforeWithPrograms(locateRenderers);

  it('gives a chart its files, values and parameters, in that order', async () => {
    const helm = {
      releaseName: 'named',
      valueFiles: ['prod.yaml', '/shared.yaml', 'absent.yaml'],
      ignoreMissingValueFiles: true,
      values: 'b: inline\nc: inline',
      parameters: [
        { name: 'c', value: '$ARGOCD_APP_NAME,x' },
        { name: 'db.password', value: 'hunter 2' },
      ],
    };
    const { pods, units, report } = await read({
      ...chart('web'),
      'web/prod.yaml': 'a: prod\nb: prod',
      'shared.yaml': 'a: shared',
      'apps.yaml': [
        application('till', { path: 'web', helm }),
        application('bare', { path: 'web', helm: { valueFiles: ['absent.yaml'] } }),
      ],
    });
    expect(pods).to.eql(['till: till/named web:shared-inline-till,x']);
    expect(units.till.rendering).to.deep.include({
      values: ['web/prod.yaml', 'shared.yaml'],
      set: ['c=till\\,x', 'db.password=[redacted]'],
    });
    expect(report.coverage.unseen.map(({ reason }) => reason)).to.eql([
      'It was not rendered: its values file web/absent.yaml does not exist. Add it.',
    ]);
  });

  it('takes values from another source, and names the source that it lacks', async () => {
    const sources = [
      { repoURL: 'https://charts.test', chart: 'web', helm: { valueFiles: ['$ours/values/till.yaml'] } },
      { repoURL: 'https://git.test/shop.git', ref: 'ours' },
      { repoURL: 'https://charts.test', chart: 'db' },
    ];
    const { pods, unseen } = await read(
      {
        ...chart('vendor/web'),
        'values/till.yaml': 'a: ours',
        'apps.yaml': application('till', undefined, { sources }),
      },
      { config: { charts: [{ name: 'web', path: 'vendor/web' }] }, exclude: ['vendor'] },
    );
    expect(pods).to.eql(['till: till/till web:ours-b0-c0']);
    expect(unseen.till).to.include('spec.sources[2] was not rendered: the chart db');
  });

  it('edits a kustomization, also through an override file', async () => {
    const { pods } = await read({
      'app/kustomization.yaml': 'resources: [pod.yaml]\nimages: [{name: web, newTag: "2"}]',
      'app/pod.yaml': podText('web'),
      'app/.argocd-source-updated.yaml': 'kustomize: {images: ["web:4"]}',
      'app/application.yaml': [
        application('till', { path: 'app', kustomize: { nameSuffix: '-x', images: ['web=shop/web:3'] } }),
        application('updated', { path: 'app' }),
      ],
    });
    expect(pods).to.eql(['app/till: till/web-x shop/web:3', 'app/updated: updated/web web:4']);
  });

  it('reads a folder as its directory settings say, and leaves the rest loose', async () => {
    const { pods } = await read({
      'all/top.yaml': podText('top'),
      'all/a/b/deep.yaml': podText('deep'),
      'all/a/marked.yaml': `# +argocd:skip-file-rendering\n${podText('marked')}`,
      'all/a/skip.yaml': podText('skip'),
      'apps.yaml': [
        application('flat', { path: 'all' }),
        application('deep', {
          path: 'all',
          directory: { recurse: true, include: '*.yaml', exclude: '{top.yaml,*/skip.yaml}' },
        }),
      ],
    });
    expect(pods).to.have.members([
      'flat: flat/top web:1',
      'deep: deep/deep web:1',
      'undefined: default/skip web:1',
      'undefined: default/marked web:1',
    ]);
  });

  it("expands globs with a folder's own files first, and variables as Argo CD does", async () => {
    const helm = {
      valueFiles: ['env/**/*.yaml', 'env/named.yaml', '${ARGOCD_APP_PROJECT_NAME}.yaml'],
      parameters: [{ name: 'c', value: '$ARGOCD_APP_SOURCE_PATH$HOME$$' }],
    };
    const { pods, units, unseen } = await read({
      ...chart('web'),
      ...Object.fromEntries(['z', 'named', 'deep/a', '10'].map((name) => [`web/env/${name}.yaml`, `a: ${name}`])),
      'web/retail.yaml': 'b: retail',
      'apps.yaml': [
        application('till', { path: 'web', helm }, { project: 'retail' }),
        application('none', { path: 'web', helm: { valueFiles: ['env/*.json'] } }),
      ],
    });
    expect([pods, Object.keys(unseen)]).to.eql([['till: till/till web:named-retail-web$'], ['none']]);
    const order = ['env/10', 'env/z', 'env/deep/a', 'env/named', 'retail'];
    expect(units.till.rendering.values).to.eql(order.map((name) => `web/${name}.yaml`));
  });

  it('takes the tool that its one block names, and else a kustomization before a chart', async () => {
    const sources = {
      none: { helm: {}, directory: { recurse: false } },
      helm: { helm: { releaseName: 'chart' }, kustomize: { forceCommonLabels: true } },
      directory: { directory: { include: 'pod.yaml' } },
      two: { helm: { releaseName: 'chart' }, kustomize: { namePrefix: 'a-' } },
      unknown: { helm: { postRenderer: 'x' } },
    };
    const { pods, unseen } = await read({
      ...chart('web'),
      'web/pod.yaml': podText('plain'),
      'web/kustomization.yaml': 'resources: [pod.yaml]\nnamePrefix: k-',
      'apps.yaml': Object.entries(sources).map(([name, source]) => application(name, { path: 'web', ...source })),
    });
    expect(pods.map((pod) => pod.split(' ')[1])).to.have.members(['none/k-plain', 'helm/chart', 'directory/plain']);
    expect(unseen).to.have.keys('two', 'unknown');
  });

  it("runs hooks by its own annotation before Helm's", async () => {
    const [ARGO, HELM] = ['argocd.argoproj.io/hook', 'helm.sh/hook'];
    const { entries } = await read({
      ...hookedChart([
        ['test', { [HELM]: 'test' }],
        ['mixed', { [HELM]: 'post-install,test' }],
        ['own', { [HELM]: 'test', [ARGO]: 'PostSync' }],
        ['skipped', { [HELM]: 'pre-install', [ARGO]: 'Skip' }],
        ['delete', { [HELM]: 'pre-delete' }],
      ]),
      'apps.yaml': application('till', { path: 'web' }),
    });
    expect(entries('Pod').map(({ object }) => object.metadata.name)).to.have.members(['mixed', 'own', 'delete']);
  });

  it('gives kustomize the options of argocd-cm, and is reported in place of a folder that fails', async () => {
    const files = (options) => ({
      'parts/pod.yaml': podText('web'),
      'outside/kustomization.yaml': 'resources: [../parts/pod.yaml]',
      ...chart('inflating/charts/web'),
      'inflating/kustomization.yaml': 'helmCharts: [{name: web}]',
      'apps.yaml': [
        ...['outside', 'inflating'].map((path) => application(path, { path })),
        object('v1', 'ConfigMap', 'argocd-cm', { data: { 'kustomize.buildOptions': options } }),
      ],
    });
    expect((await read(files('--load-restrictor LoadRestrictionsNone'))).unseen).to.have.keys('inflating');
    const { unseen, report } = await read(files('--enable-helm'));
    expect([Object.keys(unseen), report.problems]).to.eql([['outside'], []]);
  });

  it("offers a chart its own apiVersions in place of the target's", async () => {
    const has = (api) => `{{ .Capabilities.APIVersions.Has "${api}" }}`;
    const { pods } = await read({
      ...chart('web'),
      'web/templates/pod.yaml': podText('web', `web:${has('a.test/v1')}-${has('apps/v1/Deployment')}`),
      'apps.yaml': application('till', { path: 'web', helm: { apiVersions: ['a.test/v1'] } }),
    });
    expect(pods).to.eql(['till: till/web web:true-false']);
  });

  it('shares one rendering with another that has equal inputs', async () => {
    const same = (name) => application(name, { path: 'web', helm: { releaseName: 'web' } }, { destination: {} });
    const { entries } = await read({
      ...chart('web'),
      'web/templates/pod.yaml': podText('web', 'web:{{ randAlpha 20 }}'),
      'apps.yaml': ['east', 'west'].map(same),
    });
    const [east, west] = entries('Pod').map(({ object }) => object.spec.containers[0].image);
    expect(east)
      .to.match(/^web:\w{20}$/)
      .and.equal(west);
  });

  it('is followed through applications that deploy applications, and itself', async () => {
    const { pods } = await read({
      'apps/all.yaml': [application('root', { path: 'apps' }), application('till', { path: 'web' })],
      ...chart('web'),
    });
    expect(pods).to.eql(['apps/root/till: till/till web:a0-b0-c0']);
  });

  it('is unseen where a plugin or Jsonnet renders it, and out of scope where its path is excluded', async () => {
    const { unseen, pods } = await read(
      {
        'a/main.jsonnet': '{}',
        'old/pod.yaml': podText('old'),
        'apps.yaml': [
          application('jsonnet', { path: 'a' }),
          application('plugin', { path: 'a', plugin: {} }),
          application('old', { path: 'old' }),
        ],
      },
      { exclude: ['old'] },
    );
    expect([Object.keys(unseen), pods]).to.eql([['jsonnet', 'plugin'], []]);
  });
});
