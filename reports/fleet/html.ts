// fleet.html: a matrix of members against controls and checks. It is complete without its script.
import type { Cell, Fleet, Member, Row } from '../../lib/report/fleet.ts';
import { CONTROL_LABELS } from '../controls.ts';
import { renderPage } from '../html/page.ts';
import { type Mark, MARKS, VERDICT_MARKS } from '../marks.ts';
import { counted, VERDICT_TITLES } from '../wording.ts';
import { differenceText, tallySentence } from './wording.ts';

const LABELS: Record<Cell['status'], string> = {
  ...CONTROL_LABELS,
  advisory: MARKS.advisory.label,
  skipped: MARKS.skipped.label,
};

/** The other statuses have a mark of their own name. */
const HOLLOW_MARKS: Partial<Record<Cell['status'], Mark>> = {
  'not-assessed': 'uncovered',
  'not-applicable': 'skipped',
};

function appearanceOf(cell?: Pick<Cell, 'status'> | null): { mark: string; label: string } {
  const status = cell?.status ?? 'not-assessed';
  return { mark: HOLLOW_MARKS[status] ?? status, label: LABELS[status] };
}

const HEADING_LENGTH = 24;
const DAY = 86_400_000;

/** Each part is encoded, so that no folder's name can be read as a scheme. */
const hrefOf = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

/** Long names are cut to their end or else to their start, where that still tells them apart. */
function headingsOf(names: string[]): string[] {
  const cuts = [
    (name: string) => `…${name.slice(1 - HEADING_LENGTH)}`,
    (name: string) => `${name.slice(0, HEADING_LENGTH - 1)}…`,
  ];
  const candidates = cuts.map((cut) => names.map((name) => (name.length > HEADING_LENGTH ? cut(name) : name)));
  return candidates.find((headings) => new Set(headings).size === names.length) ?? names;
}

/** A member's page, which is told the way back. */
const linkTo = ({ page, fleetPage, report }: Member): string =>
  page ? `${hrefOf(page)}${fleetPage ? `?${new URLSearchParams({ fleet: hrefOf(fleetPage) })}` : ''}` : hrefOf(report);

const SOURCES = { cluster: 'Cluster', files: 'Files' };

function memberView(member: Member, { createdAt }: Fleet): object {
  const { verdict, source, takenAt } = member;
  const days = takenAt ? Math.floor((Date.parse(createdAt) - Date.parse(takenAt)) / DAY) : 0;
  return {
    ...member,
    mark: VERDICT_MARKS[verdict],
    title: VERDICT_TITLES[verdict],
    href: linkTo(member),
    source: source && SOURCES[source],
    read: takenAt?.slice(0, 16).replace('T', ' '),
    age: days > 0 && `${counted(days, 'day')} earlier`,
  };
}

/** `filterOf` gives the filter that finds a row on a member's own page. */
function matrixView(rows: Row[], members: Member[], filterOf: (row: Row) => Record<string, string>): object {
  const shown = new Set(rows.flatMap(({ cells }) => cells.map((cell) => appearanceOf(cell).label)));
  const rowView = (row: Row): object => ({
    ...row,
    share: row.failing > 0 && `${row.failing} of ${members.length}`,
    cells: members.map((member, index) => {
      const { name, page } = member;
      const cell = row.cells[index];
      const { mark, label } = appearanceOf(cell);
      return {
        mark,
        text: `${name}: ${label}${cell?.findings ? `, ${counted(cell.findings, 'finding')}` : ''}`,
        href: `${linkTo(member)}${page && cell ? `#${new URLSearchParams(filterOf(row))}` : ''}`,
      };
    }),
  });
  return {
    legend: (Object.keys(LABELS) as Cell['status'][])
      .map((status) => appearanceOf({ status }))
      .filter(({ label }) => shown.has(label)),
    columns: headingsOf(members.map(({ name }) => name)).map((heading, index) => ({
      name: members[index]?.name,
      heading,
    })),
    size: `${counted(rows.length, 'row')} for ${counted(members.length, 'member')}`,
    rows: rows.map(rowView),
  };
}

export function renderFleetPage(fleet: Fleet): Iterable<string> {
  const { members, verdict } = fleet;
  return renderPage('fleet', {
    mark: VERDICT_MARKS[verdict],
    title: VERDICT_TITLES[verdict],
    tally: tallySentence(fleet),
    differences: fleet.differences.map(differenceText),
    members: members.map((member) => memberView(member, fleet)),
    frameworks: fleet.frameworks.map(({ id, title, notice, controls }) => ({
      title,
      notice,
      noun: 'Control',
      ...matrixView(controls, members, (row) => ({ at: `control-${id}-${row.id}`.replace(/\s/g, '-') })),
    })),
    checks: { title: 'Checks', noun: 'Check', ...matrixView(fleet.checks, members, (row) => ({ check: row.id })) },
    tool: fleet.tool,
    created: fleet.createdAt.slice(0, 16).replace('T', ' '),
  });
}
