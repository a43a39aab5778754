// Words that the fleet's page and its summary share.
import type { MemberDifference, Fleet } from '../../lib/report/fleet.ts';
import { groupBy } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import { counted, VERDICT_TITLES } from '../wording.ts';

const ASPECTS: Record<MemberDifference['in'], string> = {
  selection: 'The members ran different checks',
  scope: 'The members cover different scopes',
  version: 'The members were judged by different versions of kube-certify',
  age: 'The members were read more than a day apart',
};

export function differenceText(difference: MemberDifference): string {
  const values = difference.values.map(({ value, members }) => `${value} (${listed(members, 'and', 3)})`);
  return `${ASPECTS[difference.in]}: ${listed(values, 'and', 5)}.`;
}

/** "Of 3 members, 1 is not certified and 2 are certified." */
export function tallySentence({ members }: Fleet): string {
  const tally = [...groupBy(members, ({ verdict }) => verdict)].map(
    ([verdict, some]) => `${some.length} ${some.length === 1 ? 'is' : 'are'} ${VERDICT_TITLES[verdict].toLowerCase()}`,
  );
  return `Of ${counted(members.length, 'member')}, ${listed(tally)}.`;
}
