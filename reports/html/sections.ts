// The sections that are plain lists, as section.hbs shows them. Each is absent when it has no row.
import type { Report } from '../../lib/report/report.ts';
import { unique } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import { acceptanceText, problemsWith, unseenOf } from '../caveats.ts';
import { leadingEdits, titleOf } from '../edits.ts';
import { decidedInPart, type Mark, MARKS, VERDICT_MARKS } from '../marks.ts';
import { repairSentence } from '../repairs.ts';
import { renderingOf, unitsOf } from '../units.ts';
import { waiversOf } from '../waivers.ts';
import { capitalised, counted, locationOf, VERDICT_TITLES } from '../wording.ts';
import { folded } from './listing.ts';
import { addressOf } from './address.ts';

const FIRST_ROWS = 6;

export interface SectionRow {
  id?: string;
  mark: Mark;
  label: string;
  kind?: string;
  name?: string;
  href?: string;
  unit?: string;
  /** A check's own text, in which backticks mark code. */
  prose?: string;
  lines?: (string | undefined)[];
  /** Users' text of less weight. */
  aside?: string;
  /** A file and line, or a key of the config. */
  place?: string;
  tally?: string[];
  level?: string;
}

export interface Section {
  id: string;
  title: string;
  /** Backticks mark code. */
  note?: string;
  rows: { first: SectionRow[]; others: SectionRow[] };
}

export function section(head: Omit<Section, 'rows'>, rows: SectionRow[], first = FIRST_ROWS): Section | undefined {
  const numbered = rows.map((row, index) => ({ id: `${head.id}-${index + 1}`, ...row }));
  return rows[0] && { ...head, rows: folded(numbered, first) };
}

const problemsSection = (report: Report): Section | undefined =>
  section(
    { id: 'problems', title: 'Problems with the run' },
    [...problemsWith(report, 'error'), ...problemsWith(report, 'warning')].map((problem) => ({
      mark: problem.severity === 'error' ? 'error' : 'advisory',
      label: capitalised(problem.severity),
      lines: [problem.message],
      aside: problem.unit && `In the unit ${problem.unit}.`,
      place: locationOf(problem),
    })),
  );

const unseenSection = (report: Report): Section | undefined =>
  section(
    {
      id: 'unseen',
      title: 'Unseen',
      note: 'These could not be judged, so the verdict says nothing of them. Supply what is missing, or give a reason under `acceptUnseen` in the config. A failed read cannot be accepted.',
    },
    unseenOf(report).map((entry) => ({
      mark: entry.accepted ? 'waived' : entry.blocking ? 'error' : 'uncovered',
      label: entry.accepted ? 'Accepted' : 'Unseen',
      kind: entry.kind,
      name: [entry.namespace, entry.name].filter(Boolean).join('/'),
      lines: [entry.reason, acceptanceText(entry)],
      place: locationOf(entry),
      unit: entry.unit,
    })),
  );

const unitsSection = (report: Report): Section | undefined =>
  section(
    {
      id: 'units',
      title: 'Units',
      note: 'Each chart, kustomization, bundle, catalog and GitOps application has a verdict of its own.',
    },
    unitsOf(report).map((unit) => ({
      mark: VERDICT_MARKS[unit.verdict],
      label: VERDICT_TITLES[unit.verdict],
      kind: unit.kind,
      name: unit.name,
      href: addressOf({ unit: unit.name }),
      aside: renderingOf(unit).join(' '),
      tally: unit.tally,
    })),
  );

function editsSection(report: Report): Section | undefined {
  const rows = leadingEdits(report.checks).map((edit, index): SectionRow => {
    const [{ object }] = edit.findings;
    const mark = edit.mandatory > 0 ? 'failed' : 'advisory';
    const checks = unique(edit.findings.map(({ check }) => check.id));
    return {
      mark,
      label: MARKS[mark].label,
      name: titleOf(edit),
      href: addressOf({ view: 'edit', at: `edit-${index + 1}` }),
      lines: [object.reason],
      place: edit.places.length === 1 ? locationOf(object) : undefined,
      tally: [counted(edit.findings.length, 'finding')],
      level: checks.length > 1 ? `of ${counted(checks.length, 'check')}` : listed(checks),
    };
  });
  return section({ id: 'edits', title: 'Edits that repair the most' }, rows);
}

const WAIVER_MARKS = {
  expired: { mark: 'advisory', label: 'Expired' },
  unused: { mark: 'advisory', label: 'Unused' },
  'not-assessed': { mark: 'uncovered', label: 'Not assessed' },
  used: { mark: 'waived', label: 'Used' },
  unknown: { mark: 'skipped', label: 'In the config' },
} as const;

const waiversSection = (report: Report): Section | undefined =>
  section(
    { id: 'waivers', title: 'Waivers', note: "The config's waivers and acceptances, and what became of each." },
    waiversOf(report).map(({ status, subject, scope, reason, givenReason, expires, key, matches }) => ({
      ...WAIVER_MARKS[status ?? 'unknown'],
      name: subject,
      href:
        status === 'used'
          ? addressOf(key.startsWith('waivers') ? { status: 'waived', search: givenReason } : { at: 'unseen' })
          : undefined,
      lines: [
        `For ${scope}.`,
        `Reason: ${reason}`,
        status === 'unused' ? 'It matches nothing, so remove it.' : undefined,
      ],
      place: key,
      tally: matches ? [matches] : [],
      level: expires ? `${status === 'expired' ? 'Ended' : 'Until'} ${expires}` : 'No expiry',
    })),
  );

function notCoveredSection({ notCovered = [], checks }: Report): Section | undefined {
  const levelOf = ({ mandatory }: { mandatory: boolean }): string => (mandatory ? 'Mandatory' : 'Advisory');
  const rows: SectionRow[] = [
    ...notCovered.map((check) => ({
      id: `check=${check.id}`,
      mark: 'uncovered' as const,
      label: MARKS.uncovered.label,
      name: check.id,
      prose: `Needs ${check.needs}.`,
      level: levelOf(check),
    })),
    ...decidedInPart(checks).map((check) => ({
      mark: 'uncovered' as const,
      label: 'In part',
      name: check.id,
      href: addressOf({ check: check.id }),
      prose: check.certsuite?.partial,
      level: levelOf(check),
    })),
  ];
  const note =
    'kube-certify only reads. certsuite does more for these checks, and the verdict says nothing of that part.';
  return section({ id: 'not-covered', title: 'Not covered', note }, rows);
}

export const sectionsOf = (report: Report): object => ({
  problems: problemsSection(report),
  unseen: unseenSection(report),
  units: unitsSection(report),
  edits: editsSection(report),
  repairs: repairSentence(report),
  waivers: waiversSection(report),
  notCovered: notCoveredSection(report),
});
