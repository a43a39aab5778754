import { createHash } from 'node:crypto';
import { expect } from 'chai';
import { bundleFiles, snapshotOfFiles, textOf } from '../../test/support/bundles.ts';
import { certifyFrozen, outcomeOf } from '../../test/support/checks.ts';
import { DIGEST } from '../../test/support/objects.ts';
import { namespace } from '../access-control/index.ts';
import { indirectPinned } from '../images/index.ts';
import { olmSkipRange } from '../operator/index.ts';
import * as suite from './index.ts';

const judge = (check, edit, config = {}) =>
  outcomeOf(certifyFrozen([check], snapshotOfFiles(bundleFiles(edit), config.targets?.namespaces), config).checks[0]);

const manifest = (apiVersion, kind, rest = {}) => ({ apiVersion, kind, metadata: { name: 'widget' }, ...rest });
const withFile =
  (name, content) =>
  ({ files }) =>
    (files[name] = content);
const withSpec =
  (fields) =>
  ({ spec }) =>
    Object.assign(spec, fields);
const annotated =
  (annotations) =>
  ({ csv }) =>
    Object.assign(csv.metadata.annotations, annotations);
const dependingOn = (...dependencies) => withFile('metadata/dependencies.yaml', { dependencies });
const hook = (fields) => ({
  type: 'ValidatingAdmissionWebhook',
  generateName: 'v.example.com',
  deploymentName: 'widget',
  sideEffects: 'None',
  admissionReviewVersions: ['v1'],
  ...fields,
});
const conversion = (fields) => hook({ type: 'ConversionWebhook', conversionCRDs: ['widgets.example.com'], ...fields });
const hooked = (...webhookdefinitions) => withSpec({ webhookdefinitions });
const intercepting = (group, resource = 'pods') =>
  hooked(hook({ rules: [{ apiGroups: [group], apiVersions: ['v1'], operations: ['CREATE'], resources: [resource] }] }));
const exampleWith = (spec) =>
  annotated({ 'alm-examples': JSON.stringify([{ ...manifest('example.com/v1', 'Widget'), spec }]) });
const noise = (bytes) => createHash('shake256', { outputLength: bytes }).digest('base64');
const configMapWith = (text) => withFile('manifests/data.yaml', manifest('v1', 'ConfigMap', { data: { text } }));
const granting =
  (field, rule) =>
  ({ spec }) =>
    (spec.install.spec[field] = [{ serviceAccountName: 'widget', rules: [rule] }]);
const URL_RULE = { nonResourceURLs: ['/metrics'], verbs: ['get'] };
const GRANTS = 'spec.install.spec';
const HOOK = 'spec.webhookdefinitions';
const OWNED = 'spec.customresourcedefinitions.owned';
const ANNOTATION = (name) => `annotations["operators.operatorframework.io.bundle.${name}.v1"]`;
const OLD_BUDGET = withFile('manifests/budget.yaml', manifest('policy/v1beta1', 'PodDisruptionBudget'));
const STORE = { packageName: 'store', version: '>=1.0.0' };

