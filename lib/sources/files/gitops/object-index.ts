// Finds the ConfigMap, the Secret or the source that an application names. A repository often holds one for each cluster.
import { dirname, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../../config/config.ts';
import { type KubeObject, typeKeyOf } from '../../../kubernetes/api/objects.ts';
import { getOrCreate } from '../../../support/collections.ts';
import { valueAt } from '../../../support/field-path.ts';
import { defaultNamespace } from '../assemble.ts';
import type { Context } from '../context.ts';
import type { ManifestGroup } from '../group.ts';
import type { Original } from '../originals.ts';
import { isBelow, realPath, reportedPath } from '../paths.ts';
import { textAt } from '../source-files.ts';

/** An object as it was written, in the group that holds it. */
export interface Declaration extends Original {
  group: ManifestGroup;
}

export interface ObjectName {
  kind: string;
  namespace: string;
  name: string;
}

export interface IndexLookup extends ObjectName {
  /** Absent if there is none, if it cannot be read, or if several are equally near and differ. */
  found?: Declaration;
  /** The input has such an object, or one that makes it. */
  isDeclared: boolean;
  /** It stands with the application or with one that deploys it, so no other can take its place. */
  isAbove: boolean;
}

/** By kind, where the name of the Secret stands that it makes, if that is not its own name. */
const SECRET_MAKERS = new Map([
  ['Secret', ['metadata', 'name']],
  ['ExternalSecret', ['spec', 'target', 'name']],
  ['SealedSecret', ['spec', 'template', 'metadata', 'name']],
  ['VaultStaticSecret', ['spec', 'destination', 'name']],
  ['VaultDynamicSecret', ['spec', 'destination', 'name']],
  ['OnePasswordItem', ['metadata', 'name']],
]);

export const lineageOf = (group: ManifestGroup): ManifestGroup[] => [
  group,
  ...(group.parent ? lineageOf(group.parent) : []),
];

/** A unit's name, or a loose file's folder. An application's name starts with that of the place which declares it. */
export const placeOf = ({ unit, path }: ManifestGroup): string => unit?.name ?? posix.dirname(reportedPath(path));

export const namespaceIn = ({ metadata }: KubeObject, { unit }: ManifestGroup, { targets }: Config): string =>
  metadata.namespace ?? unit?.rendering?.namespace ?? defaultNamespace(targets.namespaces);

/** The topmost group that goes to the same cluster. */
const topOf = (group: ManifestGroup): ManifestGroup => (group.parent && !group.isRemote ? topOf(group.parent) : group);

function sharedSteps(a: string, b: string): number {
  const others = b.split('/');
  return [...a.split('/'), undefined].findIndex((step, index) => step === undefined || step !== others[index]);
}

export const haveSameContent = (a: Declaration, b: Declaration): boolean =>
  ['data', 'spec'].every((key) => isDeepStrictEqual(valueAt(a.object, key), valueAt(b.object, key)));

export class ObjectIndex {
  /** By kind and namespace, and then by name. */
  private readonly objects = new Map<string, Map<string, Map<ManifestGroup, Declaration>>>();
  /** By object, the places at the top that declare one like it. */
  private readonly declarers = new Map<string, Set<string>>();
  private readonly topPlaces = new Map<ManifestGroup, string>();
  /** The paths that the user says are deployed together. */
  private readonly joined: ((path: string) => boolean)[];

  /** `isReplaced` is true of a group that an application renders in its own way, and `isWanted` of one that it will. */
  constructor(
    private readonly context: Context,
    private readonly isReplaced: (group: ManifestGroup) => boolean,
    private readonly isWanted: (group: ManifestGroup, from: Declaration) => boolean,
  ) {
    const units = context.config.units.map(({ paths }) => paths.map(realPath));
    this.joined = [
      (path) => context.folders.includes(path),
      ...units.map((folders) => (path: string) => folders.some((folder) => isBelow(path, folder))),
    ];
  }

  private topPlaceOf(group: ManifestGroup): string {
    return getOrCreate(this.topPlaces, group, () => placeOf(topOf(group)));
  }

  private identityOf({ object, group }: Declaration): string {
    return `${typeKeyOf(object)}/${namespaceIn(object, group, this.context.config)}/${object.metadata.name}`;
  }

  private enter(kind: string, name: string, declaration: Declaration): void {
    const namespace = namespaceIn(declaration.object, declaration.group, this.context.config);
    const byName = getOrCreate(this.objects, `${kind}/${namespace}`, () => new Map());
    getOrCreate(byName, name, () => new Map()).set(declaration.group, declaration);
  }

  add(group: ManifestGroup, manifests = group.manifests): void {
    for (const { entries, originals = [] } of manifests) {
      for (const original of originals) {
        const declaration = { ...original, group };
        this.enter(original.object.kind, original.object.metadata.name, declaration);
        getOrCreate(this.declarers, this.identityOf(declaration), () => new Set()).add(this.topPlaceOf(group));
      }
      for (const entry of entries) {
        const { object } = entry;
        const steps = SECRET_MAKERS.get(object.kind);
        if (steps) this.enter('Secret', textAt(object, ...steps) ?? object.metadata.name, { entry, object, group });
      }
    }
  }

  namesOf(kind: string, namespace: string): string[] {
    return [...(this.objects.get(`${kind}/${namespace}`)?.keys() ?? [])];
  }

  /** A deployed application gets what its topmost folder or unit holds or deploys. Any other sees what its group sees. */
  private isInClusterOf(from: ManifestGroup, group: ManifestGroup): boolean {
    const [top, other] = [topOf(from), topOf(group)];
    if (top === other) return true;
    if (top.isRemote || other.isRemote) return false;
    if (this.joined.some((takes) => takes(top.path) && takes(other.path))) return true;
    return from.parent ? !top.unit && isBelow(other.path, dirname(top.path)) : !top.unit || !other.unit;
  }

  lookUp(from: Declaration, wanted: ObjectName): IndexLookup {
    const { kind, namespace, name } = wanted;
    const all = this.objects.get(`${kind}/${namespace}`)?.get(name) ?? new Map<ManifestGroup, Declaration>();
    const lineage = lineageOf(from.group);
    const above = lineage.slice(0, lineage.indexOf(topOf(from.group)) + 1).find((group) => all.has(group));
    const readable = (found?: Declaration): Declaration | undefined => (kind === 'Secret' ? undefined : found);
    if (above) return { kind, namespace, name, found: readable(all.get(above)), isDeclared: true, isAbove: true };

    // A place that declares the same application is another environment.
    const environments = this.declarers.get(this.identityOf(from));
    const isRival = (group: ManifestGroup): boolean =>
      this.topPlaceOf(group) !== this.topPlaceOf(from.group) && !!environments?.has(this.topPlaceOf(group));
    const declared = [...all.values()].filter(({ group }) => !this.isReplaced(group) && !isRival(group));
    const final = declared.filter(({ group }) => !this.isWanted(group, from));
    // A source is often needed to render the very folder that holds it.
    const isSource = kind !== 'ConfigMap' || name === 'argocd-cm';
    const candidates = !isSource
      ? final.filter(({ group }) => this.isInClusterOf(from.group, group))
      : final.length > 0
        ? final
        : declared;
    const place = placeOf(from.group);
    const [best, ...others] = candidates
      .map((declaration) => ({ declaration, nearness: sharedSteps(placeOf(declaration.group), place) }))
      .sort((a, b) => b.nearness - a.nearness);
    const isSure = others.every(
      ({ declaration, nearness }) =>
        !best || nearness < best.nearness || haveSameContent(declaration, best.declaration),
    );
    const found = isSure ? readable(best?.declaration) : undefined;
    return { kind, namespace, name, found, isDeclared: declared.length > 0, isAbove: false };
  }
}
