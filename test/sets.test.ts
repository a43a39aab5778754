import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { object } from './support/objects.ts';
import { chart, configMap, helmRelease, locateRenderers, podText, read, whereIs } from './support/repository.ts';

const URL = 'https://git.test/shop.git';
const GO = { goTemplate: true };
const STRICT = { ...GO, goTemplateOptions: ['missingkey=error'] };

/** Its Applications deploy a folder without manifests, so that only the set is rendered. */
const set = (name, generators, metadata, spec = {}) =>
  object('argoproj.io/v1alpha1', 'ApplicationSet', name, {
    spec: { generators, template: { metadata, spec: { source: { repoURL: URL, path: 'empty' } } }, ...spec },
  });
const list = (...elements) => ({ list: { elements } });
const git = (generator) => ({ git: { repoURL: URL, revision: 'HEAD', ...generator } });
const paths = (...all) => all.map((path) => ({ path: path.replace('!', ''), exclude: path.startsWith('!') }));

const readSets = (sets, files = {}, options = {}) => read({ 'sets.yaml': sets, 'empty/.keep': '', ...files }, options);
const metadataOf = ({ entries }, kind = 'Application') => entries(kind).map(({ object }) => object.metadata);
const namesOf = (result, kind) => metadataOf(result, kind).map(({ name }) => name);

