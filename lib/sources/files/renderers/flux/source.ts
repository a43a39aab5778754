// The files that each of Flux's sources gives.
import { basename, join, posix, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type * as z from 'zod';
import { valueAt } from '../../../../support/field-path.ts';
import { type RemoteArtifact } from '../../fetch/artifact.ts';
import { OWN_SOURCE } from '../../gitops/checkouts.ts';
import { parseSpec } from '../../gitops/fields.ts';
import type { Installation } from '../../gitops/installation.ts';
import { existingIn, type SourceTree } from '../../gitops/source-tree.ts';
import { isBelow, isFolder } from '../../paths.ts';
import { asRenderFailure, RenderFailure } from '../../render.ts';
import { listAt, textAt } from '../../source-files.ts';
import { artifactOf, type ArtifactCopy } from './artifact.ts';
import {
  artifactGeneratorFields,
  gitRepositoryFields,
  ociRepositoryFields,
  type SourceReference,
} from './source-fields.ts';
import { ignoredIn } from './source-ignore.ts';

interface SourceRequest {
  installation: Installation;
  /** What will be asked of the source. */
  path: string;
  /** The sources that include it. */
  above: string[];
}

/** The Flux Operator makes a source of its instance's `sync`. */
function syncedSource({ kind, name, namespace }: SourceReference, installation: Installation): unknown {
  const sync = installation
    .findAll('FluxInstance', namespace)
    .map(({ spec }) => valueAt(spec, 'sync'))
    .find(
      (each) => textAt(each, 'kind') === kind && (textAt(each, 'name') ?? namespace ?? installation.namespace) === name,
    );
  return (
    sync && { url: textAt(sync, 'url'), ref: { [kind === 'GitRepository' ? 'name' : 'tag']: textAt(sync, 'ref') } }
  );
}

/** Nothing if the input does not define it. */
export function specOf<Schema extends z.ZodType>(
  schema: Schema,
  reference: SourceReference,
  installation: Installation,
): z.output<Schema> | undefined {
  const { kind, name } = reference;
  const { found, isDeclared } = installation.lookUp(reference);
  if (isDeclared && !found)
    throw new RenderFailure(
      `the input has several different ${kind} objects named ${name}. Declare its own beside it`,
      {
        cause: 'no-source',
      },
    );
  const spec = found ? (found.object.spec ?? {}) : syncedSource(reference, installation);
  return spec ? parseSpec(schema, spec, `the ${kind} ${name}'s spec`) : undefined;
}

export const remoteArtifactOf = ({
  url,
  ref,
  insecure,
  layerSelector,
}: z.output<typeof ociRepositoryFields>): RemoteArtifact => ({
  url,
  ...ref,
  insecure,
  mediaType: layerSelector?.mediaType,
});

function withIgnored(tree: SourceTree, inline: string | undefined, installation: Installation): SourceTree {
  const isIgnored = ignoredIn(tree.root, inline ?? '', installation);
  return { ...tree, key: [tree.key, inline], ignores: (file) => !!tree.ignores?.(file) || isIgnored(file) };
}

async function gitTree(
  spec: z.output<typeof gitRepositoryFields>,
  { namespace }: SourceReference,
  request: SourceRequest,
): Promise<SourceTree> {
  const { installation } = request;
  const { url, ref, recurseSubmodules: submodules, sparseCheckout, include } = spec;
  const revision = { ...ref, branch: ref?.branch ?? 'master' };
  const whole = await installation.repository({
    url,
    revision,
    submodules,
    path: include.length > 0 ? '.' : request.path,
  });
  const isOutside = (file: string): boolean =>
    sparseCheckout.every((folder) => !isBelow(file, join(whole.root, folder)));
  const ignores = (file: string): boolean => !!whole.ignores?.(file) || (sparseCheckout.length > 0 && isOutside(file));
  const own = { ...whole, key: [submodules, sparseCheckout], ignores };
  if (include.length === 0) return withIgnored(own, spec.ignore, installation);

  const copies: ArtifactCopy[] = [{ tree: own, from: existingIn(own, '.'), to: '.' }];
  const failures = new Map<string, RenderFailure>();
  for (const { repository, fromPath = '.', toPath: to = repository.name } of include) {
    try {
      const tree = await treeOf({ kind: 'GitRepository', ...repository, namespace }, { ...request, path: fromPath });
      const from = existingIn(tree, fromPath);
      installation.inputs.add(from);
      copies.push({ tree, from, to });
    } catch (error) {
      failures.set(to, asRenderFailure(error));
    }
  }
  const tree = artifactOf(own.name, copies, undefined, installation);
  const lacking = [...failures].map(([to, failure]) => ({ path: join(tree.root, to), failure }));
  return withIgnored({ ...tree, lacking: [...(tree.lacking ?? []), ...lacking] }, spec.ignore, installation);
}

type CopyRule = z.output<typeof artifactGeneratorFields>['artifacts'][number]['copy'][number];

/** A rule copies as `cp -r` does, and FOLDER/** stands for what the folder holds. */
function copyOf({ to: target, exclude }: CopyRule, pattern: string, tree: SourceTree): ArtifactCopy {
  const isContent = /(^|\/)\*\*$/.test(pattern);
  const from = existingIn(tree, isContent ? posix.dirname(pattern) : pattern);
  const to = target.replace(/^@artifact/, '.');
  const isExcluded = picomatch(
    exclude.flatMap((glob) => (glob.includes('/') ? glob : `**/${glob}`)).flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
  return {
    tree,
    from,
    to: !isContent && (isFolder(from) || to.endsWith('/')) ? join(to, basename(from)) : to,
    skips: (file) => [from, tree.root].some((base) => isExcluded(relative(base, file).replaceAll(sep, '/'))),
  };
}

/** An ArtifactGenerator makes an ExternalArtifact of the files of other sources. */
async function generatedTree(
  { name, namespace }: SourceReference,
  request: SourceRequest,
): Promise<SourceTree | undefined> {
  const { installation } = request;
  const generator = installation
    .findAll('ArtifactGenerator', namespace)
    .find((object) => listAt(object, 'spec', 'artifacts').some((artifact) => textAt(artifact, 'name') === name));
  if (!generator) return undefined;
  const subject = `the ArtifactGenerator ${generator.metadata.name}`;
  const { sources, artifacts, pathPattern } = parseSpec(artifactGeneratorFields, generator.spec, `${subject}'s spec`);
  const rules = artifacts.find((artifact) => artifact.name === name)?.copy ?? [];
  const copies: ArtifactCopy[] = [];
  for (const rule of rules) {
    const [, alias, pattern = ''] = /^@([^/]+)\/((?:[^*?[]*\/)?\*\*|[^*?[]*)$/.exec(rule.from) ?? [];
    const source = sources.find((each) => each.alias === alias);
    if (!source || pathPattern || (rule.strategy ?? 'Overwrite') !== 'Overwrite')
      throw new RenderFailure(
        `${subject} does more than copy ${rule.from} as a file or a folder. Certify what it makes`,
        {
          cause: 'not-understood',
        },
      );
    const tree = await treeOf({ ...source, namespace: source.namespace ?? namespace }, { ...request, path: '.' });
    copies.push(copyOf(rule, pattern, tree));
  }
  for (const { from } of copies) installation.inputs.add(from);
  return artifactOf(`the ExternalArtifact ${name}`, copies, rules, installation);
}

async function definedTree(reference: SourceReference, request: SourceRequest): Promise<SourceTree | undefined> {
  const { installation } = request;
  if (reference.kind === 'ExternalArtifact') return generatedTree(reference, request);
  if (reference.kind === 'GitRepository') {
    const spec = specOf(gitRepositoryFields, reference, installation);
    return spec && gitTree(spec, reference, request);
  }
  const spec = reference.kind === 'OCIRepository' ? specOf(ociRepositoryFields, reference, installation) : undefined;
  return spec && withIgnored(await installation.artifact(remoteArtifactOf(spec)), spec.ignore, installation);
}

async function treeOf(reference: SourceReference, request: SourceRequest): Promise<SourceTree> {
  const { installation, path, above } = request;
  const { kind, name } = reference;
  const subject = `the ${kind} ${name}`;
  if (above.includes(subject)) throw new RenderFailure(`${subject} includes itself. Correct it`);
  const defined = await definedTree(reference, { ...request, above: [...above, subject] });
  if (defined) return defined;
  // Most artifacts and buckets hold the manifests at their root, which says nothing about where they came from.
  const mayBeCheckout = kind === 'GitRepository' || posix.join('/', path) !== '/';
  const root = installation.run.checkouts.configured(name);
  if (root) return withIgnored({ root, name: subject }, undefined, installation);
  if (name === OWN_SOURCE && mayBeCheckout)
    return withIgnored(await installation.repository({}), undefined, installation);
  installation.lacks.sources.add(name);
  throw new RenderFailure(
    `the input does not tell what ${subject} holds. Add that source, or {url: ${name}, path: ITS_FOLDER} to sources in the config`,
    { cause: 'no-source' },
  );
}

/** `path` is what will be asked of it. */
export const sourceTreeOf = (
  reference: SourceReference,
  path: string,
  installation: Installation,
): Promise<SourceTree> => treeOf(reference, { installation, path, above: [] });
