// From what the user asked for to a config and a plan. Every usage fault shows here, before anything is read.
import { dirname, isAbsolute, join } from 'node:path';
import type { Check } from '../check/check.ts';
import type { Config, ConfigInput } from '../config/config.ts';
import { loadConfig, parseConfig } from '../config/load.ts';
import { withPathsFrom } from '../config/paths.ts';
import { profileNamed } from '../config/profiles.ts';
import type { ListRight } from '../snapshot/snapshot.ts';
import type { ConnectionOptions } from '../sources/cluster/connection.ts';
import { uniqueSorted } from '../support/collections.ts';
import { UsageError } from '../support/errors.ts';
import { listed } from '../support/text.ts';
import type { Certification } from '../evaluate/certify.ts';
import { withFrameworksLoaded } from './frameworks.ts';
import { planChecks } from '../evaluate/plan.ts';
import type { LoadedPolicies } from './policies.ts';

/** What to certify, and against what. Each option wins over the config. */
export interface Selection extends ConnectionOptions {
  /** A config, or the path of one. */
  config?: ConfigInput | string;
  /** The config was found in the working folder, and nobody named it. Its plugins are then refused. */
  isConfigFound?: boolean;
  profile?: string;
  /** A check expression. */
  checks?: string;
  namespaces?: string[];
  allNamespaces?: boolean;
  selector?: string;
  /** The name of one Helm release. */
  release?: string;
  allObjects?: boolean;
  /** Patterns for paths to leave out, besides the config's. */
  exclude?: string[];
  /** The Kubernetes release to judge by, such as "1.34". */
  kubeVersion?: string;
  /** Further APIs that the target serves. */
  apiVersions?: string[];
  /** Files or folders with CRDs to validate custom resources with. */
  crds?: string[];
  /** Ask the registries about images. */
  registries?: boolean;
  /** Files or folders with ValidatingAdmissionPolicies. */
  policies?: string[];
  /** Also take the policies of the cluster that `kubeconfig`, `context` and `as` lead to. */
  clusterPolicies?: boolean;
  /** Told of what has no effect, such as some keys of a certsuite config file. */
  onNotice?: (notice: string) => void;
}

function withOverrides(config: Config, selection: Selection): Config {
  const { profile, namespaces = [], allNamespaces, selector } = selection;
  if (profile !== undefined) profileNamed(profile);
  const chosen = allNamespaces || namespaces.length > 0 ? namespaces : config.targets.namespaces;
  const targets = {
    ...config.targets,
    namespaces: uniqueSorted(chosen),
    selector: selector ?? config.targets.selector,
    release: selection.release ?? config.targets.release,
  };
  const { exclude = [], kubeVersion, apiVersions = [], crds = [], registries, policies = [] } = selection;
  const { inputs, kubernetes, images } = config;
  const overrides = {
    profile: profile ?? config.profile,
    targets,
    inputs: { ...inputs, exclude: [...inputs.exclude, ...exclude] },
    kubernetes: {
      version: kubeVersion ?? kubernetes.version,
      apiVersions: [...kubernetes.apiVersions, ...apiVersions],
      crds: [...kubernetes.crds, ...crds],
    },
    images: { ...images, readRegistries: registries ?? images.readRegistries },
    policies: [...config.policies, ...policies],
  };
  return parseConfig({ ...config, ...overrides }, 'The selection');
}

async function pluginChecks(
  { plugins, pluginSettings }: Config,
  { config, isConfigFound }: Selection,
  builtin: readonly Check[],
): Promise<Check[]> {
  if (plugins.length === 0 && !pluginSettings) return [];
  if (isConfigFound && plugins.length > 0)
    throw new UsageError(
      `${String(config)} names the plugins ${listed(plugins)}, which are code. If you trust them, name the config with --config.`,
    );
  const folder = typeof config === 'string' ? dirname(config) : '.';
  const { loadPlugins } = await import('./plugins.ts');
  return loadPlugins(
    plugins.map((file) => (isAbsolute(file) ? file : join(folder, file))),
    builtin,
    pluginSettings,
  );
}

export async function policiesOf(
  { policies, targets }: Config,
  selection: Selection,
): Promise<LoadedPolicies | undefined> {
  if (policies.length === 0 && !selection.clusterPolicies) return undefined;
  const { loadPolicies } = await import('./policies.ts');
  return loadPolicies(
    policies,
    selection.clusterPolicies ? { ...selection, namespaces: targets.namespaces } : undefined,
  );
}

export interface Preparation extends Certification {
  /** What was listed to get the cluster's policies. */
  policyGrants: ListRight[];
  selection: Selection;
}

/** The config in effect. It runs no plugin. */
export function configOf(selection: Selection): Config {
  const given =
    typeof selection.config === 'string'
      ? withPathsFrom(dirname(selection.config), loadConfig(selection.config, selection.onNotice))
      : parseConfig(selection.config);
  return withFrameworksLoaded(withOverrides(given, selection));
}

export async function prepare(builtinChecks: readonly Check[], selection: Selection): Promise<Preparation> {
  const config = configOf(selection);
  const policies = await policiesOf(config, selection);
  const withPolicies = [...builtinChecks, ...(policies?.checks ?? [])];
  const catalog = [...withPolicies, ...(await pluginChecks(config, selection, withPolicies))];
  return {
    catalog,
    config,
    plan: planChecks(catalog, config, selection.checks),
    policies: policies?.objects,
    compilePolicies: policies?.compile,
    policyGrants: policies?.grants ?? [],
    allObjects: selection.allObjects,
    selection,
  };
}
