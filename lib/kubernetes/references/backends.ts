// The Services to which an Ingress or a route sends traffic.
import { isRecord } from '../../support/collections.ts';
import { fieldPath, valueAt } from '../../support/field-path.ts';
import { customType, INGRESS } from '../api/kinds.ts';
import { isA, type KubeObject, type ResourceType } from '../api/objects.ts';

const OPENSHIFT_ROUTE = customType('route.openshift.io', 'Route', 'routes', 'Namespaced');

export const ROUTE_TYPES: ResourceType[] = [
  INGRESS,
  OPENSHIFT_ROUTE,
  ...['HTTP', 'GRPC', 'TLS', 'TCP', 'UDP'].map((protocol) =>
    customType('gateway.networking.k8s.io', `${protocol}Route`, `${protocol.toLowerCase()}routes`, 'Namespaced'),
  ),
];

export interface Backend {
  name: string;
  namespace?: string;
  path: string;
  /** The name or the number of a port of the Service. */
  port?: { value: string | number; path: string };
}

interface BackendField {
  value: unknown;
  path: string;
}

/** The values at a path in which * stands for each item of a list. The spec of a route may hold anything. */
const fieldsAt = (start: BackendField, path: string): BackendField[] =>
  path.split('.').reduce<BackendField[]>(
    (found, step) =>
      found.flatMap(({ value, path: base }): BackendField[] => {
        if (step !== '*')
          return isRecord(value) && step in value ? [{ value: value[step], path: fieldPath(base, step) }] : [];
        return Array.isArray(value) ? value.map((item, index) => ({ value: item, path: fieldPath(base, index) })) : [];
      }),
    [start],
  );

const isPort = (field: BackendField): field is NonNullable<Backend['port']> =>
  Boolean(field.value) && (typeof field.value === 'string' || typeof field.value === 'number');

export function backendsOf(route: KubeObject): Backend[] {
  const at = (...paths: string[]): BackendField[] =>
    paths.flatMap((path) => fieldsAt({ value: route, path: '' }, path));
  function backend({ value, path }: BackendField, ports: BackendField[]): Backend[] {
    const [name, kind, group, other] = ['name', 'kind', 'group', 'namespace'].map((key) => valueAt(value, key));
    if (typeof name !== 'string' || !name || group || (kind || 'Service') !== 'Service') return [];
    const namespace = (typeof other === 'string' && other) || route.metadata.namespace;
    return [{ name, namespace, path: fieldPath(path, 'name'), port: ports.find(isPort) }];
  }

  if (isA(route, INGRESS)) {
    return (
      at('spec.defaultBackend.service', 'spec.rules.*.http.paths.*.backend.service')
        .flatMap((field) => backend(field, [...fieldsAt(field, 'port.name'), ...fieldsAt(field, 'port.number')]))
        // With this port, AWS's controller takes the name for an action in an annotation.
        .filter(({ port }) => port?.value !== 'use-annotation')
    );
  }
  if (route.kind === OPENSHIFT_ROUTE.kind) {
    // A number there is a port of the pods, which need not declare it.
    const names = at('spec.port.targetPort').filter(({ value }) => Number.isNaN(Number(value)));
    return at('spec.to', 'spec.alternateBackends.*').flatMap((field) => backend(field, names));
  }
  return at('spec.rules.*.backendRefs.*', 'spec.rules.*.filters.*.requestMirror.backendRef').flatMap((field) =>
    backend(field, fieldsAt(field, 'port')),
  );
}
