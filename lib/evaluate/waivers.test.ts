import { expect } from 'chai';
import { noFloatingTag } from '../../suites/images/no-floating-tag.ts';
import { certifyText, documents } from '../../test/support/checks.ts';
import { deployment, pod } from '../../test/support/objects.ts';
import { reportOn } from '../../test/support/reports.ts';
import { Waivers } from './waivers.ts';

const containers = ['main', 'istio-proxy'].map((name) => ({ name, image: 'nginx' }));
const manifests = documents([
  deployment('legacy-web', { containers }),
  pod('legacy-job', {}, { image: 'nginx' }, { namespace: 'till' }),
]);
const waived = (waiver) =>
  certifyText([noFloatingTag], manifests, { waivers: [{ check: noFloatingTag.id, reason: 'Vendor.', ...waiver }] });
const namesWaived = ({ checks }) =>
  checks[0].objects.filter(({ status }) => status === 'waived').map(({ name, container }) => `${name}/${container}`);
const warnings = ({ problems }) => problems.map(({ message }) => message).join('\n');

describe('a waiver', () => {
  it('certifies, and leaves the findings visible with its reason', () => {
    const { verdict, checks, problems } = waived({ expires: '2999-01-01' });
    expect([verdict, problems]).to.eql(['certified', []]);
    expect(checks[0].counts).to.include({ waived: 3, compliant: 0, nonCompliant: 0 });
    expect(checks[0].objects[0].waiver).to.eql({ reason: 'Vendor.', expires: '2999-01-01' });
    expect(checks[0].objects[0].reason).to.include('nginx');
  });

  for (const [narrowing, expected] of [
    [{ container: 'istio-*' }, ['legacy-web/istio-proxy']],
    [{ namespace: 'till' }, ['legacy-job/main']],
    [{ kind: 'pod' }, ['legacy-job/main']],
    [{ check: 'images-*', name: 'legacy-w?b', container: 'main' }, ['legacy-web/main']],
    [{ path: '*.containers[1].image' }, ['legacy-web/istio-proxy']],
    [{ path: '*.hostNetwork' }, []],
    [{ name: '*-job' }, ['legacy-job/main']],
    [{ name: 'legacy' }, []],
    [{ name: 'legacy.web' }, []],
    [{ kind: 'Pod', namespace: 'shop' }, []],
  ]) {
    it(`with ${JSON.stringify(narrowing)} covers ${expected.join() || 'nothing, and is called unused'}`, () => {
      const report = waived(narrowing);
      expect([report.verdict, namesWaived(report)]).to.eql(['not-certified', expected]);
      expect(/waivers\[0\].*is unused/.test(warnings(report))).to.equal(expected.length === 0);
    });
  }

  it('that has expired covers nothing, and is reported', () => {
    const report = waived({ expires: '2020-01-01' });
    expect([report.verdict, namesWaived(report)]).to.eql(['not-certified', []]);
    expect(warnings(report))
      .to.include('expired on 2020-01-01')
      .and.include('for every object, with the reason "Vendor."');
  });

  it("holds through its last day, by the snapshot's time", () => {
    const waiver = { check: 'a', reason: 'r', expires: '2021-03-31' };
    const at = (time) =>
      new Waivers({ waivers: [waiver], acceptUnseen: [] }, time).forCheck('a')({ subject: pod('p') });
    expect([at('2021-03-31T23:59:59.999Z'), at('2021-04-01T00:00:00.000Z')]).to.eql([waiver, undefined]);
  });

  it('that is misspelt is reported with a guess', () => {
    expect(warnings(waived({ check: 'images-no-floting-tag' }))).to.include(`Did you mean "${noFloatingTag.id}"?`);
    expect(warnings(waived({ check: 'images' }))).to.include('Did you mean "images-*"?');
  });

  it('does not cover what went unseen, and is not called unused for that', () => {
    const waivers = [{ check: 'a', name: 'a-unseen', reason: 'r' }];
    expect(reportOn(['a'], ['a-unseen'], { waivers })).to.deep.include({ verdict: 'incomplete', problems: [] });
    expect(reportOn(['a'], ['a-unseen', 'a-bad'], { waivers }).problems).to.eql([]);
  });

  it('is in use though an earlier one covers the same', () => {
    const waiver = { check: 'a', reason: 'r' };
    expect(reportOn(['a'], ['a-bad'], { waivers: [waiver, waiver] }).problems).to.eql([]);
  });
});
