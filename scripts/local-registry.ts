// A real image registry on loopback, and the means to push tiny images into it.
import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parsePlatform } from '../lib/kubernetes/images/platforms.ts';

import { freePort } from './control-plane.ts';
import { locateProgram } from './programs.ts';

/** The one login of a registry that asks for one. The registry takes only bcrypt, which Node cannot make. */
export const LOGIN = { user: 'ada', password: 'open-sesame' };
const PASSWORD_FILE = 'ada:$2b$04$abcdefghijklmnopqrstuuXcjcm5avyCiJoD2uS24xa2lb6fjMB3G';

const MEDIA_TYPES = {
  oci: { manifest: 'application/vnd.oci.image.manifest.v1+json', config: 'application/vnd.oci.image.config.v1+json' },
  docker: {
    manifest: 'application/vnd.docker.distribution.manifest.v2+json',
    config: 'application/vnd.docker.container.image.v1+json',
  },
};

export interface ImageContent {
  /** With these it is an index, and without them one Docker manifest for linux/amd64. */
  platforms?: string[];
  config?: { User?: string; Labels?: Record<string, string> };
  layers?: number;
}

interface PushedDescriptor {
  mediaType: string;
  size: number;
  digest: string;
}

export interface LocalRegistry {
  host: string;
  /** Takes "shop/web:1.0". Returns the digest, and for an index those of its members. */
  push(name: string, content?: ImageContent): Promise<{ digest: string; members: string[] }>;
  stop(): Promise<void>;
}

const describe = (mediaType: string, text: string): PushedDescriptor => ({
  mediaType,
  size: Buffer.byteLength(text),
  digest: `sha256:${hash('sha256', text)}`,
});

function pusherTo(host: string): LocalRegistry['push'] {
  const authorization = `Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`;
  async function send(method: string, path: string, body?: string, type = 'text/plain'): Promise<Response> {
    const headers = { authorization, 'content-type': type };
    const response = await fetch(new URL(path, `http://${host}`), { method, body, headers });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response;
  }

  // One request at a time, since the registry can lose a blob that is uploaded twice at once.
  return async (name, { platforms, config = {}, layers = 1 } = {}) => {
    const [repository, tag] = name.split(':');
    async function blob(mediaType: string, text: string): Promise<PushedDescriptor> {
      const descriptor = describe(mediaType, text);
      const { headers } = await send('POST', `/v2/${repository}/blobs/uploads/`);
      await send('PUT', `${headers.get('location')}&digest=${descriptor.digest}`, text);
      return descriptor;
    }
    async function manifest(mediaType: string, content: object, reference?: string): Promise<PushedDescriptor> {
      const text = JSON.stringify({ schemaVersion: 2, mediaType, ...content });
      const descriptor = describe(mediaType, text);
      await send('PUT', `/v2/${repository}/manifests/${reference ?? descriptor.digest}`, text, mediaType);
      return descriptor;
    }

    const types = platforms ? MEDIA_TYPES.oci : MEDIA_TYPES.docker;
    const layer = await blob('application/vnd.oci.image.layer.v1.tar', name);
    const members = [];
    for (const platform of (platforms ?? ['linux/amd64']).map(parsePlatform)) {
      const settings = await blob(types.config, JSON.stringify({ ...platform, config }));
      const content = { config: settings, layers: Array<PushedDescriptor>(layers).fill(layer) };
      members.push({ ...(await manifest(types.manifest, content, platforms ? undefined : tag)), platform });
    }
    const index = platforms && (await manifest('application/vnd.oci.image.index.v1+json', { manifests: members }, tag));
    return { digest: (index ?? members[0])?.digest ?? '', members: members.map(({ digest }) => digest) };
  };
}

export async function startRegistry({ withLogin = false } = {}): Promise<LocalRegistry> {
  const program = locateProgram('docker-registry');
  const folder = mkdtempSync(join(tmpdir(), 'kube-certify-registry-'));
  const at = (name: string): string => join(folder, name);
  const host = `127.0.0.1:${await freePort()}`;
  const settings = {
    version: '0.1',
    storage: { inmemory: {} },
    http: { addr: host },
    ...(withLogin && { auth: { htpasswd: { realm: 'tests', path: at('passwords') } } }),
  };
  writeFileSync(at('passwords'), PASSWORD_FILE);
  writeFileSync(at('settings.yml'), JSON.stringify(settings));
  const log = openSync(at('log'), 'a');
  const child = spawn(program, ['serve', at('settings.yml')], { stdio: ['ignore', log, log], env: {} });
  const exited = once(child, 'exit');
  const end = (): void => {
    child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', end);

  while (!(await fetch(`http://${host}/v2/`).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`docker-registry did not start:\n${readFileSync(at('log'), 'utf8')}`);
    await sleep(50);
  }
  async function stop(): Promise<void> {
    process.off('exit', end);
    end();
    await exited;
  }
  return { host, push: pusherTo(host), stop };
}
