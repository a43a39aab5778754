import { expect } from 'chai';
import { recording, runCheck } from '../../test/support/checks.ts';
import {
  csv,
  deployment,
  object,
  observed,
  operatorGroup,
  pod,
  template,
  withMetadata,
} from '../../test/support/objects.ts';
import {
  controllerOf,
  copyOf,
  extension,
  inNamespace,
  installedCsv,
  installedGroup,
  running,
  supporting,
} from '../../test/support/operators.ts';
import { dedicatedNamespace } from './dedicated-namespace.ts';

describe('tenancy-dedicated-namespace', () => {
  const operator = installedCsv('a', 'ops');
  const outcome = (...objects) =>
    runCheck(dedicatedNamespace, [
      operator,
      installedGroup('ops', 'shop'),
      ...controllerOf(operator, 'manager'),
      ...objects,
    ]);
  const stray = (name, ...owners) => observed(inNamespace('ops', pod(name)), ...owners);

  it('lists each stranger of the recorded cluster by its offence', () => {
    const { failing, findings } = runCheck(dedicatedNamespace, recording());
    expect(failing).to.eql(['Namespace/ns1', 'Namespace/selector-ops']);
    expect(findings[0].fields).to.eql({
      operators: ['op1.v1.2.0', 'op2.v0.9.1'],
      targetNamespaces: ['ns2'],
      foreignOperators: ['op3.v2.0.0'],
      operandPods: ['misplaced-0'],
      workloadPods: ['workload-pod'],
    });
  });

  it('lets no selector hide a pod', () => {
    const config = { targets: { namespaces: ['ns1'], selector: 'app=none' } };
    expect(runCheck(dedicatedNamespace, recording(), config).failing).to.eql(['Namespace/ns1']);
  });

  it('passes finished and terminating pods', () => {
    const leaving = withMetadata(stray('leaving'), { deletionTimestamp: '2026-01-01T00:00:00Z' });
    expect(outcome({ ...stray('done'), status: { phase: 'Succeeded' } }, leaving).status).to.equal('passed');
  });

  it('takes neither a copy nor an owner that is gone for an operator', () => {
    const copy = copyOf(installedCsv('b', 'far', supporting('AllNamespaces')), 'ops');
    const gone = installedCsv('gone', 'ops');
    expect(outcome(copy, stray('p', copy), stray('q', gone)).findings[0].fields.workloadPods).to.eql(['p', 'q']);
  });

  it('cannot judge a pod whose owner is of a kind that the input lacks', () => {
    const { status, objects } = outcome(stray('p', object('apps/v1', 'StatefulSet', 'db')));
    expect([status, objects[0].fields.unjudged]).to.eql(['error', ['p']]);
  });

  it('comes to an end when owners form a cycle', () => {
    const [first, second] = ['x', 'y'].map((name) => inNamespace('ops', object('v1', 'ConfigMap', name)));
    expect(outcome(observed(first, second), observed(second, first), stray('p', first)).status).to.equal('failed');
  });

  for (const [modes, status] of [
    [['AllNamespaces'], 'passed'],
    [['SingleNamespace'], 'failed'],
    [['AllNamespaces', 'SingleNamespace'], 'error'],
  ]) {
    it(`gives "${status}" for a copy without its original that supports ${modes}`, () => {
      expect(outcome(copyOf(installedCsv('b', 'far', supporting(...modes)), 'ops')).status).to.equal(status);
    });
  }

  it("counts a ClusterExtension's controllers as an operator's", () => {
    const tenant = extension('1.0.0', {}, { config: { inline: { watchNamespace: 'shop' } } });
    const objects = [tenant, ...controllerOf(tenant, 'manager')];
    expect(runCheck(dedicatedNamespace, objects).status).to.equal('passed');
    expect(runCheck(dedicatedNamespace, [...objects, stray('p')]).status).to.equal('failed');
  });

  it('judges the workloads of manifests, which have no pods yet', () => {
    const objects = [
      csv('a', running('manager')),
      operatorGroup({ targetNamespaces: ['blog'] }),
      deployment('manager'),
      deployment('web'),
    ];
    expect(runCheck(dedicatedNamespace, objects).findings[0].fields.declaredWorkloads).to.eql(['web']);
  });

  it('counts a CronJob between its runs as it does during them', () => {
    const spec = { template: template('export') };
    const batch = (kind, rest, ...owners) =>
      observed(inNamespace('ops', object('batch/v1', kind, 'export', rest)), ...owners);
    const cronJob = batch('CronJob', { spec: { jobTemplate: { spec } } });
    const job = batch('Job', { spec }, cronJob);
    const done = { status: { conditions: [{ type: 'Complete', status: 'True' }] } };
    const [between] = outcome(cronJob, { ...job, ...done }).findings;
    const [during] = outcome(cronJob, job, stray('export-0', job)).findings;
    expect([between.fields.declaredWorkloads, during.fields.declaredWorkloads]).to.eql([['export'], undefined]);
    expect(between.fingerprint).to.equal(during.fingerprint);
    const hiding = batch('CronJob', { spec: { jobTemplate: { spec } } }, job);
    expect(outcome(hiding, batch('Job', { spec, ...done })).status, 'behind a finished owner').to.equal('failed');
    expect([done, {}].map((state) => outcome(batch('Job', { spec, ...state })).status)).to.eql(['passed', 'failed']);
  });

  it('still judges the home of an operator that a variable makes watch everything', () => {
    const widened = controllerOf(operator, 'other', { env: [{ name: 'WATCH_NAMESPACE' }] });
    expect(outcome(...widened, stray('p')).status).to.equal('failed');
  });

  it('finds an operator from elsewhere in manifests, which hold no copies', () => {
    const far = [csv('b'), operatorGroup({ targetNamespaces: ['ops'] })];
    expect(outcome(...far).findings[0].fields.foreignOperators).to.eql(['b']);
  });

  it('keeps its fingerprint when a pod is replaced, and changes it for a new offender', () => {
    const web = observed(inNamespace('ops', deployment('web')));
    const fingerprint = (...pods) => outcome(web, ...pods).findings[0].fingerprint;
    expect(fingerprint(stray('web-1', web))).to.equal(fingerprint(stray('web-2', web)));
    expect(fingerprint(stray('web-1', web))).not.to.equal(fingerprint(stray('web-1', web), stray('new')));
  });
});
