// The env variables that a container gets: its own, and those from ConfigMaps, which keep only entries that are images.
import type { V1ConfigMap, V1Container, V1EnvVar } from '@kubernetes/client-node';
import type { Labels, Stored } from '../../kubernetes/api/objects.ts';
import { labelOf } from '../../kubernetes/labels/selectors.ts';
import { fieldPath } from '../../support/field-path.ts';
import type { Place } from '../place.ts';
import type { Lookup } from '../resources.ts';

export type ConfigMaps = Pick<Lookup<Stored<V1ConfigMap>>, 'named'>;

export interface Variable {
  name: string;
  /** Absent if it comes from a Secret, from the running pod, or from an entry that the snapshot lacks. */
  value?: string;
  /** Where a person edits the value. */
  at(): Place;
}

/** A container, or what an install adds to an operator's containers. */
export interface VariableHolder {
  workload: { namespace?: string; labels?: Labels; annotations?: Labels };
  spec: Pick<V1Container, 'env' | 'envFrom' | 'image' | 'command' | 'args'>;
  at(field: string): Place;
}

/** In the order in which the kubelet sets them, so that the last of a name counts. */
export function variablesOf(container: VariableHolder, configMaps: ConfigMaps): Variable[] {
  const { workload, spec } = container;
  function entriesOf(mapName = ''): Variable[] {
    const subject = configMaps.named(mapName, workload.namespace);
    if (!subject) return [];
    return Object.entries(subject.data ?? {}).map(([name, value]) => ({
      name,
      value,
      at: () => ({ subject, path: fieldPath('data', name) }),
    }));
  }

  function own({ name, value, valueFrom }: V1EnvVar, index: number): Variable {
    const at = (): Place => container.at(`env[${index}].${valueFrom ? 'valueFrom' : 'value'}`);
    if (!valueFrom || value) return { name, value: value ?? '', at };
    const { configMapKeyRef, fieldRef } = valueFrom;
    const entry = configMapKeyRef && entriesOf(configMapKeyRef.name).find((each) => each.name === configMapKeyRef.key);
    if (entry) return { ...entry, name };
    const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.+)'\]$/.exec(fieldRef?.fieldPath ?? '') ?? [];
    return { name, value: map && labelOf(map === 'labels' ? workload.labels : workload.annotations, key), at };
  }

  const imported = (spec.envFrom ?? []).flatMap(({ configMapRef, prefix = '' }) =>
    entriesOf(configMapRef?.name).map((entry) => ({ ...entry, name: prefix + entry.name })),
  );
  return [...imported, ...(spec.env ?? []).map(own)];
}
