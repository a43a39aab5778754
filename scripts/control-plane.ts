// A real etcd and kube-apiserver on loopback. There is no kubelet, so no container ever runs.
import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AdminClient, adminClient } from './admin-client.ts';
import { locateProgram, type Program } from './programs.ts';

export interface ControlPlane {
  folder: string;
  server: string;
  caFile: string;
  /** The administrator's token and kubeconfig. */
  token: string;
  kubeconfig: string;
  /** A kubeconfig for the user "tenant", who has no rights. */
  tenantKubeconfig: string;
  request: AdminClient;
  /** Starts one more component, such as the scheduler. It ends with the control plane. */
  start(program: Program, flags: string[]): ChildProcess;
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

export function kubeconfigText(cluster: object, user: object, context: object = {}): string {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'local',
    clusters: [{ name: 'local', cluster }],
    users: [{ name: 'local', user }],
    contexts: [{ name: 'local', context: { cluster: 'local', user: 'local', ...context } }],
  });
}

/** Adds the real controller manager and scheduler. Without kubelets, the controllers of nodes would evict every pod. */
export function startControllers({ start, kubeconfig, caFile }: ControlPlane): void {
  const common = [`--kubeconfig=${kubeconfig}`, '--secure-port=0', '--leader-elect=false', '--kube-api-qps=200'];
  const controllers = '--controllers=*,-node-lifecycle-controller,-taint-eviction-controller';
  start('kube-controller-manager', [...common, controllers, `--root-ca-file=${caFile}`]);
  start('kube-scheduler', common);
}

export async function startControlPlane(apiServerFlags: string[] = []): Promise<ControlPlane> {
  // Before anything starts, so that a missing program leaves nothing behind.
  for (const program of ['etcd', 'kube-apiserver'] as const) locateProgram(program);

  const folder = mkdtempSync(join(tmpdir(), 'kube-certify-plane-'));
  const write = (name: string, text: string | Buffer): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const children: ChildProcess[] = [];
  const start = (program: Program, flags: string[]): ChildProcess => {
    const log = openSync(join(folder, `${program}.log`), 'a');
    const child = spawn(locateProgram(program), flags, { stdio: ['ignore', log, log], env: {} });
    children.push(child);
    return child;
  };
  const running = (): ChildProcess[] => children.filter((child) => child.exitCode === null && !child.signalCode);
  const kill = (): void => running().forEach((child) => child.kill('SIGKILL'));
  const stop = async (): Promise<void> => {
    const exits = running().map((child) => once(child, 'exit'));
    kill();
    await Promise.all(exits);
    process.off('exit', kill);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', kill);

  const clientUrl = `http://127.0.0.1:${await freePort()}`;
  const peerUrl = `http://127.0.0.1:${await freePort()}`;
  const port = await freePort();
  const [token, tenantToken] = [randomUUID(), randomUUID()];
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const signingKey = write('sa.key', privateKey.export({ type: 'pkcs1', format: 'pem' }));

  start('etcd', [
    `--data-dir=${join(folder, 'etcd')}`,
    '--unsafe-no-fsync',
    '--quota-backend-bytes=8000000000',
    `--listen-client-urls=${clientUrl}`,
    `--advertise-client-urls=${clientUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ]);
  start('kube-apiserver', [
    `--etcd-servers=${clientUrl}`,
    `--cert-dir=${folder}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    '--endpoint-reconciler-type=none',
    '--service-cluster-ip-range=10.96.0.0/16',
    '--allow-privileged',
    '--authorization-mode=RBAC',
    `--token-auth-file=${write('tokens.csv', `${token},admin,1,system:masters\n${tenantToken},tenant,2,tenants\n`)}`,
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${signingKey}`,
    `--service-account-signing-key-file=${signingKey}`,
    '--disable-admission-plugins=ServiceAccount,TaintNodesByCondition',
    ...apiServerFlags,
  ]);

  const server = `https://127.0.0.1:${port}`;
  const caFile = join(folder, 'apiserver.crt');
  const cluster = { server, 'certificate-authority': caFile };
  for (let attempt = 0; attempt < 900 && running().length === children.length; attempt++) {
    await sleep(200);
    if (!existsSync(caFile)) continue;
    const request = adminClient(server, readFileSync(caFile), token);
    const readiness = await request('GET', '/readyz').catch(() => undefined);
    if (readiness?.code !== 200) continue;
    const kubeconfig = write('kubeconfig', kubeconfigText(cluster, { token }));
    const tenantKubeconfig = write('tenant.kubeconfig', kubeconfigText(cluster, { token: tenantToken }));
    return { folder, server, caFile, token, kubeconfig, tenantKubeconfig, request, start, stop };
  }
  const log = readFileSync(join(folder, 'kube-apiserver.log'), 'utf8').slice(-2000);
  await stop();
  throw new Error(`kube-apiserver did not become ready:\n${log}`);
}
