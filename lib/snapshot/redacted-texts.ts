// The texts that redaction takes out of a value, for finding them again where the value is quoted.
import { hasFields } from '../support/collections.ts';
import { valueAtSteps } from '../support/field-path.ts';
import { REDACTED } from './credentials.ts';
import { redactDocument } from './redact.ts';

/** The parts of a text that REDACTED stands for. The whole text, if the two cannot be matched. */
export function redactedParts(text: string, redacted: string): string[] {
  const [first = '', ...kept] = redacted.split(REDACTED);
  if (text === redacted) return [];
  if (kept.length === 0 || !text.startsWith(first)) return [text];
  let start = first.length;
  return kept.map((after, index) => {
    const end = index === kept.length - 1 ? text.length - after.length : text.indexOf(after, start + 1);
    const part = text.slice(start, end < start ? undefined : end);
    start = end + after.length;
    return part;
  });
}

function textsTakenFrom(value: unknown, redacted: unknown): string[] {
  if (hasFields(value))
    return Object.entries(value).flatMap(([key, field]) => textsTakenFrom(field, valueAtSteps(redacted, [key])));
  if (value === redacted || value === null || typeof value === 'boolean') return [];
  return redactedParts(String(value), typeof redacted === 'string' ? redacted : REDACTED);
}

/** Takes any parsed document: an object, a chart's values or a kustomization. */
export const credentialsIn = (document: unknown): string[] => textsTakenFrom(document, redactDocument(document));
