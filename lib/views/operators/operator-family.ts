// What is under test though `targets.podSelectors` do not pick it: the operators under test and their operands.
import type { Config } from '../../config/config.ts';
import { type KubeObject, typeKey, typeKeyOf } from '../../kubernetes/api/objects.ts';
import { ownedCrds } from '../../kubernetes/olm/olm.ts';
import { notListed } from '../../snapshot/reads.ts';
import { ownerChains } from '../objects/owners.ts';
import { defineView, type View } from '../view.ts';
import { csvs } from './operators.ts';

const when = ({ targets }: Config): boolean => targets.podSelectors.length > 0;

/** Tells whether an object is, or is owned by, a CSV under test or a resource of a kind that one of them owns. */
export const operatorFamily: View<(object: KubeObject) => boolean> = defineView({
  uses: { csvs, chainOf: { ...ownerChains, needs: ownerChains.needs.map((need) => ({ ...need, when })) } },
  compute({ csvs, chainOf }, { store, missed }) {
    const operators = new Set<KubeObject>(csvs);
    const operandKinds = new Set(csvs.flatMap(ownedCrds).map(typeKey));
    const isOperand = (object: { apiVersion: string; kind: string }): boolean => operandKinds.has(typeKeyOf(object));

    return (object: KubeObject) => {
      if (operators.size === 0) return false;
      const { owners, broken } = chainOf(object);
      if ([object, ...owners].some((member) => operators.has(member) || isOperand(member))) return true;
      // A reference need not resolve here, since it can only put more under test.
      if (broken.some(({ reference }) => isOperand(reference))) return true;
      const message = store.coverage && broken.find(({ unread }) => unread)?.unread;
      if (message) missed(notListed(message, object.metadata.namespace));
      return false;
    };
  },
});
