import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { object } from './support/objects.ts';
import {
  application,
  chart,
  configMap,
  helmRelease,
  fluxKustomization,
  locateRenderers,
  podText,
  read,
  readIn,
  repository,
} from './support/repository.ts';

const podsOf = ({ entries }) => entries('Pod').map(({ object }) => object.metadata.name);
const leftOut = ({ snapshot }) =>
  Object.fromEntries((snapshot.header.source.notDeployed ?? []).map(({ path, files }) => [path, files]));
const projects = ({ report }) => report.coverage.unseen.map(({ kind, name }) => `${kind} ${name}`);
const messages = ({ report }) => report.problems.map(({ severity, message }) => `${severity}: ${message}`);
const overlay = (folder, name) => ({
  [`${folder}/kustomization.yaml`]: 'resources: [pod.yaml]',
  [`${folder}/pod.yaml`]: podText(name),
});

describe('fixtures', () => {
  beforeWithPrograms(locateRenderers);
  const files = {
    'go.mod': 'module shop',
    'deploy/test/pod.yaml': podText('environment'),
    'pkg/testdata/pod.yaml': podText('data'),
    'pkg/testdata/broken.yaml': 'kind: Pod\nmetadata: [',
    ...overlay('examples/debug', 'example'),
  };

  it('are counted and named, and an environment named test is judged', async () => {
    const result = await read(files);
    expect(podsOf(result)).to.eql(['environment']);
    expect(leftOut(result)).to.eql({ examples: 2, 'pkg/testdata': 2 });
    expect(result.report.coverage.outOfScope.files).to.equal(4);
    expect(messages(result)).to.eql([]);
  });

  for (const [how, options, more, pod] of [
    ['--from names them', { from: ['.', 'examples'] }, {}, 'example'],
    ['inputs.include names a file', { config: { inputs: { include: ['pkg/testdata/pod.yaml'] } } }, {}, 'data'],
    ['units names them', { config: { units: [{ name: 'all', paths: ['examples/debug'] }] } }, {}, 'example'],
    ['a kustomization refers to them', {}, { 'prod/kustomization.yaml': 'resources: [../examples/debug]' }, 'example'],
    ['an application deploys them', {}, { 'app.yaml': application('a', { path: 'examples/debug' }) }, 'example'],
    [
      'Skaffold deploys them',
      {},
      { 'skaffold.yaml': 'apiVersion: skaffold/v3\nkind: Config\nmanifests: {rawYaml: [pkg/testdata/p*.yaml]}' },
      'data',
    ],
  ])
    it(`are judged if ${how}`, async () => {
      const result = await read({ ...files, ...more }, options);
      expect(podsOf(result)).to.have.members(['environment', pod]);
      expect(result.report.coverage.outOfScope.files).to.equal(pod === 'data' ? 3 : 2);
    });

  it("include the test folders of Kyverno's tools", async () => {
    const tests = ['.chainsaw-test', '.kyverno-test'].map((name) => [`policy/${name}/bad.yaml`, podText('bad')]);
    const result = await read({ 'prod/pod.yaml': podText('web'), ...Object.fromEntries(tests) });
    expect([podsOf(result), leftOut(result)]).to.eql([
      ['web'],
      { 'policy/.chainsaw-test': 1, 'policy/.kyverno-test': 1 },
    ]);
  });

  it("include Go's vendor folder, and no other of that name", async () => {
    const result = await read({
      'vendor/modules.txt': '# example.com/api v1.0.0',
      'vendor/example.com/api/pod.yaml': podText('library'),
      'apps/vendor/pod.yaml': podText('bought'),
    });
    expect([podsOf(result), leftOut(result)]).to.eql([['bought'], { vendor: 2 }]);
  });

  it('are judged where a link leads to them', async () => {
    const place = repository({ 'fixtures/seed/pod.yaml': podText('seed'), 'prod/pod.yaml': podText('web') });
    symlinkSync('../fixtures/seed', join(place.folder, 'prod/seed'));
    expect(podsOf(await readIn(place))).to.eql(['seed', 'web']);
  });

  it("are not a chart's templates, and its values are no manifests", async () => {
    const result = await read({
      ...chart('web'),
      'web/templates/fixtures/pod.yaml': podText('rendered'),
      'web/tests/pod.yaml': podText('unit'),
      'web/ci/daemon-values.yaml': 'kind: DaemonSet',
    });
    expect(podsOf(result)).to.include('rendered').and.not.include('unit');
    expect(messages(result)).to.eql([]);
  });
});

