// One installer being planned and rendered: what its names mean in the input, and what could not be seen.
import { dirname } from 'node:path';
import { describeObject, type KubeObject } from '../../../kubernetes/api/objects.ts';
import { redactUrl } from '../../../snapshot/credentials.ts';
import { locate } from '../../../snapshot/lines.ts';
import type { Location } from '../../../snapshot/origin.ts';
import type { Unseen } from '../../../snapshot/unseen.ts';
import { fieldPath, type PathStep } from '../../../support/field-path.ts';
import { listed } from '../../../support/text.ts';
import { type Context, forUnit } from '../context.ts';
import { fetchArtifact, type RemoteArtifact } from '../fetch/artifact.ts';
import type { OpenVariables } from '../originals.ts';
import { isBelow, isFolder, reportedPath } from '../paths.ts';
import { asRenderFailure, RenderFailure } from '../render.ts';
import type { Checkouts, GitSource } from './checkouts.ts';
import type { Copies } from './copies.ts';
import { type Declaration, lineageOf, type IndexLookup, namespaceIn, type ObjectIndex } from './object-index.ts';
import { existingIn, type SourceTree } from './source-tree.ts';

/** What all installations of one run share. */
export interface GitOpsRun {
  context: Context;
  index: ObjectIndex;
  checkouts: Checkouts;
  copies: Copies;
}

export interface LocalReference {
  kind: string;
  name: string;
  /** Absent means the installer's own. */
  namespace?: string;
}

export class Installation {
  readonly name: string;
  readonly namespace: string;
  readonly context: Context;
  /** Sentences on what was assumed. */
  readonly notes: string[];
  /** What could not be rendered, and how to supply it. */
  readonly unseen: Unseen[] = [];
  /** The real paths of the files and folders that it read and does not deploy. */
  readonly inputs = new Set<string>();
  /** The real paths of the folders and charts that it deploys, also if it cannot be rendered. */
  readonly targets: string[] = [];
  /** What `variables` and `sources` in the config could supply. */
  readonly lacks = { variables: new Set<string>(), sources: new Set<string>() };
  /** The objects that it asked for. An application that is not rendered yet may bring them, or nearer ones. */
  readonly lookups: IndexLookup[] = [];

  constructor(
    readonly declaration: Declaration,
    readonly run: GitOpsRun,
  ) {
    const { object, group } = declaration;
    this.name = object.metadata.name;
    this.namespace = namespaceIn(object, group, run.context.config);
    this.context = forUnit(run.context);
    this.notes = this.context.account.notes;
  }

  /** Where a field of its spec stands. */
  at(...steps: PathStep[]): Location {
    const { entry, group } = this.declaration;
    return locate(entry, fieldPath('spec', ...steps)) ?? { file: reportedPath(group.path), line: 1 };
  }

  /** `part` is what was not rendered. The program's own message stays out of the report, since it may quote values. */
  leaveUnseen({ message, details, cause }: RenderFailure, part = 'It'): void {
    const subject = describeObject(this.declaration.object);
    if (details) this.context.onNotice?.(`${subject} in ${this.at().file}: ${message}:\n${details}`);
    const advice = details ? ' The run shows why on standard error.' : '';
    this.unseen.push({ cause, reason: `${part} was not rendered: ${message}.${advice}` });
  }

  leaveOpen({ names, holders, cause }: OpenVariables, subject = 'It'): void {
    if (cause === 'in-secret') for (const name of names) this.lacks.variables.add(name);
    const remedy =
      cause === 'in-secret'
        ? 'Give stand-ins under variables in the config'
        : 'Add the ConfigMap beside the Kustomization, or to what its cluster deploys';
    const reason = `${subject} was rendered without knowing ${listed(names)}, which ${listed(holders, 'or')} may set. ${remedy}.`;
    this.unseen.push({ cause, reason });
  }

  lookUp({ kind, name, namespace = this.namespace }: LocalReference): IndexLookup {
    const lookup = this.run.index.lookUp(this.declaration, { kind, name, namespace });
    this.lookups.push(lookup);
    const openVariables = lookup.found?.openVariables;
    if (openVariables) this.leaveOpen(openVariables, `The ${kind} ${name}`);
    return lookup;
  }

  findNamed(reference: LocalReference): KubeObject | undefined {
    return this.lookUp(reference).found?.object;
  }

  /** All objects of this kind that are near it, one for each name. */
  findAll(kind: string, namespace = this.namespace): KubeObject[] {
    return this.run.index.namesOf(kind, namespace).flatMap((name) => this.findNamed({ kind, name, namespace }) ?? []);
  }

  /** Whether the user has left out a path, or what it is a copy of. */
  isExcluded(path: string): boolean {
    return this.run.copies.inWorkingTree([path]).some(this.context.isExcluded);
  }

  /** The files of a Git repository at a revision. */
  repository(source: GitSource): Promise<SourceTree> {
    const { path } = lineageOf(this.declaration.group).at(-1) ?? this.declaration.group;
    const input = this.context.folders.find((folder) => isBelow(path, folder)) ?? dirname(path);
    return this.needing(source.url, this.run.checkouts.treeOf(source, input, this.context));
  }

  /** The files of an OCI artifact. */
  async artifact(artifact: RemoteArtifact): Promise<SourceTree> {
    const name = redactUrl(artifact.url);
    const root = this.run.checkouts.configured(artifact.url);
    if (root) return { root, name };
    const { folder, digest } = await this.needing(artifact.url, fetchArtifact(artifact, this.context));
    return { root: folder, name, revision: () => Promise.resolve(digest) };
  }

  private needing<Result>(url: string | undefined, work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      if (url && asRenderFailure(error).cause === 'not-fetched') this.lacks.sources.add(redactUrl(url));
      throw error;
    });
  }

  /** The real path of the folder or the packed chart that it deploys. */
  targetAt(tree: SourceTree, path: string): string {
    const real = existingIn(tree, path);
    this.targets.push(real);
    const isFetched = this.run.copies.isFetched(real);
    this.notes.push(`Rendered from ${isFetched ? `${path} of ${tree.name}` : reportedPath(real)}.`);
    return real;
  }

  folderAt(tree: SourceTree, path: string): string {
    const folder = this.targetAt(tree, path);
    if (!isFolder(folder)) throw new RenderFailure(`its path ${path} is no folder. Correct it`);
    return folder;
  }
}
