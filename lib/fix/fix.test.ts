import { expect } from 'chai';
import fc from 'fast-check';
import { dump, loadAll } from 'js-yaml';
import { checks } from '../../suites/index.ts';
import { deployment, object, pod } from '../../test/support/objects.ts';
import { compliant, defineCheck, nonCompliant } from '../check/check.ts';
import { parseConfig } from '../config/load.ts';
import { planChecks } from '../evaluate/plan.ts';
import { workloads } from '../views/workloads/workloads.ts';
import { fixFiles } from './fix.ts';

const [OLD, NEW] = ['old.example.com/tier', 'new.example.com/tier'];
const config = parseConfig({ labels: { retiredDomains: [{ from: 'old.example.com', to: 'new.example.com' }] } });
const LABEL_CHECKS = checks.filter(({ id }) => ['labels-retired-domain', 'labels-deprecated-keys'].includes(id));

async function fixText(stdin, { unsafe = false, catalog = LABEL_CHECKS } = {}) {
  const certification = { catalog, config, plan: planChecks(catalog, config, 'all') };
  const result = await fixFiles(certification, { from: ['-'], stdin, unsafe });
  return { ...result, text: result.changes[0]?.after ?? stdin };
}
const fixObject = async (given, options?) => JSON.parse((await fixText(JSON.stringify(given), options)).text);

describe('fixing labels', () => {
  const configMap = (...labels) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n  labels:\n${labels.map((line) => `    ${line}\n`).join('')}`;

  it('adds the successor beside a retired key, and does not call that a repair', async () => {
    const { text, repaired, remaining } = await fixText(configMap(`${OLD}: "1" # why`, 'app: shop'));
    expect([text, repaired]).to.eql([configMap(`${OLD}: "1" # why`, `${NEW}: "1"`, 'app: shop'), []]);
    expect(remaining[0].cause).to.include('--unsafe');
  });

  it('drops the retired key with --unsafe, unless its successor has another value', async () => {
    const after = async (...labels) => (await fixText(configMap(...labels), { unsafe: true })).text;
    expect(await after(`${OLD}: a # why`)).to.equal(configMap(`${NEW}: a # why`));
    expect(await after(`${OLD}: a`, `${NEW}: a`)).to.equal(configMap(`${NEW}: a`));
    expect(await after(`${OLD}: a`, `${NEW}: b`)).to.equal(configMap(`${OLD}: a`, `${NEW}: b`));
  });

  it("changes no workload's selector, and keeps the label that it selects", async () => {
    const { template } = deployment('web').spec;
    const spec = {
      selector: { matchLabels: { [OLD]: 'a' } },
      template: { ...template, metadata: { labels: { [OLD]: 'a' } } },
    };
    const { text, remaining } = await fixText(JSON.stringify(object('apps/v1', 'Deployment', 'web', { spec })), {
      unsafe: true,
    });
    const { selector, template: fixed } = JSON.parse(text).spec;
    expect([selector, fixed.metadata.labels]).to.eql([spec.selector, { [OLD]: 'a', [NEW]: 'a' }]);
    expect(remaining.map(({ reason }) => reason.includes('must be recreated'))).to.eql([true, true]);
  });

  it("moves a Service's selector only with --unsafe, and never a finalizer", async () => {
    const service = (key) =>
      object('v1', 'Service', 'web', { metadata: { finalizers: [OLD] }, spec: { selector: { [key]: 'a' } } });
    expect(await fixObject(service(OLD))).to.eql(service(OLD));
    expect(await fixObject(service(OLD), { unsafe: true })).to.eql(service(NEW));
  });

  it("replaces a deprecated node label, and the control plane's role only with --unsafe", async () => {
    const placed = (zone, role) =>
      pod('web', {
        topologySpreadConstraints: [{ topologyKey: zone }],
        tolerations: [{ key: `node-role.kubernetes.io/${role}` }],
      });
    const before = placed('failure-domain.beta.kubernetes.io/zone', 'master');
    expect(await fixObject(before)).to.eql(placed('topology.kubernetes.io/zone', 'master'));
    expect(await fixObject(before, { unsafe: true })).to.eql(placed('topology.kubernetes.io/zone', 'control-plane'));
  });
});

describe('the rounds of a fix', () => {
  const checkThatSets = (id, next) =>
    defineCheck({
      ...LABEL_CHECKS[0],
      id,
      inputs: { workloads },
      run: ({ workloads }) =>
        workloads.map((workload) => {
          const value = next(workload.spec.hostname);
          const fix = { edits: [{ op: 'set', path: 'spec.hostname', value }] };
          return value
            ? { ...nonCompliant(workload.at(), 'It is wrong.'), fix }
            : compliant(workload.at(), 'It is right.');
        }),
    });

  it('make edits of one field one after the other', async () => {
    const catalog = ['a', 'b'].map((part) => checkThatSets(part, (name = '') => !name.includes(part) && name + part));
    expect((await fixObject(pod('web'), { catalog })).spec.hostname).to.equal('ab');
  });

  it('claim no repair that the check does not confirm', async () => {
    const { repaired, remaining } = await fixText(JSON.stringify(pod('web')), {
      catalog: [checkThatSets('a', () => 'x')],
    });
    expect([repaired, remaining.map(({ cause }) => cause)]).to.eql([[], ['Its edit was made, and did not repair it.']]);
  });
});

