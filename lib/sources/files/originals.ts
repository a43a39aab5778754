// A snapshot holds objects without their credentials, but an application is rendered with the values as written.
import { groupOf, isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import { installerOf } from '../../kubernetes/pods/installers.ts';
import type { Entry } from '../../snapshot/snapshot.ts';
import type { Cause } from '../../snapshot/unseen.ts';

/** Flux's variables whose values are not known. */
export interface OpenVariables {
  names: string[];
  /** The ConfigMaps and Secrets that may set them. */
  holders: string[];
  cause: Cause;
}

export interface Original {
  entry: Entry;
  /** As it was written. It never enters a snapshot. */
  object: KubeObject;
  openVariables?: OpenVariables;
}

const isOfFlux = ({ apiVersion }: KubeObject): boolean =>
  /\.(toolkit|extensions)\.fluxcd\.io$|^fluxcd\.controlplane\.io$/.test(groupOf(apiVersion));

/** Whether it is an installer of Flux or Argo CD, which are followed. */
export const isApplication = ({ object }: { object: KubeObject }): boolean =>
  installerOf(object) !== undefined && (isOfFlux(object) || groupOf(object.apiVersion) === 'argoproj.io');

/** Applications, and the sources and ConfigMaps that they name. */
export const bearsOnRendering = (object: KubeObject): boolean =>
  !isObserved(object) && (object.kind === 'ConfigMap' || isOfFlux(object) || isApplication({ object }));
