// Names a finding by what stays the same when lines move, pods are replaced or an operator is upgraded.
import type { Place } from '../check/check.ts';
import { isA, type KubeObject, typeKeyOf } from '../kubernetes/api/objects.ts';
import { CSV, csvStem } from '../kubernetes/olm/olm.ts';
import { hashOf } from '../snapshot/snapshot.ts';
import { valueAt } from '../support/field-path.ts';

// Kubernetes draws generated suffixes from these characters.
const REVISION_SUFFIX = /-[bcdfghjklmnpqrstvwxz24-9]{6,10}(-[bcdfghjklmnpqrstvwxz24-9]{5}|-)?$/;
const POD_SUFFIX = /-[bcdfghjklmnpqrstvwxz24-9]{5}$/;
// A CronJob names its Jobs by the minute.
const SCHEDULE_SUFFIX = /(-\d{8})?-?$/;

function stableName(object: KubeObject): string {
  const { name, generateName, ownerReferences } = object.metadata;
  if (isA(object, CSV)) return csvStem(object);
  // The subject of an event may be long gone, and is then known by name alone.
  const isGenerated = generateName ?? ownerReferences ?? !valueAt(object, 'spec');
  if (!isGenerated || !['Pod', 'ReplicaSet', 'Job'].includes(object.kind)) return generateName ?? name;
  const stem = object.kind === 'Job' ? (generateName ?? name) : (generateName ?? name).replace(REVISION_SUFFIX, '');
  return (object.kind === 'Pod' ? stem.replace(POD_SUFFIX, '') : stem).replace(SCHEDULE_SUFFIX, '');
}

/** The fingerprint without the tag of its unit, and without the number that tells twins apart. */
export const familyOf = (fingerprint: string): string => fingerprint.replace(/(-u[\da-f]{8})?(-\d+)?$/, '');

/** Returns a function that gives each of one check's results a fingerprint of its own. */
export function createFingerprinter(
  checkId: string,
): (place: Place, isFinding: boolean, unit?: string, name?: string) => string {
  const seen = new Map<string, number>();
  return ({ subject, within, container, key, path = '' }, isFinding, unit, name = stableName(subject)) => {
    const where = [typeKeyOf(subject), subject.metadata.namespace, name, within, container];
    const identity = JSON.stringify([checkId, isFinding, ...where, path.replace(/\[\d+\]/g, ''), key]);
    const stem = hashOf(identity).slice(0, 32) + (unit === undefined ? '' : `-u${hashOf(unit).slice(0, 8)}`);
    // Twins, such as one Deployment in dev/ and prod/, are numbered. The file is left out, so that it can be renamed.
    const number = (seen.get(stem) ?? 0) + 1;
    seen.set(stem, number);
    return number > 1 ? `${stem}-${number}` : stem;
  };
}
