// What the checks on install modes share.
import type { Place } from '../../lib/check/check.ts';
import { describeObject, isA, isObserved, nameOf } from '../../lib/kubernetes/api/objects.ts';
import { CLUSTER_EXTENSION, CSV, type InstallMode, supportedModes } from '../../lib/kubernetes/olm/olm.ts';
import type { Operator } from '../../lib/views/operators/operators.ts';
import { watchFields } from './wording.ts';

/** For a manifest whose install mode is still open, as in a bundle: the modes that it could be installed in. */
export const openModes = ({ object, watch }: Operator): InstallMode[] | undefined =>
  isA(object, CSV) && !isObserved(object) && (watch.none === 'no-group' || watch.none === 'undecided')
    ? supportedModes(object)
    : undefined;

/** An operator as the subject of a finding on its mode, which is written in a variable or its OperatorGroup if it has one. */
export function modePlace({ object, watch }: Operator): Place {
  const { group, override } = watch;
  if (override) {
    const { writtenIn, path } = override;
    return { subject: object, writtenIn, path, fields: { ...watchFields(watch), setBy: [describeObject(writtenIn)] } };
  }
  if (group)
    return { subject: object, writtenIn: group, fields: { ...watchFields(watch), operatorGroup: [nameOf(group)] } };
  const path = isA(object, CLUSTER_EXTENSION) ? 'spec.config.inline.watchNamespace' : undefined;
  return { subject: object, path, fields: watchFields(watch) };
}
