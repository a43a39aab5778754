import { hasFields } from '../../support/collections.ts';
import { fieldPath, type PathStep } from '../../support/field-path.ts';
import { describeValue, listed, shortened, suggestion } from '../../support/text.ts';

/** Something for which the API server refuses an object. */
export interface Fault {
  path: string;
  /** A sentence with the actual and the expected value. */
  reason: string;
  /** The server may or may not refuse it. */
  isUndecided?: boolean;
}

export const pathOf = (steps: readonly PathStep[]): string => fieldPath('', ...steps);

export const valueBelow = (value: unknown, steps: PathStep[]): unknown =>
  steps.reduce((inner, step) => (hasFields(inner) ? inner[step] : undefined), value);

// Flux substitutes ${name} and SOPS decrypts ENC[…] before the server sees them. A snapshot hides credentials.
const STAND_IN = /\$\{[A-Za-z_]\w*[^}]*\}|^ENC\[|\[redacted\]/;

/** Whether the text stands for another, which only the server will see. Nothing can be said against it. */
export const isStandIn = (value: unknown): boolean => typeof value === 'string' && STAND_IN.test(value);

export const isRedacted = (value: unknown): boolean => typeof value === 'string' && value.includes('[redacted]');

/** Whether the text is base64 as Go decodes it: padded, and with any line breaks. */
export function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
}

/** A value as a reason shows it. */
export const shown = (value: unknown): string => shortened(JSON.stringify(value) ?? 'not set', 80);

/** What a reason calls the field at these steps: "image", or "hosts[0]" for an item. */
export function fieldName(steps: readonly PathStep[]): string {
  const named = steps.findLastIndex((step) => typeof step === 'string');
  return named < 0 ? 'The object' : fieldPath(String(steps[named]), ...steps.slice(named + 1));
}

/** 'must be A, B or C', and the one that was likely meant. */
export function mustBeOneOf(value: unknown, allowed: readonly unknown[]): string {
  const texts = allowed.map((each) => (typeof each === 'string' && each !== '' ? each : shown(each)));
  const hint = typeof value === 'string' && allowed.length > 1 && value.length > 2 ? suggestion(value, texts) : '';
  return `must be ${listed(texts, 'or', 12)}${hint && `.${hint}`}`;
}

/** Ends a sentence, unless it ends in a question already. */
export const sentence = (text: string): string => (text.endsWith('?') ? text : `${text}.`);

/** `demand` continues the sentence: "must be at least 1". */
export const wrongValue = (steps: readonly PathStep[], value: unknown, demand: string): Fault => ({
  path: pathOf(steps),
  reason: sentence(`${fieldName(steps)} is ${shown(value)}, but ${demand}`),
});

export const wrongType = (steps: readonly PathStep[], value: unknown, expected: string): Fault => ({
  path: pathOf(steps),
  reason: `${fieldName(steps)} is ${value === null ? 'empty' : describeValue(value)}, but must be ${expected}.`,
});

/** Whether the text is a time as RFC 3339 writes it. */
export const isTime = (text: string): boolean =>
  /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)$/i.test(text) && isDate(text.slice(0, 10));

export function isDate(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

/** `steps` lead to the map that lacks the field. */
export const missing = (steps: readonly PathStep[], name: string, state = 'missing'): Fault => ({
  path: pathOf([...steps, name]),
  reason: `${name} is ${state}, but ${pathOf(steps) || 'this kind'} needs it.`,
});
