// What admission makes of a workload's template: as one of its live pods shows it, or else as LimitRanges will.
import type { V1PodSpec } from '@kubernetes/client-node';
import { LIMIT_RANGE, POD } from '../../kubernetes/api/kinds.ts';
import { isA, isObserved } from '../../kubernetes/api/objects.ts';
import { withLimitRanges } from '../../kubernetes/pods/limit-ranges.ts';
import { withPodDefaults } from '../../kubernetes/pods/pod-defaults.ts';
import { lookup } from '../resources.ts';
import { defineView, type View } from '../view.ts';
import { isCurrent } from './revisions.ts';
import { type Workload, workloads } from './workloads.ts';

export interface AdmittedPod {
  /** Absent if no such pod exists yet. */
  name?: string;
  spec: V1PodSpec;
}

/** OpenShift's SCCs, LimitRanges and webhooks change pods and leave templates alone. */
export const admittedPods: View<Map<Workload, AdmittedPod>> = defineView({
  uses: { workloads, limitRanges: lookup(LIMIT_RANGE) },
  compute({ workloads, limitRanges }, { store }) {
    function admitted({
      object,
      currentPods,
      revision,
      spec,
      namespace,
      isPartial,
    }: Workload): AdmittedPod | undefined {
      const pod = currentPods.find((candidate) => revision !== undefined || isCurrent(candidate, object, store));
      if (pod?.spec) return { name: pod.metadata.name, spec: withPodDefaults(pod.spec) };
      const ranges = limitRanges.inNamespace(namespace);
      const isAdmitted = isA(object, POD) && isObserved(object);
      return ranges.length === 0 || isAdmitted || isPartial ? undefined : { spec: withLimitRanges(spec, ranges) };
    }
    return new Map(
      workloads.flatMap((workload) => {
        const pod = admitted(workload);
        return pod ? [[workload, pod] as const] : [];
      }),
    );
  },
});
