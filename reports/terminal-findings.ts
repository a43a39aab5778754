// Findings in a terminal: first the edits that repair several at once, then the other findings by check.
import type { Colors } from 'picocolors/types.js';
import type { CheckReport, Report } from '../lib/report/report.ts';
import { groupBy, unique } from '../lib/support/collections.ts';
import { listed, printable } from '../lib/support/text.ts';
import { type SharedEdit, type ShownFinding, titleOf, weightOf } from './edits.ts';
import type { Detail } from './terminal-detail.ts';
import { andMore, terminalProse, withUnits } from './terminal-text.ts';
import { checksWith, counted, locationOf, subjectOf, withSeparators } from './wording.ts';

const SHOWN_PLACES = 3;
const EXPLAINED_CHECKS = 3;

function placeLines({ location, path }: ShownFinding['object'], colors: Colors): string[] {
  const place = [locationOf({ location }), path].flatMap((part) => (part ? [printable(part)] : [])).join('  ');
  return place ? [`    ${colors.dim(place)}`] : [];
}

/** `copies` are the same finding in other units. */
export const findingLines = (
  object: ShownFinding['object'],
  colors: Colors,
  copies: ShownFinding['object'][] = [],
): string[] => [
  `  ${printable(withUnits([object, ...copies]))}`,
  `    ${printable(object.reason)}`,
  ...placeLines(object, colors),
];

const remedyText = ({ remediation }: ShownFinding['check'], colors: Colors): string =>
  `${colors.bold('Remedy:')} ${terminalProse(remediation, colors)}`;

function editLines(edit: SharedEdit, number: number, colors: Colors): string[] {
  const paint = edit.mandatory > 0 ? colors.red : colors.yellow;
  const byCheck = [...groupBy(edit.findings, ({ check }) => check)];
  const others = byCheck.slice(EXPLAINED_CHECKS).length;
  return [
    `${paint(`EDIT ${number}`)} ${colors.bold(printable(titleOf(edit)))} (${weightOf(edit)})`,
    ...edit.places
      .slice(0, SHOWN_PLACES)
      .flatMap(({ object }) => [
        ...(edit.image ? [`  ${printable(subjectOf(object))}`] : []),
        ...placeLines(object, colors),
      ]),
    ...andMore(edit.places.length, SHOWN_PLACES),
    ...byCheck
      .slice(0, EXPLAINED_CHECKS)
      .flatMap(([check, own]) => [
        `  ${colors.bold(printable(check.id))}`,
        ...unique(own.map(({ object }) => `    ${printable(object.reason)}`)).slice(0, SHOWN_PLACES),
        `    ${remedyText(check, colors)}`,
      ]),
    ...(others > 0 ? [`  … and ${counted(others, 'more check')}, named below`] : []),
  ];
}

/** Overlays of one base share its findings, under whatever name. The most widely shared come first. */
function sharedAmongUnits(findings: ShownFinding['object'][]): ShownFinding['object'][][] {
  const alike = groupBy(findings, (object) => {
    const { unit, location, kind, container, path, reason } = object;
    return unit && location ? [locationOf(object), kind, container, path, reason].join('\0') : object;
  });
  // One line can also hold several objects of one unit.
  const isOneObject = (all: ShownFinding['object'][]): boolean =>
    unique(all.map(({ unit }) => unit)).length === all.length;
  return [...alike.values()]
    .flatMap((all) =>
      isOneObject(all) ? [all] : [...groupBy(all, ({ namespace, name }) => `${namespace}/${name}`).values()],
    )
    .sort((a, b) => b.length - a.length);
}

/** `editNumbers` holds the findings that an edit above has shown. */
function failureLines(check: CheckReport, editNumbers: Map<object, number>, most: number, colors: Colors): string[] {
  const findings = check.objects.filter((object) => object.status === 'non-compliant');
  const others = findings.filter((object) => !editNumbers.has(object));
  const numbers = unique(findings.flatMap((object) => editNumbers.get(object)?.toString() ?? [])).sort();
  const share = others.length > 0 ? `${withSeparators(findings.length - others.length)} in` : 'see';
  const reference = numbers[0] ? `; ${share} ${numbers[1] ? 'edits' : 'edit'} ${listed(numbers)}` : '';
  const level = check.mandatory ? 'mandatory' : 'advisory';
  const badge = check.mandatory ? colors.red('FAIL') : colors.yellow('WARN');
  const distinct = sharedAmongUnits(others);
  // One bad object gives every check the same reason.
  const caveat = check.reason && most === 0 ? '; not evaluated in full' : '';
  return [
    `${badge} ${colors.bold(printable(check.id))} (${level}, ${counted(findings.length, 'finding')}${reference}${caveat})`,
    ...distinct.slice(0, most).flatMap(([object, ...copies]) => (object ? findingLines(object, colors, copies) : [])),
    ...(most > 0 ? andMore(distinct.length, most) : []),
    ...(check.reason && !caveat ? [`  ${colors.magenta('Not evaluated in full:')} ${printable(check.reason)}`] : []),
    ...(others.length > 0 && most > 0 ? [`  ${remedyText(check, colors)}`] : []),
  ];
}

export function findingBlocks(report: Report, edits: SharedEdit[], detail: Detail, colors: Colors): string[][] {
  const editNumbers = new Map(
    edits.flatMap(({ findings }, index) => findings.map(({ object }) => [object, index + 1])),
  );
  // Mandatory failures come last, where the eye lands when the output stops.
  const failed = checksWith(report, 'failed').sort((a, b) => Number(a.mandatory) - Number(b.mandatory));
  const explained = failed
    .toSorted((a, b) => Number(b.mandatory) - Number(a.mandatory) || b.counts.nonCompliant - a.counts.nonCompliant)
    .slice(0, detail.checks);
  const failures = failed.map((check) => {
    const most = explained.includes(check) ? detail.findings[check.mandatory ? 'mandatory' : 'advisory'] : 0;
    return failureLines(check, editNumbers, most, colors);
  });
  return [
    ...edits.map((edit, index) => editLines(edit, index + 1, colors)),
    ...failures.filter((lines) => lines.length > 1),
    failures.filter((lines) => lines.length === 1).flat(),
  ];
}
