import { compliant, defineCheck, nonCompliant } from '../../lib/check/check.ts';
import { CRD, NAMESPACE, PERSISTENT_VOLUME_CLAIM } from '../../lib/kubernetes/api/kinds.ts';
import { describeObject, type KubeObject, typeKey, typeKeyOf } from '../../lib/kubernetes/api/objects.ts';
import { ARGO_APPLICATION, FLUX_HELM_RELEASE, FLUX_KUSTOMIZATION } from '../../lib/kubernetes/pods/installers.ts';

import { valueAt } from '../../lib/support/field-path.ts';
import { type EarlierObject, removedObjects, updates } from '../../lib/views/upgrade/updates.ts';

const LOSSES = new Map([
  [typeKey(PERSISTENT_VOLUME_CLAIM), 'Its volume goes with it, unless the reclaim policy is Retain'],
  [typeKey(NAMESPACE), 'Every object in it goes too'],
  [typeKey(CRD), 'Every custom resource of its kind goes too'],
]);

const annotationOf = ({ metadata }: KubeObject, key: string): string => metadata.annotations?.[key] ?? '';

const hasKeepPolicy = (object: KubeObject): boolean =>
  annotationOf(object, 'helm.sh/resource-policy').trim().toLowerCase() === 'keep';

/** Hooks and the files under crds/ are no part of the release. */
const helmKeeps = ({ object, entry }: EarlierObject): boolean =>
  hasKeepPolicy(object) ||
  annotationOf(object, 'helm.sh/hook') !== '' ||
  (object.kind === CRD.kind && /^(?!(.*\/)?templates\/)(.*\/)?crds\//.test(entry.origin?.file ?? ''));

function fluxKeeps({ object, installer, installerNow }: EarlierObject): boolean {
  const { labels, annotations } = object.metadata;
  const isMarked = Object.entries({ prune: 'disabled', reconcile: 'disabled', ssa: 'ignore' }).some(([name, value]) =>
    [labels, annotations].some((map) => map?.[`kustomize.toolkit.fluxcd.io/${name}`]?.toLowerCase() === value),
  );
  const policy = installerNow ? undefined : valueAt(installer, 'spec', 'deletionPolicy');
  const followsPrune = policy === undefined || policy === 'MirrorPrune';
  return (
    isMarked || (followsPrune ? valueAt(installerNow ?? installer, 'spec', 'prune') === false : policy === 'Orphan')
  );
}

function argoKeeps({ object, installer, installerNow }: EarlierObject): boolean {
  const options = annotationOf(object, 'argocd.argoproj.io/sync-options').split(/\s*,\s*/);
  if (installerNow || !installer) return options.includes('Prune=false');
  // A deleted Application takes its objects along only through this finalizer, and never a CRD.
  const cascades = installer.metadata.finalizers?.some((name) => name.startsWith('resources-finalizer.argocd.'));
  return !cascades || object.kind === CRD.kind || options.includes('Delete=false') || hasKeepPolicy(object);
}

const KEEPERS = new Map([
  [typeKey(FLUX_HELM_RELEASE), helmKeeps],
  [typeKey(FLUX_KUSTOMIZATION), fluxKeeps],
  [typeKey(ARGO_APPLICATION), argoKeeps],
]);

/** `removed` has all that goes, since an installer that is itself kept deletes nothing. */
function isKept(earlier: EarlierObject, removed: Map<KubeObject, EarlierObject>): boolean {
  const { installer, unit } = earlier;
  if (!installer && unit?.kind === 'chart') return helmKeeps(earlier);
  // The input does not say what applies it, so the word of any tool counts.
  if (!installer) return hasKeepPolicy(earlier.object) || fluxKeeps(earlier) || argoKeeps(earlier);
  const gone = removed.get(installer);
  const isInstallerKept = gone !== undefined && gone.installer !== installer && isKept(gone, removed);
  return isInstallerKept || (KEEPERS.get(typeKeyOf(installer))?.(earlier) ?? false);
}

const claim = (name: string): string => `
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: ${name}, namespace: shop}
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 10Gi}}`;

export const dataLoss = defineCheck({
  id: 'upgrade-data-loss',
  suite: 'upgrade',
  tags: [],
  mandatoryIn: [],
  advisory: true,
  description:
    'The change removes no PersistentVolumeClaim, Namespace or CRD, unless Helm, Flux or Argo CD is told to keep it.',
  rationale:
    'What is no longer in the manifests gets pruned. A claim takes its volume along, a Namespace all that is in it, and a CRD all its custom resources. Reverting the change brings none of that back.',
  remediation:
    'Keep the object under its name. To hand it over or give it up safely, first deploy it with `helm.sh/resource-policy: keep`, `kustomize.toolkit.fluxcd.io/prune: disabled` or `argocd.argoproj.io/sync-options: Prune=false`, and remove it in a later change.',
  examples: { earlier: claim('orders'), failing: claim('orders-v2'), passing: claim('orders') },
  inputs: { updates, removedObjects },
  skipReason: 'There is no earlier state, or it has no claim, Namespace or CRD.',
  *run({ updates, removedObjects }) {
    for (const { after } of updates)
      if (LOSSES.has(typeKeyOf(after.object))) yield compliant(after.entry.object, 'It stays.');
    const removed = new Map(removedObjects.map((earlier) => [earlier.object, earlier]));
    for (const earlier of removedObjects) {
      const { object, unitName, location } = earlier;
      const loss = LOSSES.get(typeKeyOf(object));
      if (!loss) continue;
      const place = { subject: object, removed: { unit: unitName, location } };
      yield isKept(earlier, removed)
        ? compliant(place, 'It leaves the manifests, and its installer keeps it.')
        : nonCompliant(place, `The change removes the ${describeObject(object)}. ${loss}.`);
    }
  },
});
