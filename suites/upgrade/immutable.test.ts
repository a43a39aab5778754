import { expect } from 'chai';
import { cache, crd } from '../../test/support/crds.ts';
import { deployment, object, observed, template } from '../../test/support/objects.ts';
import { disagreements } from '../../test/support/updates.ts';
import { runUpgrade } from '../../test/support/upgrades.ts';
import { immutable } from './immutable.ts';

const job = (container, annotations) =>
  object('batch/v1', 'Job', 'migrate', {
    metadata: { annotations },
    spec: { template: template('migrate', { restartPolicy: 'Never' }, container) },
  });
const statusOf = (before, after) => runUpgrade(immutable, [before].flat(), [after].flat()).status;
const unchanging = { 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] };

describe('upgrade-immutable', () => {
  it("agrees with the API server's recorded verdicts on updates", () =>
    expect(disagreements(immutable, 'updates', ({ accepted }) => !accepted)).to.eql([]));

  it('names each field that changes, and what must be recreated', () => {
    const { findings } = runUpgrade(immutable, [job({ image: 'app:1' })], [job({ image: 'app:2', args: ['-v'] })]);
    expect(findings.map(({ path }) => path)).to.have.members(
      ['image', 'args'].map((field) => `spec.template.spec.containers[0].${field}`),
    );
    expect(findings.map(({ reason }) => reason)).to.include(
      'image changes from "app:1" to "app:2", but spec.template cannot be updated. The Job would have to be deleted and created again.',
    );
  });

  for (const [key, value, status] of [
    ['helm.sh/hook', 'pre-upgrade', 'passed'],
    ['argocd.argoproj.io/hook', 'PreSync', 'passed'],
    ['argocd.argoproj.io/sync-options', 'Force=true,Replace=true', 'passed'],
    ['argocd.argoproj.io/sync-options', 'Replace=true', 'failed'],
    ['kustomize.toolkit.fluxcd.io/force', 'Enabled', 'passed'],
    ['kustomize.toolkit.fluxcd.io/force', 'disabled', 'failed'],
  ])
    it(`has ${status} on a changed Job with ${key}: ${value}`, () =>
      expect(statusOf(job({ image: 'app:1' }), job({ image: 'app:2' }, { [key]: value }))).to.equal(status));

  it('leaves a hook alone only if its policy deletes it', () => {
    const under = ([tool, policy]) => {
      const annotations = { [`${tool}/hook`]: 'PreSync', [`${tool}/hook-delete-policy`]: policy };
      return statusOf(job({ image: 'app:1' }, annotations), job({ image: 'app:2' }, annotations));
    };
    expect(
      [
        ['helm.sh', 'hook-failed'],
        ['argocd.argoproj.io', 'HookFailed'],
        ['helm.sh', 'hook-failed,hook-succeeded'],
      ].map(under),
    ).to.eql(['failed', 'failed', 'passed']);
  });

  it('sees a change in a redacted value, and shows neither value', () => {
    const withPassword = (value) => job({ env: [{ name: 'DB_PASSWORD', value }] });
    const secret = (password, more) => object('v1', 'Secret', 'db', { stringData: { password }, ...more });
    const resource = (password) => [crd({ password: { type: 'string', ...unchanging } }), cache({ password })];
    for (const make of [withPassword, (value) => secret(value, { immutable: true }), resource]) {
      const outcome = runUpgrade(immutable, [make('correct-horse')].flat(), [make('battery-staple')].flat());
      expect([outcome.status, statusOf(make('correct-horse'), make('correct-horse'))]).to.eql(['failed', 'passed']);
      expect(JSON.stringify(outcome.objects)).not.to.match(/horse|staple/);
    }
    expect(statusOf(secret('a'), secret('b'))).to.equal('passed');
    expect(statusOf(secret('a'), secret('a', { type: 'example.com/login' }))).to.equal('failed');
  });

  it('finds a strategy that only server-side apply cannot change to', () => {
    const web = (annotations, strategy) => {
      const { metadata, spec, ...rest } = deployment('web');
      return { ...rest, metadata: { ...metadata, annotations }, spec: { ...spec, strategy } };
    };
    const onServer = { 'argocd.argoproj.io/sync-options': 'ServerSideApply=true' };
    const after = (strategy, annotations) =>
      statusOf(web(annotations, strategy), web(annotations, { type: 'Recreate' }));
    expect([
      after({}, onServer),
      after({}, {}),
      after({ rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } }, onServer),
    ]).to.eql(['failed', 'passed', 'passed']);
  });

  it('does not decide what only the cluster knows', () => {
    const service = (spec) => object('v1', 'Service', 'web', { spec: { ports: [{ port: 80 }], ...spec } });
    expect(statusOf(service(), service({ clusterIP: '10.96.0.9' }))).to.equal('error');
    expect(statusOf(job({ image: 'app:1' }), job({ image: '${IMAGE}' }))).to.equal('error');
  });

  it("takes a claim's phase and capacity from the cluster", () => {
    const claim = (storage, status) =>
      object('v1', 'PersistentVolumeClaim', 'data', {
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
        status,
      });
    const bound = observed(claim('10Gi', { phase: 'Bound', capacity: { storage: '5Gi' } }));
    expect(['20Gi', '6Gi', '4Gi'].map((size) => statusOf(bound, claim(size)))).to.eql(['passed', 'passed', 'failed']);
    expect(statusOf(observed(claim('10Gi', { phase: 'Pending' })), claim('20Gi'))).to.equal('failed');
  });

  it('compares a set in any order, and keeps the default that a resource got from its earlier CRD', () => {
    const zones = (type) =>
      crd({ zones: { type: 'array', items: { type: 'string' }, 'x-kubernetes-list-type': type, ...unchanging } });
    const reordered = (type) =>
      statusOf([zones(type), cache({ zones: ['a', 'b'] })], [zones(type), cache({ zones: ['b', 'a'] })]);
    expect([reordered('set'), reordered('atomic')]).to.eql(['passed', 'failed']);
    const engine = (value) =>
      crd({ engine: { type: 'string', default: value, ...unchanging }, size: { type: 'integer' } });
    const after = (spec) => statusOf([engine('rows'), cache({ size: 1 })], [engine('columns'), cache(spec)]);
    expect([after({ size: 2 }), after({ engine: 'columns' })]).to.eql(['passed', 'failed']);
  });
});
