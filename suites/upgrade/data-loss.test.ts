import { expect } from 'chai';
import { withEarlier } from '../../lib/snapshot/earlier.ts';
import { assembleSnapshot, hashed } from '../../lib/snapshot/snapshot.ts';
import { certifyFrozen, outcomeOf } from '../../test/support/checks.ts';
import { clusterObject, deployment, object, observed, withMetadata } from '../../test/support/objects.ts';
import { application, fluxKustomization, helmRelease } from '../../test/support/repository.ts';
import { runUpgrade } from '../../test/support/upgrades.ts';
import { dataLoss } from './data-loss.ts';

const claim = (annotations?) => object('v1', 'PersistentVolumeClaim', 'data', { metadata: { annotations }, spec: {} });
const crd = clusterObject('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
  spec: { group: 'example.com', scope: 'Namespaced', names: { kind: 'Widget', plural: 'widgets' }, versions: [] },
});

/** Whether `held` is lost when its installer becomes `later`, or goes away too. */
function isLost(installer, held, later, file = 'app/objects.yaml') {
  const header = { source: { type: 'files', files: [], skipped: [] }, namespaces: [], problems: [] };
  const state = (entries) =>
    assembleSnapshot({ ...header, units: [{ name: 'app', kind: installer.kind }] }, entries.map(hashed));
  const installing = (each) => ({ object: each, installs: { units: ['app'] } });
  const before = state([installing(installer), { object: held, unit: 'app', origin: { file, line: 1, offsets: [] } }]);
  const snapshot = withEarlier(state(later ? [installing(later)] : []), before, { against: 'earlier' });
  const { status } = outcomeOf(certifyFrozen([dataLoss], snapshot).checks[0]);
  expect(status).to.be.oneOf(['passed', 'failed']);
  return status === 'failed';
}

describe('upgrade-data-loss', () => {
  it('finds a claim, a Namespace and a CRD that go away, each at its earlier line', () => {
    const holders = [claim(), clusterObject('v1', 'Namespace', 'archive'), crd];
    const { findings } = runUpgrade(dataLoss, [deployment('web'), deployment('idle'), ...holders], [deployment('web')]);
    expect(findings.map(({ name, location }) => `${name}:${location.line}`)).to.have.members([
      'data:5',
      'archive:7',
      'widgets.example.com:9',
    ]);
  });

  it('leaves alone what only a cluster held, and what is out of scope', () => {
    expect(runUpgrade(dataLoss, [observed(claim())], [deployment('web')]).status).to.equal('skipped');
    expect(runUpgrade(dataLoss, [claim()], [], { targets: { namespaces: ['till'] } }).status).to.equal('skipped');
  });

  it("takes Flux's prune as it will be, and its deletion policy when the Kustomization goes", () => {
    const flux = (spec) => fluxKustomization('app', spec);
    const [pruning, keeping] = [flux({ prune: true }), flux({ prune: false })];
    expect(isLost(keeping, claim(), pruning)).to.equal(true);
    expect(isLost(pruning, claim(), keeping)).to.equal(false);
    expect(isLost(pruning, claim({ 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }), pruning)).to.equal(false);
    expect(isLost(pruning, claim({ 'helm.sh/resource-policy': 'keep' }), pruning), "Helm's word").to.equal(true);
    expect(isLost(flux({ prune: true, deletionPolicy: 'Orphan' }), claim())).to.equal(false);
    expect(isLost(flux({ prune: false, deletionPolicy: 'Delete' }), claim())).to.equal(true);
  });

  it("tells Argo CD's pruning from its deletion of an Application", () => {
    const app = application('app', { path: 'app' });
    const cascading = withMetadata(app, { finalizers: ['resources-finalizer.argocd.argoproj.io'] });
    const marked = (options) => claim({ 'argocd.argoproj.io/sync-options': options });
    expect(isLost(app, marked('Validate=false, Prune=false'), app)).to.equal(false);
    expect(isLost(app, marked('Delete=false'), app)).to.equal(true);
    expect(isLost(app, claim())).to.equal(false);
    expect(isLost(cascading, marked('Prune=false'))).to.equal(true);
    expect(isLost(cascading, marked('Delete=false'))).to.equal(false);
  });

  it("knows that Helm never deletes a chart's crds/", () => {
    const release = helmRelease('app');
    expect(isLost(release, crd, release, 'web/crds/widget.yaml')).to.equal(false);
    expect(isLost(release, crd, release, 'web/templates/crds/widget.yaml')).to.equal(true);
    expect(isLost(release, crd, release, 'charts/crds/templates/widget.yaml')).to.equal(true);
    expect(isLost(release, claim({ 'helm.sh/resource-policy': 'keep' }))).to.equal(false);
  });
});
