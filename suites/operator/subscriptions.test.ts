import { expect } from 'chai';
import { runCheck } from '../../test/support/checks.ts';
import { withMetadata } from '../../test/support/objects.ts';
import { extension, installedCsv, subscription } from '../../test/support/operators.ts';
import { notDeprecated } from './not-deprecated.ts';
import { subscriptionHealthy } from './subscription-healthy.ts';
import { versionPinned } from './version-pinned.ts';

const condition = (type, reason = type, status = 'True') => ({ type, status, reason, message: `about ${type}` });
const installed = (status = {}, spec = {}) =>
  subscription(
    'ops',
    { installedCSV: 'a.v1', currentCSV: 'a.v1', ...status },
    { source: 'own', sourceNamespace: 'olm', ...spec },
  );
const saying = (...conditions) => installed({ conditions });

describe('operator-subscription-healthy', () => {
  const run = (...objects) => runCheck(subscriptionHealthy, [installedCsv('a.v1', 'ops'), ...objects]);
  const catalogs = (health) =>
    installed({
      conditions: [condition('CatalogSourcesUnhealthy')],
      catalogHealth: Object.entries(health).map(([name, healthy]) => ({
        catalogSourceRef: { name, namespace: 'olm' },
        healthy,
      })),
    });
  const upgrading = (...conditions) => installed({ currentCSV: 'a.v2', conditions });

  for (const [situation, given, status] of [
    ['a failure that is over', saying(condition('ResolutionFailed', '', 'False')), 'passed'],
    ['its catalog unhealthy', catalogs({ own: false, spare: true }), 'failed'],
    ['its catalog gone', catalogs({ spare: true }), 'failed'],
    ['no catalog at all', catalogs({}), 'failed'],
    ['another catalog unhealthy', catalogs({ own: true, spare: false }), 'passed'],
    ['an upgrade that waits for approval', upgrading(condition('InstallPlanPending', 'RequiresApproval')), 'passed'],
    ['an upgrade under way', upgrading(condition('InstallPlanPending', 'Installing')), 'error'],
    ['a bundle that is being unpacked', saying(condition('BundleUnpacking')), 'error'],
    ['an upgrade that failed', installed({ currentCSV: 'a.v2', state: 'UpgradeFailed' }), 'failed'],
    ['an upgrade whose InstallPlan is gone', upgrading(condition('InstallPlanMissing')), 'failed'],
    ['an InstallPlan that went after its work', saying(condition('InstallPlanMissing')), 'passed'],
    ['the old CSV already replaced', installed({ installedCSV: 'a.v0' }), 'passed'],
    ['its CSV gone', installed({ installedCSV: 'a.v0', currentCSV: 'a.v0' }), 'failed'],
    ['no status yet', subscription('ops'), 'error'],
    ['only a manifest', withMetadata(subscription('ops'), { uid: undefined }), 'skipped'],
  ]) {
    it(`gives "${status}" with ${situation}`, () => expect(run(given).status).to.equal(status));
  }

  it("reports each failure with OLM's reason", () => {
    const types = ['ResolutionFailed', 'BundleUnpackFailed', 'InstallPlanFailed'];
    const { findings } = run(saying(...types.map((type) => condition(type))));
    expect(findings.map(({ reason }) => /"about (\w+)"/.exec(reason)[1])).to.eql(types);
  });

  it('names --wait while it installs', () => expect(run(subscription('ops')).reason).to.include('--wait'));

  it('takes no CSV for gone that a dump may just lack', () =>
    expect(runCheck(subscriptionHealthy, [installed()]).status).to.equal('error'));
});

describe('operator-not-deprecated', () => {
  const reasons = (given) => runCheck(notDeprecated, [given]).findings.map(({ reason }) => reason.split('.')[0]);

  it('reports each level once, and the sum only where it stands alone', () => {
    const conditions = ['Deprecated', 'PackageDeprecated', 'BundleDeprecated'].map((type) => condition(type));
    expect(reasons(saying(...conditions))).to.eql(['Its package is deprecated', 'Its bundle is deprecated']);
    expect(reasons(saying(conditions[0]))).to.have.length(1);
  });

  it("reads a ClusterExtension's conditions", () => {
    const conditions = [condition('ChannelDeprecated'), condition('BundleDeprecated', 'NotDeprecated', 'False')];
    expect(reasons(extension('1.0.0', { conditions }))).to.eql(['Its channel is deprecated']);
  });
});

describe('operator-version-pinned', () => {
  it('takes manual approval for no pin once the install has left its startingCSV', () => {
    const statusOf = (startingCSV) =>
      runCheck(versionPinned, [installed({}, { installPlanApproval: 'Manual', startingCSV })]).status;
    expect(['a.v0', 'a.v1', undefined].map(statusOf)).to.eql(['failed', 'passed', 'passed']);
  });
});
