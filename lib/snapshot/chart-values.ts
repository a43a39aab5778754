// Which value of a fetched chart to set, for a finding in what the chart rendered.
import { fieldPath, parseFieldPath } from '../support/field-path.ts';
import { listed } from '../support/text.ts';
import { changeAt, type Origin } from './origin.ts';

/** A sentence, or nothing if the template did not tell. */
export function valueAdvice(origin: Origin | undefined, path = ''): string | undefined {
  if (!origin?.chartValues || changeAt(origin, path)) return undefined;
  const steps = parseFieldPath(path);
  for (let length = steps.length; length > 0; length--) {
    const field = fieldPath('', ...steps.slice(0, length));
    if (!Object.hasOwn(origin.chartValues, field)) continue;
    const below = steps.slice(length);
    const names = (origin.chartValues[field] ?? []).map((name) =>
      name.endsWith('.*') ? fieldPath(name.slice(0, -'.*'.length), ...below) : name,
    );
    return `The chart takes it from the value${names.length > 1 ? 's' : ''} ${listed(names)}.`;
  }
  return undefined;
}
