// A live object after a manifest has been applied to it. What the server and other managers set stays.
import { isDeepStrictEqual } from 'node:util';
import { isRecord, unique } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';
import type { KubeObject } from '../api/objects.ts';
import { itemKey, type OwnedFields } from './ownership.ts';
import type { Releases } from '../api/releases.ts';
import { Unknown } from '../cel/unknown.ts';
import { asAdmitted } from '../admission/as-admitted.ts';

const WHOLE: OwnedFields = new Map();
const NONE: OwnedFields = new Map([['.', WHOLE]]);

/** Whoever declares one of these declares all of it. */
const ATOMIC = new Set(['selector', 'nodeSelector', 'versions', 'rules', 'subjects']);
/** What the server and the installers add to every object, though it is in no manifest. */
const BOOKKEEPING =
  /^(apiVersion|kind|status)$|^([\w-]+\.toolkit\.fluxcd\.io\/name(space)?|meta\.helm\.sh\/.*|argocd\.argoproj\.io\/(tracking-id|instance)|app\.kubernetes\.io\/(managed-by|instance))$/;

interface FieldStates {
  live: unknown;
  declared: unknown;
  /** The declared value with its defaults, as the server writes it. */
  admitted: unknown;
  /** Absent if the installer did not set it. */
  owned?: OwnedFields;
}

const below = (owned: OwnedFields | undefined, key: string): OwnedFields | undefined =>
  owned?.size === 0 ? WHOLE : owned?.get(key);

function appliedList(live: unknown[], declared: unknown[], admitted: unknown[], owned?: OwnedFields): unknown[] {
  const free = new Set(live.keys());
  const items = declared.map((item, index) => {
    const key = itemKey(item);
    const position = [...free].find((other) => itemKey(live[other]) === key) ?? -1;
    free.delete(position);
    const field = { live: live[position], declared: item, admitted: admitted[index], owned: below(owned, key ?? '') };
    return { position: position < 0 ? live.length : position, value: applied(field) };
  });
  const others = [...free].filter((position) => {
    const key = itemKey(live[position]);
    return key !== undefined && owned !== undefined && !below(owned, key);
  });
  const all = [...items, ...others.map((position) => ({ position, value: live[position] }))];
  return (others.length > 0 ? all.sort((a, b) => a.position - b.position) : all).map(({ value }) => value);
}

function appliedMap({ live, declared, admitted, owned }: FieldStates): Record<string, unknown> {
  const keys = unique([live, declared].flatMap((map) => (isRecord(map) ? Object.keys(map) : [])));
  const fields = keys.map((key) => {
    const field = { live: valueAt(live, key), declared: valueAt(declared, key), admitted: valueAt(admitted, key) };
    const isDeclared = field.declared !== undefined;
    if (!isDeclared && BOOKKEEPING.test(key) && (key !== 'app.kubernetes.io/instance' || owned !== WHOLE))
      return [key, field.live];
    return [key, applied({ ...field, owned: isDeclared && ATOMIC.has(key) ? WHOLE : below(owned, key) })];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

function applied(field: FieldStates): unknown {
  const { live, declared, admitted, owned } = field;
  if (isDeepStrictEqual(live, declared) || (declared === undefined && (!owned || admitted instanceof Unknown)))
    return live;
  if (live === undefined) return admitted === undefined ? undefined : declared;
  if (Array.isArray(live) && Array.isArray(admitted)) {
    const defaults = admitted.some((item) => item instanceof Unknown) ? live : admitted;
    return appliedList(live, Array.isArray(declared) ? declared : defaults, defaults, owned);
  }
  if (!isRecord(live) || (declared !== undefined && !isRecord(declared)))
    return admitted instanceof Unknown ? live : (admitted ?? undefined);
  const map = appliedMap(field);
  return admitted !== undefined || Object.keys(map).length > 0 || Object.keys(live).length === 0 ? map : undefined;
}

/** Without `owned`, every field that the manifest leaves out is taken to be another's. */
export function asApplied(live: KubeObject, declared: KubeObject, releases: Releases, owned?: OwnedFields): KubeObject {
  const admitted = asAdmitted(declared, releases);
  return applied({ live, declared: { ...declared, status: undefined }, admitted, owned: owned ?? NONE }) as KubeObject;
}
