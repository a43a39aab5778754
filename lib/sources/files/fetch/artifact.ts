// OCI artifacts, as Flux's OCIRepository names them.
import type { Context } from '../context.ts';
import { type FetchedFolder, fetchOnce } from './fetcher.ts';
import { pull, type RemoteArtifact } from './pull.ts';

export type { RemoteArtifact };

function fetchLayer(artifact: RemoteArtifact, as: 'chart' | 'files', context: Context): Promise<FetchedFolder> {
  const { url, digest, semver, tag, insecure } = artifact;
  return fetchOnce(
    {
      what: `the ${as === 'chart' ? 'chart' : 'artifact'} ${digest || semver || tag || 'latest'}`,
      url,
      key: artifact,
      otherwise: `name a local copy under ${as === 'chart' ? 'charts' : 'sources'} in the config`,
      download: (asked, client) => pull({ ...artifact, url: asked, insecure: insecure && asked === url }, as, client),
    },
    context,
  );
}

export const fetchArtifact = (artifact: RemoteArtifact, context: Context): Promise<FetchedFolder> =>
  fetchLayer(artifact, 'files', context);

/** Its folder is the chart's own. */
export const fetchArtifactChart = (artifact: RemoteArtifact, context: Context): Promise<FetchedFolder> =>
  fetchLayer(artifact, 'chart', context);
