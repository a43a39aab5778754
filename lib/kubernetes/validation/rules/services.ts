// Services, and the endpoints behind them.
import type * as k8s from '@kubernetes/client-node';
import { shown } from '../faults.ts';
import { type Relation, type RuleTable, rulesFor, type ValueRule, type WrittenValue } from '../type-rules.ts';
import {
  all,
  between,
  cidr,
  demandedIf,
  dnsLabel,
  dnsSubdomain,
  each,
  forbiddenIf,
  ipAddress,
  ipFamily,
  neededIf,
  orEmpty,
  portNumber,
  portNumberOrName,
  qualifiedName,
  repeated,
} from '../value-rules.ts';
import { NEEDS_SPEC } from './workloads.ts';

type ServiceSpec = WrittenValue<k8s.V1ServiceSpec>;

const clusterIp: ValueRule<string> = (text, at) =>
  text !== 'None' && ipAddress(text, at) && 'must be an IP address or "None"';
const reachableIp = all(
  ipAddress,
  (text: string) =>
    /^(127\.|169\.254\.|224\.0\.0\.|0\.0\.0\.0$|::1?$|fe80:)/.test(text) &&
    'must not be a loopback, link-local or unspecified address',
);

const unnamedPorts = (ports: { name?: string }[]): Relation[] =>
  ports.map(({ name }, index) => neededIf(ports.length > 1, `ports[${index}].name`, name, 'each of several ports'));

function portRelations({ ports = [] }: ServiceSpec): Relation[] {
  const numbered = ports.map((port, index) => ({ ...port, index }));
  const twins = repeated(numbered, ({ name }) => name);
  const others = numbered.filter((port) => !twins.includes(port));
  return [
    ...unnamedPorts(ports),
    ...(['port', 'nodePort'] as const).flatMap((field) =>
      repeated(others, (port) => port[field] && `${port[field]}/${port.protocol || 'TCP'}`).map((port): Relation => [
        `ports[${port.index}].${field}`,
        `is ${port[field]}, which the Service has twice for one protocol`,
      ]),
    ),
  ];
}

function typeRelations(spec: ServiceSpec): Relation[] {
  const type = spec.type || 'ClusterIP';
  const because = `the type ${type}`;
  const isExposed = type === 'NodePort' || type === 'LoadBalancer';
  const isInternal = type === 'ClusterIP' || type === 'ExternalName';
  const isHeadless = (spec.clusterIP || spec.clusterIPs?.[0]) === 'None';
  const hasNoBalancer = isInternal || type === 'NodePort';
  return [
    neededIf(isExposed || (type === 'ClusterIP' && !isHeadless), 'ports', spec.ports, 'a Service with a cluster IP'),
    neededIf(type === 'ExternalName', 'externalName', spec.externalName, because),
    demandedIf(
      type === 'ExternalName' && spec.externalName,
      'externalName',
      spec.externalName,
      dnsSubdomain(spec.externalName?.replace(/\.$/, '') ?? ''),
    ),
    demandedIf(isExposed && isHeadless, 'clusterIP', 'None', `a Service of ${because} cannot be headless`),
    ...(['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy'] as const).map((name) =>
      forbiddenIf(type === 'ExternalName', name, spec[name], because),
    ),
    ...(['loadBalancerSourceRanges', 'loadBalancerClass', 'allocateLoadBalancerNodePorts'] as const).map((name) =>
      forbiddenIf(hasNoBalancer, name, spec[name], because),
    ),
    forbiddenIf(
      type === 'ExternalName' || (type === 'ClusterIP' && !spec.externalIPs?.length),
      'externalTrafficPolicy',
      spec.externalTrafficPolicy,
      because,
    ),
    forbiddenIf(
      spec.healthCheckNodePort && (hasNoBalancer || (spec.externalTrafficPolicy || 'Cluster') === 'Cluster'),
      'healthCheckNodePort',
      true,
      'any but a LoadBalancer whose externalTrafficPolicy is Local',
    ),
    ...(spec.ports ?? []).map(({ nodePort }, index) =>
      forbiddenIf(type === 'ClusterIP' && nodePort, `ports[${index}].nodePort`, nodePort, because),
    ),
  ];
}

