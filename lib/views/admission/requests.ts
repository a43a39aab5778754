// The objects that a policy's rules name, each as the request that would create it.
import { asAdmitted, versionOf } from '../../kubernetes/admission/as-admitted.ts';
import type { PolicyInputs } from '../../kubernetes/admission/compiled-policy.ts';
import { likelyPlurals, type Matchable, NAME_LABEL, type RequestedType } from '../../kubernetes/admission/matching.ts';
import { builtinType, CRD, type Crd, isCustomGroup, NAMESPACE, REPLICA_SET } from '../../kubernetes/api/kinds.ts';
import { groupKindOf, isA, type KubeObject } from '../../kubernetes/api/objects.ts';
import type { Releases } from '../../kubernetes/api/releases.ts';
import { findApi, isOnByDefault, isServed } from '../../kubernetes/api/served.ts';
import { type CelFields, OTHER_KEYS, Unknown } from '../../kubernetes/cel/unknown.ts';
import { celValue } from '../../kubernetes/cel/values.ts';
import { CSV, isCopy } from '../../kubernetes/olm/olm.ts';
import { withUnknowns } from '../../snapshot/unknowns.ts';
import { getOrCreate, groupBy, lazy } from '../../support/collections.ts';
import { type PathStep, replacedAt } from '../../support/field-path.ts';
import { releases } from '../cluster/releases.ts';
import { definitions } from '../validity/definitions.ts';
import { defineView, type View } from '../view.ts';
import { typeOf } from './needs.ts';

const USER = new Unknown('the user who makes the request, whom only the API server knows');
const OPTIONS = new Unknown('the options of the request, which only the API server knows');

export interface AdmissionRequest extends Matchable {
  subject: KubeObject;
  /** The CEL values that a policy gets, if its rules take the object in this version. */
  inputsAs(version: string): PolicyInputs;
  /** The same, with only one item left in a list of the object. */
  inputsWithOnly(version: string, list: PathStep[], index: number): PolicyInputs;
}

interface RequestedKind extends RequestedType {
  crd?: Crd;
}

interface NamespaceState {
  labels?: Record<string, string>;
  unknown?: Unknown;
  value: unknown;
}

function namespaceState(name: string, object: KubeObject | undefined, range: Releases, why: string): NamespaceState {
  const labels = { ...object?.metadata.labels, [NAME_LABEL]: name };
  if (object) return { labels, value: celValue(withUnknowns(asAdmitted(object, range))) };
  const unknown = new Unknown(`the Namespace ${name}, ${why}`, false);
  const known = (fields: CelFields): CelFields => ({ ...fields, [OTHER_KEYS]: unknown });
  return { labels, unknown, value: celValue(known({ metadata: known({ name, labels: known(labels) }) })) };
}

function requestOf(
  { metadata: { name, namespace }, kind }: KubeObject,
  type: RequestedKind,
  version: string,
): CelFields {
  const { group, resource } = type;
  const named = type.isGuessed ? new Unknown(`the plural of ${kind}, whose CRD is not in the input`) : resource;
  return {
    kind: { group, version, kind },
    resource: { group, version, resource: named },
    requestKind: { group, version: type.version, kind },
    requestResource: { group, version: type.version, resource: named },
    name,
    namespace: kind === NAMESPACE.kind ? name : namespace,
    operation: 'CREATE',
    userInfo: USER,
    dryRun: false,
    options: OPTIONS,
  };
}

/** The object in another version of its kind. Only a CRD without a conversion webhook says how to get there. */
function converted(admitted: CelFields, { group, kind, version: own, crd }: RequestedKind, version: string): CelFields {
  const apiVersion = `${group}/${version}`;
  if (crd && crd.spec.conversion?.strategy !== 'Webhook') return { ...admitted, apiVersion };
  const what = `its conversion to ${apiVersion}, which only the API server can make. Name ${own} in the policy's rules`;
  return { apiVersion, kind, metadata: admitted.metadata, [OTHER_KEYS]: new Unknown(what, false) };
}

