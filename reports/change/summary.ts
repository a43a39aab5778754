// What the terminal, the Markdown and the page say about a change.
import type { ChangeReport, ChangedObject } from '../../lib/report/change-schema.ts';
import type { CheckReport, Report, ReportObject, UnseenEntry, Verdict } from '../../lib/report/report.ts';
import { groupBy, sumOf, unique } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import type { ReportProblem } from '../caveats.ts';
import { capitalised, counted, subjectOf, verdictReason, withSeparators } from '../wording.ts';
import { type DiffLine, diffLines } from './diff-lines.ts';

const DATA_LOSS = 'upgrade-data-loss';
const RIGHTS = 'upgrade-rights';
const NAMED_UNITS = 4;

export interface CheckFindings {
  check: CheckReport;
  /** With those that several units have from one line taken together. */
  objects: ReportObject[];
}

export interface ObjectDiff {
  change: ChangedObject['change'];
  subject: string;
  lines: DiffLine[];
}

/** Units that change alike have one. */
export interface UnitDiff {
  name: string;
  tally: string;
  objects: ObjectDiff[];
}

export interface ChangeSummary {
  verdict: Verdict;
  /** These three are sentences that hold none of the users' text. */
  reason: string;
  extent: string;
  history?: string;
  /** What it was compared with: "origin/main at 1a2b3c4", a path or "cluster". */
  basis: string;
  /** Under --since, the new ones. The mandatory come first. */
  findings: CheckFindings[];
  removals: { subject: string; loss?: string }[];
  rights: ReportObject[];
  waived: { check: string; object: ReportObject }[];
  unseen: UnseenEntry[];
  problems: ReportProblem[];
  unevaluated: CheckReport[];
  config?: { sentence: string; lines: DiffLine[] };
  units: UnitDiff[];
}

const unitsNamed = (items: { unit?: string }[]): string | undefined =>
  listed(unique(items.flatMap(({ unit }) => unit ?? [])), 'and', NAMED_UNITS) || undefined;

/** Items that differ only in their unit become one, which names them. */
function acrossUnits<Item extends { unit?: string }>(items: Item[], likeness: (item: Item) => unknown): Item[] {
  const groups = groupBy(items, (item) =>
    JSON.stringify([subjectOf({ ...item, unit: undefined } as never), likeness(item)]),
  );
  return [...groups.values()].map((alike) => ({ ...(alike[0] as Item), unit: unitsNamed(alike) }));
}

const tallyOf = (objects: ChangedObject[]): string =>
  (['added', 'modified', 'removed'] as const)
    .map((kind) => [objects.filter(({ change }) => change === kind).length, kind] as const)
    .flatMap(([count, kind]) => (count > 0 ? `${withSeparators(count)} ${kind}` : []))
    .join(', ');

function unitDiffs({ objects }: ChangeReport): UnitDiff[] {
  const units = [...groupBy(objects, ({ unit }) => unit).values()];
  const alike = groupBy(units, (own) => JSON.stringify(own.map((object) => ({ ...object, unit: !object.unit }))));
  return [...alike.values()].map(([own = [], ...others]) => ({
    name: unitsNamed([own, ...others].flat()) ?? 'Plain files',
    tally: tallyOf(own) + (others.length > 0 ? ' in each' : ''),
    objects: own.map((object) => ({
      change: object.change,
      subject: subjectOf({ ...object, unit: undefined }),
      lines: object.fields.flatMap(diffLines),
    })),
  }));
}

function extentOf({ objects, units: { changed, unchanged } }: ChangeReport): string {
  const inCluster = objects.length > 0 ? `In the cluster: ${tallyOf(objects)}.` : 'No object that was seen changes.';
  const total = changed.length + unchanged;
  return total > 0 ? `${inCluster} ${withSeparators(changed.length)} of ${counted(total, 'unit')} changed.` : inCluster;
}