function addressRelations({ clusterIP, clusterIPs = [], ipFamilies = [], ipFamilyPolicy }: ServiceSpec): Relation[] {
  return [
    neededIf(clusterIPs.length > 0, 'clusterIP', clusterIP, 'clusterIPs'),
    demandedIf(
      clusterIP && clusterIPs.length > 0 && clusterIPs[0] !== clusterIP,
      'clusterIPs[0]',
      clusterIPs[0],
      `must be the clusterIP, ${shown(clusterIP)}`,
    ),
    demandedIf(
      ipFamilyPolicy === 'SingleStack' && new Set(ipFamilies).size > 1,
      'ipFamilyPolicy',
      ipFamilyPolicy,
      'must allow two stacks for two ipFamilies',
    ),
  ];
}

export const SERVICE_RULES: RuleTable = {
  'core.Service': NEEDS_SPEC,
  'core.ServiceSpec': rulesFor<k8s.V1ServiceSpec>({
    values: {
      ...each(clusterIp, 'clusterIP', 'clusterIPs'),
      externalIPs: reachableIp,
      loadBalancerSourceRanges: (range, at) => cidr(range.trim(), at),
      loadBalancerClass: qualifiedName,
      healthCheckNodePort: portNumber,
      trafficDistribution: (text) =>
        !/^Prefer(Close|SameZone|SameNode)$/.test(text) && 'must be PreferSameZone, PreferSameNode or PreferClose',
    },
    unique: { ports: ['name'], ipFamilies: [] },
    relations(spec, at) {
      const seconds = spec.sessionAffinityConfig?.clientIP?.timeoutSeconds;
      return [
        ...typeRelations(spec),
        ...portRelations(spec),
        ...addressRelations(spec),
        demandedIf(
          spec.sessionAffinity === 'ClientIP',
          'sessionAffinityConfig.clientIP.timeoutSeconds',
          seconds,
          between(1, 86400)(seconds ?? 1, at),
        ),
      ];
    },
  }),
  'core.ServicePort': rulesFor<k8s.V1ServicePort>({
    required: ['port'],
    values: {
      name: dnsLabel,
      port: portNumber,
      targetPort: portNumberOrName,
      appProtocol: qualifiedName,
    },
  }),
  'core.EndpointSubset': rulesFor<k8s.V1EndpointSubset>({
    relations: ({ addresses = [], notReadyAddresses = [], ports = [] }) => [
      neededIf(notReadyAddresses.length === 0, 'addresses', addresses, 'a subset'),
      ...unnamedPorts(ports),
    ],
  }),
  'core.EndpointAddress': rulesFor<k8s.V1EndpointAddress>({
    required: ['ip'],
    values: { ip: reachableIp, hostname: dnsLabel, nodeName: dnsSubdomain },
  }),
  'core.EndpointPort': rulesFor<k8s.CoreV1EndpointPort>({
    required: ['port'],
    values: { name: dnsLabel, port: portNumber, appProtocol: qualifiedName },
  }),
  'discovery.EndpointSlice': rulesFor<k8s.V1EndpointSlice>({ required: ['addressType'], unique: { ports: ['name'] } }),
  'discovery.Endpoint': rulesFor<k8s.V1Endpoint>({
    required: ['addresses'],
    values: {
      addresses(address, at) {
        const type = at.parent?.value.addressType;
        return (
          (type === 'IPv4' || type === 'IPv6') &&
          (`IPv${ipFamily(address)}` === type ? reachableIp(address, at) : `must be an ${type} address`)
        );
      },
      hostname: dnsLabel,
      nodeName: dnsSubdomain,
    },
  }),
  'discovery.EndpointPort': rulesFor<k8s.DiscoveryV1EndpointPort>({
    values: { name: orEmpty(dnsLabel), appProtocol: qualifiedName },
  }),
};
