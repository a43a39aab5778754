import { expect } from 'chai';
import { snapshotOfExample } from '../../test/support/bundles.ts';
import { certifyFrozen, documents, runCheck } from '../../test/support/checks.ts';
import { csv, deployment, object, observed } from '../../test/support/objects.ts';
import {
  controllerOf,
  copyOf,
  earlyOperator,
  extension,
  granted,
  installedCsv,
  owning,
  subscription,
} from '../../test/support/operators.ts';
import { catalogsourceBundleCount } from './catalogsource-bundle-count.ts';
import { installSource } from './install-source.ts';
import { installStatusNoPrivileges } from './install-status-no-privileges.ts';
import { installStatusSucceeded } from './install-status-succeeded.ts';
import { multipleSameOperators } from './multiple-same-operators.ts';
import { podsNoHugepages } from './pods-no-hugepages.ts';
import { singleCrdOwner } from './single-crd-owner.ts';

const old = installedCsv('a.v1.0.0', 'ops', owning('Widget'), { phase: 'Replacing' });
const successor = installedCsv('a.v1.1.0', 'ops', { ...owning('Widget'), replaces: 'a.v1.0.0' });

describe('operator-install-status-succeeded', () => {
  it('judges an upgrade by the successor', () => {
    expect(runCheck(installStatusSucceeded, [old, successor]).counts).to.include({ compliant: 1, nonCompliant: 0 });
    expect(runCheck(installStatusSucceeded, [old]).status).to.equal('failed');
  });

  it('takes an install that is under way for in progress only under --wait', () => {
    const statusOf = (operator, waited) => {
      const snapshot = snapshotOfExample(documents([operator]), []);
      const header = { ...snapshot.header, source: { type: 'cluster', context: 'a', server: 'b', waited } };
      return certifyFrozen([installStatusSucceeded], { ...snapshot, header }).checks[0].objects[0].status;
    };
    const inPhase = (phase) => installedCsv('a', 'ops', {}, { phase });
    const progressing = (reason) =>
      extension('1.0.0', { conditions: [{ type: 'Progressing', status: 'True', reason }] });
    expect(statusOf(inPhase('Installing'), undefined)).to.equal('non-compliant');
    expect(
      [inPhase('Installing'), progressing('RollingOut'), inPhase('Failed'), progressing('Retrying')].map((each) =>
        statusOf(each, true),
      ),
    ).to.eql(['unknown', 'unknown', 'non-compliant', 'non-compliant']);
  });

  it("gives OLM's reason and message", () => {
    const failed = installedCsv('a', 'ops', {}, { phase: 'Failed', reason: 'NoOperatorGroup', message: 'no group' });
    expect(runCheck(installStatusSucceeded, [failed]).findings[0].fields).to.eql({
      reason: ['NoOperatorGroup'],
      message: ['no group'],
    });
  });

  it('judges both kinds of OLM v1, and takes the cause from Progressing', () => {
    const conditions = [
      { type: 'Installed', status: 'False', reason: 'Failed', message: 'No bundle installed' },
      { type: 'Progressing', status: 'True', reason: 'Retrying', message: 'no bundles found' },
    ];
    const { findings, passing } = runCheck(installStatusSucceeded, [
      extension('9.0.0', { conditions }),
      earlyOperator({}, { status: 'True' }),
    ]);
    expect([findings[0].fields.message, passing]).to.eql([['no bundles found'], ['Operator/early']]);
  });

  it('leaves manifests alone', () =>
    expect(runCheck(installStatusSucceeded, [csv('a'), extension('1.0.0')]).status).to.equal('skipped'));
});

describe('operator-install-source', () => {
  const statusWith = (source) => runCheck(installSource, [old, successor, source]).status;
  const source = subscription('ops', { installedCSV: 'a.v1.1.0' });

  it('links by installedCSV, in the same namespace and API group', () => {
    const elsewhere = subscription('far', source.status);
    const knative = { ...source, apiVersion: 'messaging.knative.dev/v1' };
    expect([source, elsewhere, knative].map(statusWith)).to.eql(['passed', 'failed', 'failed']);
  });

  it('accepts an upgrade that the Subscription has begun, and not one applied by hand', () => {
    const heading = (currentCSV) => subscription('ops', { installedCSV: 'a.v1.0.0', currentCSV });
    expect(['a.v1.1.0', 'a.v1.0.0'].map(heading).map(statusWith)).to.eql(['passed', 'failed']);
  });
});