// Each row: what the bundle is like, the edit, and a status or for each finding its path, or else its subject's name.
const CASES = {
  structure: [
    ['without its annotations', ({ files }) => delete files['metadata/annotations.yaml'], ['widget']],
    [
      'with an empty default channel',
      ({ annotations }) => (annotations['operators.operatorframework.io.bundle.channel.default.v1'] = ''),
      [ANNOTATION('channel.default')],
    ],
    [
      'with an annotation that YAML reads as a number',
      ({ annotations }) => (annotations['com.redhat.openshift.versions'] = 4.6),
      'passed',
    ],
    [
      'with two CSVs',
      ({ files, csv }) => (files['manifests/old.yaml'] = { ...csv, metadata: { name: 'widget.v2' } }),
      ['kind'],
    ],
    [
      'with the CSV second in its file',
      ({ files, csv }) => (files['manifests/csv.yaml'] = [manifest('v1', 'Service'), csv]),
      ['kind'],
    ],
    ['with a subfolder', withFile('manifests/more/s.yaml', manifest('v1', 'Service')), ['manifests/more']],
    ['with a hidden file', withFile('manifests/.gitkeep', ''), ['manifests/.gitkeep']],
    ['with a README among the manifests', withFile('manifests/README.md', '# Widget: a: b'), ['manifests/README.md']],
    [
      'with a Deployment in a file of any name',
      withFile('manifests/extra', manifest('apps/v1', 'Deployment')),
      ['kind'],
    ],
    ['with a manifest that does not parse', withFile('manifests/s.yaml', 'kind: [Service'), 'error'],
    ['with dependencies that do not parse', withFile('metadata/dependencies.yaml', 'dependencies: ['), 'error'],
    [
      'with dependencies that are no list',
      withFile('metadata/dependencies.yaml', 'dependencies: store'),
      ['dependencies'],
    ],
    [
      'with dependencies of each type',
      dependingOn(
        { type: 'olm.package', value: STORE },
        { type: 'olm.label', value: { label: 'a' } },
        { type: 'olm.constraint', value: { all: {} } },
      ),
      'passed',
    ],
    [
      'with incomplete dependencies',
      dependingOn(
        { type: 'olm.gvk', value: { kind: 'Store' } },
        { type: 'olm.package', value: { ...STORE, version: '^1' } },
        { type: 'olm.constraint' },
      ),
      ['dependencies[0]', 'dependencies[1]', 'dependencies[2]'],
    ],
    ['that is large but packs well', configMapWith('a'.repeat(2_000_000)), 'passed'],
    ['that is too large when packed', configMapWith(noise(800_000)), ['widget']],
  ],
  csv: [
    [
      'that asks for a URL in a namespace',
      granting('permissions', URL_RULE),
      [`${GRANTS}.permissions[0].rules[0].nonResourceURLs`],
    ],
    ['that asks for a URL in the cluster', granting('clusterPermissions', URL_RULE), 'passed'],
    [
      'with a rule without a group',
      granting('clusterPermissions', { resources: ['nodes'], verbs: ['get'] }),
      [`${GRANTS}.clusterPermissions[0].rules[0].apiGroups`],
    ],
    ['with a name of 64 characters', ({ csv }) => (csv.metadata.name = 'w'.repeat(64)), ['metadata.name']],
    ['with no deployment', ({ spec }) => (spec.install.spec.deployments = []), ['spec.install.spec.deployments']],
    [
      'with a deployment twice',
      ({ spec: { install } }) => install.spec.deployments.push(install.spec.deployments[0]),
      ['spec.install.spec.deployments[1].name'],
    ],
    ['with no strategy', ({ spec }) => delete spec.install.strategy, ['spec.install.strategy']],
    ['that supports no mode', withSpec({ installModes: [] }), ['spec.installModes']],
    ['with a lenient version', withSpec({ version: 'v1.02' }), 'passed'],
    ['with a number as its version', withSpec({ version: 1.5 }), ['spec.version']],
    ['with a release that its name lacks', withSpec({ release: '2' }), ['metadata.name']],
    [
      'with a release in its name',
      ({ csv }) => ([csv.spec.release, csv.metadata.name] = ['2', 'widget-v1.0.0-2']),
      'passed',
    ],
    ['with maintainers that are no list', withSpec({ maintainers: 'us' }), ['spec.maintainers']],
    ['with examples that are no JSON', annotated({ 'alm-examples': '[{]' }), ['metadata.annotations.alm-examples']],
    ['with one example and no list', annotated({ 'alm-examples': '{}' }), ['metadata.annotations.alm-examples']],
    ['with an example that has no kind', annotated({ 'alm-examples': '[{}]' }), ['metadata.annotations.alm-examples']],
    ['with olm.skiprange', annotated({ 'olm.skiprange': '<1.0.0' }), ['metadata.annotations["olm.skiprange"]']],
    [
      "with its deployment's ServiceAccount",
      withFile('manifests/sa.yaml', manifest('v1', 'ServiceAccount')),
      ['metadata.name'],
    ],
  ],
  crds: [
    ['that owns one of two versions', ({ crd }) => crd.spec.versions.push({ name: 'v2' }), 'passed'],
    [
      'with a stray group in an owned CRD',
      ({ spec }) => (spec.customresourcedefinitions.owned[0].group = 'x.io'),
      'passed',
    ],
    [
      'with a CRD of v1beta1',
      ({ crd }) =>
        Object.assign(crd, {
          apiVersion: 'apiextensions.k8s.io/v1beta1',
          spec: { ...crd.spec, versions: [], version: 'v1' },
        }),
      'passed',
    ],
    ['that owns another version', ({ crd }) => (crd.spec.versions[0].name = 'v2'), [`${OWNED}[0].version`]],
    [
      'with a CRD second in its file',
      ({ files, crd }) => (files['manifests/crd.yaml'] = [manifest('v1', 'Service'), crd]),
      [`${OWNED}[0].name`],
    ],
  ],
  webhooks: [
    ['without sideEffects', hooked(hook({ sideEffects: undefined })), [`${HOOK}[0].sideEffects`]],
    ['with a name of one word', hooked(hook({ generateName: 'widgets' })), [`${HOOK}[0].generateName`]],
    ['with a path that lacks its slash', hooked(hook({ webhookPath: 'validate' })), [`${HOOK}[0].webhookPath`]],
    ['whose webhooks are no list', withSpec({ webhookdefinitions: hook() }), 'error'],
    ['that intercepts pods', intercepting(''), 'passed'],
    ['that intercepts every group', intercepting('*'), [`${HOOK}[0].rules[0].apiGroups`]],
    ["that intercepts OLM's group", intercepting('operators.coreos.com'), [`${HOOK}[0].rules[0].apiGroups`]],
    ['that intercepts webhooks', intercepting('admissionregistration.k8s.io', '*'), [`${HOOK}[0].rules[0].resources`]],
    [
      'with one name for two types',
      hooked(hook(), hook({ type: 'MutatingAdmissionWebhook' })),
      [`${HOOK}[1].generateName`],
    ],
    [
      "that converts another's CRD",
      hooked(conversion({ conversionCRDs: ['a.x.io'] })),
      [`${HOOK}[0].conversionCRDs[0]`],
    ],
  ],
  olmV1: [
    ['with webhooks', hooked(hook(), conversion()), 'passed'],
    ['that depends on a package', dependingOn({ type: 'olm.package', value: STORE }), ['dependencies[0]']],
    [
      'that depends on a label, which OLM v1 ignores',
      dependingOn({ type: 'olm.label', value: { label: 'a' } }),
      'passed',
    ],
    [
      'with a constraint among its properties',
      withFile('metadata/properties.yaml', {
        properties: [{ type: 'olm.maxOpenShiftVersion', value: 4.2 }, { type: 'olm.constraint' }],
      }),
      ['properties[1]'],
    ],
    [
      'with a dependency in olm.properties',
      annotated({ 'olm.properties': '[{"type": "olm.gvk.required"}]' }),
      ['metadata.annotations["olm.properties"]'],
    ],
    [
      'with olm.properties that are no JSON',
      annotated({ 'olm.properties': '[' }),
      ['metadata.annotations["olm.properties"]'],
    ],
    [
      'that requires a CRD',
      ({ spec }) => (spec.customresourcedefinitions.required = [{ name: 'a.x.io', kind: 'A' }]),
      ['spec.customresourcedefinitions.required[0]'],
    ],
    [
      'that owns an API service',
      withSpec({ apiservicedefinitions: { owned: [{ kind: 'A' }] } }),
      ['spec.apiservicedefinitions.owned[0]'],
    ],
    [
      'with an unsupported kind second in a file',
      withFile('manifests/more.yaml', [manifest('v1', 'Service'), manifest('v1', 'Pod')]),
      ['kind'],
    ],
    ["that intercepts OLM v1's group", intercepting('olm.operatorframework.io'), [`${HOOK}[0].rules[0].apiGroups`]],
    ['with a webhook named in capitals', hooked(hook({ generateName: 'V' })), [`${HOOK}[0].generateName`]],
    [
      'with two webhooks for one CRD',
      hooked(conversion(), conversion({ generateName: 'w' })),
      [`${HOOK}[1].conversionCRDs`],
    ],
    [
      'that converts a CRD with unknown fields',
      (parts) => [hooked(conversion())(parts), (parts.crd.spec.preserveUnknownFields = true)],
      ['spec.preserveUnknownFields'],
    ],
    ['without its CRD', ({ files }) => delete files['manifests/crd.yaml'], [`${OWNED}[0].name`]],
    [
      'without its package',
      ({ annotations }) => delete annotations['operators.operatorframework.io.bundle.package.v1'],
      [ANNOTATION('package')],
    ],
  ],
  operatorHub: [
    ['with a named address', withSpec({ maintainers: [{ name: 'Team', email: 'Team <team@example.com>' }] }), 'passed'],
    [
      'with two addresses in one',
      withSpec({ maintainers: [{ name: 'Team', email: 'a@example.com, b@example.com' }] }),
      ['spec.maintainers[0].email'],
    ],
    [
      'with a link without a scheme',
      withSpec({ links: [{ name: 'Home', url: 'example.com' }] }),
      ['spec.links[0].url'],
    ],
    [
      "with the scaffold's empty icon",
      withSpec({ icon: [{ base64data: '', mediatype: '' }] }),
      ['spec.icon[0].base64data'],
    ],
    ['with an unknown capability level', annotated({ capabilities: 'Basic' }), ['metadata.annotations.capabilities']],
    ['with the version 0.0.0', withSpec({ version: '0.0.0' }), ['spec.version']],
    ['with an API that went before minKubeVersion', OLD_BUDGET, ['apiVersion']],
    [
      'with an API that went after minKubeVersion',
      (parts) => [OLD_BUDGET(parts), (parts.spec.minKubeVersion = '1.24.0')],
      'passed',
    ],
    [
      'that describes a resource of a removed API',
      ({ spec }) =>
        (spec.customresourcedefinitions.owned[0].resources = [{ kind: 'CronJob', version: 'batch/v1beta1' }]),
      [`${OWNED}[0].resources[0].version`],
    ],
  ],
  objects: [
    [
      'with a budget of 25%',
      withFile('manifests/b.yaml', manifest('policy/v1', 'PodDisruptionBudget', { spec: { maxUnavailable: '25%' } })),
      'passed',
    ],
    [
      'with a budget that keeps every pod',
      withFile('manifests/b.yaml', manifest('policy/v1', 'PodDisruptionBudget', { spec: { minAvailable: '100%' } })),
      ['spec.minAvailable'],
    ],
    [
      'with a default priority',
      withFile('manifests/p.yaml', manifest('scheduling.k8s.io/v1', 'PriorityClass', { globalDefault: true })),
      ['globalDefault'],
    ],
    [
      'with a role that uses and patches an SCC',
      withFile(
        'manifests/r.yaml',
        manifest('rbac.authorization.k8s.io/v1', 'ClusterRole', {
          rules: ['use', 'patch'].map((verb) => ({
            apiGroups: ['security.openshift.io'],
            resources: ['securitycontextconstraints'],
            resourceNames: ['anyuid'],
            verbs: [verb],
          })),
        }),
      ),
      ['rules[1].verbs'],
    ],
  ],
  imagesPinned: [
    ['with examples that are no JSON', annotated({ 'alm-examples': '[' }), 'error'],
    [
      'with an example that is pinned in parts',
      exampleWith({ driver: { repository: 'a.io/x', image: 'driver', version: DIGEST } }),
      'passed',
    ],
    ['with an example of a machine image', exampleWith({ machine: { image: 'ubuntu' } }), 'skipped'],
    [
      'with tags in an example',
      exampleWith({ image: 'a.io/db:1', backup: { agentImage: 'a.io/agent:1' } }),
      Array(2).fill('metadata.annotations.alm-examples'),
    ],
    [
      'with a URL as its image',
      annotated({ containerImage: 'https://a.io/db' }),
      ['metadata.annotations.containerImage'],
    ],
  ],
};

