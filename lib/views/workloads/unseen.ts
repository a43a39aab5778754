// What would start pods that could not be judged. The evaluation puts these into the report's coverage.
import type { Config } from '../../config/config.ts';
import { isA, isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import {
  ARGO_APPLICATION,
  ARGO_APPLICATION_SET,
  FLUX_KUSTOMIZATION,
  FLUX_RESOURCE_SET,
  type Installer,
  installerOf,
  OPENSHIFT_TEMPLATE,
  targetNamespaceOf,
} from '../../kubernetes/pods/installers.ts';
import { isWorkloadKind, ROLLOUT } from '../../kubernetes/pods/pod-templates.ts';
import { findWrappedPods } from '../../kubernetes/pods/wrapped-pods.ts';
import type { Store } from '../../snapshot/store.ts';
import type { Unseen } from '../../snapshot/unseen.ts';
import { valueAt } from '../../support/field-path.ts';
import { whyFilledIn } from '../images/filled-in.ts';
import type { Place } from '../place.ts';
import type { Scope } from '../scope.ts';
import { defineView, type View } from '../view.ts';
import { type Containers, containersAsRun } from './containers.ts';
import { lenderOf } from './makers.ts';
import type { Workload } from './workloads.ts';

/** What is unseen, at the field that shows it. */
type UnseenAt = Pick<Unseen, 'cause' | 'reason'> & { place: Place };

const INSTALL_ANYWHERE = [FLUX_KUSTOMIZATION, FLUX_RESOURCE_SET, ARGO_APPLICATION, ARGO_APPLICATION_SET];

/** An installer often stands in its controller's namespace, and installs into another. */
function installsIntoScope(object: KubeObject, installer: Installer, scope: Scope): boolean {
  if (scope.includes(object)) return true;
  const target = targetNamespaceOf(object);
  const mayReach =
    typeof target === 'string'
      ? scope.hasNamespace(target)
      : !scope.isEverything && INSTALL_ANYWHERE.includes(installer);
  return mayReach && scope.selects(object);
}

const EXPORTED =
  'It was exported from a cluster without any workload. Add those to the input, or remove its metadata.uid to have it rendered.';

/** `showsCluster` says that the input has what runs in a cluster, and so what an observed installer installed. */
function unseenInstall(object: KubeObject, store: Store, scope: Scope, showsCluster: boolean): UnseenAt[] {
  const installer = installerOf(object);
  // An exported Template has made no workloads.
  const hasRun = isObserved(object) && (store.coverage !== undefined || object.kind !== OPENSHIFT_TEMPLATE.kind);
  if (!installer || (hasRun && showsCluster) || !installsIntoScope(object, installer, scope)) return [];
  if (hasRun) return [{ cause: 'not-rendered', place: { subject: object }, reason: EXPORTED }];
  const { installs } = store.entryOf(object);
  const reason = installs ? installs.unseen : `It installs ${installer.installs}. ${installer.remedy}.`;
  const cause = installs ? (installs.cause ?? 'not-rendered') : 'other-tool';
  return reason === undefined ? [] : [{ cause, place: { subject: object }, reason }];
}

function missingWorkloadRef(object: KubeObject, store: Store, scope: Scope): UnseenAt[] {
  const reference = isA(object, ROLLOUT) && !isObserved(object) && valueAt(object.spec, 'workloadRef');
  if (!reference || lenderOf(object, store) || !scope.includes(object)) return [];
  const lender = `${valueAt(reference, 'kind')} ${valueAt(reference, 'name')}`;
  const reason = `It runs the template of the ${lender}, which its namespace lacks in the input. Add that manifest.`;
  return [{ cause: 'partial-pod', place: { subject: object, path: 'spec.workloadRef' }, reason }];
}

function unseenWrapped(object: KubeObject, scope: Scope, config: Config): UnseenAt[] {
  const wrapped = isObserved(object) ? [] : findWrappedPods(object, config.workloads);
  if (wrapped.length === 0 || !scope.includes(object)) return [];
  return wrapped.map(({ path, reason }) => ({ cause: 'partial-pod', place: { subject: object, path }, reason }));
}

function unseenParts(workload: Workload, { all, reimaged }: Containers, store: Store): UnseenAt[] {
  const { object, spec, custom } = workload;
  // An API server admits no such workload, but it may have been asked for no more than the metadata of one.
  if (workload.revision !== undefined || (store.coverage && !custom && !object.spec)) return [];
  if (spec.containers.length === 0) {
    const place = workload.at('spec.containers');
    return [
      {
        cause: 'partial-pod',
        place,
        reason: `It has no containers at ${place.path}. Check their indentation and spelling.`,
      },
    ];
  }
  // What a cluster filled in is judged in the pods. Those of a custom resource are workloads of their own.
  if (isObserved(object) && custom) return [];

  const fields = (custom?.unreadable ?? []).map(({ path, message }) => {
    const place = workload.at(path);
    return { place, reason: `Its field ${place.path} ${message}. Write the value that its pods get.` };
  });
  const images = all.flatMap((container) => {
    const isShown = reimaged.some(({ spec: { name } }) => name === container.spec.name);
    const cause = isShown ? undefined : whyFilledIn(container);
    const whose = container.spec.name ? `of the container ${container.spec.name}` : `at ${container.at().path}`;
    return cause ? { place: container.at('image'), reason: `The image ${whose} ${cause}.` } : [];
  });
  return [...fields, ...images].map((part) => ({ ...part, cause: 'partial-pod' }));
}

/** Of the objects under test. The evaluation computes it on whatever the checks had read, and reads nothing for it. */
export const unseenPods: View<UnseenAt[]> = defineView({
  uses: { containersAsRun },
  compute: ({ containersAsRun }, { store, scope, config }) => {
    const showsCluster =
      store.coverage !== undefined || store.objects.some((each) => isObserved(each) && isWorkloadKind(each));
    return [
      ...store.objects.flatMap((object) => [
        ...unseenInstall(object, store, scope, showsCluster),
        ...missingWorkloadRef(object, store, scope),
        ...unseenWrapped(object, scope, config),
      ]),
      ...[...containersAsRun].flatMap(([workload, containers]) => unseenParts(workload, containers, store)),
    ];
  },
});
