// Tells whether two declarations of one object differ, also in what redaction takes out of both.
import { isDeepStrictEqual } from 'node:util';
import { isObserved, type KubeObject, typeKeyOf } from '../kubernetes/api/objects.ts';
import { groupBy } from '../support/collections.ts';
import type { Entry } from './snapshot.ts';

/** The JSON of a declared object before redaction changed it. JSON leaves a symbol out, so no file can get it. */
export const UNREDACTED = Symbol('unredacted');

export type UnredactedEntry = Entry & { [UNREDACTED]?: string };

/** For each object of a unit, the entries that declare it. Loose files are not applied as one, and a generated name is new each time. */
export function declarationsByObject(entries: Entry[]): Entry[][] {
  const named = entries.filter(
    ({ object, unit, fact }) =>
      unit !== undefined && !fact && !isObserved(object) && object.metadata.name !== object.metadata.generateName,
  );
  const identityOf = ({ object, unit }: Entry): string =>
    `${unit}\0${typeKeyOf(object)}/${object.metadata.namespace}/${object.metadata.name}`;
  return [...groupBy(named, identityOf).values()];
}

/** One may name the namespace that the other gets by default. */
function contentOf({ object, [UNREDACTED]: text }: UnredactedEntry): KubeObject {
  const content = JSON.parse(text ?? JSON.stringify(object)) as KubeObject;
  return { ...content, metadata: { ...content.metadata, namespace: undefined } };
}

/** The entries as a snapshot keeps them: with a `variant` where they repeat, and without the unredacted text. */
export function withVariants(entries: UnredactedEntry[]): Entry[] {
  const variants = new Map<Entry, number>();
  for (const twins of declarationsByObject(entries).filter(({ length }) => length > 1)) {
    const contents = twins.map(contentOf);
    twins.forEach((entry, index) =>
      variants.set(
        entry,
        contents.findIndex((content) => isDeepStrictEqual(content, contents[index])),
      ),
    );
  }
  return entries.map((entry) => {
    if (!variants.has(entry) && !(UNREDACTED in entry)) return entry;
    const kept = { ...entry, ...(variants.has(entry) && { variant: variants.get(entry) }) };
    Reflect.deleteProperty(kept, UNREDACTED);
    return kept;
  });
}
