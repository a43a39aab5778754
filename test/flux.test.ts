import { expect } from 'chai';
import { beforeWithPrograms } from './support/cluster.ts';
import { object } from './support/objects.ts';
import {
  application,
  chart,
  configMap,
  fluxKustomization,
  helmRelease,
  hookedChart,
  locateRenderers,
  podText,
  read,
  whereIs,
} from './support/repository.ts';

const IMAGE = 'spec.containers[0].image';
const ENCRYPTED = 'ENC[AES256_GCM,data:AAAA,type:str]';

const chartOf = (image) => ({ ...chart('web'), 'web/templates/pod.yaml': podText('web', image) });

describe('a Flux Kustomization', () => {
  beforeWithPrograms(locateRenderers);

  it('edits the kustomization itself, and takes its place', async () => {
    const { pods, entries, units } = await read({
      'base/pod.yaml': podText('web'),
      'base/kustomization.yaml': 'resources: [pod.yaml]',
      'prod/kustomization.yaml':
        'resources: [../base]\nnamespace: old\nnamePrefix: a-\nimages:\n- {name: web, newName: shop/web, newTag: "2"}',
      'flux.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./prod
  targetNamespace: new
  namePrefix: b-
  commonMetadata: {labels: {team: till}}
  images:
  - {name: web, newTag: "3"}
  patches:
  - target: {kind: Pod}
    patch: |
      - op: add
        path: /spec/hostPID
        value: true
`,
    });
    expect(pods).to.eql(['app: new/b-web shop/web:3']);
    const [pod] = entries('Pod');
    expect(pod.object.metadata.labels).to.eql({ team: 'till' });
    expect([IMAGE, 'spec.hostPID', 'spec.containers[0].name'].map((path) => whereIs(pod, path))).to.eql([
      'flux.yaml:11 images',
      'flux.yaml:17 patch',
      'base/pod.yaml:7 resource',
    ]);
    expect(units.app.note).to.equal('Rendered from prod.');
  });

  it('follows a bootstrapped cluster, which deploys itself, once', async () => {
    const { pods, units, unseen } = await read({
      'clusters/prod/flux-system/kustomization.yaml': 'resources: [sync.yaml]',
      'clusters/prod/flux-system/sync.yaml': fluxKustomization('flux-system', { path: './clusters/prod' }),
      'clusters/prod/apps.yaml': [
        fluxKustomization('apps', {
          path: './apps',
          postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'settings' }] },
        }),
        fluxKustomization('settings', { path: './settings/prod' }),
      ],
      'settings/prod/map.yaml': configMap('settings', { TAG: 'prod' }),
      'settings/staging/map.yaml': configMap('settings', { TAG: 'staging' }),
      'apps/deep/release.yaml': helmRelease('till', { values: { a: '${TAG}' } }),
      'apps/README.md': 'about: nothing',
      ...chart('web'),
    });
    expect(pods).to.eql(['clusters/prod/flux-system/apps/till: shop/till web:prod-b0-c0']);
    expect([Object.keys(units).length, unseen]).to.eql([4, {}]);
  });

  it('that deploys itself keeps what it could not see', async () => {
    const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'vars' }] };
    const { unseen } = await read({
      'cluster/sync.yaml': fluxKustomization('root', { path: 'cluster', postBuild }),
      'cluster/pod.yaml': `${podText('web')}  hostname: \${HOST:=web}`,
    });
    expect(unseen.root).to.include('without knowing HOST');
  });

  it('stops where two deploy each other', async () => {
    const { pods } = await read({
      'a/all.yaml': fluxKustomization('to-b', { path: 'b' }),
      'b/all.yaml': fluxKustomization('to-a', { path: 'a' }),
      'b/pod.yaml': podText('web'),
    });
    expect(pods).to.eql(['a/to-b: default/web web:1']);
  });

  it("takes no other environment's ConfigMap, and no Secret", async () => {
    const from = (kind) =>
      fluxKustomization(kind.toLowerCase(), { path: 'app', postBuild: { substituteFrom: [{ kind, name: 'vars' }] } });
    const { pods, report, snapshot } = await read({
      'app/pod.yaml': podText('web', 'web:${TAG}'),
      'staging/all.yaml': [from('ConfigMap'), configMap('vars', { TAG: '7' })],
      'prod/all.yaml': [
        from('ConfigMap'),
        from('Secret'),
        object('v1', 'Secret', 'vars', { stringData: { TAG: 'hunter2' } }),
      ],
    });
    expect(pods).to.have.members([
      'staging/configmap: default/web web:7',
      'prod/configmap: default/web web:${TAG}',
      'prod/secret: default/web web:${TAG}',
    ]);
    const unseen = report.coverage.unseen.filter(({ kind }) => kind === 'Kustomization');
    expect(unseen.map(({ location }) => location.file)).to.eql(['prod/all.yaml', 'prod/all.yaml']);
    expect(JSON.stringify(snapshot)).not.to.include('hunter2');
  });

  it("takes stand-ins in a Secret's place, and names them", async () => {
    const substituteFrom = [
      { kind: 'ConfigMap', name: 'early' },
      { kind: 'Secret', name: 'vars' },
      { kind: 'ConfigMap', name: 'late' },
    ];
    const { pods, units, unseen } = await read(
      {
        'app/pod.yaml': podText('web', 'web:${A}-${B}-${C}'),
        'flux.yaml': [
          configMap('early', { A: 'early' }),
          configMap('late', { B: 'late' }),
          fluxKustomization('app', { path: 'app', postBuild: { substituteFrom, substitute: { C: 'inline' } } }),
        ],
      },
      { config: { variables: { A: 'given', B: 'given', C: 'given', D: 'given' } } },
    );
    expect([pods, unseen, units.app.rendering.variables]).to.eql([
      ['app: default/web web:given-late-inline'],
      {},
      ['A'],
    ]);
  });

  it('substitutes nothing in an object that opts out', async () => {
    const { pods } = await read({
      'app/in.yaml': podText('in', 'web:${A}'),
      'app/out.yaml': podText('out\n  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}', 'web:${A}'),
      'flux.yaml': fluxKustomization('app', { path: 'app', postBuild: { substitute: { A: 'a' } } }),
    });
    expect(pods).to.have.members(['app: default/in web:a', 'app: default/out web:${A}']);
  });

  it('is unseen where Flux stops, or where a pod is encrypted', async () => {
    const postBuild = { substitute: { A: 'a' } };
    const { unseen } = await read({
      'unset/map.yaml': configMap('script', { run: 'echo ${HOME}' }),
      'notes/notes.yaml': 'owner: retail',
      'sops/pod.yaml': podText('web', `"${ENCRYPTED}"`),
      ...chart('helm/charts/web'),
      'helm/kustomization.yaml': 'helmCharts: [{name: web}]',
      'flux.yaml': ['unset', 'notes', 'sops', 'helm'].map((path) => fluxKustomization(path, { path, postBuild })),
    });
    for (const [name, word] of Object.entries({
      unset: 'HOME',
      notes: 'no manifest',
      sops: 'Encrypted',
      helm: 'helmCharts',
    }))
      expect(unseen[name], name).to.include(word);
  });

  it('with a kubeConfig keeps its ConfigMaps from this cluster', async () => {
    const { unseen } = await read({
      ...chart('web'),
      'edge/map.yaml': configMap('values', { 'values.yaml': 'a: edge' }),
      'prod/all.yaml': [
        fluxKustomization('edge', { path: 'edge', kubeConfig: { secretRef: { name: 'edge' } } }),
        helmRelease('till', { valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] }),
      ],
    });
    expect(unseen).to.have.keys('till');
  });

  it("that fails is unseen, and kustomize's message stays out of the report", async () => {
    const patches = [{ target: { kind: 'Pod' }, patch: '- {op: remove, path: /spec/hunter}' }];
    const { unseen, notices, pods } = await read({
      'app/pod.yaml': podText('web'),
      'flux.yaml': [
        fluxKustomization('app', { path: 'app', patches }),
        fluxKustomization('odd', { path: 'app', images: 'web' }),
      ],
    });
    expect(unseen.app).to.include('kustomize failed').and.not.include('hunter');
    expect(unseen.odd).to.include('spec.images is missing or has the wrong type');
    expect(notices.join()).to.include('hunter');
    expect(pods).to.eql(['undefined: default/web web:1']);
  });
});

describe('a HelmRelease', () => {
  beforeWithPrograms(locateRenderers);

  it('gets its name, its namespace and its values as Flux gives them', async () => {
    const valuesFrom = [
      { kind: 'ConfigMap', name: 'all' },
      { kind: 'ConfigMap', name: 'all', valuesKey: 'one', targetPath: 'c' },
      { kind: 'Secret', name: 'more', optional: true },
    ];
    const { pods, units, unseen } = await read({
      ...chart('web'),
      'own.yaml': 'a: own\nb: own',
      'apps.yaml': [
        configMap('all', { 'values.yaml': 'a: map\nb: map', one: 'path' }),
        helmRelease('merged', { targetNamespace: 'till', valuesFrom, values: { b: 'inline' } }),
        helmRelease('files', { releaseName: 'named' }, { valuesFiles: ['own.yaml'] }),
        helmRelease('secret', { valuesFrom: [{ kind: 'Secret', name: 'more' }] }),
      ],
    });
    expect(pods).to.have.members([
      'merged: till/till-merged web:map-inline-path',
      'files: shop/named web:own-own-',
      'secret: shop/secret web:a0-b0-c0',
    ]);
    expect(units.merged.rendering).to.include({ release: 'till-merged', namespace: 'till' });
    expect(unseen.secret).to.include('without the values in the Secret more');
  });

  it('that makes up new releases without end stops at the limit', async () => {
    const { unseen } = await read({
      ...chart('web'),
      'web/templates/pod.yaml': JSON.stringify(helmRelease('{{ .Release.Name }}x')),
      'apps.yaml': helmRelease('x'),
    });
    expect(unseen['x'.repeat(11)]).to.include('10 levels of applications');
  });

  it('is refused past the limit of applications', async () => {
    const apps = Array.from({ length: 5001 }, (_, index) => fluxKustomization(`app-${index}`, { path: 'app' }));
    const error = await read({ 'apps.yaml': apps }).catch((thrown) => thrown);
    expect(error.message).to.include('the limit of 5,000 applications');
  });

  it('goes through its post-renderers', async () => {
    const patch = 'apiVersion: v1\nkind: Pod\nmetadata: {name: till}\nspec: {hostPID: true}';
    const postRenderers = [{ kustomize: { patches: [{ patch }], images: [{ name: 'web', newTag: '9' }] } }];
    const { pods, entries } = await read({ ...chart('web'), 'apps.yaml': helmRelease('till', { postRenderers }) });
    expect(pods).to.eql(['till: shop/till web:9']);
    expect([IMAGE, 'spec.hostPID', 'spec.containers[0].name'].map((path) => whereIs(entries('Pod')[0], path))).to.eql([
      'apps.yaml:1 images',
      'apps.yaml:1 unknown',
      'web/templates/pod.yaml:7 template',
    ]);
  });

  it('is deployed together with the overlay that declares it, with that overlay’s values', async () => {
    const overlay = (tag) =>
      `resources: [../base]\nconfigMapGenerator:\n- {name: tag, namespace: shop, literals: [tag=${tag}], options: {disableNameSuffixHash: true}}`;
    const { pods, units } = await read({
      ...chart('web'),
      'base/kustomization.yaml': 'resources: [release.yaml]',
      'base/release.yaml': helmRelease('till', {
        valuesFrom: [{ kind: 'ConfigMap', name: 'tag', valuesKey: 'tag', targetPath: 'a' }],
      }),
      'dev/kustomization.yaml': overlay('d'),
      'prod/kustomization.yaml': overlay('p'),
    });
    expect(pods).to.eql(['dev/till: shop/till web:d-b0-c0', 'prod/till: shop/till web:p-b0-c0']);
    expect(Object.values(units).map(({ deployment }) => deployment)).to.eql(['dev', 'dev', 'prod', 'prod']);
  });

  it('with a kubeConfig goes to another cluster, which lacks the CRDs and objects of this one', async () => {
    const spec = { group: 'a.test', names: { kind: 'A' }, versions: [{ name: 'v1', served: true }] };
    const { pods, units } = await read({
      ...chartOf('web:{{ .Capabilities.APIVersions.Has "a.test/v1" }}'),
      'prod/kustomization.yaml': 'resources: [all.yaml]',
      'prod/all.yaml': [
        object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'as.a.test', { spec }),
        helmRelease('here'),
        helmRelease('there', { kubeConfig: { secretRef: { name: 'edge' } } }),
      ],
    });
    expect(pods).to.have.members(['prod/here: shop/web web:true', 'prod/there: shop/web web:false']);
    expect([units['prod/here'].deployment, units['prod/there'].deployment]).to.eql(['prod', undefined]);
  });

  it('offers no API that was removed, also to a subchart', async () => {
    const has = (api) => `{{ .Capabilities.APIVersions.Has "${api}" }}`;
    const { pods } = await read({
      ...chart('web'),
      ...chart('web/charts/db', 'db'),
      'web/charts/db/templates/pod.yaml': podText(
        'db',
        `db:${has('policy/v1beta1')}-${has('v1')}-{{ .Capabilities.KubeVersion.Major }}`,
      ),
      'apps.yaml': [helmRelease('flux'), application('argo', { path: 'web' })],
    });
    expect(pods).to.include.members(['flux: shop/db db:false-true-1', 'argo: argo/db db:true-true-1']);
  });

  it('takes its values in order, and a targetPath beats only what is nested in the inline ones', async () => {
    const path = (targetPath) => ({ kind: 'ConfigMap', name: 'all', valuesKey: 'one', targetPath });
    const { pods, unseen } = await read({
      ...chartOf('web:{{ .Values.a }}-{{ .Values.b }}-{{ .Values.m.c }}-{{ index .Values.l 1 }}'),
      'apps.yaml': [
        configMap('all', { 'values.yaml': 'a: map', one: 'path' }),
        helmRelease('till', {
          valuesFrom: [...['m.c', 'a', 'b', 'l[1]'].map(path), { kind: 'ConfigMap', name: 'all' }],
          values: { b: 'inline', m: { c: 'inline' } },
        }),
        helmRelease('keyless', { valuesFrom: [{ kind: 'ConfigMap', name: 'all', valuesKey: 'two' }] }),
      ],
    });
    expect([pods, Object.keys(unseen)]).to.eql([['till: shop/web web:map-inline-path-path'], ['keyless']]);
  });

  it("with valuesFiles brings back a subchart's own defaults", async () => {
    const { pods } = await read({
      ...chart('web'),
      ...chart('web/charts/db', 'db'),
      'web/templates/pod.yaml': '',
      'web/values.yaml': 'db: {a: parent}',
      'prod.yaml': 'db: {b: prod}',
      'apps.yaml': helmRelease('till', {}, { valuesFiles: ['prod.yaml'] }),
    });
    expect(pods).to.eql(['till: shop/till db:a0-prod-c0']);
  });

  it('is unseen if the input declares an optional Secret, in whichever way', async () => {
    const names = ['plain', 'external', 'sealed', 'absent', 'elsewhere'];
    const { causes } = await read({
      ...chart('web'),
      'secrets.yaml': [
        object('v1', 'Secret', 'plain'),
        object('external-secrets.io/v1', 'ExternalSecret', 'absent', { spec: { target: { name: 'external' } } }),
        object('bitnami.com/v1alpha1', 'SealedSecret', 'sealed'),
        object('v1', 'Secret', 'elsewhere', { metadata: { name: 'elsewhere', namespace: 'mail' } }),
      ],
      'apps.yaml': names.map((name) => helmRelease(name, { valuesFrom: [{ kind: 'Secret', name, optional: true }] })),
    });
    expect(causes).to.eql({ plain: 'in-secret', external: 'in-secret', sealed: 'in-secret' });
  });

  it('takes only a ConfigMap that its cluster gets, and none whose variables are unknown', async () => {
    const names = ['beside', 'deployed', 'archived', 'lab', 'open'];
    const values = (name, value = name) => configMap(name, { 'values.yaml': `a: ${value}` });
    const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'vars' }] };
    const { pods, causes } = await read({
      ...chart('web'),
      'apps/all.yaml': names.map((name) => helmRelease(name, { valuesFrom: [{ kind: 'ConfigMap', name }] })),
      'clusters/prod/all.yaml': [
        fluxKustomization('apps', { path: 'apps' }),
        fluxKustomization('config', { path: 'config', postBuild }),
        values('beside'),
      ],
      'clusters/lab/all.yaml': fluxKustomization('lab', { path: 'lab' }),
      'config/all.yaml': [values('deployed'), values('open', '${A:=default}')],
      'lab/all.yaml': values('lab'),
      'archive/all.yaml': values('archived'),
    });
    expect(pods.map((pod) => /web:(\w+)/.exec(pod)[1])).to.have.members(['beside', 'deployed', 'a0', 'a0', 'default']);
    expect(causes).to.eql({ archived: 'no-source', lab: 'no-source', open: 'in-secret' });
  });

  it('is unseen if another release turns out to bring its optional values', async () => {
    const valuesFrom = (name) => [{ kind: 'ConfigMap', name, optional: true }];
    const { unseen } = await read({
      ...chart('web'),
      'web/templates/map.yaml': configMap('{{ .Release.Name }}', { 'values.yaml': 'a: late' }),
      'apps.yaml': [
        helmRelease('giver', { valuesFrom: valuesFrom('none') }),
        helmRelease('taker', { valuesFrom: valuesFrom('giver') }),
      ],
    });
    expect(unseen).to.have.keys('taker');
  });

  it('runs a hook if any of its events does', async () => {
    const hooks = {
      install: 'pre-install',
      both: 'pre-install, pre-upgrade',
      test: 'test',
      mixed: 'post-install,test',
    };
    const { entries } = await read({
      ...hookedChart(Object.entries(hooks).map(([name, events]) => [name, { 'helm.sh/hook': events }])),
      'apps.yaml': [
        helmRelease('plain'),
        helmRelease('quiet', { install: { disableHooks: true } }),
        helmRelease('tested', {
          install: { disableHooks: true },
          upgrade: { disableHooks: true },
          test: { enable: true },
        }),
      ],
    });
    expect(entries('Pod').map(({ unit, object }) => `${unit} ${object.metadata.name}`)).to.have.members([
      ...['plain install', 'plain both', 'plain mixed'],
      ...['quiet both', 'tested test', 'tested mixed'],
    ]);
  });

  it('gives its post-renderers the items of a List, and the hooks unless it says not to', async () => {
    const postRenderers = [{ kustomize: { images: [{ name: 'web', newTag: '9' }] } }];
    const listed = object('v1', 'Pod', 'listed', { spec: { containers: [{ name: 'main', image: 'web:1' }] } });
    const { pods } = await read({
      ...hookedChart([['hook', { 'helm.sh/hook': 'pre-install' }]]),
      'web/templates/list.yaml': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [listed] }, null, 1),
      'apps.yaml': [
        helmRelease('all', { postRenderers }),
        helmRelease('some', { postRenderers, postRenderStrategy: 'nohooks' }),
      ],
    });
    expect(pods).to.have.members([
      ...['all: shop/hook web:9', 'all: shop/listed web:9'],
      ...['some: shop/hook web:1', 'some: shop/listed web:9'],
    ]);
  });

  it('is unseen where an upgrade or lookup may change a pod, and judges what an upgrade adds', async () => {
    const lookup = '{{ define "found" }}{{ len (lookup "v1" "Secret" "a" "b") }}{{ end }}';
    const charts = {
      changed: { 'pod.yaml': podText('web', 'web:{{ .Release.IsUpgrade }}') },
      added: { 'job.yaml': `{{ if .Release.IsUpgrade }}\n${podText('migrate')}{{ end }}` },
      asks: { '_a.tpl': lookup, 'pod.yaml': podText('web', 'web:{{ include "found" . }}') },
      hashes: { '_a.tpl': lookup, 'pod.yaml': podText('web', 'web:{{ include "found" . | sha256sum }}') },
      secret: {
        '_a.tpl': lookup,
        'map.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: "a{{ include "found" . }}"}',
      },
    };
    const files = Object.entries(charts).flatMap(([name, templates]) => [
      ...Object.entries(chart(name)),
      ...Object.entries(templates).map(([file, text]) => [`${name}/templates/${file}`, text]),
    ]);
    const { pods, unseen } = await read({
      ...Object.fromEntries(files),
      'apps.yaml': Object.keys(charts).map((name) => helmRelease(name, {}, { chart: name })),
    });
    expect(unseen).to.have.keys('changed', 'asks');
    expect(pods).to.include('added: shop/migrate web:1');
  });

  it('is unseen with a field that no table has, with kept values, and with encrypted ones', async () => {
    const postRenderers = [{ kustomize: { patchesStrategicMerge: [] } }];
    const { unseen, causes } = await read({
      ...chart('web'),
      'apps.yaml': [
        helmRelease('unknown', { postRenderers }),
        { ...helmRelease('beta', { postRenderers }), apiVersion: 'helm.toolkit.fluxcd.io/v2beta1' },
        helmRelease('kept', { upgrade: { preserveValues: true } }),
        helmRelease('encrypted', { values: { a: ENCRYPTED } }),
      ],
    });
    expect(causes).to.eql({ unknown: 'not-understood', kept: 'not-understood', encrypted: 'in-secret' });
    expect(unseen.unknown).to.include('spec.postRenderers[0].kustomize.patchesStrategicMerge');
  });
});
