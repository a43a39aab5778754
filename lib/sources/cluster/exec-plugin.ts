// Runs a credential plugin. The client library's runner hides the plugin's prompts, sets no KUBERNETES_EXEC_INFO,
// and waits for ever.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { parseYaml } from '../../parse/yaml.ts';
import { causeOf, UsageError } from '../../support/errors.ts';
import { quoted } from '../../support/text.ts';
import type { ExecPlugin, ClusterTarget } from './kubeconfig.ts';
import { authorityOf } from './tls.ts';

const field = z.string().nullish();
const EXEC_CREDENTIAL = z.object({
  status: z
    .object({ token: field, clientCertificateData: field, clientKeyData: field, expirationTimestamp: field })
    .refine((status) => status.token || (status.clientCertificateData && status.clientKeyData)),
});

const clusterInfo = (cluster: ClusterTarget['cluster']): object => ({
  server: cluster.server,
  'tls-server-name': cluster.tlsServerName || undefined,
  'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
  'certificate-authority-data': authorityOf(cluster)?.toString('base64'),
  'proxy-url': cluster.proxyUrl || undefined,
  config: cluster.pluginConfig,
});

/** No message quotes the plugin's output or arguments, since either may hold a credential. */
export async function runPlugin(
  plugin: ExecPlugin,
  cluster: ClusterTarget['cluster'],
  timeout: number,
): Promise<z.infer<typeof EXEC_CREDENTIAL>['status']> {
  const failure = (what: string): UsageError =>
    new UsageError(`The kubeconfig's credential plugin ${quoted(plugin.command)} ${what}`);
  const interactive = plugin.interactiveMode !== 'Never' && Boolean(process.stdin.isTTY);
  if (plugin.interactiveMode === 'Always' && !interactive)
    throw failure('needs a terminal. Run this in one, or choose a --context that logs in without.');

  const spec = { interactive, cluster: plugin.provideClusterInfo ? clusterInfo(cluster) : undefined };
  const env = {
    ...process.env,
    ...Object.fromEntries((plugin.env ?? []).map(({ name, value }) => [name, value ?? ''])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: plugin.apiVersion, kind: 'ExecCredential', spec }),
  };
  const child = spawn(plugin.command, plugin.args ?? [], {
    env,
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
  });
  const stop = (): void => {
    child.kill('SIGKILL');
    child.stdout.destroy();
  };
  process.on('exit', stop);

  const signal = AbortSignal.timeout(timeout);
  const [output, [code, killedBy]] = await Promise.all([text(child.stdout), once(child, 'close', { signal })])
    .catch((error: NodeJS.ErrnoException) => {
      if (signal.aborted)
        throw failure(`did not finish within ${timeout / 1000} s. Log in first, or raise --request-timeout.`);
      throw error.code === 'ENOENT'
        ? failure(`is not installed. ${plugin.installHint?.trim() || 'Install it, or put it on PATH.'}`)
        : failure(`could not be started: ${causeOf(error)}.`);
    })
    .finally(() => {
      process.off('exit', stop);
      stop();
    });
  if (code !== 0) throw failure(`failed (${killedBy ?? `exit code ${code}`}). Log in again, then repeat this command.`);
  try {
    return EXEC_CREDENTIAL.parse(parseYaml(output).documents[0]?.value).status;
  } catch {
    throw failure('printed no ExecCredential with a token or a client certificate. Check its arguments.');
  }
}
