import { expect } from 'chai';
import fc from 'fast-check';
import { checks } from '../../suites/index.ts';
import { documents } from '../../test/support/checks.ts';
import { clusterObject, deployment, object, observed } from '../../test/support/objects.ts';
import { parseConfig } from '../config/load.ts';
import { BUILTIN_TYPES } from '../kubernetes/api/kinds.ts';
import { typeKey, typeKeyOf } from '../kubernetes/api/objects.ts';
import { snapshotOfManifests } from '../sources/files/assemble.ts';
import { readManifest } from '../sources/files/manifest.ts';
import { certifySnapshot } from './certify.ts';
import { planChecks } from './plan.ts';

const UNITS = {
  loose: undefined,
  a: { name: 'a', kind: 'chart', deployment: 'prod' },
  b: { name: 'b', kind: 'chart', deployment: 'prod' },
  c: { name: 'c', kind: 'chart' },
};

const snapshotOf = (files) =>
  snapshotOfManifests(
    files.map(([unit, content], index) => ({
      ...readManifest(typeof content === 'string' ? content : documents([content].flat()), `${index}.yaml`),
      unit: UNITS[unit],
    })),
    [],
  );

function certify(snapshot, given = {}) {
  const config = parseConfig(given);
  return certifySnapshot(snapshot, { catalog: checks, config, plan: planChecks(checks, config) });
}

/** What a cluster gives that holds these objects, and refuses to list one kind. */
function clusterOf(objects, refused?) {
  const { header, entries, digest } = snapshotOf([['loose', objects.map((each) => observed(each))]]);
  const coverage = {
    served: BUILTIN_TYPES.map((type) => ({ ...type, version: 'v1' })),
    unavailable: [],
    reads: BUILTIN_TYPES.map(typeKey).map((type) => ({
      type,
      error: type === refused ? 'it is forbidden' : undefined,
    })),
  };
  return {
    header: { ...header, coverage },
    entries: entries.filter((entry) => typeKeyOf(entry.object) !== refused),
    digest,
  };
}

const unitsOf = ({ units }) => Object.fromEntries(units.map(({ name, verdict }) => [name, verdict]));
const namespace = (labels = {}) => clusterObject('v1', 'Namespace', 'shop', { metadata: { labels } });
const account = (name, rest = {}) => object('v1', 'ServiceAccount', name, rest);
const issuer = object('example.com/v1', 'Issuer', 'public', { spec: { server: 'acme' } });
const release = object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'cache', { spec: {} });
const web = deployment('web', { serviceAccountName: 'web' });

describe('what was not examined', () => {
  it('is not applicable as a unit, and leaves the run alone', () => {
    const report = certify(
      snapshotOf([
        ['a', web],
        ['b', namespace()],
        ['c', issuer],
      ]),
    );
    expect([report.verdict, unitsOf(report)]).to.eql([
      'certified',
      { a: 'certified', b: 'not-applicable', c: 'not-applicable' },
    ]);
  });

  it('earns no certificate by itself', () => {
    expect(
      certify(
        snapshotOf([
          ['a', issuer],
          ['loose', namespace()],
        ]),
      ).verdict,
    ).to.equal('incomplete');
  });

  it('includes what Kubernetes makes by itself', () => {
    const made = [namespace(), account('default'), object('v1', 'ConfigMap', 'kube-root-ca.crt')];
    const config = { checks: { mandatory: ['labels-syntax'] } };
    expect(certify(clusterOf(made), config).verdict).to.equal('incomplete');
    const own = account('web', { metadata: { labels: { app: 'web' } } });
    expect(certify(clusterOf([...made, own]), config).verdict).to.equal('certified');
  });

  it('does not include a workload on which only advisory checks had a say', () => {
    expect(certify(snapshotOf([['loose', web]]), { checks: { advisory: ['core'] } }).verdict).to.equal('certified');
  });

  it('leaves a control not assessed while a namespace lacks its default ServiceAccount', () => {
    const statusWith = (...more) =>
      certify(snapshotOf([['loose', [web, account('web'), ...more]]]), { profile: 'cis' }).frameworks[0].controls.find(
        ({ id }) => id === '5.1.5',
      ).status;
    const locked = { automountServiceAccountToken: false };
    expect(statusWith()).to.equal('not-assessed');
    expect(statusWith(account('default', { ...locked, metadata: { namespace: 'till' } }))).to.equal('not-assessed');
    expect(statusWith(account('default'))).to.equal('failed');
    expect(statusWith(account('default', locked))).to.equal('passed');
  });

  it('includes the images of a mandatory check that may not ask their registry', () => {
    const verdictWith = (level, content) =>
      certify(snapshotOf([['loose', content]]), { checks: { [level]: ['registry-image-exists'] } }).verdict;
    expect(verdictWith('mandatory', web)).to.equal('incomplete');
    expect(verdictWith('advisory', web)).to.equal('certified');
    expect(verdictWith('mandatory', account('web'))).to.equal('certified');
  });
});

describe('seeing less', () => {
  const POOL = [
    web,
    deployment('till'),
    deployment('rash', { hostPID: true }),
    namespace({ 'pod-security.kubernetes.io/enforce': 'restricted' }),
    account('web'),
    account('default'),
    account('default', { automountServiceAccountToken: false }),
    issuer,
  ];
  const config = {
    frameworks: ['cis'],
    checks: { advisory: ['hardening', 'access-control', 'pod-security-restricted'] },
  };
  const passing = ({ verdict, units = [], frameworks }) =>
    [
      ['the run', verdict],
      ...units.map((unit) => [unit.name, unit.verdict]),
      ...frameworks[0].controls.map(({ id, status }) => [id, status]),
    ].flatMap(([name, status]) => (status === 'certified' || status === 'passed' ? name : []));
  const expectNoNewPass = (whole, partial) =>
    expect(passing(certify(whole, config))).to.include.members(passing(certify(partial, config)));

  it('through a file that does not parse, or an unseen application, makes nothing pass', () => {
    const file = fc.tuple(fc.constantFrom(...Object.keys(UNITS)), fc.constantFrom(...POOL));
    const property = fc.property(fc.array(file, { minLength: 2, maxLength: 5 }), fc.boolean(), (files, isBroken) => {
      const [[unit], ...rest] = files;
      // An application's objects are never loose.
      fc.pre(isBroken || unit !== 'loose');
      expectNoNewPass(snapshotOf(files), snapshotOf([[unit, isBroken ? 'kind: [' : release], ...rest]));
    });
    const hiddenNamespace = (unit, isBroken) => [
      [
        [unit, POOL[3]],
        ['a', web],
      ],
      isBroken,
    ];
    fc.assert(property, {
      seed: 22,
      numRuns: 120,
      examples: [hiddenNamespace('loose', true), hiddenNamespace('b', false)],
    });
  });

  it('through a failed read makes nothing pass', () => {
    const property = fc.property(
      fc.subarray(POOL, { minLength: 1 }),
      fc.nat(),
      (objects, index) =>
        void expectNoNewPass(clusterOf(objects), clusterOf(objects, typeKeyOf(objects[index % objects.length]))),
    );
    fc.assert(property, { seed: 22, numRuns: 80 });
  });
});
