// Tells Kubernetes objects from other documents, and both from objects that were written wrongly.
import { BUILTIN_TYPES, builtinType } from '../../kubernetes/api/kinds.ts';
import { groupOf, isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import { findApi } from '../../kubernetes/api/served.ts';
import { FLUX_KUSTOMIZATION, installerMeantBy, installerOf } from '../../kubernetes/pods/installers.ts';
import { groupBy, isRecord } from '../../support/collections.ts';
import { valueAt } from '../../support/field-path.ts';
import { quoted, suggestion } from '../../support/text.ts';

// Tools whose own settings look like objects, but never reach a cluster.
const TOOL_GROUPS = new Set([
  'kube-certify',
  'skaffold',
  'kustomize.config.k8s.io',
  'scorecard.operatorframework.io',
  'kpt.dev',
  'krew.googlecontainertools.github.com',
  'backstage.io',
  'scaffolder.backstage.io',
  'kind.x-k8s.io',
]);
const typesByName = groupBy(BUILTIN_TYPES, ({ kind }) => kind.toLowerCase());

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

const SIGNS = /\bapiVersion["']?\s*:|\bkind["']?\s*:\s*["']?[A-Z]|^(spec|metadata):|^\s*containers:/m;

/** Whether text that may not parse was meant to hold a Kubernetes object. */
export function looksLikeKubernetes(text: string): boolean {
  // A tool's settings may be a template too, as a Krew plugin's usually are. With a sourceRef, Flux was meant.
  const [, onlyVersion = ''] = text.split(/^kind:/m).length === 2 ? (/^apiVersion: *(\S+)/m.exec(text) ?? []) : [];
  return SIGNS.test(text) && (!TOOL_GROUPS.has(groupOf(onlyVersion)) || text.includes('sourceRef'));
}

/** Talos and Omni have resources with metadata and a spec, which go to their own API. */
const isOfTalos = ({ type, id }: Record<string, unknown>): boolean => isText(type) && id !== undefined;

/** A chart's values often choose a kind, among many keys of which none is an object's. */
const isSettings = (document: object): boolean =>
  Object.keys(document).length > 4 &&
  !Object.keys(document).some((key) => /^(api.?version|meta.?data|specs?)$/i.test(key));

/** "object", "other", or why it is an object that cannot be checked. */
export function recognize(document: Record<string, unknown>): 'object' | 'other' | { fault: string } {
  const { apiVersion, kind, metadata, spec } = document;
  const hasBody = isRecord(metadata) || isRecord(spec);
  if (!isText(kind) || !isText(apiVersion)) {
    const lacking = [...(isText(apiVersion) ? [] : ['apiVersion']), ...(isText(kind) ? [] : ['kind'])];
    const isMeant =
      lacking.length === 1
        ? hasBody ||
          (isText(kind) && /^[A-Z]/.test(kind) && typesByName.has(kind.toLowerCase()) && !isSettings(document))
        : isRecord(metadata) && isRecord(spec) && !isOfTalos(metadata);
    return isMeant ? { fault: `it has no ${lacking.join(' and no ')}` } : 'other';
  }
  if (TOOL_GROUPS.has(groupOf(apiVersion)))
    return kind === 'Kustomization' && valueAt(spec, 'sourceRef')
      ? { fault: `it is Flux's Kustomization with kustomize's apiVersion. Write ${FLUX_KUSTOMIZATION.group}/v1` }
      : 'other';
  if (kind === 'Status' && document.status === 'Failure') return { fault: "it is an API server's error message" };
  if (isRecord(metadata)) return 'object';
  // A kubeconfig or a kubelet's settings have a kind too.
  if (!hasBody && !typesByName.has(kind.toLowerCase())) return 'other';
  return { fault: 'it has no map as its metadata' };
}

/** Why a cluster would not get the object that the checks see. */
export function declarationFault(object: KubeObject): string | undefined {
  if (isObserved(object)) return undefined;
  const { apiVersion, kind, metadata } = object;
  const group = groupOf(apiVersion);
  if (metadata.name === '') return 'has no metadata.name';
  if (metadata.name.includes('{{')) return 'is a template with {{ … }} in its name. Render it first';
  if (kind === 'Template' && !installerOf(object) && Array.isArray(valueAt(object, 'objects')))
    return 'holds objects that were not checked. Render them with "oc process --local"';

  if (!/^[A-Za-z][\w-]*$/.test(kind) || !/^([\w.-]+\/)?[\w.-]+$/.test(apiVersion))
    return `has a stray character in its kind ${quoted(kind)} or its apiVersion ${quoted(apiVersion)}`;

  const installer = installerOf(object) ? undefined : installerMeantBy({ group, kind });
  if (installer) return `is no kind of ${apiVersion}. It must be ${installer.kind} in ${installer.group || 'v1'}`;

  // Custom groups have a dot. What "extensions" once served is still checked through its pod template.
  const [meant] = typesByName.get(kind.toLowerCase()) ?? [];
  if (builtinType({ group, kind }) || group === 'extensions' || findApi(object)) return undefined;
  if (!meant) {
    // A kind that is unlike all of its group may be one of another release, or of OpenShift.
    const hint = suggestion(
      kind,
      BUILTIN_TYPES.flatMap((type) => (type.group === group ? type.kind : [])),
    );
    return hint && !/alpha|beta/.test(apiVersion) ? `is no kind of ${apiVersion}.${hint}` : undefined;
  }
  if (group.includes('.') && group !== meant.group) return undefined;
  return `is no kind of ${apiVersion}. Kubernetes has ${meant.kind} in ${meant.group ? `the API group ${meant.group}` : 'v1'}`;
}
