// Asks a cluster what `rbac` cannot know by itself.
import type { Config } from '../../config/config.ts';
import type { Need } from '../../snapshot/needs.ts';
import type { Survey } from '../../snapshot/snapshot.ts';
import { UsageError } from '../../support/errors.ts';
import { Connection } from './connection.ts';
import { NoClusterError } from './kubeconfig.ts';
import { type ClusterOptions, visitCluster } from './read-cluster.ts';

/** Nothing if no cluster is configured. */
export async function surveyCluster(
  needs: Need[],
  config: Config,
  options: ClusterOptions,
): Promise<(Survey & { namespaces: string[] }) | undefined> {
  // Owners are named in the metadata of what a run reads. Every other kind is known from discovery alone.
  const wantsOwners = needs.some(({ type }) => type === 'owner-kinds');
  const toRead = wantsOwners ? needs.map((need) => ({ ...need, metadataOnly: true })) : [];
  try {
    const { apis, namespaces, reader } = await visitCluster(await Connection.open(options), toRead, config, options);
    return { ...apis, namespaces, reads: reader.reads(), owners: reader.ownerRequests() };
  } catch (error) {
    if (error instanceof NoClusterError) return undefined;
    // Printing fewer rights instead would take some away from whoever pipes them into kubectl.
    if (error instanceof UsageError) error.message += '\nWith --offline, "rbac" does without the cluster.';
    throw error;
  }
}
