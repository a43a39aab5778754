// Words that every format uses alike.
import type { CheckReport, Report, ReportObject, UnseenEntry } from '../lib/report/report.ts';
import { groupBy, sumOf } from '../lib/support/collections.ts';
import { listed, plural, printable } from '../lib/support/text.ts';

export const VERDICT_TITLES = {
  certified: 'Certified',
  'not-certified': 'Not certified',
  incomplete: 'Incomplete',
  'not-applicable': 'Not applicable',
} as const;

type NamedObject = Pick<ReportObject, 'kind' | 'namespace' | 'name' | 'container' | 'unit'>;

/** "Deployment shop/web, container main, in apps/prod" */
export const subjectOf = ({ kind, namespace, name, container, unit }: NamedObject): string =>
  [`${kind} ${namespace ? `${namespace}/` : ''}${name}`, container && `container ${container}`, unit && `in ${unit}`]
    .filter(Boolean)
    .join(', ');

export const locationOf = ({ location }: Pick<ReportObject, 'location'>): string | undefined =>
  location && `${location.file}:${location.line}${location.revision ? ` at ${location.revision}` : ''}`;

export const checksWith = (report: Report, status: CheckReport['status']): CheckReport[] =>
  report.checks.filter((check) => check.status === status);

/** An entry stands for an object, a file, another tool's project, or all the objects of a kind that a cluster would not list. */
export function nounOfUnseen({ cause, kind, name, location }: UnseenEntry): 'object' | 'file' | 'list' | 'project' {
  if (cause === 'other-tool' && (name === '.' || location?.file.startsWith(`${name}/`))) return 'project';
  if (kind === 'File') return 'file';
  return name === '*' && !location ? 'list' : 'object';
}

/** "2 objects and 1 file are unseen" */
export function unseenClause(entries: UnseenEntry[]): string {
  const amounts = [...groupBy(entries, nounOfUnseen)].map(([noun, { length }]) => counted(length, noun));
  return `${listed(amounts)} ${entries.length === 1 ? 'is' : 'are'} unseen`;
}

/** Everything that kept the run from seeing enough, each as a clause. */
function obstacleClauses(report: Report): string[] {
  const unevaluated = checksWith(report, 'error').filter(({ mandatory }) => mandatory).length;
  const unseen = report.coverage?.unseen.filter(({ blocking }) => blocking) ?? [];
  const errors = report.problems.filter(({ severity }) => severity === 'error').length;
  return [
    unevaluated > 0 && `${counted(unevaluated, 'mandatory check')} could not be evaluated`,
    unseen.length > 0 && unseenClause(unseen),
    errors > 0 && `the input or the scope has ${counted(errors, 'error')}`,
  ].filter((clause) => clause !== false);
}

/** Why the verdict is what it is. It holds none of the users' text. */
export function verdictReason(report: Report): string {
  if (report.verdict === 'certified') return 'No mandatory check failed.';
  const failed = checksWith(report, 'failed').filter(({ mandatory }) => mandatory).length;
  if (report.verdict === 'not-certified') return `${counted(failed, 'mandatory check')} failed.`;
  const hasResults = report.checks.some(({ objects }) => objects.length > 0);
  const fallback = hasResults
    ? 'there is no workload, operator or other subject of a mandatory check'
    : 'nothing was examined';
  return `${capitalised(listed(obstacleClauses(report)) || fallback)}.`;
}

/**
 * "Judged 120 objects (14 workloads); left 3 objects (1 workload) out of scope; 2 objects are unseen, 1 of them accepted."
 * It holds none of the users' text.
 */
export function coverageSentence({ coverage }: Report): string | undefined {
  if (!coverage) return undefined;
  const { outOfScope, unseen } = coverage;
  const amount = ({ objects, workloads }: typeof outOfScope): string =>
    `${counted(objects, 'object')} (${workloads > 0 ? counted(workloads, 'workload') : 'no workload'})`;
  const leftOut = [
    ...(outOfScope.objects > 0 ? [amount(outOfScope)] : []),
    ...(outOfScope.files > 0 ? [counted(outOfScope.files, 'file')] : []),
  ];
  const accepted = unseen.filter((entry) => entry.accepted).length;
  const acceptance =
    accepted === unseen.length ? ', with an accepted reason' : `, ${withSeparators(accepted)} of them accepted`;
  const clauses = [
    `Judged ${amount(coverage)}`,
    leftOut.length > 0 && `left ${listed(leftOut)} out of scope`,
    unseen.length > 0 ? `${unseenClause(unseen)}${accepted > 0 ? acceptance : ''}` : 'nothing is unseen',
  ];
  const unvalidated = sumOf(coverage.withoutSchema ?? [], ({ count }) => count);
  const advice =
    unvalidated > 0 ? ` No CRD was there to validate ${counted(unvalidated, 'custom resource')} (see --crds).` : '';
  return `${clauses.filter(Boolean).join('; ')}.${advice}`;
}

const INPUT_NAMES = new Map([
  ['-', 'standard input'],
  ['.', 'the working directory'],
]);

/** What was read: "context prod (v1.34.3)" or "apps and infra (31 files)". */
export function sourceOf({ snapshot: { source } }: Report): string {
  if (source.type === 'files') {
    const { files, inputs = files.length === 1 ? files : [] } = source;
    const named = listed(inputs.map((input) => INPUT_NAMES.get(input) ?? input));
    if (!named) return counted(files.length, 'file');
    return inputs.every((input) => input === '-' || files.includes(input))
      ? named
      : `${named} (${counted(files.length, 'file')})`;
  }
  return `context ${source.context}${source.serverVersion ? ` (${source.serverVersion})` : ''}${source.impersonating ? ` as ${source.impersonating}` : ''}`;
}

export const WHOLE_SCOPE = 'all namespaces';

/** Which objects were under test. */
export function scopeOf({ config: { targets } }: Report): string {
  const { namespaces, excludeNamespaces, selector, podSelectors, operatorSelectors, excludeServices } = targets;
  const included =
    namespaces.length === 0
      ? WHOLE_SCOPE
      : `${namespaces.length === 1 ? 'namespace' : 'namespaces'} ${listed(namespaces)}`;
  return [
    excludeNamespaces.length > 0 ? `${included} except ${listed(excludeNamespaces)}` : included,
    targets.release && `Helm release ${targets.release}`,
    selector && `selector ${selector}`,
    podSelectors.length > 0 && `pods that match ${listed(podSelectors, 'or')}`,
    operatorSelectors.length > 0 && `operators that match ${listed(operatorSelectors, 'or')}`,
    excludeServices.length > 0 && `no Service named ${listed(excludeServices, 'or')}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Which checks were asked for. */
export function selectionOf({ selection: { profile, checks } }: Report): string {
  if (!profile) return `checks ${checks}`;
  return `profile ${profile}${checks ? `, narrowed to ${checks}` : ''}`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** "50,000", without the start-up cost of Intl. */
export const withSeparators = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** "50,000 findings" */
export const counted = (count: number, noun: string): string =>
  plural(count, noun).replace(/^\d+/, withSeparators(count));

/** Restyles a check's text, in which backticks mark code. */
export const withCode = (
  text: string,
  asCode: (code: string) => string,
  asText: (text: string) => string = String,
): string =>
  text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? asCode(part) : asText(part)))
    .join('');

/** A plugin's text may be written over several lines. */
export const oneLine = (text: string): string => printable(text.trim().replace(/\s+/g, ' '));
