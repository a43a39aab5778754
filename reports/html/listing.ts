// What the templates groups.hbs and results.hbs show: a part of a long list, and a line that owns up to the rest.
import { titleOf } from '../edits.ts';
import { labelOfObject, type Mark, MARKS, tallyOf } from '../marks.ts';
import { fixFlagsOf } from '../repairs.ts';
import { counted, locationOf, withSeparators } from '../wording.ts';
import { type Filters, type ResultGroup, isChosen, type PageCheck, type ResultRow, unlistedIn } from './results.ts';

const FIRST_RESULTS = 10;
const MORE_RESULTS = 200;
const MORE_GROUPS = 200;
const OPEN_GROUPS = 3;
const PRINTED_FINDINGS = 5000;
const FIRST_VALUES = 12;

/** The first few items, and the others for a fold. */
export const folded = <Item>(items: Item[], first: number): { first: Item[]; others: Item[] } => ({
  first: items.slice(0, first),
  others: items.slice(first),
});

/** A result, without what the heading of its group already says. */
export function resultView(
  { check, object, mark }: ResultRow,
  group: Partial<ResultGroup>,
  previous?: ResultRow,
): object {
  const needsRemedy = object.status === 'non-compliant' || object.status === 'waived';
  const fields = Object.entries(object.fields).filter(([, values]) => values.length > 0);
  const fixFlags = fixFlagsOf(object);
  const isAtOnePlace = group.edit?.places.length === 1;
  return {
    ...object,
    mark,
    label: labelOfObject(mark),
    showLabel: mark !== group.mark,
    showSubject: !group.resource,
    location: !isAtOnePlace && locationOf(object),
    path: !isAtOnePlace && object.path,
    fields: fields.map(([name, values]) => ({ name, ...folded(values, FIRST_VALUES) })),
    fixCommand: fixFlags !== undefined && check.fixCommand && `${check.fixCommand} ${fixFlags}`.trim(),
    controls: needsRemedy && check.controls?.join(', '),
    check: !group.check && check,
    remedy: !group.check && needsRemedy && previous?.check !== check && check.remediation,
  };
}

/** The results from `from` up to `to`. Compliant ones follow findings only when asked for. */
function resultsView(group: ResultGroup, from: number, to: number): object {
  const { results, findings, check } = group;
  const end = Math.min(to, from < findings ? findings : results.length);
  const holdsFindings = end < findings;
  const left = (holdsFindings ? findings : results.length) - end;
  const noun = `${holdsFindings || end > findings ? 'more ' : ''}${holdsFindings ? 'finding' : 'compliant result'}`;
  const unlisted = check && results.length > findings ? unlistedIn(check) : 0;
  return {
    results: results.slice(from, end).map((result, index, shown) => resultView(result, group, shown[index - 1])),
    more:
      left === 0
        ? undefined
        : {
            from: end,
            hidden: `${counted(left, noun)} not shown here.`,
            button: `Show ${left > MORE_RESULTS ? `the next ${MORE_RESULTS}` : left === 1 ? 'it' : 'them'}`,
            holdsFindings,
          },
    unlisted:
      !holdsFindings &&
      unlisted > 0 &&
      `Only counted: ${withSeparators(unlisted)} more, which \`--all-objects\` lists.`,
  };
}

export const moreResultsView = (group: ResultGroup, from: number): object =>
  resultsView(group, from, from + MORE_RESULTS);

/** " (2 waived)" and the like, since a list of findings also holds those that do not fail their check. */
function notFailing(groups: ResultGroup[]): string {
  const marks = groups.flatMap(({ results }) => results.map(({ mark }) => mark));
  const parts = tallyOf(marks.filter((mark) => mark === 'waived' || mark === 'error')).map(
    ({ label, count }) => `${withSeparators(count)} ${label.toLowerCase()}`,
  );
  return parts[0] ? ` (${parts.join(', ')})` : '';
}

/** "3 findings", or "3 of 71 findings" where a filter leaves some out. */
function amountIn(group: ResultGroup, isNarrowed: boolean): string {
  const { check, results, findings, allFindings } = group;
  if (allFindings > 0 && !group.passesHere)
    return `${findings < allFindings ? `${withSeparators(findings)} of ` : ''}${counted(allFindings, 'finding')}${notFailing([group])}`;
  if (!check?.counts.compliant) return '';
  const all = `${withSeparators(check.counts.compliant)} compliant`;
  if (!isNarrowed || results.length === check.counts.compliant) return all;
  // Those that are only counted may match too.
  return `${unlistedIn(check) > 0 ? 'at least ' : ''}${withSeparators(results.length)} compliant`;
}

const narrowsResults = ({ namespace, unit, search }: Filters): boolean => Boolean(namespace ?? unit ?? search);

function editView({ edit }: ResultGroup): object | undefined {
  const only = edit?.places.length === 1 ? edit.findings[0].object : undefined;
  return edit && { rank: edit.rank, title: titleOf(edit), location: only && locationOf(only), path: only?.path };
}

