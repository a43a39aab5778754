// Unread is never a pass: each check's failing example, with each list that the check needs refused in turn.
import { expect } from 'chai';
import { parseConfig } from '../lib/config/load.ts';
import { BUILTIN_TYPES } from '../lib/kubernetes/api/kinds.ts';
import { groupKindOf, typeKey, typeKeyOf } from '../lib/kubernetes/api/objects.ts';
import { expandNeed } from '../lib/snapshot/needs.ts';
import { unique } from '../lib/support/collections.ts';
import { needsOf } from '../lib/views/view.ts';
import { certifyFrozen, exampleOf } from '../test/support/checks.ts';
import { checks } from './index.ts';

const byKey = (types) => new Map(types.map((type) => [typeKey(type), { ...type, version: 'v1' }]));

/** The kinds of a cluster that holds these objects, and serves all that the needs name. */
const servedFor = (objects, needs) =>
  byKey([
    ...objects.map((object) => ({
      ...groupKindOf(object),
      resource: `${object.kind.toLowerCase()}s`,
      namespaced: Boolean(object.metadata.namespace),
    })),
    ...BUILTIN_TYPES.filter((type) => objects.some((object) => typeKeyOf(object) === typeKey(type))),
    ...needs.flatMap(({ type }) => (typeof type === 'string' ? [] : type)),
  ]);

/** The snapshot that a cluster gives when it refuses one kind, in one namespace or without one everywhere. */
function withRefusal(snapshot, served, namespaces, refused?) {
  const isRefused = (type, namespace) =>
    type === refused?.type && (refused.namespace === undefined || [refused.namespace, undefined].includes(namespace));
  const reads = [...served].flatMap(([type, { namespaced }]) =>
    [undefined, ...(namespaced ? namespaces : [])].map((namespace) => ({
      type,
      namespace,
      error: isRefused(type, namespace) ? 'it is forbidden' : undefined,
    })),
  );
  return {
    ...snapshot,
    header: { ...snapshot.header, coverage: { served: [...served.values()], unavailable: [], reads } },
    entries: snapshot.entries.filter(({ object }) => !isRefused(typeKeyOf(object), object.metadata.namespace)),
  };
}

/** The same objects as a cluster returns them, each with a uid. */
const asObserved = (snapshot) => ({
  ...snapshot,
  entries: snapshot.entries.map((entry, index) => ({
    ...entry,
    object: { ...entry.object, metadata: { uid: `uid-${index}`, ...entry.object.metadata } },
  })),
});

describe('a failing example does not pass when a list is refused', () => {
  for (const check of checks) {
    it(check.id, () => {
      const { snapshot: declared, config } = exampleOf(check, 'failing');
      const objects = declared.entries.filter(({ fact }) => !fact).map(({ object }) => object);
      const needs = needsOf(check.inputs);
      const served = servedFor(objects, needs);
      const namespaces = unique(
        objects.flatMap(({ kind, metadata }) => metadata.namespace ?? (kind === 'Namespace' ? metadata.name : [])),
      );
      const statusOf = (snapshot, settings, refused?) =>
        certifyFrozen([check], withRefusal(snapshot, served, namespaces, refused), settings).checks[0].status;
      const within = (names) => ({
        ...config,
        targets: { ...config?.targets, namespaces: names, clusterKinds: [...served.keys()] },
      });

      for (const namespace of [undefined, ...namespaces]) {
        // Some checks judge only declared objects, and some only fail for a namespace that is not under test.
        const scopes = namespace ? [within(namespaces), ...namespaces.map((name) => within([name]))] : [config];
        const [snapshot, settings] =
          [asObserved(declared), declared]
            .flatMap((candidate) => scopes.map((scope) => [candidate, scope]))
            .find(([candidate, scope]) => statusOf(candidate, scope) === 'failed') ?? [];
        expect(snapshot, 'a way to fail with every list granted').to.be.an('object');

        const needed = needs.flatMap((need) =>
          need.type === 'owner-kinds'
            ? [...served.values()]
            : expandNeed(need, [...served.values()], parseConfig(settings)).map(({ type }) => type),
        );
        for (const [type, { namespaced }] of byKey(needed)) {
          if (namespace && !namespaced) continue;
          const status = statusOf(snapshot, settings, { type, namespace });
          expect(status, `without ${type} in ${namespace ?? 'the cluster'}`).to.be.oneOf(['failed', 'error']);
        }
      }
    });
  }
});
