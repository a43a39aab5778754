// How Helm, Flux and Argo CD send an object to the API server.
import type { KubeObject } from '../api/objects.ts';
import { valueAt } from '../../support/field-path.ts';
import {
  ARGO_APPLICATION,
  FLUX_HELM_RELEASE,
  FLUX_KUSTOMIZATION,
  FLUX_RESOURCE_SET,
  installerOf,
} from '../pods/installers.ts';

const annotationOf = ({ metadata }: KubeObject, key: string): string | undefined => metadata.annotations?.[key];
const itemsOf = (text = ''): string[] => text.split(',').map((item) => item.trim());

/** Argo CD's options for an object: those of its Application, and over them its own. */
function syncOptionsOf(object: KubeObject, application?: KubeObject): Map<string, string> {
  const shared = [valueAt(application, 'spec', 'syncPolicy', 'syncOptions') ?? []].flat().map(String);
  const options = [...shared, ...itemsOf(annotationOf(object, 'argocd.argoproj.io/sync-options'))];
  return new Map(options.map((option) => option.split('=', 2) as [string, string]));
}

export const isHelmRelease = (installer: KubeObject | undefined): boolean =>
  installer !== undefined && installerOf(installer) === FLUX_HELM_RELEASE;

/** The tool, if it installs the object by server-side apply. `installer` is the application that deploys it. */
export function serverSideApplierOf(object: KubeObject, installer: KubeObject | undefined): string | false {
  const type = installer && installerOf(installer);
  if (type === FLUX_HELM_RELEASE) return valueAt(installer, 'spec', 'install', 'serverSideApply') !== false && 'Flux';
  if (type === FLUX_KUSTOMIZATION || type === FLUX_RESOURCE_SET) return 'Flux';
  const options = syncOptionsOf(object, installer);
  return options.get('ServerSideApply') === 'true' && options.get('Replace') !== 'true' && 'Argo CD';
}

/** A hook that is deleted before it is made again, or when it has run, never meets its earlier self. One that is deleted only when it fails does. */
const isDeletedHook = (object: KubeObject, tool: string): boolean =>
  annotationOf(object, `${tool}/hook`) !== undefined &&
  !/^\s*hook-?failed\s*$/i.test(annotationOf(object, `${tool}/hook-delete-policy`) ?? '');

const helmAvoidsUpdate = (object: KubeObject): boolean => isDeletedHook(object, 'helm.sh');

function fluxAvoidsUpdate({ metadata: { labels, annotations } }: KubeObject, kustomization?: KubeObject): boolean {
  const isMarked = ([name, value]: string[]): boolean =>
    [labels, annotations].some((map) => map?.[`kustomize.toolkit.fluxcd.io/${name}`]?.toLowerCase() === value);
  const marks = [
    ['force', 'enabled'],
    ['reconcile', 'disabled'],
    ['ssa', 'ignore'],
    ['ssa', 'ifnotpresent'],
  ];
  return valueAt(kustomization, 'spec', 'force') === true || marks.some(isMarked);
}

function argoAvoidsUpdate(object: KubeObject, application?: KubeObject): boolean {
  const options = syncOptionsOf(object, application);
  // With Force, what cannot be updated is deleted and created. Server-side apply does not know it.
  const isForced =
    syncOptionsOf(object).get('Force') === 'true' &&
    (options.get('Replace') === 'true' || options.get('ServerSideApply') !== 'true');
  return isDeletedHook(object, 'argocd.argoproj.io') || isForced || helmAvoidsUpdate(object);
}

/** Whether its installer makes it anew or leaves it alone, where an update would be refused. */
export function avoidsUpdate(object: KubeObject, installer: KubeObject | undefined): boolean {
  const type = installer && installerOf(installer);
  if (type === FLUX_HELM_RELEASE) return helmAvoidsUpdate(object);
  if (type === FLUX_KUSTOMIZATION) return fluxAvoidsUpdate(object, installer);
  if (type === ARGO_APPLICATION) return argoAvoidsUpdate(object, installer);
  // The input does not say what applies it, so the word of any tool counts.
  return (
    fluxAvoidsUpdate(object) ||
    argoAvoidsUpdate(object) ||
    annotationOf(object, 'fluxcd.controlplane.io/force') === 'enabled'
  );
}
