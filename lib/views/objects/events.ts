// Events of either API, by the object that they are about, with repeats grouped.
import type { V1ObjectReference } from '@kubernetes/client-node';
import type { Config } from '../../config/config.ts';
import { builtinType, EVENT, EVENTS_API_EVENT, isCustomGroup, POD } from '../../kubernetes/api/kinds.ts';
import { groupKindOf, groupOf, nameOf, type KubeObject, reference, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { targetNamespaces } from '../../snapshot/needs.ts';
import { notListed } from '../../snapshot/reads.ts';
import type { Store } from '../../snapshot/store.ts';
import { getOrCreate, lazy, unique } from '../../support/collections.ts';
import { lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';

/** What one controller said about one object for one reason, however often. */
export interface EventGroup {
  /** It may be gone, and then has only its name. */
  subject: KubeObject;
  /** The first of the events. */
  event: KubeObject;
  /** The source and the reporting component: usually one name, and none if the event has neither. */
  components: string[];
  type: string;
  reason: string;
  action: string;
  messages: Set<string>;
  count: number;
}

interface PlainEvent {
  event: KubeObject & { type?: string; reason?: string; action?: string };
  about: V1ObjectReference;
  components: (string | undefined)[];
  /** The process or the host that sent it. */
  instances: (string | undefined)[];
  message?: string;
  count?: number;
}

const placeOf = ({ metadata }: KubeObject): string => `${metadata.namespace}/${metadata.name}`;

/** Both APIs serve the same stored events, under the same names. */
function* plainEvents(store: Store): Iterable<PlainEvent> {
  for (const event of store.ofType(EVENT)) {
    const { involvedObject: about, source, reportingComponent, reportingInstance, message, series, count } = event;
    const components = [source?.component, reportingComponent];
    yield {
      event,
      about,
      components,
      instances: [source?.host, reportingInstance],
      message,
      count: series?.count ?? count,
    };
  }
  const newer = store.ofType(EVENTS_API_EVENT);
  const seen = new Set(newer.length > 0 ? store.ofType(EVENT).map(placeOf) : []);
  for (const event of newer.filter((candidate) => !seen.has(placeOf(candidate)))) {
    const { regarding: about = {}, deprecatedSource, reportingController, note: message, series } = event;
    const components = [deprecatedSource?.component, reportingController];
    const instances = [deprecatedSource?.host, event.reportingInstance];
    yield { event, about, components, instances, message, count: series?.count ?? event.deprecatedCount };
  }
}

// Events about cluster-scoped objects are kept here.
const CLUSTER_EVENT_NAMESPACES = ['default', 'kube-system'];

/** An event that names no object is its own subject. */
function subjectNamedBy({ event, about: { apiVersion, kind, name, namespace } }: PlainEvent): KubeObject {
  if (!kind || !name) return event;
  const type = { apiVersion: apiVersion || 'v1', kind };
  const home = event.metadata.namespace ?? '';
  const isNamespaced =
    builtinType(groupKindOf(type))?.namespaced ?? (Boolean(namespace) || !CLUSTER_EVENT_NAMESPACES.includes(home));
  return reference(type.apiVersion, kind, name, isNamespaced ? namespace || home : undefined);
}

const componentsOf = ({ components }: PlainEvent): string[] => unique(components.flatMap((name) => name?.trim() || []));

/** client-go calls an instance after its component and its pod, and leader election after its pod and an id. */
const podNamesOf = (plain: PlainEvent): string[] =>
  plain.instances.flatMap((instance = '') => [
    instance.replace(/_.*/, ''),
    ...componentsOf(plain).flatMap((name) => (instance.startsWith(`${name}-`) ? instance.slice(name.length + 1) : [])),
  ]);

const isLimited = ({ targets }: Config): boolean => targets.namespaces.length > 0;

export const events: View<EventGroup[]> = defineView({
  needs: [
    { type: EVENT, role: 'subjects' },
    { type: EVENT, role: 'optional', namespaces: CLUSTER_EVENT_NAMESPACES, when: isLimited },
    // The selector and the release pick an event by the metadata of what it is about.
    {
      type: 'every-kind',
      role: 'subjects',
      when: ({ targets }) => targets.selector !== '' || targets.release !== undefined,
    },
  ],
  uses: { pods: lookup(POD, { optional: true, metadataOnly: true, when: isLimited }) },
  compute({ pods }, { store, scope, config, missed }) {
    const byType = new Map<string, Map<string, KubeObject>>();
    function stored(named: KubeObject): KubeObject {
      const index = (): Map<string, KubeObject> =>
        new Map(store.ofType(groupKindOf(named)).map((object) => [placeOf(object), object]));
      return getOrCreate(byType, typeKeyOf(named), index).get(placeOf(named)) ?? named;
    }

    const all = Array.from(plainEvents(store), (plain) => ({ plain, subject: stored(subjectNamedBy(plain)) }));
    const controllers = new Set(
      all
        .filter(({ subject }) => isCustomGroup(groupOf(subject.apiVersion)) && scope.includes(subject))
        .flatMap(({ plain }) => componentsOf(plain)),
    );
    const podNames = lazy(() => new Set(pods.all.filter((pod) => scope.includes(pod)).map(nameOf)));
    const isFromScope = (plain: PlainEvent): boolean =>
      componentsOf(plain).some((name) => controllers.has(name)) ||
      podNamesOf(plain).some((name) => podNames().has(name));

    // A tenant may not be allowed to read these, and need not be where nothing suggests a controller.
    const { targets, wording } = config;
    if (isLimited(config) && controllers.size + targets.clusterKinds.length + wording.retiredTerms.length > 0) {
      const causes = [
        ...CLUSTER_EVENT_NAMESPACES.map((namespace) => store.coverage?.unread(EVENT, namespace)),
        ...targetNamespaces(config).map((namespace) => pods.unread(namespace)),
      ];
      for (const cause of causes) if (cause) missed(notListed(cause));
    }

    const groups = new Map<string, EventGroup>();
    for (const { plain, subject } of all) {
      if (!scope.includes(subject) && !(isLimited(config) && !subject.metadata.namespace && isFromScope(plain)))
        continue;
      const { event } = plain;
      const { type = '', reason = '', action = '' } = event;
      const components = componentsOf(plain);
      const identity = JSON.stringify([typeKeyOf(subject), placeOf(subject), components, type, reason, action]);
      const group = getOrCreate(groups, identity, () => {
        return { subject, event, components, type, reason, action, messages: new Set<string>(), count: 0 };
      });
      group.messages.add(plain.message ?? '');
      group.count += plain.count || 1;
    }
    return [...groups.values()];
  },
});
