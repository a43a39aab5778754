// Flux's postBuild variables, which follow the shell's ${name} and its operators.
import type { Cause } from '../../../../snapshot/unseen.ts';
import { escapeRegExp } from '../../../../support/text.ts';
import { RenderFailure } from '../../render.ts';

export interface Variables {
  /** One is open if something unread may override it. */
  values: Record<string, { value: string; isStandIn?: boolean; isOpen?: boolean }>;
  /** The ConfigMaps and Secrets that hold more of them, and that could not be read. */
  unread: { name: string; cause: Cause }[];
  /** Defaults apply even if there is no variable. */
  isAlways?: boolean;
}

/** The names that a text uses. */
export interface VariableUses {
  /** Something unread may set them. */
  open: Set<string>;
  /** Nothing sets them, and they have no default. */
  unset: Set<string>;
  standIns: Set<string>;
}

export const noUses = (): VariableUses => ({ open: new Set(), unset: new Set(), standIns: new Set() });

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

/** A variable without a value or a default stays as it is written. */
export function substitute(text: string, variables: Variables, uses: VariableUses): string {
  const { values, unread, isAlways } = variables;
  if (Object.keys(values).length + unread.length === 0 && !isAlways) return text;
  return text.replace(VARIABLE, (whole, counts: string, name: string | undefined, given: string) => {
    if (name === undefined) return '$';
    const variable = Object.hasOwn(values, name) ? values[name] : undefined;
    if (variable?.isStandIn) uses.standIns.add(name);
    if (variable ? variable.isOpen : unread.length > 0) uses.open.add(name);
    if (!variable && !DEFAULT.test(given)) {
      if (unread.length === 0) uses.unset.add(name);
      return whole;
    }
    const value = variable?.value.replaceAll('\n', '') ?? '';
    if (counts) return String(value.length);
    const operator = substitute(given, variables, uses);
    for (const [pattern, apply] of OPERATORS) {
      const parts = pattern.exec(operator);
      if (parts) return apply(value, ...parts.slice(1));
    }
    throw new RenderFailure(
      `Flux has no operator like the one on the variable ${name}. Correct it, or write $\${${name}…}`,
    );
  });
}
