// Helm charts, rendered by `helm template`. Each object is put down to its template.
import { accessSync, closeSync, openSync } from 'node:fs';
import { resolve } from 'node:path';
import { redactSetting } from '../../../../snapshot/credentials.ts';
import type { Location } from '../../../../snapshot/origin.ts';
import type { Unit } from '../../../../snapshot/units.ts';
import { groupBy } from '../../../../support/collections.ts';
import { causeOf, UsageError } from '../../../../support/errors.ts';
import type { Context } from '../../context.ts';
import { type Manifest, readManifest, type SourceLines } from '../../manifest.ts';
import { contentDigest, oncePerChange, oncePerRun } from '../../once-per-run.ts';
import { reportedPath } from '../../paths.ts';
import type { Command } from '../../render.ts';
import { changedChart } from './chart-copy.ts';
import { chartFile, templateFile } from './chart-files.ts';
import { asksForApis } from './cluster-questions.ts';
import { steadyNamesIn } from './made-up-names.ts';
import { prepareChart } from './prepare.ts';
import { templateLines } from './template-lines.ts';

export interface HelmSetting {
  flag: 'set' | 'set-string' | 'set-file';
  /** KEY=VALUE */
  pair: string;
  /** The one that set-file names. */
  file?: string;
}

/** Later values win over earlier ones, in the order of these fields. */
export interface Release {
  name: string;
  namespace: string;
  /** In place of the target's. */
  kubeVersion?: string;
  /** In place of the target's, joined as Helm's flag takes them. */
  apis?: string;
  /** The chart is also offered the removed APIs that `helm template` adds, as it is under Argo CD. */
  keepsRemovedApis?: boolean;
  /** In place of the chart's values.yaml. */
  defaults?: string;
  valueFiles: string[];
  /** YAML or JSON. */
  values?: string;
  settings: HelmSetting[];
  /** Further flags of `helm template`. */
  flags?: string[];
}

/** What Helm made of one template. */
export interface RenderedTemplate {
  text: string;
  file: string;
  lines: SourceLines;
  steadyNames?: Map<string, string>;
}

/** Helm cannot open a pipe that the shell gave us, as in --values <(sops -d secrets.yaml), unless we pass it on. */
function valuesArgument(file: string, descriptors: number[]): string {
  try {
    accessSync(file);
    const isOurs = /^\/(dev\/stdin$|dev\/fd\/|proc\/self\/fd\/)/.test(file);
    return isOurs ? `/dev/fd/${2 + descriptors.push(openSync(file, 'r'))}` : resolve(file);
  } catch (error) {
    throw new UsageError(`Cannot read the values file ${file}: ${causeOf(error)}.`);
  }
}

async function template(given: string, release: Release, context: Context): Promise<string> {
  const { runner, target } = context;
  const { apis = target.apis, defaults } = release;
  const hidesApis = !release.keepsRemovedApis && (await asksForApis(given, release.values, context));
  const apiCount = hidesApis ? apis.split(',').length : undefined;
  const chart = await changedChart(given, { defaults, apiCount }, context);
  const { name, namespace, valueFiles, values, settings, flags = [] } = release;
  const descriptors: number[] = [];
  try {
    const args = [
      '--include-crds',
      `--namespace=${namespace}`,
      `--kube-version=${release.kubeVersion ?? target.fullVersion}`,
      `--api-versions=${apis}`,
      // Helm reads the flag as a line of CSV.
      ...valueFiles.map((file) => `--values="${valuesArgument(file, descriptors).replaceAll('"', '""')}"`),
      ...(values ? ['--values=-'] : []),
      ...settings.map(({ flag, pair }) => `--${flag}=${pair}`),
      ...flags,
    ];
    const command: Command = ['helm', 'template', ...args, '--', name, resolve(chart)];
    const inputs = (): unknown[] => [
      args.filter((arg) => !arg.startsWith('--values=')),
      [name, values, ...[chart, ...valueFiles, ...settings.flatMap(({ file }) => file ?? [])].map(contentDigest)],
    ];
    return await oncePerRun(context, [command, values], () =>
      oncePerChange(context, inputs, () => runner.run([command], { input: values, descriptors })),
    );
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor);
  }
}

/** `standIn` is the location of all that it renders, for a chart whose files will not be there to look at. */
export async function renderChart(
  chart: string,
  release: Release,
  context: Context,
  standIn?: Location,
): Promise<RenderedTemplate[]> {
  const prepared = await prepareChart(chart, context);
  const text = await template(prepared, release, context);
  const steadyNames = await steadyNamesIn(text, prepared, context);
  if (standIn) return [{ text, steadyNames, file: standIn.file, lines: () => ({ line: standIn.line }) }];

  const { files } = context;
  // Helm heads each document with its template's path, which starts with the chart's name in place of its folder.
  const byFile = groupBy(text.split(/^(?=---\r?\n# Source: )/m), (part) => {
    const source = /^---\r?\n# Source: [^/]*\/(.*)/.exec(part)?.[1];
    return (source && templateFile(chart, source, files)) ?? chartFile(chart);
  });
  return [...byFile].map(([file, parts]) => ({
    text: parts.join(''),
    steadyNames,
    file: reportedPath(file),
    lines: templateLines(file.endsWith('.tgz') ? '' : files.text(file)),
  }));
}

export function manifestOf({ text, file, lines, steadyNames }: RenderedTemplate): Manifest {
  const manifest = readManifest(text, file, lines);
  for (const { origin, object } of manifest.entries) {
    if (!origin) continue;
    origin.writer = 'template';
    if (steadyNames?.has(object.metadata.name)) origin.steadyName = steadyNames.get(object.metadata.name);
  }
  return manifest;
}

export const renderingOf = (
  { name, namespace, kubeVersion, valueFiles, settings }: Release,
  { target }: Context,
): Unit['rendering'] => ({
  kubeVersion: kubeVersion ?? target.version,
  release: name,
  namespace,
  values: valueFiles.map((file) => (/^\/(dev|proc)\//.test(file) ? file : reportedPath(file))),
  set: settings.map(({ pair }) => redactSetting(pair)),
});
