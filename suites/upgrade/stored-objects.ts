import { compliant, defineCheck, faultsOr, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import type { Crd } from '../../lib/kubernetes/api/kinds.ts';
import { describeObject, isObserved, type KubeObject, typeKey, typeKeyOf } from '../../lib/kubernetes/api/objects.ts';
import type { Releases } from '../../lib/kubernetes/api/releases.ts';
import { ruleFaults } from '../../lib/kubernetes/validation/crd-rule-faults.ts';
import { customVersion, servedVersions, versionOf } from '../../lib/kubernetes/validation/crd-versions.ts';
import { asValidated, judgeCustom } from '../../lib/kubernetes/validation/custom-resources.ts';
import type { Fault } from '../../lib/kubernetes/validation/faults.ts';
import { convertsByWebhook } from '../../lib/kubernetes/validation/updates/crd-versions.ts';
import { groupBy } from '../../lib/support/collections.ts';
import { isWithin } from '../../lib/support/field-path.ts';
import { releases } from '../../lib/views/cluster/releases.ts';
import { type CrdUpdate, crdUpdates } from '../../lib/views/upgrade/crd-updates.ts';
import { earlierObjects } from '../../lib/views/upgrade/updates.ts';
import { manifests } from '../examples.ts';
import { sizedCrd } from '../crd-changes.ts';

/** Nothing if the CRD has no schema to hold it to. Without a webhook, every version has the same fields. */
function misfitsOf(resource: KubeObject, crd: Crd, releases: Releases): Fault[] | undefined {
  const served = servedVersions(crd);
  const stored = crd.spec.versions.find(({ storage }) => storage)?.name;
  const names = [versionOf(resource.apiVersion), ...(convertsByWebhook(crd) ? [] : [stored, ...served])];
  const found = customVersion(crd, `${crd.spec.group}/${names.find((name) => served.includes(name ?? ''))}`, releases);
  if (!found) return undefined;
  const version = { ...found, dropsStatus: found.dropsStatus && !isObserved(resource) };
  const { unknown: dropped, faults } = judgeCustom(resource, version, releases);
  return [
    ...dropped.map(({ path }) => ({ path, reason: `The API server would drop ${path}.` })),
    ...(faults.length > 0 ? faults : ruleFaults(asValidated(resource, version), version.schema)),
  ].filter(({ path }) => !isWithin(path, 'metadata'));
}

function resultsOn(resource: KubeObject, { subject, old, now }: CrdUpdate, releases: Releases): Result[] {
  const name = describeObject(resource);
  const misfits = misfitsOf(resource, now, releases);
  if (!misfits)
    return [
      unknown(
        { subject, key: name },
        `It has no valid schema for ${resource.apiVersion}, in which the ${name} was read.`,
      ),
    ];
  const known = new Set(misfits.length > 0 ? misfitsOf(resource, old, releases)?.map(({ reason }) => reason) : []);
  return misfits
    .filter(({ reason }) => !known.has(reason))
    .map(({ path, reason, isUndecided }) =>
      (isUndecided ? unknown : nonCompliant)(
        { subject, path: 'spec.versions', key: `${name} ${path}` },
        `The ${name} no longer fits. ${reason}`,
        { resource: [name], field: [path] },
      ),
    );
}

const STORED = `
  apiVersion: example.com/v1
  kind: Widget
  metadata: {name: large, namespace: shop, uid: 6f1c0c52}
  size: 8`;

export const storedObjects = defineCheck({
  id: 'upgrade-stored-objects',
  suite: 'upgrade',
  tags: [],
  mandatoryIn: [],
  description:
    'The custom resources of the earlier state still fit their changed CRD, unless the same change replaces or removes them.',
  rationale:
    'The API server does not look at stored resources when their CRD changes. They lose the fields that it no longer has, and are refused when they are next edited or restored from a backup. OLM v0 refuses the upgrade.',
  remediation: 'Change the resource that the finding names first, or keep its value valid in the CRD.',
  examples: {
    earlier: manifests(sizedCrd('maximum: 10'), STORED),
    failing: sizedCrd('maximum: 5'),
    passing: sizedCrd('maximum: 8'),
  },
  inputs: { crdUpdates, earlierObjects, releases },
  skipReason: 'There is no earlier state, or it has no custom resource under a CRD of the input.',
  *run({ crdUpdates, earlierObjects, releases }) {
    const byType = groupBy(earlierObjects, ({ object }) => typeKeyOf(object));
    for (const update of crdUpdates) {
      const { group, names } = update.old.spec;
      const resources = byType.get(typeKey({ group, kind: names.kind })) ?? [];
      if (resources.length === 0) continue;
      const staying = resources.flatMap(({ object, isReplaced, isRemoved }) => (isReplaced || isRemoved ? [] : object));
      yield* faultsOr(
        update.isChanged ? staying.flatMap((resource) => resultsOn(resource, update, releases)) : [],
        compliant(update.subject, 'The custom resources that stay still fit it.'),
      );
    }
  },
});
