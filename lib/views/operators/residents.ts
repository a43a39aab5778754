// What lives in an operator's namespace besides the operator.
import { DEPLOYMENT, JOB, POD } from '../../kubernetes/api/kinds.ts';
import { describeObject, isA, isObserved, type KubeObject, nameOf, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { CATALOG_SOURCE, CLUSTER_EXTENSION, CSV, csvStem, isCopy } from '../../kubernetes/olm/olm.ts';
import { podTemplatesOf, WORKLOAD_TIERS } from '../../kubernetes/pods/pod-templates.ts';
import { groupBy, lazy } from '../../support/collections.ts';
import { ownerChains } from '../objects/owners.ts';
import { defineView, type View } from '../view.ts';
import { makerOf } from '../workloads/makers.ts';
import { copiesIn, everyOperator, operandKinds } from './installs.ts';
import { namedOperators } from './named.ts';
import { presumedWatch } from './operators.ts';

/** "declaredWorkloads" are workloads without a running pod: manifests, and a CronJob between its runs. */
export type Offence = 'foreignOperators' | 'operandPods' | 'workloadPods' | 'declaredWorkloads';

export interface Resident {
  object: KubeObject;
  /** "unjudged" if what would tell could not be read. */
  offence: Offence | 'unjudged';
  /** A name that outlasts restarts and upgrades, or for an unjudged one the cause. */
  note: string;
}

function isOver(object: KubeObject): boolean {
  if (object.metadata.deletionTimestamp) return true;
  if (isA(object, POD)) return ['Succeeded', 'Failed'].includes(object.status?.phase ?? '');
  if (!isA(object, JOB)) return false;
  const { completionTime, conditions = [] } = object.status ?? {};
  return (
    Boolean(completionTime) ||
    conditions.some(({ type, status }) => /^(Complete|Failed)$/.test(type) && status === 'True')
  );
}

const startsPods = (object: KubeObject): boolean => !isA(object, CSV) && podTemplatesOf(object).length > 0;

/** What does not belong in a namespace that is kept for its operators' controllers, or may not. */
export const strangersIn: View<(namespace: string) => Resident[]> = defineView({
  needs: [
    ...WORKLOAD_TIERS.flat().map((type) => ({ type, role: 'context' as const })),
    // A Knative Service may have no pod now.
    { type: 'custom-kinds', role: 'subjects', only: ({ namespaced }) => namespaced },
  ],
  uses: { ownerChains, copiesIn, operandKinds, everyOperator, namedOperators },
  compute({ ownerChains, copiesIn, operandKinds, everyOperator, namedOperators }, { store }) {
    const named = new Set(namedOperators.map(({ object }) => object));
    const inhabitants = lazy(() => groupBy(store.objects, ({ metadata }) => metadata.namespace));

    function foreignOperators(namespace: string): Resident[] {
      const foreign = (object: KubeObject, from?: string): Resident => ({
        object,
        offence: 'foreignOperators',
        note: `${from}/${csvStem(object)}`,
      });
      const copied = copiesIn(namespace).flatMap(({ csv, from, isClusterWide, unread }): Resident[] => {
        if (isClusterWide || from === namespace) return [];
        return [isClusterWide === false ? foreign(csv, from) : { object: csv, offence: 'unjudged', note: unread }];
      });
      // Only a CSV that OLM has installed leaves a copy, and only where its OperatorGroup says.
      const others = everyOperator
        .filter((operator) => operator.namespace !== namespace && presumedWatch(operator).targets.includes(namespace))
        .filter(({ object }) => !isA(object, CSV) || object.status?.phase !== 'Failed')
        .map((operator) => foreign(operator.object, operator.namespace));
      return [...copied, ...others.filter(({ note }) => !copied.some((copy) => copy.note === note))];
    }

    const isOperatorIn = (namespace: string | undefined, object: KubeObject): boolean =>
      named.has(object) ||
      (isA(object, CSV) && !isCopy(object)) ||
      (isA(object, CLUSTER_EXTENSION) && object.spec.namespace === namespace);

    function stranger(object: KubeObject): Resident[] {
      const { owners, broken } = ownerChains(object);
      const isPod = isA(object, POD);
      if (named.has(object) || owners.some((owner) => isA(owner, CATALOG_SOURCE))) return [];
      // The nearest decides, since a named operator may itself be another's operand.
      const operand = owners.find((owner) => named.has(owner) || operandKinds.has(typeKeyOf(owner)));
      if (operand && !named.has(operand))
        return [{ object, offence: isPod ? 'operandPods' : 'declaredWorkloads', note: describeObject(operand) }];
      if (owners.some((owner) => isOperatorIn(object.metadata.namespace, owner))) return [];
      const unread = broken.find((link) => link.unread)?.unread;
      if (unread) return [{ object, offence: 'unjudged', note: unread }];
      const top = owners.at(-1) ?? object;
      const note = isPod || isObserved(object) ? (top.metadata.generateName ?? nameOf(top)) : describeObject(top);
      return [{ object, offence: isPod ? 'workloadPods' : 'declaredWorkloads', note }];
    }

    /** A manifest has no owner yet. A hook of an operator's own chart has finished by the time that it is installed. */
    function isPartOfOperator(object: KubeObject, neighbours: KubeObject[]): boolean {
      const isHook = object.metadata.annotations?.['helm.sh/hook'] !== undefined;
      return neighbours.some((other) =>
        isA(other, CSV)
          ? isA(object, DEPLOYMENT) &&
            other.spec.install?.spec?.deployments?.some(({ name }) => name === nameOf(object))
          : isHook && named.has(other) && store.entryOf(other).unit === store.entryOf(object).unit,
      );
    }

    function strayWorkloads(namespace: string): Resident[] {
      const here = inhabitants().get(namespace) ?? [];
      const declaredOperators = here.filter((object) => !isObserved(object) && isOperatorIn(namespace, object));
      const active = here.filter(
        (object) =>
          startsPods(object) && !isOver(object) && (isObserved(object) || !isPartOfOperator(object, declaredOperators)),
      );
      const pods = active.filter((object) => isA(object, POD));
      const isMadeByActive = (object: KubeObject): boolean => {
        const maker = makerOf(object, store);
        return maker !== undefined && !isOver(maker);
      };
      // Running pods stand for their workload, and a workload without any for its ReplicaSets and Jobs.
      const represented = new Set([...pods, ...pods.flatMap((pod) => ownerChains(pod).owners)]);
      const idle = active.filter((object) => !represented.has(object) && !isMadeByActive(object));
      return [...pods, ...idle].flatMap(stranger);
    }

    return (namespace: string) => [...foreignOperators(namespace), ...strayWorkloads(namespace)];
  },
});
