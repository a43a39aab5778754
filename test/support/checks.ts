// Runs checks in this process, on objects that go through the same reader as a user's file.
import { readFileSync } from 'node:fs';
import { parseConfig } from '../../lib/config/load.ts';
import { certifySnapshot } from '../../lib/evaluate/certify.ts';
import { planChecks } from '../../lib/evaluate/plan.ts';
import { parseYaml } from '../../lib/parse/yaml.ts';
import { withEarlier } from '../../lib/snapshot/earlier.ts';
import { watchingHiddenValues } from '../../lib/snapshot/hidden-values.ts';
import { packageFile } from '../../lib/support/package-files.ts';
import { dedent } from '../../lib/support/text.ts';
import { checks as builtInChecks } from '../../suites/index.ts';
import { snapshotOfExample } from './bundles.ts';

export const fixture = (name) => packageFile(`test/fixtures/${name}`);

/** The rows of a table of real implementations' answers. */
export const truth = (name) =>
  readFileSync(fixture(`truth/${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The objects of a recorded cluster with 13 operators. test/fixtures/README.md says what is where. */
export const recording = () => JSON.parse(readFileSync(fixture('olm-tenants.json'), 'utf8')).items;

export const documents = (objects) => objects.map((object) => JSON.stringify(object)).join('\n---\n');

export const subjectOf = ({ kind, namespace, name }) => [kind, namespace, name].filter(Boolean).join('/');

function deepFreeze(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return;
  Object.values(Object.freeze(value)).forEach(deepFreeze);
}

/** Objects in a snapshot share memory, so a check that changes one must break down here. */
export function certifyFrozen(checks, snapshot, configInput = {}) {
  const config = parseConfig(configInput);
  deepFreeze(snapshot.entries);
  // Fixed, so that no test starts to fail when a release reaches its end of life.
  const header = { ...snapshot.header, takenAt: '2026-12-01T00:00:00.000Z' };
  return certifySnapshot(
    { ...snapshot, header },
    { catalog: [...builtInChecks, ...checks], config, plan: planChecks(checks, config, 'all'), allObjects: true },
  );
}

const snapshotOfText = (text, config) => snapshotOfExample(text, parseConfig(config).targets.namespaces);

export const certifyText = (checks, text, config = {}) => certifyFrozen(checks, snapshotOfText(text, config), config);

/** The snapshot and the config of a check's "failing" or "passing" example. */
export function exampleOf({ examples }, which) {
  const config = examples.config && parseYaml(dedent(examples.config)).documents[0].value;
  const read = (text) => snapshotOfText(dedent(text), config);
  const snapshot = examples.earlier
    ? watchingHiddenValues(() => withEarlier(read(examples[which]), read(examples.earlier), { against: 'earlier' }))
    : read(examples[which]);
  const facts = (examples.facts ?? []).map((object) => ({ object, fact: true }));
  return { snapshot: { ...snapshot, entries: [...snapshot.entries, ...facts] }, config };
}

/** The check's report, with its non-compliant objects as `findings` and the subjects of each status as Kind/namespace/name. */
export function outcomeOf(checkReport) {
  const having = (status) => checkReport.objects.filter((object) => object.status === status);
  const subjects = (status) => [...new Set(having(status).map(subjectOf))].sort();
  return {
    ...checkReport,
    findings: having('non-compliant'),
    failing: subjects('non-compliant'),
    passing: subjects('compliant'),
    unjudged: subjects('unknown'),
  };
}

export const runCheck = (check, objects, config = {}) =>
  outcomeOf(certifyText([check], documents(objects), config).checks[0]);
