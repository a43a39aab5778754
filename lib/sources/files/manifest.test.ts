import { expect } from 'chai';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { recording, truth } from '../../../test/support/checks.ts';
import { deployment, object, observed, pod, withMetadata } from '../../../test/support/objects.ts';
import { parseYaml } from '../../parse/yaml.ts';
import { locate } from '../../snapshot/lines.ts';
import { LIMITS } from '../../support/limits.ts';
import { snapshotOfManifests } from './assemble.ts';
import { readManifest } from './manifest.ts';

const POD =
  'apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: main\n    image: nginx\n';
const IMAGE = 'spec.containers[0].image';

const read = (text) => readManifest(text, 'in.yaml');
const objectsIn = (text) => read(text).entries.map((entry) => entry.object);
const namesIn = (text) => objectsIn(text).map(({ kind, metadata }) => `${kind}/${metadata.name}`);
const problemsIn = (text) =>
  read(text).problems.map(({ severity, location, message }) => `${severity} ${location.line} ${message}`);
const expectError = (text, line, cause) => {
  expect(problemsIn(text)).to.have.length(1);
  expect(problemsIn(text)[0])
    .to.match(new RegExp(`^error ${line} `))
    .and.include(cause);
};

describe('YAML means what it means to Kubernetes', () => {
  // The answers of kubectl 1.34 where YAML 1.2 refuses, or says otherwise.
  const laxer = [
    ['a: [\n  1,\n]', { a: [1] }],
    ['x:\n  a: [\n1,\n{b:\n2}\n]', { x: { a: [1, { b: 2 }] } }],
    ['x:\n  a: "one\n  two"', { x: { a: 'one two' } }],
    ['a: \'{\n  "x": 1\n}\'', { a: '{ "x": 1 }' }],
    ['a: "x"#note', { a: 'x' }],
    ['a: [cat, -]', { a: ['cat', '-'] }],
    ['a: !!binary aGk=\nb: !own 12', { a: 'hi', b: '12' }],
    ['"<<": {a: 1}', { '<<': { a: 1 } }],
  ].map(([yaml, json]) => ({ yaml, json }));
  for (const { yaml, json } of [...truth('yaml-scalars'), ...laxer])
    it(JSON.stringify(yaml), () => expect(parseYaml(yaml).documents[0].value).to.eql(json));

  it('keeps __proto__ as a key like any other', () => {
    for (const text of [
      `${POD}__proto__: {polluted: 1}`,
      '{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"},"__proto__":{"polluted":1}}',
    ])
      expect([objectsIn(text)[0].polluted, {}.polluted]).to.eql([undefined, undefined]);
  });
});

