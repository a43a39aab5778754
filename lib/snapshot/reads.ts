// Answers "was this seen?" from a snapshot's record of reads.
import type { Config } from '../config/config.ts';
import { type GroupKind, resourceName, type ResourceType, typeKey } from '../kubernetes/api/objects.ts';
import { groupBy } from '../support/collections.ts';
import { expandNeed, holdsCredentials, isGroupInSet, namespacesFor, type Need } from './needs.ts';
import type { ClusterReads, Read, ServedType } from './snapshot.ts';
import type { Unseen } from './unseen.ts';

export type Depth = Pick<Need, 'labelSelector' | 'metadataOnly'>;

/** Whether a read holds at least what is wanted, given that it is of the right kind and place. */
export const isDeepEnough = (read: Depth, wanted: Depth): boolean =>
  (!read.labelSelector || read.labelSelector === wanted.labelSelector) &&
  (!read.metadataOnly || wanted.metadataOnly === true);

/** `reason` is a clause, as `unread` gives it. */
export const notListed = (reason: string, namespace?: string): Unseen => ({ cause: 'not-listed', namespace, reason });

const neverRead = (type: ResourceType): string => `${resourceName(type)} are never read`;

const placeKey = (type: string, namespace = ''): string => `${type}/${namespace}`;

export class CoverageIndex {
  private readonly served: Map<string, ServedType>;
  private readonly reads: Map<string, Read[]>;

  constructor(private readonly coverage: ClusterReads) {
    this.served = new Map(coverage.served.map((type) => [typeKey(type), type]));
    this.reads = groupBy(coverage.reads, (read) => placeKey(read.type, read.namespace));
  }

  servedType(type: GroupKind): ServedType | undefined {
    return this.served.get(typeKey(type));
  }

  /** Why objects of this kind in this namespace (or across the cluster) may be missing, or nothing if all were seen. */
  unread(type: GroupKind, namespace?: string, depth: Depth = {}): string | undefined {
    const served = this.servedType(type);
    if (!served) return this.coverage.unavailable.find(({ group }) => group === type.group)?.error;
    if (holdsCredentials(served)) return neverRead(served);

    const place = served.namespaced ? namespace : undefined;
    const reads = [...(place ? [place] : []), undefined]
      .flatMap((where) => this.reads.get(placeKey(typeKey(type), where)) ?? [])
      .filter((read) => isDeepEnough(read, depth));
    if (reads.some((read) => !read.error)) return undefined;
    const where = place ? `in namespace ${place}` : 'across the cluster';
    return (
      reads[0]?.error ??
      `the snapshot was taken without ${resourceName(served)} ${where}; take it with the flags and config of this run`
    );
  }

  unseenFor(need: Need, config: Config): Unseen[] {
    const { type: wanted } = need;
    if (need.role === 'optional' || need.when?.(config) === false) return [];
    if (typeof wanted !== 'string' && holdsCredentials(wanted)) return [notListed(neverRead(wanted))];
    const undiscovered = this.coverage.unavailable
      .filter(({ group }) =>
        typeof wanted === 'string' ? isGroupInSet(group, wanted) : group === wanted.group && !this.servedType(wanted),
      )
      .map(({ error }) => notListed(error));
    const unlisted = expandNeed(need, this.coverage.served, config).flatMap((typed) =>
      namespacesFor(typed, config).flatMap((namespace) => {
        const message = this.unread(typed.type, namespace, typed);
        return message ? [{ ...notListed(message, namespace), kind: typed.type.kind }] : [];
      }),
    );
    return [...undiscovered, ...unlisted];
  }
}
