import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { certifyText, documents, fixture, runCheck, subjectOf } from '../../test/support/checks.ts';
import { podStatus } from '../../test/support/kubelet.ts';
import { controller, object, observed, pod, podSpec, withMetadata } from '../../test/support/objects.ts';
import { checks } from '../index.ts';
import { workingCustomResources, workingJobs, workingPods, workingWorkloads } from './index.ts';

// The tests' snapshots are taken at midnight.
const at = (secondsAgo) => new Date(Date.parse('2026-12-01T00:00:00Z') - secondsAgo * 1000).toISOString();
const condition = (type, status, more) => ({ type, status, ...more });
const podOf = (owner, name, status, metadata) => ({
  ...observed(pod(name, {}, {}, { labels: { app: 'web' }, ...metadata }), ...[owner ?? []].flat()),
  status,
});
const waiting = (reason, message) => podStatus('creating', { state: { waiting: { reason, message } } });
const warning = (about, reason, message, lastTimestamp = at(1)) =>
  observed(
    object('v1', 'Event', reason, {
      type: 'Warning',
      reason,
      message,
      lastTimestamp,
      involvedObject: { uid: about.metadata.uid },
    }),
  );

const STATES = {
  'compliant/undefined': 'working',
  'unknown/may-change': 'in progress',
  'non-compliant/may-change': 'broken',
  'non-compliant/final': 'failed',
  'non-compliant/undefined': 'failed this time',
};

/** Each row is a title, the objects, the state of each result, and what the reasons say. */
function table(check, rows) {
  describe(check.id, () => {
    for (const [title, objects, states, reason = /^/] of rows) {
      it(title, () => {
        const results = runCheck(check, objects).objects;
        expect(results.map(({ status, outlook }) => STATES[`${status}/${outlook}`])).to.eql([states].flat());
        expect(results.map((result) => `${subjectOf(result)}: ${result.reason}`).join()).to.match(reason);
      });
    }
  });
}

const ALL_UP = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
function workload(kind, status, spec, metadata) {
  const made = observed(controller(kind, 'web', {}, {}, { generation: 2, ...metadata }));
  return {
    ...made,
    spec: { ...made.spec, replicas: 2, ...spec },
    status: status && { observedGeneration: 2, ...status },
  };
}
const up = workload('StatefulSet', { ...ALL_UP, updateRevision: 'new' });
const half = workload('StatefulSet', { replicas: 1, updatedReplicas: 1 });
const withPod = (status, ...more) => [half, podOf(half, 'web-0', status, { creationTimestamp: at(60) }), ...more];
const firstPod = withPod()[1];
const updating = (spec) => {
  const set = workload('StatefulSet', { ...ALL_UP, updatedReplicas: 1, updateRevision: 'new' }, spec);
  return [set, podOf(set, 'web-0', podStatus('crashing'), { labels: { 'controller-revision-hash': 'old' } })];
};
const restarted = (restartCount, secondsAgo) =>
  podOf(
    up,
    'web-0',
    podStatus('ready', {
      restartCount,
      state: { running: { startedAt: at(secondsAgo) } },
      lastState: { terminated: { exitCode: 1, startedAt: at(secondsAgo + 60), finishedAt: at(secondsAgo + 40) } },
    }),
  );
const overdue = { conditions: [condition('Progressing', 'False', { reason: 'ProgressDeadlineExceeded' })] };
const daemons = { desiredNumberScheduled: 2, currentNumberScheduled: 2, numberReady: 2, numberAvailable: 2 };