function historyOf({ findings }: ChangeReport): string | undefined {
  const { known = 0, fixed = 0 } = findings ?? {};
  const clauses = [
    fixed > 0 && `${counted(fixed, 'finding')} ${fixed === 1 ? 'is' : 'are'} gone`,
    known > 0 && `${counted(known, 'finding')} from before ${known === 1 ? 'does' : 'do'} not count`,
  ].filter((clause) => clause !== false);
  return clauses.length > 0 ? `${capitalised(listed(clauses))}.` : undefined;
}

function reasonOf({ verdict }: ChangeReport, findings: CheckFindings[]): string {
  if (verdict === 'incomplete') return 'A part of the change could not be seen.';
  const count = (isMandatory: boolean): number =>
    sumOf(findings, ({ check, objects }) => (check.mandatory === isMandatory ? objects.length : 0));
  if (verdict === 'not-certified') return `The change brings ${counted(count(true), 'mandatory finding')}.`;
  return count(false) > 0
    ? `The change brings ${counted(count(false), 'advisory finding')}, and no mandatory one.`
    : 'The change brings no finding.';
}

function configOf({ config }: ChangeReport): ChangeSummary['config'] {
  if (!config) return undefined;
  const lenient = config.some(({ path }) => /^(waivers|acceptUnseen)\b/.test(path));
  const sentence = `The change edits the config${lenient ? ' and its waivers' : ''}, and is judged by its own version.`;
  return { sentence, lines: config.flatMap(diffLines) };
}

const picked = <Item>(items: Item[] = [], positions: number[] = []): Item[] =>
  positions.flatMap((position) => items[position] ?? []);

export function changeSummaryOf(report: Report, change: ChangeReport): ChangeSummary {
  const { since, commit = '', against = '' } = change;
  const [fresh, waived] = [new Set(change.findings?.new), new Set(change.findings?.waived)];
  const alike = ({ reason, location }: ReportObject): unknown => [reason, location];
  const all = report.checks
    .map((check) => {
      const own = check.objects.filter(
        ({ status, fingerprint }) => status === 'non-compliant' && (!since || fresh.has(fingerprint)),
      );
      return { check, own, objects: acrossUnits(own, alike) };
    })
    .filter(({ objects }) => objects.length > 0)
    .sort((a, b) => Number(b.check.mandatory) - Number(a.check.mandatory));
  const of = (id: string): (typeof all)[number] | undefined => all.find(({ check }) => check.id === id);
  const losses = new Map(of(DATA_LOSS)?.own.map((object) => [subjectOf(object), object.reason]));
  const removals = change.objects
    .filter((object) => object.change === 'removed')
    .map((object) => ({ ...object, loss: losses.get(subjectOf(object)) }));
  // Removals and rights have sections of their own, which say all of an advisory finding.
  const isListed = ({ check }: CheckFindings): boolean => check.mandatory || ![DATA_LOSS, RIGHTS].includes(check.id);
  return {
    verdict: change.verdict,
    reason: since ? reasonOf(change, all) : verdictReason(report),
    extent: extentOf(change),
    history: historyOf(change),
    basis: since ? `${since} at ${commit.slice(0, 7)}` : against,
    findings: since ? all.filter(isListed) : [],
    removals: acrossUnits(removals, ({ loss }) => loss)
      .map((object) => ({ subject: subjectOf(object), loss: object.loss }))
      .sort((a, b) => Number(!a.loss) - Number(!b.loss)),
    rights: of(RIGHTS)?.check.mandatory ? [] : (of(RIGHTS)?.objects ?? []),
    waived: report.checks.flatMap(({ id, objects }) =>
      acrossUnits(
        objects.filter(({ fingerprint }) => waived.has(fingerprint)),
        alike,
      ).map((object) => ({ check: id, object })),
    ),
    unseen: picked(report.coverage?.unseen, change.unseen),
    problems: picked(report.problems, change.problems),
    unevaluated: report.checks.filter(({ id }) => change.unevaluated?.includes(id)),
    config: configOf(change),
    units: unitDiffs(change),
  };
}
