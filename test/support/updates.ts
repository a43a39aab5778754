// Recorded changes of objects, each judged under a name of its own.
import { truth } from './checks.ts';
import { slipped } from './slips.ts';
import { runUpgrade } from './upgrades.ts';

function renamed(object, index) {
  const { kind, metadata, spec } = object;
  if (kind !== 'CustomResourceDefinition')
    return { ...object, metadata: { ...metadata, name: `${metadata.name}-row-${index}` } };
  const group = `row-${index}.example.com`;
  return { ...object, metadata: { ...metadata, name: `${spec.names.plural}.${group}` }, spec: { ...spec, group } };
}

/** The findings on each pair of objects. `context` is in both states, and `layOut` makes a state of objects. */
export function findingsOnPairs(check, pairs, context = [], layOut = (objects) => objects) {
  const state = (side) => layOut([...context, ...pairs.map((pair, index) => renamed(pair[side], index))]);
  const { objects, reason } = runUpgrade(check, state(0), state(1), { kubernetes: { version: '1.34' } });
  if (reason?.startsWith('The check itself failed')) throw new Error(reason);
  const findings = pairs.map(() => []);
  for (const result of objects)
    if (result.status !== 'compliant') findings[/row-(\d+)/.exec(result.name)[1]].push(result);
  return findings;
}

/** The rows of a truth table on which the check and `isRefused` differ. That gives undefined where either will do. */
export function disagreements(check, table, isRefused, layOut) {
  const [{ bases, context }, ...rows] = truth(table);
  const edited = (row) => (row.op === 'none' ? [] : [row, ...(row.also ?? [])]).reduce(slipped, bases[row.base]);
  const findings = findingsOnPairs(
    check,
    rows.map((row) => [bases[row.base], edited(row)]),
    context,
    layOut,
  );
  return rows
    .map((row, index) => ({ ...row, findings: findings[index].map(({ reason }) => reason) }))
    .filter((row) => isRefused(row) === (row.findings.length === 0))
    .map((row) => JSON.stringify(row));
}
