// The fields that a change edits, as the lines of a diff.
import { structuredPatch } from 'diff';
import { dump } from 'js-yaml';
import type { ChangedField } from '../../lib/report/change-schema.ts';
import { CHANGED } from '../../lib/snapshot/hidden-values.ts';
import { hasFields } from '../../lib/support/collections.ts';
import { printable, shortened } from '../../lib/support/text.ts';

export interface DiffLine {
  sign: '+' | '-' | ' ';
  /** It is printable. */
  text: string;
}

const LONGEST_LINE = 300;
const MOST_EDITS = 500;

const lineOf = (sign: DiffLine['sign'], text: string): DiffLine => ({
  sign,
  text: printable(shortened(text.replaceAll('\t', '  '), LONGEST_LINE)),
});

/** A stand-in for a redacted value gets no quotes, so that nobody takes it for the value. */
const yamlOf = (value: unknown): string =>
  dump(value, { lineWidth: -1, noRefs: true }).replace(/'(\[redacted][^']*)'/g, '$1');

const isLong = (value: unknown): boolean =>
  hasFields(value) ? Object.keys(value).length > 0 : typeof value === 'string' && value.includes('\n');

const linesOf = (value: unknown): string[] =>
  value === undefined ? [] : (typeof value === 'string' ? value : yamlOf(value)).replace(/\n$/, '').split('\n');

/** Of a script or a list, only the lines around those that differ. */
function blockLines({ path, label = path, before, after }: ChangedField): DiffLine[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const patch = structuredPatch('', '', `${old.join('\n')}\n`, `${now.join('\n')}\n`, '', '', {
    context: 2,
    maxEditLength: MOST_EDITS,
  });
  const lines =
    patch && old.length > 0 && now.length > 0
      ? patch.hunks.flatMap((hunk, index) => [...(index > 0 ? [' …'] : []), ...hunk.lines])
      : [...old.map((text) => `-${text}`), ...now.map((text) => `+${text}`)];
  return [
    lineOf(before === undefined ? '+' : after === undefined ? '-' : ' ', `${label}:`),
    ...lines.map((text) => lineOf(text.charAt(0) as DiffLine['sign'], `  ${text.slice(1)}`)),
  ];
}

function linesOfField(field: ChangedField): DiffLine[] {
  const { path, label = path, before, after } = field;
  if (isLong(before) || isLong(after)) return blockLines(field);
  const side = (sign: DiffLine['sign'], value: unknown): DiffLine[] =>
    value === undefined ? [] : [lineOf(sign, `${label}: ${yamlOf(value).trimEnd()}`)];
  return [...side('-', before), ...side('+', after)];
}

/** What had no earlier value has not changed. */
export const diffLines = (field: ChangedField): DiffLine[] =>
  linesOfField(field).map((line) =>
    field.before === undefined ? { ...line, text: line.text.replace(CHANGED, '') } : line,
  );
