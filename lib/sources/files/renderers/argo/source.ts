// One source of an Application: its files, and the variables that Argo CD gives its tool.
import { posix } from 'node:path';
import type { PathStep } from '../../../../support/field-path.ts';
import { isVersionRange, pickVersion } from '../../fetch/versions.ts';
import { localChart, remoteChart } from '../../gitops/chart-source.ts';
import type { Installation } from '../../gitops/installation.ts';
import type { SourceTree } from '../../gitops/source-tree.ts';
import { RenderFailure } from '../../render.ts';
import type { ApplicationSource } from './application-fields.ts';

export interface SourceInUse {
  installation: Installation;
  source: ApplicationSource;
  /** All sources of the application, to which values files may refer. */
  sources: ApplicationSource[];
  /** Where the source stands in the spec. */
  steps: PathStep[];
  /** The destination's. */
  namespace: string;
  tree: SourceTree;
  folder: string;
  /** Absent unless it is a chart from a repository, which may be packed. */
  chart?: string;
  expanded: (text: string) => string;
}

export const RENDERED = 'Certify the output of "argocd app manifests"';

export async function filesOf(
  source: ApplicationSource,
  installation: Installation,
): Promise<{ tree: SourceTree; chart?: string }> {
  const { repoURL: url, chart: name, targetRevision: version, tagPrefix, path } = source;
  if (name) return remoteChart({ repository: url.includes('://') ? url : `oci://${url}`, name, version }, installation);
  const isRange = isVersionRange(version ?? '');
  if (!url.startsWith('oci://')) {
    const revision = tagPrefix && isRange ? { semver: version, tagPrefix } : version;
    return { tree: await installation.repository({ url, revision, submodules: true, path }) };
  }
  const copy = await localChart(
    posix.basename(url),
    (versions) => pickVersion(versions, version || 'latest'),
    installation,
  );
  if (copy) return copy;
  const key = isRange ? 'semver' : version?.startsWith('sha256:') ? 'digest' : 'tag';
  return { tree: await installation.artifact({ url, [key]: version }) };
}

/** As Go's os.Expand reads them. */
const VARIABLE = /\$(?:\{([^}]*)\}|([*#$@!?\d-]|\w+)|\{)/g;

export async function expanderOf(
  source: ApplicationSource,
  tree: SourceTree,
  application: { name: string; namespace?: string; project?: string },
): Promise<(text: string) => string> {
  const asksRevision = JSON.stringify(source).includes('ARGOCD_APP_REVISION');
  const revision = asksRevision ? await tree.revision?.() : '';
  if (revision === undefined)
    throw new RenderFailure(`it uses $ARGOCD_APP_REVISION, and ${tree.name} has no commit. Use a clone`, {
      cause: 'no-source',
    });
  const variables = new Map(
    Object.entries({
      NAME: application.name,
      NAMESPACE: application.namespace,
      PROJECT_NAME: application.project,
      REVISION: revision,
      REVISION_SHORT: revision.slice(0, 7),
      REVISION_SHORT_8: revision.slice(0, 8),
      SOURCE_REPO_URL: source.repoURL,
      SOURCE_PATH: source.path,
      SOURCE_TARGET_REVISION: source.targetRevision,
    }).map(([name, value]) => [`ARGOCD_APP_${name}`, value]),
  ).set('$', '$');
  return (text) =>
    text.replace(VARIABLE, (_, braced?: string, bare?: string) => variables.get(braced ?? bare ?? '') ?? '');
}
