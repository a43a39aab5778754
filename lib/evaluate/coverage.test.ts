import { expect } from 'chai';
import fc from 'fast-check';
import { checks } from '../../suites/index.ts';
import { certifyFrozen, documents, subjectOf } from '../../test/support/checks.ts';
import { controller, csv, deployment, object, observed, pod } from '../../test/support/objects.ts';
import { snapshotOfManifests } from '../sources/files/assemble.ts';
import { readManifest } from '../sources/files/manifest.ts';

const chosen = (...ids) => checks.filter(({ id }) => ids.includes(id));
const ON_ALL = chosen('pod-security-baseline', 'labels-syntax', 'operator-semantic-versioning');

const snapshotOf = (files, namespaces = []) =>
  snapshotOfManifests(
    Object.entries(files).map(([file, content]) =>
      readManifest(Array.isArray(content) ? documents(content) : content, file),
    ),
    namespaces,
  );
const certify = (objects, config = {}, selected = ON_ALL) =>
  certifyFrozen(selected, snapshotOf({ 'in.yaml': objects }, config.targets?.namespaces), config);
const errorsOf = ({ problems }) =>
  problems
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message)
    .join();

const empty = (name, metadata = {}) => deployment(name, { containers: [] }, {}, metadata);
const service = (name, metadata = {}) => object('v1', 'Service', name, { metadata, spec: { ports: [{ port: 80 }] } });
const MAKERS = {
  workload: (name, metadata) => deployment(name, {}, {}, metadata),
  unseen: empty,
  plain: service,
};

describe('the account of a run', () => {
  it('counts a pod with its workload, though the selector does not pick its own labels', () => {
    const web = observed(deployment('web', {}, {}, { labels: { team: 'a' } }));
    const set = observed(controller('ReplicaSet', 'web', {}, {}, { labels: { team: 'a' } }), web);
    const { coverage } = certify([web, set, observed(pod('web-1'), set)], { targets: { selector: 'team=a' } });
    expect([coverage.objects, coverage.outOfScope.objects]).to.eql([3, 0]);
  });

  it('does not count an installer as out of scope that installs into the scope', () => {
    const release = object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'cache', {
      metadata: { namespace: 'flux' },
      spec: { targetNamespace: 'shop' },
    });
    const { coverage } = certify([deployment('web'), release], { targets: { namespaces: ['shop'] } });
    expect([coverage.unseen.length, coverage.outOfScope.objects]).to.eql([1, 0]);
  });

  it('has every file and object in exactly one place', () => {
    const item = fc.record({
      what: fc.constantFrom(...Object.keys(MAKERS)),
      namespace: fc.constantFrom('shop', 'till', 'ops'),
      team: fc.constantFrom('a', 'b'),
    });
    const file = fc.oneof(
      { weight: 5, arbitrary: fc.array(item, { maxLength: 4 }) },
      fc.constantFrom('a: [', 'notes: none'),
    );
    const targets = fc.record({
      namespaces: fc.subarray(['shop', 'till', 'ops']),
      excludeNamespaces: fc.subarray(['ops']),
      selector: fc.constantFrom('', 'team=a'),
    });
    const holds = (contents, { namespaces, excludeNamespaces, selector }) => {
      const items = contents.flatMap((content, f) =>
        Array.isArray(content) ? content.map((one, i) => ({ ...one, f, name: `o-${f}-${i}` })) : [],
      );
      const made = ({ what, name, namespace, team }) => MAKERS[what](name, { namespace, labels: { team } });
      const files = contents.map((content, f) => [
        `${f}.yaml`,
        Array.isArray(content) ? items.filter((one) => one.f === f).map(made) : content,
      ]);
      const config = { targets: { namespaces, excludeNamespaces, selector } };
      const report = certifyFrozen(ON_ALL, snapshotOf(Object.fromEntries(files), namespaces), config);
      const { coverage } = report;

      const inScope = items.filter(
        ({ namespace, team }) =>
          (namespaces.length === 0 || namespaces.includes(namespace)) &&
          !excludeNamespaces.includes(namespace) &&
          (!selector || team === 'a'),
      );
      const unseen = inScope.filter(({ what }) => what === 'unseen').map(({ name }) => name);
      const broken = files.filter(([, content]) => content === 'a: [').map(([name]) => name);
      expect(coverage.unseen.map(({ name }) => name)).to.have.members([...unseen, ...broken]);
      expect([coverage.objects, coverage.outOfScope.objects]).to.eql([
        inScope.length - unseen.length,
        items.length - inScope.length,
      ]);
      expect(coverage.files).to.equal(files.length - broken.length);
      expect(coverage.workloads + coverage.outOfScope.workloads + unseen.length).to.equal(
        items.filter(({ what }) => what !== 'plain').length,
      );

      // What is counted as judged is what the checks spoke of.
      const examined = new Set(report.checks.flatMap(({ objects }) => objects.map(({ name }) => name)));
      expect([...examined].filter((name) => !unseen.includes(name))).to.have.length(coverage.objects);
      if (coverage.unseen.length > 0) expect(report.verdict).not.to.equal('certified');
    };
    fc.assert(fc.property(fc.array(file, { maxLength: 5 }), targets, holds), { seed: 11, numRuns: 200 });
  });

  it('counts pods with their workload', () => {
    const web = observed(deployment('web', {}, {}, { labels: { team: 'a' } }));
    const replica = observed(pod('web-1', {}, {}, { labels: { app: 'web' } }), web);
    const { coverage } = certify([web, replica, pod('other')], { targets: { selector: 'team=a' } });
    expect(coverage).to.deep.include({ objects: 2, workloads: 1, outOfScope: { objects: 1, workloads: 1, files: 0 } });
  });

  it('leaves workloads out of scope when no check reads them', () => {
    const { coverage, verdict } = certify(
      [empty('a'), deployment('b'), csv('op', { version: '1.0.0' })],
      {},
      chosen('operator-semantic-versioning'),
    );
    expect([verdict, coverage.workloads, coverage.outOfScope.workloads]).to.eql(['certified', 0, 1]);
    expect(coverage.unseen[0]).to.include({ name: 'a', blocking: false });
  });
});

