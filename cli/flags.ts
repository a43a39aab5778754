// The flags that several commands share, and what they mean.
import type { InferredOptionTypes, Options } from 'yargs';
import { findConfigFile } from '../lib/config/load.ts';
import type { Selection } from '../lib/run/prepare.ts';
import type { SourceOptions } from '../lib/run/take-snapshot.ts';
import { UsageError } from '../lib/support/errors.ts';
import { printable } from '../lib/support/text.ts';
import { FORMAT_NAMES } from '../reports/index.ts';

/** A flag with one value. Given twice, the last one counts, as in kubectl. */
export const single = {
  type: 'string',
  requiresArg: true,
  coerce: (value: string | string[]): string => [value].flat().at(-1) ?? '',
} as const;

/** Not yargs' own arrays, which take no "-" as a value. */
export const repeatable = {
  type: 'string',
  requiresArg: true,
  coerce: (values: string | string[]): string[] => [values].flat(),
} as const;

/** A repeatable flag that also takes a comma-separated list. */
export const commaSeparated = {
  ...repeatable,
  coerce: (values: string | string[]): string[] =>
    [values]
      .flat()
      .flatMap((value) => value.split(','))
      .map((value) => value.trim()),
} as const;

// In kubectl a timeout of 0 means no limit, and this is near enough.
const LONGEST_TIMER = 2 ** 31 - 1;

function milliseconds(flag: string, duration: string): number {
  const units: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
  const text = /^\d+$/.test(duration) ? `${duration}s` : duration;
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)(ms|s|m|h)/g)];
  if (text === '' || parts.map(([part]) => part).join('') !== text)
    throw new UsageError(`--${flag} "${duration}" is not a duration such as 30s or 2m.`);
  const total = parts.reduce((sum, [, amount, unit = 's']) => sum + Number(amount) * (units[unit] ?? 0), 0);
  return Math.min(Math.ceil(total), LONGEST_TIMER);
}

export const configFlag = {
  config: { ...single, alias: ['c', 'config-file'], describe: 'Config file (default: kube-certify.yaml, if present)' },
} as const satisfies Record<string, Options>;

export const scopeFlags = {
  namespace: {
    ...commaSeparated,
    alias: 'n',
    describe: "Namespace under test; repeatable (default: the context's; with --from, all)",
  },
  'all-namespaces': {
    type: 'boolean',
    alias: 'A',
    conflicts: 'namespace',
    describe: 'Test every namespace and cluster-scoped objects',
  },
  selector: { ...single, alias: 'l', describe: "Narrow the subjects by their own or their pod template's labels" },
  release: { ...single, describe: 'Narrow the subjects to one Helm release' },
} as const satisfies Record<string, Options>;

/** The flags that have a key in the config. */
export const settingFlags = {
  ...scopeFlags,
  profile: { ...single, describe: 'Which checks run, and which are mandatory (default: default)' },
  exclude: { ...repeatable, describe: 'Pattern for paths to leave out of --from; repeatable' },
  'kube-version': { ...single, describe: "Kubernetes release to judge by, such as 1.34 (default: the server's)" },
  'api-versions': { ...commaSeparated, describe: 'Further APIs that the target serves, as GROUP/VERSION[/KIND]' },
  crds: { ...repeatable, describe: 'File or folder with CRDs to validate custom resources with; repeatable' },
  registries: { type: 'boolean', describe: 'Ask the registries about images' },
  policy: { ...repeatable, describe: 'File or folder with ValidatingAdmissionPolicies to run as checks; repeatable' },
} as const satisfies Record<string, Options>;

export const selectionFlags = {
  ...settingFlags,
  checks: { ...repeatable, alias: 'label-filter', describe: 'Ids, suites and tags, with , || && ! ( )' },
  'cluster-policies': { type: 'boolean', describe: "Also run the cluster's own ValidatingAdmissionPolicies as checks" },
  ...configFlag,
} as const satisfies Record<string, Options>;

