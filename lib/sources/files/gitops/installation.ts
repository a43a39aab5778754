// An application in its place: what its paths and names mean in the input, and what had to be assumed about them.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { KubeObject } from '../../../kubernetes/api/objects.ts';
import { redactText } from '../../../snapshot/credentials.ts';
import { locate } from '../../../snapshot/lines.ts';
import type { Location } from '../../../snapshot/origin.ts';
import type { Unseen } from '../../../snapshot/unseen.ts';
import { fieldPath, type PathStep } from '../../../support/field-path.ts';
import type { Context } from '../context.ts';
import type { Group } from '../group.ts';
import { localCopyOf } from '../renderers/helm/chart-files.ts';
import { isFetchable, type RemoteChart } from '../renderers/helm/fetch.ts';
import type { Original } from '../originals.ts';
import { isBelow, isFolder, realPath, reportedPath, repositoryRoot } from '../paths.ts';
import { RenderFailure } from '../render.ts';
import { type Indexed, namespaceIn, type ObjectIndex } from './object-index.ts';

export interface Declaration extends Original {
  group: Group;
}

export interface SourcePath {
  /** From the repository's root. */
  path: string;
  /** What to call the repository if its URL is not known. */
  source: string;
  url?: string;
}

const folderName = (path: string): string => (reportedPath(path) === '.' ? 'the working folder' : reportedPath(path));

const CHECKOUT = 'Give --from the root of a checkout that holds it';

const repositoryName = (url: string): string => /([^/:]+?)(\.git)?\/*$/.exec(url.trim())?.[1]?.toLowerCase() ?? '';

export class Installation {
  readonly name: string;
  readonly namespace: string;
  /** The folder that its paths start from. */
  readonly root: string;
  /** Sentences on what was assumed. */
  readonly notes: string[] = [];
  /** What could not be rendered, and how to supply it. */
  readonly unseen: Unseen[] = [];
  /** The real paths of the files and folders that it read and does not deploy. */
  readonly inputs = new Set<string>();
  /** What it got for each ConfigMap that it asked for. An application that is not rendered yet may bring a nearer one. */
  readonly lookups: (Indexed | undefined)[] = [];

  constructor(
    readonly declaration: Declaration,
    readonly context: Context,
    private readonly index: ObjectIndex,
  ) {
    const { object, group } = declaration;
    this.name = object.metadata.name;
    this.namespace = namespaceIn(object, group, context.config);
    let top = group;
    while (top.parent) top = top.parent;
    const input = context.folders.find((folder) => isBelow(top.path, folder)) ?? dirname(top.path);
    this.root = repositoryRoot(input) ?? input;
  }

  /** Where a field of its spec stands. */
  at(...steps: PathStep[]): Location {
    const { entry, group } = this.declaration;
    return locate(entry, fieldPath('spec', ...steps)) ?? { file: reportedPath(group.path), line: 1 };
  }

  /** An object of this kind that is near it in the input. */
  find(kind: string, namespace: string, isWanted: (object: KubeObject) => boolean): KubeObject | undefined {
    return this.index.nearest(this.declaration, kind, namespace, isWanted)?.object;
  }

  /** All objects of this kind that are near it, one for each name. */
  findAll(kind: string, namespace = this.namespace): KubeObject[] {
    return this.index.namesOf(kind, namespace).flatMap((name) => this.findNamed({ kind, name, namespace }) ?? []);
  }

  findNamed({ kind, name, namespace }: { kind: string; name: string; namespace?: string }): KubeObject | undefined {
    return this.find(kind, namespace ?? this.namespace, ({ metadata }) => metadata.name === name);
  }

  /** Secrets are never read, since their values would end up in the rendered objects. */
  configMap({ kind, name }: { kind: string; name: string }): KubeObject | undefined {
    if (kind !== 'ConfigMap') return undefined;
    const found = this.index.nearest(this.declaration, kind, this.namespace, ({ metadata }) => metadata.name === name);
    this.lookups.push(found);
    if (found) this.notes.push(`The ConfigMap ${name} is taken to be the one in ${found.file}.`);
    return found?.object;
  }

  /** The real path of a file or folder of the repository. It never leads out of the input. */
  pathOf(path: string, from = this.root): string {
    const real = realPath(join(from, path));
    if (this.context.folders.some((folder) => isBelow(real, folder)) && isBelow(real, this.root)) return real;
    throw new RenderFailure(`the path ${path}, taken from ${folderName(from)}, leads out of the input. ${CHECKOUT}`, {
      cause: 'outside-input',
    });
  }

  /** The same, for the path that it deploys. */
  sourceAt({ path, source, url }: SourcePath): string {
    const real = this.pathOf(path);
    const name = url ? redactText(url) : source;
    if (!existsSync(real))
      throw new RenderFailure(`the path ${path} of ${name} does not exist in ${folderName(this.root)}. ${CHECKOUT}`);
    // Every repository has a root, so that alone does not make it this one.
    if (real === this.root && url && this.isOtherRepository(url))
      throw new RenderFailure(`it deploys all of ${name}, which is no remote of this repository. ${CHECKOUT}`);
    this.notes.push(`Rendered from ${reportedPath(real)}, on the assumption that ${name} holds this checkout.`);
    return real;
  }

  folderAt(source: SourcePath): string {
    const folder = this.sourceAt(source);
    if (!isFolder(folder)) throw new RenderFailure(`its path ${source.path} is no folder. Correct it`);
    return folder;
  }

  /** The files of a Git repository at a revision. */
  repository({ url }: { url?: string; revision?: string }): Promise<{ root: string }> {
    return Promise.resolve({ root: this.folderAt({ path: '.', source: 'its source', url }) });
  }

  private isOtherRepository(url: string): boolean {
    const remotes = [...this.context.files.text(join(this.root, '.git/config')).matchAll(/^\s*url = (.+)/gm)];
    return remotes.length > 0 && remotes.every(([, remote = '']) => repositoryName(remote) !== repositoryName(url));
  }

  /** The local copy that the config names, if any. */
  copyOfChart(name: string, version?: string): string | undefined {
    const copy = localCopyOf(name, version, this.context);
    if (!copy) return undefined;
    const caveat = copy.fits ? '' : `, which is not the version ${version} that it asks for`;
    this.notes.push(`The chart ${name} is taken to be the local copy ${reportedPath(copy.path)}${caveat}.`);
    return copy.path;
  }

  /** A chart from elsewhere: its local copy, or where to fetch it. */
  chartFrom(repository: string | undefined, name: string, version?: string): string | RemoteChart {
    const copy = this.copyOfChart(name, version);
    if (copy) return copy;
    const canFetch = repository !== undefined && isFetchable(repository);
    if (canFetch && this.context.fetch) return { repository, name, version };
    const chart = `the chart ${name}${version ? ` (${version})` : ''}${repository ? ` of ${redactText(repository)}` : ''}`;
    const remedy = `add {name: ${name}, path: A_LOCAL_COPY} to charts in the config`;
    throw new RenderFailure(
      canFetch
        ? `${chart} is not in the input. Pass --fetch-charts, or ${remedy}`
        : `neither ${chart} nor a repository to fetch it from is in the input. Add its source, or ${remedy}`,
      { cause: canFetch ? 'not-fetched' : 'no-source' },
    );
  }
}
