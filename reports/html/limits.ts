// Whatever makes the verdict say less than it seems to.
import type { Report } from '../../lib/report/report.ts';
import { listed } from '../../lib/support/text.ts';
import { NARROWED, problemsWith, unseenOf } from '../caveats.ts';
import { decidedInPart } from '../marks.ts';
import { capitalised, counted, scopeOf, unseenClause, WHOLE_SCOPE } from '../wording.ts';

interface Limit {
  mark: string;
  text: string;
  href?: string;
}

/** What the user chose to leave out. */
function choicesOf(report: Report): Limit[] {
  const { selection, config, snapshot } = report;
  const adjustments = Object.entries(config.checks).filter(([, expressions]) => expressions.length > 0);
  const excluded = (snapshot.source.type === 'files' && snapshot.source.excluded) || [];
  const notDeployed = (snapshot.source.type === 'files' && snapshot.source.notDeployed) || [];
  const texts = [
    selection.narrowed && NARROWED,
    !selection.profile && selection.checks !== 'all' && `No profile ran, only the checks ${selection.checks}.`,
    adjustments.length > 0 &&
      `The config adjusts the checks. ${adjustments.map(([key, expressions]) => `${capitalised(key)}: ${listed(expressions)}.`).join(' ')}`,
    scopeOf(report) !== WHOLE_SCOPE && `The scope is narrowed to ${scopeOf(report)}.`,
    notDeployed.length > 0 &&
      `Not deployed, and so not judged: ${listed(
        notDeployed.map(({ path }) => path),
        'and',
        3,
      )}.`,
    excluded.length > 0 && `Excluded: ${listed(excluded, 'and', 3)}.`,
  ];
  return texts.flatMap((text) => (text ? [{ mark: 'skipped', text }] : []));
}

export function limitsOf(report: Report): Limit[] {
  const { checks, notCovered = [], frameworks = [] } = report;
  const unseen = unseenOf(report);
  const unaccepted = unseen.filter(({ accepted }) => !accepted);
  const controls = frameworks.flatMap((framework) => framework.controls);
  const limit = (count: number, noun: string, rest: string, mark: string, href: string): Limit[] =>
    count > 0 ? [{ mark, text: `${counted(count, noun)} ${rest}.`, href }] : [];
  const count = <Item>(items: Item[], holds: (item: Item) => unknown): number => items.filter(holds).length;
  const [accepted, unevaluated, waived, mandatoryUncovered, manual, unassessed] = [
    count(unseen, (entry) => entry.accepted),
    count(checks, (check) => check.sawOnlyPart),
    checks.reduce((sum, { counts }) => sum + counts.waived, 0),
    count(notCovered, (check) => check.mandatory),
    count(controls, ({ status }) => status === 'manual'),
    count(controls, ({ status }) => status === 'not-assessed'),
  ];
  const uncovered = `not covered, ${mandatoryUncovered} of them mandatory`;
  return [
    ...limit(problemsWith(report, 'error').length, 'error', 'in the input or the scope', 'error', '#problems'),
    ...(unaccepted[0] ? [{ mark: 'error', text: `${unseenClause(unaccepted)}.`, href: '#unseen' }] : []),
    ...limit(unevaluated, 'check', 'could not be evaluated in full', 'error', '#status=error'),
    ...limit(accepted, 'unseen object', 'accepted', 'waived', '#unseen'),
    ...limit(waived, 'finding', 'waived', 'waived', '#status=waived'),
    ...limit(
      count(report.waivers ?? [], ({ status }) => status === 'expired' || status === 'unused'),
      'waiver',
      'expired or unused',
      'advisory',
      '#waivers',
    ),
    ...choicesOf(report),
    ...limit(manual, 'control', 'for a person to confirm', 'manual', '#controls'),
    ...limit(
      count(controls, ({ status }) => status === 'attested'),
      'control',
      "attested on a person's word",
      'attested',
      '#controls',
    ),
    ...limit(unassessed, 'control', 'not assessed', 'uncovered', '#controls'),
    ...limit(notCovered.length, 'certsuite check', uncovered, 'uncovered', '#not-covered'),
    ...limit(decidedInPart(checks).length, 'check', 'decided only in part', 'partial', '#not-covered'),
  ];
}
