// The ConfigMaps and Secrets that hold values and variables. A Secret is never read, since it would end up in the objects.
import * as z from 'zod';
import { isRecord } from '../../../../support/collections.ts';
import { valueAt } from '../../../../support/field-path.ts';
import type { Unseen } from '../../../../snapshot/unseen.ts';
import { isEncrypted } from '../../gitops/application.ts';
import { flag } from '../../gitops/fields.ts';
import type { Installation } from '../../gitops/installation.ts';

export const DATA_REFERENCE = { kind: z.string(), name: z.string(), optional: flag };

/** Its data, or why that is not known, or neither if it is optional and absent. */
export function dataOf(
  { kind, name, optional }: z.output<z.ZodObject<typeof DATA_REFERENCE>>,
  installation: Installation,
): { data?: Record<string, string>; unread?: Unseen['cause'] } {
  const { found, isDeclared } = installation.lookUp({ kind, name });
  if (found) {
    const given = valueAt(found.object, 'data');
    const pairs = Object.entries(isRecord(given) ? given : {}).map(
      ([key, value]) => [key, String(value ?? '')] as const,
    );
    if (pairs.some(([, value]) => isEncrypted(value))) return { unread: 'in-secret' };
    installation.notes.push(`The ${kind} ${name} is taken to be the one in ${found.entry.origin?.file}.`);
    return { data: Object.fromEntries(pairs) };
  }
  if (isDeclared || !optional) return { unread: kind === 'Secret' ? 'in-secret' : 'no-source' };
  installation.notes.push(`The input lacks the optional ${kind} ${name}.`);
  return {};
}
