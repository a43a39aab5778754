// The named ports of the pods that a Service selects.
import type { V1PodSpec } from '@kubernetes/client-node';
import type { Service } from '../../kubernetes/api/kinds.ts';
import type { Labels } from '../../kubernetes/api/objects.ts';
import { LabelIndex } from '../../kubernetes/labels/label-index.ts';
import { requirementsOf } from '../../kubernetes/labels/selectors.ts';
import { getOrCreate, groupBy } from '../../support/collections.ts';
import { defineView, type View } from '../view.ts';
import { containersIn } from '../workloads/containers.ts';
import { allWorkloads, type Workload } from '../workloads/workloads.ts';

export interface SelectedPod {
  workload: Workload;
  /** Each as name/protocol. */
  ports: string[];
}

interface PortServer {
  workload: Workload;
  labels: Labels;
  spec?: V1PodSpec;
}

/** The endpoints controller looks in containers and sidecars. */
const portsOf = (spec: V1PodSpec): string[] =>
  containersIn(spec)
    .filter(({ role }) => role === 'regular' || role === 'sidecar')
    .flatMap((container) => container.spec.ports ?? [])
    .flatMap(({ name, protocol }) => (name ? `${name}/${protocol || 'TCP'}` : []));

const templateOf = (workload: Workload): PortServer => ({ workload, labels: workload.labels, spec: workload.spec });

const podsOf = (workload: Workload): PortServer[] =>
  workload.currentPods.map(({ metadata: { labels = {} }, spec }) => ({ workload, labels, spec }));

/** Templates come first, and the many pods are indexed only for a caller that reads on to them. */
export const selectedPods: View<(service: Service) => Iterable<SelectedPod>> = defineView({
  uses: { allWorkloads },
  compute({ allWorkloads }) {
    const byNamespace = groupBy(allWorkloads, ({ namespace }) => namespace);
    const indexes = new Map<string, LabelIndex<PortServer>>();
    return function* ({ metadata: { namespace }, spec }: Service) {
      const requirements = requirementsOf({ matchLabels: spec?.selector });
      if (requirements.length === 0) return;
      for (const [level, candidatesOf] of [templateOf, podsOf].entries()) {
        const index = getOrCreate(
          indexes,
          `${level}/${namespace}`,
          () => new LabelIndex((byNamespace.get(namespace) ?? []).flatMap<PortServer>(candidatesOf)),
        );
        for (const each of index.matching(requirements))
          yield { workload: each.workload, ports: each.spec ? portsOf(each.spec) : [] };
      }
    };
  },
});