describe('a manifest', () => {
  const json = JSON.stringify(objectsIn(POD)[0], null, 2);
  const fromHelm = `---\n# Source: shop/templates/pod.yaml\n${POD}`;
  for (const [form, text, line] of [
    ['empty documents', `---\n# nothing\n---\n\n---\n${POD}---\n...\n`, 13],
    ['Windows line ends', POD.replaceAll('\n', '\r\n'), 8],
    ['old Mac line ends', POD.replaceAll('\n', '\r'), 8],
    ['a byte-order mark where files were joined', `# one\n\uFEFF---\n${POD}`, 10],
    ['a directive', `%YAML 1.1\n---\n${POD}`, 10],
    ["Helm's notices", `Pulled: example.com/shop:1\nDigest: sha256:ab\n${POD}`, 10],
    ["Helm's log", `WARNING: Insecure. Location: /x\nSaving 1 charts\nwalk.go:74: found: a link\n${fromHelm}`, 13],
    [
      "a dry run's headings",
      `NAME: shop\nHOOKS:\n---\n# Source: a/b\nMANIFEST:\n${fromHelm}\nNOTES:\n1. Run: this: now\n`,
      15,
    ],
    ['JSON', json, 11],
    ['JSON with tabs and a trailing comma', json.replaceAll('  ', '\t').replace('"nginx"', '"nginx",'), 11],
    ["JSON after kubectl's warning", `Warning: it is: deprecated\n${json}`, 12],
    ['a JSON array', `[\n${json}]`, 12],
    [
      'flow style',
      "{apiVersion: v1, kind: Pod, metadata: {name: web}, # it's }\n spec: {containers: [{name: main, image: nginx}]}}",
      2,
    ],
  ]) {
    it(`reads the same with ${form}`, () => {
      expect(problemsIn(text)).to.eql([]);
      expect(objectsIn(text)).to.eql(objectsIn(POD));
      expect(locate(read(text).entries[0], IMAGE).line).to.equal(line);
    });
  }

  it('is not cut at a "---" within a block of text', () =>
    expect(objectsIn(`${POD}    args:\n    - |\n      a\n      ---\n      b\n`)[0].spec.containers[0].args).to.eql([
      'a\n---\nb\n',
    ]));

  it('may be any number of JSON values', () => {
    const [a, b, c] = ['a}"', 'b\\', 'c'].map((name) => JSON.stringify(pod(name)));
    const text = `${a}${b}\n\n${c}\n`;
    expect(namesIn(text)).to.eql(['Pod/a}"', 'Pod/b\\', 'Pod/c']);
    expect(read(text).entries.map((entry) => locate(entry).line)).to.eql([1, 1, 3]);
  });

  it("may have a cluster-info dump's logs between its lists", () => {
    const logs = `==== START logs for container main of pod shop/web ====\n---\n{"a": [\nError from server==== END logs for container main of pod shop/web ====\n`;
    for (const text of [`${json}\n${logs}${json}\n`, `${POD}${logs}---\n${POD}`])
      expect([namesIn(text), problemsIn(text)]).to.eql([['Pod/web', 'Pod/web'], []]);
  });

  it('flattens Lists, and gives the items of a typed list its kind', () => {
    const typed = { apiVersion: 'v1', kind: 'PodList', items: [{ metadata: { name: 'a' } }, null] };
    const empty = { apiVersion: 'v1', kind: 'ServiceList', metadata: {}, items: null };
    const allowList = object('example.com/v1', 'AllowList', 'c', { spec: {}, items: ['x'] });
    const text = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [typed, empty, deployment('b'), allowList] });
    expect([namesIn(text), problemsIn(text)]).to.eql([['Pod/a', 'Deployment/b', 'AllowList/c'], []]);
  });

  describe('that is a long List', () => {
    const items = Array.from({ length: 600 }, (_, index) => ({
      metadata: { name: `pod-${index}`, annotations: { note: `], "items": [{${'x'.repeat(2000)}` } },
      spec: { containers: [{ name: 'main', image: `app:${index}` }] },
    }));
    const list = { apiVersion: 'v1', items, kind: 'PodList' };
    for (const [form, text] of [
      ['JSON', JSON.stringify(list, null, 4)],
      ["kubectl's YAML", dump(list, { seqNoIndent: true })],
      ['indented YAML', dump(list)],
    ]) {
      it(`keeps every item and line in ${form}`, () => {
        const { entries, problems } = read(text);
        expect(problems).to.eql([]);
        expect(entries.map((entry) => entry.object)).to.eql(
          items.map((item) => ({ apiVersion: 'v1', kind: 'Pod', ...item })),
        );
        const lines = text.split('\n');
        entries.forEach((entry, index) => expect(lines[locate(entry, IMAGE).line - 1]).to.include(`app:${index}`));
      });

      it(`is an error when ${form} is cut short`, () =>
        expect(problemsIn(text.slice(0, -30_000))[0]).to.match(/^error/));
    }
  });

  it('keeps the last of two equal keys, unmerged, with a warning', () => {
    for (const [text, line] of [
      [`${POD}  affinity: {nodeAffinity: {}}\n  affinity: {podAffinity: {}}\n`, 10],
      [json.replace('"spec": {', '"spec": {"affinity": {"nodeAffinity": {}},\n"affinity": {"podAffinity": {}},'), 8],
    ]) {
      expect(objectsIn(text)[0].spec.affinity).to.eql({ podAffinity: {} });
      expect(problemsIn(text)).to.eql([`warning ${line} spec.affinity stands twice. Only its last value counts.`]);
    }
  });

  it('keeps the documents around a broken one', () => {
    const text = `${POD}---\nkind: Pod\nmetadata: [\n---\n${POD.replace('web', 'api')}`;
    expect(namesIn(text)).to.eql(['Pod/web', 'Pod/api']);
    expectError(text, 11, 'never closed');
  });

  for (const [fault, text, line, cause] of [
    ['an unrendered value', POD.replace('web', '{{ .Values.name }}'), 4, 'render it first'],
    ['an unrendered condition', `{{- if .Values.on }}\n${POD}{{- end }}\n`, '\\d+', 'render it first'],
    ['an unrendered name in quotes', POD.replace('web', '"{{ .Values.name }}"'), 1, 'Render it first'],
    ['a tab', POD.replace('  name: web', '\tname: web'), 4, 'tab'],
    ['no-break spaces', `${POD}\u00a0\u00a0hostNetwork: true`, 9, 'no-break'],
    ['a comment in JSON', json.replace('"containers"', '// note\n"containers"'), 8, 'comments'],
    ['a missing "---"', POD + POD, 10, 'without "---"'],
    ['a misspelt kind key', POD.replace('kind', 'Kind'), 1, 'no kind'],
    ['no apiVersion', POD.replace('apiVersion: v1\n', ''), 1, 'no apiVersion'],
    ['no metadata', POD.replace('metadata:\n  name: web\n', ''), 1, 'metadata'],
    ['no name', POD.replace('name: web', 'labels: {}'), 1, 'no metadata.name'],
    ['a Markdown fence', `\`\`\`yaml\n${POD}\`\`\`\n`, 1, 'Markdown'],
    ['a no-break space after a key', POD.replace(': ', ':\u00a0'), 2, 'no-break'],
    ['a comment above JSON', `// note\n${json}`, '\\d+', 'comments'],
    ['a misspelt kind', POD.replace('Pod', 'Pods'), 1, 'Did you mean "Pod"?'],
    ['a blank in a kind', json.replace('"Pod"', '"Pod "'), 1, 'stray character'],
    ['a kind in lower case', POD.replace('Pod', 'pod'), 1, 'Kubernetes has Pod in v1'],
    [
      'an installer in lower case',
      POD.replace('v1', 'argoproj.io/v1alpha1').replace('Pod', 'application'),
      1,
      'must be Application',
    ],
    [
      "an installer in another of Flux's groups",
      POD.replace('v1', 'source.toolkit.fluxcd.io/v1').replace('Pod', 'HelmRelease'),
      1,
      'in helm.toolkit',
    ],
    [
      "Flux's Kustomization in kustomize's group",
      'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nspec: {sourceRef: {}}',
      1,
      'Write kustomize.toolkit',
    ],
    ['a kind in the wrong group', POD.replace('Pod', 'CronJob'), 1, 'API group batch'],
    [
      'one page of a list',
      '{"apiVersion":"v1","kind":"PodList","metadata":{"continue":"x"},"items":[]}',
      1,
      'one page',
    ],
    ["a server's refusal", '{"apiVersion":"v1","kind":"Status","metadata":{},"status":"Failure"}', 1, 'error message'],
    ["kubectl's error", `${POD}Error from server (Forbidden): no\n`, 9, 'objects may be missing'],
    ["Helm's error", `Error: YAML parse error\n${fromHelm}`, 1, 'objects may be missing'],
    ['binary data', 'PK\u0003\u0000', 1, 'not text'],
  ]) {
    it(`names ${fault}`, () => expectError(text, line, cause));
  }

  for (const text of [
    '',
    'replicaCount: 1\nkind: Deployment of ours',
    'apiVersion: v2\nname: shop\nversion: 1.0.0',
    'apiVersion: v1\nkind: Config\nusers: [{name: me, user: {token: x}}]',
    'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nmetadata: {name: a}',
    '- {op: add, path: /spec}',
  ]) {
    it(`is skipped when it is ${JSON.stringify(text.slice(0, 40))}`, () =>
      expect(read(text)).to.eql({
        file: 'in.yaml',
        entries: [],
        problems: [],
        skipped: 'It holds no Kubernetes object.',
      }));
  }

  it('lists a document that is no object beside one that is', () =>
    expect(read(`${POD}---\nreplicas: 1\n`).skipped).to.include('line 10'));

  it('is never quoted in an error', () => {
    for (const value of [
      '*hunter2',
      '!hunter2!x y',
      '!hunter2%zz',
      '"hunter2',
      '[hunter2',
      'hunter2: x: y',
      '"\\hunter2"',
    ])
      expect(problemsIn(`${POD}password: ${value}\n`).join())
        .to.include('error')
        .and.not.include('hunter2');
  });

  it('gives objects, a problem or a reason, whatever is done to its text', () => {
    const edit = fc.tuple(
      fc.nat(300),
      fc.nat(9),
      fc.string({ unit: fc.constantFrom(...'{}[]"\'\\:,-#&*!|>%?\n\t a'), maxLength: 4 }),
    );
    fc.assert(
      fc.property(fc.constantFrom(POD, json, fromHelm), fc.array(edit, { maxLength: 4 }), (start, edits) => {
        const text = edits.reduce(
          (text, [at, cut, added]) => text.slice(0, at % start.length) + added + text.slice((at % start.length) + cut),
          start,
        );
        const { entries, problems, skipped } = read(text);
        expect(entries.length + problems.length > 0 || Boolean(skipped)).to.equal(true);
        for (const { location } of problems) expect(location.line).to.be.within(1, text.split('\n').length);
      }),
      { seed: 4, numRuns: 3000 },
    );
  });

  it('has the same objects as JSON and as YAML', () => {
    const list = { apiVersion: 'v1', kind: 'List', items: recording() };
    expect(objectsIn(dump(list))).to.eql(objectsIn(JSON.stringify(list)));
  });
});