describe('what fix leaves alone, and a report does not promise', () => {
  const proposing = (editOf) =>
    defineCheck({
      ...LABEL_CHECKS[0],
      inputs: { workloads },
      run: ({ workloads }) =>
        workloads.map((workload) => ({
          ...nonCompliant(workload.at(), 'It is wrong.'),
          fix: { edits: [editOf(workload)] },
        })),
    });
  const setting = (path) => () => ({ op: 'set', path, value: 'a' });
  const owner = { apiVersion: 'example.com/v1', kind: 'Shop', name: 'ours', uid: '1' };

  for (const [what, given, editOf, cause] of [
    [
      'a value that was redacted',
      pod('web', {}, { env: [{ name: 'DB', value: 'postgres://web:hunter2@db' }] }),
      ({ spec }) => ({ op: 'set', path: 'spec.containers[0].env[1]', value: spec.containers[0].env[0] }),
      'looks like a credential',
    ],
    ['the status', pod('web'), setting('status.phase'), 'A controller writes the status'],
    [
      'an object with an owner',
      pod('web', {}, {}, { ownerReferences: [owner] }),
      setting('spec.hostname'),
      'The Shop ours owns it',
    ],
    ['an encrypted object', { ...pod('web'), sops: { version: '3.10.2' } }, setting('spec.hostname'), 'SOPS'],
  ]) {
    it(`is ${what}`, async () => {
      const { changes, remaining, report } = await fixText(JSON.stringify(given), { catalog: [proposing(editOf)] });
      expect([changes, report.checks[0].objects[0].fix]).to.eql([[], undefined]);
      expect(remaining[0].cause).to.include(cause);
    });
  }

  it('is every document of a file that SOPS has signed', async () => {
    const text = `${dump(pod('web'))}---\nnotes: a\nsops:\n  mac: ENC[AES256_GCM,data:a,type:str]\n`;
    const { changes, remaining } = await fixText(text, { catalog: [proposing(setting('spec.hostname'))] });
    expect([changes, remaining[0].cause.includes('SOPS')]).to.eql([[], true]);
  });
});

describe('any fix', () => {
  const selectors = { 'beta.kubernetes.io/os': 'kubernetes.io/os', 'beta.kubernetes.io/arch': 'kubernetes.io/arch' };
  const mapOf = (...keys) =>
    fc.dictionary(fc.constantFrom(...keys), fc.constantFrom('a', 'true', '1', ''), { noNullPrototype: true });
  const pods = fc.array(fc.tuple(mapOf(OLD, 'app', 'example.com/x'), mapOf(...Object.keys(selectors), 'disk')), {
    minLength: 1,
    maxLength: 3,
  });
  const style = fc.constantFrom(
    (objects) => objects.map((one) => `--- # next\n${dump(one)}`).join(''),
    (objects) =>
      `\uFEFF${objects.map((one) => dump(one, { flowLevel: 2, indent: 4 })).join('---\n')}`.replaceAll('\n', '\r\n'),
    (objects) => objects.map((one) => `${JSON.stringify(one)}\n`).join(''),
    (items) => dump({ apiVersion: 'v1', kind: 'List', items }),
    (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    (objects) => objects.map((one) => JSON.stringify(one, null, '\t')).join('\n---\n'),
  );
  const podsOf = (maps) =>
    maps.map(([labels, nodeSelector], index) => pod(`p${index}`, { nodeSelector }, {}, { labels }));
  const withKeys = (map, keysFor) =>
    Object.fromEntries(Object.entries(map).flatMap(([key, value]) => keysFor(key).map((to) => [to, value])));

  it('leaves a file that parses, differs only at the fixed fields, and is not changed by a second fix', async () => {
    const property = fc.asyncProperty(pods, style, fc.boolean(), async (maps, write, unsafe) => {
      const expected = maps.map(([labels, nodeSelector]) => [
        withKeys(labels, (key) => (key === OLD ? [OLD, NEW].slice(Number(unsafe)) : [key])),
        withKeys(nodeSelector, (key) => [selectors[key] ?? key]),
      ]);
      const { text } = await fixText(write(podsOf(maps)), { unsafe });
      expect(loadAll(text.replaceAll('}\n{', '}\n---\n{')).flatMap((one) => one.items ?? one)).to.eql(podsOf(expected));
      // Written in the same style from the start, it would be the same text.
      expect(text).to.equal(write(podsOf(expected)));
      expect((await fixText(text, { unsafe })).changes).to.eql([]);
    });
    await fc.assert(property, { seed: 15, numRuns: 200 });
  });
});
