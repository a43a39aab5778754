import { type Place, type Result, unknown } from '../../lib/check/check.ts';
import { describeTarget, type ReferredObject } from '../../lib/views/references/named-objects.ts';

/** `unread` is a clause, as a lookup gives it. */
export const notLookedUp = (place: Place, target: ReferredObject, unread: string): Result =>
  unknown(place, `The ${describeTarget(target)} could not be looked up: ${unread}.`);
