// Writes what a kubelet would: its Node, and the statuses of the pods that the scheduler gave it.
import { setTimeout as sleep } from 'node:timers/promises';
import { node } from './objects.ts';

const LONG_AGO = '2020-01-01T00:00:00Z';
const crash = { terminated: { reason: 'OOMKilled', exitCode: 137, startedAt: LONG_AGO, finishedAt: LONG_AGO } };

/** The phase of a pod, and the status of its container. */
const STATES = {
  creating: ['Pending', { state: { waiting: { reason: 'ContainerCreating' } } }],
  ready: ['Running', { ready: true, state: { running: { startedAt: LONG_AGO } } }],
  crashing: ['Running', { restartCount: 4, state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: crash }],
  failed: ['Failed', { state: crash }],
};

export function podStatus(state, container = {}) {
  const [phase, usual] = STATES[state];
  const status = { name: 'main', image: 'app', imageID: '', ready: false, restartCount: 0, ...usual, ...container };
  return {
    phase,
    conditions: [{ type: 'Ready', status: status.ready ? 'True' : 'False' }],
    containerStatuses: [status],
  };
}

/** `states` has a key of STATES for each namespace, and may be changed. A pod that is being deleted is left as it is. */
export async function startKubelet(plane, states) {
  const capacity = { cpu: '16', memory: '64Gi', pods: '110' };
  await plane.request('POST', '/api/v1/nodes', node('worker', {}, { status: { capacity, allocatable: capacity } }));
  let isRunning = true;
  const written = new Map();
  const loop = (async () => {
    for (; isRunning; await sleep(200)) {
      for (const pod of (await plane.request('GET', '/api/v1/pods')).body.items) {
        const { namespace, name, uid, deletionTimestamp } = pod.metadata;
        const state = states[namespace];
        if (!pod.spec.nodeName || !state || deletionTimestamp || written.get(uid) === state) continue;
        const path = `/api/v1/namespaces/${namespace}/pods/${name}/status`;
        const { code } = await plane.request('PUT', path, { ...pod, status: { ...pod.status, ...podStatus(state) } });
        if (code === 200) written.set(uid, state);
      }
    }
  })();
  return () => {
    isRunning = false;
    return loop;
  };
}
