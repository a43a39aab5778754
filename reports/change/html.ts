// The part of report.html on a change, as change.hbs shows it.
import type { Report, ReportObject } from '../../lib/report/report.ts';
import { waiverText } from '../caveats.ts';
import { addressOf } from '../html/address.ts';
import { type SectionRow, section } from '../html/sections.ts';
import { VERDICT_MARKS } from '../marks.ts';
import { locationOf, subjectOf, VERDICT_TITLES } from '../wording.ts';
import type { DiffLine } from './diff-lines.ts';
import { type ChangeSummary, changeSummaryOf } from './summary.ts';

const OPEN_UNITS = 3;
const OPEN_OBJECTS = 10;
const MOST_LINES = 300;

const LINE_CLASSES = { '+': 'added', '-': 'removed', ' ': 'context' };

const linesOf = (lines: DiffLine[]): object[] =>
  [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? [{ sign: ' ', text: '…' } as const] : [])].map(
    (line) => ({ ...line, type: LINE_CLASSES[line.sign] }),
  );

const rowOf = (object: ReportObject): Pick<SectionRow, 'name' | 'lines' | 'place'> => ({
  name: subjectOf(object),
  lines: [object.reason, waiverText(object)],
  place: locationOf(object),
});

/** What decides the verdict comes first. */
function attentionRows(summary: ChangeSummary): SectionRow[] {
  const { findings, problems, unseen, unevaluated, removals, rights, waived } = summary;
  const findingRows = (isMandatory: boolean): SectionRow[] =>
    findings
      .filter(({ check }) => check.mandatory === isMandatory)
      .flatMap(({ check, objects }) =>
        objects.map((object) => ({
          ...rowOf(object),
          mark: isMandatory ? 'failed' : 'advisory',
          label: isMandatory ? 'Failed' : 'Advisory',
          href: addressOf({ check: check.id }),
          level: check.id,
        })),
      );
  const unknown = (label: string, name?: string, text?: string, place?: string): SectionRow => ({
    mark: 'error',
    label,
    name,
    lines: [text],
    place,
  });
  return [
    ...findingRows(true),
    ...problems.map((problem) => unknown('Error', problem.unit, problem.message, locationOf(problem))),
    ...unseen.map((entry) => unknown('Unseen', subjectOf(entry), entry.reason, locationOf(entry))),
    ...unevaluated.map(({ id, reason }) => unknown('Not evaluated', id, reason)),
    ...removals.flatMap(({ subject, loss }): SectionRow[] =>
      loss ? [{ mark: 'advisory', label: 'Data loss', name: subject, lines: [loss] }] : [],
    ),
    ...rights.map((object): SectionRow => ({ ...rowOf(object), mark: 'advisory', label: 'More rights' })),
    ...waived.map(({ check, object }): SectionRow => ({
      ...rowOf(object),
      mark: 'waived',
      label: 'Waived',
      level: check,
    })),
    ...findingRows(false),
  ];
}

export function changeViewOf(report: Report): { change?: object } {
  if (!report.change) return {};
  const leads = report.change.since !== undefined;
  const summary = changeSummaryOf(report, report.change);
  const { verdict, reason, extent, history, basis, config, units } = summary;
  const change = {
    leads,
    follows: !leads,
    title: `Change ${VERDICT_TITLES[verdict].toLowerCase()}`,
    mark: VERDICT_MARKS[verdict],
    reason,
    history,
    extent,
    basis,
    attention: section({ id: 'new', title: 'What is newly wrong' }, attentionRows(summary)),
    hasDiffs: !leads || units.length > 0 || config !== undefined,
    config: config && { sentence: config.sentence, lines: linesOf(config.lines) },
    units: units.map(({ name, tally, objects }) => ({
      name,
      tally,
      isOpen: units.length <= OPEN_UNITS && objects.length <= OPEN_OBJECTS,
      objects: objects.map(({ change, subject, lines }) => ({ change, subject, lines: linesOf(lines) })),
    })),
  };
  return { change };
}
