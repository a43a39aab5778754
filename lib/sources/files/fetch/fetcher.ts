// What all fetches of a run share. Every one goes through `fetchOnce`, which alone decides whether it may be made.
import pLimit from 'p-limit';
import { compareText, getOrCreate } from '../../../support/collections.ts';
import { RequestError } from '../../cluster/request-error.ts';
import type { UnitAccount, Fetched } from '../account.ts';
import { asRenderFailure, RenderFailure, type Runner } from '../render.ts';
import type { Client, FetchOptions } from './client.ts';
import { mirrorOf, withoutLogin } from './hosts.ts';
import { FETCH_LIMITS } from './limits.ts';

export interface Download {
  /** A real path. Units share it, so nothing may change it, and it is gone after the run. */
  folder: string;
  version?: string;
  digest: string;
}

export type FetchedFolder = Download & Fetched;

export interface WantedDownload {
  /** As in "the chart web (1.x)". */
  what: string;
  url: string;
  /** All else that decides what is fetched. */
  key: unknown;
  /** How to do without the network, as in "vendor it". */
  otherwise: string;
  /** `url` is the mirror's, if there is one. */
  download(url: string, client: Client): Promise<Download>;
}

export class Fetcher {
  private readonly inTurn = pLimit(FETCH_LIMITS.atOnce);
  private readonly downloads = new Map<string, Promise<Download>>();
  private client?: Promise<Client>;
  private finished = 0;

  constructor(
    private readonly options: FetchOptions,
    private readonly runner: Runner,
  ) {}

  get(wanted: WantedDownload): Promise<Download> {
    return getOrCreate(this.downloads, JSON.stringify([wanted.what, wanted.url, wanted.key]), () =>
      this.inTurn(() => this.download(wanted)),
    );
  }

  private async download(wanted: WantedDownload): Promise<Download> {
    const { what, url, otherwise } = wanted;
    const { fetch, config, onProgress } = this.options;
    if (!fetch)
      throw new RenderFailure(`${what} of ${withoutLogin(url)} is not in the input. Pass --fetch, or ${otherwise}`, {
        cause: 'not-fetched',
      });
    this.client ??= import('./client.ts').then(({ Client }) => new Client(this.options, this.runner));
    const asked = mirrorOf(url, config.sources);
    onProgress?.(`Fetching ${what}: ${this.finished} of ${this.downloads.size} are done`);
    try {
      return await wanted.download(asked, await this.client);
    } catch (error) {
      const { message, details } =
        error instanceof RequestError ? new RenderFailure(error.message) : asRenderFailure(error);
      const source = `${asked === url ? '' : 'the mirror '}${withoutLogin(asked)}`;
      throw new RenderFailure(`${what} could not be fetched from ${source}: ${message}`, {
        cause: 'fetch-failed',
        details,
      });
    } finally {
      this.finished += 1;
    }
  }
}

export function enterInAccount(fetched: Fetched, { account }: { account: UnitAccount }): void {
  const isKnown = account.fetched.some(({ url, digest }) => url === fetched.url && digest === fetched.digest);
  if (isKnown) return;
  // In an order that does not depend on which server was quicker.
  account.fetched.push(fetched);
  account.fetched.sort((a, b) => compareText(a.url + a.digest, b.url + b.digest));
}

/** Throws a RenderFailure with the cause not-fetched or fetch-failed. */
export async function fetchOnce(
  wanted: WantedDownload,
  context: { fetcher: Fetcher; account: UnitAccount },
): Promise<FetchedFolder> {
  const { folder, version, digest } = await context.fetcher.get(wanted);
  const fetched = { url: withoutLogin(wanted.url), ...(version && { version }), digest };
  enterInAccount(fetched, context);
  return { ...fetched, folder };
}
