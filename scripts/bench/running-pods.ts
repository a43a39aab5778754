// What admission, the scheduler and a kubelet add to a pod. It makes each replica differ from the others.
import { hash } from 'node:crypto';
import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import type { KubeObject } from '../../lib/kubernetes/api/objects.ts';

export const PODS_PER_NODE = 100;

const TOKEN_SOURCES = [
  { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
  { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
  { downwardAPI: { items: [{ path: 'namespace', fieldRef: { fieldPath: 'metadata.namespace' } }] } },
];
const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';
const CONDITIONS = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];

const address = (first: number, index: number): string =>
  [first, index >> 16, (index >> 8) & 255, index & 255].join('.');

export function node(index: number): KubeObject {
  const name = `node-${index}`;
  const labels = { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64' };
  const capacity = { cpu: '64', memory: '256Gi', pods: '110' };
  return { apiVersion: 'v1', kind: 'Node', metadata: { name, labels }, status: { capacity, allocatable: capacity } };
}

export function running(pod: KubeObject, index: number, nodes: number): KubeObject {
  const spec = pod.spec as V1PodSpec;
  const idOf = (text: string): string => hash('sha256', text);
  const volume = `kube-api-access-${idOf(String(index)).slice(0, 5)}`;
  const volumeMounts = [{ name: volume, mountPath: TOKEN_PATH, readOnly: true }];
  const time = (delay: number): string => new Date(Date.UTC(2026, 0, 1, 0, 0, index + delay)).toISOString();
  const statusOf = ({ name, image = '' }: V1Container): object => ({
    name,
    image,
    imageID: image.includes('@') ? image.replace(/:[^:@]+@/, '@') : `${image.split(':')[0]}@sha256:${idOf(image)}`,
    containerID: `containerd://${idOf(`${index}/${name}`)}`,
    ready: true,
    started: true,
    restartCount: 0,
    state: { running: { startedAt: time(4) } },
    volumeMounts: volumeMounts.map((mount) => ({ ...mount, recursiveReadOnly: 'Disabled' })),
  });
  const [hostIP, podIP] = [address(172, index % nodes), address(10, index)];
  return {
    ...pod,
    spec: {
      ...spec,
      nodeName: `node-${index % nodes}`,
      serviceAccountName: 'default',
      containers: spec.containers.map((container) => ({ ...container, volumeMounts })),
      volumes: [{ name: volume, projected: { sources: TOKEN_SOURCES } }],
    },
    status: {
      phase: 'Running',
      qosClass: 'Burstable',
      conditions: CONDITIONS.map((type, step) => ({ type, status: 'True', lastTransitionTime: time(step) })),
      hostIP,
      hostIPs: [{ ip: hostIP }],
      podIP,
      podIPs: [{ ip: podIP }],
      startTime: time(0),
      containerStatuses: spec.containers.map(statusOf),
    },
  };
}
