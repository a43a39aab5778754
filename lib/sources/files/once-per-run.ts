import { hash } from 'node:crypto';
import { getOrCreate } from '../../support/collections.ts';
import type { Context } from './context.ts';
import type { Runner } from './render.ts';

const resultsByRun = new WeakMap<Runner, Map<string, unknown>>();

/** `key` names the work, and holds all that decides its result. */
export function oncePerRun<Result>({ runner }: Context, key: unknown[], work: () => Result): Result {
  const results = resultsByRun.get(runner) ?? new Map<string, unknown>();
  resultsByRun.set(runner, results);
  return getOrCreate(results, hash('sha256', JSON.stringify(key)), work) as Result;
}
