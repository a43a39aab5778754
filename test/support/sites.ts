// A web server on loopback that serves a folder: files as they are, and Git repositories through Git's own backend.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { workspace } from './command.ts';
import { serve } from './proxies.ts';

export const gitIn = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', ...args], {
    cwd,
    env: { PATH: GIT_PATH, HOME: cwd },
    stdio: 'pipe',
  })
    .toString()
    .trim();

// Tests replace the environment while they run.
const GIT_PATH = process.env.PATH;

/** A .tgz of `{NAME: TEXT}`. In place of a text may stand the header of another kind of entry. */
export async function archiveOf(files) {
  const archive = pack();
  for (const [name, content] of Object.entries(files))
    if (typeof content === 'string' || Buffer.isBuffer(content)) archive.entry({ name }, content);
    else archive.entry({ name, ...content });
  archive.finalize();
  return gzipSync(await buffer(archive));
}

async function answerWithGit(root, { pathname, search }, request, response) {
  const { method, headers } = request;
  const output = execFileSync('git', ['http-backend'], {
    input: await buffer(request),
    stdio: 'pipe',
    env: {
      PATH: GIT_PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
      GIT_PROTOCOL: headers['git-protocol'],
    },
  });
  const end = output.indexOf('\r\n\r\n');
  const lines = output.toString('latin1', 0, end).split('\r\n');
  const { Status = '200', ...fields } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(parseInt(Status), fields).end(output.subarray(end + 4));
}

/**
 * Returns a function that starts a site, which lasts until the test ends. `intercept` is true if it has answered.
 * With `tls`, the options of its server, it speaks HTTPS.
 */
export function useSites() {
  const servers = [];
  afterEach(() => servers.splice(0).forEach(({ close }) => close()));
  return async (files = {}, intercept = undefined, tls = undefined) => {
    const place = workspace(files);
    const requests = [];
    const server = await serve(
      (tls ? createTlsServer : createServer)(tls ?? {}, (request, response) => {
        const url = new URL(request.url, 'http://127.0.0.1');
        const file = place.path(url.pathname);
        requests.push({ path: url.pathname, authorization: request.headers.authorization });
        if (intercept?.(request, response)) return;
        if (url.pathname.includes('.git/'))
          answerWithGit(place.folder, url, request, response).catch(() => response.writeHead(500).end());
        else if (existsSync(file) && statSync(file).isFile()) response.end(readFileSync(file));
        else response.writeHead(404).end();
      }),
    );
    servers.push(server);
    const url = `${tls ? 'https' : 'http'}://${server.address}`;

    /** Commits files to the repository of this name, and returns the commit. */
    function commit(name, contents, tag = undefined) {
      for (const [file, text] of Object.entries(contents)) place.write(`${name}/${file}`, text);
      const git = (...args) => gitIn(place.path(name), ...args);
      git('init', '--initial-branch=main');
      git('add', '--ignore-removal', '.');
      git('commit', '--allow-empty', '--message=Change');
      if (tag) git('tag', '--annotate', '--message=Release', tag);
      return git('rev-parse', 'HEAD');
    }
    return { ...place, url, host: server.address, sockets: server.sockets, requests, commit };
  };
}
