// Work that several units need is done once.
import { hash } from 'node:crypto';
import { getOrCreate } from '../../support/collections.ts';
import { type Context, forUnit } from './context.ts';
import { enterInAccount } from './fetch/fetcher.ts';
import type { Runner } from './render.ts';

const resultsByRun = new WeakMap<Runner, Map<string, unknown>>();

/** `key` names the work, and holds all that decides its result. */
export function oncePerRun<Result>({ runner }: Context, key: unknown[], work: () => Result): Result {
  const results = resultsByRun.get(runner) ?? new Map<string, unknown>();
  resultsByRun.set(runner, results);
  return getOrCreate(results, hash('sha256', JSON.stringify(key)), work) as Result;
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
