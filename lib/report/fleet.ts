// Many reports as one. Each is reduced to its statuses as it arrives, so that only one is ever in memory.
import { compareText, getOrCreate, groupBy } from '../support/collections.ts';
import { VERSION } from '../support/package-files.ts';
import type { CheckReport, FrameworkReport, Report, Verdict } from './report.ts';

type ControlStatus = FrameworkReport['controls'][number]['status'];

export interface Member {
  name: string;
  verdict: Verdict;
  /** Why it is incomplete. */
  reason?: string;
  /** Its report.json and its page, from the fleet's folder. */
  report: string;
  page?: string;
  /** The fleet's page, from its own folder. */
  fleetPage?: string;
  /** Of the bytes of its report.json. */
  digest: string;
  /** These are absent if its report could not be used. */
  source?: Report['snapshot']['source']['type'];
  profile?: string;
  selection?: string;
  scope?: string;
  version?: string;
  takenAt?: string;
  findings?: number;
  waived?: number;
}

export interface Cell {
  /** "advisory" is a failed check that does not decide the verdict. */
  status: ControlStatus | CheckReport['status'] | 'advisory';
  findings: number;
}

/** A check or a control across the fleet. */
export interface Row {
  id: string;
  title: string;
  /** How many members fail it. */
  failing: number;
  /** In the order of the members. Null where a member's report does not have it. */
  cells: (Cell | null)[];
}

export interface MemberDifference {
  in: 'selection' | 'scope' | 'version' | 'age';
  /** The members by their value, which for the age is the day of the snapshot. The most common comes first. */
  values: { value: string; members: string[] }[];
}

export interface Fleet {
  apiVersion: 'kube-certify/v1';
  kind: 'Fleet';
  verdict: Verdict;
  tool: { name: string; version: string };
  createdAt: string;
  members: Member[];
  differences: MemberDifference[];
  frameworks: (Omit<FrameworkReport, 'controls'> & { controls: Row[] })[];
  checks: Row[];
}

type RowStatus = Cell & Pick<Row, 'id' | 'title'>;

/** What the fleet keeps of a report. */
export interface Statuses {
  checks: RowStatus[];
  frameworks: (Omit<FrameworkReport, 'controls'> & { controls: RowStatus[] })[];
}

const WORST_FIRST: Verdict[] = ['not-certified', 'incomplete', 'certified'];
const DAY = 86_400_000;

function statusOf({ status, mandatory, counts }: CheckReport): Cell['status'] {
  if (status === 'failed' && !mandatory) return 'advisory';
  return status === 'passed' && counts.waived > 0 ? 'waived' : status;
}

export function statusesOf({ checks, frameworks = [] }: Report): Statuses {
  const findings = new Map(checks.map(({ id, counts }) => [id, counts.nonCompliant]));
  return {
    checks: checks.map((check) => ({
      id: check.id,
      title: check.description,
      status: statusOf(check),
      findings: check.counts.nonCompliant,
    })),
    frameworks: frameworks.map(({ controls, ...framework }) => ({
      ...framework,
      controls: controls.map(({ id, title, status, checks: ids }) => ({
        id,
        title,
        status,
        findings: ids.reduce((sum, check) => sum + (findings.get(check) ?? 0), 0),
      })),
    })),
  };
}

const countOf = ({ cells }: Row, ...statuses: Cell['status'][]): number =>
  cells.filter((cell) => cell && statuses.includes(cell.status)).length;

/** One list of entries for each member. What most members fail comes first. */
function rowsOf(columns: RowStatus[][]): Row[] {
  const rows = new Map<string, Row>();
  for (const [index, entries] of columns.entries()) {
    for (const { id, title, ...cell } of entries) {
      const row = getOrCreate(rows, id, () => ({ id, title, failing: 0, cells: columns.map(() => null) }));
      row.cells[index] = cell;
    }
  }
  return [...rows.values()]
    .map((row) => ({ ...row, failing: countOf(row, 'failed', 'advisory') }))
    .sort(
      (a, b) =>
        b.failing - a.failing ||
        countOf(b, 'failed') - countOf(a, 'failed') ||
        countOf(b, 'error') - countOf(a, 'error'),
    );
}

function differencesAmong(members: Member[]): MemberDifference[] {
  const times = members.flatMap(({ takenAt }) => (takenAt ? Date.parse(takenAt) : []));
  // Nightly runs fall on two dates, and are still alike.
  const differInAge = Math.max(...times) - Math.min(...times) > DAY;
  const aspects: [MemberDifference['in'], (member: Member) => string | undefined][] = [
    ['selection', ({ selection }) => selection],
    ['scope', ({ scope }) => scope],
    ['version', ({ version }) => version],
    ['age', ({ takenAt }) => (differInAge ? takenAt?.slice(0, 10) : undefined)],
  ];
  return aspects.flatMap(([aspect, valueOf]) => {
    const values = [...groupBy(members, valueOf)]
      .flatMap(([value, some]) => (value === undefined ? [] : { value, members: some.map(({ name }) => name) }))
      .sort((a, b) => b.members.length - a.members.length);
    return values.length > 1 ? { in: aspect, values } : [];
  });
}

export function fleetOf(given: { member: Member; statuses?: Statuses }[], now: Date): Fleet {
  const rank = ({ verdict }: Member): number => WORST_FIRST.indexOf(verdict);
  const sorted = given.toSorted((a, b) => rank(a.member) - rank(b.member) || compareText(a.member.name, b.member.name));
  const members = sorted.map(({ member }) => member);
  const columns = sorted.map(({ statuses }) => statuses ?? { checks: [], frameworks: [] });
  const frameworks = new Map(
    columns.flatMap((column) => column.frameworks).map((framework) => [framework.id, framework]),
  );
  return {
    apiVersion: 'kube-certify/v1',
    kind: 'Fleet',
    verdict: members[0]?.verdict ?? 'incomplete',
    tool: { name: 'kube-certify', version: VERSION },
    createdAt: now.toISOString(),
    members,
    differences: differencesAmong(members),
    frameworks: [...frameworks].map(([id, framework]) => ({
      ...framework,
      controls: rowsOf(columns.map((column) => column.frameworks.find((own) => own.id === id)?.controls ?? [])),
    })),
    checks: rowsOf(columns.map(({ checks }) => checks)),
  };
}
