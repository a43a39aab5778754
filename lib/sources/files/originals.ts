// A snapshot holds objects without their credentials, but an application is rendered with the values as written.
import { isObserved, type KubeObject } from '../../kubernetes/api/objects.ts';
import type { Entry } from '../../snapshot/snapshot.ts';
import type { Cause } from '../../snapshot/unseen.ts';
import { isReadByRenderer, plannerOf } from './renderers/index.ts';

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

/** Whether it is an installer that can be followed. */
export const isApplication = ({ object }: { object: KubeObject }): boolean => plannerOf(object) !== undefined;

/** Applications, and the sources and ConfigMaps that they name. */
export const bearsOnRendering = (object: KubeObject): boolean => !isObserved(object) && isReadByRenderer(object);
