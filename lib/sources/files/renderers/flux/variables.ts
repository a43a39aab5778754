// Flux's postBuild variables, which follow the shell's ${name} and its operators.
import { escapeRegExp } from '../../../../support/text.ts';
import { RenderFailure } from '../../render.ts';
import type { Variables } from '../../gitops/application.ts';

// "$$" stands for one dollar sign. An operator's argument may hold variables of its own.
const VARIABLE = /\$\$|\$\{(#?)([A-Za-z_]\w*)((?:\$\{[^{}]*\}|[^}\n])*)\}/g;
const DEFAULT = /^(?::[-=+?]|[-=+?])(.*)/s;

function trimmed(value: string, operator: string, pattern: string): string {
  const whole = new RegExp(
    `^${escapeRegExp(pattern)
      .replace(/(\\\*)+/g, '.*')
      .replaceAll('\\?', '.')}$`,
    's',
  );
  const lengths = [...Array(value.length + 1).keys()];
  const isPrefix = operator.startsWith('#');
  const cut = (length: number): string => (isPrefix ? value.slice(0, length) : value.slice(value.length - length));
  const length = (operator.length === 1 ? lengths : lengths.reverse()).find((each) => whole.test(cut(each))) ?? 0;
  return isPrefix ? value.slice(length) : value.slice(0, value.length - length);
}

function replaced(value: string, mode: string, old: string, replacement: string): string {
  const pattern = `${mode === '#' ? '^' : ''}${escapeRegExp(old)}${mode === '%' ? '$' : ''}`;
  return value.replace(new RegExp(pattern, mode === '/' ? 'g' : ''), () => replacement);
}

const OPERATORS: [RegExp, (value: string, ...parts: string[]) => string][] = [
  [/^$/, (value) => value],
  [DEFAULT, (value, fallback = '') => value || fallback],
  [/^\^\^$/, (value) => value.toUpperCase()],
  [/^,,$/, (value) => value.toLowerCase()],
  [/^\^$/, (value) => value.charAt(0).toUpperCase() + value.slice(1)],
  [/^,$/, (value) => value.charAt(0).toLowerCase() + value.slice(1)],
  [
    /^:(\d+)(?::(\d+))?$/,
    (value, start, length) => value.slice(Number(start)).slice(0, length ? Number(length) : undefined),
  ],
  [/^(##?|%%?)(.*)/s, (value, operator = '', pattern = '') => trimmed(value, operator, pattern)],
  [
    /^\/([/#%]?)([^/]*)\/?(.*)/s,
    (value, mode = '', old = '', replacement = '') => replaced(value, mode, old, replacement),
  ],
];

/**
 * A variable that may come from something unread is added to `open`. It stays as it is written if it has no other
 * value, and any other variable without a value becomes empty, as in Flux.
 */
export function substitute(text: string, variables: Variables, open: Set<string>): string {
  const { values, unread, fixed } = variables;
  if (Object.keys(values).length + unread.length === 0) return text;
  return text.replace(VARIABLE, (whole, counts: string, name: string | undefined, given: string) => {
    if (name === undefined) return '$';
    const isSet = Object.hasOwn(values, name);
    if (unread.length > 0 && !fixed.includes(name)) {
      open.add(name);
      if (!isSet && !DEFAULT.test(given)) return whole;
    }
    const value = isSet ? (values[name]?.replaceAll('\n', '') ?? '') : '';
    if (counts) return String(value.length);
    const operator = substitute(given, variables, open);
    for (const [pattern, apply] of OPERATORS) {
      const parts = pattern.exec(operator);
      if (parts) return apply(value, ...parts.slice(1));
    }
    throw new RenderFailure(
      `Flux has no operator like the one on the variable ${name}. Correct it, or write $\${${name}…}`,
    );
  });
}
