// SARIF gives an edit as lines and columns. So a snapshot keeps each plain document's text, with nothing in it but its
// layout and what its objects show anyway.
import { CRD } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved } from '../../kubernetes/api/objects.ts';
import { EditableFile } from '../../parse/edit/file.ts';
import { YamlError } from '../../parse/yaml.ts';
import { HIDDEN } from '../../snapshot/origin.ts';
import { redactSource } from '../../snapshot/redact-source.ts';
import type { Entry } from '../../snapshot/snapshot.ts';
import { groupBy } from '../../support/collections.ts';

// A longer file is a dump or is generated, and no one takes a suggested edit of it.
const LONGEST_FILE = 2 ** 20;

const HIDDEN_CODE = HIDDEN.charCodeAt(0);

/** Digits count too, and so does all beyond ASCII but the mark. */
const isLetter = (code: number): boolean =>
  code > 0x7f
    ? code !== HIDDEN_CODE
    : (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);

/** A loop, since cutting the rest out of both texts would take as long as parsing them. */
function haveSameLetters(a: string, b: string): boolean {
  for (let inA = 0, inB = 0; ; inA++, inB++) {
    while (inA < a.length && !isLetter(a.charCodeAt(inA))) inA++;
    while (inB < b.length && !isLetter(b.charCodeAt(inB))) inB++;
    if (inA === a.length || inB === b.length) return inA === a.length && inB === b.length;
    if (a.charCodeAt(inA) !== b.charCodeAt(inB)) return false;
  }
}

const withoutComments = (text: string): string => text.replace(/(?<!\S)#.*/g, `#${HIDDEN}`);

/** Of what stands between values, only the names of anchors have letters that matter. */
const onlyPunctuation = (text: string): string => withoutComments(text).replace(/(?<![&*\w-])\w.*/g, HIDDEN);

function shownText(text: string, entries: Entry[]): string | undefined {
  const items = entries.map(({ object }) => object);
  // Most documents lose nothing to redaction, and this tells so without parsing them again.
  const plain = withoutComments(text);
  if (haveSameLetters(plain, JSON.stringify(items))) return plain;
  // The document is one object, or a List of them.
  const shown = { ...items[0], items };
  try {
    return redactSource(text, shown, { mark: HIDDEN, between: onlyPunctuation });
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}

/** Changes the entries' origins in place. */
export function keepDocumentTexts(entries: Entry[], text: string): void {
  if (text.length > LONGEST_FILE || entries.some(({ object }) => isObserved(object))) return;
  const file = new EditableFile(text);
  for (const [document, own] of groupBy(entries, ({ origin }) => file.documentAt(origin?.line ?? 1))) {
    const [{ origin, object }] = own as [Entry];
    const shown = isA(object, CRD) ? undefined : shownText(document.text, own);
    if (origin && shown) origin.document = { line: file.lineOf(document), text: shown };
  }
}
