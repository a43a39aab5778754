// The backends of the Ingresses and routes under test.
import { SERVICE } from '../../kubernetes/api/kinds.ts';
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import { type Backend, backendsOf, ROUTE_TYPES } from '../../kubernetes/references/backends.ts';
import { defineView, type View } from '../view.ts';
import type { ReferredObject } from './named-objects.ts';

export interface RouteBackend extends Backend {
  route: KubeObject;
  target: ReferredObject;
}

export const routeBackends: View<RouteBackend[]> = defineView({
  needs: [...ROUTE_TYPES.map((type) => ({ type, role: 'subjects' as const })), { type: SERVICE, role: 'optional' }],
  compute: (_, { store, scope }) =>
    ROUTE_TYPES.flatMap((type) => store.ofType(type))
      .filter((route) => scope.includes(route))
      .flatMap((route) =>
        backendsOf(route).map((backend) => {
          const { name, namespace } = backend;
          return { ...backend, route, target: { type: SERVICE, name, namespace } };
        }),
      ),
});
