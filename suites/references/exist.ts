import { compliant, defineCheck, nonCompliant, unknown } from '../../lib/check/check.ts';
import { describeObject, isObserved } from '../../lib/kubernetes/api/objects.ts';
import { describeTarget } from '../../lib/views/references/named-objects.ts';
import { observedRequirements, requiredObjects } from '../../lib/views/references/required-objects.ts';
import { deployment, manifests } from '../examples.ts';
import { notLookedUp } from './not-looked-up.ts';

const WHAT =
  "a ConfigMap, claim, ServiceAccount, PriorityClass or RuntimeClass that a pod requires, the StorageClass of a claim that is not bound, the Service of an Ingress or route, and an autoscaler's target";

const ingress = (service: string): string => `
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web, uid: 7c1e52b0}
  spec:
    defaultBackend: {service: {name: ${service}, port: {number: 80}}}`;

const observedService = `
  apiVersion: v1
  kind: Service
  metadata: {name: web, uid: 52d08c1f}
  spec: {ports: [{port: 80}]}`;

export const exist = defineCheck({
  id: 'references-exist',
  suite: 'references',
  tags: ['core'],
  mandatoryIn: ['default'],
  description: `In a cluster, these exist: ${WHAT}. Secrets are never read. In a dump, an object is known to be absent only if the dump has others of its kind.`,
  rationale:
    'The API server accepts a name that leads nowhere. The next pod then does not start, or the traffic gets an error.',
  remediation: 'Correct the name, or create the object. Mark a ConfigMap `optional` if the pod can do without it.',
  examples: {
    failing: manifests(observedService, ingress('frontend')),
    passing: manifests(observedService, ingress('web')),
  },
  inputs: { requirements: observedRequirements },
  skipReason: 'No object that was read from a cluster requires another.',
  *run({ requirements }) {
    for (const { place, target, isFound, unread, isNotDumped } of requirements) {
      const start = `${describeObject(place.subject)} requires the ${describeTarget(target)}`;
      if (isFound) yield compliant(place, `${start}, which exists.`);
      else if (unread) yield notLookedUp(place, target, unread);
      else if (isNotDumped)
        yield unknown(place, `${start}, and the dump has no ${target.type.kind}. Add that kind to it.`);
      else yield nonCompliant(place, `${start}, which does not exist.`);
    }
  },
});

const reader = deployment({ container: 'envFrom: [{configMapRef: {name: settings}}]' });

export const declared = defineCheck({
  id: 'references-declared',
  suite: 'references',
  tags: ['core'],
  mandatoryIn: [],
  description: `Manifests declare what they require: ${WHAT}. What Kubernetes creates by itself counts as declared, and so do the accounts in a CSV's permissions. What an unseen installer may create is not examined.`,
  rationale:
    'The cluster may hold what the files lack. But if the name is a slip, the release breaks once it is deployed.',
  remediation: 'Correct the name, or add the object to the manifests. If something else creates it, waive the finding.',
  examples: {
    failing: reader,
    passing: manifests(reader, 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}'),
  },
  inputs: { requirements: requiredObjects },
  skipReason: 'No declared object requires another.',
  *run({ requirements }) {
    for (const { place, target, isFound } of requirements) {
      if (isObserved(place.subject)) continue;
      const start = `${describeObject(place.subject)} requires the ${describeTarget(target)}`;
      yield isFound
        ? compliant(place, `${start}, which is declared.`)
        : nonCompliant(place, `${start}, which the manifests do not declare.`);
    }
  },
});
