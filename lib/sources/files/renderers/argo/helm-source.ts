// A source that Argo CD renders with Helm.
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { compareText, unique } from '../../../../support/collections.ts';
import { fetchFile } from '../../fetch/file.ts';
import type { ChartPart } from '../../gitops/application.ts';
import { pathIn, pathsBelow, requireKnown, type SourceTree } from '../../gitops/source-tree.ts';
import { isFolder, realPath, reportedPath } from '../../paths.ts';
import { RenderFailure } from '../../render.ts';
import type { HelmSetting } from '../helm/chart.ts';
import { helmFields } from './application-fields.ts';
import { filesOf, type SourceInUse } from './source.ts';

interface NamedChart {
  /** A real path, or the folder below which `glob` matches. */
  path: string;
  glob?: string;
  tree: SourceTree;
}

/** A file of the source's folder, of its repository if it starts with a slash, of another source, or at a URL. */
async function resolved(file: string, { installation, sources, expanded, ...own }: SourceInUse): Promise<NamedChart> {
  const [, ref, rest = ''] = /^\$([^/]+)(\/.*)/.exec(file) ?? [];
  const other = sources.find((source) => ref && source.ref === ref);
  if (ref && !other && !ref.includes('ARGOCD_APP_'))
    throw new RenderFailure(`none of its sources has the ref ${ref}. Add one`);
  const text = expanded(other ? rest : file);
  if (/^[\w+]+:\/\//.test(text)) return { path: await fetchFile(text, installation.context), tree: own.tree };
  const { tree } = other ? await filesOf(other, installation) : own;
  const [, base = text, glob] = /^((?:[^*?[]*\/)?)([^/]*[*?[].*)$/.exec(text) ?? [];
  const path = pathIn(tree, base, text.startsWith('/') ? tree.root : own.folder);
  installation.inputs.add(path);
  return { path, glob, tree };
}

/** By name, and a folder's own files before those of its folders. */
function matchesOf({ path, glob, tree }: NamedChart): string[] {
  if (glob === undefined) return existsSync(path) ? [path] : [];
  requireKnown(tree, path, true);
  const matches = picomatch(glob, { dot: true });
  const orderOf = (file: string): string => dirname(file).replaceAll(sep, '\0');
  return (isFolder(path) ? pathsBelow(path, tree, () => true) : [])
    .filter((file) => matches(relative(path, file).replaceAll(sep, '/')))
    .sort((a, b) => compareText(orderOf(a), orderOf(b)))
    .map(realPath);
}

function missing({ path, glob = '' }: NamedChart): RenderFailure {
  return new RenderFailure(`its values file ${reportedPath(join(path, glob))} does not exist. Add it`);
}

/** Commas separate the pairs of Helm's flag, but for those of a {list}. */
const escaped = (value: string): string => (/^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,'));

export async function helmPart(use: SourceInUse): Promise<ChartPart> {
  const { installation, source, tree, folder, chart = folder, expanded } = use;
  const helm = source.helm ?? helmFields.parse({});
  requireKnown(tree, folder, true);
  const named = await Promise.all(helm.valueFiles.map((file) => resolved(file, use)));
  // A file counts once, where it is named if it is.
  const byName = new Set(named.flatMap(({ path, glob }) => (glob === undefined ? path : [])));
  const valueFiles = named.flatMap((each) => {
    const files = matchesOf(each);
    if (files.length === 0 && !helm.ignoreMissingValueFiles) throw missing(each);
    return files.filter((file) => each.glob === undefined || !byName.has(file));
  });
  const settings = helm.parameters.map(({ name, value = '', forceString }): HelmSetting => {
    return { flag: forceString ? 'set-string' : 'set', pair: `${name}=${escaped(expanded(value))}` };
  });
  for (const { name, path } of helm.fileParameters) {
    const file = await resolved(path, use);
    if (file.glob !== undefined || !existsSync(file.path)) throw missing(file);
    settings.push({ flag: 'set-file', pair: `${name}=${escaped(reportedPath(file.path))}`, file: file.path });
  }
  const release = {
    name: helm.releaseName ?? installation.name,
    namespace: helm.namespace ?? use.namespace,
    kubeVersion: helm.kubeVersion,
    apis: helm.apiVersions.join(',') || undefined,
    keepsRemovedApis: true,
    valueFiles: unique(valueFiles),
    values: helm.valuesObject ? JSON.stringify(helm.valuesObject) : helm.values,
    settings,
    flags: [
      ...(helm.skipTests ? ['--skip-tests'] : []),
      ...(helm.skipCrds ? ['--include-crds=false'] : []),
      ...(helm.skipSchemaValidation ? ['--skip-schema-validation'] : []),
    ],
  };
  return { type: 'chart', chart, release };
}
