// Waivers and acceptances come from the config alone, so that a workload cannot excuse itself.
import type { Place } from '../check/check.ts';
import type { Config } from '../config/config.ts';
import { homeNamespace } from '../kubernetes/api/home-namespace.ts';
import type { CheckReport, Report } from '../report/report.ts';
import { waiverScope } from '../report/waiver-scope.ts';
import { lazy, remembered } from '../support/collections.ts';
import { globMatcher, quoted, suggestion } from '../support/text.ts';
import { type Coordinates, type Exemption, exemptionsOf, finderAmong } from './exemptions.ts';

type Waiver = Config['waivers'][number];
type Acceptance = Config['acceptUnseen'][number];
type WaiverUse = NonNullable<Report['waivers']>[number];

const idMatcherOf = remembered((pattern) => globMatcher([pattern]));

const described = (rule: Waiver | Acceptance): string =>
  `It is for ${waiverScope(rule)}, with the reason ${quoted(rule.reason)}.`;

function useOf(
  list: WaiverUse['list'],
  { index, isExpired, matches }: Exemption<unknown>,
  wasAssessed: boolean,
): WaiverUse {
  const idle = wasAssessed ? 'unused' : 'not-assessed';
  return { list, index, status: isExpired ? 'expired' : matches > 0 ? 'used' : idle, matches };
}

function unknownCheckNote(pattern: string, knownIds: string[]): string {
  if (knownIds.some(idMatcherOf(pattern))) return '';
  const isSuite = knownIds.some((id) => id.startsWith(`${pattern}-`));
  return `names an unknown check.${suggestion(pattern, knownIds) || (isSuite ? ` Did you mean "${pattern}-*"?` : '')}`;
}

const WAIVER_NOTES: Partial<Record<WaiverUse['status'], (rule: { expires?: string }) => string>> = {
  expired: ({ expires }) => `expired on ${expires}. Fix the finding or extend the waiver.`,
  unused: () => 'is unused: it matches no finding of this run. Correct or remove it.',
};

const ACCEPTANCE_NOTES: typeof WAIVER_NOTES = {
  expired: ({ expires }) => `expired on ${expires}. Supply what is unseen, or extend the entry.`,
  unused: () => 'is unused: it matches nothing that this run left unseen. Correct or remove it.',
};

export class Waivers {
  /** Finds the entry of acceptUnseen for something unseen. */
  readonly acceptanceOf: (coordinates: Coordinates) => Acceptance | undefined;
  private readonly waivers: Exemption<Waiver>[];
  private readonly acceptances: Exemption<Acceptance>[];

  constructor({ waivers, acceptUnseen }: Pick<Config, 'waivers' | 'acceptUnseen'>, takenAt: string) {
    this.waivers = exemptionsOf(waivers, takenAt);
    this.acceptances = exemptionsOf(acceptUnseen, takenAt);
    this.acceptanceOf = finderAmong(this.acceptances);
  }

  /** Returns a function that finds the waiver for one of this check's findings. */
  forCheck(checkId: string): (place: Place, unit?: string) => Waiver | undefined {
    const isForCheck = remembered((pattern) => idMatcherOf(pattern)(checkId));
    // Most checks have no finding.
    const finder = lazy(() => finderAmong(this.waivers.filter(({ rule }) => isForCheck(rule.check))));
    return ({ subject: { kind, metadata }, container, path, fields }, unit) =>
      finder()({
        kind,
        namespace: homeNamespace(kind, metadata),
        name: metadata.name,
        container,
        // What only a live pod has stands at the pod's field.
        path: path ?? fields?.podPath?.[0],
        unit,
      });
  }

  /** What became of each, once the checks have run, with a warning for those that are misspelt, expired or unused. */
  review(knownIds: string[], reports: CheckReport[], isFromFiles: boolean): { uses: WaiverUse[]; warnings: string[] } {
    const unknownNote = remembered((pattern) => unknownCheckNote(pattern, knownIds));
    // Its finding may be among what a check could not see.
    const wasAssessed = remembered((pattern) => {
      const ran = reports.filter(({ id }) => idMatcherOf(pattern)(id));
      return unknownNote(pattern) !== '' || (ran.length > 0 && !ran.some((check) => check.sawOnlyPart));
    });
    const reviewed = [
      ...this.waivers.map((waiver) => {
        const { rule, index } = waiver;
        const use = useOf('waivers', waiver, wasAssessed(rule.check));
        const note = unknownNote(rule.check) || WAIVER_NOTES[use.status]?.(rule);
        return { use, message: note && `The waiver waivers[${index}] for ${rule.check} ${note} ${described(rule)}` };
      }),
      ...this.acceptances.map((acceptance) => {
        // One config often serves both the repository and the cluster, where an installer is not unseen.
        const use = useOf('acceptUnseen', acceptance, isFromFiles);
        const note = ACCEPTANCE_NOTES[use.status]?.(acceptance.rule);
        return {
          use,
          message: note && `The entry acceptUnseen[${acceptance.index}] ${note} ${described(acceptance.rule)}`,
        };
      }),
    ];
    return {
      uses: reviewed.map(({ use }) => use),
      warnings: reviewed.flatMap(({ message }) => message || []),
    };
  }
}
