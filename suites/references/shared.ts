import { type Place, type Result, unknown } from '../../lib/check/check.ts';
import { describeTarget, type Target } from '../../lib/views/references/named-objects.ts';

/** `unread` is a clause, as a lookup gives it. */
export function notLookedUp(place: Place, target: Target, unread: string): Result {
  const remedy = unread.includes('permission')
    ? ' "kube-certify rbac", with the flags of this run, prints the rights.'
    : '';
  return unknown(place, `The ${describeTarget(target)} could not be looked up: ${unread}.${remedy}`);
}

/** For an example: the Ingress "web", which leads to port 80 of a Service. */
export const ingress = (service: string, metadata: string): string => `
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web, ${metadata}}
  spec:
    defaultBackend: {service: {name: ${service}, port: {number: 80}}}`;
