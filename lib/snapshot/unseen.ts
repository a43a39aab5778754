// All that could not be seen is one type, whatever the cause.
import type { Location } from './origin.ts';

/** Each cause with its remedy, by which a summary groups what is unseen. */
export const REMEDIES = {
  'not-listed': 'grant the rights that "kube-certify rbac" prints',
  'bad-input': 'correct the input, or leave it out with --exclude',
  'nothing-in-scope': 'correct the namespace or the selector',
  'not-fetched': 'pass --fetch',
  'fetch-failed': 'correct the address or the login, or name a mirror under sources in the config',
  'no-source': 'add the source to the input, or name a local copy under sources or charts in the config',
  'outside-input': 'give --from the root of the checkout',
  'in-secret': 'give stand-ins under variables in the config, or accept them in acceptUnseen',
  'needs-clusters': 'list the clusters under clusters in the config',
  'other-tool': 'certify what their tool renders, and accept them in acceptUnseen',
  'not-understood': 'certify what the controller renders, and accept them in acceptUnseen',
  'not-rendered': 'correct what keeps them from rendering',
  'unused-file': 'add the files to a kustomization, or leave them out with --exclude',
  'partial-pod': 'write out what their pods get, or accept them in acceptUnseen',
} as const;

export type Cause = keyof typeof REMEDIES;

export interface Unseen {
  cause: Cause;
  /** Why it could not be judged, and how to supply it. */
  reason: string;
  /** Each of these is absent if it is not confined to one. */
  kind?: string;
  namespace?: string;
  name?: string;
  unit?: string;
  location?: Location;
  /** Of all that declares it. A baseline knows it only while this stays the same. */
  digest?: string;
}