function requestFor(
  subject: KubeObject,
  type: RequestedKind,
  range: Releases,
  namespace?: () => NamespaceState,
): AdmissionRequest {
  const admitted = lazy(() => withUnknowns(asAdmitted(subject, range, type.crd)));
  const objectAs = (version: string): CelFields =>
    version === type.version ? admitted() : converted(admitted(), type, version);
  const inputs = new Map<string, PolicyInputs>();
  return {
    subject,
    type,
    name: subject.metadata.name,
    // A Job, for one, takes its template's labels if it has none.
    get labels() {
      return (admitted() as unknown as KubeObject).metadata.labels;
    },
    namespaceLabels() {
      return namespace?.() ?? (isA(subject, NAMESPACE) ? { labels: this.labels } : undefined);
    },
    inputsAs: (version) =>
      getOrCreate(inputs, version, () => ({
        object: celValue(objectAs(version), {}),
        request: celValue(requestOf(subject, type, version)),
        namespaceObject: namespace?.().value ?? null,
      })),
    inputsWithOnly(version, list, index) {
      const object = replacedAt(objectAs(version), list, (items) =>
        Array.isArray(items) ? items.slice(index, index + 1) : items,
      );
      return { ...this.inputsAs(version), object: celValue(object, {}) };
    },
  };
}

/** Nobody can edit a CSV's copy, or one of the earlier ReplicaSets that a Deployment keeps and that start no pods. */
const isDerived = (object: KubeObject): boolean =>
  isA(object, CSV)
    ? isCopy(object)
    : isA(object, REPLICA_SET) && object.metadata.ownerReferences !== undefined && object.spec?.replicas === 0;

/**
 * The requests of every kind in the snapshot, made once for all policies. `given` has the CRDs and Namespaces that
 * stand among the policies, for an input that lacks them.
 */
export function requestsByKind(given: KubeObject[]): View<{ type: RequestedType; requests(): AdmissionRequest[] }[]> {
  const givenCrds = given.filter((object) => isA(object, CRD));
  return defineView({
    uses: { releases, definitions },
    compute({ releases, definitions }, { store, scope }) {
      function kindOf(object: KubeObject): RequestedKind {
        const { group, kind } = groupKindOf(object);
        const isOwn = ({ spec }: Crd): boolean => spec.group === group && spec.names.kind === kind;
        const crd = definitions.ofKind(group, kind)[0] ?? givenCrds.find(isOwn);
        const known =
          builtinType({ group, kind }) ?? store.coverage?.servedType({ group, kind }) ?? (crd && typeOf(crd));
        const isServedAs = (version: string): boolean => {
          if (isCustomGroup(group))
            return !crd || crd.spec.versions.some((each) => each.name === version && each.served);
          const api = findApi({ apiVersion: group ? `${group}/${version}` : version, kind });
          return api !== undefined && isServed(api, releases) && isOnByDefault(api);
        };
        const [resource = ''] = likelyPlurals(kind);
        const guessed = { group, kind, resource, namespaced: Boolean(object.metadata.namespace), isGuessed: true };
        return { ...(known ?? guessed), version: versionOf(object), crd, isServedAs };
      }

      const declared = [...given.filter((object) => isA(object, NAMESPACE)), ...store.ofType(NAMESPACE)];
      const namespaces = new Map(declared.map((object) => [object.metadata.name, object]));
      const unread = store.coverage?.unread(NAMESPACE);
      const why = unread
        ? `which was not read: ${unread}`
        : 'which is not in the input. Add it there or to the policies';
      const states = new Map<string, NamespaceState>();
      const stateOf = (name: string) => (): NamespaceState =>
        getOrCreate(states, name, () => namespaceState(name, namespaces.get(name), releases, why));

      const byKind = groupBy(store.objects, (object) => `${object.apiVersion} ${object.kind}`);
      return [...byKind.values()].map((objects) => {
        const type = kindOf(objects[0] as KubeObject);
        const request = (object: KubeObject): AdmissionRequest => {
          const { namespace } = object.metadata;
          return requestFor(object, type, releases, namespace && type.namespaced ? stateOf(namespace) : undefined);
        };
        // What was listed in part, such as only its metadata, is a gap that the policy's needs report.
        const isSubject = (object: KubeObject): boolean =>
          scope.includes(object) && !isDerived(object) && !store.coverage?.unread(type, object.metadata.namespace);
        return { type, requests: lazy(() => objects.filter(isSubject).map(request)) };
      });
    },
  });
}
