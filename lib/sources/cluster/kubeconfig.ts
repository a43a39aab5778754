// Finds the cluster and the user, by kubectl's rules.
// The client library's KubeConfig class loads every generated API model, so only its readers of entries are used.
import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { type Cluster, newClusters, newUsers, type User } from '@kubernetes/client-node/dist/config_types.js';
import * as z from 'zod';
import { parseYaml, YamlError } from '../../parse/yaml.ts';
import { unique } from '../../support/collections.ts';
import { UsageError } from '../../support/errors.ts';
import { readText } from '../../support/read-text.ts';
import { listed, quoted, suggestion } from '../../support/text.ts';

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();
const entries = z.array(z.looseObject({ name: z.coerce.string() })).nullish();

const FILE = z.object({ 'current-context': text, contexts: entries, clusters: entries, users: entries });

const CONTEXT = z.object({ cluster: z.string(), user: text, namespace: text });

const CLUSTER = z.object({
  server: z.string().min(1),
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': z.boolean().nullish(),
  'tls-server-name': text,
  'proxy-url': text,
  extensions: entries,
});

const EXEC = z.object({
  apiVersion: z.string(),
  command: z.string().min(1),
  args: texts,
  env: z.array(z.object({ name: z.string(), value: text })).nullish(),
  installHint: text,
  interactiveMode: z.enum(['', 'Never', 'IfAvailable', 'Always']).nullish(),
  provideClusterInfo: z.boolean().nullish(),
});

const USER = z.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  exec: EXEC.nullish(),
  'auth-provider': z.object({ name: z.string(), config: z.record(z.string(), text).nullish() }).nullish(),
  as: text,
  'as-uid': text,
  'as-groups': texts,
  'as-user-extra': z.record(z.string(), z.array(z.string())).nullish(),
});

export type ExecPlugin = z.infer<typeof EXEC>;

export interface Impersonation {
  user?: string | null;
  uid?: string | null;
  groups?: string[] | null;
  extra?: Record<string, string[]> | null;
}

/** One context, with absolute paths. */
export interface ClusterTarget {
  context: string;
  namespace: string;
  cluster: Cluster & { /** What a credential plugin may be told about this cluster. */ pluginConfig?: unknown };
  user: Omit<User, 'exec'> & { exec?: ExecPlugin; tokenFile?: string };
  impersonation?: Impersonation;
}

export class NoClusterError extends UsageError {}

type Kubeconfig = z.infer<typeof FILE> & { file: string };

function parsed<Value>(schema: z.ZodType<Value>, value: unknown, where: string): Value {
  const { data, error } = schema.safeParse(value ?? {});
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => `${path.join('.') || 'its content'} (${message})`);
  throw new UsageError(`${where} is not valid. Fix ${listed(faults)}.`);
}

function readKubeconfig(file: string): Kubeconfig {
  try {
    const [document] = parseYaml(readText(file, 'the kubeconfig')).documents;
    return { ...parsed(FILE, document?.value, `The kubeconfig ${file}`), file };
  } catch (error) {
    // Not the parser's own words, which may quote a credential.
    if (error instanceof YamlError) throw new UsageError(`The kubeconfig ${file} is not YAML. Fix line ${error.line}.`);
    throw error;
  }
}

/** The first definition of a name wins, and its paths are relative to its own file. */
function entryNamed<Value>(
  configs: Kubeconfig[],
  kind: 'context' | 'cluster' | 'user',
  name: string,
  schema: z.ZodType<Value>,
): { value: Value; absolute: (path?: string | null) => string | undefined } | undefined {
  for (const { file, [`${kind}s` as const]: defined } of configs) {
    const entry = defined?.find((candidate) => candidate.name === name);
    if (!entry) continue;
    return {
      value: parsed(schema, entry[kind], `The ${kind} ${quoted(name)} in ${file}`),
      absolute: (path) => (path ? resolve(dirname(file), path) : undefined),
    };
  }
  return undefined;
}

