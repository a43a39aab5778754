/** What a chart is rendered as if nobody names its release. */
export const DEFAULT_RELEASE_NAME = 'release-name';

/** A chart, kustomization, bundle, catalog or GitOps application. It is judged with the loose objects around it. */
export interface Unit {
  name: string;
  /** "chart", "kustomization", "bundle", "catalog", or the kind of the installer that deploys it. */
  kind: string;
  /** Units with the same value are deployed together, and see each other. */
  deployment?: string;
  /** -n chose where it was rendered into, so it does not also narrow what is under test. */
  allNamespaces?: true;
  /** What was assumed in rendering it. */
  note?: string;
  rendering?: {
    kubeVersion?: string;
    release?: string;
    namespace?: string;
    values?: string[];
    set?: string[];
    /** The digest is that of the archive or the manifest, or the commit. */
    fetched?: { url: string; version?: string; digest: string }[];
    /** The keys of `variables` in the config that stood in for a Secret's. */
    variables?: string[];
  };
}
