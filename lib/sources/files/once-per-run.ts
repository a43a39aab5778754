// Work that several units need is done once.
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getOrCreate, oncePer } from '../../support/collections.ts';
import { type Context, forUnit } from './context.ts';
import { enterInAccount } from './fetch/fetcher.ts';
import { statsOf } from './paths.ts';
import type { Runner } from './render.ts';
import { FOREIGN_FOLDERS } from './walk.ts';

const resultsOf = oncePer<Runner, Map<string, unknown>>(() => new Map());

/** `key` names the work, and holds all that decides its result. */
export function oncePerRun<Result>({ runner }: Context, key: unknown[], work: () => Result): Result {
  return getOrCreate(resultsOf(runner), hash('sha256', JSON.stringify(key)), work) as Result;
}

/** Each unit that asks for the result is also told what went into it. */
export async function sharedByUnits<Result>(
  context: Context,
  key: unknown[],
  work: (own: Context) => Promise<Result>,
): Promise<Result> {
  const { result, account } = await oncePerRun(context, key, async () => {
    const own = forUnit(context);
    return { result: await work(own), account: own.account };
  });
  for (const fetched of account.fetched) enterInAccount(fetched, context);
  context.account.notes.push(...account.notes);
  context.account.uses.push(...account.uses);
  return result;
}

/** Of a file, or of all in a folder, wherever it lies. Links are followed. */
export function contentDigest(path: string): string {
  const stats = statsOf(path);
  if (!stats?.isDirectory()) return stats?.isFile() ? hash('sha256', readFileSync(path)) : '';
  const names = readdirSync(path).filter((name) => !FOREIGN_FOLDERS.has(name));
  return hash('sha256', JSON.stringify(names.sort().map((name) => [name, contentDigest(join(path, name))])));
}

/** With --since, a program runs once for both states. `inputs` gives all that it reads, without the state's own paths. */
export async function oncePerChange(
  { change }: Context,
  inputs: () => unknown[],
  run: () => Promise<string>,
): Promise<string> {
  if (!change) return run();
  let key: string;
  try {
    key = hash('sha256', JSON.stringify(inputs()));
  } catch {
    // The program says what cannot be read.
    return run();
  }
  const output = change.outputs.get(key) ?? (await run());
  change.outputs.set(key, output);
  return output;
}