table(workingWorkloads, [
  ['has no say on a manifest that kept its uid', [workload('Deployment')], []],
  ['waits for a status', [{ ...workload('Deployment'), status: {} }], 'in progress', /not seen yet/],
  [
    'takes no deadline from an earlier generation',
    [workload('Deployment', { ...overdue, observedGeneration: 1 })],
    'in progress',
  ],
  ['fails once the deadline has passed', [workload('Deployment', overdue)], 'failed'],
  [
    'waits for old replicas to go',
    [workload('Deployment', { ...ALL_UP, replicas: 3 })],
    'in progress',
    /remove 1 replica/,
  ],
  [
    'waits for minReadySeconds',
    [workload('Deployment', { ...ALL_UP, availableReplicas: 1 })],
    'in progress',
    /minReadySeconds/,
  ],
  [
    'says that a rollout is paused',
    [workload('Deployment', { ...ALL_UP, updatedReplicas: 0 }, { paused: true })],
    'in progress',
    /paused/,
  ],
  [
    'does not pass what is being deleted',
    [workload('Deployment', ALL_UP, {}, { deletionTimestamp: at(1) })],
    'in progress',
  ],
  ['judges a ReplicaSet of its own', [workload('ReplicaSet', { ...ALL_UP, updatedReplicas: undefined })], 'working'],
  ['waits for a DaemonSet to update', [workload('DaemonSet', daemons)], 'in progress', /updated 0 of 2/],
  ['does not wait for OnDelete', [workload('DaemonSet', daemons, { updateStrategy: { type: 'OnDelete' } })], 'working'],
  ['passes a DaemonSet for no node', [workload('DaemonSet', {})], 'working'],
  ['counts an old pod that blocks an ordered update', updating(), 'broken', /may have to be deleted/],
  ['does not count an old pod that will be replaced', updating({ podManagementPolicy: 'Parallel' }), 'in progress'],
  [
    'believes an old pod over counts that are ahead',
    [up, podOf(up, 'web-0', podStatus('ready'), { labels: { 'controller-revision-hash': 'old' } })],
    'in progress',
    /older revision old/,
  ],
  [
    'ignores a pod that was evicted and replaced',
    [up, podOf(up, 'web-9', { phase: 'Failed', reason: 'Evicted' })],
    'working',
  ],
  ['believes a crashing pod over counts that lag', [up, podOf(up, 'web-0', podStatus('crashing'))], 'broken'],
  ['does not pass a pod between two crashes', [up, restarted(3, 25)], 'in progress', /just started again/],
  ['passes a pod that has outlived its last run', [up, restarted(3, 35)], 'working'],
  ['passes a first restart', [up, restarted(1, 1)], 'working'],
  [
    'sees a crash before its back-off',
    withPod(podStatus('ready', { restartCount: 2, state: { terminated: { exitCode: 2 } } })),
    'broken',
    /exit code 2/,
  ],
  [
    'sees an init container crash',
    withPod({ initContainerStatuses: podStatus('crashing').containerStatuses }),
    'broken',
    /init container main.*OOMKilled/,
  ],
  ...['ErrImagePull', 'InvalidImageName', 'ErrImageNeverPull', 'CreateContainerError'].map((reason) => [
    `sees ${reason}`,
    withPod(waiting(reason)),
    'broken',
    new RegExp(reason),
  ]),
  [
    'redacts what it quotes',
    withPod(waiting('ErrImagePull', 'https://ada:hunter2@example.com')),
    'broken',
    /ada:\[redacted]@/,
  ],
  [
    'waits for a scheduling gate',
    withPod({ conditions: [condition('PodScheduled', 'False', { reason: 'SchedulingGated' })] }),
    'in progress',
    /SchedulingGated/,
  ],
  [
    'finds a missing Secret in an event',
    withPod(podStatus('creating'), warning(firstPod, 'FailedMount', 'secret "tls" not found')),
    'broken',
    /"tls"/,
  ],
  [
    'waits for a slow volume',
    withPod(podStatus('creating'), warning(firstPod, 'FailedMount', 'timed out')),
    'in progress',
    /timed out/,
  ],
  [
    'drops a failed mount once the pod runs',
    withPod(podStatus('ready', { ready: false }), warning(firstPod, 'FailedMount', 'secret "tls" not found')),
    'in progress',
  ],
  [
    'quotes a failing probe',
    withPod(podStatus('ready', { ready: false }), warning(firstPod, 'Unhealthy', 'statuscode: 503')),
    'in progress',
    /503/,
  ],
  [
    'finds a refused pod in an event',
    withPod(podStatus('ready'), warning(half, 'FailedCreate', 'exceeded quota')),
    'broken',
    /quota/,
  ],
  [
    'drops a refusal that a pod has followed',
    withPod(podStatus('ready'), warning(half, 'FailedCreate', 'exceeded quota', at(90))),
    'in progress',
  ],
]);