function groupView(group: ResultGroup, filters: Filters, shown: number): object {
  const { check, resource, mark, findings, allFindings } = group;
  const filteredOut = allFindings - findings;
  return {
    ...group,
    edit: editView(group),
    // A resource is not said to have passed, since some check may not have seen it.
    label: group.passesHere ? 'Passed here' : resource && mark === 'passed' ? 'No findings' : MARKS[mark].label,
    tally: amountIn(group, narrowsResults(filters)),
    excuse: check?.status !== 'failed' && check?.reason,
    filteredOut: filteredOut > 0 && `The filters hide ${counted(filteredOut, 'finding')} here.`,
    listing: resultsView(group, 0, shown),
  };
}

function restOf(groups: ResultGroup[], from: number): object | undefined {
  const rest = groups.slice(from);
  return rest[0] && { from, hidden: `${summaryOf(rest)} not shown here.` };
}

export function groupsView(groups: ResultGroup[], filters: Filters = {}, from = 0): object {
  // Every check is on the page from the start, so that a link to one always has its target.
  const to = groups[0]?.check ? groups.length : from + MORE_GROUPS;
  const isOpen = (group: ResultGroup, index: number): boolean =>
    groups.length === 1 || (index < OPEN_GROUPS && (group.findings > 0 || group.mark === 'error'));
  return {
    groups: groups.slice(from, to).map((group, offset) => ({
      ...groupView(group, filters, FIRST_RESULTS),
      index: from + offset,
      open: isOpen(group, from + offset),
    })),
    more: restOf(groups, to),
  };
}

/** The most findings of one group that keep the total within the limit, so that only the largest groups are cut. */
function printedShare(groups: ResultGroup[]): number {
  let room = PRINTED_FINDINGS;
  for (const [index, size] of groups
    .map(({ findings }) => findings)
    .sort((a, b) => a - b)
    .entries()) {
    const share = Math.floor(room / (groups.length - index));
    if (size > share) return share;
    room -= size;
  }
  return Infinity;
}

const ONLY_NAMED_IN_PRINT: Mark[] = ['skipped', 'partial', 'passed'];

/** Every finding up to the limit. What passed or was skipped is only named, unless the reader filtered for it. */
export function printedView(groups: ResultGroup[], filters: Filters = {}): object {
  const isOnlyNamed = ({ mark }: ResultGroup): boolean => !filters.status && ONLY_NAMED_IN_PRINT.includes(mark);
  const inFull = groups.filter((group) => !isOnlyNamed(group));
  const printed = inFull.slice(0, PRINTED_FINDINGS);
  const share = printedShare(printed);
  const named = ONLY_NAMED_IN_PRINT.flatMap((mark) => {
    const own = groups.filter((group) => group.mark === mark && isOnlyNamed(group));
    const ids = own.flatMap(({ check }) => check?.id ?? []).join(', ');
    const label = ids ? MARKS[mark].label : 'No findings';
    return own.length > 0 ? [{ mark, label, names: ids || counted(own.length, 'resource') }] : [];
  });
  return {
    groups: printed.map((group) => ({
      ...groupView(group, filters, Math.min(share, group.findings)),
      open: !ONLY_NAMED_IN_PRINT.includes(group.mark),
    })),
    more: restOf(inFull, printed.length),
    named,
  };
}

/** "12 checks with 340 findings" */
export function summaryOf(groups: ResultGroup[]): string {
  const [first] = groups;
  if (!first) return 'No result matches these filters';
  const findings = counted(
    groups.reduce((sum, group) => sum + group.findings, 0),
    'finding',
  );
  if (first.edit) return `${counted(groups.length, 'edit')} for ${findings}`;
  return `${counted(groups.length, first.check ? 'check' : 'resource')} with ${findings}${notFailing(groups)}`;
}

const VIEW_NOTES: Record<string, string> = {
  resource: 'Checks that were skipped, or could read nothing, have no resource and are listed only by check.',
  edit: 'Findings on one field, or on one image, go together. Waived and unevaluated results are listed by check.',
};

/** What the chosen view and filters cannot show. Backticks mark code. */
export function notesOn(checks: PageCheck[], filters: Filters): string[] {
  const { view = '', status = 'passed' } = filters;
  const unlisted = checks.reduce((sum, check) => sum + (isChosen(check, filters) ? unlistedIn(check) : 0), 0);
  const looksAtCompliant = view !== 'edit' && status === 'passed' && (view === 'resource' || narrowsResults(filters));
  return [
    VIEW_NOTES[view],
    looksAtCompliant &&
      unlisted > 0 &&
      `The report lists only the first 100 compliant results of a check, so ${withSeparators(unlisted)} more cannot be found here. A run with \`--all-objects\` lists them. Every finding is listed.`,
  ].flatMap((note) => note || []);
}
