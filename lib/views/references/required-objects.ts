// Every object that one under test requires by name, and whether it is there.
import {
  AUTOSCALER,
  CONFIG_MAP,
  DEPLOYMENT,
  PERSISTENT_VOLUME,
  PERSISTENT_VOLUME_CLAIM,
  PRIORITY_CLASS,
  RUNTIME_CLASS,
  SERVICE_ACCOUNT,
  STORAGE_CLASS,
} from '../../kubernetes/api/kinds.ts';
import { groupKindOf, isA, isObserved, typeKey } from '../../kubernetes/api/objects.ts';
import { CSV } from '../../kubernetes/olm/olm.ts';
import { FLUX_HELM_RELEASE, installerOf, targetNamespaceOf } from '../../kubernetes/pods/installers.ts';
import { notListed } from '../../snapshot/reads.ts';
import type { Store } from '../../snapshot/store.ts';
import { groupBy } from '../../support/collections.ts';
import { subjects } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { namedObjects, type ReferredObject } from './named-objects.ts';
import { podReferences, type ResolvedReference } from './pod-references.ts';
import { routeBackends } from './routes.ts';

export interface RequiredObject extends ResolvedReference {
  isFound: boolean;
  /** Why the list of its kind is missing from the snapshot of a cluster. */
  unread?: string;
  /** It stands in a dump that has nothing of its kind. */
  isNotDumped: boolean;
}

const CLASS_TYPES = [PRIORITY_CLASS, RUNTIME_CLASS, STORAGE_CLASS];

/** Kubernetes and OpenShift create these in every cluster or namespace. */
const ALWAYS_THERE = new Set([
  'ServiceAccount/default',
  'ConfigMap/kube-root-ca.crt',
  'ConfigMap/openshift-service-ca.crt',
  'PriorityClass/system-cluster-critical',
  'PriorityClass/system-node-critical',
]);

const keyOf = ({ type, name, namespace }: ReferredObject): string => `${typeKey(type)}/${namespace}/${name}`;

/** What a manifest provides without declaring it: OLM creates what a CSV lists, and a static volume needs no class. */
function impliedIn(store: Store): Set<string> {
  const byOlm = store.ofType(CSV).flatMap((csv): ReferredObject[] => {
    if (isObserved(csv)) return [];
    const { permissions = [], clusterPermissions = [], deployments = [] } = csv.spec.install?.spec ?? {};
    const { namespace } = csv.metadata;
    return [
      ...[...permissions, ...clusterPermissions].map((each) => ({
        type: SERVICE_ACCOUNT,
        name: each.serviceAccountName,
        namespace,
      })),
      ...deployments.map(({ name }) => ({ type: DEPLOYMENT, name, namespace })),
    ];
  });
  const volumes = store.ofType(PERSISTENT_VOLUME).filter((volume) => !isObserved(volume));
  const classes = volumes.map(({ spec }) => ({ type: STORAGE_CLASS, name: spec?.storageClassName ?? '' }));
  return new Set([...byOlm, ...classes].map(keyOf));
}

/** Whether an installer that could not be followed may create it. One that names no namespace may use any. */
function unseenInstallsIn(store: Store): (target: ReferredObject) => boolean {
  const places = store.objects.flatMap((object) => {
    const installer = isObserved(object) ? undefined : installerOf(object);
    if (!installer) return [];
    const { installs } = store.entryOf(object);
    if (installs && !installs.unseen) return [];
    return [targetNamespaceOf(object) ?? (installer === FLUX_HELM_RELEASE ? object.metadata.namespace : undefined)];
  });
  return ({ namespace }) => places.some((place) => !place || !namespace || place === namespace);
}

const otherReferences: View<ResolvedReference[]> = defineView({
  uses: { routeBackends, claims: subjects(PERSISTENT_VOLUME_CLAIM), autoscalers: subjects(AUTOSCALER) },
  compute: ({ routeBackends, claims, autoscalers }) => [
    ...routeBackends.map(({ route, target, path }) => ({ target, place: { subject: route, path, key: target.name } })),
    ...claims.flatMap((claim) => {
      const { storageClassName: name, volumeName } = claim.spec ?? {};
      const place = { subject: claim, path: 'spec.storageClassName' };
      return name && !volumeName && claim.status?.phase !== 'Bound'
        ? { target: { type: STORAGE_CLASS, name }, place }
        : [];
    }),
    ...autoscalers.flatMap((autoscaler) => {
      const { apiVersion = '', kind, name } = autoscaler.spec?.scaleTargetRef ?? {};
      if (!kind || !name) return [];
      const target = { type: groupKindOf({ apiVersion, kind }), name, namespace: autoscaler.metadata.namespace };
      return { target, place: { subject: autoscaler, path: 'spec.scaleTargetRef.name' } };
    }),
  ],
});

/** Each object once for each subject that requires it, at the first field that names it. */
export const requiredObjects: View<RequiredObject[]> = defineView({
  needs: [CONFIG_MAP, SERVICE_ACCOUNT, ...CLASS_TYPES].map((type) => ({ type, role: 'optional', metadataOnly: true })),
  uses: { podReferences, otherReferences, namedObjects },
  compute({ podReferences, otherReferences, namedObjects }, { store }) {
    const implied = impliedIn(store);
    const mayBeInstalled = unseenInstallsIn(store);
    // A custom resource may start its pods anywhere, and OLM tells what a CSV lacks. Health tells what a dump cannot.
    const ofPods = podReferences.filter(
      ({ workload: { object, custom }, target }) =>
        !custom && (!isObserved(object) || (!isA(object, CSV) && namedObjects.hasKind(target, object))),
    );
    const references = [...ofPods, ...otherReferences].filter(
      ({ target }) => !ALWAYS_THERE.has(`${target.type.kind}/${target.name}`) && namedObjects.isInScope(target),
    );
    return [...groupBy(references, ({ place }) => place.subject).values()]
      .flatMap((ofSubject) => [...groupBy(ofSubject, ({ target }) => keyOf(target)).values()])
      .flatMap(([reference]) => {
        if (!reference) return [];
        const { target, place } = reference;
        const isFound = namedObjects.find(target).length > 0 || implied.has(keyOf(target));
        if (!isFound && !isObserved(place.subject) && mayBeInstalled(target)) return [];
        return {
          ...reference,
          isFound,
          unread: namedObjects.unread(target, { metadataOnly: true }),
          isNotDumped: !namedObjects.hasKind(target, place.subject),
        };
      });
  },
});

/** Those of objects in a cluster. Without a list of classes the check is an error, and its other findings stand. */
export const observedRequirements: View<RequiredObject[]> = defineView({
  uses: { requiredObjects },
  compute({ requiredObjects }, { store, missed }) {
    for (const type of CLASS_TYPES) {
      const unread = store.coverage?.unread(type, undefined, { metadataOnly: true });
      if (unread) missed(notListed(unread));
    }
    return requiredObjects.filter(({ place }) => isObserved(place.subject));
  },
});
