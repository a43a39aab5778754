// Real registries for tests, and a front for the manners and faults that a real one does not have.
import { execFileSync } from 'node:child_process';
import http from 'node:http';
import https from 'node:https';
import { startRegistry } from '../../scripts/local-registry.ts';
import { locateProgram } from '../../scripts/programs.ts';
import { beforeWithPrograms } from './cluster.ts';
import { serve } from './proxies.ts';

/** A registry of this suite's own that holds `images`, by "repository:tag". The result is filled before the first test. */
export function useRegistry(images, options = {}) {
  const registry = {
    pushed: {},
    tagged: (name) => `${registry.host}/${name}`,
    pinned: (name) => `${registry.host}/${name}@${registry.pushed[name].digest}`,
  };
  beforeWithPrograms(async () => {
    Object.assign(registry, await startRegistry(options));
    for (const [name, content] of Object.entries(images)) registry.pushed[name] = await registry.push(name, content);
  });
  after(() => registry.stop?.());
  return registry;
}

/** Runs cosign in a folder, with nothing of this machine's settings. */
export const cosignIn =
  (folder) =>
  (...args) =>
    execFileSync(locateProgram('cosign'), args, {
      cwd: folder,
      stdio: 'pipe',
      env: { HOME: folder, COSIGN_PASSWORD: '', COSIGN_EXPERIMENTAL: '1' },
    });

/** Records each request. `intercept` may answer in the registry's place, or let it `pass`. With `tls` it speaks HTTPS. */
export async function frontOf(registry, intercept = ({ pass }) => pass(), tls = undefined) {
  const requests = [];
  function handle(request, response) {
    const { method, headers } = request;
    const url = new URL(request.url, `http://${registry.host}`);
    requests.push({ method, path: url.pathname, headers });
    const pass = () =>
      http
        .request(url, { method, headers: { accept: headers.accept } }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        )
        .end();
    intercept({ url, request, response, pass, count: requests.length });
  }
  const server = await serve(tls ? https.createServer(tls, handle) : http.createServer(handle));
  return { ...server, host: server.address, requests };
}
