// What all renderings of one run share.
import type { Config } from '../../config/config.ts';
import { CRD } from '../../kubernetes/api/kinds.ts';
import { isA } from '../../kubernetes/api/objects.ts';
import { DEFAULT_RELEASE, parseRelease } from '../../kubernetes/api/releases.ts';
import { servedApis } from '../../kubernetes/api/served.ts';
import type { Entry } from '../../snapshot/snapshot.ts';
import { lazy } from '../../support/collections.ts';
import type { UnitAccount } from './account.ts';
import type { Exclusion } from './exclude.ts';
import type { FetchOptions } from './fetch/client.ts';
import { Fetcher } from './fetch/fetcher.ts';
import type { ManifestGroup } from './group.ts';
import { Layers } from './renderers/kustomize/layers.ts';
import type { Texts } from './plain-files.ts';
import { Runner } from './render.ts';
import { SourceFiles } from './source-files.ts';

/** With --since, what the reading of one state knows of the change. */
export interface ChangeUnderReview {
  /** The top of this state's checkout. */
  root: string;
  /** The branches that it will be merged into. */
  branches: string[];
  /** Whether it edits something at or below a real path. */
  edits: (path: string) => boolean;
  /** What the programs printed for either state, by a digest of all that they read. */
  outputs: Map<string, string>;
}

export interface RenderOptions extends FetchOptions {
  /** The real paths of the folders that --from names. */
  folders: string[];
  isExcluded: Exclusion;
  texts?: Texts;
  change?: ChangeUnderReview;
  /** Asked before a unit is rendered from these real paths. With --since, it is true of one that need not be. */
  skips?: (group: ManifestGroup, inputs: { paths: string[]; settings?: unknown; installer?: Entry }) => boolean;
}

/** The cluster that charts are rendered for. */
export class TargetCluster {
  /** As the user gave it, such as 1.34. */
  readonly version: string;
  private readonly customApis: Set<string>;
  private readonly ownApis = lazy(() => servedApis(parseRelease(this.version) ?? DEFAULT_RELEASE));

  constructor({ version, apiVersions }: Config['kubernetes']) {
    this.version = version?.replace(/^v/, '') ?? `1.${DEFAULT_RELEASE}`;
    // A cluster that serves a kind also serves its group and version.
    this.customApis = new Set(apiVersions.flatMap((api) => [api, api.replace(/\/[A-Z]\w*$/, '')]));
  }

  /** Some versions of Helm add the patch number that a server always has, and some do not. */
  get fullVersion(): string {
    return /^\d+\.\d+$/.test(this.version) ? `${this.version}.0` : this.version;
  }

  /** Each GROUP/VERSION and GROUP/VERSION/KIND, joined as Helm's flag takes them. */
  get apis(): string {
    return [...this.ownApis(), ...this.customApis].join(',');
  }

  /** The same without those of the input's CRDs and of the config, for another cluster. */
  get builtInApis(): string {
    return [...this.ownApis()].join(',');
  }

  addCrdsAmong(entries: Entry[]): void {
    for (const { object } of entries) {
      if (!isA(object, CRD)) continue;
      const { group, names, versions } = object.spec;
      const served = versions.filter((version) => version.served).map(({ name }) => `${group}/${name}`);
      for (const api of served.flatMap((version) => [version, `${version}/${names.kind}`]))
        if (/^[\w./-]+$/.test(api)) this.customApis.add(api);
    }
  }
}

export interface Context extends RenderOptions {
  runner: Runner;
  target: TargetCluster;
  files: SourceFiles;
  layers: Layers;
  fetcher: Fetcher;
  account: UnitAccount;
}

const newAccount = (): UnitAccount => ({ fetched: [], notes: [], uses: [] });

/** The run's context, with an account of the unit's own. */
export const forUnit = (context: Context): Context => ({ ...context, account: newAccount() });

export function createContext(options: RenderOptions): Context {
  const files = new SourceFiles(options.texts);
  const target = new TargetCluster(options.config.kubernetes);
  const runner = new Runner();
  const fetcher = new Fetcher(options, runner);
  return { ...options, runner, target, files, layers: new Layers(files), fetcher, account: newAccount() };
}
