// The objects under test that no API server has seen yet, each with what one would say to it.
import { CRD } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import type { Releases } from '../../kubernetes/api/releases.ts';
import { schemaOf } from '../../kubernetes/api/schemas.ts';
import { CSV } from '../../kubernetes/olm/olm.ts';
import { isBuiltin, type Unserved, unserved } from '../../kubernetes/validation/api-versions.ts';
import { takeOut, type Objections } from '../../kubernetes/validation/as-meant.ts';
import { judgeBuiltin } from '../../kubernetes/validation/builtin-objects.ts';
import type { Fault } from '../../kubernetes/validation/faults.ts';
import type { Entry, TypeFault } from '../../snapshot/snapshot.ts';
import { hasFields, lazy } from '../../support/collections.ts';
import { isWithin, parseFieldPath } from '../../support/field-path.ts';
import { releases } from '../cluster/releases.ts';
import { defineView, type View } from '../view.ts';

export class Declared {
  readonly object: KubeObject;
  /** Of one of Kubernetes' own kinds, or meant to be. */
  readonly isBuiltin: boolean;
  /** Its fields of the wrong type. The report has them as problems. */
  readonly typeFaults: TypeFault[];
  readonly dataFaults: Fault[];

  constructor(
    readonly entry: Entry,
    private readonly releases: Releases,
    /** The config says that the target serves its API. */
    readonly isVouchedFor: boolean,
    /** A bundle's CSV. OLM reads it into its own type and sends that, so its CRD never sees it as written. */
    readonly isRewritten: boolean,
  ) {
    const { object, faults = [] } = entry;
    this.object = object;
    this.isBuiltin = isBuiltin(object);
    this.typeFaults = faults.filter(({ inData }) => !inData);
    this.dataFaults = faults
      .filter(({ inData }) => inData)
      .map(({ path, message }) => ({ path, reason: `${path} ${message}.` }));
  }

  /** The object without the zero values that the snapshot put in for required fields. */
  readonly written = lazy((): KubeObject => {
    const { object, filled } = this.entry;
    if (!filled) return object;
    const copy = structuredClone(object);
    for (const path of filled) takeOut(copy, parseFieldPath(path));
    return copy;
  });

  readonly unserved = lazy((): Unserved | undefined =>
    this.isBuiltin && !this.isVouchedFor ? unserved(this.object, this.releases) : undefined,
  );

  /** Nothing for a custom kind, and for an API that is not served. */
  readonly verdict = lazy((): Objections | undefined => {
    const schema = this.unserved() ? undefined : schemaOf(this.object, this.releases);
    return schema && this.besideTypeFaults(judgeBuiltin(this.written(), schema, this.releases));
  });

  /** A value of the wrong type was taken out or made text, so what seems wrong at or around it is the same slip. */
  besideTypeFaults({ unknown, faults }: Objections): Objections {
    const isEcho = ({ path }: Fault): boolean =>
      this.typeFaults.some((fault) => isWithin(path, fault.path) || (fault.dropped && isWithin(fault.path, path)));
    return { unknown, faults: faults.filter((fault) => !isEcho(fault)) };
  }
}

function hasPatchDirective(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasPatchDirective);
  if (hasFields(value)) for (const key in value) if (key === '$patch' || hasPatchDirective(value[key])) return true;
  return false;
}

/** Whether it is input of a tool: a strategic merge patch, or what kustomize and kpt keep to themselves. */
const isForTool = ({ object, unit }: Entry): boolean =>
  object.metadata.annotations?.['config.kubernetes.io/local-config'] === 'true' ||
  (unit === undefined && !isA(object, CRD) && hasPatchDirective(object));

/** It needs nothing from a cluster: what a cluster holds was admitted. */
export const declaredObjects: View<Declared[]> = defineView({
  uses: { releases },
  compute({ releases }, { store, scope, config }) {
    if (store.snapshot.header.source.type === 'cluster') return [];
    const vouched = new Set(config.kubernetes.apiVersions);
    const isInBundle = ({ unit }: Entry): boolean =>
      store.snapshot.header.units?.find(({ name }) => name === unit)?.kind === 'bundle';
    return store.objects.flatMap((object) => {
      const entry = store.entryOf(object);
      if (isObserved(object) || !scope.includes(object) || isForTool(entry)) return [];
      const isVouchedFor = vouched.has(object.apiVersion) || vouched.has(`${object.apiVersion}/${object.kind}`);
      return new Declared(entry, releases, isVouchedFor, object.kind === CSV.kind && isInBundle(entry));
    });
  },
});
