// The edit that a check proposes beside its finding. It is data: lib/fix finds the text and changes it.
import { REDACTED } from '../snapshot/credentials.ts';
import { locate } from '../snapshot/lines.ts';
import { writerAt } from '../snapshot/origin.ts';
import type { Entry } from '../snapshot/snapshot.ts';
import { isWithin, valueAt } from '../support/field-path.ts';

/** Paths are those of the finding's subject, such as spec.containers[0].image. */
export type Edit =
  /** Creates the maps above the field. An index past a list's last one appends. A new key follows the key `after`. */
  | { op: 'set'; path: string; value: unknown; after?: string }
  | { op: 'remove'; path: string }
  /** Gives the path's last key another name. */
  | { op: 'rename'; path: string; to: string }
  /** Appends the digest that the registry has for `image`, which stands in the field's text. */
  | { op: 'pin'; path: string; image: string };

export interface Fix {
  /** It can change how the workload behaves, so `fix` applies it only with --unsafe. */
  unsafe?: boolean;
  /** They repair the finding, and are applied together or not at all. Empty if no edit can. */
  edits: Edit[];
  /** A safe step towards the repair, for when `edits` are not applied. The finding remains. */
  firstStep?: Edit[];
}

export const ENCRYPTED = 'SOPS has encrypted its file, which would no longer decrypt. Edit it with sops.';
export const MADE_IN_RENDERING =
  'The field is made in rendering, by a patch, a variable, a replacement or a generator. Edit it there.';

/** Why `fix` does not make an edit, as far as the snapshot tells. */
export function obstacleTo(edit: Edit, entry: Entry): string | undefined {
  const { object, origin } = entry;
  const [owner] = object.metadata.ownerReferences ?? [];
  if (isWithin(edit.path, 'status')) return 'A controller writes the status. Change what it is made from.';
  if (owner) return `The ${owner.kind} ${owner.name} owns it, and would undo the edit. Change that one.`;
  if (valueAt(object, 'sops') !== undefined) return ENCRYPTED;
  if (JSON.stringify(edit).includes(REDACTED)) return 'Its value looks like a credential, which fix does not copy.';
  if (!origin) return undefined;
  if (origin.revision) return `It is read from the revision ${origin.revision}, and fix edits the working tree.`;
  const writer = writerAt(origin, edit.path);
  if (writer === 'template') return 'Helm renders it, and fix edits no template.';
  if (writer === 'unknown') return MADE_IN_RENDERING;
  // A digest in an entry of `images` would also overrule what the tool writes into the resource.
  const sources = origin.automated
    ? [entry, ...(writer === 'images' ? [{ ...entry, origin: { ...origin, changed: undefined } }] : [])]
    : [];
  const marked = sources
    .map((source) => locate(source, edit.path))
    .find((at) => origin.automated?.some(({ file, line }) => file === at?.file && line === at.line));
  return (
    marked &&
    `A comment at ${marked.file}:${marked.line} hands the line to another tool, such as Flux's image automation.`
  );
}

/** The part of a check's fix that a report may promise. */
export function offeredFix(fix: Fix | undefined, entry: Entry): Fix | undefined {
  if (!fix) return undefined;
  const possible = (edits: Edit[] = []): Edit[] => (edits.some((edit) => obstacleTo(edit, entry)) ? [] : edits);
  const [edits, firstStep] = [possible(fix.edits), possible(fix.firstStep)];
  if (edits.length + firstStep.length === 0) return undefined;
  return { ...(fix.unsafe && { unsafe: true }), edits, ...(firstStep.length > 0 && { firstStep }) };
}
