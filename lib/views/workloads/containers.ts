// The containers of the workloads under test: those of the template, and those that live pods gained.
import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import type { Pod } from '../../kubernetes/api/kinds.ts';
import type { Store } from '../../snapshot/store.ts';
import { extended } from '../../support/collections.ts';
import { joinPaths } from '../../support/field-path.ts';
import type { Place } from '../place.ts';
import { defineView, type View } from '../view.ts';
import { isCurrent } from './revisions.ts';
import { type Workload, workloads } from './workloads.ts';

/** A sidecar is an init container that keeps running. */
export type ContainerRole = 'regular' | 'init' | 'sidecar' | 'ephemeral';

export interface ContainerSlot {
  spec: V1Container;
  role: ContainerRole;
  /** Its path in the pod, such as spec.initContainers[0]. */
  path: string;
}

export function containersIn({
  initContainers = [],
  containers,
  ephemeralContainers = [],
}: V1PodSpec): ContainerSlot[] {
  const slots = (list: V1Container[], key: string, role: ContainerRole): ContainerSlot[] =>
    list.map((spec, index) => ({
      spec,
      role: role === 'init' && spec.restartPolicy === 'Always' ? 'sidecar' : role,
      path: `spec.${key}[${index}]`,
    }));
  return [
    ...slots(initContainers, 'initContainers', 'init'),
    ...slots(containers, 'containers', 'regular'),
    ...slots(ephemeralContainers, 'ephemeralContainers', 'ephemeral'),
  ];
}

export class Container {
  readonly spec: V1Container;
  readonly role: ContainerRole;
  readonly path: string;

  constructor(
    readonly workload: Workload,
    slot: ContainerSlot,
    /** The first pod that has it, if admission or `kubectl debug` added it and the template lacks it. */
    readonly injectedInto?: Pod,
  ) {
    ({ spec: this.spec, role: this.role, path: this.path } = slot);
  }

  /** The pod spec around it, from which it inherits its security context. */
  get podSpec(): V1PodSpec {
    return this.injectedInto?.spec ?? this.workload.spec;
  }

  /** One of its fields, such as "image". Without one, the container as a whole. */
  at(field = ''): Place {
    const path = joinPaths(this.path, field);
    const place = extended(this.workload.at(path), { container: this.spec.name || undefined });
    if (!this.injectedInto) return place;
    // The path is the pod's: the workload has no such field.
    return {
      ...place,
      path: undefined,
      key: field,
      fields: { ...place.fields, injected: ['true'], pod: [this.injectedInto.metadata.name], podPath: [path] },
    };
  }
}

export const isLongRunning = ({ role }: Container): boolean => role === 'regular' || role === 'sidecar';

export interface Containers {
  /** The template's, and those that its pods gained. */
  all: Container[];
  /** Those into which a webhook or `kubectl set image` put another image than the template's, once for each image. */
  reimaged: Container[];
}

function containersOf(workload: Workload, store: Store): Containers {
  const all = containersIn(workload.spec).map((slot) => new Container(workload, slot));
  const reimaged: Container[] = [];
  const imagesByName = new Map(all.map(({ spec }) => [spec.name, new Set([spec.image])]));
  for (const pod of workload.currentPods) {
    for (const slot of pod.spec && pod !== workload.object ? containersIn(pod.spec) : []) {
      const { name, image } = slot.spec;
      const known = imagesByName.get(name);
      if (!known) {
        imagesByName.set(name, new Set([image]));
        all.push(new Container(workload, slot, pod));
      } else if (image && !known.has(image) && (workload.revision || isCurrent(pod, workload.object, store))) {
        known.add(image);
        reimaged.push(new Container(workload, slot, pod));
      }
    }
  }
  return { all, reimaged };
}

/** Each workload under test, with what one walk over its pods found. */
export const containersAsRun: View<Map<Workload, Containers>> = defineView({
  uses: { workloads },
  compute: ({ workloads }, { store }) =>
    new Map(workloads.map((workload) => [workload, containersOf(workload, store)])),
});

/** Each workload under test with its containers. */
export const containersByWorkload: View<Map<Workload, Container[]>> = defineView({
  uses: { containersAsRun },
  compute: ({ containersAsRun }) => new Map([...containersAsRun].map(([workload, { all }]) => [workload, all])),
});

export const containers: View<Container[]> = defineView({
  uses: { containersByWorkload },
  compute: ({ containersByWorkload }) => [...containersByWorkload.values()].flat(),
});
