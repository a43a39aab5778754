// What an update may not do to a pod, a Job or a StatefulSet.
import { isDeepStrictEqual } from 'node:util';
import type * as k8s from '@kubernetes/client-node';
import { fieldPath } from '../../../support/field-path.ts';
import type { Fault } from '../faults.ts';
import type { ObjectChange } from './change.ts';

const endingIn = (...paths: (string | false | undefined)[]): RegExp =>
  new RegExp(`\\.(${paths.filter(Boolean).join('|')})$`);

const ignoredBy = ({ releases }: ObjectChange<unknown>): string =>
  // The server takes serviceAccount from serviceAccountName, and before 1.35 drops a plain container's restartPolicy.
  `spec.serviceAccount${releases.first < 35 ? '|spec.containers\\[\\d+\\].restartPolicy' : ''}`;
const APP_ARMOR = 'container.apparmor.security.beta.kubernetes.io/';
const NODE_TERMS = 'spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms';
const PLACEMENT = 'spec.(nodeSelector|affinity.nodeAffinity)';

export function statefulSetFaults(change: ObjectChange<k8s.V1StatefulSet>): Fault[] {
  const fields = ['selector', 'serviceName', 'podManagementPolicy', 'volumeClaimTemplates'];
  if (change.releases.last < 31) fields.push('revisionHistoryLimit');
  return fields.flatMap((field) => change.immutable(`spec.${field}`));
}

function completionFaults(change: ObjectChange<k8s.V1Job>): Fault[] {
  const { completionMode, completions, parallelism } = change.now.spec ?? {};
  if (completionMode !== 'Indexed') return change.immutable('spec.completions');
  const rule = 'an Indexed Job may change it only together with an equal parallelism';
  return completions === parallelism ? [] : change.immutable('spec.completions', undefined, rule);
}

export function jobFaults(change: ObjectChange<k8s.V1Job>): Fault[] {
  const isSuspended = change.old.spec?.suspend;
  const mutable = endingIn(
    ignoredBy(change),
    isSuspended && `${PLACEMENT}|spec.(tolerations|schedulingGates)|template.metadata.(labels|annotations)`,
    isSuspended && change.releases.last >= 36 && '(initC|c)ontainers\\[\\d+\\].resources',
  );
  const fields = [
    'selector',
    'completionMode',
    'podFailurePolicy',
    'successPolicy',
    'backoffLimitPerIndex',
    'managedBy',
  ];
  return [
    ...change.immutable('spec.template', mutable),
    ...fields.flatMap((field) => change.immutable(`spec.${field}`)),
    ...completionFaults(change),
  ];
}

/** A pod that still has a scheduling gate may narrow where it runs. */
function gatedFaults(change: ObjectChange<k8s.V1Pod>): Fault[] {
  const { nodeSelector = {}, affinity } = change.old.spec ?? {};
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const paths = [
    ...Object.keys(nodeSelector).map((key) => fieldPath('spec.nodeSelector', key)),
    ...(terms.length > 0 ? [fieldPath(NODE_TERMS, terms.length)] : []),
    ...terms.flatMap((term, index) =>
      (['matchExpressions', 'matchFields'] as const).flatMap((list) =>
        (term[list] ?? []).map((_, item) => fieldPath(NODE_TERMS, index, list, item)),
      ),
    ),
  ];
  return paths.flatMap((path) => change.immutable(path, undefined, 'a pod may only narrow where it runs'));
}

export function podFaults(change: ObjectChange<k8s.V1Pod>): Fault[] {
  const [old, now] = [change.old.spec, change.now.spec];
  const gates = (spec?: k8s.V1PodSpec): string[] => spec?.schedulingGates?.map(({ name }) => name) ?? [];
  const tolerations = (spec?: k8s.V1PodSpec): unknown[] =>
    spec?.tolerations?.map((toleration) => ({ ...toleration, tolerationSeconds: 0 })) ?? [];
  const mutable = [
    `${ignoredBy(change)}|spec.(activeDeadlineSeconds|tolerations|schedulingGates|ephemeralContainers)`,
    'spec.(initC|c)ontainers\\[\\d+\\].image',
    ...(gates(old).length > 0 ? [PLACEMENT] : []),
  ];
  const faults = change.immutable(
    'spec',
    new RegExp(`^(${mutable.join('|')})$`),
    'this field of a pod cannot be updated',
  );
  if (gates(old).length > 0) faults.push(...gatedFaults(change));
  for (const key of Object.keys({ ...change.old.metadata?.annotations, ...change.now.metadata?.annotations }))
    if (key.startsWith(APP_ARMOR))
      faults.push(
        ...change.immutable(fieldPath('metadata.annotations', key), undefined, "a pod's profile cannot be updated"),
      );
  if ((now?.activeDeadlineSeconds ?? Infinity) > (old?.activeDeadlineSeconds ?? Infinity))
    faults.push(change.fault('spec.activeDeadlineSeconds', "a pod's deadline may only be shortened"));
  if (tolerations(old).some((each) => !tolerations(now).some((other) => isDeepStrictEqual(each, other))))
    faults.push(change.fault('spec.tolerations', 'a pod may only gain tolerations'));
  if (gates(now).some((name) => !gates(old).includes(name)))
    faults.push(change.fault('spec.schedulingGates', 'a pod may only lose scheduling gates'));
  return faults;
}
