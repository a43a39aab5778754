// How a check tells --wait whether to read again. A result that says nothing neither prolongs the wait nor ends it.
import type { KubeObject } from '../kubernetes/api/objects.ts';
import { type Fields, nonCompliant, type Place, type Result, unknown } from './check.ts';

type ProgressJudge = (about: Place | KubeObject, reason: string, fields?: Fields) => Result;

export const WAIT_HINT = ' It is still in progress, and --wait gives it more time.';

/** Neither a pass nor a failure yet. */
export const inProgress: ProgressJudge = (about, reason, fields) => ({
  ...unknown(about, reason + WAIT_HINT, fields),
  outlook: 'may-change',
});

/** A failure that a controller retries, such as a crash loop. */
export const brokenForNow: ProgressJudge = (...args) => ({ ...nonCompliant(...args), outlook: 'may-change' });

/** A failure on which its controller has given up. It ends the wait. */
export const brokenForGood: ProgressJudge = (...args) => ({ ...nonCompliant(...args), outlook: 'final' });
