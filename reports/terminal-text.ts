// Text for a terminal. The width is Infinity for a pipe, where a line should stay whole for grep.
import type { Colors } from 'picocolors/types.js';
import wrapAnsi from 'wrap-ansi';
import { unique } from '../lib/support/collections.ts';
import { listed } from '../lib/support/text.ts';
import { counted, oneLine, subjectOf, withCode, withSeparators } from './wording.ts';

/** Breaks each long line between words and keeps its indent. A long word stays whole, so that a path can be copied. */
export const wrapped = (text: string, width: number): string =>
  text.replace(/^( *)(.+)$/gm, (line, indent: string, words: string) =>
    line.length > width ? wrapAnsi(words, Math.max(20, width - indent.length)).replace(/^/gm, indent) : line,
  );

/** A check's text on one line. Its code is coloured, or else keeps its backticks. */
export const terminalProse = (text: string, colors: Colors): string =>
  colors.isColorSupported ? withCode(oneLine(text), colors.cyan) : oneLine(text);

export const andMore = (total: number, shown: number): string[] =>
  total > shown ? [`  … and ${withSeparators(total - shown)} more, in the report`] : [];

type TerminalSubject = Parameters<typeof subjectOf>[0];

/** One subject for its copies in several units: "Deployment shop/web, in 3 units: dev, prod and staging" */
export function withUnits([first, ...others]: [TerminalSubject, ...TerminalSubject[]]): string {
  const units = unique([first, ...others].flatMap(({ unit }) => unit ?? []));
  return subjectOf(
    units[1] ? { ...first, unit: `${counted(units.length, 'unit')}: ${listed(units, 'and', 3)}` } : first,
  );
}