describe('operator-install-status-no-privileges', () => {
  const pathsWith = (scope, apiGroups, resources) =>
    runCheck(installStatusNoPrivileges, [
      csv('a', granted(scope, { apiGroups, resources, verbs: ['get'] })),
    ]).findings.map(({ path }) => path);

  it('sees wildcards and namespaced permissions', () => {
    expect(pathsWith('permissions', ['*'], ['*'])).to.eql(['spec.install.spec.permissions[0].rules[0]']);
    expect(pathsWith('clusterPermissions', ['apps'], ['*'])).to.eql([]);
  });
});

describe('operator-multiple-same-operators', () => {
  it('fails a second install beyond the target namespaces, even of the same version', () => {
    const objects = [
      successor,
      installedCsv('a.v1.1.0', 'far'),
      installedCsv('b.v1.0.0', 'far'),
      installedCsv('b.v2.0.0', 'further'),
    ];
    const { findings } = runCheck(multipleSameOperators, objects, { targets: { namespaces: ['ops'] } });
    expect(findings.map(({ fields }) => fields.otherInstalls)).to.eql([['far/a.v1.1.0']]);
  });

  it("passes copies, an upgrade, and a package's earlier releases on disk", () => {
    const objects = [
      old,
      successor,
      copyOf(successor, 'blog'),
      csv('b.v1.0.0'),
      csv('b.v2.0.0', { replaces: 'b.v1.0.0' }),
    ];
    expect(runCheck(multipleSameOperators, objects).status).to.equal('passed');
  });
});

describe('operator-single-crd-owner', () => {
  it('fails an owner that is not under test, and passes an upgrade', () => {
    const config = { targets: { namespaces: ['ops'] } };
    const { findings } = runCheck(singleCrdOwner, [successor, installedCsv('b', 'far', owning('Widget'))], config);
    expect(findings.map(({ fields }) => fields)).to.eql([{ crd: ['widgets.example.com'], otherOwners: ['far/b'] }]);
    expect(runCheck(singleCrdOwner, [old, successor], config).status).to.equal('passed');
  });
});

describe('operator-pods-no-hugepages', () => {
  it("judges an operator's own workloads only", () => {
    const huge = { resources: { limits: { 'hugepages-1Gi': '1Gi' } } };
    const objects = [successor, ...controllerOf(successor, 'manager', huge), observed(deployment('router', {}, huge))];
    expect(runCheck(podsNoHugepages, objects).failing).to.eql(['Deployment/ops/manager']);
  });
});

describe('operator-catalogsource-bundle-count', () => {
  const catalog = (size) => {
    const entries = [
      { name: 'a.v1.1.0' },
      ...Array.from({ length: size - 1 }, (_, index) => ({ name: `a.v2.0.${index}` })),
    ];
    const status = { catalogSource: 'big', catalogSourceNamespace: 'olm', channels: [{ entries }, { entries }] };
    return object('packages.operators.coreos.com/v1', 'PackageManifest', 'a', {
      metadata: { namespace: 'olm' },
      status,
    });
  };

  it('counts each bundle once, and allows a thousand', () => {
    expect(runCheck(catalogsourceBundleCount, [successor, catalog(1000)]).passing).to.eql(['CatalogSource/olm/big']);
    expect(runCheck(catalogsourceBundleCount, [successor, catalog(1001)]).failing).to.eql(['CatalogSource/olm/big']);
  });

  it('does not pass a subscribed catalog that shows no package', () => {
    const source = subscription('ops', { installedCSV: 'a.v1.1.0' }, { source: 'down', sourceNamespace: 'olm' });
    expect(runCheck(catalogsourceBundleCount, [successor, source, catalog(2)]).status).to.equal('error');
  });
});
