// Users' regular expressions, in the syntax of Go and with its linear running time.
import { remembered } from './collections.ts';
import { messageOf } from './errors.ts';
import { onDemand } from './on-demand.ts';
import type * as Re2 from './re2.ts';

const library = onDemand<typeof Re2>('re2');

/** Throws if the pattern is not valid. `test(text)` looks anywhere in the text, as Go's MatchString does. */
export const compilePattern = remembered((pattern): Re2.RE2JS => library().RE2JS.compile(pattern));

/** Continues a sentence on a pattern that Go would refuse. */
export function patternFault(pattern: string | undefined): string | undefined {
  try {
    // Newer releases of Go know more names of Unicode classes than our library.
    if (pattern && !/\\p/i.test(pattern)) compilePattern(pattern);
    return undefined;
  } catch (error) {
    return `is no regular expression of Go (${messageOf(error)})`;
  }
}
