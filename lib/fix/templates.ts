// A rendered line does not map back to a Helm template, so none is edited. This says what to do instead.
import { readFileSync } from 'node:fs';
import { locate } from '../snapshot/lines.ts';
import type { Location } from '../snapshot/origin.ts';
import type { Entry } from '../snapshot/snapshot.ts';
import { unique } from '../support/collections.ts';
import { listed } from '../support/text.ts';

function valuesUsedAt({ file, line }: Location): string[] {
  try {
    const text = readFileSync(file, 'utf8').split('\n')[line - 1] ?? '';
    return unique([...text.matchAll(/\.Values\.([\w.]+)/g)].flatMap(([, name]) => name ?? []));
  } catch {
    // A packed or fetched chart has no template on disk.
    return [];
  }
}

/** `pinned` is the reference with its digest, if the edit was a pin. */
export function templateAdvice(entry: Entry, path: string, pinned?: string): string {
  const location = locate(entry, path);
  const values = location && !location.revision ? valuesUsedAt(location) : [];
  const where = values.length > 0 ? `the chart's value${values.length > 1 ? 's' : ''} ${listed(values)}` : 'the chart';
  return (
    `Helm renders it, and fix edits no template. Change ${where}${pinned ? ` to give ${pinned}` : ''}, ` +
    'or pipe "helm template" through "kube-certify fix --from -".'
  );
}