describe('an ApplicationSet', () => {
  beforeWithPrograms(locateRenderers);

  it('becomes its Applications, each a unit, whose fields lead to its template', async () => {
    const source = { repoURL: URL, path: 'web', helm: { parameters: [{ name: 'a', value: '{{ tag }}' }] } };
    const template = { metadata: { name: '{{app}}' }, spec: { destination: { namespace: 'shop' }, source } };
    const generators = [list({ app: 'till', tag: 'x' }, { app: 'stock', tag: 'y' })];
    const result = await readSets(set('shops', generators, {}, { template }), chart('web'));
    expect(result.pods).to.eql(['stock: shop/stock web:y-b0-c0', 'till: shop/till web:x-b0-c0']);
    expect(whereIs(result.entries('Application')[0], 'spec.source.path')).to.match(/^sets.yaml:\d+ template$/);
    expect(result.unseen).to.eql({});
  });

  const parameters = { name: 'Night_Till', big: 1000000, map: { a: { b: 'c' } }, metadata: { labels: {} } };
  const lenient = {
    '{{ .gone }}|{{ .gone.deeper }}': '<no value>|<no value>',
    '{{ .gone | default "d" }}': 'd',
    '[{{ index .metadata.labels "env" }}]': '[]',
  };
  const either = {
    '{ {{- .map.a.b -}} }': '{c}',
    '{{ "}} .x" }}{{/* .y }} */}}{{ `.z` }}': '}} .x.z',
    '{{ .big }} {{ add 1 .big }} {{ 1.5 }}': '1e+06 1000001 1.5',
    '{{ range $key, $value := .map }}{{ $key }}={{ $value.b }}{{ $.name }}{{ end }}': 'a=cNight_Till',
    '{{ with .map }}{{ (.a).b }}{{ else }}no{{ end }}': 'c',
    '{{ (split "_" .name)._1 }}': 'Till',
    '{{ normalize .name | upper }}': 'NIGHT-TILL',
    '{{ slugify "One.Two" }} {{ "one-two-three" | slugify 7 }} {{ slugify 5 false "one-two" }}':
      'one-two one-two one-t',
    '{{ slugify 6 "one-two" }} {{ slugify 2 "one-two" }}': 'one on',
    '{{ (fromYaml "a: [1]").a | toJson }} {{ "[x]" | fromYamlArray | first }}': '[1] x',
    '{{ toYaml .map }}': 'a:\n  b: c',
    '{{ keys .map | sortAlpha | join "," }}': 'a',
  };
  for (const [mode, spec, expected] of [
    ['by default', GO, { ...lenient, ...either }],
    ['with missingkey=error', STRICT, { ...either, '{{ if false }}{{ .gone }}{{ end }}{{ dig "x" "d" . }}': 'd' }],
  ])
    it(`evaluates Go templates as Argo CD does ${mode}`, async () => {
      const annotations = Object.fromEntries(Object.keys(expected).map((text, index) => [`n${index}`, text]));
      const result = await readSets(set('shops', [list(parameters)], { name: 'app', annotations }, spec));
      expect(result.notices).to.eql([]);
      expect(Object.values(metadataOf(result)[0].annotations)).to.eql(Object.values(expected));
    });

  it('is unseen where it cannot be evaluated exactly', async () => {
    const templates = {
      clock: '{{ now }}',
      random: '{{ randAlpha 3 }}',
      order: '{{ keys . }}',
      helm: '{{ include "x" . }}',
      define: '{{ define "normalize" }}x{{ end }}',
      unclosed: '{{ .a',
      missing: '{{ if .gone }}{{ end }}',
      yaml: '{{ fromYaml "[" }}',
    };
    const one = list({ a: 'b' });
    const sets = [
      ...Object.entries(templates).map(([name, a]) => set(name, [one], { name, annotations: { a } }, STRICT)),
      set('field', [one], { name: 'field' }, { futureField: true }),
      set('option', [{ list: { elements: [{}], shuffle: true } }], { name: 'option' }),
      set('flat', [list({ a: 1 })], { name: 'flat' }),
      set('name', [one], { name: '{{ gone }}' }),
      set('clash', [{ matrix: { generators: [one, list({ a: 'c' })] } }], { name: 'clash' }),
      set('three', [{ matrix: { generators: [one, one, one] } }], { name: 'three' }),
      set('repeat', [{ merge: { mergeKeys: ['a'], generators: [one, list({ a: 'b' }, { a: 'b' })] } }], { name: 'r' }),
      set('directive', [one], { name: 'directive' }, { templatePatch: 'spec: {$patch: replace}' }),
      set('outside', [git({ files: paths('../*.yaml') })], { name: 'outside' }),
      set('address', [one], {}, { template: { metadata: { name: 'a' }, spec: { source: { repoURL: '{{url}}' } } } }),
      set('clusters', [{ clusters: {} }], { name: 'clusters' }),
    ];
    const result = await readSets(sets);
    expect(result.unseen).to.have.keys(sets.map(({ metadata }) => metadata.name));
    expect(result.unseen.field).to.include('spec.futureField');
    expect(result.unseen.option).to.include('spec.generators[0].list.shuffle');
    expect(namesOf(result)).to.eql([]);
  });

  it('finds folders as path.Match does, and files as git ls-files does', async () => {
    const files = Object.fromEntries(
      ['a/one', 'a/one/deep', 'a/two', 'a/.hidden'].map((folder) => [`${folder}/c.json`, '{"n": [2000000, null]}']),
    );
    const result = await readSets(
      [
        set('folders', [git({ directories: paths('!a/t[w]?', 'a/**', './a/*/*') })], { name: 'd-{{path[1]}}' }),
        set('files', [git({ files: paths('./a/*/c.json', '!a/two') })], {
          name: 'f-{{path.basenameNormalized}}',
          annotations: { n: '{{n.0}} {{n.1}} {{n.2}}' },
        }),
      ],
      files,
    );
    expect(namesOf(result)).to.eql(['d-one', 'f-deep', 'f-hidden', 'f-one']);
    expect(metadataOf(result)[1].annotations).to.eql({ n: '2e+06 <nil> {{n.2}}' });
  });

  it("gives a matrix's second generator the first one's parameters, and then its own", async () => {
    const values = { first: '{{ .env }}', own: '{{ .name }}', hidden: '{{ upper .name }}' };
    const clusters = { clusters: { selector: { matchLabels: { env: '{{ .env }}' } }, values } };
    const metadata = { name: '{{ .values.first }}-{{ .values.own }}-{{ lower .values.hidden }}' };
    const known = ['eu', 'us'].map((name) => ({ name, server: `https://${name}.test`, labels: { env: `${name}-x` } }));
    const generators = [{ matrix: { generators: [list({ env: 'eu-x' }, { env: 'none' }), clusters] } }];
    const result = await readSets(set('shops', generators, metadata, GO), {}, { config: { clusters: known } });
    expect(namesOf(result)).to.eql(['eu-x-eu-eu']);
  });

  it('is judged once, as the application above it deploys it', async () => {
    const deploying = (name, path) =>
      set(name, [list({})], {}, { template: { metadata: { name }, spec: { source: { repoURL: URL, path } } } });
    const { pods } = await readSets(deploying('top', 'middle'), {
      'middle/set.yaml': deploying('middle', 'team'),
      'team/kustomization.yaml': 'resources: [set.yaml]',
      'team/set.yaml': deploying('team', 'web'),
      'web/pod.yaml': podText('web'),
    });
    expect(pods).to.eql(['top/middle/team: default/web web:1']);
  });

  it('keeps what its other generators make', async () => {
    const generators = [{ pullRequest: {} }, list({ gone: 'x' }), list({ app: 'till' })];
    const result = await readSets(set('shops', generators, { name: '{{ .app }}' }, STRICT));
    expect(namesOf(result)).to.eql(['till']);
    expect(result.unseen.shops).to.include('pullRequest asks a server').and.include('its template fails');
  });
});