const custom = (name, status, metadata, ...owners) =>
  observed(object('example.com/v1', 'Database', name, { metadata: { generation: 2, ...metadata }, status }), ...owners);
const database = custom('orders');
const operand = (name, state, age) => podOf(database, name, podStatus(state), { creationTimestamp: at(age) });

table(workingPods, [
  [
    'says that no scheduler has placed it',
    [{ ...observed(pod('a')), status: { phase: 'Pending' } }],
    'in progress',
    /not up yet. It is not scheduled yet/,
  ],
  [
    'takes a running one for scheduled',
    [{ ...observed(pod('a')), status: { phase: 'Running' } }],
    'in progress',
    /not up yet. It is not ready/,
  ],
  ['passes a pod that has completed', [podOf(undefined, 'a', { phase: 'Succeeded' })], 'working'],
  ['waits for a pod', [podOf(undefined, 'a', podStatus('creating'))], 'in progress'],
  ['fails an evicted pod', [podOf(undefined, 'a', { phase: 'Failed', reason: 'Evicted' })], 'failed', /Evicted/],
  [
    'reports replicas once, on their custom resource',
    [database, operand('a', 'crashing', 9), operand('b', 'crashing', 9), operand('c', 'ready', 9)],
    'broken',
    /^Database.*1 more pod/,
  ],
  ['passes a pod that was replaced', [operand('a', 'failed', 9), operand('b', 'ready', 5)], 'working'],
  [
    'does not take an older pod for a replacement',
    [operand('a', 'failed', 5), operand('b', 'ready', 9)],
    'broken',
    /^Pod\/shop\/a/,
  ],
]);

const jobSpec = { template: { spec: podSpec({ restartPolicy: 'OnFailure' }) } };
const job = (name, type, age, ...owners) =>
  observed(
    object('batch/v1', 'Job', name, {
      spec: jobSpec,
      status: { startTime: at(age), conditions: type ? [condition(type, 'True')] : [] },
    }),
    ...owners,
  );
const cronJob = (status) =>
  observed(object('batch/v1', 'CronJob', 'nightly', { spec: { jobTemplate: { spec: jobSpec } }, status }));
const nightly = (...types) => types.map((type, index) => job(`run-${9 - index}`, type, 100 - index, cronJob()));
const running = job('migrate', undefined, 5);

table(workingJobs, [
  ['waits for a Job', [running], 'in progress'],
  [
    'does not wait for its own Job',
    [withMetadata(running, { labels: { 'app.kubernetes.io/name': 'kube-certify' } })],
    'working',
  ],
  ['does not wait for a suspended Job', [{ ...running, spec: { ...jobSpec, suspend: true } }], 'working'],
  ['lets a Job try again', [running, podOf(running, 'a', podStatus('crashing'))], 'in progress'],
  ['sees that a Job cannot pull', [running, podOf(running, 'a', waiting('ImagePullBackOff'))], 'broken'],
  ['sees a failure before the pods have ended', [job('migrate', 'FailureTarget', 5)], 'failed'],
  ['excuses an earlier run', [cronJob(), ...nightly('Failed', 'Complete')], 'working'],
  ['excuses it in a dump without the CronJob', nightly('Failed', 'Complete'), 'working'],
  ['does not wait for a scheduled run', [cronJob(), ...nightly('Failed', 'Complete', undefined)], 'working'],
  ['waits for one that follows a failure', [cronJob(), ...nightly('Failed', undefined)], 'in progress'],
  [
    'waits for one that crash-loops',
    [cronJob(), ...nightly(undefined), podOf(nightly(undefined)[0], 'a', podStatus('crashing'))],
    'in progress',
  ],
  [
    'reports the latest run on the CronJob',
    [cronJob(), ...nightly('Complete', 'Failed', 'Failed')],
    'failed this time',
    /^CronJob.*run-7/,
  ],
  ['excuses a run that a deleted success followed', [cronJob({ lastSuccessfulTime: at(5) }), ...nightly('Failed')], []],
]);