describe('what a deployed kustomization leaves unused', () => {
  beforeWithPrograms(locateRenderers);
  const fleet = {
    'cluster/apps.yaml': fluxKustomization('apps', { path: './apps' }),
    'apps/kustomization.yaml': 'resources:\n- web/ks.yaml\n# - wiki/ks.yaml\n# - ./runner\n',
    'apps/web/ks.yaml': fluxKustomization('web', { path: './apps/web/app' }),
    'apps/wiki/ks.yaml': fluxKustomization('wiki', { path: './apps/wiki/app' }),
    'apps/web/app/debug.yaml': podText('debug'),
    ...overlay('apps/web/app', 'web'),
    ...overlay('apps/wiki/app', 'wiki'),
    ...overlay('apps/runner', 'runner'),
    ...overlay('apps/by-hand', 'by-hand'),
  };

  it('is out of scope with all that only it deploys, but for an overlay that nothing mentions', async () => {
    const result = await read(fleet);
    expect(podsOf(result)).to.eql(['by-hand', 'web']);
    expect(leftOut(result)).to.have.keys('apps/wiki/ks.yaml', 'apps/runner', 'apps/web/app/debug.yaml');
    expect(messages(result).join()).to.match(/warning: .* apps leaves runner and wiki\/ks.yaml unused/);
    expect(result.unseen).to.eql({});
  });

  it('is judged if the user asks for it, or for what it deploys', async () => {
    const config = { inputs: { include: ['debug.yaml', 'apps/runner'] } };
    const result = await read(fleet, { from: ['.', 'apps/wiki/app'], config });
    expect(podsOf(result)).to.eql(['by-hand', 'debug', 'runner', 'web', 'wiki']);
  });

  it('is judged if another application deploys it too', async () => {
    const result = await read({ ...fleet, 'cluster/wiki.yaml': fluxKustomization('docs', { path: 'apps/wiki/app' }) });
    expect(podsOf(result)).to.eql(['by-hand', 'web', 'wiki']);
  });

  it('vouches for no values', async () => {
    const release = helmRelease('till', { valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] });
    const { unseen } = await read({
      ...chart('web'),
      'cluster.yaml': fluxKustomization('apps', { path: './apps' }),
      'apps/kustomization.yaml': 'resources: [release.yaml]',
      'apps/release.yaml': release,
      'apps/ks.yaml': fluxKustomization('values', { path: './values' }),
      'values/map.yaml': configMap('values', { 'values.yaml': 'a: safe' }),
    });
    expect(Object.values(unseen).join()).to.match(/nothing (in the input )?deploys/);
  });

  it('does not include the applications that deploy it', async () => {
    const [dev, prod] = ['dev', 'prod'].map((name) => application(name, { path: 'web' }));
    const result = await read({ ...overlay('web', 'web'), 'web/dev.yaml': dev, 'web/prod.yaml': prod });
    expect(podsOf(result)).to.eql(['web', 'web']);
    expect(leftOut(result)).to.eql({});
  });
});

describe('a workload that no kustomization uses', () => {
  beforeWithPrograms(locateRenderers);

  it('is a patch if no cluster would take it, and else unseen', async () => {
    const workload = (name, container, more = {}) =>
      object('apps/v1', 'Deployment', name, {
        spec: { ...more, template: { spec: { containers: [{ name: 'main', ...container }] } } },
      });
    const result = await read({
      'kustomization.yaml': 'resources: [pod.yaml]',
      'pod.yaml': podText('web'),
      'image_patch.yaml': workload('named', { image: 'web:2' }),
      'env.yaml': workload('bare', { env: [] }),
      'other.yaml': workload('other', { image: 'web:2' }),
      'whole_patch.yaml': workload('whole', { image: 'web:2' }, { selector: { matchLabels: { a: 'b' } } }),
    });
    expect(projects(result)).to.eql(['Deployment other', 'Deployment whole']);
  });
});

