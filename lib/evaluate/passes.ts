// A run judges one unit at a time, so that one overlay's objects neither hide nor cause another's faults.
import type { Config } from '../config/config.ts';
import { homeNamespace } from '../kubernetes/api/home-namespace.ts';
import type { KubeObject } from '../kubernetes/api/objects.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';
import { Store } from '../snapshot/store.ts';
import type { Unit } from '../snapshot/units.ts';
import { groupBy, lazy, unique } from '../support/collections.ts';
import { InputResolver } from './inputs.ts';

/** One unit, or the loose objects, with what it may see around it. */
export class Pass {
  readonly store: Store;
  readonly inputs: InputResolver;
  readonly config: Config;
  /** Its own objects. The rest of the store is only context. */
  readonly objects: KubeObject[];
  readonly namespaces = lazy(() => new Set(this.objects.map(({ kind, metadata }) => homeNamespace(kind, metadata))));

  constructor(
    snapshot: Snapshot,
    visible: Entry[],
    config: Config,
    readonly unit?: Unit,
  ) {
    this.store = new Store(snapshot, visible);
    this.config = unit?.allNamespaces ? { ...config, targets: { ...config.targets, namespaces: [] } } : config;
    this.objects = snapshot.header.units?.length
      ? this.store.objects.filter((object) => this.owns(object))
      : this.store.objects;
    this.inputs = this.inputsUnder(this.config);
  }

  owns(object: KubeObject): boolean {
    return this.store.entryOf(object).unit === this.unit?.name;
  }

  inputsUnder(config: Config): InputResolver {
    const hasContext = this.objects.length < this.store.objects.length;
    return new InputResolver(this.store, config, hasContext ? (object) => this.owns(object) : undefined);
  }
}

/** A unit sees the units that are deployed with it, and the loose objects. The loose objects see every unit. */
export function passesOver(snapshot: Snapshot, config: Config): Pass[] {
  const { entries, header } = snapshot;
  const { units = [] } = header;
  if (units.length === 0) return [new Pass(snapshot, entries, config)];

  const positions = groupBy(entries.keys(), (position) => entries[position]?.unit);
  // A loose application tells nothing to a unit but its own, and there may be thousands.
  const loose = positions.get(undefined) ?? [];
  const installers = groupBy(loose, (position) => entries[position]?.installs?.units[0]);
  const shared = loose.filter((position) => !entries[position]?.installs);
  const looseAround = (seen: Unit[]): number[] =>
    unique([...shared, ...seen.flatMap(({ name }) => installers.get(name) ?? [])]);
  const deployments = groupBy(units, ({ deployment }) => deployment);
  const passOver = (unit: Unit | undefined, seen: Unit[]): Pass => {
    const visible = [...(unit ? looseAround(seen) : loose), ...seen.flatMap(({ name }) => positions.get(name) ?? [])]
      .sort((a, b) => a - b)
      .flatMap((position) => entries[position] ?? [])
      .filter((entry) => !entry.fact || entry.unit === undefined || entry.unit === unit?.name);
    return new Pass(snapshot, visible, config, unit);
  };
  const hasLooseObjects = entries.some(({ unit, fact }) => unit === undefined && !fact);
  return [
    ...(hasLooseObjects ? [passOver(undefined, units)] : []),
    ...units.map((unit) => passOver(unit, (unit.deployment && deployments.get(unit.deployment)) || [unit])),
  ];
}
