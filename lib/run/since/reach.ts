// Whether a change to some objects can alter a finding in a unit that it does not touch.
import { differencesIn } from '../../evaluate/change-objects.ts';
import { homeNamespace } from '../../kubernetes/api/home-namespace.ts';
import { CRD } from '../../kubernetes/api/kinds.ts';
import { groupOf, isA, type KubeObject } from '../../kubernetes/api/objects.ts';
import { installerOf } from '../../kubernetes/pods/installers.ts';
import { earlierOf } from '../../snapshot/earlier.ts';
import type { Entry, Snapshot } from '../../snapshot/snapshot.ts';
import { hasFields } from '../../support/collections.ts';

/** They bear on all in their namespace, without naming it. */
const NAMESPACE_WIDE = new Set(['Namespace', 'ResourceQuota', 'LimitRange', 'NetworkPolicy', 'OperatorGroup']);

const SELECTOR = /^(?!node).*selectors?$/i;

/** An application and its source bear only on the units that they deploy. */
const isLoose = ({ object, unit, fact }: Entry): boolean =>
  unit === undefined && !fact && !installerOf(object) && !groupOf(object.apiVersion).endsWith('.fluxcd.io');

class Mentions {
  /** Its objects' names, and what their selectors ask for. */
  private readonly handles = new Set<string>();
  private readonly texts = new Set<string>();
  private readonly namespaces = new Set<string | undefined>();
  private readonly governed = new Set<string | undefined>();

  constructor(objects: KubeObject[]) {
    for (const object of objects) {
      const namespace = homeNamespace(object.kind, object.metadata);
      this.namespaces.add(namespace);
      if (NAMESPACE_WIDE.has(object.kind)) this.governed.add(namespace);
      this.handles.add(object.metadata.name);
      this.add(object, false);
    }
  }

  private add(value: unknown, isSelector: boolean): void {
    if (typeof value === 'string')
      for (const set of [this.texts, ...(isSelector ? [this.handles] : [])]) set.add(value);
    else if (hasFields(value))
      for (const key in value) this.add(value[key], isSelector ? key !== 'operator' : SELECTOR.test(key));
  }

  mayMeet(other: Mentions): boolean {
    return (
      [...this.handles].some((handle) => other.texts.has(handle)) ||
      [...this.governed].some((namespace) => other.namespaces.has(namespace))
    );
  }
}

/** A CRD validates every unit. A loose object is seen by every unit, and is judged beside them all. */
export function reachesEveryUnit(snapshot: Snapshot): boolean {
  const entries = differencesIn(snapshot).map(({ entry }) => entry);
  if (entries.some((entry) => isLoose(entry) || isA(entry.object, CRD))) return true;
  const updates = earlierOf(snapshot)?.updates;
  const changed = new Mentions(
    entries.flatMap(({ object }) => [object, updates?.get(object)?.before.object ?? object]),
  );
  const loose = new Mentions(snapshot.entries.filter(isLoose).map(({ object }) => object));
  return changed.mayMeet(loose) || loose.mayMeet(changed);
}
