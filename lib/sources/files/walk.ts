// Finds what a folder holds: plain files, charts and kustomizations. Whatever two paths lead to is found once.
import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compareText } from '../../support/collections.ts';
import { causeOf } from '../../support/errors.ts';
import type { Exclusion } from './exclude.ts';
import { whyFixtures } from './fixtures.ts';
import { faultyFile, type Manifest, skippedFile } from './manifest.ts';
import { reportedPath } from './paths.ts';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
export const FOREIGN_FOLDERS = new Set(['.git', '.hg', '.svn', 'node_modules']);
/** All that these folders of a chart hold is Helm's to render. */
export const CHART_FOLDERS = ['templates', 'charts', 'crds'];

/** Not the "._" files of macOS, nor the ".#" locks of Emacs. */
export const isNamedLikeManifest = (path: string): boolean => /^(?!\.[_#]).*\.(ya?ml|json)$/i.test(basename(path));

/** A chart or a kustomization. */
export interface Package {
  path: string;
  /** --from names it, rather than a folder above it. */
  isNamed: boolean;
  /** The files in its folder and below, but for those of a package within it. */
  files: string[];
}

/** A file or folder that nothing deploys. */
export interface NotDeployed {
  path: string;
  reason: string;
  files: string[];
}

/** What a path lies within. */
interface Enclosure {
  package?: Package;
  /** One of a chart's own folders, where no other package is looked for. */
  isSealed?: boolean;
  fixtures?: NotDeployed;
}

/** A Chart.yaml with nothing to render is a stray file, and must not hide the manifests beside it. */
export function isChart(folder: string): boolean {
  const file = join(folder, 'Chart.yaml');
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  return (
    CHART_FOLDERS.some((name) => existsSync(join(folder, name))) ||
    /(^|[{,]\s*)["']?dependencies["']?\s*:/m.test(readFileSync(file, 'utf8'))
  );
}

export class Walk {
  readonly files: string[] = [];
  readonly charts: Package[] = [];
  readonly kustomizations: Package[] = [];
  /** Archives, each of which may be a packed chart. */
  readonly archives: string[] = [];
  /** Every file in scope, whatever its name, but for those in a chart's own folders. */
  readonly inScope: string[] = [];
  readonly excluded: string[] = [];
  readonly fixtures: NotDeployed[] = [];
  /** What was skipped or could not be looked at. */
  readonly notes: Manifest[] = [];
  private readonly seen = new Set<string>();
  private readonly links: (() => void)[] = [];

  /**
   * `named` has the real paths of everything that --from names. They are left to their own turn. `isIncluded` is true
   * of the paths that count although they are among fixtures.
   */
  constructor(
    private readonly named: Set<string>,
    private readonly isExcluded: Exclusion = () => false,
    private readonly isIncluded: (path: string, fixtures: string) => boolean = () => true,
  ) {}

  /** Follows links last, so that a file goes by its own name where it has one. */
  add(folders: string[]): this {
    for (const folder of folders) this.attempt(folder, () => this.folder(folder, realpathSync(folder), true));
    for (const follow of this.links) follow();
    return this;
  }

  private attempt(path: string, look: () => void, matters = true): void {
    try {
      look();
    } catch (error) {
      const file = reportedPath(path);
      const cause = `cannot be read: ${causeOf(error)}.`;
      this.notes.push(matters ? faultyFile(file, `${file} ${cause}`) : skippedFile(file, `It ${cause}`));
    }
  }

  private folder(path: string, real: string, isNamed: boolean, outer: Enclosure = {}): void {
    const children = readdirSync(path, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    const has = (name: string): boolean =>
      !outer.isSealed && children.some((child) => child.name === name) && this.counts(join(path, name), outer);
    const chart = has('Chart.yaml') && isChart(path) ? { path, isNamed, files: [] } : undefined;
    // Whoever names a chart means the chart, and a kustomization beside it is mostly its post-renderer.
    const isKustomization = KUSTOMIZATION_NAMES.some(has) && !chart?.isNamed;
    const kustomization = isKustomization ? { path, isNamed, files: [] } : undefined;
    if (chart) this.charts.push(chart);
    if (kustomization) this.kustomizations.push(kustomization);
    const own = chart ?? kustomization;
    for (const child of children) {
      const childPath = join(path, child.name);
      const within = own ? { ...outer, package: own, isSealed: chart && CHART_FOLDERS.includes(child.name) } : outer;
      if (child.isSymbolicLink()) {
        const follow = (): void => this.visit(childPath, realpathSync(childPath), statSync(childPath), within);
        if (this.isExcluded(childPath)) this.excluded.push(reportedPath(childPath));
        else if (!this.counts(childPath, within)) within.fixtures?.files.push(childPath);
        else this.links.push(() => this.attempt(childPath, follow, isNamedLikeManifest(childPath)));
      } else {
        this.visit(childPath, join(real, child.name), child, within);
      }
    }
  }

  private counts(path: string, { fixtures }: Enclosure): boolean {
    return !this.isExcluded(path) && (!fixtures || this.isIncluded(path, fixtures.path));
  }

  private enclosureOf(folder: string, outer: Enclosure): Enclosure {
    const reason = !outer.isSealed && !outer.fixtures && whyFixtures(folder);
    if (!reason || this.isIncluded(folder, folder)) return outer;
    const fixtures = { path: folder, reason, files: [] };
    this.fixtures.push(fixtures);
    return { ...outer, fixtures };
  }

  private visit(path: string, real: string, type: Dirent | Stats, outer: Enclosure): void {
    if (this.named.has(real)) return;
    const within = type.isDirectory() ? this.enclosureOf(path, outer) : outer;
    // A package may leave a file unused, and fixtures do not count. Both must still count where a link leads to them.
    const key = [within.fixtures?.path, !type.isDirectory() && within.package?.path, real].join('\0');
    if (this.seen.has(key)) return;
    this.seen.add(key);
    const skip = (reason: string): void => void this.notes.push(skippedFile(reportedPath(path), reason));
    if (type.isDirectory()) {
      if (FOREIGN_FOLDERS.has(basename(path))) skip('Folders of this name are not searched.');
      else this.attempt(path, () => this.folder(path, real, false, within), this.counts(path, within));
    } else if (this.isExcluded(path)) this.excluded.push(reportedPath(path));
    else if (!this.counts(path, within)) within.fixtures?.files.push(path);
    else if (!type.isFile()) skip('It is no regular file.');
    else {
      if (!within.isSealed) this.inScope.push(path);
      if (path.endsWith('.tgz') && !within.isSealed) this.archives.push(path);
      else if (within.package) within.package.files.push(path);
      else if (isNamedLikeManifest(path)) this.files.push(path);
      else skip('It is not named like a YAML or JSON file.');
    }
  }
}
