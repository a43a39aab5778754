// What the API server does to an object of each kind between decoding it and asking the policies.
import { isDeepStrictEqual } from 'node:util';
import type * as k8s from '@kubernetes/client-node';
import { type CelFields, Unknown } from '../cel/unknown.ts';
import { ALLOCATED } from './defaults.ts';

/** Its structs are copies and may be changed. Its labels and other maps may be the snapshot's own. */
type Decoded<Spec> = { metadata: k8s.V1ObjectMeta; spec: Spec; status?: CelFields };

const allocated = ALLOCATED as never;
const APP_ARMOR_PROFILES = new Map([
  ['runtime/default', { type: 'RuntimeDefault' }],
  ['unconfined', { type: 'Unconfined' }],
]);
const NODE_FAILURES = ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'];

/** The profile that a container's annotation of old names, unless the whole pod has it already. */
function annotatedAppArmor(
  { metadata, spec }: Decoded<k8s.V1PodSpec>,
  name: string,
): k8s.V1AppArmorProfile | undefined {
  const annotation = metadata.annotations?.[`container.apparmor.security.beta.kubernetes.io/${name}`] ?? '';
  const profile = annotation.startsWith('localhost/')
    ? { type: 'Localhost', localhostProfile: annotation.slice('localhost/'.length) }
    : APP_ARMOR_PROFILES.get(annotation);
  return isDeepStrictEqual(profile, spec.securityContext?.appArmorProfile) ? undefined : profile;
}

function pod(object: Decoded<k8s.V1PodSpec>, isObserved: boolean): void {
  const { spec } = object;
  for (const container of [...(spec.containers ?? []), ...(spec.initContainers ?? [])]) {
    const { name, resources = {}, ports = [] } = container;
    const appArmorProfile = annotatedAppArmor(object, name);
    if (appArmorProfile) container.securityContext = { appArmorProfile, ...container.securityContext };
    if (resources.limits) resources.requests = { ...resources.limits, ...resources.requests };
    if (spec.hostNetwork) for (const port of ports) port.hostPort ??= port.containerPort;
  }
  spec.enableServiceLinks ??= true;
  object.status = { phase: 'Pending', qosClass: new Unknown("the pod's quality of service class") };
  if (isObserved && spec.nodeName)
    spec.nodeName = new Unknown('whether the pod had its node before it was scheduled', false) as never;

  // The admission plugins that are on by default: ServiceAccount, Priority and DefaultTolerationSeconds.
  spec.serviceAccount = spec.serviceAccountName ??= 'default';
  const ofClass = spec.priorityClassName && (new Unknown("the pod's PriorityClass") as never);
  spec.priority ??= ofClass || 0;
  spec.preemptionPolicy ??= ofClass || 'PreemptLowerPriority';
  const tolerations = spec.tolerations ?? [];
  const added = NODE_FAILURES.filter(
    (taint) => !tolerations.some(({ key = taint, effect = 'NoExecute' }) => key === taint && effect === 'NoExecute'),
  ).map((key) => ({ key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 }));
  spec.tolerations = [...tolerations, ...added];
}

/** A CronJob's template gets none of this. */
function job({ metadata, spec }: Decoded<k8s.V1JobSpec>): void {
  if (spec.parallelism === undefined) spec.completions ??= 1;
  spec.parallelism ??= 1;
  spec.backoffLimit ??= spec.backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1;
  spec.completionMode ??= 'NonIndexed';
  spec.suspend ??= false;
  spec.manualSelector ??= false;
  spec.podReplacementPolicy ??= spec.podFailurePolicy ? 'Failed' : 'TerminatingOrFailed';
  const template = (spec.template.metadata ??= {});
  const given = template.labels;
  if (!spec.manualSelector) {
    const { uid = '' } = metadata;
    const selected = { 'batch.kubernetes.io/controller-uid': uid };
    const names = { 'job-name': metadata.name ?? '', 'batch.kubernetes.io/job-name': metadata.name ?? '' };
    template.labels = { 'controller-uid': uid, ...selected, ...names, ...given };
    spec.selector = { ...spec.selector, matchLabels: { ...selected, ...spec.selector?.matchLabels } };
  }
  if (template.labels) metadata.labels ??= template.labels;
}

function service({ spec }: Decoded<k8s.V1ServiceSpec>): void {
  const isBalanced = spec.type === 'LoadBalancer';
  if (spec.type === 'NodePort' || (isBalanced && spec.allocateLoadBalancerNodePorts))
    for (const port of spec.ports ?? []) port.nodePort ??= allocated;
  if (isBalanced && spec.externalTrafficPolicy === 'Local') spec.healthCheckNodePort ??= allocated;
}

function autoscaler({ spec: { behavior } }: Decoded<k8s.V2HorizontalPodAutoscalerSpec>): void {
  if (!behavior) return;
  const rate = (type: string, value: number): k8s.V2HPAScalingPolicy => ({ type, value, periodSeconds: 15 });
  const rules = { selectPolicy: 'Max', policies: [rate('Percent', 100)] };
  const upwards = { ...rules, stabilizationWindowSeconds: 0, policies: [rate('Pods', 4), ...rules.policies] };
  behavior.scaleUp = { ...upwards, ...behavior.scaleUp };
  behavior.scaleDown = { ...rules, ...behavior.scaleDown };
}

const protectedBy =
  (finalizer: string) =>
  ({ metadata }: Decoded<unknown>): void => {
    if (!metadata.finalizers?.includes(finalizer)) metadata.finalizers = [...(metadata.finalizers ?? []), finalizer];
  };

/** By type key. */
export const ON_CREATE: Record<string, (object: Decoded<never>, isObserved: boolean) => void> = {
  Pod: pod,
  Service: service,
  'Job.batch': job,
  'HorizontalPodAutoscaler.autoscaling': autoscaler,
  PersistentVolume: protectedBy('kubernetes.io/pv-protection'),
  PersistentVolumeClaim(claim: Decoded<k8s.V1PersistentVolumeClaimSpec>) {
    const { spec } = claim;
    if (spec.dataSource) spec.dataSourceRef ??= spec.dataSource;
    else if (spec.dataSourceRef && !spec.dataSourceRef.namespace) spec.dataSource = spec.dataSourceRef;
    protectedBy('kubernetes.io/pvc-protection')(claim);
  },
  Namespace({ metadata }) {
    metadata.labels = { ...metadata.labels, 'kubernetes.io/metadata.name': metadata.name ?? '' };
  },
  ReplicationController({ metadata, spec }: Decoded<k8s.V1ReplicationControllerSpec>) {
    const labels = spec.template?.metadata?.labels;
    if (labels) metadata.labels ??= labels;
  },
  'DaemonSet.apps'({ metadata }) {
    metadata.annotations = { ...metadata.annotations, 'deprecated.daemonset.template.generation': '1' };
  },
  'StatefulSet.apps'({ spec }: Decoded<k8s.V1StatefulSetSpec>) {
    for (const claim of spec.volumeClaimTemplates ?? [])
      Object.assign(claim, { apiVersion: 'v1', kind: 'PersistentVolumeClaim' });
  },
};
