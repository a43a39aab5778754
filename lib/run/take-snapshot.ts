import { watchingHiddenValues } from '../snapshot/hidden-values.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { type FileOptions, readFiles } from '../sources/files/read-files.ts';
import { UsageError } from '../support/errors.ts';
import { listed } from '../support/text.ts';
import type { Certification } from '../evaluate/certify.ts';
import type { Preparation } from './prepare.ts';
import type { LiveOptions } from './read-live.ts';
import type { Completion } from './since/read-since.ts';

/** Where to read: the paths in `from`, or without them a cluster. */
export interface SourceOptions extends LiveOptions, Partial<Omit<FileOptions, 'config'>> {
  /** A Git ref. Its merge base with HEAD is the earlier state. */
  since?: string;
  /** The earlier state: files, a snapshot, or "cluster". */
  against?: string;
}

async function readObjects(certification: Certification, options: SourceOptions): Promise<Snapshot> {
  const { from } = options;
  const { config } = certification;
  if (!from) {
    if (options.values?.length || options.set?.length)
      throw new UsageError('--values and --set are for a Helm chart. Name it with --from.');
    const { readLive } = await import('./read-live.ts');
    return readLive(certification, options);
  }
  if (options.wait !== undefined)
    throw new UsageError('--wait is for a cluster, and files do not change. Leave out one of --wait and --from.');
  const snapshot = await readFiles({ ...options, from, config });
  const { namespaces } = snapshot.header;
  if (options.allNamespaces && namespaces.length > 0) {
    throw new UsageError(
      `The snapshot was taken for ${listed(namespaces)} only. Leave out -A, or take it again with -A.`,
    );
  }
  return snapshot;
}

/** The second phase of reading, since only the objects tell which images the registries are asked about. */
async function completionFor(certification: Certification, options: SourceOptions): Promise<Completion> {
  if (!certification.config.images.readRegistries) return (snapshot) => snapshot;
  const { Registries, withRegistryAnswers } = await import('./ask-registries.ts');
  const registries = new Registries(certification.config.images, options.requestTimeout);
  return (snapshot) => withRegistryAnswers(snapshot, certification, registries, options.onProgress);
}

export async function readSource(
  certification: Certification & Partial<Pick<Preparation, 'selection'>>,
  options: SourceOptions,
): Promise<Snapshot> {
  const { config, selection = {} } = certification;
  const { from, since, against } = options;
  const complete = await completionFor(certification, options);
  const readInput = async (): Promise<Snapshot> => complete(await readObjects(certification, options));
  if (since === undefined && against === undefined) return readInput();

  if (since !== undefined && against !== undefined) throw new UsageError('Leave out one of --since and --against.');
  if (!from)
    throw new UsageError(
      `${since === undefined ? '--against' : '--since'} judges a change to files. Name them with --from, as in "--from .".`,
    );
  const files = { ...options, from, config };
  return watchingHiddenValues(async () => {
    if (against !== undefined)
      return (await import('./read-against.ts')).readAgainst(against, await readInput(), files);
    const { readSince } = await import('./since/read-since.ts');
    return readSince(since ?? '', selection, files, complete);
  });
}
