// A HelmRelease's values, as Flux puts them together.
import * as z from 'zod';
import { isRecord } from '../../../../support/collections.ts';
import type { PathStep } from '../../../../support/field-path.ts';
import { fields, flag, text } from '../../gitops/fields.ts';
import type { Installation } from '../../gitops/installation.ts';
import { RenderFailure } from '../../render.ts';
import { mergeValues, parseValues, type Values } from '../helm/values.ts';
import { DATA_REFERENCE, dataOf } from './data.ts';

export const valuesReference = fields({ ...DATA_REFERENCE, valuesKey: text, targetPath: text, literal: flag });

const LONGEST_LIST = 65_536;
const PAIR = /((?:\\.|[^\\=,])+)=(?:\{((?:\\.|[^\\}])*)\}|(?!\{)((?:\\.|[^\\,])*))(?:,|$)/gsy;

const unescaped = (escaped: string): string => escaped.replace(/\\(.)/gs, '$1');

function typed(value: string): unknown {
  if (/^(true|false|null)$/i.test(value)) return JSON.parse(value.toLowerCase());
  return /^(0|[1-9]\d{0,17}|[-+]\d{1,18})$/.test(value) ? Number(value) : value;
}

/** Changes maps in place, as Helm does. That is how a targetPath reaches into the inline values. */
function put(holder: unknown, [step, ...rest]: PathStep[], value: unknown): unknown {
  if (step === undefined) return value;
  if (typeof step === 'string') {
    const map = isRecord(holder) ? holder : {};
    const child = put(Object.hasOwn(map, step) ? map[step] : undefined, rest, value);
    return Object.defineProperty(map, step, { value: child, enumerable: true, writable: true });
  }
  const items: unknown[] = Array.isArray(holder) ? holder : [];
  const list = step < items.length ? items : Array.from({ length: step + 1 }, (_, index) => items[index] ?? null);
  list[step] = put(list[step], rest, value);
  return list;
}

/** As `helm --set` or `--set-string`. Returns false if the text is not in that syntax. */
export function setValues(values: Values, pairs: string, asText: boolean): boolean {
  const matches = [...pairs.matchAll(PAIR)];
  const read = (escaped: string): unknown => (asText ? unescaped(escaped) : typed(unescaped(escaped)));
  for (const [, path = '', items, single = ''] of matches) {
    const steps = [...path.matchAll(/\[(\d+)\]|(?:\\.|[^\\.[])+/gs)].map(([key, index]) =>
      index === undefined ? unescaped(key) : Number(index),
    );
    if (typeof steps[0] !== 'string' || steps.some((step) => Number(step) > LONGEST_LIST && typeof step === 'number'))
      return false;
    put(values, steps, items === undefined ? read(single) : items.split(/(?<!\\),/).map(read));
  }
  return matches.map(([whole]) => whole).join('') === pairs;
}

function setTarget(values: Values, path: string, value: string, isLiteral = false): boolean {
  if (isLiteral) return setValues(values, `${path}=${value.replace(/[\\,[\]{}]/g, '\\$&')}`, true);
  const isQuoted = /^(["']).*\1$/s.test(value);
  return setValues(values, `${path}=${isQuoted ? value.replace(/^["']+|["']+$/g, '') : value}`, isQuoted);
}

export function valuesOf(
  references: z.output<typeof valuesReference>[],
  given: Values,
  installation: Installation,
): Values {
  const inline = structuredClone(given);
  let values: Values = {};
  for (const reference of references) {
    const { kind, name, valuesKey = 'values.yaml', targetPath } = reference;
    const subject = `the ${kind} ${name}`;
    const { data, unread } = dataOf(reference, installation);
    const value = data && Object.hasOwn(data, valuesKey) ? data[valuesKey] : undefined;
    if (unread) {
      const remedy =
        unread === 'in-secret'
          ? 'since secret values are never read. If they change no pod, say so in acceptUnseen'
          : 'since nothing in the input deploys that to its cluster, or several things do. Add it beside the release';
      installation.unseen.push({
        cause: unread,
        reason: `It was rendered without the values in ${subject}, ${remedy}.`,
      });
    } else if (value === undefined) {
      if (!reference.optional) throw new RenderFailure(`${subject} lacks the key ${valuesKey}. Add it`);
    } else if (!targetPath) {
      values = mergeValues(values, parseValues(value, subject));
    } else {
      values = mergeValues(values, inline);
      if (!setTarget(values, targetPath, value, reference.literal))
        throw new RenderFailure(
          `the key ${valuesKey} of ${subject} is not in the syntax of "helm --set". Set literal: true`,
        );
    }
  }
  return mergeValues(values, inline);
}
