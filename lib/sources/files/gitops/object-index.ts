// Finds the ConfigMap or the source that an application names. A repository often holds one for each cluster.
import { dirname } from 'node:path/posix';
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../../config/config.ts';
import { type KubeObject, typeKeyOf } from '../../../kubernetes/api/objects.ts';
import { getOrCreate, unique } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';
import { defaultNamespace } from '../assemble.ts';
import type { Group } from '../group.ts';
import { reportedPath } from '../paths.ts';

interface Placed {
  object: KubeObject;
  group: Group;
}

export interface Indexed extends Placed {
  file: string;
  /** It stands with the application, or with one that deploys it. */
  isAbove: boolean;
}

export const lineageOf = (group: Group): Group[] => [group, ...(group.parent ? lineageOf(group.parent) : [])];

/** A unit's name, or a loose file's folder. An application's name starts with that of the place which declares it. */
export const placeOf = ({ unit, path }: Group): string => unit?.name ?? dirname(reportedPath(path));

export const namespaceIn = ({ metadata }: KubeObject, { unit }: Group, { targets }: Config): string =>
  metadata.namespace ?? unit?.rendering?.namespace ?? defaultNamespace(targets.namespaces);

const topPlaceOf = (group: Group): string => placeOf(lineageOf(group).at(-1) ?? group);

function sharedSteps(a: string, b: string): number {
  const others = b.split('/');
  return [...a.split('/'), undefined].findIndex((step, index) => step === undefined || step !== others[index]);
}

const contentOf = ({ object }: Placed): unknown[] => [valueAt(object, 'data'), valueAt(object, 'spec')];

export class ObjectIndex {
  private readonly byKind = new Map<string, Omit<Indexed, 'isAbove'>[]>();
  /** By object, the places at the top that declare one like it. */
  private readonly declarers = new Map<string, Set<string>>();

  /** `isReplaced` is true of a group that another application renders in its own way. */
  constructor(
    private readonly config: Config,
    private readonly isReplaced: (group: Group, from: Placed) => boolean,
  ) {}

  private identityOf({ object, group }: Placed): string {
    return `${typeKeyOf(object)}/${namespaceIn(object, group, this.config)}/${object.metadata.name}`;
  }

  add(group: Group, manifests = group.manifests): void {
    for (const { file, originals = [] } of manifests)
      for (const { object } of originals) {
        const key = `${object.kind}/${namespaceIn(object, group, this.config)}`;
        getOrCreate(this.byKind, key, () => []).push({ object, group, file });
        getOrCreate(this.declarers, this.identityOf({ object, group }), () => new Set()).add(topPlaceOf(group));
      }
  }

  namesOf(kind: string, namespace: string): string[] {
    return unique((this.byKind.get(`${kind}/${namespace}`) ?? []).map(({ object }) => object.metadata.name));
  }

  /** Nothing if several are equally near and differ. */
  nearest(
    from: Placed,
    kind: string,
    namespace: string,
    isWanted: (object: KubeObject) => boolean,
  ): Indexed | undefined {
    const lineage = lineageOf(from.group);
    const all = (this.byKind.get(`${kind}/${namespace}`) ?? []).filter(({ object }) => isWanted(object));
    for (const ancestor of lineage) {
      const above = all.find(({ group }) => group === ancestor);
      if (above) return { ...above, isAbove: true };
    }
    // A place that declares the same application is another environment.
    const isRival = (group: Group): boolean =>
      topPlaceOf(group) !== topPlaceOf(from.group) &&
      (this.declarers.get(this.identityOf(from))?.has(topPlaceOf(group)) ?? false);
    const nearness = ({ group }: Placed): number => sharedSteps(placeOf(group), placeOf(from.group));
    const [best, ...others] = all
      .filter(({ group }) => !this.isReplaced(group, from) && !isRival(group))
      .sort((a, b) => nearness(b) - nearness(a));
    const isDoubtful = (chosen: Placed): boolean =>
      others.some(
        (other) => nearness(other) === nearness(chosen) && !isDeepStrictEqual(contentOf(other), contentOf(chosen)),
      );
    return best && !isDoubtful(best) ? { ...best, isAbove: false } : undefined;
  }
}
