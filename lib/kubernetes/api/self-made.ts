// The objects that a cluster has before anyone deploys anything.
import { isObserved, type KubeObject } from './objects.ts';

const ANY = /^/;
const SYSTEM_NAMESPACE = /^kube-(system|public|node-lease)$/;

/** By kind, the names of those that Kubernetes or OpenShift makes. */
const NAMES: Record<string, RegExp> = {
  ServiceAccount: /^(default|builder|deployer)$/,
  ConfigMap: /^(kube-root-ca|openshift-service-ca)\.crt$/,
  Service: /^kubernetes$/,
  RoleBinding: /^system:/,
  PriorityClass: /^system-/,
  APIService: /^v\w+\.([\w.]+\.k8s\.io|\w*)$/,
  ServiceCIDR: /^kubernetes$/,
  Endpoints: ANY,
  EndpointSlice: ANY,
  IPAddress: ANY,
  Lease: ANY,
  CSINode: ANY,
};

export function isMadeByKubernetes(object: KubeObject): boolean {
  const { kind, metadata } = object;
  if (!isObserved(object)) return false;
  return (
    (Object.hasOwn(NAMES, kind) && Boolean(NAMES[kind]?.test(metadata.name))) ||
    metadata.labels?.['kubernetes.io/bootstrapping'] !== undefined ||
    metadata.annotations?.['apf.kubernetes.io/autoupdate-spec'] !== undefined ||
    (SYSTEM_NAMESPACE.test(metadata.namespace ?? '') && (kind === 'ServiceAccount' || kind === 'ConfigMap'))
  );
}
