// Releases under the real controller manager and scheduler.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { loadAll } from 'js-yaml';
import { startControllers } from '../scripts/control-plane.ts';
import { locateProgram } from '../scripts/programs.ts';
import { subjectOf } from './support/checks.ts';
import { beforeWithPrograms, useEmptyCluster } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { kubectl } from './support/kubectl.ts';
import { startKubelet } from './support/kubelet.ts';
import { loadObjects } from './support/load-objects.ts';
import { clusterObject, controller, deployment, DIGEST, object, podSpec, withMetadata } from './support/objects.ts';

const withSpec = (target, spec) => ({ ...target, spec: { ...target.spec, ...spec } });
const job = (spec) =>
  object('batch/v1', 'Job', 'migrate', { spec: { template: { spec: podSpec({ restartPolicy: 'Never' }) }, ...spec } });
const ofRelease = (target, name) => withMetadata(target, { annotations: { 'meta.helm.sh/release-name': name } });
const hungry = deployment('hungry', {}, { resources: { requests: { cpu: '100' } } });
const everyKind = ['Deployment', 'StatefulSet', 'DaemonSet'].map((kind) => controller(kind, kind.toLowerCase()));

/** By namespace: what its containers do, and its objects. */
const RELEASES = {
  starts: ['creating', everyKind],
  heals: ['crashing', [withSpec(deployment('web'), { replicas: 5 })]],
  stays: ['creating', [deployment('web')]],
  overdue: ['creating', [withSpec(deployment('web'), { progressDeadlineSeconds: 1 }), controller('StatefulSet', 'db')]],
  upgrades: ['ready', [deployment('web', {}, { image: 'app:latest' })]],
  partition: [
    'ready',
    [withSpec(controller('StatefulSet', 'db'), { replicas: 2, updateStrategy: { rollingUpdate: { partition: 1 } } })],
  ],
  refused: ['ready', [...everyKind, job()]],
  migrates: ['failed', [job({ backoffLimit: 0 })]],
  two: ['ready', [ofRelease(deployment('web'), 'shop'), ofRelease(hungry, 'batch')]],
  urgent: ['ready', [deployment('web', { priorityClassName: 'urgent' })]],
};

const outcomes = (report, status) =>
  report.checks.flatMap(({ objects }) => objects.filter((each) => each.status === status));

