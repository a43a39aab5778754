import type { V1ServicePort } from '@kubernetes/client-node';
import { compliant, defineCheck, nonCompliant, type Place, type Result } from '../../lib/check/check.ts';
import { SERVICE, type Service } from '../../lib/kubernetes/api/kinds.ts';
import { describeObject } from '../../lib/kubernetes/api/objects.ts';
import { unique } from '../../lib/support/collections.ts';
import { valueAt } from '../../lib/support/field-path.ts';
import { listed, quoted } from '../../lib/support/text.ts';
import { type NamedObjects, namedObjects } from '../../lib/views/references/named-objects.ts';
import { startingWorkloads } from '../../lib/views/references/pod-references.ts';
import { type RouteBackend, routeBackends } from '../../lib/views/references/routes.ts';
import { type SelectedPod, selectedPods } from '../../lib/views/references/served-ports.ts';
import { subjects } from '../../lib/views/resources.ts';
import { containersIn } from '../../lib/views/workloads/containers.ts';
import type { Workload } from '../../lib/views/workloads/workloads.ts';
import { deployment, manifests } from '../examples.ts';
import { notLookedUp } from './not-looked-up.ts';

const PORT_FIELDS = [
  ...['livenessProbe', 'readinessProbe', 'startupProbe'].flatMap((probe) => [
    [probe, 'httpGet', 'port'],
    [probe, 'tcpSocket', 'port'],
  ]),
  ...['postStart', 'preStop'].map((hook) => ['lifecycle', hook, 'httpGet', 'port']),
];

// Istio's and Linkerd's, whose sidecars a whole namespace may ask for.
const INJECTED_PORT = /^(http-envoy-prom|linkerd-(admin|proxy))$/;

const isName = (port: unknown): port is string => typeof port === 'string' && /[a-z]/i.test(port);

const having = (ports: string[]): string => listed(unique(ports)) || 'no named port';

/** Whether its pods may get ports that the input does not show, from an operator or a webhook. */
const mayGainPorts = ({ isPartial, currentPods, labels, annotations }: Workload, port: string): boolean =>
  isPartial ||
  (currentPods.length === 0 &&
    (INJECTED_PORT.test(port) ||
      Object.entries({ ...labels, ...annotations }).some(
        ([key, value]) => /inject/.test(key) && !/^(false|disabled)$/.test(value),
      )));

/** A Service may select several kinds of pod, of which only some have the port. */
function* onTargetPort(place: Place, port: V1ServicePort, selected: Iterable<SelectedPod>): Generator<Result> {
  const { targetPort: name, protocol } = port;
  if (!isName(name)) return;
  const wanted = `${name}/${protocol || 'TCP'}`;
  const lacking: SelectedPod[] = [];
  for (const pod of selected) {
    if (pod.ports.includes(wanted))
      return yield compliant(place, `${describeObject(pod.workload.object)} has the port ${wanted}.`);
    // A chart's hooks and tests often wear its labels, and serve nothing.
    if (!['Job', 'CronJob'].includes(pod.workload.kind)) lacking.push(pod);
  }
  if (lacking.length === 0 || lacking.some(({ workload }) => mayGainPorts(workload, name))) return;
  const owners = listed(unique(lacking.map(({ workload }) => `${workload.kind} ${workload.name}`)), 'and', 3);
  const ports = having(lacking.flatMap((pod) => pod.ports));
  yield nonCompliant(
    place,
    `The targetPort ${wanted} is in none of the selected pods. Those of ${owners} have ${ports}.`,
  );
}

function* onProbes(workload: Workload): Generator<Result> {
  for (const { spec, path } of containersIn(workload.spec)) {
    for (const steps of PORT_FIELDS) {
      const port = valueAt(spec, ...steps);
      if (!isName(port)) continue;
      const place = { ...workload.at([path, ...steps].join('.')), container: spec.name };
      const names = (spec.ports ?? []).flatMap(({ name }) => name || []);
      yield names.includes(port)
        ? compliant(place, `The container has the port ${quoted(port)}.`)
        : nonCompliant(
            place,
            `${steps.join('.')} is ${quoted(port)}, but the container has ${having(names.map(quoted))}.`,
          );
    }
  }
}

function* onBackend({ route, target, port }: RouteBackend, objects: NamedObjects): Generator<Result> {
  if (!port || !objects.isInScope(target)) return;
  const place = { subject: route, path: port.path, key: `${target.name}/${port.value}` };
  const unread = objects.unread(target);
  if (unread) return yield notLookedUp(place, target, unread);
  const services = objects.find(target) as Service[];
  // An ExternalName is only a name in DNS, and any port may be asked of it.
  if (services.length === 0 || services.some(({ spec }) => spec?.type === 'ExternalName')) return;
  const ports = services.flatMap(({ spec }) => spec?.ports ?? []);
  const offered = unique(ports.map(({ name, port: number }) => (name ? `${number} (${name})` : String(number))));
  yield ports.some(({ name, port: number }) => name === port.value || String(number) === String(port.value))
    ? compliant(place, `The Service ${target.name} has the port ${port.value}.`)
    : nonCompliant(place, `The Service ${target.name} has no port ${port.value}. It has ${listed(offered) || 'none'}.`);
}

const example = (targetPort: string): string =>
  manifests(
    deployment({ container: 'ports: [{name: http, containerPort: 8080}]' }),
    `apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: ${targetPort}}]`,
  );

export const ports = defineCheck({
  id: 'references-ports',
  suite: 'references',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    "A named port exists where it is looked up: a Service's `targetPort` in a pod that it selects, with the same protocol, and a probe's or a hook's port in its container. An Ingress or route names a port that its Service has.",
  rationale:
    'A name that matches nothing is accepted. The Service then has no endpoints for that port, and the probe never runs.',
  remediation:
    "Correct the name, or give it to the container's port. An Ingress or route names the Service's `port`, not its `targetPort`.",
  examples: { failing: example('web'), passing: example('http') },
  inputs: {
    services: subjects(SERVICE),
    selectedPods,
    workloads: startingWorkloads,
    backends: routeBackends,
    namedObjects,
  },
  skipReason: 'Nothing refers to a port of another object, or to one by name.',
  *run({ services, selectedPods, workloads, backends, namedObjects }) {
    for (const service of services.filter(({ spec }) => spec?.type !== 'ExternalName')) {
      for (const [index, port] of (service.spec?.ports ?? []).entries()) {
        const place = { subject: service, path: `spec.ports[${index}].targetPort`, key: port.name };
        yield* onTargetPort(place, port, selectedPods(service));
      }
    }
    for (const workload of workloads) yield* onProbes(workload);
    for (const backend of backends) yield* onBackend(backend, namedObjects);
  },
});
