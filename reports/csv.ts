// findings.csv and controls.csv, for spreadsheets.
import { stringify } from 'csv-stringify/sync';
import type { CheckReport, FrameworkReport, Report } from '../lib/report/report.ts';
import type { FileContent } from '../lib/support/atomic-write.ts';
import { getOrCreate, sumOf } from '../lib/support/collections.ts';
import { attestationText } from './caveats.ts';
import { oneLine } from './wording.ts';

type CsvRow<Column extends string> = Partial<Record<Column, string | number>>;

const FINDING_COLUMNS = [
  'Status',
  'Check',
  'Mandatory',
  'Controls',
  'Kind',
  'Namespace',
  'Name',
  'Container',
  'Unit',
  'Field',
  'File',
  'Line',
  'Reason',
  'Remediation',
  'Waiver',
  'Expires',
  'Fingerprint',
  'Owner',
  'Ticket',
] as const;
const CONTROL_COLUMNS = [
  'Framework',
  'Control',
  'Title',
  'Status',
  'Findings',
  'Waived',
  'Compliant',
  'Checks',
  'Note',
  'Attestation',
] as const;

type FindingRow = CsvRow<(typeof FINDING_COLUMNS)[number]>;

const OPTIONS = {
  record_delimiter: 'windows',
  quoted_string: true,
  escape_formulas: true,
} as const;

function* table<Column extends string>(columns: readonly Column[], rows: Iterable<CsvRow<Column>>): Generator<string> {
  // Excel reads a file as UTF-8 only after a byte-order mark.
  yield stringify([[...columns]], { ...OPTIONS, bom: true });
  for (const row of rows) {
    const cells = columns.map((column) => row[column]);
    yield stringify([cells.map((cell) => (typeof cell === 'string' ? oneLine(cell) : cell))], OPTIONS);
  }
}

function controlsByCheck(frameworks: FrameworkReport[]): Map<string, string[]> {
  const byCheck = new Map<string, string[]>();
  for (const framework of frameworks)
    for (const { id, checks } of framework.controls)
      for (const check of checks) getOrCreate(byCheck, check, () => []).push(`${framework.id} ${id}`);
  return byCheck;
}

function* checkRows(check: CheckReport, controls: string[] = []): Generator<FindingRow> {
  const common = { Check: check.id, Mandatory: check.mandatory ? 'yes' : 'no', Controls: controls.join(', ') };
  if (check.sawOnlyPart) yield { ...common, Status: 'error', Reason: check.reason };
  for (const object of check.objects) {
    if (object.status === 'compliant') continue;
    yield {
      ...common,
      ...placeOf(object),
      Status: object.status,
      Container: object.container,
      Field: object.path,
      Reason: object.reason,
      Remediation: object.status === 'unknown' ? undefined : check.remediation,
      Waiver: object.waiver?.reason,
      Expires: object.waiver?.expires,
      Fingerprint: object.fingerprint,
      Owner: object.waiver?.owner,
      Ticket: object.waiver?.ticket,
    };
  }
}

type Located = Partial<Pick<CheckReport['objects'][number], 'kind' | 'namespace' | 'name' | 'unit' | 'location'>>;

const placeOf = ({ kind, namespace, name, unit, location }: Located): FindingRow => ({
  Kind: kind,
  Namespace: namespace,
  Name: name,
  Unit: unit,
  File: location?.file,
  Line: location?.line,
});

/** What went unseen has rows too, so that an incomplete run does not look like a clean one. */
function* findingRows({ checks, problems, coverage, frameworks = [] }: Report): Generator<FindingRow> {
  const controls = controlsByCheck(frameworks);
  for (const check of checks) yield* checkRows(check, controls.get(check.id));
  for (const entry of coverage?.unseen ?? [])
    yield { ...placeOf(entry), Status: 'unseen', Reason: entry.reason, Waiver: entry.accepted, Expires: entry.expires };
  for (const problem of problems)
    if (problem.severity === 'error') yield { ...placeOf(problem), Status: 'error', Reason: problem.message };
}

function* controlRows({ checks, frameworks = [] }: Report): Generator<CsvRow<(typeof CONTROL_COLUMNS)[number]>> {
  const countsById = new Map(checks.map(({ id, counts }) => [id, counts]));
  for (const framework of frameworks) {
    for (const control of framework.controls) {
      const counts = control.checks.flatMap((id) => countsById.get(id) ?? []);
      const total = (name: keyof CheckReport['counts']): number | undefined =>
        counts.length > 0 ? sumOf(counts, (own) => own[name]) : undefined;
      yield {
        Framework: framework.id,
        Control: control.id,
        Title: control.title,
        Status: control.status,
        Findings: total('nonCompliant'),
        Waived: total('waived'),
        Compliant: total('compliant'),
        Checks: control.checks.join(', '),
        Note: control.note,
        Attestation: attestationText(control),
      };
    }
  }
}

export const render = (report: Report): Iterable<string> => table(FINDING_COLUMNS, findingRows(report));

export const companions = (report: Report): FileContent[] =>
  report.frameworks?.length ? [{ file: 'controls.csv', chunks: table(CONTROL_COLUMNS, controlRows(report)) }] : [];
