// What an unquoted YAML scalar means to Kubernetes: YAML 1.1's booleans and octals, but no dates and no base 60.
const WORDS = new Map<string, boolean | null>([
  ...['y', 'Y', 'yes', 'Yes', 'YES', 'on', 'On', 'ON', 'true', 'True', 'TRUE'].map((word) => [word, true] as const),
  ...['n', 'N', 'no', 'No', 'NO', 'off', 'Off', 'OFF', 'false', 'False', 'FALSE'].map((word) => [word, false] as const),
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
]);
const PREFIXED_INTEGER = /^([+-]?)(0[xX][\da-fA-F]+|0[bB][01]+|0[oO]?[0-7]+)$/;
const DECIMAL = /^[+-]?(\.\d+|\d+(\.\d*)?)([eE][+-]?\d+)?$/;

export function resolvePlainScalar(text: string): unknown {
  if (text.length <= 'false'.length && WORDS.has(text)) return WORDS.get(text);
  if (text.charAt(0) > '9') return text;
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  if (!/^[\d+.-]/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const [, sign, integer] = PREFIXED_INTEGER.exec(digits) ?? [];
  const number = integer
    ? (sign === '-' ? -1 : 1) * Number(integer.replace(/^0(?=\d)/, '0o'))
    : DECIMAL.test(digits)
      ? Number(digits)
      : NaN;
  // An id such as 12e4567 overflows, and stays text for Kubernetes too.
  return Number.isFinite(number) ? number : text;
}