describe('a Component that no overlay takes', () => {
  beforeWithPrograms(locateRenderers);
  const component = (text) => ({
    'extra/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n${text}`,
    'extra/pod.yaml': podText('agent'),
  });

  it('is built if it can be', async () => {
    const { pods } = await read(component('resources: [pod.yaml]\nimages: [{name: web, newTag: "2"}]'));
    expect(pods).to.eql(['extra: default/agent web:2']);
  });

  it('has what it adds judged, and not its patches', async () => {
    const result = await read({
      ...component('resources: [pod.yaml]\npatches: [{path: more.yaml}]'),
      'extra/more.yaml': object('apps/v1', 'Deployment', 'web', { spec: { replicas: 3 } }),
    });
    expect(result.snapshot.entries.map(({ object }) => object.metadata.name)).to.eql(['agent']);
    expect([...projects(result), ...messages(result)]).to.eql([]);
  });
});

describe("another tool's sources", () => {
  beforeWithPrograms(locateRenderers);
  const YTT = `#@ load("@ytt:data", "data")\n---\n${podText('#@ data.values.name')}`;

  it('are unseen once for each project, and the manifests among them are judged', async () => {
    const result = await read({
      'a/helmfile.yaml.gotmpl': 'releases: {{ .Values }}',
      'a/more/apps.yaml': 'releases:\n- name: web\n  chart: ./web',
      'a/values/raw.yaml': 'kind: Pod\nmetadata: {{ .Values.meta }}',
      'a/pod.yaml': podText('plain'),
      'b/helmfile.yaml': 'bases: [x.yaml]',
      'c/main.jsonnet': '{}',
      'c/lib/pod.libsonnet': '{}',
      'd/pod.yaml': YTT.replaceAll('\n', '\r\n'),
      'd/base/kustomization.yaml': 'resources: []',
      'd/base/overlay.yaml': YTT,
      'e/istio.yaml': 'apiVersion: install.istio.io/v1alpha1\nkind: IstioOperator\nspec: {profile: demo}',
      'roles/web/templates/pod.yaml': podText('{{ name }}'),
      'g/fleet.yaml': 'helm: {chart: db, repo: "https://charts.test"}',
      'f/pod.yaml': podText('web-((NAME))'),
      'h/pod.yaml': podText('${{ values.name }}'),
    });
    expect(projects(result)).to.include.members(
      'Helmfile a,Helmfile b,Jsonnet c,Ytt d,IstioOperator e,Placeholders f,Fleet g,Backstage h,Ansible roles/web/templates'.split(
        ',',
      ),
    );
    expect(result.report.coverage.unseen.filter(({ cause }) => cause === 'other-tool')).to.have.length(9);
    expect(podsOf(result)).to.eql(['plain']);
    expect(messages(result).filter((text) => !text.includes('d/base '))).to.eql([]);
  });

  it('are not unseen again if an application leaves their folder to a plugin', async () => {
    const result = await read({
      'app.yaml': application('web', { path: 'web', plugin: {} }),
      'web/main.jsonnet': '{}',
    });
    expect(projects(result)).to.eql(['Application web']);
  });

  it('are not what a manifest carries as text, or what a kustomization takes', async () => {
    const result = await read({
      'carrier.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: overlay}\ndata:\n  a.yaml: |\n    #@ load("x")\n\n    a: #@ b\n`,
      'web.yaml': `## @param image\n#@owner shop\n${podText('web')}`,
      'dashboards/kustomization.yaml': 'configMapGenerator: [{name: boards, files: [shop.jsonnet]}]',
      'dashboards/shop.jsonnet': '{}',
      'hook/Chart.yaml': 'apiVersion: v2\nname: hook\nversion: 1.0.0',
      'hook/templates/NOTES.txt': '{{ .Files.Get "files/a.jsonnet" }}',
      'hook/files/a.jsonnet': '{}',
    });
    expect(projects(result)).to.eql([]);
    expect(result.snapshot.entries).to.have.length(3);
  });

  it('are, for Skaffold, only the images that it builds, in what it deploys', async () => {
    const result = await read({
      'skaffold.yaml': JSON.stringify({
        apiVersion: 'skaffold/v3',
        kind: 'Config',
        build: { artifacts: [{ image: 'web' }] },
        manifests: { kustomize: { paths: ['dev'] }, rawYaml: ['dev/load.yaml'] },
      }),
      ...overlay('dev', 'dev'),
      'dev/load.yaml': podText('load', 'other:1'),
      ...overlay('prod', 'prod'),
    });
    const { objects } = result.report.checks.find(({ id }) => id === 'images-digest-pinned');
    expect(objects.map(({ name }) => name)).to.have.members(['load', 'prod']);
    expect(projects(result)).to.eql(['Skaffold .']);
  });
});

