// The one door into a snapshot. Every source passes its objects through here, so a replay cannot differ.
import type { V1ConfigMap } from '@kubernetes/client-node';
import { CONFIG_MAP } from '../kubernetes/api/kinds.ts';
import { isA, isObserved, type KubeObject, type Stored, typeKeyOf } from '../kubernetes/api/objects.ts';
import { ANY_OBJECT, ANY_TEMPLATE_CARRIER, SHAPE_OF_TYPE } from '../kubernetes/api/shapes.ts';
import { carriesTemplate } from '../kubernetes/pods/pod-templates.ts';
import { dataFaults } from '../kubernetes/validation/data-faults.ts';
import { conform } from './conform.ts';
import { redactAroundSchemas } from './crd-schemas.ts';
import { watchHiddenValues } from './hidden-values.ts';
import { labelKeysInData } from './label-keys.ts';
import type { Entry } from './snapshot.ts';
import { UNREDACTED, type UnredactedEntry } from './variants.ts';

const keysOf = ({ data = {}, binaryData = {} }: Stored<V1ConfigMap>): Entry['keys'] => ({
  data: Object.keys(data),
  binaryData: Object.keys(binaryData),
});

/** `raw` has a kind, an apiVersion and a map as metadata. It is used up: the entry may be made of its parts. */
export function admit(raw: KubeObject, { keepsSchemas = !isObserved(raw) } = {}): Entry {
  const { metadata } = raw as { metadata: { managedFields?: unknown } };
  // Null, which conform takes out, rather than delete, which makes V8 store the map in a larger form.
  if (metadata.managedFields) metadata.managedFields = null;

  const shape = SHAPE_OF_TYPE.get(typeKeyOf(raw)) ?? (carriesTemplate(raw) ? ANY_TEMPLATE_CARRIER : ANY_OBJECT);
  const { kept: object, faults, filled } = conform(raw, shape);
  object.metadata.name ??= object.metadata.generateName ?? '';
  const isDeclared = !isObserved(object);
  if (isDeclared) for (const fault of dataFaults(object)) faults.push({ ...fault, dropped: false, inData: true });
  const derived = isA(object, CONFIG_MAP) && { keys: keysOf(object), labelKeys: labelKeysInData(object) };
  const unredacted = isDeclared && JSON.stringify(object);
  const noteHidden = watchHiddenValues(object);
  const redactions = redactAroundSchemas(object, keepsSchemas);

  const entry: UnredactedEntry = { object, ...derived };
  if (unredacted && redactions.length > 0) entry[UNREDACTED] = unredacted;
  noteHidden?.(entry);
  if (faults.length > 0) entry.faults = faults;
  if (isDeclared && filled.length > 0) entry.filled = filled;
  if (isA(object, CONFIG_MAP))
    entry.credentials = redactions.filter((each) => each.isCredential).map(({ path }) => path);
  return entry;
}
