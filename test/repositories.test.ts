import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { clusterObject, object, pod } from './support/objects.ts';
import {
  chart,
  configMap,
  helmIn,
  locateRenderers,
  podText,
  read,
  readIn,
  repository,
  whereIs,
} from './support/repository.ts';

const overlay = (folder, text = '') => ({
  [`${folder}/kustomization.yaml`]: `resources: [pod.yaml]\n${text}`,
  [`${folder}/pod.yaml`]: podText(folder.replaceAll('/', '-')),
});

describe('the units of a repository', () => {
  beforeWithPrograms(locateRenderers);

  it('are its overlays, also those below another and those that a variant builds on', async () => {
    const { units } = await read({
      ...overlay('.', 'namePrefix: x'),
      'pod.yaml': podText('top'),
      ...overlay('base'),
      'env/common/kustomization.yaml': 'resources: [../../base]\nnamespace: shop',
      'env/prod/kustomization.yaml': 'resources: [../common]',
      'env/middle/kustomization.yaml': 'resources: [../../base]',
      'env/default/kustomization.yaml': 'resources: [../middle]\nnamespace: shop',
      'env/dev/kustomization.yaml': 'resources: [../default]',
      'env/prod-eu/kustomization.yaml': 'resources: [../prod]',
    });
    expect(units).to.have.keys('.', 'env/prod', 'env/prod-eu', 'env/default', 'env/dev');
  });

  it('are deployed together if --from names each, or the config joins them', async () => {
    const place = repository({
      ...overlay('a'),
      ...overlay('b'),
      ...overlay('infra'),
      'plain/pod.yaml': podText('plain'),
    });
    const deployments = ({ report }) => report.units.map(({ name, deployment }) => `${name}: ${deployment}`);
    expect(deployments(await readIn(place, { from: ['a', 'b'] }))).to.eql(['a: --from', 'b: --from']);
    const units = [
      { name: 'one', paths: ['a', 'infra', 'plain'] },
      { name: 'two', paths: ['b', 'infra'] },
    ];
    expect(deployments(await readIn(place, { config: { units } }))).to.eql([
      'a: one',
      'b: two',
      'infra (one): one',
      'infra (two): two',
      'one: one',
    ]);
    const mistyped = await readIn(place, { config: { units: [{ name: 'one', paths: ['c'] }] } }).catch(
      ({ message }) => message,
    );
    expect(mistyped).to.include('names c, which does not exist');
  });

  it('leave no manifest unaccounted for', async () => {
    const { report, units, entries } = await read({
      ...overlay('app'),
      'app/old.yaml': podText('old'),
      'app/map.yaml': configMap('spare', {}),
      'app/replicas-patch.yaml': object('apps/v1', 'Deployment', 'web', { spec: { replicas: 2 } }),
      ...chart('web'),
      'web/extras/pod.yaml': podText('example'),
      'web/files/pod.yaml': podText('included'),
      'web/templates/files.yaml': '{{ .Files.Get "files/pod.yaml" }}',
    });
    expect(report.coverage.unseen.map(({ name }) => name)).to.have.members(['old', 'example']);
    expect(units).to.have.keys('app', 'app (unused files)', 'web');
    expect(entries('ConfigMap')[0].unit).to.equal('app (unused files)');
    expect(report.problems.map(({ severity, location }) => `${severity} ${location.file}`)).to.eql([
      'warning app/replicas-patch.yaml',
    ]);
  });
});

