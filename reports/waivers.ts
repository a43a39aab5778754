// The config's waivers and acceptances, each with its scope, its reason and what became of it.
import type { Report } from '../lib/report/report.ts';
import { waiverScope } from '../lib/report/waiver-scope.ts';
import { responsibilityOf } from './caveats.ts';
import { counted } from './wording.ts';

type ReportedUse = NonNullable<Report['waivers']>[number];

export interface WaiverSummary {
  /** Where it stands in the config, such as waivers[1]. */
  key: string;
  status?: ReportedUse['status'];
  /** The check that it waives, or that it accepts what is unseen. */
  subject: string;
  scope: string;
  /** With its owner and its ticket. */
  reason: string;
  givenReason: string;
  expires?: string;
  /** "3 findings" */
  matches?: string;
}

const WORST_FIRST: WaiverSummary['status'][] = ['expired', 'unused', 'not-assessed', 'used', undefined];

/** Those that need attention come first. */
export function waiversOf({ config, waivers: uses = [] }: Report): WaiverSummary[] {
  const useByKey = new Map(uses.map((use) => [`${use.list}[${use.index}]`, use]));
  return (['waivers', 'acceptUnseen'] as const)
    .flatMap((list) =>
      config[list].map((entry, index) => {
        const key = `${list}[${index}]`;
        const { check, reason, expires, ...rest } = { check: undefined, owner: undefined, ...entry };
        const use = useByKey.get(key);
        return {
          key,
          status: use?.status,
          subject: check ?? 'Unseen objects',
          scope: waiverScope(entry),
          reason: `${reason}${responsibilityOf(rest)}`,
          givenReason: reason,
          expires,
          matches: use?.matches ? counted(use.matches, check ? 'finding' : 'object') : undefined,
        };
      }),
    )
    .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
}
