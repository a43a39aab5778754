// The entries of clusters, variables and sources that `init` drafts, since the input leaves them open.
import type { Entry } from '../lib/snapshot/snapshot.ts';
import { hasFields, isRecord, unique, uniqueSorted } from '../lib/support/collections.ts';
import { valueAt } from '../lib/support/field-path.ts';
import { yaml } from './starter-drafts.ts';

const SECRET_TYPE = 'argocd.argoproj.io/secret-type';

const FEW = 3;

const draft = (key: string, why: string, lines: string[]): string[] =>
  lines.length > 0 ? [`# ${why}`, `${key}:`, ...lines.map((line) => `  # ${line}`)] : [];

/** The selectors of the cluster generators at any depth. */
function clusterSelectors(value: unknown): Record<string, unknown>[] {
  if (!hasFields(value)) return [];
  const selector = valueAt(value, 'clusters', 'selector');
  const own = isRecord(value.clusters) ? [isRecord(selector) ? selector : {}] : [];
  return [...own, ...Object.entries(value).flatMap(([key, child]) => (key === 'list' ? [] : clusterSelectors(child)))];
}

/** Labels that meet a selector. */
function labelsFor({ matchLabels, matchExpressions }: Record<string, unknown>): Record<string, string> {
  const terms = (Array.isArray(matchExpressions) ? matchExpressions : [])
    .filter((term) => ['In', 'Exists'].includes(String(valueAt(term, 'operator'))))
    .map((term) => [valueAt(term, 'key'), [valueAt(term, 'values')].flat()[0] ?? 'true']);
  return Object.fromEntries([...Object.entries(isRecord(matchLabels) ? matchLabels : {}), ...terms]);
}

/** One for each of Argo CD's cluster Secrets in the input, or else one for each of a few selectors, or one for all. */
function clusterLines(entries: Entry[]): string[] {
  const sets = entries.filter(({ installs }) => installs?.cause === 'needs-clusters');
  if (sets.length === 0) return [];
  const secrets = entries
    .map(({ object }) => object.metadata)
    .filter(({ labels }) => labels?.[SECRET_TYPE] === 'cluster');
  const selectors = sets.flatMap(({ object }) => clusterSelectors(valueAt(object.spec, 'generators')));
  const flow = (labels: Record<string, string> = {}): string =>
    Object.entries(labels)
      .flatMap(([key, value]) => (key === SECRET_TYPE ? [] : `${yaml(key)}: ${yaml(value)}`))
      .join(', ');
  const each = unique(selectors.map((selector) => flow(labelsFor(selector))));
  const made = each.length > FEW ? [flow(Object.assign({}, ...selectors.map(labelsFor).reverse()))] : each;
  const clusters =
    secrets.length > 0
      ? secrets.map(({ name, labels }) => [name, flow(labels)])
      : made.map((labels, index) => [`cluster-${index + 1}`, labels]);
  return unique(
    clusters.map(
      ([name = '', labels]) =>
        `- { name: ${yaml(name)}, server: ${yaml(`https://${name}.example.com`)}, labels: {${labels && ` ${labels} `}} }`,
    ),
  );
}

export function inputDrafts(entries: Entry[]): string[][] {
  const lacking = (key: 'variables' | 'sources'): string[] =>
    uniqueSorted(entries.flatMap(({ installs }) => installs?.lacks?.[key] ?? []));
  return [
    draft(
      'clusters',
      'ApplicationSets deploy to the clusters that Argo CD knows. List them all, with their real names and labels.',
      clusterLines(entries),
    ),
    draft(
      'variables',
      'These Flux variables come from Secrets. Give each a stand-in that is no secret: the report shows it.',
      lacking('variables').map((name) => `${yaml(name)}: "stand-in"`),
    ),
    draft(
      'sources',
      'Applications deploy from these. Name a checkout of each ("." if it is this one), or pass --fetch.',
      lacking('sources').map((url) => {
        const name = /([^/:]+?)(\.git)?\/*$/.exec(url)?.[1];
        return `- { url: ${yaml(url)}, path: ${yaml(`../${name}`)} }`;
      }),
    ),
  ];
}