for (const [name, rows] of Object.entries(CASES))
  describe(suite[name].id, () => {
    for (const [title, edit, expected] of rows)
      it(`judges a bundle ${title}`, () => {
        const { status, findings } = judge(suite[name], edit);
        const places = findings.map(({ path, name }) => path ?? name.replace(/^bundle-\w+$/, 'widget'));
        expect(status === 'failed' ? places : status).to.eql(expected);
      });
  });

describe('findings on a bundle', () => {
  it("stand at their line, in the metadata and in a CSV that lacks OLM's group", () => {
    const edit = ({ files, csv }) => {
      files['metadata/dependencies.yaml'] =
        '# Needed.\ndependencies:\n  - type: olm.label\n    value: {label: a}\n  - type: other\n';
      Object.assign(csv, { apiVersion: 'v1alpha1' }).spec.minKubeVersion = 'new';
    };
    const line =
      textOf(bundleFiles(edit)['manifests/csv.yaml'])
        .split('\n')
        .findIndex((text) => text.includes('"new"')) + 1;
    expect([suite.structure, suite.csv].map((check) => judge(check, edit).findings[0].location)).to.eql([
      { file: 'metadata/dependencies.yaml', line: 5 },
      { file: 'manifests/csv.yaml', line },
    ]);
  });

  it('name the line of a stray comma in the examples', () =>
    expect(judge(suite.csv, annotated({ 'alm-examples': '[\n{"kind": "A",\n}]' })).findings[0].reason).to.equal(
      'alm-examples is not valid JSON in its line 3.',
    ));

  it('count a removed API against the target release too', () => {
    const edit = (parts) => [OLD_BUDGET(parts), delete parts.spec.minKubeVersion];
    const [finding] = judge(suite.operatorHub, edit, { kubernetes: { version: '1.25' } }).findings;
    expect(finding.reason).to.include('1.25 removed').and.include('Use policy/v1.');
    expect(judge(suite.operatorHub, edit).status).to.equal('passed');
  });

  it('propose a digest for a tag, and none for a bare repository', () => {
    const { findings } = judge(suite.imagesPinned, exampleWith({ image: 'a.io/db:1', agent: { image: 'a.io/agent' } }));
    expect(findings.map(({ fix }) => fix?.edits)).to.eql([
      [{ op: 'pin', path: 'metadata.annotations.alm-examples', image: 'a.io/db:1' }],
      undefined,
    ]);
  });

  it("include the images in its CRDs' defaults, wherever it is installed", () => {
    const text = (value) => ({ type: 'string', default: value });
    const properties = {
      image: text('db:1'),
      agent: { type: 'object', default: { image: 'a.io/agent:1' } },
      parts: { properties: { image: text('a.io/part'), tag: text('1') } },
      machine: { properties: { image: text('ubuntu'), imagePullPolicy: text('Always') } },
    };
    const edit = ({ crd }) => (crd.spec.versions[0].schema.openAPIV3Schema.properties = { spec: { properties } });
    for (const namespaces of [[], ['shop']]) {
      const { findings } = judge(indirectPinned, edit, { targets: { namespaces } });
      expect(findings.flatMap(({ fields }) => fields.image)).to.eql(['db:1', 'a.io/agent:1']);
      expect(findings[0].fix.edits[0].path).to.match(/openAPIV3Schema.properties.spec.properties.image.default$/);
    }
  });

  it('blame it for no namespace but one that the user chose', () => {
    const statusIn = (...namespaces) => judge(namespace, undefined, { targets: { namespaces } }).status;
    expect([statusIn(), statusIn('shop'), statusIn('kube-system')]).to.eql(['skipped', 'passed', 'failed']);
  });

  it('say when spec.replaces makes up for a skip range', () =>
    expect(judge(olmSkipRange, withSpec({ replaces: 'widget.v0.9.0' })).findings[0].reason).to.include(
      'upgrade path from widget.v0.9.0',
    ));
});
