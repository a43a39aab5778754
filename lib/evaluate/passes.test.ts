import { expect } from 'chai';
import { checks } from '../../suites/index.ts';
import { certifyFrozen, documents } from '../../test/support/checks.ts';
import { deployment, object } from '../../test/support/objects.ts';
import { compliant, nonCompliant } from '../check/check.ts';
import { SERVICE_ACCOUNT } from '../kubernetes/api/kinds.ts';
import { namespaceNamed } from '../kubernetes/api/objects.ts';
import { compareReports } from '../report/compare.ts';
import { snapshotOfManifests } from '../sources/files/assemble.ts';
import { readManifest } from '../sources/files/manifest.ts';
import { lookup } from '../views/resources.ts';
import { workloads } from '../views/workloads/workloads.ts';

const CHECKS = checks.filter(({ id }) => ['labels-selector-matches', 'images-no-floating-tag'].includes(id));
const web = deployment('web');
const floating = deployment('web', {}, { image: 'nginx' });
const service = object('v1', 'Service', 'web', { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } });

/** `groups` has the objects of each unit, and under "loose" those of none. */
function certify(groups, { config = {}, settings = {}, selected = CHECKS } = {}) {
  const snapshot = snapshotOfManifests(
    Object.entries(groups).map(([name, objects]) => readManifest(documents(objects), name)),
    [],
  );
  for (const entry of snapshot.entries) if (entry.origin.file !== 'loose') entry.unit = entry.origin.file;
  const names = Object.keys(groups).filter((name) => name !== 'loose');
  snapshot.header.units = names.map((name) => ({ name, kind: 'kustomization', ...settings }));
  return certifyFrozen(selected, snapshot, config);
}
const verdicts = ({ units }) => Object.fromEntries(units.map(({ name, verdict }) => [name, verdict]));
const findings = (report) =>
  report.checks.flatMap(({ objects }) => objects.filter(({ status }) => status === 'non-compliant'));

describe('units', () => {
  it("do not see each other's objects", () => {
    const report = certify({ staging: [web, service], prod: [deployment('other'), service] });
    expect([report.verdict, verdicts(report)]).to.eql([
      'not-certified',
      { staging: 'certified', prod: 'not-certified' },
    ]);
    expect(report.coverage).to.include({ objects: 4, workloads: 2 });
  });

  it('see each other when they are deployed together', () => {
    const groups = { pods: [web], services: [service, deployment('other')] };
    expect(certify(groups, { settings: { deployment: 'shop' } }).verdict).to.equal('certified');
  });

  it('see loose objects, which see them and are judged once', () => {
    expect(certify({ loose: [web], a: [service, deployment('other')] }).verdict).to.equal('certified');
    expect(certify({ loose: [service, deployment('other')], a: [web] }).verdict).to.equal('certified');
    expect(findings(certify({ loose: [floating], a: [service], b: [service] })).map(({ unit }) => unit)).to.eql([
      undefined,
    ]);
  });

  it('are incomplete each by itself', () =>
    expect(verdicts(certify({ a: [web], b: [deployment('web', { containers: [] })] }))).to.eql({
      a: 'certified',
      b: 'incomplete',
    }));

  it('are all incomplete when a check breaks down, since what it missed could be in any', () => {
    const broken = { ...CHECKS[0], id: 'broken', run: () => expect.fail('broken') };
    expect(verdicts(certify({ a: [web], b: [web] }, { selected: [...CHECKS, broken] }))).to.eql({
      a: 'incomplete',
      b: 'incomplete',
    });
  });

  it('are not applicable if only an advisory check examined something, and that was no workload', () => {
    const config = { checks: { advisory: ['labels-selector-matches'] } };
    expect(verdicts(certify({ a: [web], b: [service] }, { config }))).to.eql({ a: 'certified', b: 'not-applicable' });
  });

  it('get no verdict when the scope leaves them out, unless -n only placed them', () => {
    const groups = { a: [web], b: [deployment('web', {}, { image: 'nginx' }, { namespace: 'ops' })] };
    const config = { targets: { namespaces: ['shop'] } };
    expect(verdicts(certify(groups, { config }))).to.eql({ a: 'certified' });
    expect(verdicts(certify(groups, { config, settings: { allNamespaces: true } }))).to.eql({
      a: 'certified',
      b: 'not-certified',
    });
  });

  it('keep a finding that their workload causes on a loose object or a Namespace', () => {
    const blaming = {
      ...CHECKS[0],
      inputs: { workloads, accounts: lookup(SERVICE_ACCOUNT) },
      run: ({ workloads, accounts }) =>
        workloads.flatMap((workload) => [
          compliant(workload.at(), 'Fine.'),
          nonCompliant(accounts.all[0], 'Shared.'),
          nonCompliant(namespaceNamed('shop'), 'Open.'),
        ]),
    };
    const report = certify(
      { loose: [object('v1', 'ServiceAccount', 'web')], a: [web], b: [web] },
      { selected: [blaming] },
    );
    expect(findings(report).map(({ unit, kind }) => `${unit} ${kind}`)).to.have.members([
      'a Namespace',
      'b Namespace',
      'a ServiceAccount',
      'b ServiceAccount',
    ]);
  });

  it('are waived one by one', () => {
    const config = { waivers: [{ check: 'images-*', unit: '*/staging', reason: 'It tracks the branch.' }] };
    const report = certify({ 'apps/staging': [floating], 'apps/prod': [floating] }, { config });
    expect(verdicts(report)).to.eql({ 'apps/staging': 'certified', 'apps/prod': 'not-certified' });
  });

  it('have fingerprints of their own, unless there is only one', () => {
    const fingerprints = (groups) => findings(certify(groups)).map(({ fingerprint }) => fingerprint);
    expect(fingerprints({ prod: [floating] })).to.eql(fingerprints({ loose: [floating] }));
    const [prod, staging] = fingerprints({ prod: [floating], staging: [floating] });
    expect(prod).not.to.equal(staging);
    expect(fingerprints({ prod: [web], staging: [floating] })).to.eql([staging]);
  });

  it("do not inherit each other's place in a baseline", () => {
    const counts = (earlier, later) => {
      const comparison = compareReports(certify(earlier), certify(later));
      return [comparison.new.length, comparison.unchanged.length, comparison.fixed.length];
    };
    expect(counts({ prod: [web], staging: [floating] }, { prod: [floating], staging: [web] })).to.eql([1, 0, 1]);
    expect(counts({ loose: [floating] }, { prod: [floating], staging: [web] })).to.eql([0, 1, 0]);
    expect(counts({ old: [floating] }, { renamed: [floating] })).to.eql([0, 1, 0]);
  });
});