describe('acceptUnseen', () => {
  const accepting = (entry) =>
    certify([deployment('web'), empty('odd')], { acceptUnseen: [{ reason: 'Known.', ...entry }] });

  for (const [entry, verdict, status] of [
    [{}, 'certified', 'used'],
    [{ kind: 'deployment', namespace: 'shop', name: 'o*', file: 'in.*' }, 'certified', 'used'],
    [{ name: 'web' }, 'incomplete', 'unused'],
    [{ file: 'other/**' }, 'incomplete', 'unused'],
    [{ expires: '2020-01-01' }, 'incomplete', 'expired'],
  ]) {
    it(`with ${JSON.stringify(entry)} is ${status}, and the run ${verdict}`, () => {
      const report = accepting(entry);
      expect([report.verdict, report.waivers[0].status]).to.eql([verdict, status]);
      expect(report.coverage.unseen.map(subjectOf)).to.eql(['Deployment/shop/odd']);
      expect(report.coverage.unseen[0].accepted).to.equal(status === 'used' ? 'Known.' : undefined);
      expect(report.problems.length).to.equal(status === 'used' ? 0 : 1);
    });
  }

  it('never accepts a file that does not parse', () => {
    const snapshot = snapshotOf({ 'a.yaml': [deployment('web')], 'b.yaml': 'kind: [' });
    const { verdict, coverage } = certifyFrozen(ON_ALL, snapshot, { acceptUnseen: [{ reason: 'All.' }] });
    expect([verdict, coverage.unseen[0].blocking, coverage.unseen[0].accepted]).to.eql(['incomplete', true, undefined]);
  });
});

describe('a scope that may be mistyped', () => {
  const labelled = service('web', { labels: { team: 'a' } });
  const operator = csv('op', { version: '1.0.0' });

  for (const [what, objects, targets, message] of [
    [
      'a namespace that nothing names',
      [deployment('web')],
      { namespaces: ['shop', 'shpo'] },
      'namespace shpo. Did you mean "shop"?',
    ],
    [
      'a namespace without the workloads',
      [deployment('web'), service('s', { namespace: 'ops' })],
      { namespaces: ['ops'] },
      'left out 1 workload',
    ],
    [
      'a selector without the workloads',
      [deployment('web'), labelled],
      { selector: 'team=a' },
      'the selector team=a left out 1 workload',
    ],
    ['a selector without the operators', [operator, labelled], { selector: 'team=a' }, 'left out 1 operator'],
    ['an operator selector', [deployment('web'), operator], { operatorSelectors: ['x=y'] }, 'No operator matches x=y'],
    ['a pod selector', [deployment('web'), labelled], { podSelectors: ['x=y'] }, 'No workload matches x=y'],
  ]) {
    it(`is incomplete with ${what}`, () => {
      const report = certify(objects, { targets });
      expect(report.verdict).to.equal('incomplete');
      expect(errorsOf(report)).to.include(message);
    });
  }

  for (const [what, objects, targets] of [
    [
      'an empty namespace that is declared',
      [deployment('web'), object('v1', 'Namespace', 'ops')],
      { namespaces: ['shop', 'ops'] },
    ],
    ['an operator selector and no operator', [deployment('web')], { operatorSelectors: ['x=y'] }],
    ['a selector and no workload', [labelled], { selector: 'team=a' }],
  ]) {
    it(`is certified with ${what}`, () => expect(certify(objects, { targets }).verdict).to.equal('certified'));
  }
});
