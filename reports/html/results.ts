// Filters and groups a report's results. Node uses it for the page as it opens, and the browser for every other view.
// A filter chooses rows. It changes no mark, but that of a failed check of which a search finds only passes.
import { homeNamespace } from '../../lib/kubernetes/api/home-namespace.ts';
import type { CheckReport, ReportObject } from '../../lib/report/report.ts';
import { compareText, groupBy } from '../../lib/support/collections.ts';
import { type SharedEdit, editsOf } from '../edits.ts';
import { type Mark, markOfCheck, markOfObject, MARKS, worstFirst } from '../marks.ts';
import { checkText, holdsAll, objectText, searchWords } from './search.ts';

/** What the page carries of a report object. */
export type PageObject = Omit<ReportObject, 'fingerprint'>;

export type PageCheck = Omit<CheckReport, 'objects'> & {
  objects: PageObject[];
  /** The controls that it decides, each as "FRAMEWORK CONTROL". */
  controls?: string[];
  fixCommand?: string;
};

/** A check without its objects, or the next few objects of the check before it. */
export type PageData = PageCheck | PageObject[];

export type Filters = Partial<
  Record<'view' | 'status' | 'suite' | 'namespace' | 'unit' | 'control' | 'level' | 'search', string>
>;

export interface ResultRow {
  check: PageCheck;
  object: PageObject;
  mark: Mark;
}

/** A check, a resource or an edit, with the results that the filters leave. Compliant ones come last. */
export interface ResultGroup {
  check?: PageCheck;
  resource?: PageObject;
  edit?: SharedEdit<ResultRow> & { rank: number };
  mark: Mark;
  results: ResultRow[];
  /** How many of `results` are not compliant. */
  findings: number;
  /** The same without any filter. */
  allFindings: number;
  /** The check has faults, and none of them is among what was searched for. */
  passesHere?: boolean;
}

export const namespaceOf = ({ kind, name, namespace }: PageObject): string =>
  homeNamespace(kind, { name, namespace }) ?? '(cluster-scoped)';

export const unitOf = ({ unit }: PageObject): string => unit ?? '(loose files)';

/** The compliant results that the report counts and does not list. */
export const unlistedIn = ({ counts, objects }: PageCheck): number =>
  counts.compliant + counts.nonCompliant + counts.unknown + counts.waived - objects.length;

const countFindings = (results: ResultRow[]): number => results.filter(({ mark }) => mark !== 'passed').length;

const rowsOf = (check: PageCheck): ResultRow[] =>
  check.objects.map((object) => ({ check, object, mark: markOfObject(object, check) }));

const hasStatus = (mark: Mark, { status }: Filters): boolean => !status || MARKS[mark].status === status;

export const isChosen = (check: PageCheck, { suite, level, control }: Filters): boolean =>
  (!suite || check.suite === suite) &&
  (!level || check.mandatory === (level === 'mandatory')) &&
  (!control || (check.controls ?? []).includes(control));

function wordsBeyond(check: PageCheck, { search }: Filters): string[] {
  const ownText = checkText(check);
  return searchWords(search).filter((word) => !ownText.includes(word));
}

function rowMatcher(checks: PageCheck[], filters: Filters): (row: ResultRow) => boolean {
  const { namespace, unit } = filters;
  const chosen = new Map(
    checks.filter((check) => isChosen(check, filters)).map((check) => [check, wordsBeyond(check, filters)]),
  );
  return ({ check, object, mark }) => {
    const words = chosen.get(check);
    return (
      words !== undefined &&
      hasStatus(mark, filters) &&
      (!namespace || namespaceOf(object) === namespace) &&
      (!unit || unitOf(object) === unit) &&
      (words.length === 0 || holdsAll(objectText(object, mark), words))
    );
  };
}

/** Whether a check is listed though the filters leave none of its findings. */
function standsAlone(check: PageCheck, { mark, results }: ResultGroup, filters: Filters): boolean {
  const { status, namespace, unit, search } = filters;
  if (!isChosen(check, filters)) return false;
  if (!hasStatus(mark, filters) && !(status === 'error' && check.sawOnlyPart)) return false;
  // An object that is searched for is found in every check that examined it.
  if (results.length > 0 && (search || check.status === 'passed')) return true;
  // What a check could not read may be anywhere, so choosing a place does not hide it.
  const isHere = !(namespace ?? unit) || Boolean(check.sawOnlyPart);
  return isHere && holdsAll(MARKS[mark].label.toLowerCase(), wordsBeyond(check, filters));
}

const groupOf = (results: ResultRow[], about: Partial<ResultGroup>): ResultGroup => ({
  mark: results[0]?.mark ?? 'skipped',
  results,
  findings: countFindings(results),
  allFindings: countFindings(results),
  ...about,
});

const byCheck = (checks: PageCheck[]): ResultGroup[] =>
  checks.map((check) => groupOf(rowsOf(check), { check, mark: markOfCheck(check) })).sort(worstFirst);

function byResource(checks: PageCheck[]): ResultGroup[] {
  const keyOf = ({ object }: ResultRow): string =>
    [object.unit, object.namespace, object.kind, object.name, object.apiVersion.replace(/[^/]*$/, '')].join('\0');
  return [...groupBy(checks.flatMap(rowsOf).sort(worstFirst), keyOf)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, own]) => groupOf(own, { resource: own[0]?.object }))
    .sort(worstFirst);
}

const byEdit = (checks: PageCheck[]): ResultGroup[] =>
  editsOf(checks.flatMap(rowsOf).filter(({ object }) => object.status === 'non-compliant')).map((edit, index) =>
    groupOf(edit.findings, { edit: { ...edit, rank: index + 1 } }),
  );

/** Whoever searches for an object wants the checks that it fails, not those that others fail. */
const asSearched = (group: ResultGroup): ResultGroup =>
  group.check && !group.check.sawOnlyPart && group.findings === 0 && group.allFindings > 0 && group.results.length > 0
    ? { ...group, mark: 'passed', passesHere: true }
    : group;

export function groupResults(checks: PageCheck[], filters: Filters = {}): ResultGroup[] {
  const { view, status } = filters;
  const matches = rowMatcher(checks, filters);
  const grouped = view === 'resource' ? byResource : view === 'edit' ? byEdit : byCheck;
  return grouped(checks)
    .map((group) => {
      const results = group.results.filter(matches);
      return { ...group, results, findings: countFindings(results) };
    })
    .filter((group) => {
      if (group.findings > 0) return true;
      if (group.check) return standsAlone(group.check, group, filters);
      // A resource that passed one check and failed another has not passed.
      return group.results.length > 0 && (status !== 'passed' || group.mark === 'passed');
    })
    .map(asSearched)
    .sort(view === 'edit' ? () => 0 : worstFirst);
}
