// Marks what a snapshot took out of an object, so that an expression never judges the gap as if it were the value.
import { CRD } from '../kubernetes/api/kinds.ts';
import { type CelFields, Unknown } from '../kubernetes/cel/unknown.ts';
import { isRecord } from '../support/collections.ts';
import { REDACTED } from './credentials.ts';

const CREDENTIAL = new Unknown('a value that looks like a credential, which a snapshot leaves out');
const DATA = new Unknown('the data of a ConfigMap or Secret, which a snapshot leaves out', false);
const SCHEMA = new Unknown("a CRD's schema, of which a snapshot keeps only a part");

const TAKEN_OUT = new Map<unknown, CelFields>([
  ['ConfigMap', { data: DATA, binaryData: DATA }],
  ['Secret', { data: DATA, stringData: DATA }],
]);

function marked(value: unknown, hidesData: boolean): unknown {
  if (typeof value === 'string') return value.includes(REDACTED) ? CREDENTIAL : value;
  if (Array.isArray(value)) return value.map((item) => marked(item, hidesData));
  if (!isRecord(value) || value instanceof Unknown) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = marked(copy[key], hidesData);
  // A reference has a kind too, and no data.
  return hidesData && !('name' in copy) ? Object.assign(copy, TAKEN_OUT.get(copy.kind)) : copy;
}

/** For an object from a snapshot. */
export function withUnknowns(object: CelFields): CelFields {
  const copy = marked(object, true) as CelFields & { spec?: { versions?: CelFields[] } };
  if (copy.kind === CRD.kind) for (const version of copy.spec?.versions ?? []) version.schema &&= SCHEMA;
  return copy;
}

/** For parameters, which keep their data but for what was redacted. */
export const withUnknownCredentials = (object: CelFields): CelFields => marked(object, false) as CelFields;
