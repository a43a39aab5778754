// From a path in one of Flux's sources to a path in the repository.
import { posix } from 'node:path';
import * as z from 'zod';
import { RenderFailure } from '../../render.ts';
import { listAt, textAt } from '../../source-files.ts';
import { optional, text } from '../../gitops/fields.ts';
import type { Installation, SourcePath } from '../../gitops/installation.ts';

export const sourceReference = z.object({ kind: z.string(), name: z.string(), namespace: text });
export const dataReference = z.object({ kind: z.string(), name: z.string(), optional: optional(z.boolean()) });

export type SourceReference = z.output<typeof sourceReference>;

const tidy = (path: string): string => posix.join('/', path, '/');

/** An ArtifactGenerator makes an ExternalArtifact by copying folders of other sources. */
function throughArtifact(
  path: string,
  { name, namespace }: SourceReference,
  installation: Installation,
): [string, SourceReference] {
  const artifactIn = (object: unknown): unknown =>
    listAt(object, 'spec', 'artifacts').find((artifact) => textAt(artifact, 'name') === name);
  const generator = installation.find('ArtifactGenerator', namespace ?? installation.namespace, (object) =>
    Boolean(artifactIn(object)),
  );
  if (!generator)
    throw new RenderFailure(`no ArtifactGenerator in the input makes the ExternalArtifact ${name}. Add it`);

  const copies = listAt(artifactIn(generator), 'copy').map((copy) => ({
    from: textAt(copy, 'from') ?? '',
    to: tidy(textAt(copy, 'to')?.replace('@artifact', '') ?? ''),
  }));
  const [copy, rival] = copies.filter(({ to }) => tidy(path).startsWith(to) || to.startsWith(tidy(path)));
  const [, alias, folder = ''] = /^@([^/]+)\/([^*?[{]*\/)?\*\*$/.exec(copy?.from ?? '') ?? [];
  const source = listAt(generator, 'spec', 'sources').find((entry) => textAt(entry, 'alias') === alias);
  const { data: reference } = sourceReference.safeParse(source);
  if (!copy || rival || !reference || !tidy(path).startsWith(copy.to))
    throw new RenderFailure(
      `the path ${path} of the ExternalArtifact ${name} is not the copy of one whole folder. Certify its rendered manifests`,
    );
  return [posix.join('.', folder, tidy(path).slice(copy.to.length)), reference];
}

export function inRepository(given: string, named: SourceReference, installation: Installation): SourcePath {
  const [path, reference] =
    named.kind === 'ExternalArtifact' ? throughArtifact(given, named, installation) : [given, named];
  // Most artifacts and buckets hold the manifests at their root, which says nothing about where they came from.
  if (reference.kind !== 'GitRepository' && tidy(path) === '/')
    throw new RenderFailure(
      `it deploys all of the ${reference.kind} ${reference.name}, which is not in the input. Certify what that holds`,
    );
  return {
    path,
    source: `the ${reference.kind} ${reference.name}`,
    url: textAt(installation.findNamed(reference), 'spec', 'url'),
  };
}
