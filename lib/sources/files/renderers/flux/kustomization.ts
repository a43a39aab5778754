// A Kustomization, as Flux's kustomize-controller builds it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { isRecord } from '../../../../support/collections.ts';
import { valueAt } from '../../../../support/field-path.ts';
import { isFolder } from '../../paths.ts';
import { looksLikeKubernetes } from '../../recognize.ts';
import type { Application, Planner, Variables } from '../../gitops/application.ts';
import { flag, list, map, optional, parseSpec, scalar, text } from '../../gitops/fields.ts';
import { dataReference, inRepository, sourceReference } from './source.ts';
import { pathsBelow } from '../../gitops/folder-files.ts';
import type { Installation } from '../../gitops/installation.ts';

const postBuildSchema = z.object({
  substitute: optional(z.record(z.string(), scalar)),
  substituteFrom: list(dataReference),
});

const specSchema = z.object({
  sourceRef: sourceReference,
  path: text,
  targetNamespace: text,
  namePrefix: text,
  nameSuffix: text,
  patches: list(map),
  images: list(map),
  components: list(z.string()),
  ignoreMissingComponents: flag,
  commonMetadata: optional(map),
  postBuild: optional(postBuildSchema),
});

// Flux leaves these out of every source.
const IGNORED = /[\\/](\.github|\.circleci|\.(sops|flux)\.yaml|\.(travis|gitlab-ci|drone|goreleaser)\.yml)([\\/]|$)/;

/** Without a kustomization, Flux makes one of every manifest and kustomization below the folder. */
function resourcesBelow(folder: string, installation: Installation): string[] {
  const { layers, files } = installation.context;
  return pathsBelow(folder, installation, (path) => !layers.at(path))
    .filter((path) => !IGNORED.test(path.slice(folder.length)))
    .filter((path) => isFolder(path) || (/\.ya?ml$/.test(path) && looksLikeKubernetes(files.text(path))));
}

function variablesOf(
  { substitute = {}, substituteFrom }: z.output<typeof postBuildSchema>,
  installation: Installation,
): Variables {
  const values: Record<string, string> = {};
  const unread: string[] = [];
  let fixed: string[] = [];
  for (const reference of substituteFrom) {
    const data = valueAt(installation.configMap(reference), 'data');
    if (isRecord(data)) {
      for (const [name, value] of Object.entries(data)) values[name] = String(value ?? '');
      fixed.push(...Object.keys(data));
    } else if (reference.optional) {
      installation.notes.push(`The optional ${reference.kind} ${reference.name} is taken to be absent.`);
    } else {
      unread.push(`the ${reference.kind} ${reference.name}`);
      fixed = [];
    }
  }
  return { values: { ...values, ...substitute }, unread, fixed: [...fixed, ...Object.keys(substitute)] };
}

/** `commonMetadata` as a patch of every object. */
export const metadataPatches = (metadata: Record<string, unknown> | undefined): Record<string, unknown>[] =>
  metadata
    ? [
        {
          target: { name: '.*' },
          patch: JSON.stringify({ apiVersion: 'v1', kind: 'Any', metadata: { ...metadata, name: 'any' } }),
        },
      ]
    : [];

/** A new tag and a new digest replace both the tag and the digest that the kustomization has for the image. */
export const imageEdits = (images: Record<string, unknown>[]): Record<string, unknown>[] =>
  images.map((image) => (image.newTag || image.digest ? { newTag: undefined, digest: undefined, ...image } : image));

function planKustomization(given: unknown, installation: Installation): Application {
  const spec = parseSpec(specSchema, given);
  const { targetNamespace: namespace, namePrefix, nameSuffix, postBuild } = spec;
  const folder = installation.folderAt(inRepository(spec.path ?? './', spec.sourceRef, installation));
  const settings = {
    namespace,
    namePrefix,
    nameSuffix,
    patches: [...spec.patches, ...metadataPatches(spec.commonMetadata)],
    images: imageEdits(spec.images),
    components: spec.components.filter((path) => !spec.ignoreMissingComponents || existsSync(join(folder, path))),
  };
  return {
    namespace,
    parts: [
      {
        type: 'kustomization',
        folder,
        resources: installation.context.layers.at(folder) ? undefined : resourcesBelow(folder, installation),
        edits: {
          settings,
          at: (first = 'path', ...rest) => installation.at(first === 'namespace' ? 'targetNamespace' : first, ...rest),
        },
        flags: ['--load-restrictor=LoadRestrictionsNone'],
        variables: postBuild && variablesOf(postBuild, installation),
      },
    ],
  };
}

export const plan: Planner = (spec, installation) => Promise.resolve(planKustomization(spec, installation));
