// The slips that people make in a manifest, as edits of a valid object, and both verdicts on them.
import { readFileSync } from 'node:fs';
import { only } from '../../lib/kubernetes/api/releases.ts';
import { schemaOf } from '../../lib/kubernetes/api/schemas.ts';
import { parseYaml } from '../../lib/parse/yaml.ts';
import { snapshotOfManifests } from '../../lib/sources/files/assemble.ts';
import { readManifest } from '../../lib/sources/files/manifest.ts';
import { getOrCreate, hasFields, isRecord } from '../../lib/support/collections.ts';
import { checks } from '../../suites/index.ts';
import { certifyFrozen, fixture } from './checks.ts';

export const validObjects = () =>
  parseYaml(readFileSync(fixture('valid-objects.yaml'), 'utf8')).documents.map(({ value }) => value);

const valueAt = (object, path) => path.reduce((value, step) => value[step], object);

/** Each value below `value`, with its path and, in one of Kubernetes' own kinds, its schema. */
function* valuesIn(value, schema, path = []) {
  yield { value, schema, path };
  if (!hasFields(value)) return;
  for (const [step, inner] of Array.isArray(value) ? value.entries() : Object.entries(value))
    yield* valuesIn(inner, schema?.items ?? schema?.fields?.get(step)?.schema, [...path, step]);
}

function otherValues(value, schema) {
  if (typeof value === 'boolean') return [!value, String(value)];
  if (typeof value === 'number') return [-1, 0, 1.5, 70000, 2 ** 32, String(value)];
  if (typeof value !== 'string') return [Array.isArray(value) ? [] : {}, Array.isArray(value) ? value[0] : [value]];
  const cases = [value.toLowerCase(), value.toUpperCase()];
  const constants = schema?.constants?.length < 8 ? schema.constants : [];
  return [
    '',
    ...cases,
    `${value}_x`,
    `${value} x`,
    `/${value}`,
    `../${value}`,
    'a.b',
    'x'.repeat(64),
    '7',
    7,
    ...constants,
  ];
}

/** Every slip, as {base, op, path, value}. One kind of slip copies in a field that the same type has elsewhere. */
export function slipsIn(bases, release) {
  const values = bases.map((base) => [...valuesIn(base, schemaOf(base, only(release)))]);
  const fieldsOfType = new Map();
  for (const { value, schema } of values.flat().filter((each) => each.schema?.fields))
    for (const [name, field] of Object.entries(value))
      getOrCreate(fieldsOfType, schema.name, () => new Map()).set(name, field);

  return values.flatMap((each, base) =>
    each.flatMap(({ value, schema, path }) => {
      const step = path.at(-1);
      // The type and the namespace decide where the request goes.
      if (/^(|apiVersion|kind|metadata|metadata,namespace)$/.test(path.join())) return [];
      const strangers = isRecord(value)
        ? [...(fieldsOfType.get(schema?.name) ?? [])].filter(([name]) => !(name in value))
        : [];
      return [
        { op: 'remove' },
        ...(typeof step === 'number'
          ? [{ op: 'repeat' }]
          : [{ op: 'rename', value: step.endsWith('s') ? step.slice(0, -1) : `${step}s` }]),
        ...(typeof step === 'string' && path.length > 2 ? [{ op: 'outdent' }] : []),
        ...[null, ...new Set(otherValues(value, schema))]
          .filter((other) => other !== value)
          .map((other) => ({ op: 'set', value: other })),
        ...strangers
          .filter(([name]) => name !== 'namespace')
          .map(([name, field]) => ({ op: 'set', path: [...path, name], value: field })),
      ].map((slip) => ({ base, path, ...slip }));
    }),
  );
}

export function slipped(base, { op, path, value }) {
  const copy = structuredClone(base);
  const [parent, step] = [valueAt(copy, path.slice(0, -1)), path.at(-1)];
  const old = parent[step];
  if (op === 'set') parent[step] = value;
  else if (op === 'repeat') parent.push(old);
  else if (Array.isArray(parent)) parent.splice(step, 1);
  else Reflect.deleteProperty(parent, step);
  if (op === 'rename') parent[value] = old;
  if (op === 'outdent') valueAt(copy, path.slice(0, typeof path.at(-2) === 'number' ? -3 : -2))[step] = old;
  return copy;
}

/** The checks that say what the API server refuses. */
const REFUSING = /^(validity-(?!starts|applies)|labels-(syntax|template-selector)$|placement-\w+-valid$)/;

/** For each object, what a run says against it. `crds` are given as with --crds. */
export function objectionsTo(objects, crds, release) {
  const manifests = objects.map((object, index) => readManifest(JSON.stringify(object), String(index)));
  const facts = crds.map((crd) => ({ ...readManifest(JSON.stringify(crd), 'crd').entries[0], fact: true }));
  const config = release ? { kubernetes: { version: `1.${release}` } } : {};
  const report = certifyFrozen(
    checks.filter(({ id }) => REFUSING.test(id)),
    snapshotOfManifests(manifests, [], { facts }),
    config,
  );
  const objections = objects.map(() => []);
  for (const { id, reason, objects: results } of report.checks) {
    if (reason?.startsWith('The check itself failed')) throw new Error(`${id}: ${reason}`);
    for (const { status, location, path, reason } of results)
      if (status === 'non-compliant') objections[location.file].push({ check: id, path, reason });
  }
  for (const { severity, location, message } of report.problems)
    if (severity === 'error') objections[location.file].push({ reason: message });
  return objections;
}