describe('the limits refuse', () => {
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const large = 'x'.repeat(LIMITS.objectBytes);
  const doubling = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
  const stacking = Array.from({ length: 300 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}]`);
  for (const [what, text, cause] of [
    ['deep JSON', deep, '200 levels'],
    ['deep YAML', `a: ${deep}`, '200 levels'],
    ['aliases that stack', ['a0: &a0 x', ...stacking].join('\n'), '200 levels'],
    ['aliases that double', ['a0: &a0 x', ...doubling].join('\n'), 'aliases expand past the limit of 10 MiB'],
    ['aliases of a long text', `a: &a ${large.slice(0, 1e6)}\nb: [${'*a,'.repeat(1000)}]`, 'aliases expand'],
    ['a large YAML document', `a: ${large}`, 'limit of 10 MiB'],
    ['a large JSON document', `{"a": "${large}"}`, 'limit of 10 MiB'],
    ['a document of too many values', `a: [${'1,'.repeat(LIMITS.objectSeparators + 1)}]`, 'lines and commas'],
    ['too many documents', '---\na: 1\n'.repeat(LIMITS.objects + 1), '500,000 objects'],
    ['too many items', `{"items": [${'{}, '.repeat(LIMITS.objects)}{}]}`, '500,000 objects'],
  ]) {
    it(what, () => expectError(text, '\\d+', cause));
  }

  it('to list errors without end', () => expect(problemsIn('---\n]\n'.repeat(10_000))).to.have.length(51));
});

describe('the objects of several files', () => {
  const assemble = (files, namespaces = []) =>
    snapshotOfManifests(
      Object.entries(files).map(([file, objects]) =>
        readManifest(objects.map((item) => dump(item)).join('---\n'), file),
      ),
      namespaces,
    );
  const bare = (apiVersion, kind, rest = {}) => ({ apiVersion, kind, metadata: { name: 'a' }, ...rest });

  it('get the only namespace under test or "default", unless they are cluster-scoped', () => {
    const crd = bare('apiextensions.k8s.io/v1', 'CustomResourceDefinition', {
      spec: { group: 'example.com', names: { kind: 'Zone' }, scope: 'Cluster' },
    });
    const files = {
      a: [bare('v1', 'Service'), deployment('a'), object('v1', 'Node', 'a'), bare('example.com/v1', 'Zone')],
      b: [crd, bare('example.com/v1', 'Widget')],
    };
    const placed = (namespaces) =>
      assemble(files, namespaces).entries.flatMap(({ object }) =>
        object.metadata.namespace ? `${object.kind} ${object.metadata.namespace}` : [],
      );
    expect(placed(['ops'])).to.eql(['Deployment shop', 'Service ops', 'Widget ops']);
    expect(placed(['ops', 'shop'])).to.eql(['Deployment shop', 'Service default', 'Widget default']);
  });

  it('keep their lines when they gain or lose a namespace', () => {
    const spec = { spec: { first: 1, second: 2 } };
    const { entries } = assemble({ a: [object('v1', 'Node', 'a', spec)], b: [bare('v1', 'Service', spec)] });
    expect(entries.map((entry) => locate(entry, 'spec.second').line)).to.eql([8, 7]);
  });

  it('all count when they are declared under one name', () =>
    expect(assemble({ dev: [pod('a')], prod: [pod('a')] }).entries.map(({ origin }) => origin.file)).to.eql([
      'dev',
      'prod',
    ]));

  it('count once, at their newest, when they are copies of one cluster object', () => {
    const at = (resourceVersion, image = 'app:1') =>
      withMetadata(observed(pod('a', {}, { image })), { resourceVersion });
    const { entries, header } = assemble({
      old: [at('9')],
      new: [at('10')],
      same: [at('10')],
      edited: [at('10', 'app:2')],
    });
    expect(entries.map(({ origin }) => origin.file)).to.eql(['new', 'edited']);
    expect(header.source.skipped.map(({ file }) => file)).to.eql(['old', 'same']);
  });
});
