// Makes a chart that Helm can render without the network: with its dependencies, and with no schema that names a URL.
import { type Context, forUnit } from '../../context.ts';
import { enterInAccount } from '../../fetch/fetcher.ts';
import { oncePerRun } from '../../once-per-run.ts';
import { type TreeFile, writeTree } from '../../write-tree.ts';
import { missingDependencyFiles } from './dependencies.ts';
import { loadChart } from './load.ts';

const SCHEMA = /^(charts\/[^/]+\/)*values\.schema\.json$/;
// Helm has the standard's own schemas built in.
const STANDARD = /^https?:\/\/json-schema\.org\/(draft-0[467]\/|draft\/20(19-09|20-12)\/)?schema#?$/;

function refersOutside({ path, content }: TreeFile): boolean {
  if (!SCHEMA.test(path)) return false;
  let isFound = false;
  try {
    JSON.parse(content.toString(), (key, value: unknown) => {
      if (/^\$(ref|dynamicRef|recursiveRef|schema)$/.test(key) && typeof value === 'string')
        isFound ||= !value.startsWith('#') && !STANDARD.test(value);
      return value;
    });
  } catch {
    // Helm says what is wrong with it.
  }
  return isFound;
}

async function prepare(chart: string, added: TreeFile[], { runner, account }: Context): Promise<string> {
  const all = [...(await loadChart(chart)), ...added];
  const files = all.filter((file) => !refersOutside(file));
  if (files.length < all.length)
    account.notes.push('The values were not held against a values.schema.json that refers to another file or a URL.');
  else if (added.length === 0) return chart;
  const copy = runner.newFolder();
  writeTree(files, copy);
  return copy;
}

/** For kustomize, which adds no dependency. */
export const withoutRemoteSchemas = (chart: string, context: Context): Promise<string> => prepare(chart, [], context);

/** The chart itself or a copy. It is made once, and each unit that uses it is told what went into it. */
export async function prepareChart(chart: string, context: Context): Promise<string> {
  const { path, account } = await oncePerRun(context, ['prepared', chart], async () => {
    const own = forUnit(context);
    return { path: await prepare(chart, await missingDependencyFiles(chart, own), own), account: own.account };
  });
  for (const fetched of account.fetched) enterInAccount(fetched, context);
  for (const list of ['notes', 'uses'] as const)
    context.account[list].push(...account[list].filter((item) => !context.account[list].includes(item)));
  return path;
}
