// CEL's string extension and Kubernetes' regular expressions. Positions count code points, and patterns are RE2.
import { messageOf } from '../../../support/errors.ts';
import { compilePattern } from '../../../support/patterns.ts';
import { fail, spendOnText } from '../evaluation.ts';
import { format, quote } from './format-text.ts';
import type { Library } from './library.ts';

/** How many characters the runtime's own search compares in the time that we take for one. */
const NATIVE_SPEEDUP = 100;

type Pattern = ReturnType<typeof compilePattern>;

function patternOf(source: string): Pattern {
  try {
    return compilePattern(source);
  } catch (error) {
    return fail(messageOf(error));
  }
}

/** What it costs to read one character. The API server goes by the pattern's length, which hides x{1000}. */
const weightOf = (pattern: Pattern): number => Math.max(pattern.pattern().length, pattern.programSize() / 4) / 4;

function matches(text: string, source: string): boolean {
  const pattern = patternOf(source);
  spendOnText(text.length * weightOf(pattern) + pattern.programSize());
  return pattern.test(text);
}

/** Charges for what the matcher reads, since the search for each match may read all the rest of the text. */
class MeteredText extends String {
  constructor(
    private readonly text: string,
    private readonly weight: number,
  ) {
    super(text);
  }

  override charCodeAt(index: number): number {
    spendOnText(this.weight);
    return this.text.charCodeAt(index);
  }

  override indexOf(part: string, from = 0): number {
    const index = this.text.indexOf(part, from);
    spendOnText(((index < 0 ? this.text.length : index) - from) / NATIVE_SPEEDUP);
    return index;
  }
}

function findAll(text: string, source: string, most = -1n): string[] {
  const pattern = patternOf(source);
  spendOnText(pattern.programSize());
  // The matcher reads each character about three times.
  const matcher = pattern.matcher(new MeteredText(text, weightOf(pattern) / 3) as unknown as string);
  const found: string[] = [];
  for (let previousEnd = -1; (most < 0 || found.length < most) && matcher.find(); previousEnd = matcher.end())
    // Go leaves out an empty match right after another.
    if (matcher.end() !== previousEnd) found.push(matcher.group() ?? '');
  return found;
}

/** The search for a part may compare all of it at each position. */
const searching =
  <Rest extends unknown[], Value>(search: (text: string, part: string, ...rest: Rest) => Value) =>
  (text: string, part: string, ...rest: Rest): Value => {
    spendOnText((text.length * part.length) / NATIVE_SPEEDUP);
    return search(text, part, ...rest);
  };

/** From a count of code points to an index of the string. */
function indexAt(text: string, position: bigint): number {
  const characters = [...text];
  if (position < 0 || position > characters.length) fail(`index out of range: ${position}`);
  return characters.slice(0, Number(position)).join('').length;
}

const positionAt = (text: string, index: number): bigint => BigInt(index < 0 ? -1 : [...text.slice(0, index)].length);

function substring(text: string, start: bigint, end?: bigint): string {
  if (end !== undefined && start > end) fail(`invalid substring range. start: ${start}, end: ${end}`);
  return text.slice(indexAt(text, start), end === undefined ? undefined : indexAt(text, end));
}

function split(text: string, separator: string, most = -1n): string[] {
  const parts = separator === '' ? [...text] : text.split(separator);
  if (most < 0 || most >= parts.length) return parts;
  const whole = Number(most) - 1;
  return most === 0n ? [] : [...parts.slice(0, whole), parts.slice(whole).join(separator)];
}

function join(list: unknown[], separator = ''): string {
  if (list.some((item) => typeof item !== 'string')) fail('join() needs a list of strings');
  spendOnText(list.length * separator.length);
  return list.join(separator);
}

function replace(text: string, old: string, replacement: string, most = -1n): string {
  const parts = old === '' ? ['', ...text, ''] : text.split(old);
  const kept = most < 0 ? [] : parts.splice(Number(most) + 1);
  return [join(parts, replacement), ...kept].join(old);
}

const indexOf = (text: string, part: string, from = 0n): bigint =>
  from > [...text].length ? -1n : positionAt(text, text.indexOf(part, indexAt(text, from)));

const lastIndexOf = (text: string, part: string, from?: bigint): bigint =>
  positionAt(text, text.lastIndexOf(part, from === undefined ? undefined : indexAt(text, from)));

export const strings: Library = {
  functions: {
    'matches(string, string): bool': matches,
    'string.matches(string): bool': matches,
    'string.contains(string): bool': searching((text, part) => text.includes(part)),
    'string.find(string): string': (text: string, pattern: string) => findAll(text, pattern, 1n)[0] ?? '',
    'string.findAll(string): list': findAll,
    'string.findAll(string, int): list': findAll,
    'string.charAt(int): string': (text: string, position: bigint) => [...substring(text, position)][0] ?? '',
    'string.indexOf(string): int': searching(indexOf),
    'string.indexOf(string, int): int': searching(indexOf),
    'string.lastIndexOf(string): int': searching(lastIndexOf),
    'string.lastIndexOf(string, int): int': searching(lastIndexOf),
    'string.lowerAscii(): string': (text: string) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase()),
    'string.upperAscii(): string': (text: string) => text.replace(/[a-z]+/g, (run) => run.toUpperCase()),
    'string.replace(string, string): string': searching(replace),
    'string.replace(string, string, int): string': searching(replace),
    'string.split(string): list': searching(split),
    'string.split(string, int): list': searching(split),
    'string.substring(int): string': substring,
    'string.substring(int, int): string': substring,
    'list.join(): string': join,
    'list.join(string): string': join,
    'string.format(list): string': format,
    'strings_quote(string): string': quote,
  },
};
