import type { V1PodSpec } from '@kubernetes/client-node';
import { compliant, defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { DEPLOYMENT, NAMESPACE, type Pod } from '../../lib/kubernetes/api/kinds.ts';
import { isObserved, type KubeObject, type Labels, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { type Lookup, lookup } from '../../lib/views/resources.ts';
import { containersIn } from '../../lib/views/workloads/containers.ts';
import { type Workload, workloads } from '../../lib/views/workloads/workloads.ts';
import { manifests, pinned, pod } from '../examples.ts';
import { isMeshProxy } from '../pod-rules.ts';
import { EXTENDED } from '../scenarios.ts';

const MODE = 'istio.io/dataplane-mode';
const INJECT = 'sidecar.istio.io/inject';
const REVISION = 'istio.io/rev';

const isIstiod = ({ metadata }: KubeObject): boolean => metadata.labels?.app === 'istiod' || metadata.name === 'istiod';

const hasProxy = (spec?: V1PodSpec): boolean =>
  spec !== undefined &&
  containersIn(spec).some((slot) => isMeshProxy(slot.spec) && ['regular', 'sidecar'].includes(slot.role));

/** Istio's node agent marks each pod that it has taken into the ambient mesh. */
const isEnrolled = ({ metadata, spec }: Pod): boolean =>
  hasProxy(spec) || metadata.annotations?.['ambient.istio.io/redirection'] === 'enabled';

/** Whether Istio would inject its proxy into a new pod. */
function asksForProxy({ labels, annotations }: Workload, namespace: Labels): boolean {
  const injection = namespace['istio-injection'];
  if ((labels[INJECT] ?? annotations[INJECT]) === 'false' || (injection && injection !== 'enabled')) return false;
  return labels[INJECT] === 'true' || Boolean(injection ?? labels[REVISION] ?? namespace[REVISION]);
}

function judge(workload: Workload, namespaces: Lookup<KubeObject>): Result {
  const place = workload.at();
  const pods = workload.pods.filter(isObserved);
  const outside = pods.filter((each) => !isEnrolled(each));
  if (pods.length > 0 && outside.length === 0) return compliant(place, 'Its pods are in the mesh.');

  const namespace = namespaces.named(workload.namespace ?? '')?.metadata.labels ?? {};
  // Istio leaves pods on the host's network alone, whatever their labels say.
  const canJoin = !workload.spec.hostNetwork;
  if (canJoin && (workload.labels[MODE] ?? namespace[MODE]) === 'ambient')
    return compliant(place, 'It is labelled for the ambient mesh.');
  if (pods.length > 0)
    return nonCompliant(
      place,
      `${outside.length} of its ${pods.length} pods are outside the mesh, with neither an istio-proxy container nor ambient mode.`,
      {
        outsideMesh: outside.map(nameOf),
      },
    );
  if (hasProxy(workload.spec) || (canJoin && asksForProxy(workload, namespace)))
    return compliant(place, "Its pods will have Istio's proxy.");
  const unread = namespaces.unread();
  return unread
    ? unknown(place, `It has no pods, and its namespace may put them in the mesh, but ${unread}.`)
    : nonCompliant(
        workload.at('metadata.labels'),
        'Neither its labels nor those of its namespace put its pods in the mesh.',
      );
}

const besideIstiod = (workload: string): string =>
  manifests(
    workload,
    `
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: istiod, namespace: istio-system, labels: {app: istiod}}
    spec:
      selector: {matchLabels: {app: istiod}}
      template:
        metadata: {labels: {app: istiod}}
        spec: {containers: [{name: discovery, image: "${pinned('docker.io/istio/pilot:1.24.2')}"}]}`,
  );

export const serviceMeshUsage = defineCheck({
  id: 'platform-alteration-service-mesh-usage',
  suite: 'platform-alteration',
  ...EXTENDED,
  mandatoryIn: [],
  description:
    'Where Istio is installed, every workload is in its mesh, through the `istio-proxy` sidecar or through ambient mode.',
  rationale:
    'A platform with a mesh relies on it for mutual TLS, access policy and traffic metrics. A pod outside it has none of these, and peers that demand mutual TLS refuse it.',
  remediation:
    'Label the namespace `istio-injection: enabled` or `istio.io/dataplane-mode: ambient`, remove any opt-out from the template, and restart the pods.',
  certsuite: {
    comparison: 'mixed',
    difference:
      'A proxy that runs as a native sidecar passes, and so does ambient mode; certsuite fails both. An istiod of any revision and namespace is found, where certsuite skips the check unless it is `istio-system/istiod`.',
  },
  examples: { failing: besideIstiod(pod()), passing: besideIstiod(pod({ metadata: `labels: {${INJECT}: "true"}` })) },
  inputs: {
    workloads,
    deployments: lookup(DEPLOYMENT, { optional: true, everywhere: true, labelSelector: 'app=istiod' }),
    namespaces: lookup(NAMESPACE, { optional: true, metadataOnly: true }),
  },
  skipReason: 'No workload is in scope.',
  whyPassedOver: ({ workloads, deployments }) =>
    workloads.length > 0 && !deployments.all.some(isIstiod) && 'The input holds no istiod Deployment.',
  *run({ workloads, deployments, namespaces }) {
    const isInstalled = deployments.all.some(isIstiod);
    const unread = isInstalled ? undefined : deployments.unread();
    if (!isInstalled && !unread) return;
    for (const workload of workloads.filter(({ object }) => !isIstiod(object))) {
      const result = judge(workload, namespaces);
      yield unread && result.status === 'non-compliant'
        ? unknown(result.place, `${result.reason} That is a fault if Istio is installed, and ${unread}.`)
        : result;
    }
  },
});
