import { compliant, defineCheck, nonCompliant, type Result, unknown } from '../../lib/check/check.ts';
import { isObserved, type KubeObject } from '../../lib/kubernetes/api/objects.ts';
import { listed, quoted, suggestion } from '../../lib/support/text.ts';
import { type ConfigMapKeys, configMapKeys } from '../../lib/views/references/config-map-keys.ts';
import { namedObjects } from '../../lib/views/references/named-objects.ts';
import { podReferences, type ResolvedReference } from '../../lib/views/references/pod-references.ts';
import { deployment, manifests } from '../examples.ts';
import { notLookedUp } from './not-looked-up.ts';

type ConfigMapKeyUse = NonNullable<ResolvedReference['keys']>[number];

// The API server's own, which every pod mounts.
const ROOT_CA = 'kube-root-ca.crt';

/** OpenShift writes a CA bundle into a ConfigMap that asks for one. */
const isFilledLater = (configMap: KubeObject): boolean =>
  !isObserved(configMap) &&
  Object.keys({ ...configMap.metadata.labels, ...configMap.metadata.annotations }).some((key) =>
    /openshift\.io\/inject-(trusted-)?cabundle$/.test(key),
  );

function resultOn({ key, place, isVariable }: ConfigMapKeyUse, name: string, variants: ConfigMapKeys[]): Result {
  const usable = variants.flatMap((keys) => [...(keys?.data ?? []), ...((!isVariable && keys?.binaryData) || [])]);
  if (usable.includes(key)) return compliant(place, `The ConfigMap ${name} has the key ${quoted(key)}.`);
  if (variants.includes(undefined))
    return unknown(
      place,
      `The snapshot lacks the keys of the ConfigMap ${name}, as an earlier release took it. Take it again.`,
    );
  if (variants.some((keys) => keys?.binaryData.includes(key)))
    return nonCompliant(
      place,
      `The ConfigMap ${name} has ${quoted(key)} in binaryData, but a variable needs it in data.`,
    );
  const others = suggestion(key, usable) || ` It has ${listed(usable.map(quoted)) || 'none'}.`;
  return nonCompliant(place, `The ConfigMap ${name} has no key ${quoted(key)}.${others}`);
}

const example = (key: string): string =>
  manifests(
    deployment({ container: 'env: [{name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}]' }),
    `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {${key}: fast}`,
  );

export const keys = defineCheck({
  id: 'references-keys',
  suite: 'references',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    'A key that a variable or a volume takes from a ConfigMap exists in it, unless the reference is `optional`. A ConfigMap that the input lacks is left to the other checks of this suite.',
  rationale: 'The kubelet does not start a pod that lacks a key, and the API server does not warn of it.',
  remediation: 'Correct the key, add it to the ConfigMap, or mark the reference `optional`.',
  examples: { failing: example('MODE'), passing: example('mode') },
  inputs: { references: podReferences, namedObjects, keysOf: configMapKeys },
  skipReason: 'No workload requires a key of a ConfigMap that is in the input.',
  *run({ references, namedObjects, keysOf }) {
    for (const { target, place, keys: uses = [] } of references) {
      if (uses.length === 0 || target.name === ROOT_CA) continue;
      const unread = namedObjects.unread(target);
      const found = namedObjects.find(target);
      if (unread) yield notLookedUp(place, target, unread);
      else if (found.length > 0 && !found.some(isFilledLater))
        yield* uses.map((use) => resultOn(use, target.name, found.map(keysOf)));
    }
  },
});