function userNamed(configs: Kubeconfig[], name: string): Pick<ClusterTarget, 'user' | 'impersonation'> {
  const entry = name ? entryNamed(configs, 'user', name, USER) : undefined;
  // As in kubectl, a context without a user is anonymous.
  if (!entry) return { user: { name } };
  const { value, absolute } = entry;
  const [user] = newUsers([{ name, user: value }]) as [User];
  const { exec } = value;
  const isOnPath = exec && basename(exec.command) === exec.command;
  return {
    user: {
      ...user,
      certFile: absolute(user.certFile),
      keyFile: absolute(user.keyFile),
      tokenFile: absolute(value.tokenFile),
      exec: exec ? { ...exec, command: (!isOnPath && absolute(exec.command)) || exec.command } : undefined,
    },
    impersonation: { user: value.as, uid: value['as-uid'], groups: value['as-groups'], extra: value['as-user-extra'] },
  };
}

function targetNamed(configs: Kubeconfig[], name: string, contexts: string[]): ClusterTarget {
  const files = listed(configs.map(({ file }) => file)) || 'any kubeconfig';
  const context = entryNamed(configs, 'context', name, CONTEXT)?.value;
  if (!context) {
    const choice = contexts.length > 0 ? ` Name ${listed(contexts, 'or')} with --context.` : ' Use --kubeconfig.';
    throw new UsageError(`The context ${quoted(name)} is not in ${files}.${suggestion(name, contexts) || choice}`);
  }
  const entry = context.cluster && entryNamed(configs, 'cluster', context.cluster, CLUSTER);
  if (!entry) {
    throw new UsageError(
      `The context ${quoted(name)} names the cluster ${quoted(context.cluster)}, which is not in ${files}. Add it, or choose another --context.`,
    );
  }
  const [cluster] = newClusters([{ name: context.cluster, cluster: entry.value }]) as [Cluster];
  const extension = entry.value.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec');
  return {
    context: name,
    namespace: context.namespace || 'default',
    cluster: { ...cluster, caFile: entry.absolute(cluster.caFile), pluginConfig: extension?.extension },
    ...userNamed(configs, context.user ?? ''),
  };
}

/** The service account of the pod that this runs in. */
function inClusterTarget(): ClusterTarget {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port, POD_NAMESPACE } = process.env;
  const [tokenFile, namespaceFile] = [`${SERVICE_ACCOUNT}/token`, `${SERVICE_ACCOUNT}/namespace`];
  if (!host || !port || !existsSync(tokenFile)) {
    const cause = host ? ', and this pod has no service account token (see automountServiceAccountToken)' : '';
    throw new NoClusterError(
      `No cluster is configured${cause}. Name a kubeconfig with --kubeconfig or KUBECONFIG, or certify files with --from.`,
    );
  }
  const name = 'in-cluster';
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const namespace = POD_NAMESPACE || (existsSync(namespaceFile) && readText(namespaceFile, 'the namespace').trim());
  return {
    context: name,
    namespace: namespace || 'default',
    cluster: { name, server, caFile: `${SERVICE_ACCOUNT}/ca.crt`, skipTLSVerify: false },
    user: { name, tokenFile },
  };
}

function kubeconfigsOf(kubeconfig?: string): Kubeconfig[] {
  const candidates = process.env.KUBECONFIG
    ? process.env.KUBECONFIG.split(delimiter)
    : [join(homedir(), '.kube', 'config')];
  return (kubeconfig ? [kubeconfig] : unique(candidates).filter(existsSync)).map(readKubeconfig);
}

const contextsIn = (configs: Kubeconfig[]): string[] =>
  unique(configs.flatMap((config) => config.contexts ?? []).map(({ name }) => name));

export const contextNames = ({ kubeconfig }: { kubeconfig?: string }): string[] =>
  contextsIn(kubeconfigsOf(kubeconfig));

export function findTarget({ kubeconfig, context }: { kubeconfig?: string; context?: string }): ClusterTarget {
  const configs = kubeconfigsOf(kubeconfig);
  const contexts = contextsIn(configs);
  const chosen = context || configs.map((config) => config['current-context']).find(Boolean);
  if (chosen) return targetNamed(configs, chosen, contexts);
  if (contexts.length > 0) {
    throw new NoClusterError(
      `The kubeconfig has no current context. Name ${listed(contexts, 'or')} with --context, or certify files with --from.`,
    );
  }
  if (kubeconfig) throw new UsageError(`${kubeconfig} defines no context. Is it a kubeconfig?`);
  return inClusterTarget();
}