describe('a release under real controllers', function () {
  this.timeout(180_000);
  const states = Object.fromEntries(Object.entries(RELEASES).map(([namespace, [state]]) => [namespace, state]));
  let stopKubelet;
  after(() => stopKubelet?.());
  const plane = useEmptyCluster();
  beforeWithPrograms(async () => {
    locateProgram('kubectl');
    startControllers(plane);
    stopKubelet = await startKubelet(plane, states);
    const labelsOf = (name) => (name === 'refused' ? { 'pod-security.kubernetes.io/enforce': 'restricted' } : {});
    await loadObjects(plane, [
      ...Object.keys(RELEASES).map((name) =>
        clusterObject('v1', 'Namespace', name, { metadata: { labels: labelsOf(name) } }),
      ),
      clusterObject('scheduling.k8s.io/v1', 'PriorityClass', 'urgent', { value: 1 }),
    ]);
    const items = Object.entries(RELEASES).flatMap(([namespace, [, objects]]) =>
      objects.map((each) => withMetadata(each, { namespace })),
    );
    kubectl(plane, ['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  });

  const live = (namespace, ...flags) => ['--kubeconfig', plane.kubeconfig, '-n', namespace, ...flags];
  const run = (...args) => workspace().run(live(...args));

  /** Runs until the controllers have got as far as `isReached` asks. */
  async function runUntil(isReached, ...args) {
    for (; ; await sleep(300)) {
      const result = await run(...args);
      if (isReached(result.report)) return result;
    }
  }
  const isSettled = (report) => outcomes(report, 'unknown').length === 0;

  /** Starts a wait, and returns once its log matches. */
  async function waitingFor(namespace, pattern) {
    const child = workspace().start(['run', ...live(namespace, '--wait', '10m')]);
    const exit = once(child, 'close').then(([status]) => ({ status, log }));
    let log = '';
    const matched = new Promise((resolve) =>
      child.stderr.on('data', (text) => pattern.test((log += text)) && resolve()),
    );
    await Promise.race([matched, exit]);
    return { child, exit };
  }

  it('says in a plain log what it waits for, and ends when kubectl rollout status does', async () => {
    const { exit } = await waitingFor('starts', /Deployment starts\/deployment .*waiting: ContainerCreating/);
    states.starts = 'ready';
    const { status, log } = await exit;
    expect(status, log).to.equal(0);
    expect(log)
      .to.match(/^Waiting, \w+ of 10m0s:\n[^]*^Nothing is in progress after/m)
      .and.not.include('\u001b');
    for (const { kind, metadata } of everyKind)
      expect(kubectl(plane, ['rollout', 'status', '-n', 'starts', '--watch=false', kind, metadata.name])).to.match(
        /rolled out|complete/,
      );
  });

  it('reports crashing replicas once, and not at all if they heal within the wait', async () => {
    const { report } = await runUntil(isSettled, 'heals', '--checks', 'health');
    expect(outcomes(report, 'non-compliant').map(({ reason }) => reason)).to.eql([
      'Deployment heals/web has 0 of 5 replicas ready. The container main is in CrashLoopBackOff after 4 restarts. It last ended with OOMKilled, exit code 137.',
    ]);
    const { exit } = await waitingFor('heals', /CrashLoopBackOff/);
    states.heals = 'ready';
    expect((await exit).status).to.equal(0);
  });

  it('is incomplete when the wait runs out', async () => {
    const { status, stdout, stderr } = await run('stays', '--wait', '1s');
    expect([status, stdout.includes('--wait'), stderr.includes('The wait ran out')]).to.eql([3, true, true]);
  });

  it('stops on SIGINT', async () => {
    const { child, exit } = await waitingFor('stays', /Waiting/);
    child.kill('SIGINT');
    expect((await exit).status).to.equal(130);
  });

  it('stops waiting for the rest once a deadline has passed', async () => {
    const { status, stderr, report } = await run('overdue', '--wait', '10m');
    expect(status).to.equal(1);
    expect(stderr).to.match(/Stopped waiting .*ProgressDeadlineExceeded/);
    expect(outcomes(report, 'unknown').map(subjectOf)).to.eql(['StatefulSet/overdue/db']);
  });

  it('certifies an upgrade whose old pods are still being deleted, and one that a partition holds back', async () => {
    for (const [namespace, name] of [
      ['upgrades', 'deployment/web'],
      ['partition', 'statefulset/db'],
    ]) {
      await run(namespace, '--wait', '10m');
      kubectl(plane, ['set', 'image', '-n', namespace, name, `main=app:2@${DIGEST}`]);
    }
    // The kubelet's part in replacing a pod of a StatefulSet.
    while (!kubectl(plane, ['get', 'pods', '-n', 'partition']).includes('Terminating')) await sleep(200);
    kubectl(plane, ['delete', 'pod', '-n', 'partition', 'db-1', '--force']);
    for (const namespace of ['upgrades', 'partition']) {
      const { status, stdout } = await run(namespace, '--wait', '10m');
      expect(status, stdout).to.equal(0);
    }
    expect(kubectl(plane, ['get', 'pods', '-n', 'upgrades'])).to.include('Terminating');
  });

  it('gives the reason for pods that cannot be created, also from a dump and from a snapshot', async () => {
    await runUntil(isSettled, 'refused', '--checks', 'health');
    const dump = kubectl(plane, ['get', 'all,events', '-n', 'refused', '-o', 'json']);
    const place = workspace({ 'dump.json': dump });
    for (const source of [live('refused', '--save-snapshot', 's.jsonl'), ['-f', 's.jsonl'], ['-f', 'dump.json']]) {
      const findings = outcomes((await place.run([...source, '--checks', 'health'])).report, 'non-compliant');
      expect(findings.map(({ kind }) => kind)).to.have.members(['Deployment', 'StatefulSet', 'DaemonSet', 'Job']);
      for (const { reason } of findings) expect(reason).to.match(/cannot be created: .*violates PodSecurity/);
    }
  });

  it('fails for a Job that reached its backoff limit', async () => {
    const { status, report } = await run('migrates', '--wait', '10m', '--checks', 'health');
    expect(status).to.equal(1);
    expect(outcomes(report, 'non-compliant')[0].reason).to.match(
      /^Job migrates\/migrate .*BackoffLimitExceeded.*OOMKilled/,
    );
  });

  it('judges one Helm release of two', async () => {
    expect((await run('two', '--release', 'shop', '--wait', '10m')).status).to.equal(0);
    const { report } = await runUntil(isSettled, 'two', '--release', 'batch', '--checks', 'health');
    expect(outcomes(report, 'non-compliant')[0].reason).to.match(/two\/hungry .*cannot be scheduled.*Insufficient cpu/);
    const absent = await run('two', '--release', 'till');
    expect([absent.status, absent.stdout.includes('release till')]).to.eql([3, true]);
  });

  it('names the cluster and the user, and the command that prints a missing right', async () => {
    const { report } = await run('urgent', '--wait', '10m');
    const uid = kubectl(plane, ['get', 'namespace', 'kube-system', '-o', 'jsonpath={.metadata.uid}']);
    expect(report.snapshot.source).to.include({ clusterUid: uid, user: 'local' });

    const rights = loadAll((await workspace().cli(['rbac', ...live('urgent', '--user', 'ada')])).stdout);
    const apply = (items) =>
      kubectl(plane, ['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    apply(rights.filter(({ metadata }) => metadata.namespace));
    const tenant = await run('urgent', '--as', 'ada');
    expect(tenant.status).to.equal(3);
    expect(tenant.stdout).to.include('priorityclasses').and.include('kube-certify rbac');
    expect(tenant.report.snapshot.source).not.to.have.property('clusterUid');
    apply(rights);
    expect((await run('urgent', '--as', 'ada')).status).to.equal(0);
  });
});
