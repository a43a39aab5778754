import { isDeepStrictEqual } from 'node:util';
import { compliant, defineCheck, faultsOr, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import type { Crd } from '../../lib/kubernetes/api/kinds.ts';
import { groupOf, isObserved, type KubeObject } from '../../lib/kubernetes/api/objects.ts';
import type { Releases } from '../../lib/kubernetes/api/releases.ts';
import { schemaOf } from '../../lib/kubernetes/api/schemas.ts';
import { avoidsUpdate, isHelmRelease, serverSideApplierOf } from '../../lib/kubernetes/validation/appliers.ts';
import { customVersion } from '../../lib/kubernetes/validation/crd-versions.ts';
import type { Fault } from '../../lib/kubernetes/validation/faults.ts';
import { convertsByWebhook } from '../../lib/kubernetes/validation/updates/crd-versions.ts';
import { customUpdateFaults, strategyFaults, updateFaults } from '../../lib/kubernetes/validation/updates/index.ts';
import { hasFields } from '../../lib/support/collections.ts';
import { parseFieldPath, valueAtSteps } from '../../lib/support/field-path.ts';
import { releases } from '../../lib/views/cluster/releases.ts';
import { crdUpdates } from '../../lib/views/upgrade/crd-updates.ts';
import { type Update, updates, withStandIns } from '../../lib/views/upgrade/updates.ts';
import { definitions } from '../../lib/views/validity/definitions.ts';
import { pinned } from '../examples.ts';

/** What the server says to a manifest in place of the earlier object. */
type UpdateJudge = (manifest: KubeObject) => Fault[];

function builtinJudge({ before, after: { object, installer } }: Update, releases: Releases): UpdateJudge {
  // Flux upgrades a Helm release in the way that it once installed it.
  const isServerSide = isObserved(before.object)
    ? before.entry.appliedOnServer
    : serverSideApplierOf(object, installer) && !isHelmRelease(installer);
  return (manifest) => [
    ...updateFaults(before.object, manifest, releases),
    ...(isServerSide ? strategyFaults(before.object, manifest, releases) : []),
  ];
}

function customJudge(
  { before, after }: Update,
  crd: Crd,
  earlierCrd: Crd,
  releases: Releases,
): UpdateJudge | undefined {
  const { apiVersion } = after.object;
  const version = customVersion(crd, apiVersion, releases);
  if (!version || (apiVersion !== before.object.apiVersion && convertsByWebhook(crd))) return undefined;
  const earlierVersion = customVersion(earlierCrd, apiVersion, releases);
  return (manifest) => customUpdateFaults({ ...before.object, apiVersion }, manifest, version, earlierVersion);
}

/** The faults that there would be if the values that could not be compared had changed. */
function doubtsOn({ after: { object }, uncompared }: Update, judge: UpdateJudge): Fault[] {
  const paths = uncompared.filter((path) => !hasFields(valueAtSteps(object, parseFieldPath(path))));
  const reason = 'A value that cannot be updated is redacted in the earlier snapshot, so it could not be compared.';
  const [fault] = paths.length > 0 ? judge(withStandIns(object, paths, paths)) : [];
  return fault ? [{ path: fault.path, reason, isUndecided: true }] : [];
}

function resultsOf(update: Update, judge: UpdateJudge): Result[] {
  const { before, after } = update;
  const subject = after.entry.object;
  const faults = isDeepStrictEqual(before.object, after.object) ? [] : judge(after.object);
  // SOPS encrypts the same value to another text each time.
  const isEncrypted = ({ path }: Fault): boolean => 'sops' in subject && path.startsWith('data');
  const results = (faults.length > 0 ? faults : doubtsOn(update, judge)).map((fault) => {
    const place = { subject, path: fault.path || undefined };
    if (isEncrypted(fault)) return unknown(place, 'It is immutable, and its encrypted data may have changed.');
    if (fault.isUndecided) return unknown(place, fault.reason);
    return nonCompliant(place, `${fault.reason} The ${subject.kind} would have to be deleted and created again.`);
  });
  return faultsOr(results, compliant(subject, 'The update breaks none of the rules that we know.'));
}

const selecting = (app: string, replicas: number): string => `
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec:
    replicas: ${replicas}
    selector: {matchLabels: {app: ${app}}}
    template:
      metadata: {labels: {app: ${app}}}
      spec:
        containers: [{name: main, image: "${pinned('registry.example.com/web:1.0')}"}]`;

export const immutable = defineCheck({
  id: 'upgrade-immutable',
  suite: 'upgrade',
  tags: [],
  mandatoryIn: [],
  description:
    'The API server would accept each update: it changes no immutable field, and meets the transition rules of its CRD. Hooks that are made anew, and objects that Flux or Argo CD are told to replace, are left alone.',
  rationale:
    "A selector, a Job's template or a StatefulSet's claims are fine in a new object and refused in an update. The release then stops half-way, after the merge.",
  remediation:
    'Leave the field as it was, or give the object a new name. If it holds no data, have it replaced: `kustomize.toolkit.fluxcd.io/force: enabled` for Flux, `argocd.argoproj.io/sync-options: Force=true,Replace=true` for Argo CD, and a hook for a Job in a chart.',
  examples: { earlier: selecting('web', 2), failing: selecting('storefront', 2), passing: selecting('web', 3) },
  inputs: { updates, crdUpdates, definitions, releases },
  skipReason: 'There is no earlier state, or no object of a known kind replaces one of it.',
  *run({ updates, crdUpdates, definitions, releases }) {
    const earlierCrds = new Map(crdUpdates.map(({ subject, old }) => [subject, old]));
    for (const update of updates) {
      const { object, entry, installer } = update.after;
      if (avoidsUpdate(object, installer)) {
        yield compliant(entry.object, 'Its installer makes it anew or leaves it as it is.');
        continue;
      }
      const [crd] = definitions.ofKind(groupOf(object.apiVersion), object.kind);
      const judge = schemaOf(object, releases)
        ? builtinJudge(update, releases)
        : crd && customJudge(update, crd, earlierCrds.get(crd) ?? crd, releases);
      if (judge) yield* resultsOf(update, judge);
    }
  },
});
