// Reads a checkout as it was at the merge base.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse, relative, sep } from 'node:path';
import type { Config } from '../../config/config.ts';
import { findConfigFile } from '../../config/load.ts';
import type { KubeObject } from '../../kubernetes/api/objects.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { snapshotOfManifests } from '../../sources/files/assemble.ts';
import { inputsAt } from '../../sources/files/inputs.ts';
import { isBelow, realPath, reportedPath, repositoryRoot, statsOf } from '../../sources/files/paths.ts';
import { type FileOptions, readFiles } from '../../sources/files/read-files.ts';
import { asRenderFailure, type Runner } from '../../sources/files/render.ts';
import { unique } from '../../support/collections.ts';
import { UsageError } from '../../support/errors.ts';
import { configOf, policiesOf, type Selection } from '../prepare.ts';
import { type TreeFiles, writeEarlierTree } from './earlier-tree.ts';
import { branchesAt, mergeBase } from './merge-base.ts';

function checkoutOf({ from, values = [] }: FileOptions): string {
  const inputs = inputsAt(from);
  if (inputs.some(({ type }) => type === 'pipe') || values.some((file) => statsOf(file)?.isFile() === false))
    throw new UsageError('--since cannot tell what a pipe held before. Name files, or use --against.');
  const outside = inputs.find(({ real }) => !repositoryRoot(real));
  if (outside)
    throw new UsageError(
      `--since needs a Git checkout, and ${outside.name} is in none. Run it in a clone, or compare with another folder by --against.`,
    );
  const [root = '', other] = unique(inputs.map(({ real }) => repositoryRoot(real)));
  if (other) throw new UsageError('--since takes one checkout, and --from names several. Run it once for each.');
  return root;
}

/**
 * The earlier state lies in a temporary folder that mirrors the file system. It is read from the mirror of the working
 * folder, so that its paths, units and messages are spelt as the later ones are.
 */
export class EarlierCheckout {
  private readonly workingFolder = process.cwd();
  readonly folder: string;
  files: TreeFiles = { tracked: [], changed: [] };

  private constructor(
    readonly root: string,
    readonly commit: string,
    readonly branches: string[],
    private readonly mirror: string,
  ) {
    this.folder = this.mirrored(root);
  }

  static async at(ref: string, options: FileOptions, runner: Runner): Promise<EarlierCheckout> {
    const root = checkoutOf(options);
    try {
      const commit = await mergeBase(root, ref, runner);
      // Not one of the runner's folders, whose paths renderers take for those of copies.
      const mirror = realPath(mkdtempSync(join(tmpdir(), 'kube-certify-earlier-')));
      runner.onClose(() => rmSync(mirror, { recursive: true, force: true, maxRetries: 3 }));
      const checkout = new EarlierCheckout(root, commit, await branchesAt(root, ref, runner), mirror);
      checkout.files = await writeEarlierTree(root, commit, checkout.folder, runner);
      const ignored = options.from.find((path) => !checkout.isInGit(path));
      if (ignored)
        throw new UsageError(`Git has no file in ${ignored}, so it has no earlier state there. Use --against.`);
      return checkout;
    } catch (error) {
      const { message, details } = asRenderFailure(error);
      throw new UsageError(
        `Cannot read the earlier state from Git: ${(details || message).replace(/\.$/, '')}. ` +
          'If the clone is partial, clone it without --filter.',
      );
    }
  }

  private mirrored(path: string): string {
    return join(this.mirror, path.slice(parse(path).root.length));
  }

  private among(files: string[], path: string): boolean {
    const name = relative(this.root, realPath(path)).replaceAll(sep, '/');
    return files.some((file) => name === '' || file === name || file.startsWith(`${name}/`));
  }

  isChanged(path: string): boolean {
    return this.among(this.files.changed, path);
  }

  private isInGit(path: string): boolean {
    return this.among(this.files.tracked, path) || this.isChanged(path);
  }

  /** How to name a path while in the mirror. What Git does not track is the same for both states. */
  private pathThere(path: string): string {
    const real = realPath(path);
    const isOwn = isBelow(real, this.root) && (existsSync(this.mirrored(real)) || this.isChanged(real));
    return isOwn ? reportedPath(real) : real;
  }

  /** The same for paths that may be new. */
  private pathsThere(paths: string[]): string[] {
    return paths
      .filter((path) => !this.isChanged(path) || existsSync(this.mirrored(realPath(path))))
      .map((path) => this.pathThere(path));
  }

  private async there<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    const folder = this.mirrored(this.workingFolder);
    mkdirSync(folder, { recursive: true });
    process.chdir(folder);
    try {
      return await work();
    } finally {
      process.chdir(this.workingFolder);
    }
  }

  /** Reads the working tree, in which TMPDIR may have put the mirror. */
  readLater(options: FileOptions): Promise<Snapshot> {
    const { config } = options;
    const exclude = [...config.inputs.exclude, ...(isBelow(this.mirror, this.root) ? [this.mirror] : [])];
    return readFiles({ ...options, config: { ...config, inputs: { ...config.inputs, exclude } } });
  }

  /** With the flags of this run. Nothing if the commit's config does not load. */
  async config(selection: Selection): Promise<Config | undefined> {
    const { config: given, isConfigFound } = selection;
    const named = typeof given === 'string' ? this.pathThere(given) : undefined;
    if (typeof given === 'object' || (given !== undefined && !this.isChanged(given))) return undefined;
    return this.there(() => {
      try {
        const file = isConfigFound ? findConfigFile() : named && existsSync(named) ? named : undefined;
        return configOf({ ...selection, config: file, onNotice: undefined });
      } catch (error) {
        if (error instanceof UsageError) return undefined;
        throw error;
      }
    });
  }

  /** None if they do not load, so that all that the later ones find is new. */
  policies(config: Config, selection: Selection): Promise<KubeObject[]> {
    const moved = { ...config, policies: this.pathsThere(config.policies) };
    return this.there(async () => {
      try {
        return (await policiesOf(moved, { ...selection, onNotice: undefined }))?.objects ?? [];
      } catch (error) {
        if (error instanceof UsageError) return [];
        throw error;
      }
    });
  }

  /** What did not exist or could not be read at all is an empty state, so that all of the later one is new. */
  readEarlier(options: FileOptions): Promise<Snapshot> {
    const { from, values = [], config } = options;
    const move = (path: string): string => this.pathThere(path);
    const present = (paths: string[]): string[] => this.pathsThere(paths);
    const moved: FileOptions = {
      ...options,
      from: present(from),
      values: present(values),
      onNotice: undefined,
      config: {
        ...config,
        kubernetes: { ...config.kubernetes, crds: present(config.kubernetes.crds) },
        charts: config.charts.map((chart) => ({ ...chart, path: move(chart.path), values: present(chart.values) })),
        units: config.units.map((unit) => ({ ...unit, paths: present(unit.paths) })),
        sources: config.sources.map((source) => ({ ...source, path: source.path && move(source.path) })),
      },
    };
    return this.there(async () => {
      try {
        if (moved.from.length > 0) return await readFiles(moved);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        options.onNotice?.(`The earlier state counts as empty. ${error.message.split('\n', 1)[0]}`);
      }
      return snapshotOfManifests([], config.targets.namespaces);
    });
  }
}