describe('a ResourceSet', () => {
  beforeWithPrograms(locateRenderers);
  const resourceSet = (name, spec) => object('fluxcd.controlplane.io/v1', 'ResourceSet', name, { spec });
  const provider = (name, defaultValues, type = 'Static') =>
    object('fluxcd.controlplane.io/v1', 'ResourceSetInputProvider', name, {
      metadata: { labels: { type } },
      spec: { type, defaultValues },
    });
  const annotated = (name, annotations) => object('v1', 'ConfigMap', name, { metadata: { annotations } });

  it('has its installers followed, and its pods judged once', async () => {
    const pod = object('v1', 'Pod', 'shared', { spec: { containers: [{ name: 'main', image: '<< inputs.tag >>' }] } });
    const result = await readSets(
      resourceSet('shops', {
        inputs: [
          { app: 'till', tag: 'x' },
          { app: 'stock', tag: 'z' },
        ],
        steps: [
          { name: 'all', resources: [pod, helmRelease('<< inputs.app >>', { values: { a: '<< inputs.tag >>' } })] },
        ],
      }),
      chart('web'),
    );
    expect(result.pods.map((text) => text.split('/').at(-1))).to.eql([
      'shared x',
      'stock web:z-b0-c0',
      'till web:x-b0-c0',
    ]);
    expect(result.report.coverage.workloads).to.equal(3);
    expect(result.unseen).to.eql({});
  });

  it('permutes its providers, drops what is disabled, and adds its common metadata', async () => {
    const result = await readSets([
      provider('my-zone', { zone: 'North & South' }),
      resourceSet('maps', {
        inputs: [{ on: 'enabled' }, { on: 'disabled' }],
        inputsFrom: [{ selector: { matchLabels: { type: 'Static' } } }],
        inputStrategy: { name: 'Permute' },
        commonMetadata: { labels: { team: 'shop' } },
        resources: [
          annotated('<< slugify inputs.my_zone.zone >>-<< inputs.id >>', {
            'fluxcd.controlplane.io/reconcile': '<< inputs.maps.on >>',
          }),
        ],
      }),
    ]);
    // The Adler-32 of "maps=0/my_zone=0".
    expect(namesOf(result, 'ConfigMap')).to.eql(['north-and-south-840304060']);
    expect(metadataOf(result, 'ConfigMap')[0].labels).to.eql({ team: 'shop' });
  });

  it('copies a ConfigMap for the release that reads it', async () => {
    const copy = annotated('copy', { 'fluxcd.controlplane.io/copyFrom': 'shop/original' });
    const release = helmRelease('till', { valuesFrom: [{ kind: 'ConfigMap', name: 'copy' }] });
    const { pods } = await readSets(
      [configMap('original', { 'values.yaml': 'a: copied' }), resourceSet('shops', { resources: [copy, release] })],
      chart('web'),
    );
    expect(pods.join()).to.include('web:copied-b0-c0');
  });

  it('is unseen where its inputs or its result cannot be known', async () => {
    const resourcesTemplate = podText('web-<< inputs.id >>');
    const sets = [
      resourceSet('id', { inputsFrom: [{ name: 'fixed' }], resourcesTemplate }),
      resourceSet('server', { inputsFrom: [{ name: 'pulls' }], resourcesTemplate }),
      resourceSet('absent', { inputsFrom: [{ selector: { matchLabels: { type: 'Other' } } }], resourcesTemplate }),
      resourceSet('key', { inputs: [{ app: 'till' }], resourcesTemplate }),
      resourceSet('field', { futureField: true }),
      resourceSet('copy', { resources: [annotated('copy', { 'fluxcd.controlplane.io/copyFrom': 'shop/gone' })] }),
    ];
    const result = await readSets([provider('fixed', {}), provider('pulls', {}, 'GitHubPullRequest'), ...sets]);
    expect(result.unseen).to.have.keys(sets.map(({ metadata }) => metadata.name));
    expect([...result.pods, ...namesOf(result, 'ConfigMap')]).to.eql([]);
  });
});