export const clusterFlags = {
  kubeconfig: { ...single, describe: 'Kubeconfig file' },
  context: { ...single, describe: 'Kubeconfig context' },
  as: { ...single, describe: 'User to impersonate' },
  'request-timeout': { ...single, describe: 'Deadline of one request (default: 30s)' },
} as const satisfies Record<string, Options>;

export const sourceFlags = {
  from: {
    ...repeatable,
    alias: 'f',
    describe: 'File, folder, chart, kustomization, snapshot or - for standard input; repeatable (default: the cluster)',
  },
  values: { ...repeatable, describe: 'Values file for the Helm chart in --from; repeatable' },
  set: { ...repeatable, describe: 'KEY=VALUE for the Helm chart in --from; repeatable' },
  fetch: {
    type: 'boolean',
    alias: 'fetch-charts',
    describe: 'Fetch the charts, artifacts, repositories and remote bases that the input names',
  },
  wait: { ...single, describe: 'Read the cluster again until nothing is in progress, for at most this long, as in 5m' },
  ...clusterFlags,
} as const satisfies Record<string, Options>;

export const changeFlags = {
  since: {
    ...single,
    conflicts: ['baseline', 'contexts', 'all-contexts', 'wait'],
    describe: 'Git ref, such as origin/main; judge only what changed since its merge base',
  },
  against: {
    ...single,
    conflicts: ['since', 'contexts', 'all-contexts'],
    describe: 'What the input will replace: files, a snapshot, or "cluster"',
  },
} as const satisfies Record<string, Options>;

export const detailsFlag = {
  type: 'boolean',
  describe: 'Print every finding, unit and unseen entry, however long the summary gets',
} as const;

export const formatFlag = { ...commaSeparated, describe: `Any of ${FORMAT_NAMES.join(', ')}` } as const;

export const reportPositional = { type: 'string', demandOption: true, describe: 'A report.json' } as const;

export type SelectionFlags = InferredOptionTypes<typeof selectionFlags>;
export type SourceFlags = InferredOptionTypes<typeof sourceFlags & typeof changeFlags>;

export const settingsOf = (flags: InferredOptionTypes<typeof settingFlags>): Selection => ({
  profile: flags.profile,
  namespaces: flags.namespace,
  allNamespaces: flags['all-namespaces'],
  selector: flags.selector,
  release: flags.release,
  exclude: flags.exclude,
  kubeVersion: flags['kube-version'],
  apiVersions: flags['api-versions'],
  crds: flags.crds,
  registries: flags.registries,
  policies: flags.policy,
});

const connectionOf = (flags: Partial<SourceFlags>): SourceOptions => ({
  kubeconfig: flags.kubeconfig,
  context: flags.context,
  as: flags.as,
  requestTimeout:
    flags['request-timeout'] === undefined
      ? undefined
      : milliseconds('request-timeout', flags['request-timeout']) || LONGEST_TIMER,
});

export const configNamedBy = ({ config }: { config?: string }): Selection => ({
  config: findConfigFile(config),
  isConfigFound: config === undefined,
});

export const selectionOf = (flags: SelectionFlags & Partial<SourceFlags>): Selection => ({
  ...settingsOf(flags),
  ...connectionOf(flags),
  clusterPolicies: flags['cluster-policies'],
  ...configNamedBy(flags),
  checks: flags.checks?.join(','),
  onNotice: (notice) => process.stderr.write(`${printable(notice)}\n`),
});

export const sourceOf = (flags: Partial<SourceFlags & SelectionFlags>): SourceOptions => ({
  from: flags.from,
  values: flags.values,
  set: flags.set,
  fetch: flags.fetch,
  wait: flags.wait === undefined ? undefined : milliseconds('wait', flags.wait),
  since: flags.since,
  against: flags.against,
  onNotice: (notice) => process.stderr.write(`${notice.split('\n').map(printable).join('\n')}\n`),
  ...connectionOf(flags),
  allNamespaces: flags['all-namespaces'],
});
