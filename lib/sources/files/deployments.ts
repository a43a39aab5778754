// Which units are deployed together, and so see each other.
import { existsSync } from 'node:fs';
import type { Config } from '../../config/config.ts';
import type { Unit } from '../../snapshot/units.ts';
import { UsageError } from '../../support/errors.ts';
import type { UnitManifest } from './assemble.ts';
import type { ManifestGroup } from './group.ts';
import { isBelow, realPath } from './paths.ts';

const NAMED_TOGETHER = '--from';

/** The entries of `units` that take in a group: by its own path, or by that of what deploys it. */
function joinerOf({ units }: Config): (group: ManifestGroup) => string[] {
  const missing = units.flatMap(({ paths }) => paths).find((path) => !existsSync(path));
  if (missing) throw new UsageError(`units in the config names ${missing}, which does not exist.`);
  const joins = units.map(({ name, paths }) => ({ name, paths: paths.map(realPath) }));
  const namesOf = ({ path, parent }: ManifestGroup): string[] => {
    const above = parent ? namesOf(parent) : [];
    return above.length > 0
      ? above
      : joins.filter(({ paths }) => paths.some((folder) => isBelow(path, folder))).map(({ name }) => name);
  };
  return namesOf;
}

/** `named` has the real paths of all that --from names. */
export function withUnits(groups: ManifestGroup[], named: Set<string>, config: Config): UnitManifest[] {
  const joinsOf = joinerOf(config);
  // Two units of one chart are alternatives.
  const isNamed = (group: ManifestGroup): boolean =>
    !group.parent && named.has(group.path) && groups.every((other) => other === group || other.path !== group.path);
  const namedUnits = new Set(groups.filter((group) => group.unit && isNamed(group)));
  const hosts = new Set(groups.flatMap(({ parent, joinsParent }) => (joinsParent && parent) || []));
  const deploymentOf = (group: ManifestGroup): string | undefined => {
    if (group.joinsParent && group.parent?.unit) return deploymentOf(group.parent);
    if (namedUnits.has(group) && namedUnits.size > 1) return NAMED_TOGETHER;
    return hosts.has(group) ? group.unit?.name : undefined;
  };
  // A chart that goes into a namespace under test is under test whole.
  const isWhole = ({ rendering }: Unit): boolean =>
    rendering?.release !== undefined && config.targets.namespaces.includes(rendering.namespace ?? '');

  function unitsOf(group: ManifestGroup): (Unit | undefined)[] {
    const joins = joinsOf(group);
    if (!group.unit)
      return joins.length > 0 ? joins.map((name) => ({ name, kind: 'files', deployment: name })) : [undefined];
    const unit: Unit = isWhole(group.unit) ? { ...group.unit, allNamespaces: true } : group.unit;
    if (joins.length === 0) return [{ ...unit, deployment: deploymentOf(group) }];
    return joins.map((deployment) => ({
      ...unit,
      name: joins.length > 1 ? `${unit.name} (${deployment})` : unit.name,
      deployment,
    }));
  }

  return groups.flatMap((group) =>
    unitsOf(group).flatMap((unit, index) =>
      // The engine tells entries apart by their objects, so each unit needs its own.
      (index > 0 ? structuredClone(group.manifests) : group.manifests).map((manifest) => ({ ...manifest, unit })),
    ),
  );
}