const says = (...conditions) => [custom('orders', { observedGeneration: 2, conditions })];
const notReady = { conditions: [condition('Ready', 'False')] };

table(workingCustomResources, [
  ['does not examine other conditions', says(condition('Synced', 'False')), []],
  [
    'survives any status',
    [custom('a', { conditions: [null, 3] }), custom('b', { conditions: 'x' }), custom('c', 'up')],
    [],
  ],
  ['passes', says(condition('Ready', 'True'), condition('Degraded', 'False')), 'working'],
  ['sees Available', says(condition('Available', false)), 'broken'],
  ['sees Degraded beside Ready', says(condition('Ready', 'True'), condition('Degraded', 'True')), 'broken'],
  ['ends the wait for Stalled', says(condition('Reconciling', 'True'), condition('Stalled', 'True')), 'failed'],
  [
    'waits for Reconciling',
    says(condition('Ready', 'False', { message: 'Resizing' }), condition('Reconciling', 'True')),
    'in progress',
    /Resizing/,
  ],
  ['waits for Unknown', says(condition('Ready', 'Unknown')), 'in progress'],
  [
    'waits for a status that is behind',
    [custom('a', { observedGeneration: 1, conditions: [condition('Ready', 'True')] })],
    'in progress',
  ],
  [
    'waits for a condition that is behind',
    says(condition('Ready', 'False', { observedGeneration: 1 }), condition('Degraded', 'False')),
    'in progress',
  ],
  [
    'reports a fault once, on the owner',
    [custom('orders', notReady), custom('part', notReady, {}, database)],
    'broken',
    /^Database\/shop\/orders/,
  ],
  [
    'reports a part whose owner says nothing of it',
    [...says(condition('Ready', 'True')), custom('part', notReady, {}, database)],
    ['broken', 'working'],
  ],
  [
    'is not fooled by a cycle of owners',
    [custom('orders', notReady, {}, custom('part')), custom('part', notReady, {}, database)],
    ['broken', 'broken'],
  ],
]);

describe('the recorded releases', () => {
  it('each get their verdict, and one finding for each cause', () => {
    const { items } = JSON.parse(readFileSync(fixture('releases.json'), 'utf8'));
    const selected = checks.filter(
      ({ suite, id }) => /^(health|references)$/.test(suite) || id === 'images-no-floating-tag',
    );
    const results = certifyText(selected, documents(items)).checks.flatMap(({ id, objects }) =>
      objects.flatMap(({ status, namespace, kind }) =>
        status === 'compliant' ? [] : `${namespace} ${kind} ${status === 'unknown' ? 'in progress' : id}`,
      ),
    );
    const inEach = (namespaces, what) => namespaces.split(' ').map((namespace) => `${namespace} ${what}`);
    expect(results).to.have.members([
      ...inEach(
        'crashloop imagepull missing-class missing-key missing-secret quota-refuses stuck-rollout two-releases unschedulable',
        'Deployment health-workloads',
      ),
      ...inEach('becomes-ready starting went-unready', 'Deployment in progress'),
      'database-down Database health-conditions',
      'failed-job Job health-jobs',
      'autoscaler-to-nothing HorizontalPodAutoscaler references-exist',
      'ingress-to-nothing Ingress references-exist',
      'missing-class PersistentVolumeClaim references-exist',
      'missing-key Deployment references-keys',
      'wrong-port-name Service references-ports',
    ]);
  });
});
