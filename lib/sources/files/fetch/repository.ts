// Other Git repositories.
import type { Context } from '../context.ts';
import type { RemoteRepository } from './clone.ts';
import { type FetchedFolder, fetchOnce } from './fetcher.ts';

export type { GitReference, RemoteRepository } from './clone.ts';

/** The digest is the commit. */
export function fetchRepository(repository: RemoteRepository, context: Context): Promise<FetchedFolder> {
  const { url, ref = {} } = repository;
  const revision = typeof ref === 'string' ? ref : ref.commit || ref.name || ref.semver || ref.tag || ref.branch;
  return fetchOnce(
    {
      what: `the revision ${revision || 'HEAD'}`,
      url,
      key: repository,
      otherwise: 'name a checkout of it under sources in the config',
      download: async (asked, client) => (await import('./clone.ts')).clone({ ...repository, url: asked }, client),
    },
    context,
  );
}