describe('the charts of a repository', () => {
  beforeWithPrograms(locateRenderers);

  it('each get their values from the config, as often as they stand there', async () => {
    const charts = [
      { path: 'web', release: 'blue', namespace: 'till', values: ['blue.yaml'] },
      { path: 'web', release: 'green', set: ['b=set,adminPassword=hunter2'] },
    ];
    const { pods, report } = await read(
      { ...chart('web'), ...chart('db', 'db'), 'blue.yaml': 'a: blue' },
      { config: { charts } },
    );
    expect(pods).to.have.members([
      'web (blue): till/blue web:blue-b0-c0',
      'web (green): default/green web:a0-set-c0',
      'db: default/release-name db:a0-b0-c0',
    ]);
    expect(JSON.stringify(report)).to.include('b=set').and.not.include('hunter2');
  });

  it('are told every form of the version when they ask for APIs', async () => {
    const fields = ['GitVersion', 'Version', 'String', 'Minor'].map(
      (name) => `{{ .Capabilities.KubeVersion.${name} }}`,
    );
    const image = `web:${fields.join('_')}_{{ .Capabilities.APIVersions.Has "policy/v1beta1" }}`;
    const { pods } = await read(
      { ...chart('web'), 'web/templates/pod.yaml': podText('web', image) },
      { kubeVersion: '1.33' },
    );
    expect(pods).to.eql(['web: default/web web:v1.33.0_v1.33.0_v1.33.0_33_false']);
  });

  it('take the name that --release gives, if --from names them', async () => {
    expect((await read(chart('.'), { release: 'shop' })).pods).to.eql(['.: default/shop web:a0-b0-c0']);
  });

  it('are told the release, its APIs and those of the CRDs in the input', async () => {
    const has = (api) => `{{ .Capabilities.APIVersions.Has "${api}" }}`;
    const asked = ['apps/v1/DaemonSet', 'shop.test/v1/Till', 'extra.test/v1', 'resource.k8s.io/v1/DeviceClass'];
    const spec = {
      group: 'shop.test',
      names: { kind: 'Till', plural: 'tills' },
      scope: 'Namespaced',
      versions: [{ name: 'v1', served: true }],
    };
    const { pods } = await read(
      {
        ...chart('web'),
        'web/templates/pod.yaml': podText(
          'web',
          `web:{{ .Capabilities.KubeVersion.Version }}-${asked.map(has).join('-')}`,
        ),
        'crd.yaml': clusterObject('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'tills.shop.test', { spec }),
      },
      { kubeVersion: '1.31', apiVersions: ['extra.test/v1/Thing'] },
    );
    expect(pods).to.eql(['web: default/web web:v1.31.0-true-true-true-false']);
  });

  it('have locations that exist, for aliased, packed and linked subcharts', async () => {
    const dependencies = [
      { name: 'db', alias: 'orders' },
      { name: 'cache' },
      { name: 'near', repository: 'file://../../near' },
    ];
    const place = repository({
      'apps/shop/Chart.yaml': JSON.stringify({
        apiVersion: 'v2',
        name: 'shop',
        version: '1.0.0',
        dependencies: dependencies.map((each) => ({ ...each, version: '1.0.0' })),
      }),
      ...chart('apps/shop/charts/database', 'db'),
      ...chart('cache', 'cache'),
      ...chart('near', 'near'),
      'apps/notes.tgz': 'no archive of a chart',
    });
    for (const folder of ['apps/shop/charts', 'apps']) helmIn(place, 'package', 'cache', '-d', folder);
    const { entries, report } = await readIn(place, { from: ['apps'] });
    expect(entries('Pod').map((entry) => whereIs(entry, 'spec.containers[0].image'))).to.have.members([
      'apps/shop/charts/database/templates/pod.yaml:8 template',
      'apps/shop/charts/cache-1.0.0.tgz:1 template',
      'near/templates/pod.yaml:8 template',
      'apps/cache-1.0.0.tgz:1 template',
    ]);
    expect(report.problems).to.eql([]);
  });
});

describe('a field that kustomize renders', () => {
  beforeWithPrograms(locateRenderers);

  it('stands in the base, the patch or the setting that wrote it', async () => {
    const { entries } = await read({
      'base/kustomization.yaml': 'resources: [pods.yaml]\nnamePrefix: a-\nimages:\n- name: web\n  newName: shop/web',
      'base/pods.yaml': `${podText('other')}---\n${podText('web')}  - name: side\n    image: side:1\n`,
      'extra/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patchesStrategicMerge: [side.yaml]`,
      'extra/side.yaml':
        'apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: side\n    securityContext:\n      privileged: true',
      'prod/kustomization.yaml': `resources: [../base]
components: [../extra]
nameSuffix: -b
images:
- name: shop/web
  newTag: "2"
patches:
- target: {name: web}
  patch: |-
    - op: add
      path: /spec/containers/-
      value:
        name: last
        image: last:1
- target: {name: other}
  patch: '[{"op": "add", "path": "/spec/containers/-", "value": {"name": "last", "image": "last:1"}}]'
configMapGenerator:
- name: settings`,
    });
    const web = entries('Pod').find(({ object }) => object.metadata.name === 'a-web-b');
    const at = (name, field) =>
      whereIs(web, `spec.containers[${web.object.spec.containers.findIndex((each) => each.name === name)}].${field}`);
    expect([
      whereIs(web, ''),
      whereIs(web, 'metadata.name'),
      at('main', 'image'),
      at('main', 'resources.limits'),
      at('side', 'image'),
      at('side', 'securityContext.privileged'),
      at('side', 'securityContext.runAsNonRoot'),
      at('last', 'image'),
      whereIs(entries('ConfigMap')[0], ''),
    ]).to.eql([
      'base/pods.yaml:10 resource',
      'base/pods.yaml:13 unknown',
      'prod/kustomization.yaml:6 images',
      'base/pods.yaml:16 resource',
      'base/pods.yaml:19 resource',
      'extra/side.yaml:8 patch',
      'extra/side.yaml:7 patch',
      'prod/kustomization.yaml:14 patch',
      'prod/kustomization.yaml:18 unknown',
    ]);
  });
});

describe('a folder of plain files', () => {
  beforeWithPrograms(locateRenderers);

  it('leaves out what --exclude matches, from the working folder or from the input', async () => {
    const names = ['a/test/x.yaml', 'b/x.yaml', 'c/x.bak.yaml', 'd/x.yaml', 'c/b/x.yaml'];
    const { report } = await read(Object.fromEntries(names.map((name) => [`in/${name}`, podText('x')])), {
      from: ['in'],
      exclude: ['test', 'b/*.yaml', '*.bak.yaml', './in/d/'],
    });
    expect([report.snapshot.source.files, report.coverage.outOfScope.files]).to.eql([['in/c/b/x.yaml'], 4]);
  });

  it("skips another tool's file that does not parse, and no broken manifest", async () => {
    const { report } = await read({
      '.eslintrc.json': '{\n  // ours\n  "root": true\n}',
      'playbook.yaml': '- hosts: {{ hosts }}\n  a: [',
      'cut.json': '{"kind":"Pod","metadata":{"name":',
      'saved.yaml': 'Error from server (Forbidden): pods is forbidden',
    });
    expect(report.problems.map(({ location }) => location.file)).to.eql(['cut.json', 'saved.yaml']);
  });

  it('cannot tell the namespace of an object when -n names several', async () => {
    const files = { 'a.yaml': [pod('a'), pod('b', {}, {}, { namespace: 'ops' })], 'b.yaml': podText('homeless') };
    const { report } = await read(files, { namespaces: ['shop', 'ops'] });
    expect([report.verdict, report.problems.map(({ location }) => location)]).to.eql([
      'incomplete',
      [{ file: 'b.yaml', line: 3 }],
    ]);
  });
});
