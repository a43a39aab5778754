// Where a controller gives Helm what `helm template` has no flag for, a copy of the chart is changed.
import type { Context } from '../../context.ts';
import { oncePerRun } from '../../once-per-run.ts';
import { isFolder } from '../../paths.ts';
import { writeTree } from '../../write-tree.ts';
import { loadChart } from './load.ts';

// Helm runs the deepest template first, and all templates of a chart share one scope.
const FIRST_TEMPLATE = `templates/${'0/'.repeat(24)}capabilities.yaml`;

/**
 * `helm template` puts every API that it ever knew before the `count` that it is given. A copy of KubeVersion would
 * lose its methods, so it becomes a map that has them as keys.
 */
const onlyLastApis = (count: number): string => `
{{- define "kube-certify.offer" }}
  {{- $_ := set .scope "Capabilities" .offer }}
  {{- range .scope.Subcharts }}{{ include "kube-certify.offer" (dict "scope" . "offer" $.offer) }}{{ end }}
{{- end }}
{{- with .Capabilities }}
  {{- $apis := slice .APIVersions (sub (len .APIVersions) ${count}) }}
  {{- $version := dict "Major" .KubeVersion.Major "Minor" .KubeVersion.Minor "Version" .KubeVersion.Version }}
  {{- $_ := set $version "GitVersion" .KubeVersion.GitVersion }}
  {{- $_ := set $version "String" .KubeVersion.String }}
  {{- $offer := dict "APIVersions" $apis "KubeVersion" $version "HelmVersion" .HelmVersion }}
  {{- include "kube-certify.offer" (dict "scope" $ "offer" $offer) }}
{{- end }}`;

/** `texts` has the files to add or replace, by their paths. */
const copyWith = (chart: string, texts: Record<string, string>, context: Context): Promise<string> =>
  oncePerRun(context, ['copy', chart, texts], async () => {
    const folder = context.runner.newFolder();
    const added = Object.entries(texts).map(([path, text]) => ({ path, content: Buffer.from(text) }));
    writeTree([...(await loadChart(chart)), ...added], folder);
    return folder;
  });

/** The chart itself if it is a folder. */
export const unpackedChart = async (chart: string, context: Context): Promise<string> =>
  isFolder(chart) ? chart : copyWith(chart, {}, context);

interface ChartChanges {
  /** The text of values.yaml. */
  defaults?: string;
  /** How many APIs the flag names, which are then the only ones. */
  apiCount?: number;
}

export async function changedChart(
  chart: string,
  { defaults, apiCount }: ChartChanges,
  context: Context,
): Promise<string> {
  const texts = {
    ...(defaults && { 'values.yaml': defaults }),
    ...(apiCount && { [FIRST_TEMPLATE]: onlyLastApis(apiCount) }),
  };
  return Object.keys(texts).length > 0 ? copyWith(chart, texts, context) : chart;
}
