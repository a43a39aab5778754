// What an update may not do to a Service. The server keeps an address or a port that the update leaves empty.
import type { V1Service, V1ServiceSpec } from '@kubernetes/client-node';
import { Unknown } from '../../cel/unknown.ts';
import type { Fault } from '../faults.ts';
import type { ObjectChange } from './change.ts';

const isGiven = (value: unknown): boolean => Boolean(value) && !(value instanceof Unknown);
const addressOf = ({ clusterIP, clusterIPs }: V1ServiceSpec): unknown => [clusterIP, clusterIPs?.[0]].find(isGiven);

function addressFaults(change: ObjectChange<V1Service>, old: V1ServiceSpec, now: V1ServiceSpec): Fault[] {
  const [before, after] = [addressOf(old), addressOf(now)];
  if (after === undefined || after === before) {
    const needsAddress = now.type === 'NodePort' || now.type === 'LoadBalancer';
    return before === 'None' && needsAddress
      ? [change.fault('spec.type', 'a headless Service cannot get an address')]
      : [];
  }
  if (before === undefined && after === 'None')
    return [{ path: 'spec.clusterIP', reason: 'clusterIP becomes "None", but a Service cannot give up its address.' }];
  return [change.fault('spec.clusterIP', "a Service's address cannot be updated")];
}

export function serviceFaults(change: ObjectChange<V1Service>): Fault[] {
  const [{ spec: old = {} }, { spec: now = {} }] = [change.old, change.now];
  const both = (holds: (spec: V1ServiceSpec) => unknown): unknown => holds(old) && holds(now);
  if (!both(({ type }) => type !== 'ExternalName')) return [];
  const isBalanced = both(({ type }) => type === 'LoadBalancer');
  const hasHealthCheck =
    isBalanced && both((spec) => spec.externalTrafficPolicy === 'Local' && spec.healthCheckNodePort);
  const hasFamilies = both((spec) => Array.isArray(spec.ipFamilies) && addressOf(spec) !== 'None');
  return [
    ...addressFaults(change, old, now),
    ...(isBalanced ? change.immutable('spec.loadBalancerClass') : []),
    ...(hasHealthCheck ? change.immutable('spec.healthCheckNodePort') : []),
    ...(hasFamilies ? change.immutable('spec.ipFamilies[0]') : []),
  ];
}