describe("other tools' files that look like manifests", () => {
  beforeWithPrograms(locateRenderers);
  const krew =
    'apiVersion: krew.googlecontainertools.github.com/v1alpha2\nkind: Plugin\nmetadata: {name: shop}\nspec:\n';

  for (const [what, text] of Object.entries({
    'a Krew plugin': `${krew}  version: v1.0.0`,
    'the template of a Krew plugin': `${krew}  {{addURIAndSha "https://example.com/{{ .TagName }}" .TagName }}\n  bin: shop`,
    'an entity of Backstage':
      'apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: "${{ values.name }}"}',
    'a resource of Omni': 'metadata: {type: MachineClasses.omni.sidero.dev, id: worker}\nspec: {matchlabels: []}',
  }))
    it(`skips ${what}`, async () => {
      const result = await read({ 'pod.yaml': podText('web'), 'other.yaml': text });
      expect([result.snapshot.entries.length, messages(result), projects(result)]).to.eql([1, [], []]);
    });

  it('reports a broken manifest beside a Krew plugin', async () =>
    expect(projects(await read({ 'all.yaml': `${krew}---\napiVersion: v1\nkind: Pod\nmetadata: [` }))).to.eql([
      'File all.yaml',
    ]));

  it('takes a kustomization that needs a plugin for unseen, and not for wrong', async () => {
    const files = {
      'pod.yaml': podText('web'),
      'app/kustomization.yaml': 'generators: [secrets.yaml]',
      'app/secrets.yaml': 'apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: secrets}',
    };
    const result = await read(files);
    expect([messages(result), projects(result)]).to.eql([[], ['KustomizePlugin app']]);
    const acceptUnseen = [{ kind: 'KustomizePlugin', name: 'app', reason: 'It holds only Secrets.' }];
    const { report } = await read(files, { config: { acceptUnseen } });
    expect(report.coverage.unseen.map(({ blocking }) => blocking)).to.eql([false]);
  });
});

describe('one object in two versions', () => {
  beforeWithPrograms(locateRenderers);

  async function repeatedIn(folder, resources = '[v1.yaml, v2.yaml]') {
    const sample = (version) => object(`example.com/${version}`, 'Shop', 'sample');
    const { report } = await read({
      [`${folder}/kustomization.yaml`]: `resources: ${resources}`,
      [`${folder}/v1.yaml`]: sample('v1'),
      [`${folder}/v2.yaml`]: sample('v2'),
      [`${folder}/pod.yaml`]: podText('web'),
    });
    const { objects } = report.checks.find(({ id }) => id === 'references-unique');
    return objects
      .filter(({ status }) => status === 'non-compliant')
      .map(({ location, reason }) => [location.file, reason]);
  }

  it('is a finding that names both files', async () =>
    expect(await repeatedIn('app')).to.eql([
      [
        'app/v2.yaml',
        'Shop shop/sample is also declared in app/v1.yaml, line 1, with other content. Only one can be applied.',
      ],
    ]));

  it("is none among an operator's samples, or among unused files", async () =>
    expect([await repeatedIn('config/samples'), await repeatedIn('app', '[pod.yaml]')]).to.eql([[], []]));
});
