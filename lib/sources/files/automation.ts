// Finds the lines that another tool rewrites. A comment marks them, and a parsed object has no comments.
import type { Entry } from '../../snapshot/snapshot.ts';
import { remembered, unique } from '../../support/collections.ts';

// Flux's image automation, the setters of kustomize and kpt, and Release Please.
const MARKER = /#\s*(?:\{\s*"\$(?:imagepolicy|kustomize|openapi|kpt-set)"|kpt-set:|x-release-please-)/;

const markedLinesOf = (text: string): number[] =>
  MARKER.test(text) ? text.split('\n').flatMap((line, index) => (MARKER.test(line) ? index + 1 : [])) : [];

/** Changes the entries' origins in place. */
export function markAutomated(entries: Entry[], textOf: (file: string) => string): void {
  const markedIn = remembered((file) => markedLinesOf(textOf(file)));
  for (const { origin } of entries) {
    if (!origin) continue;
    const changes = Object.values(origin.changed ?? {});
    const automated = unique([origin.file, ...changes.map(({ file }) => file)]).flatMap((file) =>
      markedIn(file)
        .filter(
          (line) =>
            (file === origin.file && origin.offsets.includes(line - origin.line)) ||
            changes.some((change) => change.file === file && change.line === line),
        )
        .map((line) => ({ file, line })),
    );
    if (automated.length > 0) origin.automated = automated;
  }
}
